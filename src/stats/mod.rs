//! What the analyses share: exact tests, corrections, folds, metrics and one Viterbi decoder.

pub mod folds;
pub mod metrics;
pub mod viterbi;

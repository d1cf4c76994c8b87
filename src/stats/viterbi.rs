//! The Viterbi decoder.

//! The real binary, run in a scratch folder.

#![allow(dead_code, clippy::unwrap_used, reason = "a test may panic")]

mod audio;
mod form;
mod relabel;
mod search;
mod support;

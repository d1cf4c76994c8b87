//! Recordings.

pub mod pitch;
pub mod segment;
mod spectrum;
#[cfg(test)]
mod synthetic;
pub mod transcribe;
mod vector;

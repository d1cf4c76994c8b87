//! Recordings.

pub mod encoder;
pub mod mode;
pub mod pitch;
pub mod texture;
pub mod segment;
mod spectrum;
#[cfg(test)]
mod synthetic;
pub mod transcribe;
mod vector;

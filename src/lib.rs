//! A knowledge graph store for folk-song archives.

pub mod classify;
pub mod form;
pub mod music;
pub mod read;
pub mod recording;
pub mod similar;
pub mod stats;
pub mod write;

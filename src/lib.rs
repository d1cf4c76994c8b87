//! A knowledge graph store for folk-song archives.

pub mod archive;
pub mod classify;
pub mod cli;
pub mod demo;
pub mod form;
pub mod intake;
pub mod labels;
pub mod mine;
pub mod music;
pub mod read;
pub mod recording;
pub mod similar;
pub mod stats;
pub mod store;
pub mod web;
pub mod write;

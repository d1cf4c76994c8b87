//! A knowledge graph store for folk-song archives.
//!
//! Songs, their hierarchies of genre and place, and the patterns and rules mined from them are RDF, with
//! inference. Start at [`archive`], which holds them, and [`intake`], which reads them in. The analyses
//! ([`mine`], [`classify`], [`similar`], [`recording`] and [`form`]) take and give plain [`music`] values,
//! and can be used without a store.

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

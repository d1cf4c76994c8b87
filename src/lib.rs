//! A knowledge graph store for folk-song archives.
//!
//! Songs, their hierarchies of genre, place and any other scheme, and the patterns and rules mined from them are RDF,
//! with inference. Start at [`archive::Archive`], which has one call for each thing that a user does. The analyses
//! ([`mine`], [`classify`], [`similar`], [`recording`] and [`form`]) take and give plain [`music`] values, and can be
//! used without a store.
//!
//! ```
//! use folkgraph::archive::{Answer, Archive, Mining, Question};
//!
//! // Import a catalogue. This one is synthetic, with associations planted in it.
//! let folder = tempfile::tempdir()?;
//! let catalogue = folkgraph::demo::write_archive(&folder.path().join("songs"), 600, 1)?;
//! let archive = Archive::at(folder.path().join("store"));
//! archive.import_demo(&catalogue, &())?;
//!
//! // Mine it, which writes the findings back.
//! let mined = archive.mine(&Question::Associations("genre".into(), "place".into()), &Mining::default())?;
//! assert!(mined.findings.iter().any(|finding| finding.b == "Araba"));
//!
//! // Ask for them in SPARQL.
//! let query = "ASK { ?rule fg:concept/fg:conjunct/fg:path 'Araba' }".into();
//! assert_eq!(archive.query(&query)?, Answer::Boolean(true));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `publish` | `Archive::publish`, with an HTTP client and TLS |
//! | `cli`, the default | That, and the `folkgraph` program with its server |

pub mod archive;
pub mod classify;
pub mod demo;
pub mod form;
mod graph;
pub mod intake;
pub mod labels;
pub mod mine;
pub mod music;
mod neural;
pub mod progress;
pub mod read;
pub mod recording;
pub mod similar;
pub mod stats;
mod store;
pub mod table;
pub mod text;
pub mod write;

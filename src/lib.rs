//! A knowledge graph store for folk-song archives.
//!
//! Songs, their hierarchies of genre and place, and the patterns and rules mined from them are RDF, with
//! inference. Start at [`archive`], which holds them, and [`intake`], which reads them in. The analyses
//! ([`mine`], [`classify`], [`similar`], [`recording`] and [`form`]) take and give plain [`music`] values,
//! and can be used without a store.
//!
//! ```
//! use folkgraph::archive::findings::{Question, Study};
//! use folkgraph::archive::{Access, Archive, Error, ImportOptions};
//! use folkgraph::labels::Kind;
//! use folkgraph::store::sparql::Answer;
//! use folkgraph::{demo, intake, mine};
//!
//! // Import a catalogue. This one is synthetic, with associations planted in it.
//! let folder = tempfile::tempdir()?;
//! let catalogue = demo::write_archive(&folder.path().join("songs"), 600, 1)?;
//! let source = intake::sources(&[catalogue], &intake::Settings::default())?.remove(0);
//! let batch = source.read(&indicatif::ProgressBar::hidden())?;
//! let archive = Archive::create(&folder.path().join("store"))?;
//! archive.edit(|edit| edit.import(&source, batch, ImportOptions::default()))?;
//!
//! // Mine a snapshot, and write the findings back.
//! let question = Question::Associations(Kind::Genre, Kind::Place);
//! let settings = mine::Settings { checks: false, ..Default::default() };
//! let report = archive.read(Access::Public, |graph| Study::new(graph).answer(&question, &settings, None))?;
//! archive.edit(|edit| Ok::<_, Error>(edit.record(&report, 20)))?;
//!
//! // Ask for them in SPARQL.
//! archive.read(Access::Public, |graph| {
//!     let query = graph.parse_query("ASK { ?rule fg:concept/fg:conjunct/fg:path 'Araba' }")?;
//!     assert!(matches!(graph.query(query)?, Answer::Boolean(true)));
//!     Ok::<_, Error>(())
//! })?;
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

pub mod archive;
pub mod classify;
pub mod cli;
pub mod demo;
pub mod form;
pub mod intake;
pub mod labels;
pub mod mine;
pub mod music;
mod neural;
pub mod read;
pub mod recording;
pub mod similar;
pub mod stats;
pub mod store;
pub mod web;
pub mod write;

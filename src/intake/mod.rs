//! From the paths that a user names to plain songs: which files there are, which rows they belong to, and
//! what each song is called.
//!
//! [`sources`] sorts the paths into collections, and [`Source::read`] reads one in parallel.
//!
//! ```
//! use folkgraph::intake::{self, Settings};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("catalogue.csv"), "id,genre\n1,lullaby\n1,dance\n2,dance\n")?;
//! let source = intake::sources(&[folder.path().into()], &Settings::default())?.remove(0);
//! let batch = source.read(&())?;
//! assert_eq!(batch.songs.len(), 1);
//! assert!(batch.problems[0].to_string().contains("rows 2 and 3 have the same id"));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod batch;
pub mod chart;
mod content;
mod digest;
mod doubts;
pub mod exported;
mod files;
mod job;
pub mod recording;
mod settings;
mod slips;
mod song;
mod source;

pub use batch::{Batch, Table};
pub use digest::Digest;
pub use files::{catalogues_in, is_music, lossy, resolved, usual_collection};
pub use settings::{Names, Settings, scheme_named};
pub use slips::near_duplicates;
pub use song::{Failed, Place, Song, book};
pub use source::{EarlierRows, Source, read_apart, sources};

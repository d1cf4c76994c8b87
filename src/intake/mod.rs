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
//! let batch = source.read(&indicatif::ProgressBar::hidden())?;
//! assert_eq!(batch.songs.len(), 1);
//! assert!(batch.problems[0].to_string().contains("rows 2 and 3 have the same id"));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

pub mod chart;
mod doubts;
mod files;
mod plan;
pub mod recording;
mod settings;
mod song;
mod source;

pub use doubts::near_duplicates;
pub use settings::{Names, Settings};
pub use song::{Place, Song};
pub use source::{Source, sources};

use crate::read::Error;
use crate::read::catalogue::Column;

/// The songs of one collection, read and ready to be stored.
#[derive(Debug, Default)]
pub struct Batch {
    /// The songs that could be read.
    pub songs: Vec<Song>,
    /// The ids of those that could not, where known.
    pub failed: Vec<String>,
    /// What became of each column and header field.
    pub columns: Vec<Column>,
    /// What is wrong with the input.
    pub problems: Vec<Error>,
    /// What was passed over or guessed.
    pub warnings: Vec<String>,
}

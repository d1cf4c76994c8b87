//! Labels for songs that lack them, labels that look wrong, and how far either can be trusted.
//!
//! A [`Classifier`] reads the songs once, and can then [`suggest`](Classifier::suggest),
//! [`audit`](Classifier::audit) and [`evaluate`](Classifier::evaluate) for any scheme.
//!
//! ```
//! use folkgraph::classify::{Classifier, Settings, Song};
//! use folkgraph::labels::{Class, Scheme};
//!
//! let titles = ["Hush my baby", "Haul the rope", "Sleep baby", "Haul away", "Baby, hush", "Haul, boys"];
//! let songs = titles.map(|title| Song { title, ..Song::default() });
//! let classes = ["lullaby", "shanty"].map(|path| Class { path: path.into(), parents: vec![] });
//! let genres = Scheme::new(classes.into(), [vec![0], vec![1], vec![0], vec![1], vec![], vec![]]);
//!
//! let suggested = Classifier::new(&songs, Settings::default())?.suggest(&genres)?;
//! let first: Vec<_> = suggested.iter().map(|of_song| (of_song.song, of_song.labels[0].class)).collect();
//! assert_eq!(first, [(4, 0), (5, 1)]);
//! # Ok::<_, folkgraph::classify::Error>(())
//! ```

mod audit;
mod blend;
mod combined;
mod dense;
mod ensemble;
mod evaluate;
mod explain;
mod global;
mod linear;
mod melodic;
mod model;
mod parts;
mod rules;
mod semi;
mod suggest;
mod task;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use audit::Doubt;
pub use evaluate::{Evaluation, Prediction, Protocol};
pub use explain::Reason;
pub use model::Classifier;
pub use suggest::{Offer, Suggestions};

use crate::music::Melody;
use crate::music::words::of_title;

/// All that a classifier may know of a song. It has no id, so that an id can never be evidence.
#[derive(Debug, Clone, Copy, Default)]
pub struct Song<'a> {
    /// Its notes.
    pub melody: Option<&'a Melody>,
    /// Its title, or nothing.
    pub title: &'a str,
    /// Its lyrics with their line breaks, or nothing.
    pub lyrics: &'a str,
    /// The point of a recording of it in a [`Space`](crate::recording::mode::Space) that all the songs share.
    pub recording: Option<&'a [f32]>,
}

/// A way to classify.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub enum Method {
    /// A blend of models of melody, words and recording, which learns from unlabelled songs too
    #[default]
    Combined,
    /// An n-gram model for each class and each of twelve viewpoints
    Viewpoints,
    /// A support vector machine on global features of the melody
    Svm,
    /// Class association rules over mined patterns
    Rules,
}

/// A kind of evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Evidence {
    /// The notes
    Melody,
    /// The title and lyrics
    Words,
    /// The pitch contour of a recording
    Recording,
}

impl Method {
    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Combined => "combined",
            Self::Viewpoints => "viewpoints",
            Self::Svm => "svm",
            Self::Rules => "rules",
        }
    }
}

impl Evidence {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Melody, Self::Words, Self::Recording];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Melody => "melody",
            Self::Words => "words",
            Self::Recording => "recording",
        }
    }

    /// Whether a song has this kind of evidence.
    pub fn is_in(self, song: &Song<'_>) -> bool {
        match self {
            Self::Melody => song.melody.is_some(),
            Self::Words => !of_title(song.title).is_empty() || song.lyrics.contains(char::is_alphabetic),
            Self::Recording => song.recording.is_some(),
        }
    }
}

/// How to classify.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// The method. All but the default use the melody alone.
    pub method: Method,
    /// What the method may use.
    pub evidence: Vec<Evidence>,
    /// Decides how songs are dealt into folds.
    pub seed: u64,
}

impl Settings {
    /// Whether a kind of evidence is asked for, and the method can use it.
    pub fn allows(&self, kind: Evidence) -> bool {
        self.evidence.contains(&kind) && (self.method == Method::Combined || kind == Evidence::Melody)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::default(), evidence: Evidence::ALL.into(), seed: 1 }
    }
}

/// Why nothing can be learnt.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No song has evidence that the settings allow.
    #[error("no song has evidence that the {} method may use", .0.name())]
    NoEvidence(Method),
    /// There is nothing to tell apart.
    #[error("learning needs songs with at least two different labels, and there are {0}")]
    TooFewLabels(usize),
    /// The table of probabilities would not fit in memory.
    #[error("{0} songs by {1} labels is more than the limit of {limit} pairs; merge rare labels first", limit = task::MOST_PAIRS)]
    TooLarge(usize, usize),
}

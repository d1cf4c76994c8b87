//! The form of a song: sections of a chord chart, and letters for a melody.
//!
//! A [`Model`] tags a chart by one of several [`Method`]s, and [`evaluate`] cross-validates them.
//! [`Lettering`] needs no model.
//!
//! ```
//! use folkgraph::form::{Method, Model};
//!
//! let text = "# tonic: C\n0 | C:maj | x2\n4 | A:min | F:maj | C:maj | G:maj | x2\n20 end";
//! let chart = folkgraph::read::billboard::parse(text)?.chart;
//! let sections = Model::built_in()?.tag(&chart, Method::default());
//! assert_eq!(sections[0].class.name(), "intro");
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod counts;
mod evaluation;
mod features;
mod hmm;
mod letters;
mod likeness;
mod model;
mod network;
mod relations;
mod semi_markov;
mod training;

use std::ops::Range;

pub use evaluation::evaluate;
pub use letters::{Letter, Lettering, Strain};
pub use model::{Method, Model};

use crate::music::chart::{Section, SectionClass};

const CLASSES: usize = SectionClass::KNOWN.len();

/// Why there is no model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is nothing to learn from.
    #[error(
        "no chart names a section such as verse or chorus, so there is nothing to learn from; train on charts that do"
    )]
    NoSections,
    /// Folds by artist are impossible.
    #[error("cross-validation needs charts with named sections by at least two artists; name more charts")]
    OneArtist,
    /// The bytes are not those of a model.
    #[error("the form model is damaged or from another version; train it again")]
    NotAModel,
}

/// Predicted sections, from their lines and the indices of their classes.
fn sections(stays: impl Iterator<Item = (Range<usize>, usize)>) -> Vec<Section> {
    stays.map(|(lines, class)| Section { lines, class: SectionClass::KNOWN[class], name: None }).collect()
}

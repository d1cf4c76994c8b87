//! Musical values: melodies, chord charts, the viewpoints derived from them, and patterns of those.
//!
//! Nothing here knows about files or RDF. Start at [`Melody`].
//!
//! ```
//! use folkgraph::music::{Melody, Viewpoint};
//!
//! let melody: Melody = "E4:1 C4:1/2 D4:1/2 E4:2 | M4/4 4".parse()?;
//! let intervals: Vec<_> = Viewpoint::Interval.values(&melody).into_iter().flatten().collect();
//! assert_eq!(intervals, [-4, 2, 2]);
//! # Ok::<_, folkgraph::music::SyntaxError>(())
//! ```

pub mod chart;
pub mod chord;
pub mod contour;
mod encoding;
mod key;
mod matcher;
mod melody;
mod pattern;
mod pitch;
mod time;
mod tonic;
mod viewpoint;
pub(crate) mod words;

pub use key::{Key, Mode};
pub use matcher::{Matcher, Occurrence};
pub use melody::{Bar, ChordSymbol, Melody, Metre, Note};
pub use pattern::{Component, Feature, Pattern};
pub use pitch::Pitch;
pub use time::Quarters;
pub use viewpoint::{Sequence, Value, Viewpoint};

/// Text that does not spell the musical value asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not {expected}")]
pub struct SyntaxError {
    /// The offending text.
    pub found: String,
    /// What should have stood there, with an example.
    pub expected: String,
}

impl SyntaxError {
    pub(crate) fn new(found: &str, expected: impl Into<String>) -> Self {
        Self { found: found.to_owned(), expected: expected.into() }
    }
}

/// Has some types serialised in the text form that they parse from.
macro_rules! serialise_as_text {
    ($($type:ty),*) => {
        $(impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        })*
    };
}

serialise_as_text!(Melody, Pattern, contour::Contour);

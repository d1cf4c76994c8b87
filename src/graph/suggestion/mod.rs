//! Suggested labels and their review.
//!
//! A [`Material`] makes [`Proposals`] on a snapshot, and [`Edit::propose`](super::Edit::propose) writes them
//! as `fg:Suggestion`s, which nothing takes for labels. [`Graph::suggestions`](super::Graph::suggestions) lists
//! those that wait, and a curator [accepts](super::Edit::accept) or [rejects](super::Edit::reject) each.
//! Reviews are in the curation graph, so they outlast the suggestions and can be taken back.

mod clue;
mod kinship;
mod material;
mod proposal;
mod review;
mod stored;

pub use clue::Clue;
pub use material::Material;
pub use proposal::{Correction, Proposal, Proposals};
pub use review::{Review, Verdict};
pub use stored::Suggestion;

use super::vocab::fg;
use super::{Error, Graph, Refusal};
use crate::labels::Kind;
use crate::store::Id;
use crate::text::fold;

/// What a suggestion is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    /// The song's label in a scheme.
    Label(Kind),
    /// Another song with all but the same melody.
    Duplicate,
}

impl Topic {
    /// The scheme of its labels. A duplicate's "label" is the other song.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Label(kind) => Some(kind),
            Self::Duplicate => None,
        }
    }

    /// The name that users type.
    pub fn name(self) -> &'static str {
        self.kind().map_or("duplicate", Kind::name)
    }
}

impl serde::Serialize for Topic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Graph<'_> {
    /// Every topic.
    pub fn topics(&self) -> Vec<Topic> {
        self.schemes().into_iter().map(Topic::Label).chain([Topic::Duplicate]).collect()
    }

    /// The topic of a name.
    pub fn find_topic(&self, name: &str) -> Result<Topic, Error> {
        if matches!(fold(name).as_str(), "duplicate" | "duplicates") {
            return Ok(Topic::Duplicate);
        }
        match self.find_scheme(name)? {
            kind @ (Kind::COLLECTION | Kind::SECTION) => Err(Refusal::NotAnnotated(kind).into()),
            kind => Ok(Topic::Label(kind)),
        }
    }

    /// The property that an accepted suggestion sets.
    fn suggested_property(&self, topic: Topic) -> Id {
        topic.kind().map_or_else(|| self.id(fg::DUPLICATE_OF), |kind| self.given(kind))
    }
}

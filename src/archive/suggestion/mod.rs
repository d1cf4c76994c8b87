//! Suggested labels and their review.
//!
//! A [`Material`] makes [`Proposals`] on a snapshot, and [`Edit::propose`](super::Edit::propose) writes them
//! as `fg:Suggestion`s, which nothing takes for labels. [`Graph::suggestions`](super::Graph::suggestions) lists
//! those that wait, and a curator [accepts](super::Edit::accept) or [rejects](super::Edit::reject) each.
//! Reviews are in the curation graph, so they outlast the suggestions and can be taken back.

mod kinship;
mod material;
mod proposal;
mod review;
mod stored;

pub use material::Material;
pub use proposal::{Proposal, Proposals};
pub use review::{Review, Verdict};
pub use stored::Suggestion;

use super::vocab::{Iri, SchemeTerms};
use crate::labels::Kind;

mod fg {
    pub use crate::archive::vocab::fg::*;

    crate::archive::vocab::terms! { "https://w3id.org/folkgraph#":
        SUGGESTION "Suggestion", REJECTION "Rejection", SUGGESTS "suggests", LABEL "label",
        PROBABILITY "probability", INSTEAD_OF "insteadOf", DOUBT "doubt", EVIDENCE "evidence",
        NEIGHBOUR "neighbour", MODEL "model", DUPLICATE_OF "duplicateOf",
    }
}

/// What a suggestion is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Topic {
    /// The song's genre
    Genre,
    /// Its place
    Place,
    /// Its mode
    Mode,
    /// Its tune family
    #[value(alias = "families", alias = "tune-family")]
    Family,
    /// Another song with all but the same melody
    #[value(alias = "duplicates")]
    Duplicate,
}

impl Topic {
    /// Every topic.
    pub const ALL: [Self; 5] = [Self::Genre, Self::Place, Self::Mode, Self::Family, Self::Duplicate];

    /// The scheme of its labels. A duplicate's "label" is the other song.
    pub fn kind(self) -> Option<Kind> {
        Kind::ANNOTATED.get(self as usize).copied()
    }

    /// The topic of a scheme that people annotate with.
    pub fn of(kind: Kind) -> Option<Self> {
        Self::ALL.into_iter().find(|topic| topic.kind() == Some(kind))
    }

    /// The name that users type.
    pub fn name(self) -> &'static str {
        self.kind().map_or("duplicate", Kind::name)
    }

    /// The property that an accepted suggestion sets.
    fn property(self) -> Iri {
        self.kind().map_or(fg::DUPLICATE_OF, |kind| SchemeTerms::from(kind).annotated)
    }
}

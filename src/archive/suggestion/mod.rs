//! Suggested labels and their review.
//!
//! A [`Material`] makes [`Proposals`] on a snapshot, and [`Edit::propose`](super::Edit::propose) writes them
//! as `fg:Suggestion`s, which nothing takes for labels. [`Graph::suggestions`](super::Graph::suggestions) lists
//! those that wait, and a curator [accepts](super::Edit::accept) or [rejects](super::Edit::reject) each.
//! Reviews are in the curation graph, so they outlast the suggestions and can be taken back.
//!
//! ```
//! use folkgraph::archive::suggestion::{Material, Topic};
//! use folkgraph::classify::Classifier;
//! use folkgraph::labels::Kind;
//! use folkgraph::archive::{Access, Archive, Error, ImportOptions};
//! # use folkgraph::intake;
//! # let folder = tempfile::tempdir()?;
//! # let catalogue = folder.path().join("songs.csv");
//! # std::fs::write(&catalogue, "id,title,genre\n1,Hush baby,lullaby\n2,Haul away,shanty\n3,Sleep baby,lullaby\n4,Haul boys,shanty\n5,Baby hush,\n")?;
//! # let source = intake::sources(&[catalogue], &Default::default())?.remove(0);
//! # let batch = source.read(&indicatif::ProgressBar::hidden())?;
//! # let archive = Archive::create(&folder.path().join("store"))?;
//! # archive.edit(|edit| edit.import(&source, batch, ImportOptions::default()))?;
//!
//! let proposals = archive.read(Access::Public, |graph| {
//!     let songs = graph.songs();
//!     let melodies = graph.melodies(&songs);
//!     let material = Material::new(graph, &songs, &melodies);
//!     let classifier = Classifier::new(&material.evidence, Default::default())?;
//!     Ok::<_, Box<dyn std::error::Error>>(material.suggest(&classifier, Kind::Genre)?)
//! })?;
//! archive.edit(|edit| Ok::<_, Error>(edit.propose(&proposals)))?;
//!
//! let accepted = archive.edit(|edit| {
//!     let waiting = edit.graph().suggestions(Topic::Genre);
//!     edit.accept(&waiting[..1], &Default::default())
//! })?;
//! assert_eq!((accepted, proposals.list[0].name.as_str()), (1, "lullaby"));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod kinship;
mod material;
mod proposal;
mod review;
mod stored;

pub use material::Material;
pub use proposal::{Proposal, Proposals};
pub use review::{Review, Verdict};
pub use stored::Suggestion;

use super::vocab::{Iri, SchemeTerms, fg};
use crate::labels::Kind;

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

//! The archive as a graph: its vocabulary and IRIs, inference, privacy, and songs and results to and from triples.
//!
//! A store is read through a [`Graph`] and changed through an [`Edit`]. Every edit is one durable transaction, at the
//! end of which the inferences are current. Only the [application layer](crate::archive) uses either.

mod access;
mod catalogue;
mod check;
mod classes;
mod commit;
pub mod curation;
mod edit;
mod error;
mod export;
pub mod findings;
pub mod form;
pub mod history;
pub mod import;
mod inference;
mod iris;
mod labelling;
pub mod lookup;
mod ontology;
mod privacy;
mod provenance;
pub mod queries;
mod rebase;
pub mod recording;
mod schemes;
mod songs;
mod sources;
mod state;
pub mod suggestion;
mod syntax;
mod value_classes;
pub mod vocab;
mod words;

pub use access::Access;
pub use catalogue::Table;
pub use edit::{Description, Edit};
pub use error::{Error, Refusal, Sought};
pub use export::Parts;
pub use iris::Iris;
pub use labelling::Labelling;
pub use ontology::{ONTOLOGY, SHAPES};
pub use privacy::{Exposure, Release};
pub use songs::{Numbering, Songs};
pub use state::Graph;

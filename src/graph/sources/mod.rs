//! Which source said what, kept beside the triples so that no query or export shows a path.
//!
//! ```text
//! curator's decisions   over   catalogue rows   over   the file's own headers and notes
//! ```
//!
//! A song's [`Dossier`] holds the lower two layers as they were written, and its triples are worked out from that.
//! A collection's [`Register`] holds what its songs share. A song that has no dossier, since an earlier version or
//! an RDF file brought it, is [given one](adoption) from its triples.

mod adoption;
mod dossier;
mod names;
mod origin;
mod protection;
mod register;
mod renaming;
mod storage;

pub(super) use dossier::Dossier;
pub(super) use names::{blobs_of_collection, dossier_blob};
pub(super) use origin::{Origin, Stretch};
pub(super) use register::Register;
pub use renaming::Renaming;
pub(super) use storage::{StoredSong, origin_in};

//! The archive as a graph: its vocabulary and IRIs, inference, and songs and results to and from triples.
//!
//! An [`Archive`] is read through a [`Graph`] and changed through an [`Edit`]. Every edit is one durable
//! transaction, at the end of which the inferences are current.
//!
//! ```
//! use folkgraph::archive::{Access, Archive, Error, ImportOptions};
//! use folkgraph::intake::{self, Settings};
//! use folkgraph::labels::Kind;
//!
//! let folder = tempfile::tempdir()?;
//! let catalogue = folder.path().join("songs.csv");
//! std::fs::write(&catalogue, "id,place\n1,Araba > Agurain\n")?;
//! let source = intake::sources(&[catalogue], &Settings::default())?.remove(0);
//! let batch = source.read(&indicatif::ProgressBar::hidden())?;
//!
//! let archive = Archive::create(&folder.path().join("store"))?;
//! archive.edit(|edit| edit.import(&source, batch, ImportOptions::default()))?;
//! archive.read(Access::Public, |graph| {
//!     let araba = graph.find_class(Kind::Place, "araba")?;
//!     assert_eq!(graph.members(Kind::Place, araba).count(), 1);
//!     Ok::<_, Error>(())
//! })?;
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
mod check;
mod classes;
pub mod curation;
mod edit;
mod error;
mod export;
pub mod findings;
pub mod form;
mod graph;
pub mod history;
pub mod import;
mod inference;
mod iris;
pub mod lookup;
mod ontology;
mod privacy;
mod provenance;
pub mod queries;
mod rebase;
pub mod recording;
mod songs;
mod sources;
pub mod suggestion;
mod syntax;
pub mod vocab;
mod words;

use std::path::Path;

pub use catalogue::Table;
pub use classes::Labelling;
pub use edit::{Description, Edit};
pub use error::Error;
pub use export::Parts;
pub use graph::Graph;
pub use import::{ImportOptions, Imported, rdf_format};
pub use iris::Iris;
pub use ontology::{ONTOLOGY, SHAPES};
pub use privacy::{Access, Exposure, Release};
pub use songs::Songs;

use crate::store::Store;
use history::Act;

/// A store of songs, labels and findings.
pub struct Archive {
    store: Store,
}

impl Archive {
    /// Opens the archive at `path`, which must exist.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self { store: Store::open(path)? })
    }

    /// Opens the archive at `path`, making an empty one if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Ok(Self { store: Store::create(path)? })
    }

    /// The store beneath.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The maker of this archive's IRIs, as of now.
    pub fn iris(&self) -> Result<Iris, Error> {
        self.store.read(|view| Ok(Iris::of(view)))
    }

    /// Runs `read` on the latest state, as someone with this access sees it.
    pub fn read<T, E>(&self, access: Access, read: impl FnOnce(&Graph<'_>) -> Result<T, E>) -> Result<T, E>
    where
        E: From<crate::store::Error>,
    {
        self.store.read(|view| Graph::new(view.clone()).seen_with(access, read))
    }

    /// Makes a change and its inferences durable together, or leaves the archive as it was if `change`
    /// fails.
    pub fn edit<T, E: From<Error>>(
        &self,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        Ok(self.edit_as(&Act::default(), change)?.0)
    }

    /// The same, under a name for the history, and telling what the change meant for the public.
    pub fn edit_as<T, E: From<Error>>(
        &self,
        act: &Act,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<(T, Exposure), E> {
        let mut edit = Edit::begin(&self.store)?;
        let outcome = change(&mut edit)?;
        let exposure = edit.settle()?;
        edit.commit(act)?;
        Ok((outcome, exposure))
    }

    /// Runs a change for what it reports and would mean for the public, and discards it.
    pub fn rehearse<T, E: From<Error>>(
        &self,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T, E>,
    ) -> Result<(T, Exposure), E> {
        let mut edit = Edit::begin(&self.store)?;
        let outcome = change(&mut edit)?;
        Ok((outcome, edit.settle()?))
    }
}

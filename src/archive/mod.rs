//! The application layer: an [`Archive`] has one call for each thing that a user does.
//!
//! Calls take names as users type them, and give owned values that can be serialised. Each reads one state of the
//! archive, or is one durable change to it. A handle sees what the public does, unless it is given
//! [more access](Archive::with_access).
//!
//! ```
//! use folkgraph::archive::{Access, Archive, Import};
//!
//! let folder = tempfile::tempdir()?;
//! let catalogue = folder.path().join("songs.csv");
//! std::fs::write(&catalogue, "id,place,access\n1,Araba > Agurain,\n2,Araba > Aramaio,sacred\n")?;
//! let archive = Archive::at(folder.path().join("store"));
//! archive.import(&Import { paths: vec![catalogue], ..Import::default() }, &())?;
//!
//! assert_eq!(archive.labels("place")?[0].songs, 1);
//! assert_eq!(archive.with_access(Access::Private).labels("place")?[0].songs, 2);
//!
//! let change = archive.set("2", "access", &["public".into()])?;
//! assert_eq!(change.exposure.released[0].to_string(), "2");
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod analyse;
pub mod browse;
pub mod cells;
mod concept;
mod curate;
mod evaluate;
mod export;
mod form;
mod import;
mod layouts;
mod linked_data;
mod mine;
#[cfg(feature = "publish")]
mod publish;
mod query;
mod recordings;
pub mod review;
mod search;
mod similar;
mod suggest;
mod upkeep;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

pub use analyse::{Analysed, Deferred, Summary};
pub use concept::{ChordOccurrence, Concept, ConjunctTest, Member, NoteOccurrence, Occurrences};
pub use curate::{FieldChange, LabelChange, LabelCount, NewLabel, Removal};
pub use evaluate::{ClassScores, Evaluated, Prediction, Protocol, Scores};
pub use export::{Export, Syntax};
pub use form::TaggedSong;
pub use linked_data::{GraphName, WrittenGraph};
pub use mine::{Finding, Mined, Mining, Question};
#[cfg(feature = "publish")]
pub use publish::{Destination, PublishError, Published};
pub use query::{Answer, Caveat, Dataset, Query, Term, Updated};
pub use recordings::{Embedding, Representations, Trained};
pub use search::{Condition, Match, Matches};
pub use similar::{AlignedNote, Basis, Comparison, Nearest, Neighbour};
pub use suggest::{Doubted, Kept, Proposed, Suggested, Suggesting};
pub use upkeep::{Configuration, SchemeCounts, Statistics};

pub use crate::graph::curation::Signature;
pub use crate::graph::form::TimedSection;
pub use crate::graph::history::{State, Step, Tally, Undone};
pub use crate::graph::import::{
    Doubt, ImportOptions, Imported, Renaming, Repeat, Report, Request as Import, Slip,
};
pub use crate::graph::queries::{SHIPPED, Shipped, write_answer};
pub use crate::graph::recording::Audio;
pub use crate::graph::suggestion::{Clue, Topic, Verdict};
pub use crate::graph::vocab::abbreviated;
pub use crate::graph::{
    Access, Error, Exposure, ONTOLOGY, Parts, Refusal, Release, SHAPES, Sought, Table as Catalogue,
};
pub use crate::store::sparql::{Answer as LentAnswer, Solutions};
pub use crate::store::{Error as StoreError, FORMAT_VERSION};

use crate::graph::history::Act;
use crate::graph::{Edit, Graph};
use crate::store::Store;

/// A handle on a store of songs, labels and findings. Clones share the store, and any number of processes may
/// read it while one writes.
#[derive(Clone)]
pub struct Archive {
    shared: Arc<Shared>,
    access: Access,
    signature: Signature,
    on_wait: Option<fn()>,
}

struct Shared {
    path: PathBuf,
    /// It is opened by the first call that needs it.
    store: Mutex<Option<Arc<Store>>>,
    layouts: layouts::Layouts,
}

/// The outcome of a change, with what it meant for the public.
#[derive(Debug, Serialize)]
pub struct Changed<T> {
    /// What came of it.
    pub outcome: T,
    /// What it released and withheld.
    pub exposure: Exposure,
}

impl Archive {
    /// The archive at `path`. If there is none, the first call that brings something in makes it.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            shared: Arc::new(Shared {
                path: path.into(),
                store: Mutex::default(),
                layouts: Default::default(),
            }),
            access: Access::Public,
            signature: Signature { author: Act::default().author, reason: None },
            on_wait: None,
        }
    }

    /// The archive at `path`, which must exist.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let archive = Self::at(path);
        archive.store()?;
        Ok(archive)
    }

    /// A handle that sees with this access.
    pub fn with_access(&self, access: Access) -> Self {
        Self { access, ..self.clone() }
    }

    /// A handle whose changes are recorded under this name and reason.
    pub fn signed(&self, signature: Signature) -> Self {
        Self { signature, ..self.clone() }
    }

    /// A handle that calls `notify` before it waits for another writer.
    pub fn on_wait(&self, notify: fn()) -> Self {
        Self { on_wait: Some(notify), ..self.clone() }
    }

    /// The folder of its store.
    pub fn path(&self) -> &Path {
        &self.shared.path
    }

    /// What this handle sees.
    pub fn access(&self) -> Access {
        self.access
    }

    /// Whether there is a store yet.
    pub fn exists(&self) -> bool {
        Store::exists(self.path())
    }

    fn store(&self) -> Result<Arc<Store>, Error> {
        self.store_from(Store::open)
    }

    /// Makes the store if there is none.
    fn ensure_store(&self) -> Result<(), Error> {
        self.store_from(Store::create).map(drop)
    }

    fn store_from(&self, open: fn(&Path) -> Result<Store, StoreError>) -> Result<Arc<Store>, Error> {
        let mut slot = self.shared.store.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(store) => Ok(Arc::clone(store)),
            None => Ok(Arc::clone(slot.insert(open(self.path())?.into()))),
        }
    }

    /// The store, once the user has been told of any wait for it.
    fn store_to_write(&self) -> Result<Arc<Store>, Error> {
        let store = self.store()?;
        if let Some(notify) = self.on_wait.filter(|_| store.is_being_written()) {
            notify();
        }
        Ok(store)
    }

    /// Runs `read` on the latest state, as this handle sees it.
    fn read<T>(&self, read: impl FnOnce(&Graph<'_>) -> Result<T, Error>) -> Result<T, Error> {
        self.store()?.read(|view| Graph::new(view.clone()).seen_with(self.access, read))
    }

    /// Makes a change, which the history calls `action`. It sees all of the archive.
    fn change<T>(
        &self,
        action: &str,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T, Error>,
    ) -> Result<Changed<T>, Error> {
        let act = Act { action: action.to_owned(), author: self.signature.author.clone() };
        let store = self.store_to_write()?;
        let (outcome, exposure) = Edit::perform(&store, &act, change)?;
        Ok(Changed { outcome, exposure })
    }
}

//! What can go wrong with a store.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;

use super::FORMAT_VERSION;

/// A failure of the store.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no store in the folder.
    #[error("there is no store at {0}")]
    Missing(PathBuf),
    /// A backup would overwrite a store.
    #[error("{0} already holds a store; name a new folder")]
    Occupied(PathBuf),
    /// A later version of folkgraph wrote the store.
    #[error(
        "the store at {path} has format {version}, and this folkgraph reads format {FORMAT_VERSION}; \
         upgrade folkgraph"
    )]
    NewerFormat {
        /// The store's folder.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// The store's file is not as folkgraph left it.
    #[error("the store is damaged: {0}; restore it from a backup")]
    Damaged(String),
    /// The folder cannot be used.
    #[error(
        "cannot use the store at {path}: {source}; to change a store, you must be allowed to write its folder and files"
    )]
    Folder {
        /// The store's folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Reading or writing failed, as on a full disk.
    #[error("the store could not be written or read, and is as it was: {0}; check for a full disk")]
    Io(io::Error),
    /// The dictionary has used every number.
    #[error("the store cannot hold more than four thousand million terms")]
    Full,
}

impl From<heed::Error> for Error {
    fn from(error: heed::Error) -> Self {
        use heed::MdbError::{Corrupted, Invalid, PageNotFound};
        match error {
            heed::Error::Io(error) => Self::Io(error),
            heed::Error::Mdb(Corrupted | Invalid | PageNotFound) => Self::Damaged(error.to_string()),
            other => Self::Io(io::Error::other(other.to_string())),
        }
    }
}

/// The first failure of a transaction, kept until it ends so that each small step need not report one.
#[derive(Default)]
pub(super) struct Failure(RefCell<Option<Error>>);

impl Failure {
    /// The value, or `None` with the error kept.
    pub(super) fn keep<T>(&self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| _ = self.0.borrow_mut().get_or_insert(error.into())).ok()
    }

    pub(super) fn has_happened(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub(super) fn check(self) -> Result<(), Error> {
        self.0.into_inner().map_or(Ok(()), Err)
    }
}

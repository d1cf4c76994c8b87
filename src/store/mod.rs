//! RDF quads in LMDB, queried with SPARQL. Nothing here knows about music.
//!
//! Terms are numbered by a dictionary, and quads of those [`Id`]s are kept sorted in two orders. Every quad
//! is in a named graph; the default graph of a query is the set of all their triples. Start at [`Store`].

mod block;
mod check;
mod dictionary;
mod error;
mod folder;
mod index;
mod quad;
pub mod sparql;
mod tables;
#[cfg(test)]
mod tests;
mod transaction;
mod view;

use std::fs::File;
use std::path::Path;

use heed::types::Bytes;
use heed::{Database, Env, WithoutTls};

pub use error::Error;
use error::Failure;
use folder::Folder;
pub use quad::{Id, IdSet, Pattern, Quad, reachable};
use tables::Tables;
pub use transaction::{Changes, Transaction};
pub use view::View;

/// The version of the layout on disk. A change to it needs a migration and a fixture of the old one.
///
/// Format 1 is format 2 with one term in each block. Format 3 has the same tables, with blobs that an earlier
/// writer would leave out of date. So a write need only raise the number.
pub const FORMAT_VERSION: u32 = 3;

/// One of LMDB's named tables.
type Table = Database<'static, Bytes, Bytes>;

/// A store on disk. Any number of processes may read it while one writes.
pub struct Store {
    folder: Folder,
    env: Env<WithoutTls>,
    tables: Tables,
    is_read_only: bool,
}

impl Store {
    /// Whether `path` is the folder of a store.
    pub fn exists(path: &Path) -> bool {
        Folder::new(path).has_data()
    }

    /// Opens the store at `path`, which must exist. One in a read-only folder can be read.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let folder = Folder::new(path);
        if !folder.has_data() {
            return Err(Error::Missing(path.to_owned()));
        }
        let is_read_only = folder.is_read_only();
        let _pause = if is_read_only { folder.hold_writers()? } else { None };
        let env = folder.open_env(is_read_only)?;
        let tables = Tables::open(&env, path)?.ok_or_else(|| Error::Missing(path.to_owned()))?;
        Ok(Self { folder, env, tables, is_read_only })
    }

    /// Opens the store at `path`, making an empty one if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let folder = Folder::new(path);
        folder.prepare()?;
        let env = folder.open_env(false)?;
        let tables = Tables::open(&env, path)?.map_or_else(|| Tables::create(&env), Ok)?;
        Ok(Self { folder, env, tables, is_read_only: false })
    }

    /// A reader that may not write the folder cannot register with LMDB, so writers wait for it instead.
    fn pause_writers(&self) -> Result<Option<File>, Error> {
        if self.is_read_only { self.folder.hold_writers() } else { Ok(None) }
    }

    /// Runs `read` on the latest committed state, which stays as it is meanwhile.
    ///
    /// A [`View`] does not report a damaged page at each step. It comes up short, and this then fails,
    /// whatever `read` returned.
    pub fn read<T, E: From<Error>>(&self, read: impl FnOnce(&View<'_>) -> Result<T, E>) -> Result<T, E> {
        let _pause = self.pause_writers()?;
        let txn = self.env.read_txn().map_err(Error::from)?;
        let failure = Failure::default();
        let result = read(&View::new(&txn, &self.tables, &failure));
        failure.check()?;
        result
    }

    /// Starts a transaction, after waiting for any other writer to finish.
    pub fn write(&self) -> Result<Transaction<'_>, Error> {
        if self.is_read_only {
            return Err(self.folder.error(std::io::ErrorKind::PermissionDenied.into()));
        }
        let turn = self.folder.take_turn()?;
        // A killed reader would otherwise pin its pages for ever, and the file would grow.
        self.env.clear_stale_readers()?;
        Transaction::new(self, self.env.write_txn()?, turn)
    }

    /// Whether [`write`](Self::write) would have to wait just now.
    pub fn is_being_written(&self) -> bool {
        self.folder.is_taken()
    }

    /// Frees the reader slots of processes that were killed.
    pub fn forget_dead_readers(&self) -> Result<(), Error> {
        Ok(self.env.clear_stale_readers().map(drop)?)
    }

    /// Writes a compact copy of the latest state to a new folder, which is itself a store.
    ///
    /// It is copied entry by entry. LMDB's own copy takes whole pages, with what lingers in their unused parts.
    pub fn back_up(&self, to: &Path) -> Result<(), Error> {
        let _pause = self.pause_writers()?;
        let txn = self.env.read_txn()?;
        Folder::new(to).fill(|scratch| {
            let copy = Self::create(scratch)?;
            self.tables.copy(&txn, &copy.tables, &copy.env)
        })
    }

    /// The size of the store on disk, in bytes.
    pub fn size(&self) -> Result<u64, Error> {
        Ok(self.env.real_disk_size()?)
    }
}

//! The LMDB tables of a store.

use std::path::Path;

use heed::types::Bytes;
use heed::{CommitOrAbort, Env, PutFlags, RoTxn, RwTxn, WithoutTls};

use super::dictionary::Dictionary;
use super::index::Index;
use super::{Error, FORMAT_VERSION, Table};

const FORMAT: &[u8] = b"format";

#[derive(Clone, Copy)]
pub(super) struct Tables {
    /// The format version, and what callers keep beside the quads.
    pub(super) blobs: Table,
    pub(super) dictionary: Dictionary,
    /// Quads by subject, predicate, object and graph.
    pub(super) spog: Index,
    /// Quads by predicate, object, subject and graph.
    pub(super) posg: Index,
    /// The number of quads for each predicate and graph. Both are few, so this stands in for the indexes
    /// that would start with an object or a graph.
    pub(super) counts: Table,
}

impl Tables {
    pub(super) const NAMES: [&str; 6] = ["blobs", "terms", "ids", "spog", "posg", "counts"];

    fn new([blobs, terms, ids, spog, posg, counts]: [Table; 6]) -> Self {
        Self { blobs, dictionary: Dictionary { terms, ids }, spog: Index(spog), posg: Index(posg), counts }
    }

    fn all(&self) -> [Table; 6] {
        [self.blobs, self.dictionary.terms, self.dictionary.ids, self.spog.0, self.posg.0, self.counts]
    }

    /// Fills the tables of a new store with all that these hold.
    pub(super) fn copy(&self, txn: &RoTxn<'_>, to: &Self, env: &Env<WithoutTls>) -> Result<(), Error> {
        /// So many bytes are written at once, which bounds the memory.
        const PORTION: usize = 128 << 20;
        let mut writing = env.write_txn()?;
        let mut pending = 0;
        for (table, copy) in self.all().into_iter().zip(to.all()) {
            copy.clear(&mut writing)?;
            for entry in table.iter(txn)? {
                let (key, value) = entry?;
                copy.put_with_flags(&mut writing, PutFlags::APPEND, key, value)?;
                pending += key.len() + value.len();
                if pending > PORTION {
                    writing.commit()?;
                    (writing, pending) = (env.write_txn()?, 0);
                }
            }
        }
        Ok(writing.commit()?)
    }

    /// The tables, or `None` where the making of the store was cut short.
    pub(super) fn open(env: &Env<WithoutTls>, path: &Path) -> Result<Option<Self>, Error> {
        let opened = env.open_databases_and_commit(env.read_txn()?, |opener, txn| {
            let open = |name| opener.open_database::<Bytes, Bytes>(txn, Some(name));
            let Some(blobs) = open("blobs")? else { return Ok(CommitOrAbort::Abort(())) };
            match blobs.get(txn, FORMAT)?.and_then(|bytes| bytes.try_into().ok()).map(u32::from_be_bytes) {
                Some(..=FORMAT_VERSION) => {}
                Some(version) => return Err(Error::NewerFormat { path: path.to_owned(), version }),
                None => return Err(Error::Damaged("it has no format version".into())),
            }
            let mut tables = [blobs; 6];
            for (table, name) in tables.iter_mut().zip(Self::NAMES) {
                *table = open(name)?.ok_or_else(|| Error::Damaged(format!("it has no table {name}")))?;
            }
            Ok(CommitOrAbort::Commit(tables))
        })?;
        Ok(opened.commit().map(Self::new))
    }

    /// Marks the store as having been written by this version.
    pub(super) fn stamp(&self, txn: &mut RwTxn<'_>) -> heed::Result<()> {
        self.blobs.put(txn, FORMAT, &FORMAT_VERSION.to_be_bytes())
    }

    pub(super) fn create(env: &Env<WithoutTls>) -> Result<Self, Error> {
        let created = env.create_databases_and_commit(env.write_txn()?, |opener, txn| {
            let blobs = opener.create_database::<Bytes, Bytes>(txn, Some("blobs"))?;
            blobs.put(txn, FORMAT, &FORMAT_VERSION.to_be_bytes())?;
            let mut tables = [blobs; 6];
            for (table, name) in tables.iter_mut().zip(Self::NAMES) {
                *table = opener.create_database(txn, Some(name))?;
            }
            Ok::<_, Error>(CommitOrAbort::<_, ()>::Commit(tables))
        })?;
        Ok(Self::new(created.unwrap_commit()))
    }
}

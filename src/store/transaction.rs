//! Changing the store: all of a change, durably, or none of it.

use std::fs::File;
use std::mem::take;

use heed::RwTxn;
use oxigraph::model::TermRef;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::block::Draft;
use super::dictionary::{self, Hash};
use super::quad::Order;
use super::{Error, Failure, Id, IdSet, Pattern, Quad, Store, View};

/// Quads that really came and went.
#[derive(Debug, Default)]
pub struct Changes {
    /// Quads that were not there before.
    pub added: Vec<Quad>,
    /// Quads that were there before.
    pub removed: Vec<Quad>,
}

impl Changes {
    /// The added and the removed quads.
    pub fn iter(&self) -> impl Iterator<Item = &Quad> {
        self.added.iter().chain(&self.removed)
    }

    /// Cancels each quad that both came and went.
    pub fn net(mut self) -> Self {
        if self.added.is_empty() || self.removed.is_empty() {
            return self;
        }
        self.added.par_sort_unstable();
        self.removed.par_sort_unstable();
        let mut net = Self::default();
        let mut removed = self.removed.into_iter().peekable();
        for quad in self.added {
            net.removed.extend(std::iter::from_fn(|| removed.next_if(|other| *other < quad)));
            if removed.next_if_eq(&quad).is_none() {
                net.added.push(quad);
            }
        }
        net.removed.extend(removed);
        net
    }

    /// Whether nothing came or went.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

/// A change in the making. Dropping it leaves the store as it was.
///
/// Insertions and removals are gathered into a batch, which [`view`](Self::view) and
/// [`commit`](Self::commit) apply, **removals first**. So to replace some quads, remove the old and insert
/// the new: those in both stay untouched. A failure at any step is reported by `commit`.
pub struct Transaction<'s> {
    store: &'s Store,
    txn: RwTxn<'s>,
    _turn: File,
    failure: Failure,
    encoded: Vec<u8>,
    known: FxHashMap<Hash, Id>,
    unregistered: Vec<(Hash, Id)>,
    /// The highest number in use when it began, and now.
    last_old_id: Id,
    last_id: Id,
    /// The newest terms, which are not stored yet.
    draft: Draft,
    insertions: Vec<u128>,
    removals: Vec<u128>,
    changes: Changes,
    /// Terms that may have no quad left: new ones, and those of removed quads.
    doubtful: IdSet,
    modified: bool,
}

impl<'s> Transaction<'s> {
    pub(super) fn new(store: &'s Store, mut txn: RwTxn<'s>, turn: File) -> Result<Self, Error> {
        store.tables.stamp(&mut txn)?;
        let last_id = store.tables.dictionary.last_id(&txn)?;
        Ok(Self {
            last_old_id: last_id,
            last_id,
            store,
            txn,
            _turn: turn,
            failure: Failure::default(),
            encoded: Vec::new(),
            known: FxHashMap::default(),
            unregistered: Vec::new(),
            draft: Draft::default(),
            insertions: Vec::new(),
            removals: Vec::new(),
            changes: Changes::default(),
            doubtful: IdSet::default(),
            modified: false,
        })
    }

    /// The number of a term, which is added to the dictionary if it is new.
    pub fn intern<'t>(&mut self, term: impl Into<TermRef<'t>>) -> Id {
        let hash = dictionary::encode(term.into(), &mut self.encoded);
        if let Some(&id) = self.known.get(&hash) {
            return id;
        }
        let id = self.find_or_append(hash);
        let id = self.failure.keep(id).unwrap_or(Id::ABSENT);
        self.known.insert(hash, id);
        id
    }

    fn find_or_append(&mut self, hash: Hash) -> Result<Id, Error> {
        let dictionary = self.store.tables.dictionary;
        if let Some(id) = dictionary.id(&self.txn, &hash)? {
            return Ok(id);
        }
        let id = Id(self.last_id.0.checked_add(1).ok_or(Error::Full)?);
        self.draft.push(id, &self.encoded);
        if self.draft.is_full() {
            dictionary.store(&mut self.txn, take(&mut self.draft))?;
        }
        self.last_id = id;
        self.unregistered.push((hash, id));
        self.doubtful.insert(id);
        Ok(id)
    }

    /// Whether no quad had a term when the transaction began.
    pub fn is_new(&self, term: Id) -> bool {
        term > self.last_old_id
    }

    /// Applies the batch, and tells whether anything has changed.
    pub fn is_modified(&mut self) -> bool {
        self.apply();
        self.modified
    }

    /// Adds a quad, unless it is there.
    pub fn insert(&mut self, quad: Quad) {
        self.insertions.push(quad.key(Order::Spog));
    }

    /// Removes a quad, if it is there.
    pub fn remove(&mut self, quad: Quad) {
        self.removals.push(quad.key(Order::Spog));
    }

    /// Removes the quads that matched before the present batch.
    pub fn remove_matching(&mut self, pattern: Pattern) {
        let view = View::new(&self.txn, &self.store.tables, &self.failure);
        self.removals.extend(view.quads(pattern).map(|quad| quad.key(Order::Spog)));
    }

    /// Keeps bytes beside the quads, such as an index derived from them, or drops them.
    pub fn set_blob(&mut self, name: &str, bytes: Option<&[u8]>) {
        let blobs = self.store.tables.blobs;
        let name = name.as_bytes();
        if self.failure.keep(blobs.get(&self.txn, name)).flatten() != bytes {
            self.modified = true;
            self.failure.keep(match bytes {
                Some(bytes) => blobs.put(&mut self.txn, name, bytes),
                None => blobs.delete(&mut self.txn, name).map(drop),
            });
        }
    }

    /// Applies the batch.
    pub fn apply(&mut self) {
        if !self.failure.has_happened() {
            let applied = self.apply_batch();
            self.failure.keep(applied);
        }
    }

    /// Applies the batch, and shows the state so far.
    pub fn view(&mut self) -> View<'_> {
        self.apply();
        self.before_batch()
    }

    /// Shows the state before the present batch, which costs nothing.
    pub fn before_batch(&self) -> View<'_> {
        View::new(&self.txn, &self.store.tables, &self.failure).with_draft(self.draft.block())
    }

    /// Applies the batch, and shows what changed since [`take_changes`](Self::take_changes).
    pub fn changes(&mut self) -> &Changes {
        self.apply();
        &self.changes
    }

    /// Applies the batch, and hands over what changed since the last call.
    pub fn take_changes(&mut self) -> Changes {
        self.apply();
        take(&mut self.changes)
    }

    /// Puts other terms in place of some, wherever they stand in these quads.
    pub fn replace_terms(&mut self, quads: impl IntoIterator<Item = Quad>, terms: &FxHashMap<Id, Id>) {
        for quad in quads {
            self.remove(quad);
            self.insert(quad.with_terms(terms));
        }
    }

    /// Makes the change durable, and tells whether there was one. Terms that no quad uses are dropped.
    pub fn commit(mut self) -> Result<bool, Error> {
        let unused = self.unused_terms();
        let dictionary = self.store.tables.dictionary;
        self.failure.check()?;
        if self.modified {
            dictionary.store(&mut self.txn, self.draft)?;
            dictionary.remove(&mut self.txn, &unused)?;
            self.txn.commit()?;
            // The change is safe by now, and an older record only makes the test for truncation less keen.
            _ = self.store.folder.record_length();
        }
        Ok(self.modified)
    }

    fn apply_batch(&mut self) -> Result<(), Error> {
        let tables = self.store.tables;
        self.unregistered.par_sort_unstable();
        for (hash, id) in take(&mut self.unregistered) {
            tables.dictionary.register(&mut self.txn, &hash, id)?;
        }
        let merged = tables.spog.merge(
            &mut self.txn,
            &sorted(take(&mut self.removals)),
            &sorted(take(&mut self.insertions)),
        )?;
        let mut counts = FxHashMap::<(Id, Id), i64>::default();
        let mut record = |mut keys: Vec<u128>, log: &mut Vec<Quad>, step: i64| {
            for key in &mut keys {
                let quad = Quad::from_key(*key, Order::Spog);
                *counts.entry((quad.predicate, quad.graph)).or_default() += step;
                *key = quad.key(Order::Posg);
                log.push(quad);
            }
            sorted(keys)
        };
        let removed = record(merged.removed, &mut self.changes.removed, -1);
        let added = record(merged.added, &mut self.changes.added, 1);
        tables.posg.merge(&mut self.txn, &removed, &added)?;
        let ids = |key: &u128| Quad::from_key(*key, Order::Posg).ids();
        self.doubtful.extend(removed.iter().flat_map(ids));
        added.iter().flat_map(ids).for_each(|id| self.doubtful.remove(id));
        self.modified |= !counts.is_empty();
        counts.into_iter().try_for_each(|(key, step)| self.add_to_count(key, step))
    }

    fn add_to_count(&mut self, (predicate, graph): (Id, Id), step: i64) -> Result<(), Error> {
        let counts = self.store.tables.counts;
        let key = (u64::from(predicate.0) << 32 | u64::from(graph.0)).to_be_bytes();
        let old = counts
            .get(&self.txn, &key)?
            .and_then(|bytes| bytes.try_into().ok())
            .map_or(0, i64::from_be_bytes);
        match old + step {
            0 => _ = counts.delete(&mut self.txn, &key)?,
            count => counts.put(&mut self.txn, &key, &count.to_be_bytes())?,
        }
        Ok(())
    }

    fn unused_terms(&mut self) -> Vec<Id> {
        self.apply();
        let view = self.before_batch();
        let in_counts: IdSet =
            view.counts(None).into_iter().flat_map(|(predicate, graph, _)| [predicate, graph]).collect();
        let unsure = self.doubtful.iter().filter(|&id| !in_counts.contains(id));
        unsure
            .filter(|&id| !view.has(Pattern::ANY.subject(id)) && view.predicates_to(id).is_empty())
            .collect()
    }
}

fn sorted(mut keys: Vec<u128>) -> Vec<u128> {
    keys.par_sort_unstable();
    keys.dedup();
    keys
}

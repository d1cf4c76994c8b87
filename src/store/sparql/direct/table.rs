//! Rows of ids, held in memory.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::store::Id;

/// A larger answer is left to the evaluator, which need not hold it all at once.
pub(super) const MAX_CELLS: usize = 1 << 25;

/// Rows of one width, which may be zero.
#[derive(Default)]
pub(in crate::store::sparql) struct Table {
    width: usize,
    rows: usize,
    cells: Vec<Id>,
}

impl Table {
    pub(super) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.rows
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.cells.len().max(self.rows) > MAX_CELLS
    }

    pub(super) fn push(&mut self, row: impl IntoIterator<Item = Id>) {
        self.cells.extend(row);
        self.rows += 1;
    }

    pub(super) fn row(&self, row: usize) -> &[Id] {
        &self.cells[row * self.width..][..self.width]
    }

    pub(in crate::store::sparql) fn rows(&self) -> impl Iterator<Item = &[Id]> {
        (0..self.rows).map(|row| self.row(row))
    }
}

/// A table that holds each row once, in the order of arrival.
#[derive(Default)]
pub(super) struct RowSet {
    pub(super) table: Table,
    numbers: HashTable<u32>,
}

impl RowSet {
    pub(super) fn new(width: usize) -> Self {
        Self { table: Table::new(width), numbers: HashTable::new() }
    }

    /// The number of a row, which is added if it is new.
    pub(super) fn insert(&mut self, row: &[Id]) -> usize {
        let known = |&number: &u32| self.table.row(number as usize);
        let hash = |row| FxBuildHasher.hash_one(row);
        match self.numbers.entry(hash(row), |it| is_same(known(it), row), |it| hash(known(it))) {
            Entry::Occupied(entry) => *entry.get() as usize,
            Entry::Vacant(entry) => {
                entry.insert(self.table.len() as u32);
                self.table.push(row.iter().copied());
                self.table.len() - 1
            }
        }
    }

    pub(super) fn find(&self, row: &[Id]) -> Option<usize> {
        let is_row = |&number: &u32| is_same(self.table.row(number as usize), row);
        self.numbers.find(FxBuildHasher.hash_one(row), is_row).map(|&number| number as usize)
    }
}

/// Rows are so short that a call to `memcmp` costs more than comparing them.
pub(super) fn is_same(a: &[Id], b: &[Id]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

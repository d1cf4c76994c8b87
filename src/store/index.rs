//! A sorted set of quad keys, kept as runs so that a scan reads arrays and not one row a quad.
//!
//! A run is stored under its last key. The run that holds or should hold a key is then the first whose
//! name is not less than it.

use std::ops::{Bound, RangeInclusive};

use heed::{RoTxn, RwTxn};

use super::Table;

/// As many keys as fit one 4 KB overflow page. [`skip_to`] reaches no further.
const RUN_LENGTH: usize = 255;

/// Keys in ascending order, each little-endian.
pub(super) type Run<'a> = &'a [[u8; 16]];

pub(super) fn key(bytes: &[u8; 16]) -> u128 {
    u128::from_le_bytes(*bytes)
}

/// The part of a run from `low` on.
///
/// Three rounds of looks that do not depend on one another wait for memory less than a binary search's eight.
pub(super) fn skip_to(mut run: Run<'_>, low: u128) -> Run<'_> {
    for stride in [32, 4, 1] {
        let ends = (1..8).filter_map(|part| run.get(part * stride - 1));
        run = &run[stride * ends.filter(|bytes| key(bytes) < low).count()..];
    }
    run
}

/// The number of keys of a run up to `high`.
pub(super) fn count_to(run: Run<'_>, high: u128) -> usize {
    run.partition_point(|bytes| key(bytes) <= high)
}

#[derive(Clone, Copy)]
pub(super) struct Index(pub(super) Table);

/// The keys that a [`merge`](Index::merge) really added and removed, in order.
#[derive(Default)]
pub(super) struct Merged {
    pub(super) added: Vec<u128>,
    pub(super) removed: Vec<u128>,
}

impl Index {
    /// The first run that reaches `low`; empty past the end.
    pub(super) fn run_from<'a>(self, txn: &'a RoTxn<'_>, low: u128) -> heed::Result<Run<'a>> {
        let found = self.0.get_greater_than_or_equal_to(txn, &low.to_be_bytes())?;
        Ok(found.map_or(&[], |(_, run)| run.as_chunks().0))
    }

    /// The keys from `low` on, run by run, each with its name. Only the first is read.
    fn runs_from<'a>(
        self,
        txn: &'a RoTxn<'_>,
        low: u128,
    ) -> heed::Result<impl Iterator<Item = heed::Result<(&'a [u8], Run<'a>)>>> {
        let rows = self.0.range(txn, &(Bound::Included(&low.to_be_bytes()[..]), Bound::Unbounded))?;
        Ok(rows.enumerate().map(move |(index, row)| {
            let (name, run) = row?;
            Ok((name, if index == 0 { skip_to(run.as_chunks().0, low) } else { run.as_chunks().0 }))
        }))
    }

    /// The number of keys in a range. Only the runs at its two ends are read.
    pub(super) fn count(self, txn: &RoTxn<'_>, range: RangeInclusive<u128>) -> heed::Result<usize> {
        let high = range.end().to_be_bytes();
        let mut count = 0;
        for row in self.runs_from(txn, *range.start())? {
            let (name, run) = row?;
            if name > &high[..] {
                return Ok(count + count_to(run, *range.end()));
            }
            count += run.len();
        }
        Ok(count)
    }

    /// The key `position` places from `low`, or as far as some hundreds of runs reach.
    pub(super) fn key_after(self, txn: &RoTxn<'_>, low: u128, position: usize) -> heed::Result<Option<u128>> {
        let mut left = position % (512 * RUN_LENGTH);
        for row in self.runs_from(txn, low)? {
            let (_, run) = row?;
            match run.get(left) {
                Some(found) => return Ok(Some(key(found))),
                None => left -= run.len(),
            }
        }
        Ok(None)
    }

    /// Takes out `removals`, then puts in `additions`. Both are sorted and without repeats.
    pub(super) fn merge(
        self,
        txn: &mut RwTxn<'_>,
        mut removals: &[u128],
        mut additions: &[u128],
    ) -> heed::Result<Merged> {
        let mut merged = Merged::default();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        while let Some(&next) = removals.first().into_iter().chain(additions.first()).min() {
            let mut run = self.run_from(txn, next)?;
            let reach = run.last().map_or(u128::MAX, key);
            if run.is_empty() {
                // Keys beyond the end join the last run, or small writes would each leave a run of their own.
                run = self.0.last(txn)?.map_or(&[], |(_, run)| run.as_chunks().0);
            }
            old.clear();
            old.extend(run.iter().map(key));
            let before = merged.added.len() + merged.removed.len();
            merge_run(
                &old,
                take_to(&mut removals, reach),
                take_to(&mut additions, reach),
                &mut new,
                &mut merged,
            );
            if merged.added.len() + merged.removed.len() > before {
                self.replace_run(txn, old.last().copied(), &new)?;
            }
        }
        Ok(merged)
    }

    fn replace_run(self, txn: &mut RwTxn<'_>, old_name: Option<u128>, keys: &[u128]) -> heed::Result<()> {
        if let Some(name) = old_name {
            self.0.delete(txn, &name.to_be_bytes())?;
        }
        let even_length = keys.len().div_ceil(keys.len().div_ceil(RUN_LENGTH).max(1)).max(1);
        let mut bytes = Vec::with_capacity(RUN_LENGTH);
        for run in keys.chunks(even_length) {
            bytes.clear();
            bytes.extend(run.iter().map(|key| key.to_le_bytes()));
            self.0.put(txn, &run[run.len() - 1].to_be_bytes(), bytes.as_flattened())?;
        }
        Ok(())
    }
}

/// Splits off the keys up to `reach`.
fn take_to<'a>(keys: &mut &'a [u128], reach: u128) -> &'a [u128] {
    let (taken, rest) = keys.split_at(keys.partition_point(|&key| key <= reach));
    *keys = rest;
    taken
}

fn merge_run(
    old: &[u128],
    removals: &[u128],
    mut additions: &[u128],
    new: &mut Vec<u128>,
    merged: &mut Merged,
) {
    new.clear();
    for &key in old {
        let earlier = additions.iter().take_while(|&&addition| addition < key).count();
        new.extend(&additions[..earlier]);
        merged.added.extend(&additions[..earlier]);
        additions = &additions[earlier..];
        if let Some(rest) = additions.strip_prefix(&[key]) {
            additions = rest;
        } else if removals.binary_search(&key).is_ok() {
            merged.removed.push(key);
            continue;
        }
        new.push(key);
    }
    new.extend(additions);
    merged.added.extend(additions);
}

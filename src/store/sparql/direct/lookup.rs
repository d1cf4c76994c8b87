//! Joining a row with a table, from `VALUES` or a subquery.

use super::row::{Flow, Sink, Slots, UNBOUND, each_slot, slots};
use super::table::{RowSet, Table};
use crate::store::Id;

pub(super) struct Lookup {
    pub(super) table: Table,
    /// The slot of each column.
    pub(super) columns: Vec<usize>,
    /// The slots that every row of the table binds.
    pub(super) certain: Slots,
    /// The slots by which rows are found, with each combination of their values and its rows.
    keys: Vec<usize>,
    values: RowSet,
    rows: Vec<Vec<u32>>,
}

impl Lookup {
    pub(super) fn new(table: Table, columns: Vec<usize>) -> Self {
        let full = (0..columns.len()).filter(|&at| table.rows().all(|row| row[at] != UNBOUND));
        let (keys, values, rows) = Default::default();
        Self { certain: slots(full.map(|at| columns[at])), table, columns, keys, values, rows }
    }

    /// Prepares for rows that mostly have these slots bound.
    pub(super) fn index(&mut self, bound: Slots) {
        let is_key = |at: &usize| (bound & self.certain) >> self.columns[*at] & 1 == 1;
        let keys: Vec<_> = (0..self.columns.len()).filter(is_key).collect();
        self.keys = keys.iter().map(|&at| self.columns[at]).collect();
        self.values = RowSet::new(keys.len());
        for (row, number) in self.table.rows().zip(0..).take_while(|_| !keys.is_empty()) {
            let value = self.values.insert(&keys.iter().map(|&at| row[at]).collect::<Vec<_>>());
            self.rows.resize_with(self.values.table.len(), Vec::new);
            self.rows[value].push(number);
        }
    }

    /// Passes on the row once for each compatible row of the table, merged with it.
    pub(super) fn run(&self, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
        let key: Vec<_> = self.keys.iter().map(|&slot| row[slot]).collect();
        let open = slots(self.columns.iter().copied().filter(|&slot| row[slot] == UNBOUND));
        let mut merge = |other: &[Id]| {
            for (&slot, &id) in self.columns.iter().zip(other) {
                if open >> slot & 1 == 1 {
                    row[slot] = id;
                } else if id != UNBOUND && id != row[slot] {
                    return Flow::Continue(());
                }
            }
            next(row)
        };
        let flow = if key.is_empty() || key.contains(&UNBOUND) {
            self.table.rows().try_for_each(merge)
        } else {
            let rows = self.values.find(&key).map_or(&[][..], |value| &self.rows[value]);
            rows.iter().try_for_each(|&number| merge(self.table.row(number as usize)))
        };
        each_slot(open).for_each(|slot| row[slot] = UNBOUND);
        flow
    }
}

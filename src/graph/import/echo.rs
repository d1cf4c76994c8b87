//! An exported catalogue says nothing in the cells that only repeat the archive.
//!
//! It holds what files and curators said as well as what the catalogue did. Taken as the catalogue's word, those
//! would stand in the way of every later correction to a file.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::graph::Graph;
use crate::graph::catalogue::{Cell, ExportedColumns, own_name};
use crate::graph::privacy::PrivateColumns;
use crate::graph::vocab::fg;
use crate::intake::Batch;
use crate::intake::exported::COLLECTION;
use crate::read::catalogue::{Entry, Field, Role, Testimony, tidy};
use crate::text::fold;

impl Graph<'_> {
    /// Leaves in each row of an export only the cells that someone has changed.
    pub(super) fn drop_echoes(&self, collection: &str, batch: &mut Batch) {
        let (columns, private) = (ExportedColumns::of(self), self.private_columns(collection));
        for song in &mut batch.songs {
            let node = self.song_node(collection, &song.id);
            let stored = if self.is_a(node, fg::SONG) { columns.cells(self, node) } else { Vec::new() };
            song.row = song.row.as_ref().map(|row| Arc::new(news(row, &stored, &private)));
        }
    }
}

/// What a row says that differs from a song's cells as they would be exported now.
fn news(row: &Testimony, stored: &[Cell], private: &PrivateColumns) -> Testimony {
    let is_same_name = |a: &str, b: &str| a == b || fold(a) == fold(b);
    // A public export has nothing in a private column, and an old one may be from before a restriction.
    let may_be_emptied =
        |header: &str| header != COLLECTION && header != Field::Access.name() && !private.has(header);

    let mut entries = Vec::new();
    for entry in row.entries.iter().filter(|entry| !entry.is(Field::Id)) {
        let (header, text) = (&entry.role.headers[0], &entry.cells[0]);
        let own = stored.iter().find(|cell| cell.header == *header);
        let own = own.or_else(|| stored.iter().find(|cell| is_same_name(&cell.header, header)));
        if own.map(|cell| tidy(&cell.text)).unwrap_or_default() == *text
            || text.is_empty() && !may_be_emptied(&fold(header))
        {
            continue;
        }
        entries.push(match entry.role.field {
            None => Entry::new(Role::kept(own_name(header)), text),
            Some(_) => entry.clone(),
        });
    }
    let mut columns: FxHashSet<_> = entries.iter().map(|entry| fold(&entry.role.headers[0])).collect();
    for Cell { header, .. } in stored.iter().filter(|cell| may_be_emptied(&cell.header)) {
        let has_entry = row.entries.iter().any(|entry| is_same_name(&entry.role.headers[0], header));
        if !has_entry && row.columns.contains(&fold(header)) {
            columns.insert(fold(own_name(header)));
        }
    }
    Testimony { entries, columns: Arc::new(columns) }
}

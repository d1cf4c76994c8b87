//! An exported catalogue says nothing in the cells that only repeat the archive.
//!
//! It holds what files and curators said as well as what the catalogue did. Taken as the catalogue's word, those
//! would stand in the way of every later correction to a file.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::archive::Graph;
use crate::archive::catalogue::{ExportedColumns, own_name};
use crate::archive::vocab::fg;
use crate::intake::Batch;
use crate::labels::fold;
use crate::read::catalogue::{Entry, Field, Role, Testimony, tidy};

impl Graph<'_> {
    /// Leaves in each row of an export only the cells that someone has changed.
    pub(super) fn drop_echoes(&self, collection: &str, batch: &mut Batch) {
        let (columns, private) = (ExportedColumns::of(self), self.private_columns(collection));
        for song in &mut batch.songs {
            let Some(row) = song.row.clone() else { continue };
            let node = self.id(&self.iris().song(collection, &song.id));
            let stored = if self.is_a(node, fg::SONG) { columns.cells(self, node) } else { Vec::new() };
            let stored = |header: &str| {
                let mut cells = stored.iter().filter(|cell| cell.header.eq_ignore_ascii_case(header));
                cells.next().map_or(String::new(), |cell| tidy(&cell.text))
            };
            let is_news = |entry: &&Entry| {
                let header = &entry.role.headers[0];
                // A public export has nothing in these, and an old one may be from before a restriction.
                let is_blank_by_nature = entry.is(Field::Access) || private.has(header);
                stored(header) != entry.cells[0]
                    && !(entry.is_empty() && is_blank_by_nature)
                    && !entry.is(Field::Id)
            };
            let under_own_name = |entry: &Entry| match entry.role.field {
                None => Entry::new(Role::kept(own_name(&entry.role.headers[0])), &entry.cells[0]),
                Some(_) => entry.clone(),
            };
            let entries: Vec<_> = row.entries.iter().filter(is_news).map(under_own_name).collect();

            let filled: FxHashSet<_> = row.entries.iter().map(|entry| fold(&entry.role.headers[0])).collect();
            let is_emptied = |header: &&String| {
                !filled.contains(*header) && !private.has(header) && !stored(header).is_empty()
            };
            let emptied = row.columns.iter().filter(is_emptied).map(|header| own_name(header).to_owned());
            let spoken = entries.iter().map(|entry| fold(&entry.role.headers[0])).chain(emptied);
            let columns = Arc::new(spoken.collect());
            song.row = Some(Arc::new(Testimony { entries, columns }));
        }
    }
}

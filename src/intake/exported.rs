//! Catalogues that folkgraph wrote itself, which say of each row what collection it is in and which of its columns
//! are private.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Settings, Source};
use crate::read::catalogue::{self, Column, Entry, Row, Sheet};
use crate::text::fold;

/// The column with a song's collection.
pub const COLLECTION: &str = "collection";
/// The column with the names of a song's private columns.
pub const PRIVATE_COLUMNS: &str = "private_columns";
/// What stands between those names.
pub const SEPARATOR: &str = " | ";

const ID: &str = "id";

/// Whether some columns are those of an export of whole collections.
pub(super) fn is_export(columns: &[Column]) -> bool {
    has_shape(&columns.iter().map(|column| column.header.as_str()).collect::<Vec<_>>())
}

fn has_shape(header: &[impl AsRef<str>]) -> bool {
    let has = |name| header.iter().any(|header| fold(header.as_ref()) == name);
    has(ID) && has(COLLECTION) && !has("file")
}

/// A source for each collection in an exported catalogue, or `None` if the source is something else.
///
/// An archive may have a column `collection` of its own. So a table counts as an export only if most of its songs
/// are stored under those names, if it names private columns, or if its ids make no sense otherwise.
pub fn split(source: &Source, is_stored: impl Fn(&str, &str) -> bool) -> Option<Vec<Source>> {
    let [path] = &source.paths[..] else { return None };
    source.tables().next()?;
    let sheets = catalogue::sheets(path, |header| [ID, COLLECTION].contains(&fold(header).as_str())).ok()?;
    let Sheet { header, rows, .. } = sheets.into_iter().find(|sheet| has_shape(&sheet.header))?;
    let column = |name| header.iter().position(|header| fold(header) == fold(name));
    let id = column(ID)?;
    let collection = column(COLLECTION)?;
    let rows = rows.iter().filter_map(|(_, cells)| cells.as_ref().ok());
    let songs: FxHashSet<_> = rows.map(|cells| (cells.get(collection), cells.get(id))).collect();

    let is_known =
        2 * songs.iter().filter(|(collection, id)| is_stored(collection, id)).count() > songs.len();
    let ids: FxHashSet<_> = songs.iter().map(|(_, id)| id).collect();
    let shares_ids = ids.len() < songs.len() && header[0] == ID && header[collection] == COLLECTION;
    let names: BTreeSet<_> = songs.iter().map(|&(name, _)| name).filter(|name| !name.is_empty()).collect();
    let is_as_asked = source.settings.collection.as_ref().is_none_or(|name| names.contains(name.as_str()));
    let is_export =
        is_as_asked && !names.is_empty() && (is_known || shares_ids || column(PRIVATE_COLUMNS).is_some());

    let asked = |name: &&str| source.settings.collection.as_ref().is_none_or(|asked| asked == name);
    let part = |name: &str| Source {
        collection: name.to_owned(),
        // Its columns are folkgraph's own, whatever the archive's catalogue calls them.
        settings: Settings {
            collection: Some(name.to_owned()),
            column: BTreeMap::new(),
            levels: BTreeMap::new(),
            several: BTreeMap::new(),
            ..source.settings.clone()
        },
        is_export: true,
        ..source.clone()
    };
    is_export.then(|| names.into_iter().filter(asked).map(part).collect())
}

/// Whether a column is about the rows, and not about their songs.
pub(super) fn is_bookkeeping(source: &Source, header: &str) -> bool {
    let header = fold(header);
    header == fold(PRIVATE_COLUMNS) || source.is_export && header == COLLECTION
}

/// Takes the bookkeeping out of a row, and tells whether the row belongs to the source.
pub(super) fn admit(source: &Source, row: &mut Row, private: &mut BTreeSet<String>) -> bool {
    let Some(testimony) = &mut row.testimony else { return true };
    let mut take = |name: &str| {
        let is_it = |entry: &Entry| {
            let header = &entry.role.headers[0];
            entry.role.field.is_none() && header.len() == name.len() && fold(header) == fold(name)
        };
        testimony.entries.iter().position(is_it).map(|at| testimony.entries.remove(at).text())
    };
    if source.is_export {
        match take(COLLECTION) {
            Some(collection) if collection != source.collection => return false,
            Some(_) => {}
            None => row.record = Err(crate::read::Error::malformed("the row does not name its collection")),
        }
    }
    if let Some(names) = take(PRIVATE_COLUMNS) {
        private.extend(names.split(SEPARATOR).map(str::to_owned));
    }
    true
}

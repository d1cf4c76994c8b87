//! The songs as a catalogue again, in a form that `import` reads back without change.

mod own;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::vocab::fg;
use super::{Error, Graph};
use crate::intake::exported::{COLLECTION, PRIVATE_COLUMNS, SEPARATOR};
use crate::store::{Id, Pattern};
use crate::text::fold;

/// Follows the name of a column that is kept as it is, where that name would be read as something else.
const KEPT: &str = " (kept)";

/// A header, and a row for each song.
#[derive(Debug, Default, serde::Serialize)]
pub struct Table {
    /// The names of the columns.
    pub header: Vec<String>,
    /// The filled cells of each row, by the numbers of their columns.
    pub rows: Vec<Vec<(usize, String)>>,
}

/// The name and rank of the column for each property.
pub(super) struct ExportedColumns(FxHashMap<Id, (usize, String)>);

/// What a song has in one column.
pub(super) struct Cell {
    rank: usize,
    pub header: String,
    pub text: String,
}

/// The name of a kept column, given its name in an export.
pub(super) fn own_name(header: &str) -> &str {
    header.strip_suffix(KEPT).unwrap_or(header)
}

impl ExportedColumns {
    pub(super) fn of(graph: &Graph<'_>) -> Self {
        let fields = graph.fields().into_iter().map(|(field, property)| (property, field.to_string()));
        let known: Vec<_> = fields.chain([(graph.id(fg::IN_COLLECTION), COLLECTION.to_owned())]).collect();
        let kept = graph.instances(fg::COLUMN).map(|column| {
            let name = graph.name(column);
            let is_misread = match graph.field_named(name.split('@').next().unwrap_or(name)) {
                Ok(field) => !(graph.is_restricted(column) && field.is_descriptive()),
                Err(_) => [COLLECTION, PRIVATE_COLUMNS].map(fold).contains(&fold(name)),
            };
            (column, (known.len(), format!("{name}{}", if is_misread { KEPT } else { "" })))
        });
        let ranked = known.iter().cloned().zip(0..).map(|((property, name), rank)| (property, (rank, name)));
        Self(ranked.chain(kept).collect())
    }

    /// A song's cells: one for each property and language.
    pub(super) fn cells(&self, graph: &Graph<'_>, song: Id) -> Vec<Cell> {
        let mut texts = BTreeMap::<_, Vec<_>>::new();
        for quad in graph.triples(Pattern::ANY.subject(song)) {
            let Some((rank, name)) = self.0.get(&quad.predicate) else { continue };
            let header =
                graph.ranked(quad.object).0.map_or(name.clone(), |language| format!("{name}@{language}"));
            texts.entry((*rank, header)).or_default().push(graph.show(quad.object));
        }
        let cell = |((rank, header), mut texts): ((usize, String), Vec<&str>)| {
            texts.sort_unstable();
            Cell { rank, header, text: texts.join(SEPARATOR) }
        };
        texts.into_iter().map(cell).collect()
    }
}

impl Graph<'_> {
    /// Every song in folkgraph's own columns, without those that are empty.
    pub fn catalogue(&self) -> Table {
        self.catalogue_of(self.songs().ids())
    }

    /// One collection in the columns of its own catalogue, with the corrections filled in. If none of its catalogues
    /// is known, it is in folkgraph's.
    pub fn collection_catalogue(&self, name: &str) -> Result<Table, Error> {
        let collection = self.find_class(crate::labels::Kind::COLLECTION, name)?;
        let is_member = |&song: &Id| self.value(song, fg::IN_COLLECTION) == Some(collection);
        let songs: Vec<_> = self.songs().ids().iter().copied().filter(is_member).collect();
        let (name, register) = (self.name(collection), self.register(self.name(collection))?);
        if register.catalogues().next().is_none() {
            return Ok(self.catalogue_of(&songs));
        }
        self.own_catalogue(name, &register, &songs)
    }

    fn catalogue_of(&self, songs: &[Id]) -> Table {
        let (columns, mut private) = (ExportedColumns::of(self), FxHashMap::default());
        let mut row = |&song: &Id| {
            let collection = self.collection_of(song);
            let names: &String =
                private.entry(collection).or_insert_with(|| self.private_column_names(collection));
            let note = (!names.is_empty()).then(|| Cell {
                rank: usize::MAX,
                header: PRIVATE_COLUMNS.into(),
                text: names.clone(),
            });
            columns.cells(self, song).into_iter().chain(note).collect::<Vec<_>>()
        };
        let rows: Vec<_> = songs.iter().map(&mut row).collect();

        // A field that one collection keeps private shares its column with the others'.
        let mut ranks = FxHashMap::<&str, usize>::default();
        for cell in rows.iter().flatten() {
            ranks.entry(&cell.header).and_modify(|rank| *rank = cell.rank.min(*rank)).or_insert(cell.rank);
        }
        let mut header: Vec<_> = ranks.iter().map(|(name, rank)| (*rank, (*name).to_owned())).collect();
        header.sort_unstable();
        let header: Vec<_> = header.into_iter().map(|(_, name)| name).collect();
        let numbers: FxHashMap<_, _> = header.iter().cloned().zip(0..).collect();
        let numbered =
            |cells: Vec<Cell>| cells.into_iter().map(|cell| (numbers[&cell.header], cell.text)).collect();
        Table { rows: rows.into_iter().map(numbered).collect(), header }
    }

    /// The private columns of a collection that this view shows, as a cell by which an import keeps them private.
    fn private_column_names(&self, collection: &str) -> String {
        self.private_columns(collection).iter().map(|(header, _)| header).collect::<Vec<_>>().join(SEPARATOR)
    }
}

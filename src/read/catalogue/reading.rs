//! The roles of the columns under one header.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::grid::Rows;
use super::{Cells, Entry, Field, Role};
use crate::read::Error;
use crate::text::fold;

/// What became of a column.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Column {
    /// Its name in the table.
    pub header: String,
    /// The field that it fills, as `--column` names it; none if it is kept as it is.
    pub field: Option<String>,
}

/// A field's role, and where each of its columns is. A table may lack a level that an earlier one had.
pub(super) type Placed = (Arc<Role>, Vec<Option<usize>>);

/// A [`Layout`](super::Layout) fitted to one header.
#[derive(Debug)]
pub(super) struct Reading {
    header: Vec<String>,
    fields: Vec<Placed>,
    /// For each column that fills no field, its role.
    kept: Vec<Option<Arc<Role>>>,
}

impl Reading {
    pub(super) fn new(mut header: Vec<String>, mut fields: Vec<Placed>) -> Self {
        for (name, number) in header.iter_mut().zip(1..).filter(|(name, _)| name.is_empty()) {
            *name = format!("column {number}");
        }
        fields.sort_by_key(|(role, _)| (role.field, role.language.is_some()));
        let is_kept = |index| !fields.iter().any(|(_, columns)| columns.contains(&Some(index)));
        let kept =
            header.iter().enumerate().map(|(index, name)| is_kept(index).then(|| Role::kept(name).into()));
        Self { kept: kept.collect(), header, fields }
    }

    /// Fails unless the header says which song a row is, and gives no field twice.
    pub(super) fn check(&self) -> Result<(), Error> {
        if !self.roles().any(|role| matches!(role.field, Some(Field::File | Field::Id))) {
            let names: Vec<_> = self.header.iter().take(40).map(|name| format!("`{name}`")).collect();
            return Err(Error::malformed(format!(
                "no column is named `file` or `id`; choose one of {} with --column file=NAME or --column id=NAME",
                names.join(", ")
            )));
        }
        for (index, (role, _)) in self.fields.iter().enumerate() {
            let Some(field) = role.field.filter(|field| !matches!(field, Field::Label(_))) else { continue };
            let mut earlier = self.fields[..index].iter().map(|(other, _)| other);
            if let Some(other) =
                earlier.find(|other| (other.field, &other.language) == (role.field, &role.language))
            {
                return Err(Error::malformed(format!(
                    "two columns, `{}`, `{}`, both give the {field}; rename one, or choose with --column {field}=NAME",
                    other.headers[0], role.headers[0]
                )));
            }
        }
        Ok(())
    }

    pub(super) fn is_about_songs(&self) -> bool {
        self.roles().any(|role| role.field.is_some_and(|field| !field.is_descriptive()))
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = &Arc<Role>> {
        self.fields.iter().map(|(role, _)| role).chain(self.kept.iter().flatten())
    }

    /// The folded names of the columns.
    pub(super) fn names(&self) -> Arc<FxHashSet<String>> {
        Arc::new(self.header.iter().map(|name| fold(name)).collect())
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        self.header.iter().enumerate().map(|(index, header)| {
            let field = self.fields.iter().find_map(|(role, columns)| {
                let level = columns.iter().position(|&column| column == Some(index))?;
                let language =
                    role.language.as_ref().map_or(String::new(), |language| format!("@{language}"));
                let level = if columns.len() > 1 { format!(", part {}", level + 1) } else { String::new() };
                Some(format!("{}{language}{level}", role.field?))
            });
            Column { header: header.clone(), field }
        })
    }

    /// Refuses each row with a cell too many or too few in which a word on access has slipped out of its column.
    pub(super) fn refuse_slipped_access(&self, rows: &mut Rows) {
        let access = self.fields.iter().find(|(role, _)| role.field == Some(Field::Access));
        let Some(column) = access.and_then(|(_, columns)| columns[0]) else { return };
        let in_use = rows.iter().filter_map(|(_, cells)| Some(fold(cells.as_ref().ok()?.get(column))));
        let words: FxHashSet<_> =
            in_use.chain(["restricted".into()]).filter(|word| !word.is_empty()).collect();
        for (_, row) in rows {
            let Ok(cells) = row else { continue };
            let (typed, expected) = (cells.typed.unwrap_or(self.header.len()), self.header.len());
            let is_suspect = typed != expected && cells.get(column).is_empty();
            let slipped = cells.filled().filter(|_| is_suspect).find(|(_, cell)| words.contains(&fold(cell)));
            if let Some(word) = slipped.map(|(_, word)| word.to_owned()) {
                *row = Err(Error::malformed(format!(
                    "the row has {typed} cells and the header {expected}, so `{word}` is not in the access column"
                )));
            }
        }
    }

    /// An entry for each field, and for each other cell that holds something.
    pub(super) fn entries(&self, row: &Cells) -> Vec<Entry> {
        let cell = |column: &Option<usize>| column.map_or("", |column| row.get(column)).to_owned();
        let fields = self.fields.iter().map(|(role, columns)| Entry {
            role: Arc::clone(role),
            cells: columns.iter().map(cell).collect(),
        });
        let kept = row.filled().filter_map(|(column, text)| {
            Some(Entry { role: self.kept[column].clone()?, cells: vec![text.to_owned()] })
        });
        fields.chain(kept).collect()
    }
}

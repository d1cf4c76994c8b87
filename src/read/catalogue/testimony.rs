//! What one source says of a song, cell by cell as it was written, and how sources are laid over each other.
//!
//! A source speaks only of the columns that it has. An absent column says nothing; an empty cell says "none".

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Field;
use crate::text::fold;

/// What some columns hold: one field, with a column for each level, or one column that is kept as it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Role {
    /// The field; none for a column that is kept.
    pub field: Option<Field>,
    /// Its language, if that is known.
    pub language: Option<String>,
    /// The names of the columns.
    pub headers: Vec<String>,
    /// How a label is split.
    pub separators: Separators,
}

/// What stands between the levels of a label, and between labels.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Separators {
    /// Between levels.
    pub levels: Vec<String>,
    /// Between labels.
    pub labels: Vec<String>,
}

impl Role {
    /// A column that is kept as it is.
    pub fn kept(header: &str) -> Self {
        Self {
            field: None,
            language: None,
            headers: vec![header.to_owned()],
            separators: Separators::default(),
        }
    }

    /// A field in the column of its own name.
    pub fn plain(field: Field) -> Self {
        let separators = match field {
            Field::Label(_) => Separators { levels: vec![">".into()], labels: vec!["|".into()] },
            _ => Separators::default(),
        };
        Self { field: Some(field), separators, ..Self::kept(field.name()) }
    }

    /// Whether two roles say the same thing of a song, whatever their columns are called. The languages of a
    /// label name one thing, where those of a title are two titles.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        match (self.field, other.field) {
            (None, None) => {
                self.headers == other.headers || fold(&self.headers[0]) == fold(&other.headers[0])
            }
            (Some(Field::Label(_) | Field::Access), _) => self.field == other.field,
            _ => (self.field, &self.language) == (other.field, &other.language),
        }
    }
}

/// The cells of one role, for one song.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// What they hold.
    pub role: Arc<Role>,
    /// A text for each of the role's columns.
    pub cells: Vec<String>,
}

impl Entry {
    /// An entry of one cell.
    pub fn new(role: Role, text: &str) -> Self {
        Self { role: role.into(), cells: vec![text.to_owned()] }
    }

    /// Whether it is of a field.
    pub fn is(&self, field: Field) -> bool {
        self.role.field == Some(field)
    }

    /// Whether it says "none".
    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    /// The cells that hold something.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Its cells as one text.
    pub fn text(&self) -> String {
        let separator = match self.role.field {
            Some(Field::File) => "/",
            Some(Field::Id) => "-",
            Some(Field::Label(_)) => " > ",
            _ => ", ",
        };
        self.filled().collect::<Vec<_>>().join(separator)
    }

    /// Each column's name and cell.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.role.headers.iter().zip(&self.cells).map(|(header, cell)| (header.as_str(), cell.as_str()))
    }
}

/// What one row of a table says.
#[derive(Debug, Clone, Default)]
pub struct Testimony {
    /// An entry for each field that the table has, and for each other cell that holds something.
    pub entries: Vec<Entry>,
    /// The folded name of every column that it speaks of.
    pub columns: Arc<FxHashSet<String>>,
}

impl Testimony {
    /// What it gives for a field, unless that is nothing.
    pub fn value(&self, field: Field) -> Option<String> {
        self.entries.iter().find(|entry| entry.is(field) && !entry.is_empty()).map(Entry::text)
    }

    /// Whether it takes the place of something that was said earlier.
    pub fn supersedes(&self, earlier: &Entry) -> bool {
        let has_subject = || self.entries.iter().any(|entry| entry.role.has_subject_of(&earlier.role));
        // Only another word on access ends a restriction, even if its column is now read as something else.
        has_subject()
            || !earlier.is(Field::Access) && earlier.role.headers.iter().any(|header| self.has_column(header))
    }

    /// These entries, with those of an earlier row on all that this one is silent about.
    pub fn over(&self, earlier: &[Entry]) -> Vec<Entry> {
        let mut entries = self.entries.clone();
        for entry in entries.iter_mut().filter(|entry| entry.cells.len() > 1) {
            self.fill_absent_levels(entry, earlier);
        }
        entries.extend(earlier.iter().filter(|entry| !self.supersedes(entry)).cloned());
        entries
    }

    fn fill_absent_levels(&self, entry: &mut Entry, earlier: &[Entry]) {
        let before = earlier.iter().filter(|before| before.role.has_subject_of(&entry.role));
        let before: Vec<_> = before.flat_map(Entry::columns).collect();
        for (header, cell) in entry.role.headers.iter().zip(&mut entry.cells) {
            let old = before.iter().find(|(name, _)| !self.has_column(header) && fold(name) == fold(header));
            if let Some((_, old)) = old {
                *cell = (*old).to_owned();
            }
        }
    }

    fn has_column(&self, header: &str) -> bool {
        self.columns.contains(header) || self.columns.contains(&fold(header))
    }
}

/// The entries of a file's header that count beneath those of a catalogue.
///
/// An empty cell is the archivist's word that a value is unknown, but a title or lyrics fall back on the file's
/// own, and a restriction counts from either.
pub fn layered<'e>(catalogue: &[&Entry], header: &'e [Entry]) -> impl Iterator<Item = &'e Entry> {
    header.iter().filter(|own| match own.role.field {
        None => !catalogue.iter().any(|entry| entry.role.has_subject_of(&own.role)),
        Some(Field::Access) => true,
        Some(field @ (Field::Title | Field::Lyrics)) => {
            catalogue.iter().all(|entry| !entry.is(field) || entry.is_empty())
        }
        Some(field) => !catalogue.iter().any(|entry| entry.is(field)),
    })
}

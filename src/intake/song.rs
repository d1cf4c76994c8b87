//! A song as its row and its file give it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::content::{Chart, Recording};
use super::files;
use crate::music::{ChordSymbol, Melody};
use crate::read::Error;
use crate::read::catalogue::{Entry, Field, Role, Testimony, layered};

/// A song as read, before it is stored.
#[derive(Debug, Clone, Default)]
pub struct Song {
    /// What the source calls it.
    pub id: String,
    /// Whether a person gave it that id, which is otherwise made from the name of its file.
    pub is_named: bool,
    /// What its row in a catalogue says.
    pub row: Option<Arc<Testimony>>,
    /// Its file, by the one absolute path that it has.
    pub file: Option<Arc<Path>>,
    /// Its number in a file of several.
    pub number: Option<String>,
    /// What the file's header says, and the file's own title and words.
    pub header: Vec<Entry>,
    /// The melody.
    pub melody: Option<Melody>,
    /// Which track or voice the melody was taken from, and why.
    pub voice: Option<String>,
    /// The chord symbols over the melody.
    pub chords: Vec<ChordSymbol>,
    /// The recording, or its pitch contour.
    pub recording: Option<Recording>,
    /// The chord chart.
    pub chart: Option<Chart>,
    /// Where it was read, for messages.
    pub place: Place,
}

/// A row of a catalogue, or a file.
#[derive(Debug, Clone)]
pub struct Place {
    pub(super) path: Arc<Path>,
    pub(super) row: Option<usize>,
    /// Which of the batch's tables the row is in. A row that was recalled from an earlier import is in none.
    pub table: Option<usize>,
}

impl Default for Place {
    fn default() -> Self {
        Self::of_file(Path::new(""))
    }
}

impl Place {
    pub(super) fn of_file(path: &Path) -> Self {
        Self { path: path.into(), row: None, table: None }
    }

    /// Says that an error lies here, unless it names a file of its own.
    pub fn blame(&self, error: Error) -> Error {
        match self.row {
            Some(row) if error.path.is_none() => error.at_line(row).in_file(&self.path),
            _ => error.in_file(&self.path),
        }
    }
}

impl Song {
    pub(super) fn of_row(row: Arc<Testimony>, place: Place) -> Self {
        let id = row.value(Field::Id);
        Self { is_named: id.is_some(), id: id.unwrap_or_default(), row: Some(row), place, ..Self::default() }
    }

    /// The entries of its row, if it has one.
    pub fn row_entries(&self) -> &[Entry] {
        self.row.as_ref().map_or(&[], |row| &row.entries)
    }

    /// What its row says, and its file where that counts.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let row: Vec<_> = self.row_entries().iter().collect();
        let header: Vec<_> = layered(&row, &self.header).collect();
        row.into_iter().chain(header)
    }

    /// The first value of a field.
    pub fn value(&self, field: Field) -> Option<&str> {
        self.entries().filter(|entry| entry.is(field)).find_map(|entry| entry.filled().next())
    }

    /// This as one of several songs that a row or file stands for.
    pub(super) fn numbered(&self, number: impl Display) -> Self {
        Self { id: format!("{}#{number}", self.id), is_named: false, ..self.clone() }
    }

    /// Takes a field from the body of the file, unless its header gives one.
    pub(super) fn fall_back_on(&mut self, field: Field, text: Option<&String>) {
        if let Some(text) = text.filter(|_| !self.header.iter().any(|entry| entry.is(field))) {
            self.header.push(Entry::new(Role::plain(field), text));
        }
    }

    /// What is known of it when it cannot be imported.
    pub fn failure(&self) -> Failed {
        Failed {
            id: self.id.clone(),
            file: self.file.as_deref().map(Path::to_owned),
            number: self.number.clone(),
            access: self.value(Field::Access).map(str::to_owned),
        }
    }
}

/// A row or file that was left out.
#[derive(Debug, Clone)]
pub struct Failed {
    /// What the source calls it. For a book or a tape, the ids of its songs begin with this.
    pub id: String,
    /// Where its file is, or should be.
    pub file: Option<PathBuf>,
    /// The number of the one song in that file that is meant.
    pub number: Option<String>,
    /// What its row says of access.
    pub access: Option<String>,
}

impl Failed {
    pub(super) fn of_missing_file(song: &Song, folder: &Path, written: Option<&str>) -> Self {
        let written = written.unwrap_or_default().replace('\\', "/");
        let (name, number) =
            written.rsplit_once('#').map_or((&*written, None), |(name, tune)| (name, Some(tune.trim())));
        let file = files::resolved(&folder.join(name));
        let id = match number {
            _ if song.is_named => song.id.clone(),
            Some(number) => format!("{}#{number}", files::stem(&file)),
            None => files::stem(Path::new(name)),
        };
        Self {
            id,
            file: Some(file).filter(|_| !name.is_empty()),
            number: number.map(str::to_owned),
            ..song.failure()
        }
    }
}

/// The file's part of an id such as `book#12`.
pub fn book(id: &str) -> &str {
    id.rsplit_once('#').map_or(id, |(book, _)| book)
}

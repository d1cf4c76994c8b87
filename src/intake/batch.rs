//! All that was read for one collection.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Digest, Failed, Song, files};
use crate::read::Error;
use crate::read::catalogue::{Column, Field, Role};
use crate::text::fold;

/// The songs of one collection, read and ready to be stored.
#[derive(Debug, Default, Serialize)]
pub struct Batch {
    /// The songs that could be read.
    #[serde(skip)]
    pub songs: Vec<Song>,
    /// Those that could not.
    #[serde(skip)]
    pub failed: Vec<Failed>,
    /// Whether a table or row could not be read at all, so that nobody knows which files it speaks of.
    pub has_unread_rows: bool,
    /// The catalogues.
    #[serde(skip)]
    pub tables: Vec<Table>,
    /// What became of each column and header field.
    pub columns: Vec<Column>,
    /// The columns that a table itself says are private.
    pub private: BTreeSet<String>,
    /// What is wrong with the input.
    pub problems: Vec<Error>,
    /// What was passed over or guessed.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) headers: FxHashSet<String>,
}

/// A catalogue that was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// Where it is, by the one absolute path that it has.
    #[serde(serialize_with = "files::lossy")]
    pub path: PathBuf,
    /// What it held.
    pub digest: Digest,
    /// The folder that its file names start from.
    #[serde(serialize_with = "files::lossy")]
    pub files: PathBuf,
    /// Its columns, in order.
    pub headers: Vec<String>,
    /// What they hold.
    pub roles: Vec<Arc<Role>>,
    /// Whether folkgraph wrote it, and not the archive.
    pub is_export: bool,
}

impl Table {
    /// Whether it has a column for a field.
    pub fn covers(&self, field: Field) -> bool {
        self.roles.iter().any(|role| role.field == Some(field))
    }

    /// Whether it has a column of a name.
    pub fn has_column(&self, name: &str) -> bool {
        let name = fold(name);
        self.headers.iter().any(|header| fold(header) == name)
    }
}

impl Batch {
    /// Takes in what one file gave.
    pub(super) fn absorb(&mut self, other: Self) {
        self.songs.extend(other.songs);
        self.failed.extend(other.failed);
        self.problems.extend(other.problems);
        self.warnings.extend(other.warnings);
        self.add_columns(other.columns);
    }

    pub(super) fn add_columns(&mut self, columns: impl IntoIterator<Item = Column>) {
        for column in columns {
            if !self.headers.contains(&column.header) {
                self.headers.insert(column.header.clone());
                self.columns.push(column);
            }
        }
    }

    /// Leaves a song out, for a reason.
    pub fn refuse(&mut self, song: &Song, error: Error) {
        self.problems.push(song.place.blame(error));
        self.failed.push(song.failure());
    }

    pub(super) fn refuse_unread(&mut self, error: Error) {
        self.problems.push(error);
        self.has_unread_rows = true;
    }

    /// Whether a table or a file's header has a column of a name.
    pub fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|column| fold(&column.header) == fold(name))
    }

    /// Whether a column fills the field of a name.
    pub(super) fn fills(&self, name: &str) -> bool {
        let mut fields = self.columns.iter().filter_map(|column| column.field.as_deref()?.strip_prefix(name));
        fields.any(|rest| rest.is_empty() || rest.starts_with(['@', ',']))
    }

    /// The error for a name that no column has.
    pub fn no_such_column(&self, name: &str) -> Error {
        let known: Vec<_> =
            self.columns.iter().take(60).map(|column| format!("`{}`", column.header)).collect();
        Error::malformed(format!(
            "no column or header field is named `{name}`; there are {}",
            known.join(", ")
        ))
    }
}

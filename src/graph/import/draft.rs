//! A song as it will be after an import.

use crate::graph::privacy::restricts;
use crate::graph::sources::Dossier;
use crate::intake::{Place, Song};
use crate::read::catalogue::{Entry, Field, Role, Testimony};

use super::arrival::Arrival;

/// A song that an import writes.
pub(super) struct Draft {
    pub id: String,
    /// Its dossier as it is stored, unless it is new.
    pub before: Option<Dossier>,
    pub dossier: Dossier,
    /// What was read from its file, if the import has that.
    pub music: Option<Music>,
    /// Where the source has it. A song is also written for its restriction or a column's privacy alone.
    pub place: Option<Place>,
    /// The cell on access in its row, if a table of this import has one.
    pub access_cell: Option<String>,
    /// Whether it has content that a curator withheld.
    pub inherits_decision: bool,
}

/// A song as its file has it, with the texts that were worked out from its melody.
pub(super) struct Music {
    pub song: Song,
    pub melody: Option<String>,
    pub lettering: Option<String>,
}

impl Draft {
    pub fn new(id: String, before: Option<Dossier>) -> Self {
        Self {
            id,
            dossier: before.clone().unwrap_or_default(),
            before,
            music: None,
            place: None,
            access_cell: None,
            inherits_decision: false,
        }
    }

    /// Lays what a source says over the dossier. `table` is the register's number for the table that lists it.
    pub fn hear(&mut self, arrival: Arrival, table: Option<usize>) {
        let Arrival { song, melody, lettering, dossier: said } = arrival;
        let is_listed = song.place.table.is_some();
        if is_listed {
            self.access_cell = said.row.iter().find(|entry| entry.is(Field::Access)).map(Entry::text);
        }
        match &song.row {
            Some(_) if self.before.is_none() => self.dossier.row = said.row,
            Some(row) if is_listed => self.dossier.hear_row(row),
            _ => {}
        }
        self.dossier.table = table.or(self.dossier.table);
        self.place.get_or_insert_with(|| song.place.clone());
        if let Some(origin) = said.origin {
            self.dossier.hear_file(said.header, origin);
            self.music = Some(Music { song, melody, lettering });
        }
    }

    /// Takes a restriction from a row that is otherwise left out.
    pub fn restrict(&mut self, word: &str) {
        if !self.is_restricted_by_sources() {
            let entries = vec![Entry::new(Role::plain(Field::Access), word)];
            self.dossier.hear_row(&Testimony { entries, ..Testimony::default() });
        }
    }

    /// Whether a table of this import lists it.
    pub fn is_listed(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.table.is_some())
    }

    pub fn is_restricted_by_sources(&self) -> bool {
        self.dossier.access().any(|word| restricts(&word))
    }

    /// Whether it has content that it did not have before.
    pub fn has_new_content(&self) -> bool {
        let content = |dossier: &Dossier| {
            dossier.origin.as_ref().map(|it| it.content).or_else(|| dossier.title_digest())
        };
        let notes = |dossier: &Dossier| dossier.origin.as_ref().map(|it| it.notes);
        match &self.before {
            None => true,
            // Of a song that had only its triples, the title may have been the catalogue's.
            Some(before) if before.is_adopted() => notes(before) != notes(&self.dossier),
            Some(before) => content(before) != content(&self.dossier),
        }
    }
}

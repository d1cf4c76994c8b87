//! What should be stored. It knows which song each file and row really is, where folkgraph has to find that out.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{Files, Song};

/// Whose word withholds a song that is not stored.
#[derive(Debug, Clone, PartialEq)]
pub enum Memory {
    Catalogue,
    Curator,
    /// A row's, whose file was missing from this path.
    Row(String),
}

#[derive(Debug, Clone, Default)]
pub struct Stored {
    /// None if no row gave it.
    pub id: Option<String>,
    /// The path and version of its file, once that has been read.
    pub file: Option<(String, usize)>,
    /// Whether the store has that path, which an export does not.
    pub is_path_known: bool,
    /// The genre in its row, once a row has had that column.
    pub genre: Option<&'static str>,
    pub has_informant: bool,
    pub is_restricted_by_row: bool,
    pub is_restricted_as_before: bool,
    pub decided_genre: Option<String>,
    pub decided_restriction: Option<bool>,
}

impl Stored {
    pub fn is_restricted(&self) -> bool {
        self.decided_restriction.unwrap_or(self.is_restricted_by_row || self.is_restricted_as_before)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub stored: BTreeMap<usize, Stored>,
    /// For a restricted song that is gone, what withholds it and what it was like.
    pub remembered: BTreeMap<usize, (Memory, Stored)>,
    /// What each genre is called after the curators' renames and merges, unless an update has mixed those up.
    pub genre_names: Option<BTreeMap<String, String>>,
    pub knows_private_column: bool,
    /// The songs that were public when they left. A place of theirs that curators had worked on stayed behind.
    pub left_in_public: BTreeSet<usize>,
}

/// What is named in an import.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    Catalogue,
    Folder,
    File(usize),
}

fn restricts(cell: &str) -> bool {
    !["", "public"].contains(&cell)
}

impl Model {
    pub fn genre_name(&self, path: &str) -> Option<String> {
        let name = path.rsplit(" > ").next().unwrap();
        Some(self.genre_names.as_ref()?.get(name).map_or(name, String::as_str).to_owned())
    }

    /// Lays the files over what is stored. Returns the songs that have vanished, and whether all could be read.
    pub fn import(&mut self, files: &Files, scope: Scope) -> (Vec<usize>, bool) {
        if let Scope::File(number) = scope {
            self.hear_file(number, &files.songs[number]);
            return (Vec::new(), true);
        }
        let songs = || files.songs.iter().enumerate();
        let is_missing =
            |song: &Song| song.has_row && !song.is_garbled && files.has_file_names && !song.has_file;
        let is_restricting = |song: &Song| files.access_header.is_some() && restricts(song.access);
        let is_any_garbled = songs().any(|(_, song)| song.has_row && song.is_garbled);
        let is_any_unheard =
            is_any_garbled || songs().any(|(_, song)| is_missing(song) && is_restricting(song));

        let mut vanished = Vec::new();
        for (number, song) in songs() {
            let is_listed = song.has_row && !song.is_garbled;
            let is_found = song.has_file && scope == Scope::Folder;
            if is_missing(song) {
                if is_restricting(song) {
                    self.hear_restriction(number, song);
                }
            } else if is_listed {
                self.hear_row(number, song, files);
                if files.has_file_names || is_found {
                    self.hear_file(number, song);
                }
            } else if is_found && (self.stored.contains_key(&number) || !is_any_unheard) {
                self.arrive(number, song, "");
                self.hear_file(number, song);
            } else if self.stored.contains_key(&number) && !is_any_garbled {
                vanished.push(number);
            }
        }
        (vanished, !is_any_garbled && !songs().any(|(_, song)| is_missing(song)))
    }

    fn hear_restriction(&mut self, number: usize, song: &Song) {
        match self.stored.get_mut(&number) {
            Some(stored) => stored.is_restricted_by_row = true,
            None => {
                let row = (Memory::Row(song.path.clone()), Stored::default());
                let memory = self.remembered.entry(number).or_insert(row.clone());
                if matches!(memory.0, Memory::Row(_)) {
                    *memory = row;
                }
            }
        }
    }

    /// Stores a song that is new, as restricted if it was so before and its cell does not say otherwise.
    fn arrive(&mut self, number: usize, song: &Song, cell: &str) {
        if self.stored.contains_key(&number) {
            return;
        }
        let mut stored = Stored::default();
        match self.remembered.remove(&number) {
            Some((Memory::Curator, _)) => stored.decided_restriction = Some(true),
            Some((Memory::Catalogue, _)) => stored.is_restricted_as_before = cell.is_empty(),
            Some((Memory::Row(path), _)) => {
                stored.is_restricted_as_before = cell.is_empty() && path == song.path
            }
            None => {}
        }
        self.stored.insert(number, stored);
    }

    fn hear_row(&mut self, number: usize, song: &Song, files: &Files) {
        let cell = files.access_header.map(|_| song.access);
        self.arrive(number, song, cell.unwrap_or_default());
        for other in self.stored.values_mut().filter(|other| other.id.as_ref() == Some(&song.id)) {
            other.id = None;
        }
        let stored = self.stored.get_mut(&number).unwrap();
        stored.id = Some(song.id.clone());
        stored.has_informant = true;
        if files.has_genres {
            stored.genre = Some(song.genre);
        }
        if let Some(cell) = cell {
            stored.is_restricted_by_row = restricts(cell);
            stored.is_restricted_as_before &= cell.is_empty();
        }
    }

    fn hear_file(&mut self, number: usize, song: &Song) {
        let stored = self.stored.get_mut(&number).unwrap();
        stored.file = Some((song.path.clone(), song.version));
        stored.is_path_known = true;
    }

    /// Takes a song out, and remembers it if it is restricted.
    pub fn drop_song(&mut self, number: usize) {
        let stored = self.stored.remove(&number).unwrap();
        if stored.is_restricted() {
            let memory =
                if stored.decided_restriction.is_some() { Memory::Curator } else { Memory::Catalogue };
            self.remembered.insert(number, (memory, stored));
        } else {
            self.left_in_public.insert(number);
        }
    }

    /// What emptying the curation graph leaves: the sources' words, and every restriction.
    pub fn clear_decisions(&mut self) {
        for stored in self.stored.values_mut() {
            stored.decided_genre = None;
            stored.decided_restriction = stored.decided_restriction.filter(|&is_restricted| is_restricted);
        }
        self.genre_names = self.genre_names.take().filter(BTreeMap::is_empty);
    }
}

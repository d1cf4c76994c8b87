//! One collection in the columns of the archive's own catalogue.
//!
//! A cell is as the archive typed it, unless a curator has corrected it since, or renamed, moved or merged its label.

use std::path::Path;
use std::sync::Arc;

use super::Table;
use crate::graph::sources::{Register, StoredSong};
use crate::graph::vocab::skos;
use crate::graph::{Error, Graph};
use crate::intake::exported::{PRIVATE_COLUMNS, SEPARATOR};
use crate::read::catalogue::{Entry, Field, Record, Role};
use crate::store::{Id, IdSet};
use crate::text::fold;

struct OwnCatalogue<'a, 'g> {
    graph: &'a Graph<'g>,
    collection: &'a str,
    /// The folder that file names start from.
    files: &'a Path,
}

/// A column of the export, and the level of a role that fills it.
struct Column<'a> {
    number: usize,
    role: &'a Role,
    level: usize,
    /// How many of the role's columns are public.
    public_levels: usize,
    is_private: bool,
}

impl Graph<'_> {
    pub(super) fn own_catalogue(
        &self,
        collection: &str,
        register: &Register,
        songs: &[Id],
    ) -> Result<Table, Error> {
        let private = self.unveiled(|whole| whole.private_columns(collection));
        let mut roles = Vec::<Arc<Role>>::new();
        let mut header = Vec::<String>::new();
        for table in register.catalogues() {
            let is_new = |name: &&String| !header.iter().any(|known| fold(known) == fold(name));
            header.extend(table.headers.iter().filter(is_new).cloned().collect::<Vec<_>>());
            roles.extend(table.roles.iter().cloned());
        }
        // A correction for which the catalogue has no column gets one. A restriction must not be left out.
        let decided: IdSet =
            songs.iter().flat_map(|&song| self.first_decisions(song)).map(|(_, it)| it).collect();
        let is_restricted = songs.iter().any(|&song| self.is_restricted(song));
        for (field, property) in self.fields() {
            let is_needed = decided.contains(property) || field == Field::Access && is_restricted;
            if is_needed
                && roles.iter().all(|role| role.field != Some(field))
                && header.iter().all(|it| fold(it) != field.name())
            {
                header.push(field.to_string());
                roles.push(Role::plain(field).into());
            }
        }
        header.retain(|name| !(self.is_public() && private.has(name)));

        let source = |(number, name): (usize, &String)| {
            let position = |role: &Arc<Role>| role.headers.iter().position(|it| fold(it) == fold(name));
            let (role, level) = roles.iter().find_map(|role| Some((&**role, position(role)?)))?;
            let public_levels = role.headers.iter().filter(|it| !private.has(it)).count();
            Some(Column { number, role, level, public_levels, is_private: private.has(name) })
        };
        let columns: Vec<_> = header.iter().enumerate().filter_map(source).collect();
        let files = register.catalogues().next().map_or(Path::new(""), |table| &table.files);
        let own = OwnCatalogue { graph: self, collection, files };
        let row = |song: &StoredSong| -> Vec<_> {
            let cells = columns.iter().map(|column| (column.number, own.cell(song, column)));
            cells.filter(|(_, text)| !text.is_empty()).collect()
        };
        let mut rows: Vec<_> = self.stored_songs(register, songs.iter().copied())?.iter().map(row).collect();

        let names = self.private_column_names(collection);
        if !names.is_empty() {
            for row in &mut rows {
                row.push((header.len(), names.clone()));
            }
            header.push(PRIVATE_COLUMNS.to_owned());
        }
        Ok(Table { header, rows })
    }
}

impl OwnCatalogue<'_, '_> {
    fn cell(&self, song: &StoredSong, column: &Column<'_>) -> String {
        if column.is_private {
            return self.kept(song, &column.role.headers[column.level]);
        }
        self.cells(song, column.role, column.public_levels).swap_remove(column.level)
    }

    /// A song's cell for each column of a role, of which the first `levels` are public.
    fn cells(&self, song: &StoredSong, role: &Role, levels: usize) -> Vec<String> {
        let typed = song.dossier.row.iter().find(|entry| *entry.role == *role);
        let mut cells = match (role.field, typed) {
            (None, _) => vec![self.kept(song, &role.headers[0])],
            (Some(Field::File | Field::Id), Some(typed)) => typed.cells.clone(),
            (Some(Field::File), None) => vec![self.file(song)],
            (Some(Field::Id), None) => vec![song.id.clone()],
            (Some(field), Some(typed)) if self.still_holds(song, field, typed, levels) => typed.cells.clone(),
            (Some(field @ Field::Label(_)), _) => self.labels(song.node, field, role, levels),
            (Some(field), _) => {
                let values = self.values(song.node, field).into_iter().map(|value| self.graph.ranked(value));
                let texts = values
                    .filter(|(language, _)| *language == role.language.as_deref())
                    .map(|(_, text)| text);
                vec![texts.collect::<Vec<_>>().join(SEPARATOR)]
            }
        };
        cells.resize(role.headers.len(), String::new());
        cells
    }

    fn values(&self, song: Id, field: Field) -> Vec<Id> {
        self.graph
            .property(field)
            .into_iter()
            .flat_map(|property| self.graph.objects(song, property))
            .collect()
    }

    fn is_decided(&self, song: Id, property: Id) -> bool {
        self.graph.first_decisions(song).any(|(_, decided)| decided == property)
    }

    /// Whether what was typed for a field is what the song has.
    fn still_holds(&self, song: &StoredSong, field: Field, typed: &Entry, levels: usize) -> bool {
        let graph = self.graph;
        if graph.property(field).is_some_and(|property| self.is_decided(song.node, property)) {
            return false;
        }
        let Field::Label(_) = field else {
            return field != Field::Access || !song.dossier.inherited;
        };
        let public = Entry { role: Arc::clone(&typed.role), cells: typed.cells[..levels].to_vec() };
        let labels = Record::of([&public]).unwrap_or_default().labels;
        let is_typed = |class: Id| {
            // A catalogue may leave out levels of a thesaurus.
            let is_shown = |&level: &Id| graph.is_minted(level) || level == class;
            let lineage = graph.lineage(class);
            let is_called = |level: Id, name: &str| {
                graph.values(level, skos::PREF_LABEL).any(|it| fold(graph.text(it)) == fold(name))
            };
            labels.iter().any(|label| {
                let mut names = label.levels.iter().map(|names| names[0].value.as_str()).peekable();
                let fits = lineage
                    .iter()
                    .all(|level| names.next_if(|name| is_called(*level, name)).is_some() || !is_shown(level));
                fits && names.next().is_none()
            })
        };
        self.values(song.node, field).into_iter().all(is_typed)
    }

    /// A song's labels, with a level in each column and the rest in the last.
    fn labels(&self, song: Id, field: Field, role: &Role, columns: usize) -> Vec<String> {
        let graph = self.graph;
        let name = |level: Id| {
            let names = graph.values(level, skos::PREF_LABEL).map(|name| graph.ranked(name));
            let best =
                names.min_by_key(|&(language, name)| (language != role.language.as_deref(), language, name));
            best.map_or(graph.text(level), |(_, name)| name)
        };
        let spaced = |separators: &[String], usual| match separators.first().map_or(usual, String::as_str) {
            separator @ (">" | "|") => format!(" {separator} "),
            separator => separator.to_owned(),
        };
        let paths: Vec<Vec<_>> = self
            .values(song, field)
            .into_iter()
            .map(|it| graph.lineage(it).into_iter().map(name).collect())
            .collect();
        let cell = |column: usize| {
            let levels = |path: &Vec<&str>| {
                let count = if column + 1 == columns { usize::MAX } else { 1 };
                path.iter()
                    .skip(column)
                    .take(count)
                    .copied()
                    .collect::<Vec<_>>()
                    .join(&spaced(&role.separators.levels, ">"))
            };
            let parts: Vec<_> = paths.iter().map(levels).collect();
            if parts.iter().all(String::is_empty) {
                String::new()
            } else {
                parts.join(&spaced(&role.separators.labels, "|"))
            }
        };
        (0..columns).map(cell).collect()
    }

    /// What a song has in a column that is kept as it is, or is private.
    fn kept(&self, song: &StoredSong, header: &str) -> String {
        let column = self.graph.id(&self.graph.iris().column(self.collection, header));
        if self.is_decided(song.node, column) {
            return self
                .graph
                .objects(song.node, column)
                .map(|it| self.graph.text(it))
                .collect::<Vec<_>>()
                .join(SEPARATOR);
        }
        let mut cells = song.dossier.row.iter().flat_map(Entry::columns);
        cells.find(|(name, _)| *name == header || fold(name) == fold(header)).unwrap_or_default().1.to_owned()
    }

    /// The file of a song that no row named.
    fn file(&self, song: &StoredSong) -> String {
        let Some((origin, path)) = song.dossier.origin.as_ref().and_then(|it| Some((it, it.file()?))) else {
            return String::new();
        };
        let number = match origin.stretch {
            Some(_) => song.id.rsplit_once('#').map(|(_, number)| number),
            None => origin.number.as_deref(),
        };
        let path = path.strip_prefix(self.files).unwrap_or(path).display();
        number.map_or(path.to_string(), |number| format!("{path}#{number}"))
    }
}

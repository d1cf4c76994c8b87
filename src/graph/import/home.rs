//! Which collection a source is, and reading it as that collection was read before.
//!
//! A collection is named after its catalogue or folder only when it first comes. It is known afterwards by where its
//! files are and, if they have moved, by what is in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use oxigraph::model::LiteralRef;

use super::arrival::Arrival;
use crate::graph::sources::{Register, StoredSong};
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Error, Graph};
use crate::intake::{self, Batch, Source, exported};
use crate::progress::Progress;
use crate::read::catalogue::{Field, Testimony};
use crate::store::IdSet;
use crate::text::fold;

/// How many of a source's songs are looked at to recognise it.
const SAMPLE: usize = 200;
/// How many stored songs each of those is compared with, for each thing that they share.
const MOST_COMPARED: usize = 50;

/// Reads the sources of an archive that has no collection yet.
pub(super) fn read_first_sources(
    sources: Vec<Source>,
    progress: &dyn Progress,
) -> Result<Vec<(Source, Batch)>, Error> {
    let parts =
        sources.into_iter().flat_map(|source| exported::split(&source, |_, _| false).unwrap_or(vec![source]));
    parts.map(|source| Ok(source.read(progress).map(|batch| (source, batch))?)).collect()
}

impl Graph<'_> {
    pub(super) fn read_sources(
        &self,
        sources: Vec<Source>,
        progress: &dyn Progress,
    ) -> Result<Vec<(Source, Batch)>, Error> {
        let registers = self.registers()?;
        let mut read = Vec::new();
        for source in sources {
            for mut source in self.by_known_places(source, &registers)? {
                let mut batch = self.read_source(&mut source, progress)?;
                let is_unknown = source.settings.collection.is_none() && !source.is_known;
                if is_unknown
                    && let Some(mut known) = self.recognise(&source, &batch, &registers, progress)?
                {
                    batch = self.read_source(&mut known, progress)?;
                    let (name, usual) = (&known.collection, &source.collection);
                    let notice = format!(
                        "these are the songs of the collection `{name}`, so no new one is called `{usual}`"
                    );
                    batch.warnings.insert(0, notice);
                    source = known;
                }
                read.push((source, batch));
            }
        }
        Ok(read)
    }

    /// A source under the collection whose songs it has. A table that makes no sense by itself may be one that was
    /// exported in a collection's own columns, and so is tried as each collection is read.
    fn recognise(
        &self,
        source: &Source,
        batch: &Batch,
        registers: &[(String, Register)],
        progress: &dyn Progress,
    ) -> Result<Option<Source>, Error> {
        if !batch.songs.is_empty() || source.tables().next().is_none() {
            return self.by_content(source, batch, registers);
        }
        for (name, _) in registers.iter().filter(|(_, register)| register.catalogues().next().is_some()) {
            let trial =
                self.read_source(&mut Source { collection: name.clone(), ..source.clone() }, progress)?;
            if let Some(known) = self.by_content(source, &trial, registers)? {
                return Ok(Some(known));
            }
        }
        Ok(None)
    }

    fn read_source(&self, source: &mut Source, progress: &dyn Progress) -> Result<Batch, Error> {
        let register = self.register(&source.collection)?;
        source.is_known = self.has_collection(&source.collection);
        if !source.is_export {
            source.recalled_roles.clone_from(&register.chosen);
            source.recalled_files = register.catalogues().next_back().map(|table| table.files.clone());
            source.recalled_tables = register.catalogues().map(|table| table.path.clone()).collect();
        }
        let earlier_rows = |file: &Path| match register.tables.is_empty() {
            true => Vec::new(),
            // The import meets a damaged dossier again, and reports it.
            false => self.rows_naming(file, &source.collection).unwrap_or_default(),
        };
        Ok(source.read_with(&earlier_rows, progress)?)
    }

    /// The rows by which a collection's songs last came from a file. One row may have stood for a whole book.
    fn rows_naming(&self, file: &Path, collection: &str) -> Result<Vec<Testimony>, Error> {
        let songs =
            self.songs_from(&intake::resolved(file))?.into_iter().filter(|(name, _)| name == collection);
        let mut rows = BTreeMap::new();
        for (_, song) in songs.filter(|(_, song)| song.dossier.table.is_some()) {
            let row = song.dossier.testimony();
            // The id in that row has gone to another song since.
            if row.value(Field::Id).is_some_and(|id| id != song.id && id != intake::book(&song.id)) {
                continue;
            }
            let address = row.entries.iter().filter(|it| {
                it.role.field.is_some_and(|field| !field.is_descriptive()) || is_time(&it.role.headers[0])
            });
            rows.entry(address.map(|entry| entry.text()).collect::<Vec<_>>()).or_insert(row);
        }
        Ok(rows.into_values().collect())
    }

    /// A source under the collections that its export names, or that its table, folder or files came into before.
    fn by_known_places(
        &self,
        source: Source,
        registers: &[(String, Register)],
    ) -> Result<Vec<Source>, Error> {
        let has_own_column =
            self.is_a(self.id(&self.iris().column(&source.collection, exported::COLLECTION)), fg::COLUMN);
        let is_own_table = |path: &Path| {
            let path = intake::resolved(path);
            registers.iter().any(|(_, register)| register.catalogues().any(|table| table.path == path))
        };
        if !(has_own_column && source.tables().any(|path| is_own_table(path)))
            && let Some(parts) = exported::split(&source, |collection, id| self.has_song(collection, id))
        {
            return Ok(parts);
        }
        if source.settings.collection.is_some() || registers.is_empty() {
            return Ok(vec![source]);
        }
        let choose = |mut homes: Vec<&str>| {
            homes.dedup();
            match homes[..] {
                [only] => only.to_owned(),
                _ => source.collection.clone(),
            }
        };
        if source.is_whole {
            let tables: Vec<_> = source.tables().map(|path| intake::resolved(path)).collect();
            let is_home = |register: &Register| match &tables[..] {
                [] => register.folder == source.origin && !self.has_collection(&source.collection),
                tables => register.catalogues().any(|known| tables.contains(&known.path)),
            };
            let homes =
                registers.iter().filter(|(_, register)| is_home(register)).map(|(name, _)| name.as_str());
            return Ok(vec![Source { collection: choose(homes.collect()), ..source.clone() }]);
        }
        let mut paths = BTreeMap::<_, Vec<_>>::new();
        for path in &source.paths {
            let songs = self.songs_from(&intake::resolved(path))?;
            let collection = choose(songs.iter().map(|(name, _)| name.as_str()).collect());
            let is_recognised = songs.iter().any(|(name, _)| *name == collection);
            paths.entry(collection).or_default().push((path.clone(), is_recognised));
        }
        let bare = Source { paths: Vec::new(), ..source.clone() };
        let part = |(collection, paths): (String, Vec<(PathBuf, bool)>)| Source {
            collection,
            is_recognised: paths.iter().all(|(_, is_recognised)| *is_recognised),
            paths: paths.into_iter().map(|(path, _)| path).collect(),
            ..bare.clone()
        };
        Ok(paths.into_iter().map(part).collect())
    }

    /// A source under the collection that holds most of its songs already, if one does.
    fn by_content(
        &self,
        source: &Source,
        batch: &Batch,
        registers: &[(String, Register)],
    ) -> Result<Option<Source>, Error> {
        if registers.is_empty() {
            return Ok(None);
        }
        let sample = batch.songs.iter().step_by(batch.songs.len().div_ceil(SAMPLE).max(1));
        let sample: Vec<_> = sample.cloned().map(Arrival::new).collect();
        let has_moved: BTreeMap<_, _> =
            registers.iter().map(|(name, it)| (name.as_str(), it.has_moved(name))).collect();
        let mut votes = BTreeMap::<String, usize>::new();
        for arrival in &sample {
            let mut homes = self.stored_anywhere(self.lookalikes(arrival)?.iter())?;
            homes.retain(|(name, stored)| {
                has_moved.get(name.as_str()).is_some_and(|&moved| is_same_song(arrival, stored, moved))
            });
            homes.dedup_by(|a, b| a.0 == b.0);
            for (name, _) in homes {
                *votes.entry(name).or_default() += 1;
            }
        }
        let Some((name, count)) = votes.into_iter().rev().max_by_key(|(_, count)| *count) else {
            return Ok(None);
        };
        let stored = self.having(fg::IN_COLLECTION, self.id(&self.iris().collection(&name))).count();
        let is_most_of_it = 2 * count * batch.songs.len() >= stored * sample.len();
        // A short list beside the whole catalogue is a selection, and a collection of its own.
        let is_selection = !batch.tables.is_empty() && !is_most_of_it && !has_moved[name.as_str()];
        let is_whole = source.is_whole && is_most_of_it;
        let known = Source { collection: name, is_whole, is_recognised: true, ..source.clone() };
        Ok((2 * count > sample.len() && !is_selection).then_some(known))
    }

    /// The stored songs that have an arriving one's id, melody or file.
    fn lookalikes(&self, Arrival { song, melody, .. }: &Arrival) -> Result<IdSet, Error> {
        let with =
            |property, text: &str| self.having(property, self.id(LiteralRef::from(text))).take(MOST_COMPARED);
        let mut songs: IdSet =
            with(dcterms::IDENTIFIER, &song.id).filter(|&it| self.is_a(it, fg::SONG)).collect();
        songs.extend(melody.iter().flat_map(|text| with(fg::MELODY, text)));
        if let Some(file) = &song.file {
            songs.extend(self.songs_from(file)?.into_iter().map(|(_, stored)| stored.node));
        }
        Ok(songs)
    }
}

fn is_time(header: &str) -> bool {
    matches!(fold(header).as_str(), "start" | "end")
}

/// Whether two songs are one. It takes less to believe that of a collection which is no longer where it was.
fn is_same_song(Arrival { song, dossier, .. }: &Arrival, stored: &StoredSong, has_moved: bool) -> bool {
    let origins = dossier.origin.as_ref().zip(stored.dossier.origin.as_ref());
    let has_same_content = origins.is_some_and(|(new, old)| new.content == old.content);
    let has_same_file = origins.is_some_and(|(new, old)| new.path == old.path);
    let has_same_title =
        dossier.title_digest().is_some_and(|title| Some(title) == stored.dossier.title_digest());
    let has_other_notes = origins.is_some_and(|(new, old)| new.notes != old.notes);
    if song.id != stored.id {
        return has_same_file && !song.is_named || has_same_content && has_moved;
    }
    let has_same_row = || dossier.row_digest().is_some_and(|row| Some(row) == stored.dossier.row_digest());
    has_same_content
        || has_same_file
        || has_same_title && (!has_other_notes || has_moved)
        || has_moved && (origins.is_some() && !has_other_notes || has_same_row())
}

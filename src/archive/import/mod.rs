//! Songs into the graph. Importing again writes only what differs, and leaves the curators' decisions be.

mod columns;
mod parse;
mod rdf;
mod resolve;
mod values;

use oxigraph::model::Literal;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use rdf::rdf_format;
pub(super) use resolve::Resolver;
pub(super) use values::literal;

use super::vocab::{self, SchemeTerms, dcterms, fg};
use super::{Edit, Error, form, privacy, recording};
use crate::intake::{Batch, Song, Source};
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern};

/// What an import may do besides adding and updating songs.
#[derive(Debug, Clone, Copy, Default)]
pub struct ImportOptions {
    /// Remove the songs of the collection that the source no longer has.
    pub prune: bool,
    /// The songs are generated ones, which never share a store with real ones.
    pub synthetic: bool,
}

/// What an import did. Songs are given by their ids.
#[derive(Debug, Default)]
pub struct Imported {
    /// The new songs.
    pub added: Vec<String>,
    /// The songs that differ from before.
    pub updated: Vec<String>,
    /// How many songs are as they were.
    pub unchanged: usize,
    /// The songs of the collection that the source no longer has.
    pub vanished: Vec<String>,
    /// How many of the songs are withheld from the public.
    pub restricted: usize,
    /// The batch without its songs, and with any further problems and warnings.
    pub notes: Batch,
}

impl Edit<'_> {
    /// Stores the songs that were read from a source.
    pub fn import(
        &mut self,
        source: &Source,
        mut batch: Batch,
        options: ImportOptions,
    ) -> Result<Imported, Error> {
        self.graph().admit_songs(options.synthetic)?;
        let name = source.collection.as_str();
        let collection = self.iris().collection(name);
        let collection = self.intern(&collection);
        let earlier: Vec<Id> = self.graph().having(fg::IN_COLLECTION, collection).collect();
        let changes_before = self.changes().iter().count();
        self.declare_columns(source, collection, &batch)?;

        // In order of id, so that the same table gives the same store however its rows are sorted.
        let mut songs = std::mem::take(&mut batch.songs);
        songs.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        let written = self.write_songs(name, collection, &songs, &mut batch)?;
        let mut imported = self.compare(&written, &earlier, collection);
        self.guard_origin(source, &imported)?;
        if !written.is_empty() {
            let mut description = self.describe_id(collection, collection);
            description.a(fg::COLLECTION).literal(dcterms::TITLE, name);
            if options.synthetic {
                description.literal(fg::SYNTHETIC, true);
            }
        }
        imported.vanished = self.vanished(&earlier, &written, source.is_whole, &batch, options.prune)?;
        if self.changes().iter().count() > changes_before {
            self.stamp(collection, &serde_json::to_value(&source.settings).unwrap_or_default());
        }
        let is_restricted = |song: &&Song| song.record.value(Field::Access).is_some_and(privacy::restricts);
        Ok(Imported { restricted: songs.iter().filter(is_restricted).count(), notes: batch, ..imported })
    }

    fn write_songs<'s>(
        &mut self,
        name: &str,
        collection: Id,
        songs: &'s [Song],
        notes: &mut Batch,
    ) -> Result<Vec<(Id, &'s str)>, Error> {
        let mut resolver = Resolver::new(&self.graph(), songs.iter().flat_map(|song| &song.record.labels));
        let melodies: Vec<_> =
            songs.par_iter().map(|song| song.melody.as_ref().map(ToString::to_string)).collect();
        let (iris, mut columns, mut written) = (self.iris().clone(), FxHashMap::default(), Vec::new());
        for (song, melody) in songs.iter().zip(melodies) {
            let labels =
                song.record.labels.iter().map(|label| Ok((label.kind, resolver.resolve(self, label)?)));
            let labels = match labels.collect::<Result<Vec<_>, Error>>() {
                Ok(labels) => labels,
                Err(error) => {
                    notes.problems.push(song.place.blame(crate::read::Error::malformed(error)));
                    notes.failed.push(song.id.clone());
                    continue;
                }
            };
            let node = self.intern(&iris.song(name, &song.id));
            let parts: Vec<_> = self.graph_before().having(fg::OF_SONG, node).collect();
            for subject in parts.into_iter().chain([node]) {
                self.remove_matching(Pattern::ANY.subject(subject).graph(collection));
            }
            let mut description = self.describe_id(collection, node);
            description
                .a(fg::SONG)
                .literal(dcterms::IDENTIFIER, song.id.as_str())
                .link(fg::IN_COLLECTION, collection);
            for (property, text) in [(fg::MELODY, melody), (fg::VOICE, song.voice.clone())] {
                text.into_iter().for_each(|text| _ = description.literal(property, text));
            }
            recording::describe(&mut description, song)?;
            form::describe(&mut description, song)?;

            let mut facts = Vec::new();
            for (kind, class) in labels {
                facts.push((self.intern(SchemeTerms::from(kind).annotated), class));
            }
            for (field, text) in &song.record.values {
                facts.extend(
                    vocab::property(*field)
                        .map(|property| (self.intern(property), self.intern(&literal(*field, text)))),
                );
            }
            for (header, text) in &song.record.kept {
                let column =
                    *columns.entry(header).or_insert_with(|| self.intern(&iris.column(name, header)));
                facts.push((column, self.intern(&Literal::from(text.as_str()))));
            }
            let overruled = self.state_unless_decided(collection, node, facts);
            notes.warnings.extend(overruled.into_iter().map(|what| {
                format!(
                    "the {what} of {} has changed in the source, but a curator's decision on it stands",
                    song.id
                )
            }));
            written.push((node, song.id.as_str()));
        }
        Ok(written)
    }

    fn compare(&mut self, written: &[(Id, &str)], earlier: &[Id], collection: Id) -> Imported {
        let mut changed: IdSet =
            self.changes().iter().filter(|quad| quad.graph == collection).map(|quad| quad.subject).collect();
        let graph = self.graph();
        let owners: Vec<_> = graph
            .pairs(fg::OF_SONG)
            .filter(|(part, _)| changed.contains(*part))
            .map(|(_, song)| song)
            .collect();
        changed.extend(owners);
        let (earlier, mut imported) = (earlier.iter().copied().collect::<IdSet>(), Imported::default());
        for &(node, id) in written {
            match (earlier.contains(node), changed.contains(node)) {
                (false, _) => imported.added.push(id.to_owned()),
                (true, true) => imported.updated.push(id.to_owned()),
                (true, false) => imported.unchanged += 1,
            }
        }
        imported
    }

    /// Refuses to overwrite the songs of another folder that merely has the same name.
    fn guard_origin(&mut self, source: &Source, imported: &Imported) -> Result<(), Error> {
        let blob = origin_blob(&source.collection);
        let earlier =
            self.view().blob(&blob).map(|bytes| std::path::PathBuf::from(&*String::from_utf8_lossy(bytes)));
        let is_other = |earlier: &&std::path::PathBuf| **earlier != source.origin && earlier.exists();
        if let Some(earlier) = earlier
            .as_ref()
            .filter(is_other)
            .filter(|_| source.settings.collection.is_none() && !imported.updated.is_empty())
        {
            return Err(Error::Refused(format!(
                "the collection `{name}` came from {}, and this would change {} of its songs; say --collection \
                 {name:?} if it is the same one, or choose another name",
                earlier.display(),
                imported.updated.len(),
                name = source.collection,
            )));
        }
        if earlier.is_none() || !imported.updated.is_empty() {
            self.set_blob(&blob, Some(source.origin.to_string_lossy().as_bytes()));
        }
        Ok(())
    }

    /// The earlier songs that a whole source lacks or, of single files, those that one of them once held.
    fn vanished(
        &mut self,
        earlier: &[Id],
        written: &[(Id, &str)],
        is_whole: bool,
        notes: &Batch,
        prune: bool,
    ) -> Result<Vec<String>, Error> {
        let present: IdSet = written.iter().map(|(node, _)| *node).collect();
        let failed: FxHashSet<&str> = notes.failed.iter().map(String::as_str).collect();
        let graph = self.graph();
        let absent = earlier.iter().filter(|&&song| !present.contains(song));
        let absent = absent
            .map(|&song| (graph.string(song, dcterms::IDENTIFIER).unwrap_or_default().to_owned(), song));
        let books: FxHashSet<_> = written.iter().map(|(_, id)| book(id)).collect();
        let has_failed = |id: &str| failed.contains(id) || failed.contains(book(id));
        let mut gone: Vec<_> =
            absent.filter(|(id, _)| !has_failed(id) && (is_whole || books.contains(book(id)))).collect();
        gone.sort_unstable();
        if prune && !gone.is_empty() {
            if let Some(problem) = notes.problems.first() {
                return Err(Error::Refused(format!(
                    "--prune needs a source without faults, lest a song that failed be taken for one that left: {problem}"
                )));
            }
            self.remove_songs(gone.iter().map(|(_, song)| *song));
        }
        Ok(gone.into_iter().map(|(id, _)| id).collect())
    }
}

/// The file's part of an id such as `book#12`.
fn book(id: &str) -> &str {
    id.rsplit_once('#').map_or(id, |(book, _)| book)
}

/// The name under which a collection's folder is kept. It is no triple, so no query or export shows it.
pub(super) fn origin_blob(collection: &str) -> String {
    format!("origin/{:032x}", xxhash_rust::xxh3::xxh3_128(collection.as_bytes()))
}

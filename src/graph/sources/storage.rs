//! Dossiers as blobs of the store, with an index of their files.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::names::{blobs_of_collection, dossier_blob, earlier_audio_blob, hashed};
use super::{Dossier, Origin, Register};
use crate::graph::state::{from_json, to_json};
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph, Iris};
use crate::read::catalogue::Entry;
use crate::store::{self, Id};

/// A dossier whose entries give their roles by their numbers in the register.
type Packed = Dossier<(usize, Vec<String>)>;

/// A song of the archive, with its dossier.
#[derive(Debug, Clone)]
pub(in crate::graph) struct StoredSong {
    pub node: Id,
    /// The id in its IRI.
    pub id: String,
    pub dossier: Dossier,
}

/// How the entries of the index for one file begin. Each ends in the number of a song's term, which is only a
/// hint: the song's dossier says whether it holds.
fn file_prefix(path: &Path) -> String {
    format!("file/{}/", &hashed(&path.to_string_lossy())[..20])
}

fn file_blob(path: &Path, song: Id) -> String {
    format!("{}{:08x}", file_prefix(path), u32::from_le_bytes(song.to_bytes()))
}

fn unpack(bytes: &[u8], register: &Register) -> Result<Dossier, Error> {
    let entry =
        |(role, cells): (usize, _)| Some(Entry { role: Arc::clone(register.roles.get(role)?), cells });
    let unknown = || store::Error::Damaged("a song's sources name a column that its collection lacks".into());
    Ok(from_json::<Packed>(bytes)?.convert(entry).ok_or_else(unknown)?)
}

/// The origin in a dossier as it is stored.
pub(in crate::graph) fn origin_in(dossier: &str) -> Option<Origin> {
    from_json::<Packed>(dossier.as_bytes()).ok()?.origin
}

impl Graph<'_> {
    fn dossier_name(&self, song: Id) -> String {
        dossier_blob(self.iris().key(self.text(song)))
    }

    /// Some songs of the collection with this register.
    pub(in crate::graph) fn stored_songs(
        &self,
        register: &Register,
        songs: impl IntoIterator<Item = Id>,
    ) -> Result<Vec<StoredSong>, Error> {
        let blobs: Vec<_> =
            songs.into_iter().map(|song| (song, self.blob(&self.dossier_name(song)))).collect();
        let unpacked =
            blobs.par_iter().map(|(_, bytes)| bytes.map(|bytes| unpack(bytes, register)).transpose());
        let dossiers = unpacked.collect::<Result<Vec<_>, _>>()?;
        let song = |((node, _), dossier): ((Id, _), Option<Dossier>)| StoredSong {
            node,
            id: Iris::last_segment(self.text(node)),
            dossier: dossier.unwrap_or_else(|| self.adopt(node)),
        };
        Ok(blobs.into_iter().zip(dossiers).map(song).collect())
    }

    /// Songs of any collections, each with the name of its own.
    pub(in crate::graph) fn stored_anywhere(
        &self,
        songs: impl IntoIterator<Item = Id>,
    ) -> Result<Vec<(String, StoredSong)>, Error> {
        let mut by_collection = std::collections::BTreeMap::<&str, Vec<Id>>::new();
        for song in songs {
            by_collection.entry(self.collection_of(song)).or_default().push(song);
        }
        let mut found = Vec::new();
        for (collection, songs) in by_collection {
            let songs = self.stored_songs(&self.register(collection)?, songs)?;
            found.extend(songs.into_iter().map(|song| (collection.to_owned(), song)));
        }
        Ok(found)
    }

    /// The songs that were last read from a file, which is given by its one absolute path.
    pub(in crate::graph) fn songs_from(&self, path: &Path) -> Result<Vec<(String, StoredSong)>, Error> {
        let prefix = file_prefix(path);
        let hint = |(name, _): (&str, _)| u32::from_str_radix(&name[prefix.len()..], 16).ok();
        let hints = self
            .blobs(&prefix)
            .into_iter()
            .filter_map(hint)
            .map(|number| Id::from_bytes(number.to_le_bytes()));
        let mut songs = self.stored_anywhere(hints.filter(|&song| self.is_a(song, fg::SONG)))?;
        let path = path.to_string_lossy();
        songs.retain(|(_, song)| {
            song.dossier.origin.as_ref().and_then(|origin| origin.path.as_deref()) == Some(&path)
        });
        Ok(songs)
    }

    /// Fails if what is kept of any song's sources cannot be read.
    pub(in crate::graph) fn faults_of_sources(&self) -> Result<(), Error> {
        for (name, register) in self.registers()? {
            for (_, bytes) in self.blobs(&blobs_of_collection(self.iris(), &name)[0]) {
                unpack(bytes, &register)?;
            }
        }
        Ok(())
    }
}

impl Edit<'_> {
    /// Keeps the dossiers of some songs, and adds any new roles to their register.
    pub(in crate::graph) fn put_dossiers(
        &mut self,
        register: &mut Register,
        songs: Vec<(Id, Dossier)>,
    ) -> Result<(), Error> {
        let mut numbers: FxHashMap<_, _> = register.roles.iter().cloned().zip(0..).collect();
        let mut pack = |entry: Entry| {
            let number = *numbers.entry(entry.role).or_insert_with_key(|role| {
                register.roles.push(Arc::clone(role));
                register.roles.len() - 1
            });
            Some((number, entry.cells))
        };
        let packed: Vec<(Id, Packed)> = songs
            .into_iter()
            .filter_map(|(song, dossier)| Some((song, dossier.convert(&mut pack)?)))
            .collect();
        let texts = packed.par_iter().map(|(_, dossier)| to_json(dossier)).collect::<Result<Vec<_>, _>>()?;

        let graph = self.graph();
        let names = packed.iter().map(|(song, _)| graph.dossier_name(*song));
        let mut dossiers: Vec<_> = names.zip(packed.iter().map(|(song, _)| *song).zip(&texts)).collect();
        let file = |(song, dossier): &(Id, Packed)| Some(file_blob(dossier.origin.as_ref()?.file()?, *song));
        let mut files: Vec<_> = packed.iter().filter_map(file).collect();
        let has_sound =
            |(_, dossier): &&(Id, Packed)| dossier.origin.as_ref().is_some_and(|it| it.stretch.is_some());
        let outdated: Vec<_> = packed
            .iter()
            .filter(has_sound)
            .map(|(song, _)| earlier_audio_blob(graph.iris().key(graph.text(*song))))
            .collect();

        // In order, the tree is written once from end to end.
        files.sort_unstable();
        dossiers.sort_unstable();
        for name in files {
            self.set_blob(&name, Some(&[]));
        }
        for (name, (song, text)) in dossiers {
            // Taking back the song's coming takes its dossier along.
            if self.has_made(song) {
                self.set_blob(&name, Some(text.as_bytes()));
            } else {
                self.set_recorded_blob(&name, Some(text));
            }
        }
        for name in outdated {
            self.set_recorded_blob(&name, None);
        }
        Ok(())
    }

    /// Forgets the sources of a song that is leaving.
    pub(in crate::graph) fn drop_dossier(&mut self, song: &StoredSong) {
        let graph = self.graph_before();
        let key = graph.iris().key(graph.text(song.node)).to_owned();
        self.set_recorded_blob(&dossier_blob(&key), None);
        self.set_recorded_blob(&earlier_audio_blob(&key), None);
        if let Some(path) = song.dossier.file() {
            self.set_blob(&file_blob(path, song.node), None);
        }
    }

    /// Enters songs in the index of files again, since their terms have new numbers.
    pub(in crate::graph) fn index_files(&mut self, songs: impl IntoIterator<Item = Id>) -> Result<(), Error> {
        for (_, song) in self.graph().stored_anywhere(songs)? {
            if let Some(path) = song.dossier.file() {
                self.set_blob(&file_blob(path, song.node), Some(&[]));
            }
        }
        Ok(())
    }
}

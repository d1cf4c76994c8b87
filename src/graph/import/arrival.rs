//! The songs of a source, and the stored songs that they may be.

use std::mem::take;

use oxigraph::model::LiteralRef;
use rayon::prelude::*;

use crate::form::Lettering;
use crate::graph::sources::{Dossier, Origin, Register, StoredSong};
use crate::graph::vocab::fg;
use crate::graph::{Error, Graph};
use crate::intake::{Batch, Song, Source};
use crate::store::IdSet;

/// A song of a source.
pub(super) struct Arrival {
    pub song: Song,
    /// The text of its melody.
    pub melody: Option<String>,
    /// The letters of its melody's form.
    pub lettering: Option<String>,
    /// What this source alone says of it.
    pub dossier: Dossier,
}

impl Arrival {
    /// Some songs in order of id, so that the same table gives the same store however its rows are sorted.
    pub fn all(mut songs: Vec<Song>) -> Vec<Self> {
        songs.par_sort_unstable_by(|a, b| a.id.cmp(&b.id));
        songs.into_par_iter().map(Self::new).collect()
    }

    pub fn new(mut song: Song) -> Self {
        let melody = song.melody.as_ref().map(ToString::to_string);
        let lettering = song.melody.as_ref().map(|melody| Lettering::of(melody).to_string());
        let origin = Origin::of(&song, melody.as_deref());
        let dossier = Dossier {
            row: song.row_entries().to_vec(),
            header: take(&mut song.header),
            origin,
            ..Dossier::default()
        };
        Self { song, melody, lettering, dossier }
    }
}

impl Graph<'_> {
    /// The songs of a source's collection: all of them, unless the source is a few scores.
    pub(super) fn candidates(
        &self,
        source: &Source,
        batch: &Batch,
        register: &Register,
        arrivals: &[Arrival],
    ) -> Result<Vec<StoredSong>, Error> {
        let collection = self.id(&self.iris().collection(&source.collection));
        let is_few_scores = !source.is_whole
            && batch.tables.is_empty()
            && arrivals.iter().all(|it| it.melody.is_some() && it.song.recording.is_none());
        if !is_few_scores {
            return self.stored_songs(register, self.having(fg::IN_COLLECTION, collection));
        }
        let mut songs = IdSet::default();
        for Arrival { song, melody, .. } in arrivals {
            songs.insert(self.song_node(&source.collection, &song.id));
            songs.extend(
                melody
                    .iter()
                    .flat_map(|text| self.having(fg::MELODY, self.id(LiteralRef::from(text.as_str())))),
            );
        }
        let mut files: Vec<_> = arrivals.iter().filter_map(|it| it.song.file.as_deref()).collect();
        files.dedup();
        for file in files {
            songs.extend(self.songs_from(file)?.into_iter().map(|(_, song)| song.node));
        }
        self.stored_songs(
            register,
            songs.iter().filter(|&song| self.value(song, fg::IN_COLLECTION) == Some(collection)),
        )
    }
}

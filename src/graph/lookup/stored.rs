//! The melody index as blobs of the store.
//!
//! A small archive is indexed afresh whenever a melody changes. In a large one the main index stays as it is,
//! and the songs that have changed since go into a supplement, until that grows too big.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph};
use crate::similar::{Index, Sketch};
use crate::store::{Id, IdSet};

const INDEX: &str = "melody-index";
const SONGS: &str = "melody-index-songs";
const SUPPLEMENT: &str = "melody-supplement";
const SUPPLEMENT_SONGS: &str = "melody-supplement-songs";
/// The songs whose entries in the main index, if any, no longer hold. Their ids may since mean other things.
const OUTDATED: &str = "melody-index-outdated";

const SMALL_ARCHIVE: usize = 3000;
const LARGEST_SUPPLEMENT: usize = 1000;

/// The name of a blob, and its new bytes unless it is to go.
type Blob = (&'static str, Option<Vec<u8>>);

/// An index, with the song that each of its numbers stands for.
pub(super) struct Stored<'a> {
    main: Cow<'a, [u8]>,
    songs: Cow<'a, [u8]>,
    supplement: Option<&'a [u8]>,
    supplement_songs: &'a [u8],
    outdated: IdSet,
}

impl<'a> Stored<'a> {
    /// The index in the store, unless there is none that this version can read.
    pub fn open(graph: &Graph<'a>) -> Option<Self> {
        let stored = Self {
            main: graph.blob(INDEX)?.into(),
            songs: graph.blob(SONGS)?.into(),
            supplement: graph.blob(SUPPLEMENT),
            supplement_songs: graph.blob(SUPPLEMENT_SONGS).unwrap_or_default(),
            outdated: ids(graph.blob(OUTDATED).unwrap_or_default()).collect(),
        };
        stored.index().is_some().then_some(stored)
    }

    /// An index of all the songs, in memory.
    pub fn build(graph: &Graph<'_>) -> Self {
        let songs = graph.songs();
        let (songs, sketches) =
            sketch(songs.ids().iter().copied().zip(graph.column(&songs, fg::MELODY)).collect());
        let (main, songs) = (Index::build(&sketches).into(), songs.into());
        Self { main, songs, supplement: None, supplement_songs: &[], outdated: IdSet::default() }
    }

    pub fn index(&self) -> Option<Index<'_>> {
        let main = Index::open(&self.main)?;
        self.supplement.map_or(Some(main), |bytes| main.with_supplement(bytes))
    }

    /// The song at a number of the index, unless that entry is outdated.
    pub fn song(&self, at: usize) -> Option<Id> {
        let (main, added) = (self.songs.as_chunks().0, self.supplement_songs.as_chunks().0);
        match main.get(at) {
            Some(&song) => Some(Id::from_bytes(song)).filter(|&song| !self.outdated.contains(song)),
            None => added.get(at - main.len()).copied().map(Id::from_bytes),
        }
    }

    /// The blobs that take in some changed songs without touching the main index, if that is best.
    fn supplemented(&self, graph: &Graph<'_>, changed: &IdSet) -> Option<Vec<Blob>> {
        let outdated: IdSet = self.outdated.iter().chain(changed.iter()).collect();
        let index = Index::open(&self.main)?;
        if index.len() <= SMALL_ARCHIVE || outdated.iter().count() > LARGEST_SUPPLEMENT {
            return None;
        }
        let songs = outdated.iter().filter(|&song| graph.is_a(song, fg::SONG));
        let (songs, sketches) = sketch(songs.map(|song| (song, graph.string(song, fg::MELODY))).collect());
        Some(vec![
            (SUPPLEMENT, Some(index.build_supplement(&sketches))),
            (SUPPLEMENT_SONGS, Some(songs)),
            (OUTDATED, Some(outdated.iter().flat_map(Id::to_bytes).collect())),
        ])
    }
}

/// Brings the index up to date at the end of an edit, given the songs whose melody came, went or changed.
pub(in crate::graph) fn refresh(edit: &mut Edit<'_>, changed: &IdSet) -> Result<(), Error> {
    let graph = edit.graph();
    let stored = Stored::open(&graph);
    if changed.is_empty() && (stored.is_some() || graph.pairs(fg::MELODY).next().is_none()) {
        return Ok(());
    }
    let blobs = stored.and_then(|stored| stored.supplemented(&graph, changed)).unwrap_or_else(|| {
        let Stored { main, songs, .. } = Stored::build(&graph);
        let dropped = [SUPPLEMENT, SUPPLEMENT_SONGS, OUTDATED].map(|name| (name, None));
        [(INDEX, Some(main.into_owned())), (SONGS, Some(songs.into_owned()))]
            .into_iter()
            .chain(dropped)
            .collect()
    });
    blobs.into_iter().for_each(|(name, bytes)| edit.set_blob(name, bytes.as_deref()));
    Ok(())
}

/// The ids, as bytes, and the sketches of those songs that have a melody.
fn sketch(melodies: Vec<(Id, Option<&str>)>) -> (Vec<u8>, Vec<Sketch>) {
    let sketch = |(song, text): (Id, Option<&str>)| Some((song.to_bytes(), Sketch::of(&text?.parse().ok()?)));
    let (songs, sketches): (Vec<_>, _) = melodies.into_par_iter().filter_map(sketch).unzip();
    (songs.into_flattened(), sketches)
}

fn ids(bytes: &[u8]) -> impl Iterator<Item = Id> {
    bytes.as_chunks().0.iter().copied().map(Id::from_bytes)
}

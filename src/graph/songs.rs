//! The songs of an archive as plain values, numbered for the analyses.

use oxigraph::model::{NamedNode, NamedNodeRef};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::vocab::{dcterms, fg};
use super::{Error, Graph, Sought};
use crate::music::Melody;
use crate::store::Id;

/// Some songs, each with a number.
pub struct Numbering {
    ids: Vec<Id>,
    index: FxHashMap<Id, usize>,
}

impl Numbering {
    /// Numbers songs in the order given.
    pub fn new(ids: Vec<Id>) -> Self {
        Self { index: ids.iter().copied().zip(0..).collect(), ids }
    }

    /// The songs' ids in the graph.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// The number of a song.
    pub fn index(&self, song: Id) -> Option<usize> {
        self.index.get(&song).copied()
    }
}

/// Every song of one [`Graph`], in order of collection and id, so that no result depends on the order of
/// import.
pub struct Songs {
    numbering: Numbering,
    names: Vec<String>,
}

impl std::ops::Deref for Songs {
    type Target = Numbering;

    fn deref(&self) -> &Numbering {
        &self.numbering
    }
}

impl Songs {
    /// What users call each song: its id, or `collection/id` where that is ambiguous.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl<'a> Graph<'a> {
    /// Lists the songs.
    pub fn songs(&self) -> Songs {
        let identifiers: FxHashMap<_, _> = self.pairs(dcterms::IDENTIFIER).collect();
        let homes: FxHashMap<_, _> = self.pairs(fg::IN_COLLECTION).collect();
        let collections: FxHashMap<_, _> =
            self.instances(fg::COLLECTION).map(|id| (id, self.name(id))).collect();
        let describe = |song| {
            let collection =
                homes.get(&song).and_then(|home| collections.get(home)).copied().unwrap_or_default();
            (collection, self.text(*identifiers.get(&song).unwrap_or(&song)), song)
        };
        let mut songs: Vec<_> = self.instances(fg::SONG).map(describe).collect();
        songs.sort_unstable();
        let mut uses = FxHashMap::<&str, u32>::default();
        songs.iter().for_each(|(_, id, _)| *uses.entry(id).or_default() += 1);
        let name = |&(collection, id, _): &(&str, &str, Id)| {
            if uses[id] > 1 { format!("{collection}/{id}") } else { id.to_owned() }
        };
        let ids: Vec<_> = songs.iter().map(|&(.., song)| song).collect();
        Songs { names: songs.iter().map(name).collect(), numbering: Numbering::new(ids) }
    }

    /// What users call one song: its id, or `collection/id` where that is ambiguous.
    pub fn song_name(&self, song: Id) -> String {
        let Some(id) = self.values(song, dcterms::IDENTIFIER).next() else {
            return self.text(song).to_owned();
        };
        let is_shared =
            self.having(dcterms::IDENTIFIER, id).any(|other| other != song && self.is_a(other, fg::SONG));
        if is_shared { self.full_song_name(song) } else { self.text(id).to_owned() }
    }

    /// The term of a song, which no quad has if there is no such song.
    pub(super) fn song_node(&self, collection: &str, id: &str) -> Id {
        self.id(&self.iris().song(collection, id))
    }

    pub(super) fn has_song(&self, collection: &str, id: &str) -> bool {
        self.is_a(self.song_node(collection, id), fg::SONG)
    }

    /// The name of a song's collection.
    pub(super) fn collection_of(&self, song: Id) -> &str {
        self.value(song, fg::IN_COLLECTION).map_or("", |collection| self.name(collection))
    }

    fn full_song_name(&self, song: Id) -> String {
        let collection = self.collection_of(song);
        format!("{collection}/{}", self.string(song, dcterms::IDENTIFIER).unwrap_or_default())
    }

    /// The song with an id, a `collection/id` or an IRI.
    pub fn find_song(&self, name: &str) -> Result<Id, Error> {
        let name: String = name.trim().nfc().collect();
        let by_id =
            self.having(dcterms::IDENTIFIER, self.id(oxigraph::model::LiteralRef::from(name.as_str())));
        let mut found: Vec<_> = by_id.filter(|&song| self.is_a(song, fg::SONG)).collect();
        if found.is_empty() {
            let splits =
                name.match_indices('/').map(|(at, _)| self.iris().song(&name[..at], &name[at + 1..]));
            let iris = splits.chain([NamedNode::new_unchecked(&name)]);
            found.extend(iris.map(|iri| self.id(&iri)).filter(|&song| self.is_a(song, fg::SONG)));
        }
        match found[..] {
            [song] => Ok(song),
            [] => Err(Error::not_found(Sought::Song, &name)),
            _ => Err(Error::Ambiguous {
                sought: Sought::Song,
                name,
                candidates: found.iter().map(|&song| self.full_song_name(song)).collect(),
            }),
        }
    }

    /// The text of a property for each song, chosen as by [`string`](Self::string).
    pub fn column(&self, songs: &Songs, property: NamedNodeRef<'_>) -> Vec<Option<&'a str>> {
        let mut best = vec![None; songs.ids().len()];
        for (index, value) in
            self.pairs(property).filter_map(|(song, value)| Some((songs.index(song)?, value)))
        {
            best[index] = best[index].into_iter().chain([self.ranked(value)]).min();
        }
        best.into_iter().map(|best| best.map(|(_, text)| text)).collect()
    }

    /// The melody of each song that has one.
    pub fn melodies(&self, songs: &Songs) -> Vec<Option<Melody>> {
        self.column(songs, fg::MELODY).into_par_iter().map(|text| text?.parse().ok()).collect()
    }
}

//! Searching melodies: the index that the store keeps, and the SPARQL that reaches it.
//!
//! Start at [`Graph::lookup`]. The index is always current, since every edit that changes a melody ends by
//! refreshing it.

mod sparql;
mod stored;

pub(super) use sparql::prepare;
pub(super) use stored::refresh;

use super::Graph;
use super::vocab::fg;
use crate::music::Melody;
use crate::similar::{Hit, Neighbour, Query, Sketch};
use crate::store::{Id, IdSet};
use stored::Stored;

/// The melody index of one state of an archive. Songs that the graph hides are never found.
pub struct Lookup<'a> {
    graph: Graph<'a>,
    stored: Stored<'a>,
    is_exhaustive: bool,
}

impl<'a> Graph<'a> {
    /// Opens the melody index, which costs next to nothing.
    pub fn lookup(&self) -> Lookup<'a> {
        Lookup {
            stored: Stored::open(self).unwrap_or_else(|| Stored::build(self)),
            graph: self.clone(),
            is_exhaustive: false,
        }
    }

    /// The melody of one song.
    pub fn melody(&self, song: Id) -> Option<Melody> {
        self.parsed(song, fg::MELODY)
    }
}

impl Lookup<'_> {
    /// Whether to align every song in finding the nearest, and not only as many as can be done quickly.
    pub fn exhaustive(self, is_exhaustive: bool) -> Self {
        Self { is_exhaustive, ..self }
    }

    /// The songs that hold a fragment, among all or those `within` a set; those with fewest errors first.
    pub fn search(&self, query: &Query, within: Option<&IdSet>) -> Vec<(Id, Hit)> {
        let hits =
            self.stored.index().map(|index| index.search(query, |at| self.admit(at, within).is_some()));
        hits.into_iter().flatten().filter_map(|hit| Some((self.stored.song(hit.song)?, hit))).collect()
    }

    /// The `top` other songs nearest to a song, with their scores. There are none if it has no melody.
    pub fn similar(&self, song: Id, top: usize, within: Option<&IdSet>) -> Vec<(Id, f32)> {
        self.graph.melody(song).map_or(Vec::new(), |melody| self.nearest(&melody, song, top, within))
    }

    /// The `top` other songs that a quick look finds nearest to a song's melody, for a page to show.
    pub fn glance(&self, song: Id, melody: &Melody, top: usize) -> Vec<(Id, f32)> {
        let is_other = |at| self.admit(at, None).is_some_and(|other| other != song);
        self.identify(
            self.stored.index().map(|index| index.glance(&Sketch::of(melody).line(), top, is_other)),
        )
    }

    /// The `top` songs nearest to a melody from elsewhere.
    pub fn similar_to_melody(&self, melody: &Melody, top: usize, within: Option<&IdSet>) -> Vec<(Id, f32)> {
        self.nearest(melody, Id::ABSENT, top, within)
    }

    fn nearest(&self, melody: &Melody, except: Id, top: usize, within: Option<&IdSet>) -> Vec<(Id, f32)> {
        let is_allowed = |at| self.admit(at, within).is_some_and(|song| song != except);
        let sketch = Sketch::of(melody);
        let found = self.stored.index().map(|index| match self.is_exhaustive {
            true => index.rank(&sketch.line(), (0..index.len()).filter(|&at| is_allowed(at)).collect(), top),
            false => index.nearest(&sketch.line(), top, is_allowed),
        });
        self.identify(found)
    }

    fn identify(&self, found: Option<Vec<Neighbour>>) -> Vec<(Id, f32)> {
        found
            .into_iter()
            .flatten()
            .filter_map(|near| Some((self.stored.song(near.song)?, near.score)))
            .collect()
    }

    fn admit(&self, at: usize, within: Option<&IdSet>) -> Option<Id> {
        self.stored
            .song(at)
            .filter(|&song| !self.graph.hides(song) && within.is_none_or(|set| set.contains(song)))
    }
}

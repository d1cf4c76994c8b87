//! The songs that align best with a melody.
//!
//! Outlines, which are cheap to compare, put the songs in order of promise, and as many are aligned as a
//! fixed amount of work allows. In an archive of some thousands of songs that is all of them.

use std::cmp::Ordering;

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Index;
use super::align::{self, LANES};
use super::chance::{CHANCE, MOST_CHANCE};
use super::sketch::{Line, Outline, distance};

/// How many pairs of notes one question may compare.
const BUDGET: usize = 420_000_000;

/// How many songs a glance aligns.
const GLANCED: usize = 256;

/// Making a song ready for alignment takes as long as comparing it with this many notes.
const OVERHEAD: usize = 60;

/// How many of the nearest songs serve as bridges, to how many of the next, and how much that counts.
const BRIDGES: usize = 5;
const BRIDGED: usize = 128;
const BRIDGE_WEIGHT: f32 = 0.5;

/// A song near a melody.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    /// Its number in the index.
    pub song: usize,
    /// One for the same melody in any key, and about zero for an unrelated one.
    pub score: f32,
}

impl Neighbour {
    fn order(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.song.cmp(&other.song))
    }
}

impl Index<'_> {
    /// The `top` songs nearest to a melody among those that `allowed` passes, nearest first.
    pub fn nearest(&self, query: &Line<'_>, top: usize, allowed: impl Fn(usize) -> bool) -> Vec<Neighbour> {
        let mut songs: Vec<_> = (0..self.len()).filter(|&song| allowed(song)).collect();
        let usual_notes = self.mean_length().max(1);
        let affordable = BUDGET / ((query.notes.len() + OVERHEAD) * usual_notes);
        self.keep_promising(query, &mut songs, affordable.max(top.saturating_mul(4)));
        self.rank(query, songs, top)
    }

    /// As [`nearest`](Self::nearest), but aligns only the most promising few. That finds close variants, in a
    /// small part of the time.
    pub fn glance(&self, query: &Line<'_>, top: usize, allowed: impl Fn(usize) -> bool) -> Vec<Neighbour> {
        let mut songs: Vec<_> = (0..self.len()).filter(|&song| allowed(song)).collect();
        self.keep_promising(query, &mut songs, GLANCED.max(top));
        self.rank_given(query, self.usual_score_of(query), songs, top)
    }

    /// As [`nearest`](Self::nearest), but aligns every one of `songs` however long it takes.
    pub fn rank(&self, query: &Line<'_>, songs: Vec<usize>, top: usize) -> Vec<Neighbour> {
        let usual = self.usual_score_of(query);
        let mut found = self.rank_given(query, usual, songs, top.max(BRIDGED));
        self.bridge(&mut found);
        found.truncate(top);
        found.shrink_to_fit();
        found
    }

    /// Raises a song that is nearer to one of the very nearest than to the query: a variant of a variant
    /// is a variant too. It never rises above the song through which it is reached.
    fn bridge(&self, found: &mut [Neighbour]) {
        let pool = found.len().min(BRIDGED);
        let mut gains = FxHashMap::<usize, f32>::default();
        let direct: FxHashMap<_, _> = found[..pool].iter().map(|near| (near.song, near.score)).collect();
        for via in found.iter().take(BRIDGES) {
            let songs = found[..pool].iter().map(|near| near.song).collect();
            for onward in self.rank_given(&self.song(via.song), self.usual_score(via.song), songs, pool) {
                let gain = gains.entry(onward.song).or_default();
                *gain = gain.max(onward.score.min(via.score) - direct[&onward.song]);
            }
        }
        found[..pool].iter_mut().for_each(|near| near.score += BRIDGE_WEIGHT * gains[&near.song]);
        found.sort_unstable_by(Neighbour::order);
    }

    pub(super) fn rank_given(
        &self,
        query: &Line<'_>,
        usual: f32,
        mut songs: Vec<usize>,
        top: usize,
    ) -> Vec<Neighbour> {
        songs.sort_by_cached_key(|&song| self.song(song).notes.len());
        let align = |songs: &[usize]| {
            align::scores(query, &songs.iter().map(|&song| self.song(song)).collect::<Vec<_>>())
        };
        let scores: Vec<_> = songs.par_chunks(8 * LANES).flat_map_iter(align).collect();
        let neighbour = |(song, score): (usize, f32)| {
            let chance = (usual + self.usual_score(song) - CHANCE).min(MOST_CHANCE);
            Neighbour { song, score: (score - chance) / (1.0 - chance) }
        };
        let mut found: Vec<_> = songs.into_iter().zip(scores).map(neighbour).collect();
        if top < found.len() {
            found.select_nth_unstable_by(top, Neighbour::order);
            found.truncate(top);
            found.shrink_to_fit();
        }
        found.sort_unstable_by(Neighbour::order);
        found
    }

    /// Keeps the `count` songs whose outlines are most like the query's.
    fn keep_promising(&self, query: &Line<'_>, songs: &mut Vec<usize>, count: usize) {
        if count < songs.len() {
            let mut keys = by_distance(query.outline, songs.iter().map(|&song| (self.outline(song), song)));
            keep_least(&mut keys, count);
            *songs = keys.into_iter().map(song_of).collect();
        }
    }

    fn mean_length(&self) -> usize {
        let sample = (0..self.len()).step_by(self.len() / 256 + 1);
        sample.clone().map(|song| self.song(song).notes.len()).sum::<usize>() / sample.len().max(1)
    }
}

/// Each song's number, with its distance in the upper half.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn by_distance<'a, I: Iterator<Item = (&'a Outline, usize)>>(
    query: &Outline,
    songs: I,
) -> Vec<u64> {
    let mut keys = Vec::with_capacity(songs.size_hint().1.unwrap_or(0));
    for (outline, song) in songs {
        keys.push(u64::from(distance(query, outline)) << 32 | song as u64);
    }
    keys
}

pub(super) fn song_of(key: u64) -> usize {
    key as u32 as usize
}

pub(super) fn keep_least(keys: &mut Vec<u64>, count: usize) {
    if count < keys.len() {
        keys.select_nth_unstable(count);
        keys.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::similar::Sketch;
    use crate::similar::samples::{melody, variant, walk};

    #[test]
    fn variants_come_first_and_a_short_list_is_the_start_of_a_long_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut tunes: Vec<_> = (0..300).map(|_| walk(&mut random, 40)).collect();
        tunes.extend([u32::MAX, 8, 3].map(|one_in| variant(&mut random, &tunes[0], one_in)));
        let bytes = Index::build(&tunes.iter().map(|tune| Sketch::of(&melody(tune))).collect::<Vec<_>>());
        let index = Index::open(&bytes).unwrap();

        let all = index.nearest(&index.song(0), usize::MAX, |song| song != 0);
        assert_eq!(all.len(), 302);
        assert_eq!(all[0], Neighbour { song: 300, score: 1.0 });
        assert_eq!([all[1].song, all[2].song], [301, 302]);
        assert_eq!(index.nearest(&index.song(0), 10, |song| song != 0), all[..10]);
    }
}

//! The near neighbours of every song at once, in time that grows little faster than their number.
//!
//! Songs are only compared with those that share a leaf with them in one of a few random trees, which split
//! the outlines by which of two pivots they are nearer to (after Dasgupta and Freund's random projection
//! trees). An archive that fits one leaf has all its outlines compared.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::nearest::{by_distance, keep_least, song_of};
use super::sketch::distance;
use super::{Index, Neighbour, Sketch};
use crate::music::Melody;

const LEAF: usize = 2048;
const TREES: u64 = 4;

/// How many of a song's most promising companions are aligned with it.
const ALIGNED: usize = 128;

/// How many neighbours are kept for each song: enough that some are labelled, and that the last is chance.
pub(super) const KEPT: usize = 48;

/// [`Index::neighbours`] for songs that are not indexed. One without a melody has no neighbours.
pub fn neighbours(melodies: &[Option<&Melody>]) -> Vec<Vec<Neighbour>> {
    let sketch = |(song, melody): (usize, &Option<&Melody>)| Some((song, Sketch::of((*melody)?)));
    let (owners, sketches): (Vec<_>, Vec<_>) = melodies.par_iter().enumerate().filter_map(sketch).unzip();
    let found = Index::open(&Index::build(&sketches)).map(|index| index.neighbours(KEPT));
    let mut neighbours = vec![Vec::new(); melodies.len()];
    for (&song, near) in owners.iter().zip(found.unwrap_or_default()) {
        neighbours[song] =
            near.into_iter().map(|near| Neighbour { song: owners[near.song], ..near }).collect();
    }
    neighbours
}

impl Index<'_> {
    /// For each song, up to `top` others that are near it, nearest first.
    ///
    /// This finds variants, but misses more of the distant neighbours than [`nearest`](Self::nearest) does.
    pub fn neighbours(&self, top: usize) -> Vec<Vec<Neighbour>> {
        let trees = if self.len() <= LEAF { 1 } else { TREES };
        let forest: Vec<_> = (0..trees).into_par_iter().map(|seed| self.leaves(seed)).collect();
        let companions: Vec<_> = (0..self.len()).map(|_| Mutex::new(Vec::new())).collect();
        // A leaf at a time, so that its outlines stay in the processor's cache.
        forest.par_iter().flatten().for_each(|leaf| {
            let outlines: Vec<_> = leaf.iter().map(|&song| (*self.outline(song), song)).collect();
            for (outline, song) in &outlines {
                let mut keys =
                    by_distance(outline, outlines.iter().filter(|it| it.1 != *song).map(|it| (&it.0, it.1)));
                keep_least(&mut keys, ALIGNED);
                let mut known = companions[*song].lock().unwrap_or_else(PoisonError::into_inner);
                keys.extend(&*known);
                keys.sort_unstable();
                keys.dedup();
                *known = keys[..keys.len().min(ALIGNED)].to_vec();
            }
        });
        let of_song = |(song, keys): (usize, Mutex<Vec<u64>>)| {
            let others = keys.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().map(song_of);
            self.rank_given(&self.song(song), self.usual_score(song), others.collect(), top)
        };
        companions.into_par_iter().enumerate().map(of_song).collect()
    }

    /// The songs in each leaf of a random tree.
    fn leaves(&self, seed: u64) -> Vec<Vec<usize>> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut leaves = Vec::new();
        let mut open = vec![(0..self.len()).collect::<Vec<_>>()];
        while let Some(mut songs) = open.pop() {
            if songs.len() <= LEAF {
                leaves.push(songs);
                continue;
            }
            let pivots = [(); 2].map(|()| self.outline(songs[random.usize(..songs.len())]));
            songs.sort_by_cached_key(|&song| {
                let [a, b] = pivots.map(|pivot| i64::from(distance(pivot, self.outline(song))));
                a - b
            });
            open.push(songs.split_off(songs.len() / 2));
            open.push(songs);
        }
        leaves
    }
}

//! The near neighbours of every song at once, in time that grows little faster than their number.
//!
//! Songs are only compared with those that share a leaf with them in one of a few random trees, which split
//! the outlines by which of two pivots they are nearer to (after Dasgupta and Freund's random projection
//! trees). An archive that fits one leaf has all its outlines compared.

use rayon::prelude::*;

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
        let forest: Vec<_> = (0..trees).into_par_iter().map(|seed| Tree::grow(self, seed)).collect();
        let of_song = |song: usize| {
            let (line, mut others) = (self.song(song), Vec::new());
            for tree in &forest {
                let mut leaf = tree.leaves[tree.leaf_of[song]].clone();
                self.keep_promising(&line, &mut leaf, ALIGNED + 1);
                others.extend(leaf.into_iter().filter(|&other| other != song));
            }
            others.sort_unstable();
            others.dedup();
            self.keep_promising(&line, &mut others, ALIGNED);
            self.rank_given(&line, self.usual_score(song), others, top)
        };
        (0..self.len()).into_par_iter().map(of_song).collect()
    }
}

struct Tree {
    leaves: Vec<Vec<usize>>,
    leaf_of: Vec<usize>,
}

impl Tree {
    fn grow(index: &Index<'_>, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut tree = Self { leaves: Vec::new(), leaf_of: vec![0; index.len()] };
        let mut open = vec![(0..index.len()).collect::<Vec<_>>()];
        while let Some(mut songs) = open.pop() {
            if songs.len() <= LEAF {
                songs.iter().for_each(|&song| tree.leaf_of[song] = tree.leaves.len());
                tree.leaves.push(songs);
                continue;
            }
            let pivots = [(); 2].map(|()| index.outline(songs[random.usize(..songs.len())]));
            songs.sort_by_cached_key(|&song| {
                let [a, b] = pivots.map(|pivot| i64::from(distance(pivot, index.outline(song))));
                a - b
            });
            open.push(songs.split_off(songs.len() / 2));
            open.push(songs);
        }
        tree
    }
}

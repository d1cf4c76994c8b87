//! The songs that have a trait, as sets that can be crossed quickly.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::labels::{Background, Scheme};
use crate::music::{Matcher, Pattern, Sequence};
use crate::stats::Table;

/// Which songs are in a class or hold a pattern, and of which songs that is known either way.
#[derive(Debug, Clone)]
pub struct Side {
    pub(super) inside: FixedBitSet,
    pub(super) settled: Arc<FixedBitSet>,
}

impl Side {
    /// The side of a class.
    pub fn of_class(scheme: &Scheme, class: usize, background: Background) -> Self {
        let songs = scheme.song_count();
        let mut inside = FixedBitSet::with_capacity(songs);
        let mut settled = FixedBitSet::with_capacity(songs);
        for (song, answer) in scheme.are_in(class, background).enumerate() {
            inside.set(song, answer == Some(true));
            settled.set(song, answer.is_some());
        }
        Self { inside, settled: settled.into() }
    }

    /// The side of each pattern, over the songs that are `present`.
    pub fn of_patterns(
        patterns: Vec<Pattern>,
        songs: &[impl Sequence],
        present: impl Iterator<Item = usize>,
    ) -> Vec<Self> {
        let mut settled = FixedBitSet::with_capacity(songs.len());
        let present: Vec<usize> = present.inspect(|&song| settled.insert(song)).collect();
        let empty = Self { inside: FixedBitSet::with_capacity(songs.len()), settled: settled.into() };
        let mut sides = vec![empty; patterns.len()];
        let matcher = Matcher::new(patterns);
        for batch in present.chunks(4096) {
            let held: Vec<_> = batch.par_iter().map(|&song| matcher.held_by(&songs[song])).collect();
            for (&song, held) in batch.iter().zip(held) {
                held.into_iter().for_each(|pattern| sides[pattern].inside.insert(song));
            }
        }
        sides
    }

    /// The side of the songs that have both traits.
    pub fn and(&self, other: &Self) -> Self {
        Self { inside: &self.inside & &other.inside, settled: self.shared(other).into() }
    }

    /// The songs that have the trait, in ascending order.
    pub fn songs(&self) -> impl Iterator<Item = usize> {
        self.inside.ones()
    }

    /// Whether a song has the trait, if that is known.
    pub fn has(&self, song: usize) -> Option<bool> {
        self.settled.contains(song).then(|| self.inside.contains(song))
    }

    /// The table of this trait, as `a`, against another.
    pub fn cross(&self, other: &Self) -> Table {
        self.cross_among(other, &self.shared(other))
    }

    /// The songs of which both traits are known.
    pub(super) fn shared(&self, other: &Self) -> FixedBitSet {
        &*self.settled & &*other.settled
    }

    pub(super) fn cross_among(&self, other: &Self, songs: &FixedBitSet) -> Table {
        let ours = &self.inside & songs;
        Table {
            both: ours.intersection_count(&other.inside) as u32,
            a: ours.count_ones(..) as u32,
            b: songs.intersection_count(&other.inside) as u32,
            total: songs.count_ones(..) as u32,
        }
    }
}

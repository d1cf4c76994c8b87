//! The steps of a melody as bytes, in which songs are indexed and queries are matched.

use crate::music::{Melody, Quarters};

/// The short runs of each track are hashed into this many buckets.
pub(super) const BUCKETS: usize = 512;

/// One aspect of the steps of a melody, a byte for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Track {
    Interval,
    Contour,
    Rhythm,
}

impl Track {
    pub const ALL: [Self; 3] = [Self::Interval, Self::Contour, Self::Rhythm];

    /// A symbol for the step to each note; that of the first note means nothing.
    pub fn symbols(self, melody: &Melody) -> Vec<u8> {
        let steps = melody.notes().windows(2).map(|pair| {
            let interval = pair[1].pitch.midi() - pair[0].pitch.midi();
            match self {
                Self::Interval => interval as u8,
                Self::Contour => interval.signum() as u8,
                Self::Rhythm => ratio(pair[0].duration, pair[1].duration),
            }
        });
        std::iter::once(0).chain(steps).collect()
    }

    /// The bucket of each short run. The fewer symbols a track has, the longer a run must be to tell songs apart.
    pub fn buckets(self, symbols: &[u8]) -> impl Iterator<Item = usize> {
        let run = match self {
            Self::Interval => 3,
            Self::Rhythm => 4,
            Self::Contour => 6,
        };
        symbols.windows(run).map(|run| xxhash_rust::xxh3::xxh3_64(run) as usize % BUCKETS)
    }
}

/// A ratio of lengths in steps of 3%, which tells apart all that notation commonly writes.
pub(super) fn ratio(before: Quarters, after: Quarters) -> u8 {
    (24.0 * (after.to_f64() / before.to_f64()).log2()).round() as i8 as u8
}

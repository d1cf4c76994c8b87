//! Whether the sounds on one side of a moment are heard again on the other.
//!
//! The verses of a song repeat one another, so their nearest matches lie across the pauses between them.
//! At a change of song each sound is best matched on its own side. The idea is that of the arc curve in
//! FLUSS (Gharghabi and others, 2017), with distances compared where that counts arcs.

use std::array::from_fn;
use std::ops::Range;

use super::blocks::{Block, TENTHS};
use crate::recording::vector::{least, mean, squared_distance};

/// The blocks that are asked, and those searched for their matches, on each side: 14 s and 90 s.
const ASKED: usize = 28;
const SEARCHED: usize = 180;
const LAGS: usize = ASKED + SEARCHED;

/// A match nearer than two seconds is only the same note going on.
const NEAREST: usize = 4;

/// For each moment, how much further off the best match of a nearby sound is across it than on its own side,
/// as the logarithm of a ratio.
pub(super) fn strangeness(blocks: &[&Block]) -> Vec<f32> {
    let distances = distances(blocks);
    let nearest = |block: usize, among: &Range<usize>| {
        let others = among.clone().filter(|other| other.abs_diff(block) >= NEAREST);
        others.map(|other| distances[block.min(other)][block.abs_diff(other)]).fold(1e4, f32::min) + 0.004
    };
    let at = |moment: usize| {
        let before = moment.saturating_sub(SEARCHED)..moment;
        let after = moment..blocks.len().min(moment + SEARCHED);
        mean(&[(&before, &after), (&after, &before)].map(|(own, other)| {
            let asked = own.start.max(moment.saturating_sub(ASKED))..own.end.min(moment + ASKED);
            let excess = |block| (nearest(block, other) / nearest(block, own)).ln().clamp(-1.0, 2.0);
            mean(&asked.map(excess).collect::<Vec<_>>())
        }))
    };
    (0..blocks.len()).map(at).collect()
}

/// For each block and each of the [`LAGS`] from it onwards, the distance between their most alike tenths of
/// a second. The cepstrum is taken without its first coefficient, which is loudness.
fn distances(blocks: &[&Block]) -> Vec<[f32; LAGS]> {
    let tenths = |block: &&Block| -> [[f32; 16]; TENTHS] {
        from_fn(|tenth| {
            from_fn(|order| block.timbre[2 * tenth][order + 1] + block.timbre[2 * tenth + 1][order + 1])
        })
    };
    let sounds: Vec<_> = blocks.iter().map(tenths).collect();
    let between = |ours: &[[f32; 16]; TENTHS], theirs: &[[f32; 16]; TENTHS]| {
        least(&ours.map(|our| least(&theirs.map(|their| squared_distance(&our, &their)))))
    };
    let row = |block: usize| {
        from_fn(|lag| sounds.get(block + lag).map_or(f32::INFINITY, |other| between(&sounds[block], other)))
    };
    (0..blocks.len()).map(row).collect()
}

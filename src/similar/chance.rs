//! How well melodies align by chance.

use super::align::{self, LANES};
use super::sketch::Line;

/// What unrelated folk melodies score, and the most that is put down to chance.
pub(super) const CHANCE: f32 = 0.12;
pub(super) const MOST_CHANCE: f32 = 0.35;

/// The median score of a melody against songs from all over the archive.
///
/// A plain tune aligns fairly well with everything, and would be everyone's neighbour if this were not
/// taken off its scores.
pub(super) fn usual_score<'a>(line: &Line<'_>, songs: usize, song: impl Fn(usize) -> Line<'a>) -> f32 {
    if songs < LANES {
        return CHANCE;
    }
    let mut sample: Vec<_> = (0..LANES).map(|lane| song(lane * songs / LANES)).collect();
    // The longest few would set the time for all the lanes, and hardly move a median.
    sample.sort_by_key(|line| line.notes.len());
    let mut scores = align::scores(line, &sample[4..LANES - 4]);
    let middle = scores.len() / 2;
    *scores.select_nth_unstable_by(middle, f32::total_cmp).1
}

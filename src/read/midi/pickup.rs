//! Where the first bar line falls when a MIDI file starts with its pick-up and does not say so.
//!
//! Taken at its word, such a file has every bar line in the wrong place. The notes are not moved.

use super::rhythm::{STEPS, Written};

/// The length of the pick-up in steps, if the notes plainly show one.
pub fn length(notes: &[Written], bar: i64) -> Option<i64> {
    // Silence before the first note means that the pick-up has been padded to a full bar.
    if notes.first()?.start > 0 {
        return None;
    }
    by_accents(notes, bar).or_else(|| by_lengths(notes, bar)).filter(|&length| length > 0)
}

/// The place in the bar of the loudest notes, if they come bar after bar and nowhere else.
fn by_accents(notes: &[Written], bar: i64) -> Option<i64> {
    // A player accents the first note wherever it falls.
    let opening = &notes[1..notes.partition_point(|note| note.start < 5 * bar).max(1)];
    let loudest = opening.iter().map(|note| note.press.velocity).max()?;
    let loud: Vec<_> = opening.iter().filter(|note| note.press.velocity == loudest).collect();
    let place = loud[0].start % bar;
    let agreeing = loud.iter().filter(|note| note.start % bar == place).count();
    (agreeing >= 2 && agreeing * 3 > loud.len() * 2).then_some(place)
}

/// The place in the bar at which notes start most often and last longest, if it far outweighs the start.
/// This is the agogic accent of Longuet-Higgins and Lee (1982), summed over the tune.
fn by_lengths(notes: &[Written], bar: i64) -> Option<i64> {
    const SIXTEENTH: i64 = STEPS / 4;
    if notes.last()?.start < 3 * bar {
        return None;
    }
    let mut weights = vec![0; (bar / SIXTEENTH + 1) as usize];
    let ends = notes.iter().skip(1).map(|next| next.start).chain([i64::MAX]);
    for (note, end) in notes.iter().zip(ends).filter(|(note, _)| note.start % SIXTEENTH == 0) {
        weights[(note.start % bar / SIXTEENTH) as usize] += (end - note.start).min(bar);
    }
    let (place, weight) = weights.iter().enumerate().rev().max_by_key(|(_, weight)| **weight)?;
    // The margin was chosen on the Essen collection and Aird's Airs, with their bar lines hidden.
    (weight * 10 > weights[0] * 17 && place as i64 * SIXTEENTH * 2 <= bar).then_some(place as i64 * SIXTEENTH)
}

//! Names for pitches, and the accidentals that a bar needs.

use crate::music::{Melody, Pitch};
use crate::read::score::notation::{note_at_fifths, signature_alteration};

/// The signature that leaves the fewest of a melody's notes outside the scale.
pub fn fitting_signature(melody: &Melody) -> i32 {
    let outside = |fifths: i32| {
        melody.notes().iter().filter(|note| (note.pitch.midi() * 7 - fifths + 1).rem_euclid(12) > 6).count()
    };
    (-5..=6).min_by_key(|&fifths| (outside(fifths), fifths.abs())).unwrap_or(0)
}

/// The letter, alteration and octave of a pitch: its own, or else those nearest to the signature, which
/// in C are E flat, B flat, F sharp, C sharp and G sharp.
pub fn spell(pitch: Pitch, signature: i32) -> (char, i32, i32) {
    pitch.spelling().filter(|(_, alteration, _)| alteration.abs() < 3).unwrap_or_else(|| {
        let lowest = signature - 3;
        let (letter, alteration) = note_at_fifths(lowest + (pitch.midi() * 7 - lowest).rem_euclid(12));
        (letter, alteration, (pitch.midi() - alteration).div_euclid(12) - 1)
    })
}

/// The accidentals so far in a bar.
pub struct Accidentals {
    signature: i32,
    written: Vec<(char, i32, i32)>,
}

impl Accidentals {
    pub fn new(signature: i32) -> Self {
        Self { signature, written: Vec::new() }
    }

    /// Whether a note must show its accidental. Programs disagree on whether one reaches other octaves,
    /// so it is shown unless both readings are right without it.
    pub fn needed(&mut self, (letter, alteration, octave): (char, i32, i32)) -> bool {
        let implied = |any_octave: bool| {
            let last = self.written.iter().rfind(|&&(l, _, o)| l == letter && (any_octave || o == octave));
            last.map_or(signature_alteration(self.signature, letter), |&(_, alteration, _)| alteration)
        };
        let is_needed = implied(true) != alteration || implied(false) != alteration;
        if is_needed {
            self.written.retain(|&(l, _, o)| (l, o) != (letter, octave));
            self.written.push((letter, alteration, octave));
        }
        is_needed
    }
}

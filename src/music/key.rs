//! Key signatures, and the tonic of a melody.

use super::Melody;

/// A church mode, as a key signature may name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are the modes' own")]
pub enum Mode {
    Lydian,
    Major,
    Mixolydian,
    Dorian,
    Minor,
    Phrygian,
    Locrian,
}

impl Mode {
    /// Every mode, in the order of their tonics on the line of fifths.
    pub const ALL: [Self; 7] = [
        Self::Lydian,
        Self::Major,
        Self::Mixolydian,
        Self::Dorian,
        Self::Minor,
        Self::Phrygian,
        Self::Locrian,
    ];

    /// The lower-case name.
    pub fn name(self) -> &'static str {
        ["lydian", "major", "mixolydian", "dorian", "minor", "phrygian", "locrian"][self as usize]
    }

    /// How many fifths the tonic lies above that of the major key with the same signature.
    pub fn fifths_above_major(self) -> i32 {
        self as i32 - 1
    }
}

/// A key signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// The number of sharps; flats are negative.
    pub fifths: i8,
    /// The mode, where the source states one. A signature alone does not say which note is the tonic.
    pub mode: Option<Mode>,
}

impl Key {
    /// The pitch class of the tonic (C is 0), if the mode is known.
    pub fn tonic(self) -> Option<i32> {
        Some(((i32::from(self.fifths) + self.mode?.fifths_above_major()) * 7).rem_euclid(12))
    }
}

impl Melody {
    /// The pitch class of the tonic (C is 0): that of the first stated key, or else an estimate.
    pub fn tonic(&self) -> i32 {
        self.bars().iter().find_map(|bar| bar.key?.tonic()).unwrap_or_else(|| self.estimated_tonic())
    }

    /// The tonic as the notes alone suggest it.
    ///
    /// Folk tunes mostly end on their tonic, and are often neither major nor minor, so this does not
    /// match key profiles. It takes the pitch class whose triad (with either third) fills the most time,
    /// with a bonus for the final note.
    pub fn estimated_tonic(&self) -> i32 {
        let mut time = [0.0; 12];
        for note in self.notes() {
            time[note.pitch.midi() as usize % 12] += note.duration.to_f64();
        }
        let total: f64 = time.iter().sum();
        let last = self.notes().last().map_or(0, |note| note.pitch.midi() % 12);
        // Counted up from the final, so that a tie falls the same way in every transposition.
        let score = |above_last: i32| {
            let share = |semitones: i32| time[(last + above_last + semitones) as usize % 12] / total;
            let ending = if above_last == 0 { 0.2 } else { 0.0 };
            share(0) + 0.8 * share(7) + 0.6 * share(3).max(share(4)) + ending
        };
        (last + (0..12).rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)) % 12
    }
}

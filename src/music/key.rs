//! Key signatures and their modes.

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
        match self {
            Self::Lydian => "lydian",
            Self::Major => "major",
            Self::Mixolydian => "mixolydian",
            Self::Dorian => "dorian",
            Self::Minor => "minor",
            Self::Phrygian => "phrygian",
            Self::Locrian => "locrian",
        }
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

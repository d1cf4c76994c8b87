//! Pitches, with their spelling where a source gives it.

use std::fmt;
use std::str::FromStr;

use super::SyntaxError;

const LETTERS: [(char, i32); 7] = [('C', 0), ('D', 2), ('E', 4), ('F', 5), ('G', 7), ('A', 9), ('B', 11)];

/// A sounding pitch in the MIDI range. Written `F#4` when spelled and `66` when not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pitch {
    midi: u8,
    alteration: Option<i8>,
}

impl Pitch {
    /// An unspelled pitch, if `midi` is within 0 to 127.
    pub fn from_midi(midi: i32) -> Option<Self> {
        Some(Self { midi: u8::try_from(midi).ok().filter(|&midi| midi < 128)?, alteration: None })
    }

    /// A spelled pitch: a letter of either case, sharps (flats are negative, three at most) and the
    /// octave, with middle C in octave 4.
    pub fn spelled(letter: char, alteration: i32, octave: i32) -> Option<Self> {
        let (_, natural) = LETTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter))?;
        if !(-3..=3).contains(&alteration) || !(-2..=10).contains(&octave) {
            return None;
        }
        let pitch = Self::from_midi(12 * (octave + 1) + natural + alteration)?;
        Some(Self { alteration: Some(alteration as i8), ..pitch })
    }

    /// The MIDI note number.
    pub fn midi(self) -> i32 {
        self.midi.into()
    }

    /// The upper-case letter, alteration and octave, if the source spelled the pitch.
    pub fn spelling(self) -> Option<(char, i32, i32)> {
        let alteration = i32::from(self.alteration?);
        let natural = self.midi() - alteration;
        let (letter, _) = LETTERS.iter().find(|(_, class)| *class == natural.rem_euclid(12))?;
        Some((*letter, alteration, natural.div_euclid(12) - 1))
    }
}

impl fmt::Display for Pitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((letter, alteration, octave)) = self.spelling() else { return write!(f, "{}", self.midi) };
        let signs = if alteration < 0 { "bbb" } else { "###" };
        write!(f, "{letter}{}{octave}", &signs[..alteration.unsigned_abs() as usize])
    }
}

impl FromStr for Pitch {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let parse = || {
            let Some(rest) = text.strip_prefix(|c: char| c.is_ascii_alphabetic()) else {
                return Self::from_midi(text.parse().ok()?);
            };
            let sign = if rest.starts_with('b') { 'b' } else { '#' };
            let octave = rest.trim_start_matches(sign);
            let count = i32::try_from(rest.len() - octave.len()).ok()?;
            Self::spelled(
                text.chars().next()?,
                if sign == 'b' { -count } else { count },
                octave.parse().ok()?,
            )
        };
        parse().ok_or_else(|| SyntaxError::new(text, "a pitch, such as F#4 or 66"))
    }
}

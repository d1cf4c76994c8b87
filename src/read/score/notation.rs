//! The arithmetic of staff notation, which all the formats share.

use crate::music::{Key, Metre, Mode, Pitch, Quarters};
use crate::read::Error;

/// No chord has more notes than there are pitches.
pub const CHORD_NOTES: usize = 128;

/// The letters in the order in which a signature sharpens them.
const FIFTHS: &str = "FCGDAEB";

/// A time that was worked out from a file's numbers, if a melody can hold it.
#[inline]
pub fn bounded(time: Option<Quarters>) -> Result<Quarters, Error> {
    time.filter(|time| time.is_bounded()).ok_or_else(unbounded)
}

#[cold]
fn unbounded() -> Error {
    Error::over_limit("a time must be from 0 to a million quarter notes, in steps of a millionth or more")
}

/// The sum of two [`bounded`] times.
#[inline]
pub fn after(time: Quarters, length: Quarters) -> Result<Quarters, Error> {
    bounded(Some(time + length))
}

/// A length times a ratio.
#[inline]
pub fn scaled(length: Quarters, numerator: i64, denominator: i64) -> Result<Quarters, Error> {
    if denominator == 0 {
        return Err(Error::malformed("a note length is divided by zero"));
    }
    if numerator == denominator { Ok(length) } else { bounded(length.checked_scale(numerator, denominator)) }
}

/// A length with augmentation dots.
pub fn dotted(length: Quarters, dots: usize) -> Result<Quarters, Error> {
    let unit = 1 << dots.min(40);
    scaled(length, 2 * unit - 1, unit)
}

/// A spelled pitch, or the reason why there is none.
#[inline]
pub fn pitch(letter: char, alteration: i32, octave: i32) -> Result<Pitch, Error> {
    Pitch::spelled(letter, alteration, octave).ok_or_else(|| {
        Error::malformed(format!("{letter} in octave {octave}, altered by {alteration}, is not a pitch"))
    })
}

/// A time signature; the upper number may be a sum, such as `2+3`.
pub fn metre(beats: &str, unit: &str) -> Option<Metre> {
    let mut terms = beats.split('+').map(|term| term.trim_matches([' ', '(', ')']).parse::<u16>().ok());
    let beats = terms.try_fold(0_u16, |sum, term| sum.checked_add(term?))?;
    Some(Metre { beats, unit: unit.trim().parse().ok()? }).filter(|metre| metre.beats > 0 && metre.unit > 0)
}

/// The mode that a name or its first three letters stand for.
pub fn mode(name: &str) -> Option<Mode> {
    match name.get(..3)?.to_ascii_lowercase().as_str() {
        "ion" => Some(Mode::Major),
        "aeo" => Some(Mode::Minor),
        start => Mode::ALL.into_iter().find(|mode| mode.name().starts_with(start)),
    }
}

/// The place of a note on the line of fifths, with C at zero.
pub fn fifths_from_c(letter: char, alteration: i32) -> Option<i32> {
    Some(FIFTHS.find(letter.to_ascii_uppercase())? as i32 - 1 + 7 * alteration)
}

/// The letter and alteration at a place on the line of fifths.
pub fn note_at_fifths(fifths: i32) -> (char, i32) {
    (char::from(FIFTHS.as_bytes()[(fifths + 1).rem_euclid(7) as usize]), (fifths + 1).div_euclid(7))
}

/// How a signature of `fifths` sharps alters a letter.
pub fn signature_alteration(fifths: i32, letter: char) -> i32 {
    fifths_from_c(letter, 0).map_or(0, |natural| (fifths + 5 - natural).div_euclid(7))
}

/// A key signature, if there can be one with so many sharps.
pub fn key(fifths: i32, mode: Option<Mode>) -> Option<Key> {
    (-14..=14).contains(&fifths).then_some(Key { fifths: fifths as i8, mode })
}

/// The key with this tonic and mode.
pub fn key_on(letter: char, alteration: i32, mode: Mode) -> Option<Key> {
    key(fifths_from_c(letter, alteration)? - mode.fifths_above_major(), Some(mode))
}

/// The sharps that a signature gains when music moves up by `semitones`.
fn fifths_of(semitones: i32) -> i32 {
    (semitones.rem_euclid(12) * 7 + 5) % 12 - 5
}

/// The pitch that a transposing instrument sounds.
#[inline]
pub fn transposed(written: Pitch, semitones: i32) -> Result<Pitch, Error> {
    if semitones == 0 {
        return Ok(written);
    }
    let midi = written.midi().saturating_add(semitones);
    let plain =
        Pitch::from_midi(midi).ok_or_else(|| Error::malformed("a note is transposed out of range"))?;
    let spelled = written.spelling().and_then(|(letter, alteration, _)| {
        let (letter, alteration) = note_at_fifths(fifths_from_c(letter, alteration)? + fifths_of(semitones));
        Pitch::spelled(letter, alteration, (midi - alteration).div_euclid(12) - 1)
    });
    Ok(spelled.unwrap_or(plain))
}

/// The key that a transposing instrument sounds in.
#[inline]
pub fn transposed_key(written: Option<Key>, semitones: i32) -> Option<Key> {
    if semitones == 0 {
        return written;
    }
    key(i32::from(written?.fifths) + fifths_of(semitones), written?.mode)
}

//! Viewpoints: the features of a note by which melodies are mined, searched and classified.
//!
//! After Conklin and Witten's multiple viewpoint systems. Each viewpoint gives one value for each note, or
//! none where it is undefined, as an interval is on the first note. The harmonic viewpoints give one for each
//! change of chord in a [`Progression`](super::chord::Progression) instead.

mod harmony;
mod text;

use super::chord::Numeral;
use super::{Melody, Metre, Note, Quarters};

/// What a viewpoint says of one note. Fractions are packed, so compare values for equality only, and read
/// them with [`Viewpoint::show`].
pub type Value = i64;

/// Something that patterns can be sought in.
pub trait Sequence: Sync {
    /// The value of a viewpoint at each event; empty if the viewpoint does not apply.
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>>;
}

impl Sequence for Melody {
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>> {
        viewpoint.values(self)
    }
}

impl<S: Sequence + ?Sized> Sequence for &S {
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>> {
        S::values(self, viewpoint)
    }
}

impl<S: Sequence> Sequence for Option<S> {
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>> {
        self.as_ref().map_or_else(Vec::new, |sequence| sequence.values(viewpoint))
    }
}

/// A feature of a note, or of a chord.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Viewpoint {
    /// The MIDI pitch.
    Pitch,
    /// Semitones from the note before, across any rest.
    Interval,
    /// The interval as a repeat, a step (up to two semitones) or a leap, with its direction: -2 to 2.
    Step,
    /// The direction of the interval: -1, 0 or 1.
    Contour,
    /// Semitones above the [tonic](Melody::tonic), within the octave; shown as a degree such as `b3`.
    Degree,
    /// Semitones from the last note of the melody.
    FromFinal,
    /// The length in quarter notes.
    Duration,
    /// The length divided by that of the note before.
    DurationRatio,
    /// Whether the note is shorter than the one before, as long, or longer: -1, 0 or 1.
    DurationContour,
    /// Quarter notes from the downbeat.
    Position,
    /// Whether the note is on the downbeat (2), on another beat (1) or off the beat (0).
    Beat,
    /// The time signature in force.
    Metre,
    /// Whether the note starts (0) or ends (1) a phrase; undefined within one. Phrases end where the
    /// source marks them or, if it marks none, at rests.
    Phrase,
    /// Whether the note starts (0) or ends (1) the song; undefined between.
    Song,
    /// The chord's Roman [`Numeral`].
    Chord,
    /// Semitones from the tonic up to the chord's root; shown as a numeral such as `bVII`.
    Root,
    /// Semitones from the root before, the nearer way round: -5 to 6.
    RootMotion,
}

impl Viewpoint {
    /// Every viewpoint.
    pub const ALL: [Self; 17] = [
        Self::Pitch,
        Self::Interval,
        Self::Step,
        Self::Contour,
        Self::Degree,
        Self::FromFinal,
        Self::Duration,
        Self::DurationRatio,
        Self::DurationContour,
        Self::Position,
        Self::Beat,
        Self::Metre,
        Self::Phrase,
        Self::Song,
        Self::Chord,
        Self::Root,
        Self::RootMotion,
    ];

    /// Whether it describes chords, and not notes. No pattern can mix the two.
    pub fn is_harmonic(self) -> bool {
        matches!(self, Self::Chord | Self::Root | Self::RootMotion)
    }

    /// Whether a value relates a note to the one before, so that an occurrence starts a note earlier.
    pub fn looks_back(self) -> bool {
        matches!(
            self,
            Self::Interval
                | Self::Step
                | Self::Contour
                | Self::DurationRatio
                | Self::DurationContour
                | Self::RootMotion
        )
    }

    /// The value at each note of a melody.
    pub fn values(self, melody: &Melody) -> Vec<Option<Value>> {
        let notes = melody.notes();
        let midi = |note: &Note| Value::from(note.pitch.midi());
        let metric = |value: fn(Metre, Quarters) -> Option<Value>| {
            melody
                .metric_positions()
                .into_iter()
                .map(|at| at.and_then(|(metre, at)| value(metre, at)))
                .collect()
        };
        match self {
            Self::Pitch => each(notes, |note| Some(midi(note))),
            Self::Interval => pairs(notes, |before, note| Some(midi(note) - midi(before))),
            Self::Step => pairs(notes, |before, note| Some(step(midi(note) - midi(before)))),
            Self::Contour => pairs(notes, |before, note| Some((midi(note) - midi(before)).signum())),
            Self::Degree => {
                let tonic = Value::from(melody.tonic());
                each(notes, |note| Some((midi(note) - tonic).rem_euclid(12)))
            }
            Self::FromFinal => each(notes, |note| Some(midi(note) - midi(notes.last()?))),
            Self::Duration => each(notes, |note| pack(note.duration)),
            Self::DurationRatio => {
                pairs(notes, |before, note| pack(note.duration.checked_div(before.duration)?))
            }
            Self::DurationContour => {
                pairs(notes, |before, note| Some(note.duration.cmp(&before.duration) as Value))
            }
            Self::Position => metric(|_, at| pack(at)),
            Self::Beat => metric(|metre, at| {
                let on_beat = at.checked_div(metre.beat_length())?.denominator() == 1;
                Some(Value::from(on_beat) + Value::from(at == Quarters::ZERO))
            }),
            Self::Metre => metric(|metre, _| Some(Value::from(metre.beats) << 32 | Value::from(metre.unit))),
            Self::Phrase => {
                let marked = notes[..notes.len() - 1].iter().any(|note| note.ends_phrase);
                edges(notes, |note, next| if marked { note.ends_phrase } else { note.end() != next.onset })
            }
            Self::Song => edges(notes, |_, _| false),
            Self::Chord | Self::Root | Self::RootMotion => Vec::new(),
        }
    }

    /// The more general feature that a value implies: `+2` is a step up, and a step up is up.
    pub fn generalise(self, value: Value) -> Option<(Self, Value)> {
        match self {
            Self::Interval => Some((Self::Step, step(value))),
            Self::Step => Some((Self::Contour, value.signum())),
            Self::DurationRatio => {
                let (numerator, denominator) = unpack(value);
                Some((Self::DurationContour, numerator.cmp(&denominator) as Value))
            }
            Self::Song => Some((Self::Phrase, value)),
            Self::Chord => Some((Self::Root, Numeral::from_value(value)?.degree.into())),
            _ => None,
        }
    }

    /// The fraction behind a value of [`Duration`](Self::Duration), [`DurationRatio`](Self::DurationRatio)
    /// or [`Position`](Self::Position).
    pub fn fraction(value: Value) -> Option<Quarters> {
        let (numerator, denominator) = unpack(value);
        Quarters::new(numerator, denominator)
    }
}

fn each(notes: &[Note], value: impl Fn(&Note) -> Option<Value>) -> Vec<Option<Value>> {
    notes.iter().map(value).collect()
}

fn pairs(notes: &[Note], value: impl Fn(&Note, &Note) -> Option<Value>) -> Vec<Option<Value>> {
    std::iter::once(None).chain(notes.windows(2).map(|pair| value(&pair[0], &pair[1]))).collect()
}

/// Marks the first and last note of each stretch. A stretch of one note counts as an end.
fn edges(notes: &[Note], breaks: impl Fn(&Note, &Note) -> bool) -> Vec<Option<Value>> {
    let mut values = vec![None; notes.len()];
    let mut start = 0;
    for stretch in notes.chunk_by(|note, next| !breaks(note, next)) {
        values[start] = Some(0);
        start += stretch.len();
        values[start - 1] = Some(1);
    }
    // The song's start is always a phrase's start too, so that `generalise` holds.
    if notes.len() > 1 {
        values[0] = Some(0);
    }
    values
}

fn step(interval: Value) -> Value {
    interval.signum() * if interval.abs() > 2 { 2 } else { 1 }
}

fn pack(fraction: Quarters) -> Option<Value> {
    let narrow = |part: i64| i32::try_from(part).ok().map(Value::from);
    Some(narrow(fraction.numerator())? << 32 | narrow(fraction.denominator())?)
}

fn unpack(value: Value) -> (i64, i64) {
    (value >> 32, value & 0xffff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_viewpoint_reads_a_small_tune() {
        let melody: Melody =
            "D4:1 G4:3/2 A4:1/2 Bb4:1/2 r:1/2 Bb4:1 G4:2 | M3/4 K-2:minor 1 3 3".parse().unwrap();
        let expected = [
            "62 67 69 70 70 67",
            ". +5 +2 +1 0 -3",
            ". leap-up step-up step-up same leap-down",
            ". up up up same down",
            "5 1 2 b3 b3 1",
            "-5 0 +2 +3 +3 0",
            "1 3/2 1/2 1/2 1 2",
            ". 3/2 1/3 1 2 2",
            ". longer shorter same longer longer",
            "2 0 3/2 2 0 1",
            "beat downbeat offbeat beat downbeat beat",
            "3/4 3/4 3/4 3/4 3/4 3/4",
            "start . . end start end",
            "start . . . . end",
        ];
        for (viewpoint, expected) in Viewpoint::ALL.into_iter().zip(expected) {
            let values = viewpoint.values(&melody);
            let shown: Vec<_> = values.iter().map(|v| v.map_or(".".into(), |v| viewpoint.show(v))).collect();
            assert_eq!(shown.join(" "), expected, "{viewpoint}");
            for (at, value) in values.iter().enumerate().filter_map(|(at, value)| Some((at, (*value)?))) {
                assert_eq!(viewpoint.parse_value(&viewpoint.show(value)), Ok(value));
                if let Some((general, implied)) = viewpoint.generalise(value) {
                    assert_eq!(general.values(&melody)[at], Some(implied));
                }
            }
        }
    }
}

//! Viewpoints and their values as users read and type them.

use std::fmt;
use std::str::FromStr;

use super::{Value, Viewpoint, pack, unpack};
use crate::music::SyntaxError;
use crate::music::chord::{Numeral, ROOTS};

const DEGREES: [&str; 12] = ["1", "b2", "2", "b3", "3", "4", "#4", "5", "b6", "6", "b7", "7"];

impl Viewpoint {
    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pitch => "pitch",
            Self::Interval => "interval",
            Self::Step => "step",
            Self::Contour => "contour",
            Self::Degree => "degree",
            Self::FromFinal => "from-final",
            Self::Duration => "duration",
            Self::DurationRatio => "duration-ratio",
            Self::DurationContour => "duration-contour",
            Self::Position => "position",
            Self::Beat => "beat",
            Self::Metre => "metre",
            Self::Phrase => "phrase",
            Self::Song => "song",
            Self::Chord => "chord",
            Self::Root => "root",
            Self::RootMotion => "root-motion",
        }
    }

    /// How to read its values, for someone who meets a pattern.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Pitch => "A pitch is a MIDI number; 60 is middle C.",
            Self::Interval => "An interval is in semitones from the note before, in any key.",
            Self::Step => "A step is one or two semitones, and a leap is more.",
            Self::Contour => "Contour is the direction from the note before.",
            Self::Degree => {
                "A degree is a note's place above the tonic, as in a major scale; b3 is a minor third."
            }
            Self::FromFinal => "From-final is in semitones from the song's last note.",
            Self::Duration => "A duration is in quarter notes.",
            Self::DurationRatio => "A duration ratio is a note's length over that of the note before.",
            Self::DurationContour => {
                "Duration contour compares a note's length with that of the note before."
            }
            Self::Position => "A position is in quarter notes from the downbeat.",
            Self::Beat => "Beat tells the downbeat, other beats and notes between them apart.",
            Self::Metre => "Metre is the time signature in force.",
            Self::Phrase => "Phrases end where the source marks them, or else at rests.",
            Self::Song => "Song marks the first and the last note.",
            Self::Chord => "A chord is a Roman numeral from the tonic, in lower case if its third is minor.",
            Self::Root => "A root is a Roman numeral from the tonic, whatever the kind of chord.",
            Self::RootMotion => "Root motion is in semitones from the chord before; V to I is +5.",
        }
    }

    /// The words for a viewpoint with few values, and the value of the first word.
    fn words(self) -> Option<(Value, &'static [&'static str])> {
        match self {
            Self::Step => Some((-2, &["leap-down", "step-down", "same", "step-up", "leap-up"])),
            Self::Contour => Some((-1, &["down", "same", "up"])),
            Self::Degree => Some((0, &DEGREES)),
            Self::Root => Some((0, &ROOTS)),
            Self::DurationContour => Some((-1, &["shorter", "same", "longer"])),
            Self::Beat => Some((0, &["offbeat", "beat", "downbeat"])),
            Self::Phrase | Self::Song => Some((0, &["start", "end"])),
            _ => None,
        }
    }

    /// A value as users read and type it.
    pub fn show(self, value: Value) -> String {
        if let Some((first, words)) = self.words() {
            return words.get((value - first) as usize).copied().unwrap_or("?").to_owned();
        }
        match (self, unpack(value)) {
            (Self::Chord, _) => Numeral::from_value(value).map_or("?".into(), |numeral| numeral.to_string()),
            (Self::Interval | Self::FromFinal | Self::RootMotion, _) if value > 0 => format!("+{value}"),
            (Self::Interval | Self::FromFinal | Self::Pitch | Self::RootMotion, _) => value.to_string(),
            (_, (numerator, 1)) if self != Self::Metre => numerator.to_string(),
            (_, (numerator, denominator)) => format!("{numerator}/{denominator}"),
        }
    }

    /// The value that [`show`](Self::show) writes as `text`.
    pub fn parse_value(self, text: &str) -> Result<Value, SyntaxError> {
        if let Some((first, words)) = self.words() {
            let index = words.iter().position(|word| word.eq_ignore_ascii_case(text));
            let expected = || SyntaxError::new(text, format!("a {self}: use {}", words.join(", ")));
            return index.map(|index| first + index as Value).ok_or_else(expected);
        }
        let value = match self {
            Self::Chord => Some(text.parse::<Numeral>()?.value()),
            Self::Interval | Self::FromFinal | Self::Pitch | Self::RootMotion => {
                text.parse::<i8>().ok().map(Value::from)
            }
            Self::Metre => text.split_once('/').and_then(|(beats, unit)| {
                Some(Value::from(beats.parse::<u16>().ok()?) << 32 | Value::from(unit.parse::<u16>().ok()?))
            }),
            _ => text.parse().ok().and_then(pack),
        };
        value.ok_or_else(|| SyntaxError::new(text, format!("a value of the viewpoint {self}")))
    }
}

impl fmt::Display for Viewpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Viewpoint {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let name = text.trim().to_ascii_lowercase().replace(['_', ' '], "-");
        let name = match name.as_str() {
            "scale-degree" => "degree",
            "metric-position" => "position",
            "meter" => "metre",
            name => name,
        };
        Self::ALL.into_iter().find(|viewpoint| viewpoint.name() == name).ok_or_else(|| {
            SyntaxError::new(text, format!("a viewpoint: use {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

//! Pitch as it moves through a performance, and the units of sound.
//!
//! ```
//! use folkgraph::music::contour::{Cents, Contour, Frame, Hertz, Seconds};
//!
//! let a = Frame::sure(Hertz(440.0).into());
//! let contour = Contour::new(Seconds(0.5), vec![Frame::SILENT, a, a]).expect("the step is positive");
//! assert_eq!(contour.voiced().collect::<Vec<_>>(), [Cents(6900.0); 2]);
//! assert_eq!(contour.duration(), Seconds(1.5));
//! ```

use std::fmt;
use std::str::FromStr;

use super::{Pitch, SyntaxError};

/// A time or a length on the clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub struct Seconds(pub f64);

/// A stretch of a recording.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Span {
    /// Where it begins.
    pub start: Seconds,
    /// Where it stops.
    pub end: Seconds,
}

impl Span {
    /// The stretch between two times in seconds.
    pub fn new(start: f64, end: f64) -> Self {
        Self { start: Seconds(start), end: Seconds(end) }
    }

    /// How long it lasts.
    pub fn length(self) -> Seconds {
        Seconds(self.end.0 - self.start.0)
    }

    /// For how long it runs together with another.
    pub fn overlap(self, other: Self) -> Seconds {
        Seconds((self.end.0.min(other.end.0) - self.start.0.max(other.start.0)).max(0.0))
    }

    /// Whether it shares with another more than half of the shorter of the two.
    pub fn coincides_with(self, other: Self) -> bool {
        2.0 * self.overlap(other).0 > self.length().0.min(other.length().0)
    }
}

/// A frequency. Parsed from a number, perhaps followed by `Hz`, or from a note name.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, serde::Serialize)]
pub struct Hertz(pub f32);

/// A pitch as a hundred times its MIDI number, so that 440 Hz is 6,900.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Cents(pub f32);

impl Cents {
    /// The cents in an octave.
    pub const OCTAVE: f32 = 1200.0;

    /// How far this lies above `other`, folded to within half an octave either way.
    pub fn class_above(self, other: Self) -> f32 {
        let interval = self.0 - other.0;
        interval - Self::OCTAVE * (interval / Self::OCTAVE).round()
    }
}

impl From<Hertz> for Cents {
    fn from(frequency: Hertz) -> Self {
        Self(6900.0 + Self::OCTAVE * (frequency.0 / 440.0).log2())
    }
}

impl From<Cents> for Hertz {
    fn from(pitch: Cents) -> Self {
        Self(440.0 * ((pitch.0 - 6900.0) / Cents::OCTAVE).exp2())
    }
}

impl FromStr for Hertz {
    type Err = SyntaxError;

    /// A note name without an octave is taken in the octave of middle C.
    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let spelled = text.trim().replace('♯', "#").replace('♭', "b").replace(',', ".");
        let frequency = match spelled.to_lowercase().trim_end_matches("hz").trim_end().parse() {
            Ok(number) => Some(Self(number)),
            Err(_) => (spelled.parse().or_else(|_| format!("{spelled}4").parse()).ok())
                .filter(|pitch: &Pitch| pitch.spelling().is_some())
                .map(|pitch| Cents(100.0 * pitch.midi() as f32).into()),
        };
        frequency
            .filter(|frequency| (16.0..=20_000.0).contains(&frequency.0))
            .ok_or_else(|| SyntaxError::new(text, "a frequency or a note, such as 220 or F#3"))
    }
}

/// One moment of a [`Contour`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    /// The pitch; none where the sound is unvoiced or the tracker unsure.
    pub pitch: Option<Cents>,
    /// From 0 to 1; at least [`Frame::SURE`] where there is a pitch.
    pub confidence: f32,
}

impl Frame {
    /// The confidence under which a pitch is masked, as Han, Caro Repetto and Jeong mask CREPE's.
    pub const SURE: f32 = 0.8;

    /// A moment without sound.
    pub const SILENT: Self = Self { pitch: None, confidence: 0.0 };

    /// A pitch that is not in doubt.
    pub fn sure(pitch: Cents) -> Self {
        Self { pitch: Some(pitch), confidence: 1.0 }
    }
}

/// Frames at even steps, the first at time zero.
///
/// `Display` and `FromStr` give the text form that the graph holds: the step in seconds, and then each pitch
/// in whole cents, with `@` and a percentage for a confidence under 1, or `_` and a number of unvoiced frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Contour {
    step: Seconds,
    frames: Vec<Frame>,
}

impl Contour {
    /// The longest recording or contour that is read.
    pub const LONGEST: Seconds = Seconds(12.0 * 3600.0);

    /// A contour with a frame every `step`, if that is between a tenth of a millisecond and a second.
    pub fn new(step: Seconds, frames: Vec<Frame>) -> Option<Self> {
        (1e-4..=1.0).contains(&step.0).then_some(Self { step, frames })
    }

    /// A contour with `rate` frames a second.
    pub fn at_rate(rate: u8, frames: Vec<Frame>) -> Self {
        Self { step: Seconds(1.0 / f64::from(rate.max(1))), frames }
    }

    /// The time from one frame to the next.
    pub fn step(&self) -> Seconds {
        self.step
    }

    /// The frames in order.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The time of the frame at `index`.
    pub fn time(&self, index: usize) -> Seconds {
        Seconds(index as f64 * self.step.0)
    }

    /// The number of frames nearest to `length`, which is also the index of the frame at that time.
    pub fn frames_in(&self, length: Seconds) -> usize {
        (length.0 / self.step.0).round() as usize
    }

    /// How long it lasts.
    pub fn duration(&self) -> Seconds {
        self.time(self.frames.len())
    }

    /// The pitches of the frames that have one.
    pub fn voiced(&self) -> impl DoubleEndedIterator<Item = Cents> + Clone {
        self.frames.iter().filter_map(|frame| frame.pitch)
    }

    /// The part within `span`, with its clock starting again from zero.
    pub fn excerpt(&self, span: Span) -> Self {
        let end = self.frames_in(span.end).min(self.frames.len());
        Self { step: self.step, frames: self.frames[self.frames_in(span.start).min(end)..end].to_vec() }
    }

    /// The nearest frame at each of `rate` moments a second. Interpolating would invent pitches in leaps.
    pub fn resampled(&self, rate: u8) -> Self {
        let mut resampled = Self::at_rate(rate, Vec::new());
        while let Some(&frame) = self.frames.get(self.frames_in(resampled.duration())) {
            resampled.frames.push(frame);
        }
        resampled
    }
}

impl fmt::Display for Contour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.step.0)?;
        for run in self.frames.chunk_by(|a, b| a.pitch.is_none() && b.pitch.is_none()) {
            match (run[0].pitch, (100.0 * run[0].confidence).round() as u8) {
                (None, _) => write!(f, " _{}", run.len())?,
                (Some(Cents(pitch)), 100..) => write!(f, " {}", pitch.round() as i32)?,
                (Some(Cents(pitch)), percent) => write!(f, " {}@{percent}", pitch.round() as i32)?,
            }
        }
        Ok(())
    }
}

impl FromStr for Contour {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        /// The longest recording at 500 frames a second.
        const MOST: usize = 500 * Contour::LONGEST.0 as usize;
        let fault = |word: &str| SyntaxError::new(word, "part of a contour, such as 0.05 6900 6910@93 _4");
        let run = |word: &str| {
            if let Some(count) = word.strip_prefix('_') {
                return Some((Frame::SILENT, count.parse().ok()?));
            }
            let (pitch, percent) = word.split_once('@').unwrap_or((word, "100"));
            let confidence = f32::from(percent.parse::<u8>().ok()?.min(100)) / 100.0;
            Some((Frame { pitch: Some(Cents(pitch.parse::<i16>().ok()?.into())), confidence }, 1))
        };
        let mut words = text.split_ascii_whitespace();
        let step = words.next().unwrap_or_default();
        let mut frames = Vec::new();
        for word in words {
            let (frame, count) =
                run(word).filter(|(_, count)| *count <= MOST - frames.len()).ok_or_else(|| fault(word))?;
            frames.resize(frames.len() + count, frame);
        }
        let fits = |contour: &Self| contour.duration().0 <= Self::LONGEST.0 + 1.0;
        step.parse()
            .ok()
            .and_then(|step| Self::new(Seconds(step), frames))
            .filter(fits)
            .ok_or_else(|| fault(step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_form_reads_back() {
        let text = "0.05 _2 6900 6910@93 _1";
        let contour: Contour = text.parse().unwrap();
        assert_eq!((contour.frames().len(), contour.to_string()), (5, text.into()));
        assert_eq!(contour.frames()[3], Frame { pitch: Some(Cents(6910.0)), confidence: 0.93 });
        assert!(
            ["", "0 6900", "0.05 A4", "0.05 _99999999999"]
                .iter()
                .all(|text| text.parse::<Contour>().is_err())
        );
    }

    #[test]
    fn frequencies_are_numbers_or_note_names() {
        for (text, expected) in
            [("220", 220.0), ("116,9 Hz", 116.9), ("A3", 220.0), ("a", 440.0), ("B♭", 466.16)]
        {
            assert!((text.parse::<Hertz>().unwrap().0 - expected).abs() < 0.01, "{text}");
        }
        for text in ["", "0", "-220", "NaN", "inf", "H2", "?"] {
            assert!(text.parse::<Hertz>().is_err(), "{text}");
        }
    }

    #[test]
    fn excerpts_and_resampling_keep_the_clock() {
        let contour = Contour::at_rate(100, (0..300).map(|i| Frame::sure(Cents(i as f32))).collect());
        let part = contour.excerpt(Span::new(2.0, 9.0)).resampled(4);
        assert_eq!(part.voiced().collect::<Vec<_>>(), [200.0, 225.0, 250.0, 275.0].map(Cents));
        assert!(contour.excerpt(Span::new(5.0, 9.0)).frames().is_empty());
    }
}

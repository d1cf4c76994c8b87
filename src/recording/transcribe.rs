//! Notes from a pitch contour.
//!
//! [`notes`] gives them on the clock, and [`melody`] rounds those to semitones and note values.
//!
//! As in Tony (Mauch and others, 2015), a hidden Markov model has a state for each third of a semitone, and
//! a dip in loudness parts repeated notes. Here one shared state stands for every change of note, so the
//! cost is linear in the range, and a frame counts for less the faster its pitch moves, so that a scoop or
//! a slide does not become a note.
//!
//! ```
//! use folkgraph::music::contour::{Cents, Contour, Frame};
//! use folkgraph::recording::transcribe;
//!
//! let frames = [6020.0, 6420.0, 6720.0, 6720.0].map(|cents| [Frame::sure(Cents(cents)); 50]).concat();
//! let notes = transcribe::notes(&Contour::at_rate(100, frames).into());
//! let melody = transcribe::melody(&notes).expect("there are notes");
//! assert_eq!(melody.notes().iter().map(|note| note.pitch.midi()).collect::<Vec<_>>(), [60, 64, 67]);
//! ```

use std::f32::consts::TAU;
use std::ops::Range;

use super::pitch::Track;
use super::vector::{argmax, around, greatest, quantile};
use crate::music::contour::{Cents, Seconds, Span};
use crate::music::{Melody, Note, Pitch, Quarters};
use crate::stats::viterbi::{Trellis, decode};

/// A note as it was performed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimedNote {
    /// When it sounds.
    pub span: Span,
    /// Its median pitch, not rounded.
    pub pitch: Cents,
}

/// The notes of a track, in order and without overlap.
pub fn notes(track: &Track) -> Vec<TimedNote> {
    /// A shorter sound on its own is a consonant or a click.
    const SHORTEST: Seconds = Seconds(0.06);
    /// An unbroken sound is decoded in parts of this length, which bounds memory.
    const LONGEST: Seconds = Seconds(300.0);
    let contour = &track.contour;
    let runs = contour.frames().chunk_by(|a, b| a.pitch.is_some() == b.pitch.is_some());
    let (mut notes, mut start) = (Vec::new(), 0);
    for run in runs.flat_map(|run| run.chunks(contour.frames_in(LONGEST))) {
        let pitches: Vec<f32> = run.iter().filter_map(|frame| Some(frame.pitch?.0)).collect();
        if pitches.len() >= contour.frames_in(SHORTEST).max(1) {
            let levels = track.levels.get(start..start + run.len()).unwrap_or_default();
            notes.extend(Phrase::new(&pitches, levels, contour.step()).notes().map(|(frames, pitch)| {
                let span =
                    Span { start: contour.time(start + frames.start), end: contour.time(start + frames.end) };
                TimedNote { span, pitch }
            }));
        }
        start += run.len();
    }
    notes
}

/// An unbroken run of voiced frames. State 0 is a change of note, and the others are pitches.
struct Phrase<'a> {
    pitches: &'a [f32],
    lowest: f32,
    highest: f32,
    /// How much each frame counts; a steady hundredth of a second counts 1.
    weights: Vec<f32>,
    /// The cost of changing note at each frame, which a dip in loudness makes negative.
    changes: Vec<f32>,
}

impl<'a> Phrase<'a> {
    const GRID: f32 = 100.0 / 3.0;
    /// The most that a frame costs, however far it is from its note; it costs 1 at a semitone.
    const STRAY: f32 = 2.0;
    const CHANGE: f32 = 5.5;
    /// The speed in cents a second at which a frame counts half.
    const GLIDE: f32 = 1200.0;
    /// The dip in decibels that parts two notes of one pitch.
    const DIP: f32 = 3.5;

    fn new(pitches: &'a [f32], levels: &[f32], Seconds(step): Seconds) -> Self {
        let step = step as f32;
        let weight = |index| {
            let near = around(pitches, index, 1, 1);
            let speed = (near[near.len() - 1] - near[0]) / (2.0 * step);
            100.0 * step / (1.0 + (speed / Self::GLIDE).powi(2))
        };
        let change = |index| Self::CHANGE * (1.0 - dip(levels, index, (0.1 / step) as usize) / Self::DIP);
        Self {
            pitches,
            lowest: quantile(pitches.iter().copied(), 0.0),
            highest: greatest(pitches),
            weights: (0..pitches.len()).map(weight).collect(),
            changes: (0..pitches.len()).map(change).collect(),
        }
    }

    /// The frames and pitch of each note. A note begins where the change to it does.
    fn notes(&self) -> impl Iterator<Item = (Range<usize>, Cents)> {
        let path = decode(self).unwrap_or_default();
        let changes = path.stays.into_iter().filter(|stay| stay.state == 0).map(|stay| stay.steps.start);
        let mut notes: Vec<Range<usize>> = Vec::new();
        for end in changes.chain([self.pitches.len()]) {
            let next = notes.last().map_or(0, |last| last.end)..end;
            match notes.last_mut() {
                Some(last) if self.is_scoop(last.clone(), next.clone()) => last.end = end,
                _ => notes.push(next),
            }
        }
        notes.into_iter().map(|frames| (frames.clone(), self.steady_pitch(frames)))
    }

    /// Whether `first` is only the way into `second`: freshly attacked, brief, and slurred up to it.
    fn is_scoop(&self, first: Range<usize>, second: Range<usize>) -> bool {
        let is_attack = |index: usize| index == 0 || self.changes[index] < 0.0;
        let steadiness: f32 = self.weights[first.clone()].iter().sum();
        let is_brief = steadiness < 12.0 && 5 * first.len() < 4 * second.len();
        is_attack(first.start)
            && !is_attack(second.start)
            && is_brief
            && (0.0..300.0).contains(&(self.steady_pitch(second).0 - self.steady_pitch(first).0))
    }

    /// The median pitch of the frames, leaving out the opening, where a singer is still finding the note.
    fn steady_pitch(&self, frames: Range<usize>) -> Cents {
        Cents(quantile(self.pitches[frames.start + frames.len() / 5..frames.end].iter().copied(), 0.5))
    }
}

impl Trellis for Phrase<'_> {
    fn steps(&self) -> usize {
        self.pitches.len()
    }

    fn states(&self) -> usize {
        2 + ((self.highest - self.lowest) / Self::GRID).ceil() as usize
    }

    fn arrivals(&self, _: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
        let (sources, stride) = if state == 0 { (1..self.states(), 1) } else { (0..state + 1, state) };
        sources.step_by(stride).map(|from| (from, 0.0))
    }

    fn stay(&self, state: usize, Range { start, .. }: Range<usize>) -> f64 {
        let cost = match state.checked_sub(1) {
            // Of frames that are alike, the one that moves fastest is where the note changes.
            None => self.changes[start] + 0.3 * self.weights[start],
            Some(index) => {
                let semitones = (self.pitches[start] - self.lowest - Self::GRID * index as f32) / 100.0;
                self.weights[start] * (semitones * semitones).min(Self::STRAY)
            }
        };
        -f64::from(cost)
    }

    fn start(&self, state: usize) -> f64 {
        if state == 0 { f64::NEG_INFINITY } else { 0.0 }
    }

    fn finish(&self, state: usize) -> f64 {
        self.start(state)
    }
}

/// How far the level at `index` lies under the peaks within `reach` on both sides, if it is a trough.
fn dip(levels: &[f32], index: usize, reach: usize) -> f32 {
    match levels.get(index) {
        Some(&level) if around(levels, index, reach / 2, reach / 2).iter().all(|&other| other >= level) => {
            greatest(around(levels, index, reach, 0)).min(greatest(around(levels, index, 0, reach))) - level
        }
        _ => 0.0,
    }
}

/// The notes in semitones and note values, without bars; `None` if there are none.
///
/// The commonest time from onset to onset becomes a quaver or a crotchet, and each such time is rounded on
/// its own, so that a free tempo does no lasting harm.
pub fn melody(notes: &[TimedNote]) -> Option<Melody> {
    let next_starts = notes.iter().skip(1).map(|next| next.span.start).chain([notes.last()?.span.end]);
    let gaps: Vec<f32> =
        notes.iter().zip(next_starts).map(|(note, next)| (next.0 - note.span.start.0) as f32).collect();
    let pulse = commonest(&gaps);
    let semiquaver = pulse / if pulse < 0.4 { 2.0 } else { 4.0 };
    let mut written = Vec::with_capacity(notes.len());
    let mut onset = Quarters::ZERO;
    for ((note, gap), pitch) in notes.iter().zip(gaps).zip(semitones(notes)) {
        let (step, length) = (note_value(gap / semiquaver)?, note.span.length().0 as f32);
        let breathes = gap - length > 0.25;
        let duration = if breathes { note_value(length / semiquaver)?.min(step) } else { step };
        written.push(Note {
            onset,
            duration,
            pitch: Pitch::from_midi(pitch.clamp(0, 127))?,
            ends_phrase: breathes,
        });
        onset += step;
    }
    Melody::new(written, Vec::new(), onset)
}

/// The length that most others are near, in ratio.
fn commonest(lengths: &[f32]) -> f32 {
    let options: Vec<f32> = (0..60).map(|index| 0.1 * 1.05_f32.powi(index)).collect();
    let support =
        |option: &f32| lengths.iter().map(|length| (-((length / option).ln() / 0.15).powi(2)).exp()).sum();
    options[argmax(options.iter().map(support))]
}

/// The ordinary note value nearest to a number of semiquavers.
fn note_value(semiquavers: f32) -> Option<Quarters> {
    let unit = match semiquavers {
        ..4.0 => 1.0,
        ..8.0 => 2.0,
        _ => 4.0,
    };
    Quarters::new(((semiquavers / unit).round().max(1.0) * unit) as i64, 4)
}

/// Each note's MIDI number, against the tuning of the notes around it, since unaccompanied singers drift.
fn semitones(notes: &[TimedNote]) -> impl Iterator<Item = i32> {
    const REACH: usize = 20;
    let mut tuning = 0.0_f32;
    notes.iter().enumerate().map(move |(index, note)| {
        let (sine, cosine) =
            around(notes, index, REACH, REACH).iter().fold((0.0, 0.0), |(sine, cosine), note| {
                let (angle, weight) = (TAU * note.pitch.0 / 100.0, note.span.length().0.min(1.0) as f32);
                (sine + weight * angle.sin(), cosine + weight * angle.cos())
            });
        let change = f32::atan2(sine, cosine) / TAU - tuning;
        tuning += change - change.round();
        (note.pitch.0 / 100.0 - tuning).round() as i32
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::synthetic::{heard, sound, sung};

    const TUNE: [(f32, f32); 7] =
        [(60.0, 0.5), (62.0, 0.25), (63.0, 0.25), (67.0, 1.0), (0.0, 0.5), (65.0, 0.5), (60.0, 0.5)];

    #[test]
    fn a_tune_with_vibrato_comes_back_from_sound() {
        let found = notes(&heard(&sound(&sung(&TUNE, 40.0), &[1.0, 0.5, 0.3])));
        assert_eq!(found.len(), 6, "{found:?}");
        for (note, onset) in found.iter().zip([0.0, 0.5, 0.75, 1.0, 2.5, 3.0]) {
            assert!((note.span.start.0 - onset).abs() < 0.05, "{note:?}");
        }
        let written = melody(&found).unwrap();
        let rows: Vec<_> =
            written.notes().iter().map(|note| (note.pitch.midi(), note.duration.to_f64())).collect();
        assert_eq!(rows, [(60, 1.0), (62, 0.5), (63, 0.5), (67, 2.0), (65, 1.0), (60, 1.0)]);
    }

    #[test]
    fn a_wide_vibrato_is_one_note_and_a_dip_in_loudness_makes_two() {
        assert_eq!(notes(&sung(&[(60.0, 2.0)], 100.0).into()).len(), 1);
        let mut samples = sound(&sung(&[(60.0, 1.0)], 20.0), &[1.0, 0.5]);
        samples[7600..8400].iter_mut().for_each(|sample| *sample *= 0.3);
        let found = notes(&heard(&samples));
        assert!(found.len() == 2 && (found[1].span.start.0 - 0.5).abs() < 0.03, "{found:?}");
    }

    #[test]
    fn a_singer_who_sinks_a_semitone_keeps_the_intervals() {
        let tune: Vec<_> = (0..120).map(|i| ([60.0, 64.0, 67.0][i % 3] - i as f32 / 100.0, 0.3)).collect();
        let written = melody(&notes(&sung(&tune, 0.0).into())).unwrap();
        assert!(written.notes().iter().map(|note| note.pitch.midi()).eq([60, 64, 67].repeat(40)));
        assert_eq!(melody(&[]), None);
    }
}

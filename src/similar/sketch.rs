//! A melody reduced to the bytes that search and alignment compare, free of its key and its unit of time.

use std::collections::BTreeSet;

use super::track::Track;
use crate::music::{Melody, Note, Quarters};

/// Only this many notes are aligned, so that a score fits sixteen bits. Search sees all the notes.
pub(super) const ALIGNED_NOTES: usize = 480;

/// A semitone, in the units of the first feature.
pub(super) const SEMITONE: u8 = 8;

/// The number of features of a note.
pub(super) const FEATURES: usize = 7;

/// The pitch, length, metric weight, interval before, interval after, change of length and following rest
/// of a note. Each is scaled by its weight, so that a difference is a cost. The weights were chosen on
/// thirteen of the 26 Meertens tune families.
pub(super) type Features = [u8; FEATURES];

/// The most that a difference in each feature can cost.
pub(super) const COST_LIMITS: Features = [48, 40, 16, 12, 4, 6, 4];

/// The share of the time that is spent on each pitch around the mean, in 255ths.
pub(super) type Pitches = [u8; 32];

/// A summary of a whole melody. Melodies that align well have outlines that differ little.
pub(super) type Outline = [u8; 64];

/// What an index keeps of one melody.
#[derive(Debug, Clone)]
pub struct Sketch {
    pub(super) notes: Vec<Features>,
    pub(super) pitches: Pitches,
    pub(super) outline: Outline,
    pub(super) tracks: [Vec<u8>; 3],
}

/// A melody ready for alignment, borrowed from a [`Sketch`] or an index.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub(super) notes: &'a [Features],
    pub(super) pitches: &'a Pitches,
    pub(super) outline: &'a Outline,
}

impl Sketch {
    /// The sketch of a melody.
    pub fn of(melody: &Melody) -> Self {
        let notes = &melody.notes()[..melody.notes().len().min(ALIGNED_NOTES)];
        let spans = spans(notes);
        let count = notes.len() as i32;
        let centre = (notes.iter().map(|note| note.pitch.midi()).sum::<i32>() + count / 2) / count;
        let heights: Vec<_> =
            notes.iter().map(|note| (note.pitch.midi() - centre).clamp(-15, 15) + 16).collect();
        let lengths: Vec<_> = spans.iter().map(|span| span.log2()).collect();
        let usual_length = lengths.iter().sum::<f64>() / f64::from(count);
        let accents = accents(melody, &spans);

        let features = |at: usize| {
            let (before, after) = (at.saturating_sub(1), (at + 1).min(notes.len() - 1));
            let change = lengths[at] - lengths[before];
            [
                heights[at] as u8 * SEMITONE,
                (128.0 + 20.0 * (lengths[at] - usual_length)).round() as u8,
                8 * accents[at],
                (128 + 3 * (heights[at] - heights[before])) as u8,
                (128 + heights[after] - heights[at]) as u8,
                3 * (u8::from(change > -0.01) + u8::from(change > 0.01)),
                4 * u8::from(after == at || spans[at] > notes[at].duration.to_f64() + 1e-6),
            ]
        };
        let notes: Vec<_> = (0..notes.len()).map(features).collect();
        let total: f64 = spans.iter().sum();
        let mut time = [0.0; 32];
        heights.iter().zip(&spans).for_each(|(&height, span)| time[height as usize] += span / total);
        Self {
            outline: outline(&notes),
            notes,
            pitches: time.map(|share| (255.0 * share).round() as u8),
            tracks: Track::ALL.map(|track| track.symbols(melody)),
        }
    }

    /// The part that alignment uses.
    pub fn line(&self) -> Line<'_> {
        Line { notes: &self.notes, pitches: &self.pitches, outline: &self.outline }
    }
}

/// The time from each note to the next, which unlike its length does not depend on how breaths are written.
fn spans(notes: &[Note]) -> Vec<f64> {
    let between = notes.windows(2).map(|pair| pair[1].onset.to_f64() - pair[0].onset.to_f64());
    between.chain(notes.last().map(|note| note.duration.to_f64())).collect()
}

/// Two for each note on a downbeat, one on another beat, and otherwise zero.
///
/// MIDI files often start an upbeat on the first bar line. So where a melody seems to start on a downbeat,
/// the bar lines are moved to wherever they put the most time on strong beats.
fn accents(melody: &Melody, spans: &[f64]) -> Vec<u8> {
    let ticks = |time: Quarters| (time.to_f64() * 96.0).round() as i64;
    let places: Vec<_> = (melody.metric_positions().into_iter().take(spans.len()))
        .map(|at| at.map(|(metre, at)| [at, metre.beat_length(), metre.bar_length()].map(ticks)))
        .collect();
    let accents = |phase: i64| {
        places.iter().map(move |place| {
            place.map_or(1, |[at, beat, bar]| {
                u8::from((at - phase) % beat.max(1) == 0) + u8::from((at - phase) % bar.max(1) == 0)
            })
        })
    };
    let may_be_shifted = places[0].is_some_and(|[at, ..]| at == 0);
    let phases: BTreeSet<_> =
        places.iter().flatten().filter(|_| may_be_shifted).map(|[at, ..]| *at).collect();
    let fit = |phase| accents(phase).zip(spans).map(|(accent, span)| f64::from(accent) * span).sum::<f64>();
    let best = phases.into_iter().rev().map(|phase| (phase, fit(phase))).max_by(|a, b| a.1.total_cmp(&b.1));
    accents(best.map_or(0, |(phase, _)| phase)).collect()
}

/// The pitch and length through the melody, how common each interval and length is, and the number of notes.
fn outline(notes: &[Features]) -> Outline {
    let count = notes.len();
    let mean = |notes: &[Features], feature: usize| {
        notes.iter().map(|note| f32::from(note[feature])).sum::<f32>() / notes.len() as f32
    };
    let course = |feature: usize, parts: usize, weight: f32| {
        let overall = mean(notes, feature);
        (0..parts).map(move |part| {
            let start = part * count / parts;
            let stretch = &notes[start..((part + 1) * count / parts).max(start + 1)];
            128.0 + weight * (mean(stretch, feature) - overall)
        })
    };
    let shares = |feature: usize, step: i32, reach: i32, weight: f32| {
        let bin = move |note: &Features| ((i32::from(note[feature]) - 128) / step).clamp(-reach, reach);
        (-reach..=reach).map(move |wanted| {
            weight * notes.iter().filter(|note| bin(note) == wanted).count() as f32 / count as f32
        })
    };
    let values = (course(0, 28, 1.0).chain(course(1, 16, 0.7)))
        .chain(shares(3, 3, 5, 250.0))
        .chain(shares(1, 12, 2, 100.0))
        .chain([28.0 * (count as f32).log2(); 4]);
    let mut outline = [0; 64];
    outline.iter_mut().zip(values).for_each(|(byte, value)| *byte = value.round() as u8);
    outline
}

/// The sum of the differences between two rows of bytes.
#[inline(always)]
pub(super) fn distance<const N: usize>(a: &[u8; N], b: &[u8; N]) -> u32 {
    // In this form the compiler finds the one instruction that does it all.
    a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).unsigned_abs()).sum()
}

//! Global features: numbers that describe a whole melody.
//!
//! They are of the kinds that McKay and Fujinaga (2004) list for pitch, melody and rhythm. Those for texture,
//! dynamics and instruments say nothing of a single line, and measures of repetition and shape stand instead.

use rustc_hash::FxHashSet;

use super::melodic::Columns;
use super::tokens::token;
use crate::music::{Melody, Viewpoint};
use crate::stats::vector::mean;

/// The features of a melody, always the same number of them.
pub(super) fn features(melody: &Melody, columns: &Columns) -> Vec<f32> {
    let pitches: Vec<_> = melody.notes().iter().map(|note| note.pitch.midi() as f32).collect();
    let lengths: Vec<_> = melody.notes().iter().map(|note| note.duration.to_f64() as f32).collect();
    [
        pitch(melody, &pitches, &lengths),
        motion(&pitches),
        rhythm(melody, &lengths),
        metre(melody, columns),
        variety(columns),
    ]
    .concat()
}

fn pitch(melody: &Melody, pitches: &[f32], lengths: &[f32]) -> Vec<f32> {
    let ((low, high), centre) = (range(pitches), mean(pitches));
    let (last, tonic) = (pitches[pitches.len() - 1], melody.tonic() as f32);
    let place =
        |pitch: f32| pitches.iter().position(|&it| it == pitch).unwrap_or(0) as f32 / pitches.len() as f32;
    let timed = |value: &dyn Fn(f32) -> f32, from, to| {
        histogram(pitches.iter().zip(lengths).map(|(&pitch, &length)| (value(pitch), length)), from, to)
    };
    [
        vec![centre, low, high, last, high - low, deviation(pitches), place(high), place(low)],
        vec![pitches[0] - last, high - last, last - low, centre - last],
        timed(&|pitch| pitch - last, -7, 12),
        timed(&|pitch| (pitch - tonic).rem_euclid(12.0), 0, 11),
        course(pitches),
    ]
    .concat()
}

fn motion(pitches: &[f32]) -> Vec<f32> {
    let intervals: Vec<_> = pitches.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let sizes: Vec<_> = intervals.iter().map(|interval| interval.abs()).collect();
    let mut features = histogram(intervals.iter().map(|&interval| (interval, 1.0)), -8, 8);
    features.extend([
        mean(&sizes),
        sizes.iter().copied().fold(0.0, f32::max),
        share(intervals.iter(), |&interval| interval > 0.0),
        share(intervals.iter(), |&interval| interval < 0.0),
        share(intervals.windows(2), |pair| pair[0] * pair[1] < 0.0),
    ]);
    features
}

fn rhythm(melody: &Melody, lengths: &[f32]) -> Vec<f32> {
    let logs: Vec<_> = lengths.iter().map(|length| length.log2()).collect();
    let ((shortest, longest), usual) = (range(&logs), mean(&logs));
    let (notes, time, bars) =
        (logs.len() as f32, melody.end().to_f64() as f32, melody.bars().len().max(1) as f32);
    let changes: Vec<_> = logs.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let written = melody.notes().iter().map(|note| note.duration);
    [
        [notes, time, bars, notes / bars, notes / time, time / bars].map(f32::ln).into(),
        vec![usual, deviation(&logs), shortest, longest, logs[0] - usual, logs[logs.len() - 1] - usual],
        vec![
            mean(&changes),
            share(logs.windows(2), |pair| pair[0] == pair[1]),
            lengths.iter().sum::<f32>() / time,
            share(written.clone(), |length| length.denominator() % 3 == 0),
            share(written, |length| length.numerator() % 3 == 0),
        ],
        histogram(logs.iter().map(|log| (2.0 * log, 1.0)), -5, 4),
        course(&logs),
    ]
    .concat()
}

fn metre(melody: &Melody, columns: &Columns) -> Vec<f32> {
    let bars = melody.bars();
    let beats = columns.values(Viewpoint::Beat);
    let metres = bars.iter().map(|bar| bar.metre.map_or((0, 0), |metre| (metre.beats, metre.unit)));
    let of_beats = |wanted: &[u16]| share(metres.clone(), |(beats, _)| wanted.contains(&beats));
    let mut features: Vec<_> = [&[0][..], &[2], &[3], &[4], &[6, 12], &[9], &[5, 7]].map(of_beats).into();
    features.extend([
        share(metres.clone(), |(_, unit)| unit == 8),
        share(bars.windows(2), |pair| pair[0].metre != pair[1].metre),
        share(beats.iter(), |&beat| beat == Some(0)),
        share(beats.iter(), |&beat| beat == Some(2)),
        f32::from(beats[0] == Some(2)),
    ]);
    features
}

/// How many different runs the melody has: outright, and as a share of all its runs.
fn variety(columns: &Columns) -> Vec<f32> {
    use Viewpoint::{Contour, Degree, Duration, Metre, Pitch};
    let distinct = |(viewpoint, run): (Viewpoint, usize)| {
        let values = columns.linked(&[viewpoint]);
        let runs: FxHashSet<_> = values.windows(run).map(|run| token(run.iter().copied())).collect();
        (runs.len().max(1) as f32, values.windows(run).len().max(1) as f32)
    };
    let counts =
        [(Pitch, 1), (Degree, 1), (Duration, 1), (Metre, 1), (Pitch, 3), (Duration, 4)].map(distinct);
    let shares = [(Pitch, 3), (Pitch, 6), (Duration, 4), (Duration, 8), (Contour, 5)].map(distinct);
    counts.iter().map(|(count, _)| count.ln()).chain(shares.map(|(count, all)| count / all)).collect()
}

/// The square root of each whole value's share of the weight. The outer bins take what lies beyond them.
fn histogram(weighted: impl Iterator<Item = (f32, f32)>, from: i32, to: i32) -> Vec<f32> {
    let mut bins = vec![0.0; (to - from + 1) as usize];
    weighted
        .for_each(|(value, weight)| bins[((value.round() as i32).clamp(from, to) - from) as usize] += weight);
    let total = bins.iter().sum::<f32>().max(1e-9);
    bins.iter().map(|weight| (weight / total).sqrt()).collect()
}

/// How far each eighth of the melody lies above the whole.
fn course(values: &[f32]) -> Vec<f32> {
    let (overall, edge) = (mean(values), |part: usize| part * values.len() / 8);
    (0..8).map(|part| mean(&values[edge(part)..edge(part + 1).max(edge(part) + 1)]) - overall).collect()
}

pub(super) fn deviation(values: &[f32]) -> f32 {
    let centre = mean(values);
    let squares: Vec<_> = values.iter().map(|value| (value - centre).powi(2)).collect();
    mean(&squares).sqrt()
}

fn share<T>(items: impl Iterator<Item = T>, holds: impl Fn(T) -> bool) -> f32 {
    let (held, all) = items.fold((0, 0), |(held, all), item| (held + usize::from(holds(item)), all + 1));
    held as f32 / all.max(1) as f32
}

fn range(values: &[f32]) -> (f32, f32) {
    values.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)))
}

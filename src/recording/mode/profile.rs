//! What a performance does with its scale, as one long vector.
//!
//! A histogram of pitch gives only the scale, and many modes share one. They differ in where a melody opens
//! and closes, and in how it moves. The histograms of pitch against later pitch are the time-delayed melody
//! surfaces of Gulati and others (2016).

use super::histogram::{classes, pairs, shares};
use crate::music::contour::{Cents, Contour};
use crate::recording::vector::{around, greatest, least, mean, normalise, quantile};

/// The bins on each side of a two-dimensional histogram.
const SIDE: usize = 36;

/// The profile of a contour at [`super::RATE`]. Its parts are roots of shares, so that distance between two
/// profiles is close to Hellinger's; the weights give the parts similar spreads.
pub(super) fn of(contour: &Contour, tonic: Cents) -> Vec<f32> {
    let pitches: Vec<f32> = contour.voiced().map(|pitch| pitch.0 - tonic.0).collect();
    let line: Vec<f32> = (0..pitches.len())
        .map(|index| quantile(around(&pitches, index, 2, 2).iter().copied(), 0.5))
        .collect();
    let notes = notes(&line);
    let fading = |index: usize, share: f32| (-(index as f32) / (share * pitches.len() as f32)).exp();
    let opening =
        |share| classes(pitches.iter().zip(0..).map(|(&pitch, at)| (pitch, fading(at, share))), 80, 14.0);
    let close = classes(pitches.iter().rev().zip(0..).map(|(&pitch, at)| (pitch, fading(at, 0.1))), 60, 18.0);
    let later =
        |values: &[f32], lag| pairs(values.iter().copied().zip(values.iter().copied().skip(lag)), SIDE, 16.0);
    let ranges =
        (0..line.len()).map(|index| around(&line, index, 10, 10)).map(|near| (least(near), greatest(near)));
    let middle = quantile(line.iter().copied(), 0.5);

    let parts = [
        (opening(0.04), 0.35, 0.49),
        (opening(0.15), 0.35, 0.92),
        (opening(0.4), 0.35, 0.74),
        (close, 0.35, 0.76),
        (later(&pitches, 11), 0.5, 0.42),
        (later(&notes, 1), 0.5, 0.32),
        (later(&notes, 2), 0.5, 0.33),
        (pairs(ranges, SIDE, 16.0), 0.5, 0.33),
        (by_register(&line, |at| ((line[at] - middle) / 600.0, fading(at, 0.2))), 0.5, 0.46),
        (by_register(&line, |at| ((line[at] - mean(around(&line, at, 96, 95))) / 400.0, 1.0)), 0.5, 0.54),
        (figures(&notes), 0.5, 0.22),
    ];
    let scaled = |(shares, power, weight): (Vec<f32>, f32, f32)| {
        let mut roots: Vec<f32> =
            shares.iter().map(|share| if power == 0.5 { share.sqrt() } else { share.powf(power) }).collect();
        normalise(&mut roots);
        roots.into_iter().map(move |root| weight * root)
    };
    parts.into_iter().flat_map(scaled).collect()
}

/// The cents that the pitch moves in a frame, around `index`.
pub(super) fn speed(pitches: &[f32], index: usize) -> f32 {
    let near = around(pitches, index, 1, 1);
    (near[near.len() - 1] - near[0]).abs() / 2.0
}

/// The pitches on which the line comes to rest, without repetitions.
fn notes(line: &[f32]) -> Vec<f32> {
    let steady: Vec<f32> =
        (0..line.len()).filter(|&index| speed(line, index) < 12.0).map(|index| line[index]).collect();
    steady.chunk_by(|a, b| (a - b).abs() <= 60.0).map(|note| note[note.len() / 2]).collect()
}

/// One histogram of the frames that lie high and one of those that lie low, which keeps the octave without
/// trusting it. `place` gives a frame's height, from -1 to 1, and its weight.
fn by_register(line: &[f32], place: impl Fn(usize) -> (f32, f32)) -> Vec<f32> {
    let places: Vec<_> = (0..line.len()).map(place).collect();
    let half = |side: f32| {
        let weights =
            places.iter().map(move |(height, weight)| weight * (1.0 + side * height.clamp(-1.0, 1.0)));
        let total: f32 = weights.clone().sum();
        classes(line.iter().copied().zip(weights), 48, 15.0).into_iter().map(move |share| total * share)
    };
    shares(half(1.0).chain(half(-1.0)).collect())
}

/// Counts of runs of five scale degrees, hashed into a fixed number of cells.
fn figures(notes: &[f32]) -> Vec<f32> {
    const BITS: u32 = 11;
    let mut degrees: Vec<u32> =
        notes.iter().map(|note| (note / 100.0).round().rem_euclid(12.0) as u32).collect();
    degrees.dedup();
    let mut counts = vec![0.0; 1 << BITS];
    for figure in degrees.windows(5) {
        let number = figure.iter().fold(0, |number, degree| 12 * number + degree);
        counts[(number.wrapping_mul(0x9e37_79b1) >> (32 - BITS)) as usize] += 1.0;
    }
    counts
}

//! Smooth histograms of pitch class, in one dimension and two.

use crate::music::contour::Cents;
use crate::recording::vector::{add_scaled, sum};

/// The two bins on either side of an interval in cents, among `bins` around the octave, with the share of each.
pub(in crate::recording) fn nearest_bins(cents: f32, bins: usize) -> [(usize, f32); 2] {
    let place = (cents / Cents::OCTAVE).rem_euclid(1.0) * bins as f32;
    [(place as usize % bins, 1.0 - place.fract()), ((place as usize + 1) % bins, place.fract())]
}

/// The share of weighted intervals in each of `bins` around the octave, blurred by a Gaussian of `blur` cents.
pub(super) fn classes(weighted: impl Iterator<Item = (f32, f32)>, bins: usize, blur: f32) -> Vec<f32> {
    let mut counts = vec![0.0; bins];
    for (cents, weight) in weighted {
        nearest_bins(cents, bins).into_iter().for_each(|(bin, share)| counts[bin] += weight * share);
    }
    shares(blurred(&counts, bins, 1, blur))
}

/// The same for pairs of intervals, in `bins` by `bins` cells.
pub(super) fn pairs(pairs: impl Iterator<Item = (f32, f32)>, bins: usize, blur: f32) -> Vec<f32> {
    let mut counts = vec![0.0; bins * bins];
    for (first, second) in pairs {
        let columns = nearest_bins(second, bins);
        for (row, weight) in nearest_bins(first, bins) {
            columns.iter().for_each(|(column, share)| counts[row * bins + column] += weight * share);
        }
    }
    let down = blurred(&counts, bins, bins, blur);
    shares(down.chunks(bins).flat_map(|row| blurred(row, bins, 1, blur)).collect())
}

/// Blurs around the octave a table with `width` values for each bin.
fn blurred(counts: &[f32], bins: usize, width: usize, blur: f32) -> Vec<f32> {
    let deviation = blur * bins as f32 / Cents::OCTAVE;
    let reach = (3.0 * deviation).ceil() as isize;
    let mut blurred = vec![0.0; counts.len()];
    for shift in -reach..=reach {
        let weight = (-0.5 * (shift as f32 / deviation).powi(2)).exp();
        let (head, tail) = counts.split_at(shift.rem_euclid(bins as isize) as usize * width);
        add_scaled(&mut blurred, weight, tail);
        add_scaled(&mut blurred[tail.len()..], weight, head);
    }
    blurred
}

/// The counts as shares of their sum.
pub(super) fn shares(mut counts: Vec<f32>) -> Vec<f32> {
    let total = sum(&counts).max(1e-20);
    counts.iter_mut().for_each(|count| *count /= total);
    counts
}

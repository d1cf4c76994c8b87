//! The pitch on which a performance rests.

use rayon::prelude::*;

use super::histogram::classes;
use super::{Performance, profile};
use crate::music::contour::{Cents, Contour};
use crate::recording::vector::{argmax, around, dot, greatest, mean, quantile};

const BINS: usize = 120;
const BIN: f32 = Cents::OCTAVE / BINS as f32;

/// The commonest pitch, to a fifth of a semitone, which Han, Caro Repetto and Jeong take for the tonic.
pub(super) fn commonest(contour: &Contour) -> Cents {
    let mut counts = vec![0.0; 700];
    for Cents(pitch) in contour.voiced() {
        counts[((pitch / 20.0).round() as usize).min(699)] += 1.0;
    }
    Cents(
        20.0 * argmax((0..counts.len()).map(|bin| mean(around(&counts, bin, 2, 2)) + 0.1 * counts[bin]))
            as f32,
    )
}

/// Up to three tonics, the likeliest first, each with the logarithm of its likelihood. A tonic is a pitch
/// class that is held at the close and common throughout, in the octave of the closing notes.
pub(super) fn candidates(contour: &Contour) -> Vec<(Cents, f32)> {
    /// The seconds of steady sound over which a note's claim to be the last one fades.
    const FADING: f32 = 0.6;
    let pitches: Vec<f32> = contour.voiced().map(|pitch| pitch.0).collect();
    let steadiness = |index: usize| 1.0 / (1.0 + (profile::speed(&pitches, index) / 15.0).powi(2));
    let steady = (0..pitches.len()).map(|index| (pitches[index], steadiness(index)));
    let closing = steady.clone().rev().scan(0.0, |later, (pitch, weight)| {
        *later += weight * contour.step().0 as f32 / FADING;
        Some((pitch, weight * ((-*later).exp() + 0.01 * (-*later / 8.0).exp())))
    });
    let (overall, last) = (classes(steady, BINS, 15.0), classes(closing, BINS, 25.0));
    let scores: Vec<f32> =
        last.iter().zip(overall).map(|(last, all)| (last + 1e-4).ln() + 0.8 * (all + 1e-4).ln()).collect();

    let register = Cents(quantile(pitches.iter().rev().take(40).copied(), 0.5));
    let is_peak = |&bin: &usize| {
        scores[bin] > scores[(bin + BINS - 1) % BINS] && scores[bin] >= scores[(bin + 1) % BINS]
    };
    let tonic = |bin: usize| (Cents(register.0 + Cents(BIN * bin as f32).class_above(register)), scores[bin]);
    let mut peaks: Vec<_> = (0..BINS).filter(is_peak).map(tonic).collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = greatest(&scores);
    peaks.retain(|(_, score)| *score > best - 7.0);
    peaks.truncate(3);
    peaks
}

/// The tonic moved most of the way to the nearest peak of the histogram, as a stated one is seldom exact.
pub(super) fn tuned(contour: &Contour, tonic: Cents) -> Cents {
    const REACH: usize = 7;
    let from_below = contour.voiced().map(|pitch| (pitch.0 - tonic.0 + 5.0 * REACH as f32, 1.0));
    let near = &classes(from_below, 240, 15.0)[..=2 * REACH];
    let peak = argmax(near.iter().copied());
    Cents(tonic.0 + if near[peak] > 0.0 { 0.7 * 5.0 * (peak as f32 - REACH as f32) } else { 0.0 })
}

/// Corrects estimated tonics by the rest of the collection: of a performance's candidates, the right one
/// makes it resemble other performances. No label is used, and a stated tonic is kept.
pub fn agree(performances: &mut [Performance]) {
    /// Fewer performances are no guide, and more than a sample only cost time.
    const FEWEST: usize = 40;
    const SAMPLE: usize = 800;
    const NEIGHBOURS: f32 = 8.0;
    if performances.len() < FEWEST || performances.iter().all(|performance| performance.rivals.len() < 2) {
        return;
    }
    let stride = performances.len().div_ceil(SAMPLE);
    let sample: Vec<Vec<f32>> = performances.par_iter().step_by(stride).map(Performance::profile).collect();
    let squares: Vec<f32> = sample.iter().map(|profile| dot(profile, profile)).collect();
    let doubtful =
        performances.par_iter_mut().enumerate().filter(|(_, performance)| performance.rivals.len() > 1);
    doubtful.for_each(|(index, performance)| {
        let merit = |&(tonic, likelihood): &(Cents, f32)| {
            let ours = profile::of(&performance.contour, tonic);
            let others = sample.iter().enumerate().filter(|(other, _)| other * stride != index);
            let square = dot(&ours, &ours);
            let distances = others.map(|(other, theirs)| square + squares[other] - 2.0 * dot(&ours, theirs));
            likelihood - 20.0 * (quantile(distances, 0.5 * NEIGHBOURS / sample.len() as f32) + 0.05).ln()
        };
        performance.tonic = performance.rivals[argmax(performance.rivals.iter().map(merit))].0;
    });
}

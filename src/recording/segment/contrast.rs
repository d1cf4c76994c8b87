//! How the sound after each moment differs from the sound before it.
//!
//! Every function gives one value for each block, about the moment at which that block begins.

use std::collections::VecDeque;

use super::blocks::{Block, FRAMES, TIMBRE};
use crate::recording::vector::{add_scaled, around, cosine, mean};

/// Compares the means of `describe` over the `reach` blocks before and after each moment.
pub(super) fn sides(
    count: usize,
    reach: usize,
    describe: impl Fn(usize) -> Vec<f32>,
    compare: impl Fn(&[f32], &[f32]) -> f32,
) -> Vec<f32> {
    if count == 0 {
        return Vec::new();
    }
    // Running totals of all blocks up to each edge, for the edges within reach.
    let mut totals = VecDeque::from([vec![0.0_f64; describe(0).len()]]);
    let mut values = Vec::with_capacity(count);
    for moment in 0..count {
        if moment > reach {
            totals.pop_front();
        }
        let (first, end) = (moment.saturating_sub(reach), count.min(moment + reach));
        for block in first + totals.len() - 1..end {
            let sums = totals[block - first].iter().zip(describe(block));
            totals.push_back(sums.map(|(total, value)| total + f64::from(value)).collect());
        }
        let mean = |from: usize, to: usize| -> Vec<f32> {
            let sums = totals[to - first].iter().zip(&totals[from - first]);
            sums.map(|(after, before)| ((after - before) / (to - from) as f64) as f32).collect()
        };
        let after = mean(moment, end);
        values.push(if moment == 0 {
            compare(&after, &after)
        } else {
            compare(&mean(first, moment), &after)
        });
    }
    values
}

/// How much better two Gaussians explain the timbre than one, as in the Bayesian information criterion.
pub(super) fn timbre(blocks: &[&Block], reach: usize) -> Vec<f32> {
    let moments = |index: usize| {
        let frames = &blocks[index].timbre;
        let mut moments = vec![0.0; TIMBRE * (TIMBRE + 1)];
        for frame in frames {
            for (row, factor) in moments.chunks_exact_mut(TIMBRE).zip(frame.iter().chain([&1.0])) {
                add_scaled(row, factor / FRAMES as f32, frame);
            }
        }
        moments
    };
    sides(blocks.len(), reach, moments, |before, after| {
        let both: Vec<f32> = before.iter().zip(after).map(|(a, b)| 0.5 * (a + b)).collect();
        let gain = log_volume(&both) - 0.5 * (log_volume(before) + log_volume(after));
        (gain.max(0.0) + 0.01).ln()
    })
}

/// The change in which pitches sound.
pub(super) fn pitches(blocks: &[&Block], reach: usize) -> Vec<f32> {
    sides(blocks.len(), reach, |index| blocks[index].partials.to_vec(), |a, b| (1.001 - cosine(a, b)).ln())
}

/// The autocorrelation of onsets in each block, at lags from a tenth of a second to two seconds.
pub(super) fn pulses(blocks: &[&Block]) -> Vec<Vec<f32>> {
    const LONGEST: usize = 40;
    let accents = [0, 1].map(|band| -> Vec<f32> {
        let onsets: Vec<f32> =
            blocks.iter().flat_map(|block| block.onsets.map(|onset| onset[band])).collect();
        (0..onsets.len()).map(|frame| onsets[frame] - mean(around(&onsets, frame, FRAMES, FRAMES))).collect()
    });
    let product = |frame: usize, lag: usize| -> f32 {
        // Centred on the frame, so that the change from one pulse to another is not seen late.
        let at = |band: &[f32], place: usize| band.get(place).copied().unwrap_or(0.0);
        let earlier = frame.wrapping_sub(lag / 2);
        accents.iter().map(|band| at(band, earlier) * at(band, earlier.wrapping_add(lag))).sum()
    };
    let powers: Vec<f32> = (0..blocks.len() * FRAMES).map(|frame| product(frame, 0)).collect();
    let pulse = |block: usize| {
        let frames = block * FRAMES..(block + 1) * FRAMES;
        let power = FRAMES as f32 * mean(around(&powers, frames.start + FRAMES / 2, 20, 20)) + 1e-3;
        (2..=LONGEST)
            .map(|lag| frames.clone().map(|frame| product(frame, lag)).sum::<f32>() / power)
            .collect()
    };
    (0..blocks.len()).map(pulse).collect()
}

/// The logarithm of the determinant of a covariance, given the mean products and then the means.
fn log_volume(moments: &[f32]) -> f32 {
    const RIDGE: f32 = 0.03;
    let (products, means) = moments.split_at(TIMBRE * TIMBRE);
    let mut cholesky = [[0.0_f32; TIMBRE]; TIMBRE];
    for row in 0..TIMBRE {
        for column in 0..=row {
            let known: f32 = cholesky[row][..column].iter().zip(&cholesky[column]).map(|(a, b)| a * b).sum();
            let rest = products[row * TIMBRE + column] - means[row] * means[column] - known;
            cholesky[row][column] =
                if row == column { (rest.max(0.0) + RIDGE).sqrt() } else { rest / cholesky[column][column] };
        }
    }
    (0..TIMBRE).map(|index| 2.0 * cholesky[index][index].ln()).sum()
}

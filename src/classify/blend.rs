//! From the scores of several models to calibrated probabilities: stacking (Wolpert, 1992).
//!
//! The probabilities are a softmax of a weighted sum, with one weight for each model. The weights maximise
//! the likelihood of labels that the models had not seen, so they choose what to trust in this archive.
//! With one model this is temperature scaling. A [`Calibrator`] then corrects the shape of the curve.

use super::task::{Scores, Task};
use crate::stats::vector::softmax;

/// Fitting a few weights needs no more pairs of song and outcome than this.
const ENOUGH_PAIRS: usize = 200_000;

/// One model's answer to a task.
pub(super) struct Opinion {
    pub scores: Scores,
    /// Its weight before any label is seen.
    pub usual_weight: f32,
    /// How far from that the weight is expected to lie.
    pub spread: f32,
}

/// A choice among alternatives, each described by one value for each weight.
struct Example {
    values: Vec<f32>,
    right: Vec<usize>,
}

/// Each outcome's share of each song. The shares add up to one.
pub(super) fn blend(opinions: &[Opinion], task: &Task<'_>) -> Scores {
    let values = |song: usize| -> Vec<f32> {
        let of_outcome = |outcome: usize| opinions.iter().map(move |opinion| opinion.scores[song][outcome]);
        (0..task.sizes.len()).flat_map(of_outcome).collect()
    };
    let example = |song| Example { values: values(song), right: task.labels(song, task.folds).into() };
    let priors: Vec<_> = opinions.iter().map(|opinion| (opinion.usual_weight, opinion.spread)).collect();
    let weights = fit(&sample(task).map(example).collect::<Vec<_>>(), &priors);
    let mut blended = task.blank();
    (0..task.songs()).for_each(|song| blended[song].copy_from_slice(&choose(&values(song), &weights)));
    blended
}

/// Turns a label's share into the probability that the song has it, by beta calibration (Kull, Silva Filho
/// and Flach, 2017). Where songs have several labels, the probabilities can so add up to more than one.
pub(super) struct Calibrator {
    weights: Vec<f32>,
    /// By Laplace's rule of succession, a few labelled songs cannot warrant more than this.
    ceiling: f32,
}

impl Calibrator {
    /// Smaller shares are seldom shown, and so many that they would decide the curve.
    const SHOWN: f32 = 0.15;
    const UNCHANGED: [(f32, f32); 3] = [(1.0, 0.4), (1.0, 0.4), (0.0, 1.0)];

    pub fn fit(shares: &Scores, task: &Task<'_>) -> Self {
        let examples = sample(task).flat_map(|song| {
            let shown = shares[song].iter().enumerate().filter(|(_, share)| **share >= Self::SHOWN);
            shown.map(move |(outcome, &share)| Example {
                values: Self::values(share).into(),
                right: vec![usize::from(!task.labels(song, task.folds).contains(&outcome))],
            })
        });
        let mut weights = fit(&examples.collect::<Vec<_>>(), &Self::UNCHANGED);
        // A falling curve would put a class below its parts.
        weights[..2].iter_mut().for_each(|weight| *weight = weight.max(0.05));
        Self { weights, ceiling: 1.0 - 1.0 / (task.labelled(task.folds).count() + 2) as f32 }
    }

    pub fn probability(&self, share: f32) -> f32 {
        self.ceiling * choose(&Self::values(share), &self.weights)[0]
    }

    /// The values for having the label, and then for lacking it.
    fn values(share: f32) -> [f32; 6] {
        let share = share.clamp(1e-6, 1.0 - 1e-4);
        [share.ln(), -(1.0 - share).ln(), 1.0, 0.0, 0.0, 0.0]
    }
}

fn sample(task: &Task<'_>) -> impl Iterator<Item = usize> {
    let mut songs: Vec<_> = task.labelled(task.folds).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut songs);
    songs.into_iter().take((ENOUGH_PAIRS / task.sizes.len()).max(500))
}

fn choose(values: &[f32], weights: &[f32]) -> Vec<f32> {
    let sum = |values: &[f32]| values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
    let mut odds: Vec<f32> = values.chunks(weights.len()).map(sum).collect();
    softmax(&mut odds);
    odds
}

/// The likeliest weights under normal priors, given as mean and deviation, by Newton's method.
fn fit(examples: &[Example], priors: &[(f32, f32)]) -> Vec<f32> {
    let loss = |weights: &[f32]| {
        let surprise = |example: &Example| {
            let chosen = choose(&example.values, weights);
            -example.right.iter().map(|&right| f64::from(chosen[right].ln())).sum::<f64>()
                / example.right.len() as f64
        };
        let straying =
            weights.iter().zip(priors).map(|(weight, (mean, spread))| ((weight - mean) / spread).powi(2));
        examples.iter().map(surprise).sum::<f64>() + f64::from(straying.sum::<f32>()) / 2.0
    };
    let mut weights = vec![0.0; priors.len()];
    let mut least = loss(&weights);
    for _ in 0..30 {
        let step = newton_step(examples, priors, &weights);
        let tried = (0..12).map(|halvings| {
            let moved: Vec<_> =
                weights.iter().zip(&step).map(|(w, step)| w - *step as f32 / 2f32.powi(halvings)).collect();
            (loss(&moved), moved)
        });
        let Some((lower, moved)) = tried.into_iter().find(|(loss, _)| *loss < least) else { break };
        let gain = least - lower;
        (least, weights) = (lower, moved);
        if gain < 0.01 {
            break;
        }
    }
    weights
}

fn newton_step(examples: &[Example], priors: &[(f32, f32)], weights: &[f32]) -> Vec<f64> {
    let count = weights.len();
    // Each row of the Hessian, followed by that weight's gradient.
    let mut system = vec![vec![0.0; count + 1]; count];
    for (at, (&weight, &(mean, spread))) in weights.iter().zip(priors).enumerate() {
        system[at][at] = f64::from(spread.powi(-2));
        system[at][count] = f64::from((weight - mean) / spread.powi(2));
    }
    let mut centred = vec![0.0; count];
    for Example { values, right } in examples {
        let chosen = choose(values, weights);
        let mean =
            |at: usize| values.chunks(count).zip(&chosen).map(|(values, share)| values[at] * share).sum();
        let means: Vec<f32> = (0..count).map(mean).collect();
        for (alternative, (values, &share)) in values.chunks(count).zip(&chosen).enumerate() {
            (0..count).for_each(|at| centred[at] = f64::from(values[at] - means[at]));
            let wanted = if right.contains(&alternative) { 1.0 / right.len() as f64 } else { 0.0 };
            for (row, value) in system.iter_mut().zip(&centred) {
                row.iter_mut()
                    .zip(&centred)
                    .for_each(|(cell, other)| *cell += f64::from(share) * value * other);
                row[count] -= wanted * value;
            }
        }
    }
    // Gauss-Jordan elimination; a positive definite matrix needs no pivoting.
    for at in 0..count {
        let pivot: Vec<_> = system[at].iter().map(|cell| cell / system[at][at]).collect();
        for row in &mut system {
            let factor = row[at];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        system[at] = pivot;
    }
    system.iter().map(|row| row[count]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_that_made_the_choices_are_recovered() {
        let mut random = fastrand::Rng::with_seed(1);
        let truth = [4.0, 0.0, -2.0];
        let example = |_| {
            let values: Vec<_> = (0..12).map(|_| random.f32()).collect();
            let mut left = random.f32();
            let right = choose(&values, &truth).iter().position(|share| {
                left -= share;
                left < 0.0
            });
            Example { values, right: vec![right.unwrap_or(3)] }
        };
        let weights = fit(&(0..5000).map(example).collect::<Vec<_>>(), &[(0.0, 10.0); 3]);
        assert!(weights.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 0.25), "{weights:?}");
    }
}

//! The classifier of modes: kernel ridge regression on each class against the rest.
//!
//! With a few dozen examples of each mode it does better than a support vector machine, and has an exact
//! solution.

use crate::recording::vector::{add_scaled, argmax, dot, squared_distance};

/// A classifier of points in a [`Space`](super::Space).
#[derive(Debug, Clone)]
pub struct Ridge {
    /// Each example with what it adds to the score of each class.
    examples: Vec<(Vec<f32>, Vec<f32>)>,
    classes: usize,
}

impl Ridge {
    /// Time grows with the cube of the examples, so only an even sample of this many is learnt from.
    const MOST: usize = 3000;
    const PENALTY: f32 = 0.2;

    /// Learns from points, each with its class, which is less than `classes`.
    pub fn train(examples: &[(&[f32], usize)], classes: usize) -> Self {
        let kept = examples.len().min(Self::MOST);
        let examples: Vec<_> = (0..kept).map(|index| examples[index * examples.len() / kept]).collect();
        let lower = cholesky(kept, |row, column| {
            kernel(examples[row].0, examples[column].0) + if row == column { Self::PENALTY } else { 0.0 }
        });
        let target = |class: usize| {
            (0..classes).map(|other| f32::from(other == class) - 1.0 / classes as f32).collect()
        };
        let weights = solve(&lower, examples.iter().map(|&(_, class)| target(class)).collect());
        Self { examples: examples.iter().map(|(point, _)| point.to_vec()).zip(weights).collect(), classes }
    }

    /// The score of each class: near 1 for a sure one, and near 0 for the others.
    pub fn scores(&self, point: &[f32]) -> Vec<f32> {
        let mut scores = vec![0.0; self.classes];
        for (example, weights) in &self.examples {
            add_scaled(&mut scores, kernel(point, example), weights);
        }
        scores
    }

    /// The class with the highest score.
    pub fn predict(&self, point: &[f32]) -> usize {
        argmax(self.scores(point))
    }
}

fn kernel(a: &[f32], b: &[f32]) -> f32 {
    (-0.6 * squared_distance(a, b)).exp()
}

/// The rows of the lower triangular root of a positive definite matrix.
fn cholesky(size: usize, entry: impl Fn(usize, usize) -> f32) -> Vec<Vec<f32>> {
    let mut lower: Vec<Vec<f32>> = Vec::with_capacity(size);
    for index in 0..size {
        let mut row = Vec::with_capacity(index + 1);
        for (column, above) in lower.iter().enumerate() {
            row.push((entry(index, column) - dot(&row, above)) / above[column]);
        }
        row.push((entry(index, index) - dot(&row, &row)).max(1e-9).sqrt());
        lower.push(row);
    }
    lower
}

/// Solves for many right-hand sides at once, forwards through the root and back through its transpose.
fn solve(lower: &[Vec<f32>], mut values: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    for (index, row) in lower.iter().enumerate() {
        let (known, rest) = values.split_at_mut(index);
        known.iter().zip(row).for_each(|(known, factor)| add_scaled(&mut rest[0], -factor, known));
        rest[0].iter_mut().for_each(|value| *value /= row[index]);
    }
    for (index, row) in lower.iter().enumerate().rev() {
        let (open, rest) = values.split_at_mut(index);
        rest[0].iter_mut().for_each(|value| *value /= row[index]);
        open.iter_mut().zip(row).for_each(|(open, factor)| add_scaled(open, -factor, &rest[0]));
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_solve_the_ridge_equations() {
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<[f32; 3]> = (0..40).map(|_| [(); 3].map(|()| 3.0 * random.f32())).collect();
        let examples: Vec<_> = points.iter().map(|point| (&point[..], usize::from(point[0] > 1.5))).collect();
        let ridge = Ridge::train(&examples, 2);
        for ((point, class), (_, weights)) in examples.iter().zip(&ridge.examples) {
            assert!((ridge.scores(point)[*class] + Ridge::PENALTY * weights[*class] - 0.5).abs() < 1e-3);
        }
    }
}

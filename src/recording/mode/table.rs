//! How well a representation of recordings keeps their modes apart.

use rayon::prelude::*;

use super::space::nearest;
use super::{Ridge, forest};
use crate::recording::vector::{mean, normalise};
use crate::stats::folds::{Folds, Split};

/// One row of the table of Han, Caro Repetto and Jeong, with the accuracy of [`Ridge`] beside it.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Row {
    /// The mean normalised discounted cumulative gain when each recording ranks all the others by cosine.
    pub ndcg: f32,
    /// What a random ranking is expected to gain.
    pub chance: f32,
    /// The mean accuracy of a random forest over 30 stratified splits of three quarters to one.
    pub forest: f32,
    /// Its standard deviation over the splits.
    pub forest_deviation: f32,
    /// The accuracy of [`Ridge`] in stratified ten-fold cross-validation.
    pub ridge: f32,
}

impl Row {
    /// The figures with their names.
    pub fn measures(&self) -> [(&'static str, f32); 5] {
        [
            ("ndcg", self.ndcg),
            ("chance", self.chance),
            ("forest_accuracy", self.forest),
            ("forest_deviation", self.forest_deviation),
            ("ridge_accuracy", self.ridge),
        ]
    }

    /// Judges points by their classes. `ranked` holds the same recordings as they are placed for ranking.
    /// `None` unless there are two classes and one of them has two members.
    pub fn measure(points: &[&[f32]], ranked: &[&[f32]], classes: &[usize], seed: u64) -> Option<Self> {
        let count = classes.iter().max()? + 1;
        if classes.iter().all(|&class| class == classes[0]) {
            return None;
        }
        let (ndcg, chance) = ndcg(ranked, classes)?;
        let examples =
            |split: &Split| -> Vec<_> { split.train.iter().map(|&at| (points[at], classes[at])).collect() };
        let right = |split: &Split, found: Vec<usize>| {
            split.test.iter().zip(found).filter(|&(&at, class)| classes[at] == class).count() as f32
        };
        let forest_accuracy = |round: u64| {
            let seed = seed.wrapping_add(round);
            let splits = Folds::stratified(classes, 4, seed).splits();
            let split = &splits[round as usize % splits.len()];
            let queries: Vec<_> = split.test.iter().map(|&at| points[at]).collect();
            right(split, forest::classify(&examples(split), count, &queries, seed)) / queries.len() as f32
        };
        let ridge_right = |split: &Split| {
            let ridge = Ridge::train(&examples(split), count);
            right(split, split.test.iter().map(|&at| ridge.predict(points[at])).collect())
        };
        let accuracies: Vec<f32> = (0..30).into_par_iter().map(forest_accuracy).collect();
        let forest = mean(&accuracies);
        let forest_deviation =
            mean(&accuracies.iter().map(|one| (one - forest).powi(2)).collect::<Vec<_>>()).sqrt();
        let ridge: f32 = Folds::stratified(classes, 10, seed).splits().par_iter().map(ridge_right).sum();
        Some(Self { ndcg, chance, forest, forest_deviation, ridge: ridge / classes.len() as f32 })
    }
}

/// The mean nDCG and its expectation by chance. A query is left out of its own ranking, and is not asked if
/// it is alone in its class.
pub(super) fn ndcg(points: &[&[f32]], classes: &[usize]) -> Option<(f32, f32)> {
    let mut points: Vec<Vec<f32>> = points.iter().map(|point| point.to_vec()).collect();
    points.iter_mut().for_each(|point| normalise(point));
    let discounts: Vec<f32> = (1..points.len()).map(|rank| 1.0 / (rank as f32 + 1.0).log2()).collect();
    let ask = |query: usize| {
        let ranking = nearest(&points, query, usize::MAX).into_iter().zip(&discounts);
        let gains: Vec<f32> = ranking
            .filter(|((other, _), _)| classes[*other] == classes[query])
            .map(|(_, gain)| *gain)
            .collect();
        let ideal = mean(&discounts[..gains.len()]);
        (!gains.is_empty()).then(|| (mean(&gains) / ideal, mean(&discounts) / ideal))
    };
    let (found, chance): (Vec<f32>, Vec<f32>) = (0..points.len()).into_par_iter().filter_map(ask).unzip();
    (!found.is_empty()).then(|| (mean(&found), mean(&chance)))
}

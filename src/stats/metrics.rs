//! Measures of a classifier: a [`Confusion`] matrix for its decisions and [`Calibration`] for its confidence.
//!
//! ```
//! use folkgraph::stats::metrics::Confusion;
//!
//! let confusion = Confusion::from_pairs(2, [(0, 0), (0, 1), (1, 1), (1, 1)]);
//! assert_eq!((confusion.accuracy(), confusion.recall(0), confusion.precision(0)), (0.75, 0.5, 1.0));
//! ```

use std::collections::BTreeMap;

/// How often each class was taken for each other. A share of nothing is reported as zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Confusion {
    cells: BTreeMap<(usize, usize), f64>,
    actual: Vec<f64>,
    predicted: Vec<f64>,
}

impl Confusion {
    /// An empty matrix for classes numbered below `classes`.
    pub fn new(classes: usize) -> Self {
        Self { cells: BTreeMap::new(), actual: vec![0.0; classes], predicted: vec![0.0; classes] }
    }

    /// The matrix of `(actual, predicted)` pairs.
    pub fn from_pairs(classes: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut confusion = Self::new(classes);
        pairs.into_iter().for_each(|(actual, predicted)| confusion.add(actual, predicted, 1.0));
        confusion
    }

    /// Records a decision. The weight is one for an item, or a length for a stretch of time.
    pub fn add(&mut self, actual: usize, predicted: usize, weight: f64) {
        *self.cells.entry((actual, predicted)).or_default() += weight;
        self.actual[actual] += weight;
        self.predicted[predicted] += weight;
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.actual.len()
    }

    /// How much of `actual` was taken for `predicted`.
    pub fn count(&self, actual: usize, predicted: usize) -> f64 {
        self.cells.get(&(actual, predicted)).copied().unwrap_or(0.0)
    }

    /// How much really is of a class.
    pub fn support(&self, class: usize) -> f64 {
        self.actual[class]
    }

    /// The weight of all decisions.
    pub fn total(&self) -> f64 {
        self.actual.iter().sum()
    }

    /// The share of decisions that are right.
    pub fn accuracy(&self) -> f64 {
        share((0..self.classes()).map(|class| self.count(class, class)).sum(), self.total())
    }

    /// The accuracy of always naming the largest class.
    pub fn majority_baseline(&self) -> f64 {
        share(self.actual.iter().copied().fold(0.0, f64::max), self.total())
    }

    /// The share of the predictions of a class that are right.
    pub fn precision(&self, class: usize) -> f64 {
        self.share_of_predicted(class, class)
    }

    /// The share of the predictions of `predicted` that really are `actual`.
    pub fn share_of_predicted(&self, actual: usize, predicted: usize) -> f64 {
        share(self.count(actual, predicted), self.predicted[predicted])
    }

    /// The share of a class that was found.
    pub fn recall(&self, class: usize) -> f64 {
        share(self.count(class, class), self.actual[class])
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self, class: usize) -> f64 {
        share(2.0 * self.count(class, class), self.actual[class] + self.predicted[class])
    }

    /// The mean F1 of the classes that occur or are predicted.
    pub fn macro_f1(&self) -> f64 {
        let seen = (0..self.classes()).filter(|&class| self.actual[class] + self.predicted[class] > 0.0);
        share(seen.clone().map(|class| self.f1(class)).sum(), seen.count() as f64)
    }
}

/// Whether probabilities mean what they say. Collect it from `(probability, was right)` pairs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Calibration {
    /// The predictions in each tenth of the range, from 0–0.1 up to 0.9–1.
    pub bins: [Bin; 10],
}

/// The predictions within a range of probability.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bin {
    /// How many there are.
    pub count: usize,
    /// How many are right.
    pub right: usize,
    /// How many should be right: the sum of their probabilities.
    pub expected: f64,
}

impl Bin {
    /// The share that is right.
    pub fn accuracy(&self) -> f64 {
        share(self.right as f64, self.count as f64)
    }
}

impl Calibration {
    /// The expected calibration error (Naeini, Cooper and Hauskrecht, 2015): the mean gap between
    /// probability and accuracy, over bins of equal width.
    pub fn expected_error(&self) -> f64 {
        let gaps = self.bins.iter().map(|bin| (bin.expected - bin.right as f64).abs()).sum();
        share(gaps, self.bins.iter().map(|bin| bin.count as f64).sum())
    }

    /// The predictions at probability 0.9 or more.
    pub fn confident(&self) -> Bin {
        self.bins[9]
    }
}

impl FromIterator<(f64, bool)> for Calibration {
    fn from_iter<I: IntoIterator<Item = (f64, bool)>>(predictions: I) -> Self {
        let mut calibration = Self::default();
        for (probability, right) in predictions {
            let bin = &mut calibration.bins[((probability * 10.0) as usize).min(9)];
            bin.count += 1;
            bin.right += usize::from(right);
            bin.expected += probability;
        }
        calibration
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_basque_papers_matrix_gives_its_figures() {
        let mut confusion = Confusion::new(4);
        for (actual, row) in [[102, 80, 27], [37, 180, 30], [11, 28, 456]].into_iter().enumerate() {
            for (predicted, count) in row.into_iter().enumerate() {
                confusion.add(actual, predicted, count.into());
            }
        }
        let rounded = |figure: f64| (figure * 1000.0).round() as u32;
        assert_eq!(rounded(confusion.accuracy()), 776);
        assert_eq!([0, 1, 2].map(|class| rounded(confusion.precision(class))), [680, 625, 889]);
        assert_eq!(rounded(confusion.majority_baseline()), 521);
        // (204/359 + 360/535 + 912/1008) / 3: the unused fourth class does not count.
        assert_eq!(rounded(confusion.macro_f1()), 715);
    }

    #[test]
    fn calibration_error_is_the_weighted_gap() {
        let calibration: Calibration =
            [(1.0, true), (0.9, false), (0.5, true), (0.5, false)].into_iter().collect();
        assert!((calibration.expected_error() - 0.9 / 4.0).abs() < 1e-12);
        assert_eq!((calibration.confident().count, calibration.confident().accuracy()), (2, 0.5));
    }
}

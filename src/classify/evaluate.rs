//! Cross-validation. Vocabularies, patterns, blend and calibration are all fitted without the fold under test.

use super::blend::Calibrator;
use super::task::{Outcomes, Task, USUAL_FOLDS, best, deal};
use super::{Classifier, Error};
use crate::labels::Scheme;
use crate::stats::metrics::{Calibration, Confusion};

/// How songs are held out.
#[derive(Debug, Clone, Copy)]
pub struct Protocol<'a> {
    /// The number of folds; at least two.
    pub folds: usize,
    /// A number for each song. Songs with the same number stay in one fold.
    pub groups: Option<&'a [usize]>,
}

/// How well held-out songs were labelled.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    /// The class of the scheme that each row and column of the matrix stands for.
    pub classes: Vec<usize>,
    /// Each song's label against its likeliest. Of several labels, any one is right.
    pub confusion: Confusion,
    /// The probability of the likeliest label against whether it was right.
    pub calibration: Calibration,
    /// Each song that was tested, in order.
    pub predictions: Vec<Prediction>,
}

/// What was made of a song while it was held out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// The song.
    pub song: usize,
    /// The fold that it was in.
    pub fold: usize,
    /// Its likeliest class.
    pub class: usize,
    /// The probability of that class.
    pub probability: f32,
}

impl Classifier<'_> {
    /// Tests each labelled song on a model of the other folds. Unlabelled songs may be learnt from. Of a
    /// very large archive, a sample is tested.
    pub fn evaluate(&self, scheme: &Scheme, protocol: Protocol<'_>) -> Result<Evaluation, Error> {
        if self.is_large() {
            return self.evaluate_a_part(scheme, protocol);
        }
        let outcomes = Outcomes::new(scheme, &self.usable)?;
        let labelled: Vec<_> =
            (0..self.songs.len()).filter(|&song| !outcomes.of_song[song].is_empty()).collect();
        let mut confusion = Confusion::new(outcomes.classes.len());
        let mut predictions = Vec::new();
        let folds = deal(&outcomes, &labelled, protocol.groups, protocol.folds.max(2), self.settings.seed);
        for (fold, split) in folds.splits().iter().enumerate() {
            let mut seen = self.usable.clone();
            split.test.iter().for_each(|&at| seen[labelled[at]] = false);
            let task = Task::new(&outcomes, &seen, protocol.groups, USUAL_FOLDS, self.settings.seed);
            let shares = self.probabilities(&task);
            let calibrator = Calibrator::fit(&shares, &task);
            for song in split.test.iter().map(|&at| labelled[at]) {
                let (actual, predicted) = (&outcomes.of_song[song], best(&shares[song]));
                confusion.add(
                    if actual.contains(&predicted) { predicted } else { actual[0] },
                    predicted,
                    1.0,
                );
                let probability = calibrator.probability(shares[song][predicted]);
                predictions.push(Prediction { song, fold, class: outcomes.classes[predicted], probability });
            }
        }
        predictions.sort_by_key(|prediction| prediction.song);
        let judged = |it: &Prediction| (it.probability.into(), scheme.labels(it.song).contains(&it.class));
        let calibration = predictions.iter().map(judged).collect();
        Ok(Evaluation { classes: outcomes.classes, confusion, calibration, predictions })
    }
}

//! The multiple viewpoint ensemble (Conklin, 2013).
//!
//! For each viewpoint, each label has an n-gram model that gives the probability of a melody, and so by
//! Bayes' rule a probability of the label. The ensemble takes their geometric mean. The Basque paper does not
//! list its twelve viewpoints or its smoothing; these are trigrams with Witten and Bell's interpolation.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Song;
use super::melodic::Columns;
use super::task::{Scores, Task};
use super::tokens::{Token, extend, token};
use crate::music::Viewpoint::{self, *};

const VIEWPOINTS: [&[Viewpoint]; 12] = [
    &[Pitch],
    &[Interval],
    &[Step],
    &[Contour],
    &[Degree],
    &[FromFinal],
    &[Duration],
    &[DurationRatio],
    &[Position],
    &[Interval, Duration],
    &[Contour, DurationContour],
    &[Degree, Beat],
];

const ORDER: usize = 3;

/// For each viewpoint, each song's sequence.
pub(super) struct Ensemble(Vec<Vec<Vec<Token>>>);

impl Ensemble {
    pub fn new(songs: &[Song<'_>]) -> Self {
        let columns: Vec<_> = songs.par_iter().map(|song| song.melody.map(Columns::of)).collect();
        let sequence =
            |song: &Option<Columns>, linked| song.as_ref().map_or(Vec::new(), |it| it.linked(linked));
        Self(VIEWPOINTS.map(|linked| columns.iter().map(|song| sequence(song, linked)).collect()).into())
    }

    /// The logarithm of the geometric mean, up to a constant for each song.
    pub fn scores(&self, task: &Task<'_>) -> Scores {
        task.cross_fit(|fold| {
            let priors = task.priors();
            let models: Vec<_> =
                self.0.iter().map(|sequences| Models::learn(sequences, task, fold)).collect();
            move |song: usize, row: &mut [f32]| {
                for (outcome, score) in row.iter_mut().enumerate() {
                    let each = models
                        .iter()
                        .zip(&self.0)
                        .map(|(it, songs)| it.log_probability(outcome, &songs[song]));
                    *score = priors[outcome].ln() + each.sum::<f32>() / VIEWPOINTS.len() as f32;
                }
            }
        })
    }
}

/// The n-gram model of each outcome for one viewpoint.
struct Models {
    counts: Vec<FxHashMap<Token, Count>>,
    /// The number of different values, with one for any that is new.
    alphabet: usize,
}

#[derive(Clone, Copy, Default)]
struct Count {
    /// How often a run occurs.
    seen: f32,
    /// How often it is followed by a value, and by how many different ones.
    followed: f32,
    followers: f32,
}

impl Models {
    fn learn(sequences: &[Vec<Token>], task: &Task<'_>, fold: usize) -> Self {
        let mut models = Self { counts: vec![FxHashMap::default(); task.sizes.len()], alphabet: 1 };
        for song in task.labelled(fold) {
            task.labels(song, fold).iter().for_each(|&outcome| models.count(outcome, &sequences[song]));
        }
        models.alphabet +=
            task.labelled(fold).flat_map(|song| &sequences[song]).collect::<FxHashSet<_>>().len();
        models
    }

    fn count(&mut self, outcome: usize, sequence: &[Token]) {
        let counts = &mut self.counts[outcome];
        for (at, &value) in sequence.iter().enumerate() {
            for context in contexts(&sequence[..at]) {
                let run = counts.entry(extend(context, value)).or_default();
                run.seen += 1.0;
                let is_new = run.seen == 1.0;
                let context = counts.entry(context).or_default();
                context.followed += 1.0;
                context.followers += f32::from(is_new);
            }
        }
    }

    fn log_probability(&self, outcome: usize, sequence: &[Token]) -> f32 {
        let count = |run| self.counts[outcome].get(&run).copied().unwrap_or_default();
        let probability = |at: usize| {
            let known = contexts(&sequence[..at])
                .map(|run| (run, count(run)))
                .take_while(|(_, it)| it.followed > 0.0);
            known.fold(1.0 / self.alphabet as f32, |shorter, (run, context)| {
                (count(extend(run, sequence[at])).seen + context.followers * shorter)
                    / (context.followed + context.followers)
            })
        };
        (0..sequence.len()).map(|at| probability(at).ln()).sum()
    }
}

/// The runs that end just before a value, from the empty one up.
fn contexts(before: &[Token]) -> impl Iterator<Item = Token> {
    (0..ORDER.min(before.len() + 1)).map(|length| token(before[before.len() - length..].iter().copied()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_probabilities_of_all_sequences_add_up_to_one() {
        let mut models = Models { counts: vec![FxHashMap::default()], alphabet: 3 };
        models.count(0, &[0, 1, 0, 1, 1, 0, 0]);
        let probability =
            |number: u64| models.log_probability(0, &[1, 3, 9, 27].map(|unit| number / unit % 3)).exp();
        assert!(((0..81).map(probability).sum::<f32>() - 1.0).abs() < 1e-5);
        // Four of seven values are 0, and two values were seen: (4 + 2/3) / (7 + 2).
        assert!((models.log_probability(0, &[0]).exp() - 14.0 / 27.0).abs() < 1e-6);
    }
}

//! Labels that look wrong.
//!
//! Each song is judged by a model that has not seen its label. Doubt is the probability that the label is a
//! slip, if one label in twenty is a slip that could have fallen on any class. A broken rule adds to it.

use rayon::prelude::*;

use super::blend::Calibrator;
use super::explain::{Explainer, Reason};
use super::task::{Outcomes, Task, USUAL_FOLDS, best};
use super::{Classifier, Error};
use crate::labels::Scheme;
use crate::mine::Direction;
use crate::stats::metrics::Confusion;

const SLIPS: f32 = 0.05;

/// How much a label is excused by the model's often taking it for the other class. However sure the model is
/// of one song, that is its usual mistake. Chosen on the Densmore and Essen collections.
const CONFUSED: f32 = 0.3;

/// A rule "this pattern, so not this label" counts from this confidence, and breaking one multiplies the odds
/// of a slip by this much. It is little, since the models have seen the same notes.
const RULE_CONFIDENCE: f32 = 0.98;
const BROKEN_RULE: f32 = 1.5;

/// A label that looks wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    /// The song.
    pub song: usize,
    /// The class that it is labelled with.
    pub label: usize,
    /// The class that fits it best.
    pub suggested: usize,
    /// The probability of that class.
    pub probability: f32,
    /// How doubtful the label is, from zero to one.
    pub score: f32,
    /// The rules that the label breaks, and what speaks for the other class.
    pub reasons: Vec<Reason>,
}

impl Classifier<'_> {
    /// The labels that fit their songs less well than some unrelated label does, worst first.
    pub fn audit(&self, scheme: &Scheme) -> Result<Vec<Doubt>, Error> {
        if self.is_large() {
            return self.audit_in_parts(scheme);
        }
        let outcomes = Outcomes::new(scheme, &self.usable)?;
        // These folds give the answer itself, so each should lack as few songs as can be afforded.
        let task = Task::new(&outcomes, &self.usable, None, 2 * USUAL_FOLDS, self.settings.seed);
        let shares = self.probabilities(&task);
        let calibrator = Calibrator::fit(&shares, &task);
        let mistaken = Confusion::from_pairs(
            outcomes.classes.len(),
            task.labelled(task.folds).map(|song| (outcomes.of_song[song][0], best(&shares[song]))),
        );
        let explainer = Explainer::new(self, scheme);
        let avoided = self.patterns().rules(scheme, Direction::Under, 0.05);
        let doubt = |song: usize, outcome: usize| {
            let label = outcomes.classes[outcome];
            let totals = outcomes.totals(scheme, &shares[song]);
            let suggested = outcomes.classes[best(&shares[song])];
            let agrees =
                scheme.implied(song).contains(&suggested) || scheme.ancestors(suggested).contains(&label);
            // A label that no other song has cannot be predicted, whether it is right or not.
            if agrees || totals[label] >= totals[suggested] || task.sizes[outcome] < 2 {
                return None;
            }
            let broken = avoided.matching(self.songs[song].melody).find(|rule| {
                rule.class == label && rule.table.both as f32 <= (1.0 - RULE_CONFIDENCE) * rule.table.b as f32
            });
            let usual = mistaken.share_of_predicted(outcome, best(&shares[song])) as f32;
            let fit = (1.0 - CONFUSED) * totals[label] + CONFUSED * usual;
            let slip = SLIPS / (outcomes.classes.len() - 1) as f32 * (1.0 - fit);
            let slip = slip * if broken.is_some() { BROKEN_RULE } else { 1.0 };
            let broken = broken.map(|rule| Reason::Antipattern(rule.pattern.clone(), rule.table));
            Some(Doubt {
                song,
                label,
                suggested,
                probability: calibrator.probability(totals[suggested]),
                score: slip / (slip + (1.0 - SLIPS) * fit),
                reasons: broken.into_iter().chain(explainer.reasons(song, suggested)).collect(),
            })
        };
        let labels = outcomes.of_song.par_iter().enumerate();
        let mut doubts: Vec<_> = labels
            .flat_map_iter(|(song, labels)| labels.iter().filter_map(move |&it| doubt(song, it)))
            .collect();
        doubts.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(doubts)
    }
}

//! Labels for the songs that have none.

use rayon::prelude::*;

use super::blend::Calibrator;
use super::explain::{Explainer, Reason};
use super::task::{Outcomes, Task, USUAL_FOLDS};
use super::{Classifier, Error};
use crate::labels::Scheme;

/// Further labels are offered from this probability.
const PLAUSIBLE: f32 = 0.2;

/// A label less likely than this is followed by a broader one, if that is likelier by [`WORTH_WIDENING`].
const SURE: f32 = 0.9;
const WORTH_WIDENING: f32 = 0.02;

/// A label that a song may have.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    /// The class in the scheme.
    pub class: usize,
    /// The calibrated probability; never more than that of a class above it.
    pub probability: f32,
    /// What speaks for it.
    pub reasons: Vec<Reason>,
}

/// The labels offered for one song.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestions {
    /// The song.
    pub song: usize,
    /// Its likeliest most specific label, then others that are plausible, then broader ones to fall back on.
    pub labels: Vec<Offer>,
}

impl Classifier<'_> {
    /// Labels for each song that has evidence and no label in the scheme.
    pub fn suggest(&self, scheme: &Scheme) -> Result<Vec<Suggestions>, Error> {
        self.suggest_except(scheme, &|_, _| false)
    }

    /// As [`suggest`](Self::suggest), but never offers a song a class for which `is_refused(song, class)`,
    /// nor one below it. The next likeliest takes its place, at its own probability.
    pub fn suggest_except(
        &self,
        scheme: &Scheme,
        is_refused: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Vec<Suggestions>, Error> {
        if self.is_large() {
            return self.suggest_in_parts(scheme, is_refused);
        }
        let outcomes = Outcomes::new(scheme, &self.usable)?;
        let open: Vec<_> = (0..self.songs.len())
            .filter(|&song| self.usable[song] && scheme.labels(song).is_empty())
            .collect();
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let task = Task::new(&outcomes, &self.usable, None, USUAL_FOLDS, self.settings.seed);
        let shares = self.probabilities(&task);
        let calibrator = Calibrator::fit(&shares, &task);
        let explainer = Explainer::new(self, scheme);
        let suggest = |song: usize| {
            let totals = outcomes.totals(scheme, &shares[song]);
            let probability = |class: usize| calibrator.probability(totals[class]);
            let mut ranked: Vec<_> = outcomes.classes.iter().copied().zip(&shares[song]).collect();
            ranked
                .retain(|&(class, _)| !scheme.ancestors(class).iter().any(|&above| is_refused(song, above)));
            ranked.sort_by(|a, b| b.1.total_cmp(a.1));
            let plausible =
                ranked.iter().skip(1).take_while(|(_, share)| calibrator.probability(**share) >= PLAUSIBLE);
            let mut classes: Vec<_> =
                [ranked.first()?].into_iter().chain(plausible).map(|&(class, _)| class).collect();
            let mut reached = probability(classes[0]);
            for &above in scheme.ancestors(classes[0]) {
                if reached < SURE && probability(above) >= reached + WORTH_WIDENING {
                    reached = probability(above);
                    classes.extend(Some(above).filter(|above| !classes.contains(above)));
                }
            }
            let offer = |class| Offer {
                class,
                probability: probability(class),
                reasons: explainer.reasons(song, class),
            };
            Some(Suggestions { song, labels: classes.into_iter().map(offer).collect() })
        };
        Ok(open.into_par_iter().filter_map(suggest).collect())
    }
}

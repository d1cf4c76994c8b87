//! The default method: many small models, each of one view of the evidence, for a blend to weigh.
//!
//! It keeps the idea of the viewpoint ensemble. But each model learns to tell the labels apart, words and
//! recordings are views like any other, and the weights are learnt from the archive. Beside them stand one
//! model of all views at once and a vote of the nearest melodies. The constants were chosen on the Densmore,
//! Essen, O'Neill and Digifolk collections.

use rayon::prelude::*;

use super::blend::Opinion;
use super::dense::Measurements;
use super::linear::{self, Design, Matrix, Objective};
use super::melodic::{self, Columns};
use super::task::{Scores, Task};
use super::tokens::Bags;
use super::words::{self, Text};
use super::{Song, global, semi};
use crate::recording::mode::Ridge;
use crate::similar::Neighbour;

/// The model of all views is a support vector machine, which errs differently from the ridge regressions.
const JOINT: Objective = Objective { penalty: 0.3, hinge: true, passes: 5 };

/// How many of a song's nearest labelled melodies vote.
const VOTERS: usize = 10;

/// How many of the largest labels get an intercept of their own in the blend.
const LEANINGS: usize = 10;

/// With more labels than this, a model of each melodic view costs much and adds little to the model of all.
const MANY_LABELS: usize = 48;

enum Features {
    Tokens(Bags),
    Linear(Measurements),
    Binned(Measurements),
}

/// One view of every song.
struct Expert {
    features: Features,
    penalty: f32,
    /// Its weight in the blend before any label is seen, and its share in the models of all views.
    weight: f32,
}

impl Expert {
    fn matrix(&self, task: &Task<'_>) -> Matrix {
        match &self.features {
            Features::Tokens(bags) => bags.matrix(task),
            Features::Linear(measurements) => measurements.standardised(task),
            Features::Binned(measurements) => measurements.binned(task),
        }
    }
}

/// The views of the songs, ready for any task.
pub(super) struct Combined {
    /// The many small views of the melody.
    melodic: Vec<Expert>,
    others: Vec<Expert>,
    recordings: Vec<Option<Vec<f32>>>,
}

impl Combined {
    pub fn new(songs: &[Song<'_>]) -> Self {
        let columns: Vec<_> = songs.par_iter().map(|song| song.melody.map(Columns::of)).collect();
        let (melodic, verbal) = rayon::join(|| melodic_experts(&columns), || verbal_experts(songs));
        let measure = |(song, columns): (&Song<'_>, &Option<_>)| {
            Some(global::features(song.melody?, columns.as_ref()?))
        };
        let measured: Vec<_> = songs.par_iter().zip(&columns).map(measure).collect();
        let dense = |features: fn(Measurements) -> Features, penalty, weight| {
            Some(Expert { features: features(Measurements::new(&measured)?), penalty, weight })
        };
        let global = [dense(Features::Binned, 0.5, 1.0), dense(Features::Linear, 2.0, 0.2)];
        let recordings = songs.iter().map(|song| song.recording.map(Vec::from)).collect();
        Self { melodic, others: verbal.into_iter().chain(global.into_iter().flatten()).collect(), recordings }
    }

    pub fn opinions(&self, task: &Task<'_>, neighbours: &[Vec<Neighbour>]) -> Vec<Opinion> {
        let mut opinions = self.linear_opinions(task);
        opinions.push(opinion(votes(task, neighbours), 1.5));
        if self.recordings.iter().any(Option::is_some) {
            opinions.push(opinion(self.modal_scores(task), 10.0));
        }
        opinions.extend(intercepts(task));
        opinions
    }

    fn linear_opinions(&self, task: &Task<'_>) -> Vec<Opinion> {
        let experts = self.melodic.par_iter().chain(&self.others);
        let views: Vec<_> = experts.map(|expert| (expert, expert.matrix(task))).collect();
        let ridge = |(expert, matrix): &(&Expert, Matrix)| {
            let objective = Objective { penalty: expert.penalty, hinge: false, passes: 4 };
            opinion(linear::one_against_rest(&Design::of([(matrix, 1.0)]), task, objective), expert.weight)
        };
        let skipped = if task.sizes.len() > MANY_LABELS { self.melodic.len() } else { 0 };
        let mut opinions: Vec<_> = views[skipped..].par_iter().map(ridge).collect();
        if !views.is_empty() {
            let joint = Design::of(views.iter().map(|(expert, matrix)| (matrix, expert.weight)));
            opinions.push(opinion(linear::one_against_rest(&joint, task, JOINT), 1.5));
            opinions.extend(semi::is_worthwhile(task).then(|| opinion(semi::self_train(&joint, task), 4.0)));
        }
        opinions
    }

    /// What the classifier of modes makes of each recording.
    fn modal_scores(&self, task: &Task<'_>) -> Scores {
        task.cross_fit(|fold| {
            let example = |song: usize| Some((self.recordings[song].as_deref()?, task.labels(song, fold)[0]));
            let model =
                Ridge::train(&task.labelled(fold).filter_map(example).collect::<Vec<_>>(), task.sizes.len());
            move |song: usize, row: &mut [f32]| {
                if let Some(point) = &self.recordings[song] {
                    row.copy_from_slice(&model.scores(point));
                }
            }
        })
    }
}

fn opinion(scores: Scores, weight: f32) -> Opinion {
    Opinion { scores, usual_weight: weight, spread: 0.7 + weight / 3.0 }
}

fn melodic_experts(columns: &[Option<Columns>]) -> Vec<Expert> {
    let expert = |view: melodic::View| {
        let bags = Bags::new(columns.len(), |song, tokens| {
            if let Some(columns) = &columns[song] {
                view.add_tokens(columns, tokens);
            }
        })?;
        Some(Expert { features: Features::Tokens(bags), penalty: 1.0, weight: 0.2 })
    };
    melodic::View::ALL.into_par_iter().filter_map(expert).collect()
}

fn verbal_experts(songs: &[Song<'_>]) -> Vec<Expert> {
    let texts: Vec<_> = songs.par_iter().map(Text::of).collect();
    let expert = |view: words::View| {
        let weight = match view {
            words::View::Letters => 4.0,
            words::View::Title | words::View::Words => 1.3,
            words::View::Verse => 0.4,
        };
        let bags = Bags::new(songs.len(), |song, tokens| view.add_tokens(&texts[song], tokens))?;
        Some(Expert { features: Features::Tokens(bags), penalty: 0.6, weight })
    };
    words::View::ALL.into_par_iter().filter_map(expert).collect()
}

/// The labels of the melodies that align best with each song's. Close variants count far more than others,
/// and even a label with a single song can win.
fn votes(task: &Task<'_>, neighbours: &[Vec<Neighbour>]) -> Scores {
    let mut scores = task.blank();
    for (song, others) in neighbours.iter().enumerate() {
        let labels = |other: &Neighbour| task.labels(other.song, task.fold_of(song));
        // One vote abstains, and weighs as much as that of a likely variant.
        let mut total = 1.0;
        for voter in others.iter().filter(|other| !labels(other).is_empty()).take(VOTERS) {
            let weight = (8.0 * (voter.score - 0.4)).exp();
            labels(voter).iter().for_each(|&outcome| scores[song][outcome] += weight);
            total += weight;
        }
        scores[song].iter_mut().for_each(|score| *score /= total);
    }
    scores
}

/// What can be said without looking at a song: how common each label is, and a leaning to each large one.
fn intercepts(task: &Task<'_>) -> Vec<Opinion> {
    let alike = |score: &dyn Fn(usize) -> f32, usual_weight, spread| {
        let row = (0..task.sizes.len()).map(score).collect::<Vec<_>>();
        let mut scores = task.blank();
        (0..task.songs()).for_each(|song| scores[song].copy_from_slice(&row));
        Opinion { scores, usual_weight, spread }
    };
    let priors = task.priors();
    let largest = linear::modelled(task).into_iter().take(LEANINGS);
    let leanings = largest.map(|outcome| alike(&|other| f32::from(other == outcome), 0.0, 0.3));
    leanings.chain([alike(&|outcome| priors[outcome].ln(), 0.3, 0.5)]).collect()
}

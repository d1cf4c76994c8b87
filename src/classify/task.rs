//! One learning problem, and the tables of scores that answer it.

use std::ops::{Index, IndexMut};

use rayon::prelude::*;

use super::Error;
use crate::labels::Scheme;
use crate::stats::folds::Folds;

/// The most songs times labels. Each of some twenty models holds a table of that size.
pub(super) const MOST_PAIRS: usize = 30_000_000;

/// How many inner folds there are, unless that would take more than `MOST_MODELS` models of each view.
pub(super) const USUAL_FOLDS: usize = 5;
const MOST_MODELS: usize = 96;

/// The labels that a classifier chooses among: those that some song has as its most specific.
///
/// A broad label is an outcome of its own if songs stop there. Otherwise five jigs among three hundred mere
/// dances would make every dance a jig.
pub(super) struct Outcomes {
    /// The class of the scheme that each outcome is.
    pub classes: Vec<usize>,
    /// For each outcome, the outcomes above it.
    pub broader: Vec<Vec<usize>>,
    /// For each song, its outcomes. A song without evidence has none.
    pub of_song: Vec<Vec<usize>>,
}

impl Outcomes {
    pub fn new(scheme: &Scheme, usable: &[bool]) -> Result<Self, Error> {
        let labels = |song: usize| if usable[song] { scheme.labels(song) } else { &[] };
        let mut classes: Vec<_> = (0..usable.len()).flat_map(labels).copied().collect();
        classes.sort_unstable();
        classes.dedup();
        if classes.len() < 2 {
            return Err(Error::TooFewLabels(classes.len()));
        }
        if usable.len() * classes.len() > MOST_PAIRS {
            return Err(Error::TooLarge(usable.len(), classes.len()));
        }
        let outcomes =
            |among: &[usize]| among.iter().filter_map(|class| classes.binary_search(class).ok()).collect();
        Ok(Self {
            broader: classes.iter().map(|&class| outcomes(&scheme.ancestors(class)[1..])).collect(),
            of_song: (0..usable.len()).map(|song| outcomes(labels(song))).collect(),
            classes,
        })
    }

    /// The probability of each class of the scheme that is, or is above, some outcome.
    pub fn totals(&self, scheme: &Scheme, probabilities: &[f32]) -> Vec<f32> {
        let mut totals = vec![0.0; scheme.classes().len()];
        for (&class, probability) in self.classes.iter().zip(probabilities) {
            scheme.ancestors(class).iter().for_each(|&above| totals[above] += probability);
        }
        totals
    }
}

/// What a model may learn from a song.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Its labels, unless this inner fold is being held out.
    Labelled { fold: usize },
    /// What songs are like.
    Unlabelled,
    /// Nothing: it is only scored.
    Unseen,
}

/// Songs to learn from and songs to score.
///
/// Every model answers with [`Scores`] in which no song has seen its own label: a labelled song is scored
/// by a model of the other inner folds, and the rest by a model of all. Blending and calibration learn from
/// the former.
pub(super) struct Task<'a> {
    outcomes: &'a Outcomes,
    pub roles: Vec<Role>,
    /// The number of inner folds. As a fold's number, it stands for holding out none.
    pub folds: usize,
    /// How many labelled songs each outcome has.
    pub sizes: Vec<usize>,
}

impl<'a> Task<'a> {
    /// Learns from the songs that are `seen`, keeping `groups` within one inner fold.
    pub fn new(
        outcomes: &'a Outcomes,
        seen: &[bool],
        groups: Option<&[usize]>,
        folds: usize,
        seed: u64,
    ) -> Self {
        let labelled = |&song: &usize| seen[song] && !outcomes.of_song[song].is_empty();
        let labelled: Vec<_> = (0..seen.len()).filter(labelled).collect();
        let count = (MOST_MODELS / outcomes.classes.len()).clamp(3, folds.max(3));
        let folds = deal(outcomes, &labelled, groups, count, seed);
        let mut roles: Vec<_> =
            seen.iter().map(|&seen| if seen { Role::Unlabelled } else { Role::Unseen }).collect();
        let mut sizes = vec![0; outcomes.classes.len()];
        for (at, &song) in labelled.iter().enumerate() {
            roles[song] = Role::Labelled { fold: folds.of(at) };
            outcomes.of_song[song].iter().for_each(|&outcome| sizes[outcome] += 1);
        }
        Self { outcomes, roles, folds: count, sizes }
    }

    pub fn songs(&self) -> usize {
        self.roles.len()
    }

    /// The outcomes of a song, as far as a model that holds out `fold` may know them.
    pub fn labels(&self, song: usize, fold: usize) -> &[usize] {
        match self.roles[song] {
            Role::Labelled { fold: own } if own != fold => &self.outcomes.of_song[song],
            _ => &[],
        }
    }

    /// The songs whose labels a model that holds out `fold` may know.
    pub fn labelled(&self, fold: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.songs()).filter(move |&song| !self.labels(song, fold).is_empty())
    }

    /// Whether a song has an outcome; `None` if its labels are hidden, or too broad to say.
    pub fn has(&self, song: usize, outcome: usize, fold: usize) -> Option<bool> {
        let labels = self.labels(song, fold);
        let is_open =
            labels.is_empty() || self.outcomes.broader[outcome].iter().any(|above| labels.contains(above));
        (!is_open).then(|| labels.contains(&outcome))
    }

    /// The fold that must be held out when a song is scored.
    pub fn fold_of(&self, song: usize) -> usize {
        if let Role::Labelled { fold } = self.roles[song] { fold } else { self.folds }
    }

    /// The folds that some song needs a model for.
    pub fn needed_folds(&self) -> Vec<usize> {
        (0..=self.folds).filter(|&fold| (0..self.songs()).any(|song| self.fold_of(song) == fold)).collect()
    }

    /// Each outcome's share of the labels, never quite zero.
    pub fn priors(&self) -> Vec<f32> {
        let total = self.sizes.iter().sum::<usize>() as f32 + 0.1 * self.sizes.len() as f32;
        self.sizes.iter().map(|&size| (size as f32 + 0.1) / total).collect()
    }

    pub fn blank(&self) -> Scores {
        Scores { outcomes: self.sizes.len(), values: vec![0.0; self.songs() * self.sizes.len()] }
    }

    /// Scores from `learn`, which is given a fold to hold out and returns a model that fills in a song's row.
    pub fn cross_fit<M: Fn(usize, &mut [f32])>(&self, learn: impl Fn(usize) -> M + Sync) -> Scores {
        let mut scores = self.blank();
        let mut rows: Vec<Vec<_>> = (0..=self.folds).map(|_| Vec::new()).collect();
        for (song, row) in scores.values.chunks_mut(scores.outcomes).enumerate() {
            rows[self.fold_of(song)].push((song, row));
        }
        rows.into_par_iter().enumerate().filter(|(_, rows)| !rows.is_empty()).for_each(|(fold, rows)| {
            let model = learn(fold);
            rows.into_iter().for_each(|(song, row)| model(song, row));
        });
        scores
    }
}

/// Deals labelled songs into folds, stratified by their first label.
pub(super) fn deal(
    outcomes: &Outcomes,
    songs: &[usize],
    groups: Option<&[usize]>,
    count: usize,
    seed: u64,
) -> Folds {
    let strata: Vec<_> = songs.iter().map(|&song| outcomes.of_song[song][0]).collect();
    match groups {
        Some(groups) => {
            Folds::grouped(&strata, &songs.iter().map(|&song| groups[song]).collect::<Vec<_>>(), count, seed)
        }
        None => Folds::stratified(&strata, count, seed),
    }
}

/// A number for each song and outcome. Indexing by a song gives its row.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Scores {
    outcomes: usize,
    values: Vec<f32>,
}

impl Index<usize> for Scores {
    type Output = [f32];
    fn index(&self, song: usize) -> &[f32] {
        &self.values[song * self.outcomes..][..self.outcomes]
    }
}

impl IndexMut<usize> for Scores {
    fn index_mut(&mut self, song: usize) -> &mut [f32] {
        &mut self.values[song * self.outcomes..][..self.outcomes]
    }
}

/// The position of the highest score; the first of several.
pub(super) fn best(scores: &[f32]) -> usize {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

//! The two-state hidden Markov model of "same song" and "changing song".
//!
//! The article that describes it observes how much features differ between two windows, and names neither
//! the features nor the emissions. Here they are the changes in cepstrum, pitch classes and level between
//! the two seconds before a moment and the two after, with a Gaussian for each in each state.

use std::array::from_fn;
use std::ops::Range;

use super::Tape;
use super::blocks::{BLOCK, CEPSTRUM};
use super::contrast::sides;
use crate::music::contour::Span;
use crate::recording::vector::{mean, squared_distance};
use crate::stats::viterbi::{Trellis, decode};

const FEATURES: usize = 3;

/// What a stretch of a training tape is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// A song goes on.
    Same,
    /// One song gives way to the next.
    Changing,
}

/// Why a model cannot be trained.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TrainingError {
    /// A row of the table names neither state.
    #[error("`{0}` is not a state: write `same song` or `changing song`")]
    UnknownState(String),
    /// The examples lack one of the states.
    #[error("training needs at least two seconds of `same song` and of `changing song` within the recording")]
    TooFewExamples,
}

impl State {
    /// The states of the rows of a `start,end,state` table. A table without states lists songs, and then, as
    /// in the article, a change lasts from half a second before one ends to a second into the next.
    pub fn of_rows(rows: &[(Span, String)]) -> Result<Vec<(Span, Self)>, TrainingError> {
        if rows.iter().all(|(_, state)| state.is_empty()) {
            let changes = rows.windows(2).map(|pair| {
                let (end, start) = (pair[0].0.end.0, pair[1].0.start.0);
                (Span::new(end.min(start) - 0.5, end.max(start) + 1.0), Self::Changing)
            });
            return Ok(rows.iter().map(|(span, _)| (*span, Self::Same)).chain(changes).collect());
        }
        let state = |name: &str| match name.to_lowercase() {
            lower if lower.starts_with("same") || lower == "0" => Ok(Self::Same),
            lower if lower.starts_with("chang") || lower == "1" => Ok(Self::Changing),
            _ => Err(TrainingError::UnknownState(name.to_owned())),
        };
        rows.iter().map(|(span, name)| Ok((*span, state(name)?))).collect()
    }
}

/// A trained model.
#[derive(Debug, Clone, PartialEq)]
pub struct Hmm {
    /// Logarithms of probabilities, by the state left and then the state entered.
    transitions: [[f64; 2]; 2],
    /// The mean and variance of each feature in each state.
    emissions: [[(f32, f32); FEATURES]; 2],
}

impl Hmm {
    /// The likeliest model for tapes with marked stretches. Where two marks overlap, the later holds.
    pub fn train(examples: &[(Tape, Vec<(Span, State)>)]) -> Result<Self, TrainingError> {
        let mut counts = [[1.0; 2]; 2];
        let mut seen: [Vec<[f32; FEATURES]>; 2] = Default::default();
        for (tape, marks) in examples {
            let mut before = None;
            for (block, observation) in observations(tape).into_iter().enumerate() {
                let time = block as f64 * BLOCK.0;
                let mark = marks.iter().rfind(|(span, _)| (span.start.0..span.end.0).contains(&time));
                let state = mark.map(|&(_, state)| state as usize);
                if let Some(state) = state {
                    seen[state].push(observation);
                    before.inspect(|&before: &usize| counts[before][state] += 1.0);
                }
                before = state;
            }
        }
        if seen.iter().any(|observations| observations.len() < 4) {
            return Err(TrainingError::TooFewExamples);
        }
        let gaussian = |values: Vec<f32>| {
            let centre = mean(&values);
            (centre, mean(&values.iter().map(|value| (value - centre).powi(2)).collect::<Vec<_>>()) + 0.01)
        };
        Ok(Self {
            transitions: counts.map(|row: [f64; 2]| row.map(|count| (count / (row[0] + row[1])).ln())),
            emissions: seen
                .map(|all| from_fn(|feature| gaussian(all.iter().map(|one| one[feature]).collect()))),
        })
    }

    /// The songs of a tape, parted at the middle of each stretch of "changing song".
    pub fn songs(&self, tape: &Tape) -> Vec<Span> {
        let path = decode(&Observed { model: self, observations: observations(tape) }).unwrap_or_default();
        let changes = path
            .stays
            .chunk_by(|a, b| a.state == b.state)
            .filter(|run| run[0].state == State::Changing as usize);
        let middles = changes.map(|run| (run[0].steps.start as f64 + (run.len() - 1) as f64 / 2.0) * BLOCK.0);
        let edges: Vec<f64> = [0.0].into_iter().chain(middles).chain([tape.duration.0]).collect();
        edges.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
    }
}

fn observations(tape: &Tape) -> Vec<[f32; FEATURES]> {
    let blocks = &tape.blocks;
    let change = |describe: &dyn Fn(usize) -> Vec<f32>| {
        sides(blocks.len(), 4, describe, |before, after| (squared_distance(before, after) + 0.01).ln())
    };
    let cepstrum = |block: usize| {
        (1..CEPSTRUM).map(|order| mean(&blocks[block].timbre.map(|frame| frame[order]))).collect()
    };
    let features = [
        change(&cepstrum),
        change(&|block| blocks[block].chroma.to_vec()),
        change(&|block| vec![mean(&blocks[block].levels)]),
    ];
    (0..blocks.len()).map(|block| features.each_ref().map(|feature| feature[block])).collect()
}

struct Observed<'a> {
    model: &'a Hmm,
    observations: Vec<[f32; FEATURES]>,
}

impl Trellis for Observed<'_> {
    fn steps(&self) -> usize {
        self.observations.len()
    }

    fn states(&self) -> usize {
        2
    }

    fn arrivals(&self, _: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
        self.model.transitions.map(|from| from[state]).into_iter().enumerate()
    }

    fn stay(&self, state: usize, steps: Range<usize>) -> f64 {
        let features = self.observations[steps.start].iter().zip(self.model.emissions[state]);
        features
            .map(|(value, (mean, variance))| {
                -0.5 * f64::from((value - mean).powi(2) / variance + variance.ln())
            })
            .sum()
    }

    fn start(&self, state: usize) -> f64 {
        if state == State::Same as usize { 0.0 } else { f64::NEG_INFINITY }
    }

    fn finish(&self, state: usize) -> f64 {
        self.start(state)
    }
}

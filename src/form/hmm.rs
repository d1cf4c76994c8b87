//! The two hidden Markov models of Aaron Davis's "Viterbi Tagging Results".
//!
//! Chord roots are observed. The hidden state is the section, or the section with the bar of the phrase. The
//! study leaves the step open: here it is a bar, seen by the root on its downbeat, and a line takes the class
//! of most of its bars. A small count is added to the study's plain ones, so that no chart is impossible.

use std::ops::Range;

use super::counts::Counts;
use super::{CLASSES, sections};
use crate::music::chart::{AnnotatedChart, Chart, Line, Section};
use crate::stats::viterbi::{self, Trellis};

/// How many bars of a phrase the second model tells apart. Later ones share the last state.
pub(super) const PHRASE_BARS: usize = 8;
const NO_ROOT: usize = 12;
const EXTRA_COUNT: f64 = 0.01;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Hmm {
    /// The states of each class.
    places: usize,
    /// From each state and, in the last row, from the start of the song.
    pub(super) transitions: Counts,
    pub(super) emissions: Counts,
}

fn roots(line: &Line) -> impl Iterator<Item = usize> {
    line.played().map(|bar| bar.chords[0].map_or(NO_ROOT, |chord| chord.numeral(line.tonic).degree.into()))
}

impl Hmm {
    /// A model that tells this many bars of a phrase apart.
    pub(super) fn train(songs: &[&AnnotatedChart], places: usize) -> Self {
        let states = CLASSES * places;
        let mut transitions = Counts::new(states + 1, states);
        let mut emissions = Counts::new(states, NO_ROOT + 1);
        for song in songs {
            let mut before = states;
            for (line, class) in song.chart.lines.iter().zip(song.classes()) {
                let Some(class) = class else { continue };
                for (bar, root) in roots(line).enumerate() {
                    let state = class as usize * places + bar.min(places - 1);
                    transitions.add(before, state);
                    emissions.add(state, root);
                    before = state;
                }
            }
        }
        Self { places, transitions, emissions }
    }

    pub(super) fn tag(&self, chart: &Chart) -> Vec<Section> {
        let trellis = Bars {
            roots: chart.lines.iter().flat_map(roots).collect(),
            transitions: self.transitions.logarithms(EXTRA_COUNT),
            emissions: self.emissions.logarithms(EXTRA_COUNT),
        };
        let path = viterbi::decode(&trellis).unwrap_or_default();
        let mut states = path.states();
        let commonest = |line: &Line| {
            let mut bars = [0; CLASSES];
            for state in states.by_ref().take(line.bar_count()) {
                bars[state / self.places] += 1;
            }
            (0..CLASSES).max_by_key(|&class| bars[class]).unwrap_or(0)
        };
        let classes: Vec<_> = chart.lines.iter().map(commonest).enumerate().collect();
        sections(classes.chunk_by(|a, b| a.1 == b.1).map(|run| (run[0].0..run[0].0 + run.len(), run[0].1)))
    }
}

struct Bars {
    roots: Vec<usize>,
    transitions: Vec<Vec<f64>>,
    emissions: Vec<Vec<f64>>,
}

impl Trellis for Bars {
    fn steps(&self) -> usize {
        self.roots.len()
    }

    fn states(&self) -> usize {
        self.emissions.len()
    }

    fn arrivals(&self, _bar: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
        self.transitions[..self.states()].iter().map(move |from| from[state]).enumerate()
    }

    fn stay(&self, state: usize, bars: Range<usize>) -> f64 {
        self.emissions[state][self.roots[bars.start]]
    }

    fn start(&self, state: usize) -> f64 {
        self.transitions[self.states()][state]
    }
}

//! The default tagger: networks score each line, and a semi-Markov model joins the lines into sections.
//!
//! A section scores by its lines' classes, by the odds that one starts at its first line, by its length in
//! bars, and by the class that it follows. Lengths and order are counted in the training charts.

use std::ops::Range;

use super::counts::Counts;
use super::network::Network;
use super::relations::LineGraph;
use super::training::{self, START, TAGGERS};
use super::{CLASSES, sections};
use crate::music::chart::{AnnotatedChart, Chart, Section, SectionClass};
use crate::stats::vector::{mean, softmax};
use crate::stats::viterbi::{self, Trellis};

/// Sections of more bars are counted together.
const MOST_BARS: usize = 33;
/// A section of more lines is found as two.
const MOST_LINES: usize = 16;
/// In the order of sections, the start or end of the song.
const EDGE: usize = CLASSES;

// The networks have seen order and length already, so the counts get a small say.
const ORDER_WEIGHT: f64 = 0.3;
const LENGTH_WEIGHT: f64 = 0.15;
const START_WEIGHT: f64 = 0.7;
/// No single line rules a class out.
const LEAST_PROBABILITY: f64 = 1e-9;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct SemiMarkov {
    /// The segmenter, and then the taggers.
    pub(super) networks: Vec<Network>,
    pub(super) order: Counts,
    pub(super) lengths: Counts,
}

impl SemiMarkov {
    pub(super) const NETWORKS: usize = 1 + TAGGERS;

    pub(super) fn untrained() -> Self {
        let order = Counts::new(EDGE + 1, EDGE + 1);
        let lengths = Counts::new(CLASSES, MOST_BARS + 1);
        Self { networks: Vec::new(), order, lengths }
    }

    pub(super) fn train(songs: &[&AnnotatedChart]) -> Self {
        let mut model = Self { networks: training::train(songs), ..Self::untrained() };
        for song in songs {
            let mut before = EDGE;
            for section in song.sections.iter().filter(|section| section.class != SectionClass::Other) {
                let bars: usize =
                    song.chart.lines[section.lines.clone()].iter().map(|line| line.bar_count()).sum();
                let class = section.class as usize;
                model.lengths.add(class, bars.min(MOST_BARS));
                model.order.add(before, class);
                before = class;
            }
            model.order.add(before, EDGE);
        }
        model
    }

    pub(super) fn tag(&self, chart: &Chart) -> Vec<Section> {
        let Some((segmenter, taggers)) = self.networks.split_first() else { return Vec::new() };
        let mut graph = LineGraph::of(chart);
        training::outline(segmenter, &mut graph);
        let mut votes: Vec<_> = taggers.iter().map(|tagger| tagger.scores(&graph)).collect();
        for scores in votes.iter_mut().flat_map(|vote| vote.rows_mut()) {
            softmax(&mut scores[..CLASSES]);
        }
        let mut trellis = Sections {
            evidence: vec![[0.0; CLASSES]],
            bars: vec![0],
            starts: Vec::new(),
            order: self.order.logarithms(1.0),
            lengths: self.lengths.logarithms(1.0),
        };
        for (at, line) in chart.lines.iter().enumerate() {
            let mean_vote = |column: usize| {
                let each: [f32; TAGGERS] = std::array::from_fn(|tagger| votes[tagger].row(at)[column]);
                f64::from(mean(&each))
            };
            let evidence = |class: usize| mean_vote(class).max(LEAST_PROBABILITY).ln();
            trellis.evidence.push(std::array::from_fn(|class| trellis.evidence[at][class] + evidence(class)));
            trellis.bars.push(trellis.bars[at] + line.bar_count());
            trellis.starts.push(mean_vote(START));
        }
        let stays = viterbi::decode(&trellis).unwrap_or_default().stays;
        sections(stays.into_iter().map(|stay| (stay.steps, stay.state)))
    }
}

struct Sections {
    /// The score of each class, summed over the lines before each.
    evidence: Vec<[f64; CLASSES]>,
    /// The bars before each line.
    bars: Vec<usize>,
    /// The log-odds that a section starts at each line.
    starts: Vec<f64>,
    order: Vec<Vec<f64>>,
    lengths: Vec<Vec<f64>>,
}

impl Trellis for Sections {
    fn steps(&self) -> usize {
        self.starts.len()
    }

    fn states(&self) -> usize {
        CLASSES
    }

    fn arrivals(&self, line: usize, class: usize) -> impl Iterator<Item = (usize, f64)> {
        // The one added to the odds offsets what each further section pays for its length and order.
        let start = START_WEIGHT * (self.starts[line] + 1.0);
        (0..CLASSES).map(move |before| (before, ORDER_WEIGHT * self.order[before][class] + start))
    }

    fn stay(&self, class: usize, lines: Range<usize>) -> f64 {
        let bars = (self.bars[lines.end] - self.bars[lines.start]).min(MOST_BARS);
        self.evidence[lines.end][class] - self.evidence[lines.start][class]
            + LENGTH_WEIGHT * self.lengths[class][bars]
    }

    fn longest_stay(&self, _class: usize) -> usize {
        MOST_LINES
    }

    fn start(&self, class: usize) -> f64 {
        ORDER_WEIGHT * self.order[EDGE][class]
    }

    fn finish(&self, class: usize) -> f64 {
        ORDER_WEIGHT * self.order[class][EDGE]
    }
}

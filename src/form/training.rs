//! Fitting networks to annotated charts.
//!
//! The loss is the cross-entropy of each line's class, weighted by the root of its length, and of whether a section starts
//! there. A few hundred charts are soon learnt by heart, so each is also shown in rearranged forms, and with dropout.
//! The settings were chosen on the development share of the Billboard charts.

use std::time::Duration;

use rayon::prelude::*;

use super::CLASSES;
use super::features::FEATURES;
use super::network::Network;
use super::relations::LineGraph;
use crate::music::chart::{AnnotatedChart, Line, Section, SectionClass};
use crate::neural::{Adam, AdamSettings, Matrix, cross_entropy};

/// Where a line's scores hold the log-odds that a section starts. The classes come before it.
pub(super) const START: usize = CLASSES;

/// How many networks vote on the classes.
pub(super) const TAGGERS: usize = 2;
/// How many forms of each chart are learnt from, its own included.
const VERSIONS: usize = 12;
const SEGMENTER_EPOCHS: usize = 16;
const TAGGER_EPOCHS: usize = 80;
/// The charts in each step.
const BATCH: usize = 8;
const LEARNING_RATE: f32 = 0.004;
/// The rate rises over the first of this many parts of the steps, and then falls to nothing.
const WARM_UP_PARTS: f32 = 10.0;
const OPTIMISER: AdamSettings = AdamSettings { square_memory: 0.99, epsilon: 1e-5, weight_decay: 0.2 };

/// A line of this length has a weight of one in the loss.
const USUAL_LINE_SECONDS: f32 = 8.0;
/// A line counts as no longer than this many usual ones.
const LONGEST_LINE: f32 = 3.0;

/// A rearranged song's times are scaled by this, and by up to [`STRETCH_RANGE`] more.
const LEAST_STRETCH: f64 = 0.8;
const STRETCH_RANGE: f64 = 0.45;
/// The chance that a rearranged song has its lines joined in pairs.
const JOIN_CHANCE: f32 = 0.15;
/// The chances that a section is left out, and that it is played twice.
const CUT_CHANCE: f32 = 0.12;
const REPEAT_CHANCE: f32 = 0.03;

/// A chart, and the answer for each line.
struct Example {
    graph: LineGraph,
    classes: Vec<Option<SectionClass>>,
    starts: Vec<bool>,
    weights: Vec<f32>,
}

/// First a segmenter, which learns where sections start. Then the [`TAGGERS`], which see its outline of each chart
/// and differ only in their seeds. The segmenter is trained briefly, so that its outlines of these charts are
/// little better than those of new ones.
pub(super) fn train(songs: &[&AnnotatedChart]) -> Vec<Network> {
    let mut examples: Vec<Vec<Example>> =
        songs.par_iter().enumerate().map(|(seed, song)| versions(song, seed)).collect();
    let segmenter = fit(&examples, SEGMENTER_EPOCHS, TAGGERS);
    examples.par_iter_mut().for_each(|versions| {
        for example in versions {
            outline(&segmenter, &mut example.graph);
        }
    });
    let mut networks = vec![segmenter];
    networks.par_extend((0..TAGGERS).into_par_iter().map(|seed| fit(&examples, TAGGER_EPOCHS, seed)));
    networks
}

fn versions(song: &AnnotatedChart, seed: usize) -> Vec<Example> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let others = (1..VERSIONS).map(|_| Example::new(&rearranged(song, &mut random)));
    others.chain([Example::new(song)]).collect()
}

/// Adds to a graph the sections that the segmenter expects.
pub(super) fn outline(segmenter: &Network, graph: &mut LineGraph) {
    let starts: Vec<_> = segmenter.scores(graph).rows().map(start_probability).collect();
    graph.outline(&starts);
}

fn start_probability(scores: &[f32]) -> f32 {
    1.0 / (1.0 + (-scores[START]).exp())
}

fn fit(songs: &[Vec<Example>], epochs: usize, seed: usize) -> Network {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut network = Network::random(&mut random);
    let mut order = Vec::new();
    for _ in 0..epochs {
        let start = order.len();
        order.extend(songs.iter().map(|versions| &versions[random.usize(..versions.len())]));
        random.shuffle(&mut order[start..]);
    }

    let mut adam = Adam::new(OPTIMISER);
    let batches = order.chunks(BATCH);
    let steps = batches.len() as f32;
    for (step, batch) in batches.enumerate() {
        for example in batch {
            let pass = network.forward(&example.graph, &dropout(&mut random));
            network.backward(&pass, &example.gradient(&pass.scores));
        }
        let done = (step as f32 + 0.5) / steps;
        adam.step(network.parameters(), LEARNING_RATE * (WARM_UP_PARTS * done).min(1.0 - done));
    }
    network
}

impl Example {
    fn new(song: &AnnotatedChart) -> Self {
        let mut starts = vec![false; song.chart.lines.len()];
        for section in &song.sections {
            starts[section.lines.start] = true;
        }
        let weight = |line: &Line| (line.seconds() as f32 / USUAL_LINE_SECONDS).min(LONGEST_LINE).sqrt();
        let weights = song.chart.lines.iter().map(weight).collect();
        Self { graph: LineGraph::of(&song.chart), classes: song.classes(), starts, weights }
    }

    /// The gradient of the loss at each score.
    fn gradient(&self, scores: &Matrix) -> Matrix {
        let mut gradient = Matrix::zeros(scores.height(), scores.width());
        for (line, (slopes, scores)) in gradient.rows_mut().zip(scores.rows()).enumerate() {
            let Some(class) = self.classes[line] else { continue };
            let at_classes = &mut slopes[..CLASSES];
            at_classes.copy_from_slice(&scores[..CLASSES]);
            cross_entropy(at_classes, class as usize);
            for slope in at_classes {
                *slope *= self.weights[line];
            }
            slopes[START] = start_probability(scores) - f32::from(self.starts[line]);
        }
        gradient
    }
}

/// A song as it might have been: at another tempo, with a section cut or played twice here and there, and
/// perhaps written out in longer lines.
fn rearranged(song: &AnnotatedChart, random: &mut fastrand::Rng) -> AnnotatedChart {
    let stretch = LEAST_STRETCH + STRETCH_RANGE * random.f64();
    let lines_joined = if random.f32() < JOIN_CHANCE { 2 } else { 1 };
    let mut other = AnnotatedChart::default();
    for (index, section) in song.sections.iter().enumerate() {
        // The second section is never cut, so that something is left.
        let may_cut = index != 1 && song.sections.len() > 1;
        let times = match random.f32() {
            draw if may_cut && draw < CUT_CHANCE => 0,
            draw if draw >= 1.0 - REPEAT_CHANCE => 2,
            _ => 1,
        };
        for _ in 0..times {
            let lines = &mut other.chart.lines;
            let first = lines.len();
            for group in song.chart.lines[section.lines.clone()].chunks(lines_joined) {
                let start = lines.last().map_or(Duration::ZERO, |last| last.time.end);
                lines.push(joined(group, start, stretch));
            }
            other.sections.push(Section { lines: first..lines.len(), class: section.class, name: None });
        }
    }
    other
}

/// Some lines as one, moved to `start` and stretched in time.
fn joined(lines: &[Line], start: Duration, stretch: f64) -> Line {
    let seconds: f64 = lines.iter().map(Line::seconds).sum();
    let time = start..start + Duration::from_secs_f64(stretch * seconds);
    let tonic = lines[0].tonic;
    match lines {
        [only] => Line { time, tonic, bars: only.bars.clone(), passes: only.passes },
        _ => Line { time, tonic, bars: lines.iter().flat_map(Line::played).cloned().collect(), passes: 1 },
    }
}

/// Drops half the features, and the same ones from every line of a song, as Gal and Ghahramani (2016) do in
/// recurrent networks. Otherwise a line would get back from its repeats whatever it had lost.
fn dropout(random: &mut fastrand::Rng) -> [f32; FEATURES] {
    std::array::from_fn(|_| if random.bool() { 2.0 } else { 0.0 })
}

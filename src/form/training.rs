//! Fitting networks to annotated charts.
//!
//! The loss is the cross-entropy of each line's class, weighted by the root of its length, and of whether a section starts
//! there. The optimiser is AdamW (Loshchilov and Hutter, 2019). A few hundred charts are soon learnt by heart,
//! so each is also shown in rearranged forms, and with dropout.

use std::time::Duration;

use rayon::prelude::*;

use super::CLASSES;
use super::features::FEATURES;
use super::network::{Network, ROWS, Vector, ZERO};
use super::relations::LineGraph;
use crate::music::chart::{AnnotatedChart, Line, Section, SectionClass};

/// Where a line's scores hold the log-odds that a section starts. The classes come before it.
pub(super) const START: usize = CLASSES;

/// How many networks vote on the classes.
pub(super) const TAGGERS: usize = 2;
/// How many forms of each chart are learnt from, its own included.
const VERSIONS: usize = 12;
const SCOUT_EPOCHS: usize = 16;
const EPOCHS: usize = 80;
/// The charts in each step.
const BATCH: usize = 8;
const LEARNING_RATE: f32 = 0.004;
const WEIGHT_DECAY: f32 = 0.2;

/// A chart, and the answer for each line.
struct Example {
    graph: LineGraph,
    classes: Vec<Option<SectionClass>>,
    starts: Vec<bool>,
    weights: Vec<f32>,
}

/// First a scout, which learns where sections start. Then the [`TAGGERS`], which see its outline of each chart
/// and differ only in their seeds. The scout is trained briefly, so that its outlines of these charts are
/// little better than those of new ones.
pub(super) fn train(songs: &[&AnnotatedChart]) -> Vec<Network> {
    let versions = |(index, song): (usize, &&AnnotatedChart)| {
        let mut random = fastrand::Rng::with_seed(index as u64);
        let others = (1..VERSIONS).map(|_| Example::new(&rearranged(song, &mut random)));
        others.chain([Example::new(song)]).collect()
    };
    let mut examples: Vec<Vec<Example>> = songs.par_iter().enumerate().map(versions).collect();
    let mut networks = vec![fit(&examples, SCOUT_EPOCHS, TAGGERS)];
    examples.par_iter_mut().flatten().for_each(|example| outline(&networks[0], &mut example.graph));
    networks.par_extend((0..TAGGERS).into_par_iter().map(|seed| fit(&examples, EPOCHS, seed)));
    networks
}

/// Adds to a graph the sections that the first network expects.
pub(super) fn outline(scout: &Network, graph: &mut LineGraph) {
    let starts: Vec<_> = scout.scores(graph).iter().map(start_probability).collect();
    graph.outline(&starts);
}

fn start_probability(scores: &Vector) -> f32 {
    1.0 / (1.0 + (-scores[START]).exp())
}

fn fit(songs: &[Vec<Example>], epochs: usize, seed: usize) -> Network {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut network = Network::random(&mut random);
    let (mut optimiser, mut order) = (Adam::new(), Vec::new());
    for _ in 0..epochs {
        let start = order.len();
        order.extend(songs.iter().map(|versions| &versions[random.usize(..versions.len())]));
        random.shuffle(&mut order[start..]);
    }
    let batches = order.chunks(BATCH);
    let steps = batches.len() as f32;
    for (step, batch) in batches.enumerate() {
        let (reversed, mut gradient) = (network.reversed(), vec![ZERO; ROWS]);
        for example in batch {
            let pass = network.run(&example.graph, &dropout(&mut random));
            pass.add_gradient(&example.graph, &example.errors(&pass.scores), &reversed, &mut gradient);
        }
        // The rate rises over the first tenth of the steps, and then falls to nothing.
        let progress = (step as f32 + 0.5) / steps;
        optimiser.step(&mut network, &gradient, LEARNING_RATE * (10.0 * progress).min(1.0 - progress));
    }
    network
}

/// The probability of each class, from a line's scores.
pub(super) fn probabilities(scores: &Vector) -> [f32; CLASSES] {
    let top = scores[..CLASSES].iter().copied().fold(f32::MIN, f32::max);
    let odds: [f32; CLASSES] = std::array::from_fn(|class| (scores[class] - top).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

impl Example {
    fn new(song: &AnnotatedChart) -> Self {
        let mut starts = vec![false; song.chart.lines.len()];
        song.sections.iter().for_each(|section| starts[section.lines.start] = true);
        let weights =
            song.chart.lines.iter().map(|line| (line.seconds() as f32 / 8.0).min(3.0).sqrt()).collect();
        Self { graph: LineGraph::of(&song.chart), classes: song.classes(), starts, weights }
    }

    /// The gradient of the loss for each score.
    fn errors(&self, scores: &[Vector]) -> Vec<Vector> {
        let mut errors = vec![ZERO; scores.len()];
        for (line, (errors, scores)) in errors.iter_mut().zip(scores).enumerate() {
            let Some(class) = self.classes[line] else { continue };
            for (index, probability) in probabilities(scores).into_iter().enumerate() {
                errors[index] = self.weights[line] * (probability - f32::from(index == class as usize));
            }
            errors[START] = start_probability(scores) - f32::from(self.starts[line]);
        }
        errors
    }
}

/// A song as it might have been: at another tempo, with a section cut or played twice here and there, and
/// perhaps written out in longer lines.
fn rearranged(song: &AnnotatedChart, random: &mut fastrand::Rng) -> AnnotatedChart {
    let (stretch, joins) = (0.8 + 0.45 * random.f64(), random.f32() < 0.15);
    let (mut other, mut now) = (AnnotatedChart::default(), Duration::ZERO);
    for (index, section) in song.sections.iter().enumerate() {
        // The second section is never cut, so that something is left.
        let times = match random.f32() {
            ..0.12 if index != 1 && song.sections.len() > 1 => 0,
            0.97.. => 2,
            _ => 1,
        };
        for _ in 0..times {
            let (lines, start) =
                (&mut other.chart.lines, other.sections.last().map_or(0, |last| last.lines.end));
            for group in song.chart.lines[section.lines.clone()].chunks(if joins { 2 } else { 1 }) {
                let end =
                    now + Duration::from_secs_f64(stretch * group.iter().map(Line::seconds).sum::<f64>());
                let (bars, passes) = match group {
                    [only] => (only.bars.clone(), only.passes),
                    _ => (group.iter().flat_map(Line::played).cloned().collect(), 1),
                };
                lines.push(Line {
                    time: std::mem::replace(&mut now, end)..end,
                    tonic: group[0].tonic,
                    bars,
                    passes,
                });
            }
            other.sections.push(Section { lines: start..lines.len(), class: section.class, name: None });
        }
    }
    other
}

/// Drops half the features, and the same ones from every line of a song, as Gal and Ghahramani (2016) do in
/// recurrent networks. Otherwise a line would get back from its repeats whatever it had lost.
fn dropout(random: &mut fastrand::Rng) -> [f32; FEATURES] {
    std::array::from_fn(|_| if random.bool() { 2.0 } else { 0.0 })
}

/// The running means of each weight's gradient and of its square.
struct Adam {
    means: Vec<Vector>,
    squares: Vec<Vector>,
    steps: i32,
}

impl Adam {
    fn new() -> Self {
        Self { means: vec![ZERO; ROWS], squares: vec![ZERO; ROWS], steps: 0 }
    }

    fn step(&mut self, network: &mut Network, gradient: &[Vector], rate: f32) {
        self.steps += 1;
        let unbiased = rate * (1.0 - 0.99_f32.powi(self.steps)).sqrt() / (1.0 - 0.9_f32.powi(self.steps));
        let kept = 1.0 - rate * WEIGHT_DECAY;
        let moments = self.means.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
        let weights = network.0.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
        for ((weight, slope), (mean, square)) in weights.zip(moments) {
            // The tiny terms keep idle weights' moments from becoming subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
            *square = 0.99 * *square + 0.01 * slope * slope + 1e-12;
            *weight = kept * *weight - unbiased * *mean / square.sqrt();
        }
    }
}

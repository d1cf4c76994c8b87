//! A chart as a graph, in which each line is linked to its neighbours and to the lines that it resembles.

use super::features::{self, FEATURES, OUTLINE};
use super::likeness::Likeness;
use crate::music::chart::Chart;

/// How many kinds of link there are.
pub(super) const RELATIONS: usize = 12;
/// How many of them are known before the chart has been outlined.
const PLAIN: usize = 9;

/// A section is followed for this many lines each way.
const REACH: isize = 14;
/// Weaker links cost time and say little.
const LEAST_WEIGHT: f32 = 0.005;

/// What the network takes in.
pub(super) struct LineGraph {
    /// The [features](features::describe) of each line in turn.
    pub(super) features: Vec<f32>,
    pub(super) links: Vec<Link>,
    /// The length of each line.
    seconds: Vec<f32>,
}

/// The share that one line has in what another learns by one relation.
pub(super) struct Link {
    pub(super) from: u32,
    /// The receiving line times [`RELATIONS`], plus the relation.
    pub(super) slot: u32,
    pub(super) weight: f32,
}

impl LineGraph {
    pub(super) fn of(chart: &Chart) -> Self {
        let likeness = Likeness::of(chart);
        let count = chart.lines.len();
        let seconds = chart.lines.iter().map(|line| line.seconds() as f32).collect();
        let mut graph = Self { features: features::describe(chart, &likeness), links: Vec::new(), seconds };
        for line in 0..count {
            let weights: Vec<_> = (0..count).map(|other| weights(&likeness, line, other)).collect();
            for relation in 0..PLAIN {
                graph.link(line, relation, weights.iter().map(|weights| weights[relation]).enumerate());
            }
        }
        graph
    }

    /// Links each line to its own section and to those on either side, and tells it its place among them.
    /// The sections are uncertain: `starts` has the probability that one starts at each line.
    pub(super) fn outline(&mut self, starts: &[f32]) {
        let count = starts.len();
        let sections = starts.iter().sum::<f32>();
        for line in 0..count {
            let mut shares = [vec![(line, 1.0)], Vec::new(), Vec::new()];
            let mut seconds = [0.0; 2];
            for (side, step) in [-1, 1].into_iter().enumerate() {
                let others =
                    (1..REACH).map_while(|far| line.checked_add_signed(step * far).filter(|&at| at < count));
                let mut same = 1.0;
                let mut adjoining = 0.0;
                for other in others {
                    let cut = starts[other + 1 - side];
                    (same, adjoining) = (same * (1.0 - cut), adjoining * (1.0 - cut) + same * cut);
                    shares[0].push((other, same));
                    shares[1 + side].push((other, adjoining));
                    seconds[side] += same * self.seconds[other];
                }
            }
            let lines =
                [0, 1, 2].map(|relation| self.link(line, PLAIN + relation, shares[relation].iter().copied()));
            let length = seconds[0] + self.seconds[line] + seconds[1];
            let before = starts[..=line].iter().sum::<f32>();
            self.features[(line + 1) * FEATURES - OUTLINE..][..OUTLINE].copy_from_slice(&[
                starts[line],
                starts.get(line + 1).map_or(1.0, |&start| start),
                (length / 20.0 + 0.1).ln(),
                seconds[0] / length.max(1.0),
                (lines[0] / 3.0).ln(),
                (lines[0] / lines[1]).ln(),
                (before / 4.0 + 0.1).ln(),
                (sections - before).max(0.0).ln_1p() - 1.0,
            ]);
        }
    }

    /// Links a line to others by one relation. Weights that sum to more than one are scaled down by that sum,
    /// which is returned.
    fn link(
        &mut self,
        line: usize,
        relation: usize,
        others: impl Iterator<Item = (usize, f32)> + Clone,
    ) -> f32 {
        let total = others.clone().map(|(_, weight)| weight).sum::<f32>().max(1.0);
        let slot = (line * RELATIONS + relation) as u32;
        let links = others.map(|(from, weight)| Link { from: from as u32, slot, weight: weight / total });
        self.links.extend(links.filter(|link| link.weight > LEAST_WEIGHT));
        total
    }

    pub(super) fn lines(&self) -> usize {
        self.features.len() / FEATURES
    }
}

fn weights(likeness: &Likeness, line: usize, other: usize) -> [f32; PLAIN] {
    let distance = line.abs_diff(other);
    let is_earlier = other < line;
    let is_later = other > line;
    let only = |condition: bool, weight: f32| if condition { weight } else { 0.0 };
    let nearness = only((2..8).contains(&distance), 0.7_f32.powi(distance as i32));
    let resemblance = ((likeness.whole[line][other] + likeness.opening[line][other]) / 2.0).powi(4);
    [
        only(distance == 0, 1.0),
        only(other + 1 == line, 1.0),
        only(other == line + 1, 1.0),
        only(is_earlier, nearness),
        only(is_later, nearness),
        only(is_earlier, resemblance),
        only(is_later, resemblance),
        only(distance > 2, (likeness.passage(line, other) / 20.0).powi(2)),
        // The rest of the song, for contrast: a line is a chorus partly because others make better verses.
        only(distance > 0, 1.0 - resemblance),
    ]
}

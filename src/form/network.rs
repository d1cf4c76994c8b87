//! A small neural network that scores each line of a chart.
//!
//! It is a relational graph convolutional network (Schlichtkrull and others, 2018) with residual layers and
//! weighted links. Each layer gives a line the mean state of its relatives under each relation, so evidence
//! passes between the copies of a passage as well as between neighbours.
//!
//! The gradient is written out by hand. A chart is a few dozen rows, at which size a tensor library spends
//! most of its time between operations. Sums run in a fixed order, whatever the processor's vector width.

use multiversion::multiversion;

use super::features::FEATURES;
use super::relations::{LineGraph, RELATIONS};

/// The size of a line's state.
pub(super) const WIDTH: usize = 32;
const LAYERS: usize = 4;
const LAYER_ROWS: usize = RELATIONS * WIDTH;
/// The rows of weights: for the features, for each layer, and for the scores.
pub(super) const ROWS: usize = FEATURES + LAYERS * LAYER_ROWS + WIDTH;

/// A line's state, or a row of weights.
pub(super) type Vector = [f32; WIDTH];
pub(super) const ZERO: Vector = [0.0; WIDTH];

/// [`ROWS`] of weights.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Network(pub(super) Vec<Vector>);

/// What a pass through the network computed. The gradient needs all of it.
pub(super) struct Pass {
    features: Vec<f32>,
    /// For each layer, what each line received by each relation.
    received: Vec<Vec<Vector>>,
    /// The slope of each activation: for the features, and then for each layer.
    slopes: Vec<Vec<Vector>>,
    states: Vec<Vector>,
    /// The scores of each line.
    pub(super) scores: Vec<Vector>,
}

fn layer_rows(layer: usize) -> std::ops::Range<usize> {
    FEATURES + layer * LAYER_ROWS..FEATURES + (layer + 1) * LAYER_ROWS
}

impl Network {
    pub(super) fn random(random: &mut fastrand::Rng) -> Self {
        Self((0..ROWS).map(|_| std::array::from_fn(|_| (random.f32() - 0.5) * 0.15)).collect())
    }

    /// The scores of each line.
    pub(super) fn scores(&self, graph: &LineGraph) -> Vec<Vector> {
        self.run(graph, &[1.0; FEATURES]).scores
    }

    /// A pass in which each feature of every line is scaled by `mask`.
    pub(super) fn run(&self, graph: &LineGraph, mask: &[f32; FEATURES]) -> Pass {
        let (lines, mut features) = (graph.lines(), graph.features.clone());
        for line in features.as_chunks_mut::<FEATURES>().0 {
            line.iter_mut().zip(mask).for_each(|(feature, scale)| *feature *= scale);
        }
        let (mut states, mut received, mut slopes) = (vec![ZERO; lines], Vec::new(), Vec::new());
        let mut add_activation = |states: &mut [Vector], input: &[f32], weights: &[Vector]| {
            let sums = product(input, weights);
            let slope: Vec<Vector> = sums.iter().map(|sums| sums.map(|sum| f32::from(sum > 0.0))).collect();
            let activations = sums.as_flattened().iter().zip(slope.as_flattened());
            for (state, (sum, slope)) in states.as_flattened_mut().iter_mut().zip(activations) {
                *state += sum * slope;
            }
            slopes.push(slope);
        };
        add_activation(&mut states, &features, &self.0[..FEATURES]);
        for layer in 0..LAYERS {
            let mut slots = vec![ZERO; lines * RELATIONS];
            send(graph, &states, &mut slots);
            add_activation(&mut states, slots.as_flattened(), &self.0[layer_rows(layer)]);
            received.push(slots);
        }
        let scores = product(states.as_flattened(), &self.0[ROWS - WIDTH..]);
        Pass { features, received, slopes, states, scores }
    }

    /// The weights after the first layer with each square block transposed, by which errors flow back.
    pub(super) fn reversed(&self) -> Vec<Vector> {
        let transposed = |block: &[Vector]| -> [Vector; WIDTH] {
            std::array::from_fn(|column| std::array::from_fn(|row| block[row][column]))
        };
        self.0[FEATURES..].chunks(WIDTH).flat_map(transposed).collect()
    }
}

impl Pass {
    /// Adds the gradient of a loss for each weight, given that for each score.
    pub(super) fn add_gradient(
        &self,
        graph: &LineGraph,
        errors: &[Vector],
        reversed: &[Vector],
        gradient: &mut [Vector],
    ) {
        let blocks: Vec<_> = reversed.chunks(WIDTH).collect();
        add_outer_products(&mut gradient[ROWS - WIDTH..], self.states.as_flattened(), errors);
        let mut errors = product(errors.as_flattened(), blocks[LAYERS * RELATIONS]);
        let through = |errors: &[Vector], slopes: &[Vector]| -> Vec<Vector> {
            errors
                .iter()
                .zip(slopes)
                .map(|(error, slope)| std::array::from_fn(|at| error[at] * slope[at]))
                .collect()
        };
        for layer in (0..LAYERS).rev() {
            let inner = through(&errors, &self.slopes[layer + 1]);
            add_outer_products(&mut gradient[layer_rows(layer)], self.received[layer].as_flattened(), &inner);
            let blocks = &blocks[layer * RELATIONS..][..RELATIONS];
            let by_relation: Vec<_> =
                blocks.iter().map(|block| product(inner.as_flattened(), block)).collect();
            send_back(graph, &by_relation, &mut errors);
        }
        add_outer_products(&mut gradient[..FEATURES], &self.features, &through(&errors, &self.slopes[0]));
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Vector, scale: f32, vector: &Vector) {
    for at in 0..WIDTH {
        sum[at] += scale * vector[at];
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn send(graph: &LineGraph, states: &[Vector], slots: &mut [Vector]) {
    for link in &graph.links {
        add_scaled(&mut slots[link.slot as usize], link.weight, &states[link.from as usize]);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn send_back(graph: &LineGraph, by_relation: &[Vec<Vector>], errors: &mut [Vector]) {
    for link in &graph.links {
        let (line, relation) = (link.slot as usize / RELATIONS, link.slot as usize % RELATIONS);
        add_scaled(&mut errors[link.from as usize], link.weight, &by_relation[relation][line]);
    }
}

/// Each row of `input` times the matrix `weights`.
fn product(input: &[f32], weights: &[Vector]) -> Vec<Vector> {
    let mut sums = vec![ZERO; input.len() / weights.len()];
    multiply(&mut sums, input, [weights.len(), 1], weights);
    sums
}

/// Adds the transpose of `input` times `errors`.
fn add_outer_products(sums: &mut [Vector], input: &[f32], errors: &[Vector]) {
    multiply(sums, input, [1, sums.len()], errors);
}

/// Adds a product of matrices, of which the left has these strides between its rows and its columns.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn multiply(sums: &mut [Vector], left: &[f32], strides: [usize; 2], right: &[Vector]) {
    // Two rows at a time fill the registers, and keep the processor from waiting on one chain of additions.
    for upper in (0..sums.len()).step_by(2) {
        let lower = (upper + 1).min(sums.len() - 1);
        let (mut first, mut second) = (sums[upper], sums[lower]);
        for (column, vector) in right.iter().enumerate() {
            add_scaled(&mut first, left[upper * strides[0] + column * strides[1]], vector);
            add_scaled(&mut second, left[lower * strides[0] + column * strides[1]], vector);
        }
        (sums[upper], sums[lower]) = (first, second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let text = "0 | C | G |\n4 | F | C |\n8 | A:min |\n10 | C | G |\n14 | F | C |\n18 end";
        let graph = LineGraph::of(&crate::read::billboard::parse(text).unwrap().chart);
        let mut random = fastrand::Rng::with_seed(1);
        let network = Network::random(&mut random);
        let loss = |network: &Network| network.scores(&graph).as_flattened().iter().sum::<f32>();
        let mut gradient = vec![ZERO; ROWS];
        network.run(&graph, &[1.0; FEATURES]).add_gradient(
            &graph,
            &[[1.0; WIDTH]; 5],
            &network.reversed(),
            &mut gradient,
        );
        let (mut gap, mut size) = (0.0, 0.0);
        for row in (0..ROWS).step_by(3) {
            let column = random.usize(..WIDTH);
            let [lower, higher] = [-1e-3, 1e-3].map(|step| {
                let mut moved = network.clone();
                moved.0[row][column] += step;
                loss(&moved)
            });
            gap += ((higher - lower) / 2e-3 - gradient[row][column]).abs();
            size += gradient[row][column].abs();
        }
        assert!(gap < 0.02 * size, "{gap} of {size}");
    }
}

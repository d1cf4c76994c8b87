//! A small neural network that scores each line of a chart.
//!
//! It is a relational graph convolutional network (Schlichtkrull and others, 2018) with residual layers and
//! weighted links. Each layer gives a line the mean state of its relatives under each relation, so evidence
//! passes between the copies of a passage as well as between neighbours.

use multiversion::multiversion;

use super::features::FEATURES;
use super::relations::{LineGraph, RELATIONS};
use crate::neural::{Dense, Matrix, Parameter, add_relu, relu_backward};
use crate::stats::vector::add_scaled;

/// The size of a line's state, and of its row of scores.
pub(super) const WIDTH: usize = 32;
const LAYERS: usize = 4;
/// The first weights lie within this of zero.
const FIRST_BOUND: f32 = 0.075;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Network {
    input: Dense,
    /// Each takes a state for each relation.
    layers: [Dense; LAYERS],
    output: Dense,
}

/// What a forward pass computed. The backward pass needs all of it.
pub(super) struct Pass<'a> {
    graph: &'a LineGraph,
    input: LayerPass,
    layers: Vec<LayerPass>,
    states: Matrix,
    /// A row for each line.
    pub(super) scores: Matrix,
}

/// What went into a layer, and what came out before the rectifier.
struct LayerPass {
    input: Matrix,
    sums: Matrix,
}

impl LayerPass {
    /// Applies a layer, and adds its activations to the states.
    fn add_to(states: &mut Matrix, layer: &Dense, input: Matrix) -> Self {
        let sums = layer.forward(&input);
        add_relu(states, &sums);
        Self { input, sums }
    }
}

impl Network {
    pub(super) fn random(random: &mut fastrand::Rng) -> Self {
        Self::from_fn(|rows| Matrix::random(rows, WIDTH, FIRST_BOUND, random))
    }

    pub(super) fn zeros() -> Self {
        Self::from_fn(|rows| Matrix::zeros(rows, WIDTH))
    }

    fn from_fn(mut weights: impl FnMut(usize) -> Matrix) -> Self {
        Self {
            input: Dense::new(weights(FEATURES)),
            layers: std::array::from_fn(|_| Dense::new(weights(RELATIONS * WIDTH))),
            output: Dense::new(weights(WIDTH)),
        }
    }

    /// Every parameter, in the order in which a file keeps them.
    pub(super) fn parameters(&mut self) -> Vec<&mut Parameter> {
        let mut parameters = vec![&mut self.input.parameter];
        parameters.extend(self.layers.iter_mut().map(|layer| &mut layer.parameter));
        parameters.push(&mut self.output.parameter);
        parameters
    }

    /// The scores of each line.
    pub(super) fn scores(&self, graph: &LineGraph) -> Matrix {
        self.forward(graph, &[1.0; FEATURES]).scores
    }

    /// A pass in which each feature of every line is scaled by `mask`.
    pub(super) fn forward<'a>(&self, graph: &'a LineGraph, mask: &[f32; FEATURES]) -> Pass<'a> {
        let mut features = Matrix::new(FEATURES, graph.features.clone());
        for line in features.rows_mut() {
            for (feature, scale) in line.iter_mut().zip(mask) {
                *feature *= scale;
            }
        }
        let mut states = Matrix::zeros(graph.lines(), WIDTH);
        let input = LayerPass::add_to(&mut states, &self.input, features);
        let mut layers = Vec::new();
        for layer in &self.layers {
            let messages = send(graph, &states);
            layers.push(LayerPass::add_to(&mut states, layer, messages));
        }
        let scores = self.output.forward(&states);
        Pass { graph, input, layers, states, scores }
    }

    /// Adds to each parameter's gradient, from that at the scores.
    pub(super) fn backward(&mut self, pass: &Pass<'_>, gradient: &Matrix) {
        let mut at_states = self.output.backward(&pass.states, gradient);
        for (layer, LayerPass { input, sums }) in self.layers.iter_mut().zip(&pass.layers).rev() {
            let at_messages = layer.backward(input, &relu_backward(sums, &at_states));
            send_back(pass.graph, &at_messages, &mut at_states);
        }
        self.input.backward_to_weights(&pass.input.input, &relu_backward(&pass.input.sums, &at_states));
    }
}

/// For each line, the mean state of its relatives under each relation in turn.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn send(graph: &LineGraph, states: &Matrix) -> Matrix {
    let mut messages = Matrix::zeros(graph.lines(), RELATIONS * WIDTH);
    let (slots, _) = messages.values_mut().as_chunks_mut::<WIDTH>();
    let (states, _) = states.values().as_chunks::<WIDTH>();
    for link in &graph.links {
        add_message(&mut slots[link.slot as usize], link.weight, &states[link.from as usize]);
    }
    messages
}

/// The backward pass of [`send`], which adds to the gradient at the states.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn send_back(graph: &LineGraph, at_messages: &Matrix, at_states: &mut Matrix) {
    let (slots, _) = at_messages.values().as_chunks::<WIDTH>();
    let (states, _) = at_states.values_mut().as_chunks_mut::<WIDTH>();
    for link in &graph.links {
        add_message(&mut states[link.from as usize], link.weight, &slots[link.slot as usize]);
    }
}

/// Works on copies, which the compiler knows not to overlap and so can add as vectors.
#[inline(always)]
fn add_message(total: &mut [f32; WIDTH], weight: f32, message: &[f32; WIDTH]) {
    let message = *message;
    let mut sum = *total;
    add_scaled(&mut sum, weight, &message);
    *total = sum;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::testing::{assert_gradients, linear_loss};

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let text = "0 | C | G |\n4 | F | C |\n8 | A:min |\n10 | C | G |\n14 | F | C |\n18 end";
        let mut graph = LineGraph::of(&crate::read::billboard::parse(text).unwrap().chart);
        graph.outline(&[0.9, 0.1, 0.5, 0.8, 0.2]);
        let mut random = fastrand::Rng::with_seed(1);
        let mut network = Network::random(&mut random);
        let slopes = Matrix::random(graph.lines(), WIDTH, 1.0, &mut random);

        let pass = network.forward(&graph, &[1.0; FEATURES]);
        network.backward(&pass, &slopes);
        let loss = |network: &Network| linear_loss(&network.scores(&graph), &slopes);
        assert_eq!(assert_gradients(&mut network, Network::parameters, loss), LAYERS + 2);
    }
}

//! Attention pooling, which makes one row of all the frames of a slice.

use super::dense::Dense;
use super::matrix::Matrix;
use crate::stats::vector::{add_scaled, softmax};

/// Each head weighs the frames of a slice in its own way, and sums its own share of the channels.
#[derive(Debug, Clone)]
pub struct Attention {
    pub keys: Dense,
    /// From a frame's key to its score with each head.
    pub contexts: Dense,
}

/// What a forward pass computed.
pub struct Attended {
    /// A row for each slice.
    pub output: Matrix,
    keys: Matrix,
    /// A row for each head, and a column for each frame. Those of a slice sum to one.
    weights: Matrix,
    length: usize,
}

impl Attention {
    pub fn random(channels: usize, heads: usize, random: &mut fastrand::Rng) -> Self {
        let keys = Dense::random(channels, channels, random);
        let contexts = Dense::random(channels, heads, random);
        Self { keys, contexts }
    }

    /// Pools slices of `length` frames.
    pub fn forward(&self, input: &Matrix, length: usize) -> Attended {
        let mut keys = self.keys.forward(input);
        for key in keys.values_mut() {
            *key = key.tanh();
        }
        let mut weights = self.contexts.forward(&keys).transposed();
        for slice in weights.values_mut().chunks_exact_mut(length) {
            softmax(slice);
        }

        let head_width = input.width() / weights.height();
        let mut output = Matrix::zeros(input.height() / length, input.width());
        for (head, weights) in weights.rows().enumerate() {
            let channels = head * head_width..(head + 1) * head_width;
            for (frame, &weight) in weights.iter().enumerate() {
                let sums = &mut output.row_mut(frame / length)[channels.clone()];
                add_scaled(sums, weight, &input.row(frame)[channels.clone()]);
            }
        }
        Attended { output, keys, weights, length }
    }

    pub fn backward(&mut self, input: &Matrix, attended: &Attended, gradient: &Matrix) -> Matrix {
        let Attended { output, keys, weights, length } = attended;
        let head_width = input.width() / weights.height();
        let mut at_input = Matrix::zeros(input.height(), input.width());
        let mut at_scores = Matrix::zeros(input.height(), weights.height());
        for (head, weights) in weights.rows().enumerate() {
            let channels = head * head_width..(head + 1) * head_width;
            for (frame, &weight) in weights.iter().enumerate() {
                let slopes = &gradient.row(frame / length)[channels.clone()];
                add_scaled(&mut at_input.row_mut(frame)[channels.clone()], weight, slopes);

                // A higher score draws the output towards this frame.
                let values = &input.row(frame)[channels.clone()];
                let pooled = &output.row(frame / length)[channels.clone()];
                let pull: f32 = (0..head_width).map(|at| slopes[at] * (values[at] - pooled[at])).sum();
                at_scores.row_mut(frame)[head] = weight * pull;
            }
        }

        let mut at_keys = self.contexts.backward(keys, &at_scores);
        for (slope, key) in at_keys.values_mut().iter_mut().zip(keys.values()) {
            *slope *= 1.0 - key * key;
        }
        let through_keys = self.keys.backward(input, &at_keys);
        add_scaled(at_input.values_mut(), 1.0, through_keys.values());
        at_input
    }
}

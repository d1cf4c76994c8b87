//! The paper's network: four blocks of convolution, attention pooling over time, and a linear map.

use crate::neural::{
    Attended, Attention, Dense, KERNEL, Matrix, Moments, NormalisedPooling, Parameter, Pooled, Sparse,
    SparseConvolution, fold, unfold,
};

/// The numbers in an embedding.
pub(super) const OUTPUTS: usize = 256;

const BLOCKS: usize = 4;
/// The channels that each block gives.
const CHANNELS: [usize; BLOCKS] = [64, 128, 256, OUTPUTS];
/// The frames that each block pools into one.
const POOLS: [usize; BLOCKS] = [5, 4, 4, 1];
const HEADS: usize = 8;

#[derive(Debug, Clone)]
pub(super) struct Network {
    first_convolution: SparseConvolution,
    /// Each lies between two poolings.
    convolutions: [Dense; BLOCKS - 1],
    poolings: [NormalisedPooling; BLOCKS],
    attention: Attention,
    output: Dense,
}

/// What a forward pass computed. The backward pass needs all of it.
pub(super) struct Pass<'a> {
    frames: &'a [Sparse],
    length: usize,
    /// The input of each convolution after the first.
    unfolded: Vec<Matrix>,
    blocks: Vec<Pooled>,
    attended: Attended,
    /// A row for each slice.
    pub embeddings: Matrix,
}

impl Network {
    /// A network for frames of some channels.
    pub fn random(channels: usize, random: &mut fastrand::Rng) -> Self {
        Self {
            first_convolution: SparseConvolution::random(channels, CHANNELS[0], random),
            convolutions: std::array::from_fn(|before| {
                Dense::random(KERNEL * CHANNELS[before], CHANNELS[before + 1], random)
            }),
            poolings: std::array::from_fn(|block| NormalisedPooling::new(CHANNELS[block], POOLS[block])),
            attention: Attention::random(OUTPUTS, HEADS, random),
            output: Dense::random(OUTPUTS, OUTPUTS, random),
        }
    }

    /// Every parameter, in the order in which a store keeps them.
    pub fn parameters(&mut self) -> Vec<&mut Parameter> {
        let poolings = self.poolings.iter_mut();
        let (affines, running_moments): (Vec<_>, Vec<_>) =
            poolings.map(|pooling| (&mut pooling.affine, &mut pooling.running_moments)).unzip();
        let mut parameters = affines;
        parameters.push(&mut self.attention.contexts.parameter);
        parameters.push(&mut self.first_convolution.parameter);
        parameters.extend(self.convolutions.iter_mut().map(|convolution| &mut convolution.parameter));
        parameters.push(&mut self.attention.keys.parameter);
        parameters.extend(running_moments);
        parameters.push(&mut self.output.parameter);
        parameters
    }

    /// Embeds each slice of `length` frames.
    pub fn forward<'a>(&self, frames: &'a [Sparse], length: usize, moments: Moments) -> Pass<'a> {
        let convolved = self.first_convolution.forward(frames, length);
        let mut blocks = vec![self.poolings[0].forward(convolved, length, moments)];
        let mut unfolded = Vec::new();
        for block in 1..BLOCKS {
            let before = &blocks[block - 1];
            let input = unfold(&before.output, before.length());
            let convolved = self.convolutions[block - 1].forward(&input);
            blocks.push(self.poolings[block].forward(convolved, before.length(), moments));
            unfolded.push(input);
        }
        let last = &blocks[BLOCKS - 1];
        let attended = self.attention.forward(&last.output, last.length());
        let embeddings = self.output.forward(&attended.output);
        Pass { frames, length, unfolded, blocks, attended, embeddings }
    }

    /// Gives each parameter its gradient, from that at the embeddings.
    pub fn backward(&mut self, pass: &Pass<'_>, gradient: &Matrix) {
        let Pass { frames, length, unfolded, blocks, attended, .. } = pass;
        let at_attended = self.output.backward(&attended.output, gradient);
        let mut at_pooled = self.attention.backward(&blocks[BLOCKS - 1].output, attended, &at_attended);
        for block in (1..BLOCKS).rev() {
            let at_convolved = self.poolings[block].backward(&blocks[block], &at_pooled);
            let at_unfolded = self.convolutions[block - 1].backward(&unfolded[block - 1], &at_convolved);
            at_pooled = fold(&at_unfolded, blocks[block - 1].length());
        }
        let at_convolved = self.poolings[0].backward(&blocks[0], &at_pooled);
        self.first_convolution.backward_to_weights(frames, *length, &at_convolved);
    }

    /// Moves each block's running moments towards those of a batch.
    pub fn track_moments(&mut self, batch: &Pass<'_>) {
        for (pooling, pooled) in self.poolings.iter_mut().zip(&batch.blocks) {
            pooling.track_moments(pooled);
        }
    }
}

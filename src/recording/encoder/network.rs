//! The paper's network: four blocks of convolution, attention pooling over time, and a linear map.

use std::collections::BTreeMap;

use candle_core::{Device, Error, Result, Tensor, Var};

use super::layers::{KERNEL, Sparse, SparseConvolution, Unfold, with_values};
use super::pooling::{NormalisedPooling, moments};

/// The frames in a slice: 30 seconds.
pub(super) const SLICE: usize = 600;

/// The numbers in an embedding.
pub(super) const OUTPUTS: usize = 256;

/// The channels and pooling of each block.
const BLOCKS: [(usize, usize); 4] = [(64, 5), (128, 4), (256, 4), (OUTPUTS, 1)];
const HEADS: usize = 8;

/// Named tensors: the weights, and each block's running moments, which no gradient reaches.
pub(super) struct Network(pub BTreeMap<String, Var>);

/// A matrix of random weights, bounded as PyTorch bounds them.
pub(super) fn random_weights(inputs: usize, outputs: usize, random: &mut fastrand::Rng) -> Result<Tensor> {
    let weights = (0..inputs * outputs).map(|_| (2.0 * random.f32() - 1.0) / (inputs as f32).sqrt());
    Tensor::from_vec(weights.collect(), (inputs, outputs), &Device::Cpu)
}

impl Network {
    pub fn new(mut channels: usize, random: &mut fastrand::Rng) -> Result<Self> {
        let mut tensors = Vec::new();
        for (block, (width, _)) in BLOCKS.into_iter().enumerate() {
            let rows = |a: f32, b: f32| {
                Tensor::from_vec([vec![a; width], vec![b; width]].concat(), (2, width), &Device::Cpu)
            };
            tensors.push((format!("convolution{block}"), random_weights(KERNEL * channels, width, random)?));
            tensors.push((format!("affine{block}"), rows(1.0, 0.0)?));
            tensors.push((format!("moments{block}"), rows(0.0, 1.0)?));
            channels = width;
        }
        for (name, outputs) in [("keys", OUTPUTS), ("contexts", HEADS), ("output", OUTPUTS)] {
            tensors.push((name.to_owned(), random_weights(OUTPUTS, outputs, random)?));
        }
        tensors
            .into_iter()
            .map(|(name, tensor)| Ok((name, Var::from_tensor(&tensor)?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    fn get(&self, name: &str) -> Result<&Var> {
        self.0.get(name).ok_or_else(|| Error::msg(format!("the network has no tensor `{name}`")))
    }

    /// An embedding for each [`SLICE`] of the frames. In training, blocks are normalised by the moments of this
    /// batch, and their running moments follow.
    pub fn forward(&self, frames: Vec<Sparse>, training: bool) -> Result<Tensor> {
        let first = SparseConvolution { frames, length: SLICE };
        let mut table = self.get("convolution0")?.apply_op1(first)?;
        let mut length = SLICE;
        for (block, (width, pool)) in BLOCKS.into_iter().enumerate() {
            let get = |kind: &str| self.get(&format!("{kind}{block}"));
            if block > 0 {
                table = table.apply_op1(Unfold { length })?.matmul(get("convolution")?)?;
            }
            let running = get("moments")?;
            let moments = if training {
                let batch = with_values(&table, |values| moments(values, width))?;
                let share = (Tensor::from_slice(&batch, (2, width), &Device::Cpu)? * 0.1)?;
                running.set(&((running.detach() * 0.9)? + share)?)?;
                batch
            } else {
                with_values(running, <[f32]>::to_vec)?
            };
            table = table.apply_op2(get("affine")?, NormalisedPooling { moments, length, pool })?;
            length /= pool;
        }
        self.attend(&table, length)?.matmul(self.get("output")?)
    }

    /// Pools each slice over time. Each head weighs the moments in its own way, for its own share of channels.
    fn attend(&self, table: &Tensor, length: usize) -> Result<Tensor> {
        let slices = table.dim(0)? / length;
        let scores = table.matmul(self.get("keys")?)?.tanh()?.matmul(self.get("contexts")?)?;
        let weights = candle_nn::ops::softmax(&scores.reshape((slices, length, HEADS))?, 1)?;
        // Products with constant matrices spread and sum far faster than candle's broadcasts.
        let spread: Vec<f32> = (0..HEADS * OUTPUTS)
            .map(|cell| f32::from(cell / OUTPUTS == cell % OUTPUTS * HEADS / OUTPUTS))
            .collect();
        let weights = weights.reshape(((), HEADS))?.matmul(&Tensor::from_vec(
            spread,
            (HEADS, OUTPUTS),
            &Device::Cpu,
        )?)?;
        let ones = Tensor::ones((slices, 1, length), table.dtype(), &Device::Cpu)?;
        ones.matmul(&(table * weights)?.reshape((slices, length, OUTPUTS))?)?.reshape((slices, OUTPUTS))
    }
}

//! Batch normalisation, ReLU and max pooling as one operation; see [`super::layers`].

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use multiversion::multiversion;

use super::layers::{values, with_values};
use crate::recording::vector::add_scaled;

/// Applied to a table of frames and a table of two rows: the gain and the bias of each channel.
pub(super) struct NormalisedPooling {
    /// The mean of each channel and then its variance. The gradient takes them to be those of the batch.
    pub moments: Vec<f32>,
    /// The rows in a slice, and those pooled into one. Rows left over at the end of a slice are dropped.
    pub length: usize,
    pub pool: usize,
}

/// The mean of each of `width` channels, and then its variance.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn moments(input: &[f32], width: usize) -> Vec<f32> {
    let share = width as f32 / input.len() as f32;
    let (mut means, mut variances) = (vec![0.0; width], vec![0.0; width]);
    for row in input.chunks_exact(width) {
        add_scaled(&mut means, share, row);
    }
    for row in input.chunks_exact(width) {
        for ((variance, value), mean) in variances.iter_mut().zip(row).zip(&means) {
            *variance += share * (value - mean) * (value - mean);
        }
    }
    [means, variances].concat()
}

impl NormalisedPooling {
    /// For each channel, one over its deviation, and the slope and offset from input to output.
    fn lines(&self, affine: &[f32]) -> [Vec<f32>; 3] {
        let width = affine.len() / 2;
        let ((means, variances), (gains, biases)) = (self.moments.split_at(width), affine.split_at(width));
        let scales: Vec<f32> = variances.iter().map(|variance| 1.0 / (variance + 1e-5).sqrt()).collect();
        let slopes: Vec<f32> = (0..width).map(|channel| gains[channel] * scales[channel]).collect();
        let offsets = (0..width).map(|channel| biases[channel] - slopes[channel] * means[channel]).collect();
        [scales, slopes, offsets]
    }

    /// The input rows that go into an output row.
    #[inline(always)]
    fn sources(&self, row: usize) -> std::ops::Range<usize> {
        let pooled = self.length / self.pool;
        let first = row / pooled * self.length + row % pooled * self.pool;
        first..first + self.pool
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn forward(layer: &NormalisedPooling, input: &[f32], affine: &[f32]) -> Vec<f32> {
    let ([_, slopes, offsets], width) = (layer.lines(affine), affine.len() / 2);
    let mut output = vec![0.0; input.len() / layer.length * (layer.length / layer.pool)];
    for (row, output) in output.chunks_exact_mut(width).enumerate() {
        for source in layer.sources(row) {
            for (((top, value), slope), offset) in
                output.iter_mut().zip(&input[source * width..]).zip(&slopes).zip(&offsets)
            {
                let active = slope * value + offset;
                *top = if active > *top { active } else { *top };
            }
        }
    }
    output
}

/// The gradient at the normalised values: each output's goes to the first input that attained it.
#[multiversion(targets("x86_64+avx2"))]
fn unpool(
    layer: &NormalisedPooling,
    input: &[f32],
    affine: &[f32],
    output: &[f32],
    gradient: &[f32],
) -> Vec<f32> {
    let ([_, slopes, offsets], width) = (layer.lines(affine), affine.len() / 2);
    let (slopes, offsets) = (&slopes[..width], &offsets[..width]);
    let (mut spread, mut unclaimed) = (vec![0.0; input.len()], vec![0.0; width]);
    for (row, (tops, gradient)) in output.chunks_exact(width).zip(gradient.chunks_exact(width)).enumerate() {
        let (tops, gradient, unclaimed) = (&tops[..width], &gradient[..width], &mut unclaimed[..width]);
        for channel in 0..width {
            unclaimed[channel] = f32::from(tops[channel] > 0.0) * gradient[channel];
        }
        for source in layer.sources(row) {
            let (values, spread) =
                (&input[source * width..][..width], &mut spread[source * width..][..width]);
            for channel in 0..width {
                let is_top = slopes[channel] * values[channel] + offsets[channel] == tops[channel];
                spread[channel] = f32::from(is_top) * unclaimed[channel];
                unclaimed[channel] -= spread[channel];
            }
        }
    }
    spread
}

/// Turns the gradient at the normalised values into that at the input, and gives that of gains and biases.
#[multiversion(targets("x86_64+avx2"))]
fn denormalise(layer: &NormalisedPooling, input: &[f32], affine: &[f32], gradient: &mut [f32]) -> Vec<f32> {
    let ([scales, slopes, _], width) = (layer.lines(affine), affine.len() / 2);
    let (scales, slopes, means) = (&scales[..width], &slopes[..width], &layer.moments[..width]);
    let mut totals = vec![0.0; 2 * width];
    let (gains, biases) = totals.split_at_mut(width);
    let (biases, share) = (&mut biases[..width], width as f32 / input.len() as f32);
    for (values, gradient) in input.chunks_exact(width).zip(gradient.chunks_exact(width)) {
        for channel in 0..width {
            gains[channel] += gradient[channel] * (values[channel] - means[channel]) * scales[channel];
            biases[channel] += gradient[channel];
        }
    }
    for (values, gradient) in input.chunks_exact(width).zip(gradient.chunks_exact_mut(width)) {
        for channel in 0..width {
            let standard = (values[channel] - means[channel]) * scales[channel];
            gradient[channel] =
                slopes[channel] * (gradient[channel] - share * (biases[channel] + standard * gains[channel]));
        }
    }
    totals
}

impl CustomOp2 for NormalisedPooling {
    fn name(&self) -> &'static str {
        "normalised pooling"
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        layout: &Layout,
        affine: &CpuStorage,
        affine_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (_, width) = layout.shape().dims2()?;
        let output = forward(self, values(input, layout)?, values(affine, affine_layout)?);
        let rows = output.len() / width;
        Ok((CpuStorage::F32(output), (rows, width).into()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        affine: &Tensor,
        output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let lines = with_values(affine, <[f32]>::to_vec)?;
        let mut spread = with_values(input, |input| {
            with_values(output, |output| {
                with_values(gradient, |gradient| unpool(self, input, &lines, output, gradient))
            })
        })???;
        let totals = with_values(input, |input| denormalise(self, input, &lines, &mut spread))?;
        let like =
            |values, tensor: &Tensor| Tensor::from_vec(values, tensor.shape(), tensor.device()).map(Some);
        Ok((like(spread, input)?, like(totals, affine)?))
    }
}

//! The network's heavy layers as single operations with their own gradients.
//!
//! Built from candle's general operations they spend most of their time copying. Every tensor here is a table
//! with a row for each frame of each slice, and a column for each channel.

use candle_core::{CpuStorage, CustomOp1, Error, Layout, Result, Shape, Storage, Tensor};
use multiversion::multiversion;

use crate::recording::vector::add_scaled;

/// The frames that a convolution sees at once.
pub(super) const KERNEL: usize = 3;

/// The channels of an input frame that are not zero, with their values.
pub(super) type Sparse = [(usize, f32); 2];

pub(super) fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let (start, end) =
        layout.contiguous_offsets().ok_or_else(|| Error::msg("a layer needs a contiguous tensor"))?;
    Ok(&storage.as_slice()?[start..end])
}

/// Calls `read` with the values of a tensor, without copying them.
pub(super) fn with_values<T>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let tensor = tensor.contiguous()?;
    let (storage, layout) = tensor.storage_and_layout();
    let Storage::Cpu(storage) = &*storage else { return Err(Error::msg("the encoder runs on the CPU")) };
    Ok(read(values(storage, layout)?))
}

/// Each `(tap, frame)` that the convolution at `row` sees, in slices of `length` rows padded with zeros.
#[inline(always)]
fn taps(row: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
    let place = row % length;
    (usize::from(place == 0)..KERNEL - usize::from(place + 1 == length)).map(move |tap| (tap, row + tap - 1))
}

/// The first convolution, applied to its weights, which have a row for each tap and input channel.
pub(super) struct SparseConvolution {
    pub frames: Vec<Sparse>,
    pub length: usize,
}

impl SparseConvolution {
    /// Calls `each` with every output row, weight row and the input value that joins them.
    #[inline(always)]
    fn for_each_term(&self, weight_rows: usize, mut each: impl FnMut(usize, usize, f32)) {
        for row in 0..self.frames.len() {
            for (tap, frame) in taps(row, self.length) {
                for &(channel, value) in &self.frames[frame] {
                    if value != 0.0 {
                        each(row, tap * (weight_rows / KERNEL) + channel, value);
                    }
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convolve(layer: &SparseConvolution, weights: &[f32], width: usize) -> Vec<f32> {
    let mut output = vec![0.0; layer.frames.len() * width];
    layer.for_each_term(weights.len() / width, |row, weight, value| {
        add_scaled(&mut output[row * width..][..width], value, &weights[weight * width..]);
    });
    output
}

#[multiversion(targets("x86_64+avx2"))]
fn weight_gradient(layer: &SparseConvolution, gradient: &[f32], rows: usize, width: usize) -> Vec<f32> {
    let mut total = vec![0.0; rows * width];
    layer.for_each_term(rows, |row, weight, value| {
        add_scaled(&mut total[weight * width..][..width], value, &gradient[row * width..]);
    });
    total
}

impl CustomOp1 for SparseConvolution {
    fn name(&self) -> &'static str {
        "sparse convolution"
    }

    fn cpu_fwd(&self, weights: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (_, width) = layout.shape().dims2()?;
        Ok((
            CpuStorage::F32(convolve(self, values(weights, layout)?, width)),
            (self.frames.len(), width).into(),
        ))
    }

    fn bwd(&self, weights: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (rows, width) = weights.dims2()?;
        let total = with_values(gradient, |gradient| weight_gradient(self, gradient, rows, width))?;
        Tensor::from_vec(total, weights.shape(), weights.device()).map(Some)
    }
}

/// Puts each row between its two neighbours, which turns a convolution into a product of matrices.
pub(super) struct Unfold {
    pub length: usize,
}

impl CustomOp1 for Unfold {
    fn name(&self) -> &'static str {
        "unfold"
    }

    fn cpu_fwd(&self, input: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (input, (rows, width)) = (values(input, layout)?, layout.shape().dims2()?);
        let mut output = vec![0.0; KERNEL * input.len()];
        for (row, output) in output.chunks_exact_mut(KERNEL * width).enumerate() {
            for (tap, frame) in taps(row, self.length) {
                output[tap * width..][..width].copy_from_slice(&input[frame * width..][..width]);
            }
        }
        Ok((CpuStorage::F32(output), (rows, KERNEL * width).into()))
    }

    fn bwd(&self, input: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (_, width) = input.dims2()?;
        let mut total = vec![0.0; input.elem_count()];
        with_values(gradient, |gradient| {
            for (row, gradient) in gradient.chunks_exact(KERNEL * width).enumerate() {
                for (tap, frame) in taps(row, self.length) {
                    add_scaled(&mut total[frame * width..][..width], 1.0, &gradient[tap * width..]);
                }
            }
        })?;
        Tensor::from_vec(total, input.shape(), input.device()).map(Some)
    }
}

//! Convolution over time.
//!
//! The rows of a matrix are the frames of several slices, each `length` long and padded with zeros. A
//! convolution is a [`Dense`](super::Dense) layer on frames that have been through [`unfold`].

use multiversion::multiversion;

use super::dense::Dense;
use super::matrix::Matrix;
use super::parameter::Parameter;
use crate::stats::vector::add_scaled;

/// The frames that a convolution sees at once.
pub const KERNEL: usize = 3;

/// The channels of a frame that are not zero, with their values.
pub type Sparse = [(usize, f32); 2];

/// Each `(tap, frame)` that the convolution at `row` sees.
#[inline(always)]
fn taps(row: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
    let place = row % length;
    let first = if place == 0 { 1 } else { 0 };
    let end = if place + 1 == length { KERNEL - 1 } else { KERNEL };
    (first..end).map(move |tap| (tap, row + tap - 1))
}

/// Puts each frame between its two neighbours, in one row.
pub fn unfold(input: &Matrix, length: usize) -> Matrix {
    let width = input.width();
    let mut output = Matrix::zeros(input.height(), KERNEL * width);
    for (row, output) in output.rows_mut().enumerate() {
        for (tap, frame) in taps(row, length) {
            output[tap * width..][..width].copy_from_slice(input.row(frame));
        }
    }
    output
}

/// The backward pass of [`unfold`].
pub fn fold(gradient: &Matrix, length: usize) -> Matrix {
    let width = gradient.width() / KERNEL;
    let mut total = Matrix::zeros(gradient.height(), width);
    for (row, gradient) in gradient.rows().enumerate() {
        for (tap, frame) in taps(row, length) {
            add_scaled(total.row_mut(frame), 1.0, &gradient[tap * width..]);
        }
    }
    total
}

/// A first layer, for frames that are mostly zero. Its weights have a row for each tap and input channel.
#[derive(Debug, Clone)]
pub struct SparseConvolution {
    pub parameter: Parameter,
}

impl SparseConvolution {
    pub fn random(inputs: usize, outputs: usize, random: &mut fastrand::Rng) -> Self {
        Self { parameter: Dense::random(KERNEL * inputs, outputs, random).parameter }
    }

    pub fn forward(&self, frames: &[Sparse], length: usize) -> Matrix {
        convolve(frames, length, self.parameter.weights())
    }

    pub fn backward_to_weights(&mut self, frames: &[Sparse], length: usize, gradient: &Matrix) {
        add_weight_gradient(frames, length, gradient, self.parameter.gradient_mut());
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convolve(frames: &[Sparse], length: usize, weights: &Matrix) -> Matrix {
    let channels = weights.height() / KERNEL;
    let mut output = Matrix::zeros(frames.len(), weights.width());
    for (row, output) in output.rows_mut().enumerate() {
        for (tap, frame) in taps(row, length) {
            for &(channel, value) in frames[frame].iter().filter(|(_, value)| *value != 0.0) {
                add_scaled(output, value, weights.row(tap * channels + channel));
            }
        }
    }
    output
}

#[multiversion(targets("x86_64+avx2"))]
fn add_weight_gradient(frames: &[Sparse], length: usize, gradient: &Matrix, total: &mut Matrix) {
    let channels = total.height() / KERNEL;
    for (row, gradient) in gradient.rows().enumerate() {
        for (tap, frame) in taps(row, length) {
            for &(channel, value) in frames[frame].iter().filter(|(_, value)| *value != 0.0) {
                add_scaled(total.row_mut(tap * channels + channel), value, gradient);
            }
        }
    }
}

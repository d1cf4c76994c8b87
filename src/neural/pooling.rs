//! Batch normalisation, ReLU and max pooling over time. As one layer they pass over the frames far less often.

use std::ops::Range;

use multiversion::multiversion;

use super::matrix::Matrix;
use super::parameter::Parameter;
use crate::stats::vector::add_scaled;

/// The share that each batch has in the running moments, as in PyTorch.
const MOMENTUM: f32 = 0.1;
/// Added to each variance, so that a constant channel can be divided by its deviation.
const VARIANCE_FLOOR: f32 = 1e-5;

#[derive(Debug, Clone)]
pub struct NormalisedPooling {
    /// Two rows: the gain of each channel, and its bias.
    pub affine: Parameter,
    /// Two rows: the mean of each channel over recent batches, and its variance. No gradient reaches them.
    pub running_moments: Parameter,
    /// The frames pooled into one. Those left over at the end of a slice are dropped.
    pool: usize,
}

/// Which means and variances to normalise by.
#[derive(Debug, Clone, Copy)]
pub enum Moments {
    /// Those of the input, for training.
    Batch,
    /// Those that training left.
    Running,
}

/// What a forward pass computed.
pub struct Pooled {
    pub output: Matrix,
    input: Matrix,
    moments: Matrix,
    lines: Lines,
    windows: Windows,
}

/// For each channel, the straight line from an input to its normalised value.
struct Lines {
    /// One over the deviation.
    scales: Vec<f32>,
    slopes: Vec<f32>,
    offsets: Vec<f32>,
}

/// How slices of `length` frames are cut into windows of `pool`.
#[derive(Clone, Copy)]
struct Windows {
    length: usize,
    pool: usize,
}

impl NormalisedPooling {
    pub fn new(channels: usize, pool: usize) -> Self {
        let two_rows = |first: f32, second: f32| {
            Parameter::new(Matrix::new(channels, [vec![first; channels], vec![second; channels]].concat()))
        };
        Self { affine: two_rows(1.0, 0.0), running_moments: two_rows(0.0, 1.0), pool }
    }

    /// Pools slices of `length` frames.
    pub fn forward(&self, input: Matrix, length: usize, moments: Moments) -> Pooled {
        let moments = match moments {
            Moments::Batch => moments_of(&input),
            Moments::Running => self.running_moments.weights().clone(),
        };
        let lines = Lines::new(&moments, self.affine.weights());
        let windows = Windows { length, pool: self.pool };
        let output = pool(&input, &lines, windows);
        Pooled { output, input, moments, lines, windows }
    }

    /// The backward pass of a forward pass by [`Moments::Batch`].
    pub fn backward(&mut self, pooled: &Pooled, gradient: &Matrix) -> Matrix {
        let mut gradient = unpool(pooled, gradient);
        let at_affine = denormalise(pooled, &mut gradient);
        add_scaled(self.affine.gradient_mut().values_mut(), 1.0, &at_affine);
        gradient
    }

    /// Moves the running moments towards those of a batch.
    pub fn track_moments(&mut self, batch: &Pooled) {
        let running = self.running_moments.weights_mut();
        running.scale(1.0 - MOMENTUM);
        add_scaled(running.values_mut(), MOMENTUM, batch.moments.values());
    }
}

impl Pooled {
    /// The frames in each slice of the output.
    pub fn length(&self) -> usize {
        self.windows.per_slice()
    }
}

impl Lines {
    fn new(moments: &Matrix, affine: &Matrix) -> Self {
        let (means, variances) = moments.values().split_at(moments.width());
        let (gains, biases) = affine.values().split_at(affine.width());
        let scales: Vec<f32> =
            variances.iter().map(|variance| 1.0 / (variance + VARIANCE_FLOOR).sqrt()).collect();
        let slopes: Vec<f32> = gains.iter().zip(&scales).map(|(gain, scale)| gain * scale).collect();
        let offsets = (0..means.len()).map(|channel| biases[channel] - slopes[channel] * means[channel]);
        Self { offsets: offsets.collect(), scales, slopes }
    }
}

impl Windows {
    fn per_slice(self) -> usize {
        self.length / self.pool
    }

    /// The input rows that go into an output row.
    #[inline(always)]
    fn frames(self, row: usize) -> Range<usize> {
        let first = row / self.per_slice() * self.length + row % self.per_slice() * self.pool;
        first..first + self.pool
    }
}

// The loops below cut every slice to `width` first, which lets the compiler drop its checks and vectorise.

/// Two rows: the mean of each channel, and its variance.
#[multiversion(targets("x86_64+avx2"))]
fn moments_of(input: &Matrix) -> Matrix {
    let share = 1.0 / input.height() as f32;
    let mut means = vec![0.0; input.width()];
    for row in input.rows() {
        add_scaled(&mut means, share, row);
    }
    let mut variances = vec![0.0; input.width()];
    for row in input.rows() {
        for ((variance, value), mean) in variances.iter_mut().zip(row).zip(&means) {
            *variance += share * (value - mean) * (value - mean);
        }
    }
    Matrix::new(input.width(), [means, variances].concat())
}

/// The greatest normalised value in each window, or zero if that is greater.
#[multiversion(targets("x86_64+avx2"))]
fn pool(input: &Matrix, lines: &Lines, windows: Windows) -> Matrix {
    let width = input.width();
    let slopes = &lines.slopes[..width];
    let offsets = &lines.offsets[..width];
    let mut output = Matrix::zeros(input.height() / windows.length * windows.per_slice(), width);
    for (row, tops) in output.rows_mut().enumerate() {
        let tops = &mut tops[..width];
        for frame in windows.frames(row) {
            let values = input.row(frame);
            for channel in 0..width {
                let normalised = slopes[channel] * values[channel] + offsets[channel];
                tops[channel] = if normalised > tops[channel] { normalised } else { tops[channel] };
            }
        }
    }
    output
}

/// The gradient at the normalised values: each output's goes to the first input that attained it.
#[multiversion(targets("x86_64+avx2"))]
fn unpool(pooled: &Pooled, gradient: &Matrix) -> Matrix {
    let Pooled { input, output, lines, windows, .. } = pooled;
    let width = input.width();
    let slopes = &lines.slopes[..width];
    let offsets = &lines.offsets[..width];
    let mut spread = Matrix::zeros(input.height(), width);
    let mut unclaimed = vec![0.0; width];
    for row in 0..output.height() {
        let tops = &output.row(row)[..width];
        let gradient = &gradient.row(row)[..width];
        for channel in 0..width {
            unclaimed[channel] = f32::from(tops[channel] > 0.0) * gradient[channel];
        }
        for frame in windows.frames(row) {
            let values = input.row(frame);
            let claimed = &mut spread.row_mut(frame)[..width];
            for channel in 0..width {
                let is_top = slopes[channel] * values[channel] + offsets[channel] == tops[channel];
                claimed[channel] = f32::from(is_top) * unclaimed[channel];
                unclaimed[channel] -= claimed[channel];
            }
        }
    }
    spread
}

/// Turns the gradient at the normalised values into that at the input, and gives that at the gains and biases.
#[multiversion(targets("x86_64+avx2"))]
fn denormalise(pooled: &Pooled, gradient: &mut Matrix) -> Vec<f32> {
    let Pooled { input, moments, lines, .. } = pooled;
    let width = input.width();
    let means = &moments.values()[..width];
    let scales = &lines.scales[..width];
    let slopes = &lines.slopes[..width];

    let mut at_gains = vec![0.0; width];
    let mut at_biases = vec![0.0; width];
    for (values, gradient) in input.rows().zip(gradient.rows()) {
        let gradient = &gradient[..width];
        for channel in 0..width {
            at_gains[channel] += gradient[channel] * (values[channel] - means[channel]) * scales[channel];
            at_biases[channel] += gradient[channel];
        }
    }

    // Each input also moves its channel's mean and variance, and so every other output.
    let share = 1.0 / input.height() as f32;
    for (values, gradient) in input.rows().zip(gradient.rows_mut()) {
        let gradient = &mut gradient[..width];
        for channel in 0..width {
            let standard = (values[channel] - means[channel]) * scales[channel];
            let through_moments = share * (at_biases[channel] + standard * at_gains[channel]);
            gradient[channel] = slopes[channel] * (gradient[channel] - through_moments);
        }
    }
    [at_gains, at_biases].concat()
}

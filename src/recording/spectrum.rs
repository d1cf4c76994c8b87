//! Short-time spectra of a stream of samples.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use crate::read::audio::RATE;

/// Magnitude spectra under a Hann window. Frame `i` is centred on sample `i * hop`.
pub(super) struct Spectra {
    hop: usize,
    window: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
    pending: Vec<f32>,
    frame: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    magnitudes: Vec<f32>,
}

impl Spectra {
    /// Frames of `size` samples, scaled so that a sinusoid peaks at its amplitude.
    pub fn new(size: usize, hop: usize) -> Self {
        let transform = RealFftPlanner::new().plan_fft_forward(size);
        let hann = |index| (PI * (index as f32 + 0.5) / size as f32).sin().powi(2);
        Self {
            hop,
            window: (0..size).map(|index| hann(index) * 4.0 / size as f32).collect(),
            pending: vec![0.0; size / 2],
            frame: transform.make_input_vec(),
            bins: transform.make_output_vec(),
            scratch: transform.make_scratch_vec(),
            magnitudes: vec![0.0; size / 2 + 1],
            transform,
        }
    }

    /// The frequency of a bin, in frames of `size` samples.
    pub fn hertz(bin: usize, size: usize) -> f32 {
        (bin * RATE) as f32 / size as f32
    }

    /// Calls `each` with every frame that `samples` complete.
    pub fn push(&mut self, samples: &[f32], mut each: impl FnMut(&[f32])) {
        self.pending.extend_from_slice(samples);
        let mut used = 0;
        for samples in self.pending.windows(self.window.len()).step_by(self.hop) {
            for ((out, sample), weight) in self.frame.iter_mut().zip(samples).zip(&self.window) {
                *out = sample * weight;
            }
            self.transform
                .process_with_scratch(&mut self.frame, &mut self.bins, &mut self.scratch)
                .expect("the transform made these buffers");
            for (magnitude, bin) in self.magnitudes.iter_mut().zip(&self.bins) {
                *magnitude = bin.norm_sqr().sqrt();
            }
            each(&self.magnitudes);
            used += self.hop;
        }
        self.pending.drain(..used);
    }

    /// Calls `each` with the frames that reach past the end of the stream.
    pub fn finish(mut self, each: impl FnMut(&[f32])) {
        self.push(&vec![0.0; self.window.len() / 2 - 1], each);
    }
}

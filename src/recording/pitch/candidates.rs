//! The likely periods of one frame.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner};

use crate::music::contour::{Cents, Hertz};
use crate::read::audio::RATE;
use crate::recording::spectrum::Spectra;
use crate::recording::vector::sum;

/// The samples in a frame: 64 ms.
pub(super) const SIZE: usize = 1024;

/// The candidates kept for each frame.
pub(super) const KEPT: usize = 5;

/// The shortest and longest period in samples: about 2,700 Hz and 55 Hz.
const SHORTEST: usize = 6;
const LONGEST: usize = 292;

/// What a candidate gains for each octave that it lies higher, since every multiple of a period is one too.
const OCTAVE_GAIN: f32 = 0.07;

/// A peak of the autocorrelation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub pitch: Cents,
    /// The height of the peak with its [`OCTAVE_GAIN`].
    pub merit: f32,
}

/// What one frame says about pitch.
#[derive(Debug, Clone, Copy)]
pub(super) struct Evidence {
    /// The best first; those not found have a merit of negative infinity.
    pub candidates: [Candidate; KEPT],
    /// The height of the highest peak, up to 1.
    pub periodicity: f32,
    /// The level of what stands above the noise, in decibels.
    pub level: f32,
    /// The share of the spectrum that stands above the noise.
    pub clarity: f32,
}

pub(super) struct Periods {
    /// How much each bin counts: little for rumble, and less for upper partials, which a glide smears.
    weights: Vec<f32>,
    /// What undoes the window's own decay at each lag.
    untaper: Vec<f32>,
    transform: Arc<dyn ComplexToReal<f32>>,
    values: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    correlation: Vec<f32>,
}

impl Periods {
    pub fn new() -> Self {
        let weight = |hertz: f32| 1.0 / (1.0 + (hertz / 800.0).powi(2)) / (1.0 + (45.0 / hertz).powi(6));
        let transform = RealFftPlanner::new().plan_fft_inverse(SIZE);
        Self {
            weights: (0..=SIZE / 2).map(|bin| weight(Spectra::hertz(bin, SIZE))).collect(),
            untaper: (0..LONGEST + 2).map(|lag| taper(0) / taper(lag)).collect(),
            values: vec![0.0; SIZE / 2 + 1],
            bins: transform.make_input_vec(),
            scratch: transform.make_scratch_vec(),
            correlation: transform.make_output_vec(),
            transform,
        }
    }

    pub fn evidence(&mut self, magnitudes: &[f32]) -> Evidence {
        let whole = self.weigh(magnitudes, 0.0);
        let clear = self.weigh(magnitudes, 2.0 * noise_floor(magnitudes));
        self.correlate();
        let (candidates, periodicity) = self.peaks();
        Evidence {
            candidates,
            periodicity,
            level: 20.0 / 1.5 * clear.log10(),
            clarity: clear / whole.max(1e-12),
        }
    }

    /// Fills `values` with the weighted spectrum above `floor`, to the power 1.5, and gives their sum.
    fn weigh(&mut self, magnitudes: &[f32], floor: f32) -> f32 {
        for ((value, magnitude), weight) in self.values.iter_mut().zip(magnitudes).zip(&self.weights) {
            let above = (magnitude - floor).max(0.0);
            *value = above * above.sqrt() * weight;
        }
        sum(&self.values).max(1e-15)
    }

    fn correlate(&mut self) {
        for (bin, &value) in self.bins.iter_mut().zip(&self.values) {
            *bin = value.into();
        }
        self.transform
            .process_with_scratch(&mut self.bins, &mut self.correlation, &mut self.scratch)
            .expect("the transform made these buffers, and the spectrum is real");
        let scale = 1.0 / self.correlation[0].max(1e-15);
        for (value, untaper) in self.correlation.iter_mut().zip(&self.untaper) {
            *value *= scale * untaper;
        }
    }

    fn peaks(&self) -> ([Candidate; KEPT], f32) {
        let mut best = [Candidate { pitch: Cents(0.0), merit: f32::NEG_INFINITY }; KEPT];
        let mut highest = 0.0_f32;
        for (around, lag) in self.correlation[SHORTEST - 1..LONGEST + 2].windows(3).zip(SHORTEST..) {
            let (before, peak, after) = (around[0], around[1], around[2]);
            if !((peak > before) & (peak >= after) & (peak > 0.0)) {
                continue;
            }
            let shift = 0.5 * (before - after) / (before - 2.0 * peak + after).min(-1e-9);
            let height = (peak - 0.25 * (before - after) * shift).min(1.0);
            highest = highest.max(height);
            let pitch = Cents::from(Hertz(RATE as f32 / (lag as f32 + shift)));
            let merit = height + OCTAVE_GAIN * pitch.0 / Cents::OCTAVE;
            if let Some(place) = best.iter().position(|other| merit > other.merit) {
                best[place..].rotate_right(1);
                best[place] = Candidate { pitch, merit };
            }
        }
        (best, highest)
    }
}

/// The correlation that a steady partial shows at `lag`: the transform of the Hann window's main lobe.
fn taper(lag: usize) -> f32 {
    let term = |bins: f32| {
        let lobe = (PI * bins).sin() / (PI * bins * (1.0 - bins * bins));
        lobe.powf(1.5) * (2.0 * PI * bins * lag as f32 / SIZE as f32).cos()
    };
    (0..8).map(|index| term((index as f32 + 0.5) / 4.0)).sum()
}

/// The median magnitude below 4 kHz, most of which lies between partials.
fn noise_floor(magnitudes: &[f32]) -> f32 {
    // Floats that are not negative have the order of their bits, which compare faster.
    let mut sample: [u32; 62] = std::array::from_fn(|index| magnitudes[8 + 4 * index].to_bits());
    f32::from_bits(*sample.select_nth_unstable(31).1)
}

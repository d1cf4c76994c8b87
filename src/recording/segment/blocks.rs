//! What is kept of each half second of a tape.

use std::array::from_fn;
use std::f32::consts::PI;

use crate::music::contour::Seconds;
use crate::read::audio::RATE;
use crate::recording::spectrum::Spectra;
use crate::recording::vector::{add_scaled, around, dot, mean, normalise, sum};

/// The samples in a frame, and the frames in a block.
pub(super) const SIZE: usize = 2048;
pub(super) const FRAMES: usize = 10;

/// Pitch is described for pairs of frames: tenths of a second.
pub(super) const TENTHS: usize = FRAMES / 2;

/// How long a block lasts, and the samples from one of its frames to the next.
pub(super) const BLOCK: Seconds = Seconds(0.5);
pub(super) const HOP: usize = RATE / 2 / FRAMES;

const MELS: usize = 40;
pub(super) const CEPSTRUM: usize = 20;

/// A cepstrum, and the change in its first half since the frame before.
pub(super) const TIMBRE: usize = CEPSTRUM + CEPSTRUM / 2;

/// Pitch bands are thirds of a semitone, over five octaves from 110 Hz.
const OCTAVE: usize = 36;
const BANDS: usize = 5 * OCTAVE;

/// Half a second of sound.
pub(super) struct Block {
    pub timbre: [[f32; TIMBRE]; FRAMES],
    /// How much louder the lower and the upper bands have grown since the frame before.
    pub onsets: [[f32; 2]; FRAMES],
    /// The peaks of the spectrum.
    pub partials: [f32; BANDS],
    /// The pitch classes, about their mean.
    pub chroma: [f32; OCTAVE],
    /// The level in decibels.
    pub levels: [f32; TENTHS],
    /// How many times the most prominent band passes those around it; under 3 for noise of any colour.
    pub prominence: [f32; TENTHS],
}

/// A triangular average over the bins of a spectrum.
struct Band {
    first: usize,
    weights: Vec<f32>,
}

impl Band {
    fn new(low: f32, centre: f32, high: f32) -> Self {
        let width = Spectra::hertz(1, SIZE);
        let (low, high) = (low.min(centre - width), high.max(centre + width));
        let first = (low / width).ceil() as usize;
        let weight = |hertz: f32| ((hertz - low) / (centre - low)).min((high - hertz) / (high - centre));
        let weights: Vec<f32> =
            (first..=(high / width) as usize).map(|bin| weight(bin as f32 * width)).collect();
        Self { first, weights: weights.iter().map(|weight| weight / sum(&weights)).collect() }
    }

    fn of(&self, spectrum: &[f32]) -> f32 {
        self.weights.iter().zip(&spectrum[self.first..]).map(|(weight, value)| weight * value).sum()
    }
}

/// Turns spectra into blocks.
pub(super) struct Describer {
    mel_bands: [Band; MELS],
    pitch_bands: [Band; BANDS],
    cosines: [[f32; MELS]; CEPSTRUM],
    /// The mel powers and pitch-band magnitudes of the block under way.
    frames: Vec<([f32; MELS], [f32; BANDS])>,
    /// The logarithmic mel spectrum of the frame before.
    last: Option<[f32; MELS]>,
    /// The power of the last second or two. Bands 60 dB under it hold only a codec's leavings.
    recent: f32,
    pub blocks: Vec<Block>,
}

impl Describer {
    pub fn new() -> Self {
        let mel = |edge: usize| 720.0 * (8300.0_f32 / 720.0).powf(edge as f32 / (MELS + 1) as f32) - 700.0;
        let pitch = |edge: usize| 110.0 * ((edge as f32 - 1.0) / OCTAVE as f32).exp2();
        let cosine = |order: usize, band: usize| {
            let scale = (if order == 0 { 1.0 } else { 2.0 } / MELS as f32).sqrt();
            scale * (PI * order as f32 * (band as f32 + 0.5) / MELS as f32).cos()
        };
        Self {
            mel_bands: from_fn(|band| Band::new(mel(band), mel(band + 1), mel(band + 2))),
            pitch_bands: from_fn(|band| Band::new(pitch(band), pitch(band + 1), pitch(band + 2))),
            cosines: from_fn(|order| from_fn(|band| cosine(order, band))),
            frames: Vec::new(),
            last: None,
            recent: 0.0,
            blocks: Vec::new(),
        }
    }

    pub fn push(&mut self, magnitudes: &[f32]) {
        let powers: [f32; SIZE / 2] = from_fn(|bin| magnitudes[bin] * magnitudes[bin]);
        let mels = self.mel_bands.each_ref().map(|band| band.of(&powers));
        self.frames.push((mels, self.pitch_bands.each_ref().map(|band| band.of(magnitudes))));
        if self.frames.len() == FRAMES {
            let block = self.describe();
            self.blocks.push(block);
            self.frames.clear();
        }
    }

    fn describe(&mut self) -> Block {
        let powers: [f32; FRAMES] = from_fn(|frame| sum(&self.frames[frame].0[1..]));
        self.recent = (0.7 * self.recent + 0.3 * mean(&powers)).max(1e-12);
        let mels: [[f32; MELS]; FRAMES] =
            from_fn(|frame| self.frames[frame].0.map(|power| (power + 1e-6 * self.recent).ln()));
        let changes: [[f32; MELS]; FRAMES] = mels.map(|now| {
            let before = self.last.replace(now).unwrap_or(now);
            from_fn(|band| now[band] - before[band])
        });
        let bands: [[f32; BANDS]; TENTHS] = from_fn(|tenth| {
            from_fn(|band| self.frames[2 * tenth].1[band] + self.frames[2 * tenth + 1].1[band])
        });
        let rise = |changes: &[f32]| changes.iter().map(|change| change.max(0.0)).sum::<f32>();
        Block {
            timbre: from_fn(|frame| {
                from_fn(|order| match order.checked_sub(CEPSTRUM) {
                    None => dot(&self.cosines[order], &mels[frame]),
                    Some(order) => dot(&self.cosines[order], &changes[frame]),
                })
            }),
            onsets: changes.map(|change| [rise(&change[..MELS / 2]), rise(&change[MELS / 2..])]),
            partials: partials(&bands),
            chroma: chroma(&bands),
            levels: from_fn(|tenth| 10.0 * (powers[2 * tenth] + powers[2 * tenth + 1] + 1e-14).log10()),
            prominence: bands.each_ref().map(prominence),
        }
    }
}

fn partials(tenths: &[[f32; BANDS]; TENTHS]) -> [f32; BANDS] {
    let mut total = [0.0; BANDS];
    for roots in tenths.map(|bands| bands.map(f32::sqrt)) {
        let mut peaks: [f32; BANDS] =
            from_fn(|band| (roots[band] - mean(around(&roots, band, 6, 6))).max(0.0));
        normalise(&mut peaks);
        add_scaled(&mut total, 1.0, &peaks);
    }
    total
}

fn prominence(bands: &[f32; BANDS]) -> f32 {
    let ratio = |(band, value): (usize, &f32)| value / mean(around(bands, band, 16, 15)).max(1e-12);
    bands.iter().enumerate().map(ratio).fold(0.0, f32::max)
}

fn chroma(tenths: &[[f32; BANDS]; TENTHS]) -> [f32; OCTAVE] {
    let mut total = [0.0; OCTAVE];
    for bands in tenths {
        let mut classes: [f32; OCTAVE] =
            from_fn(|class| bands[class..].iter().step_by(OCTAVE).map(|x| x * x).sum::<f32>().sqrt());
        normalise(&mut classes);
        add_scaled(&mut total, 1.0, &classes);
    }
    let middle = mean(&total);
    total.iter_mut().for_each(|class| *class -= middle);
    normalise(&mut total);
    total
}

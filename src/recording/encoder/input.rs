//! Slices of a performance as the network takes them.

use super::Recipe;
use crate::music::contour::{Cents, Frame};
use crate::neural::Sparse;
use crate::recording::mode::Performance;
use crate::recording::mode::histogram::nearest_bins;

/// The frames in a slice: 30 seconds.
pub(super) const SLICE: usize = 600;

/// The pitch classes of the default recipe: quarters of a semitone.
const CLASSES: usize = 48;
/// The most by which the default recipe detunes a slice, in cents.
const MOST_DETUNING: f32 = 15.0;
/// The most by which it changes the logarithm of the tempo.
const MOST_STRETCH: f32 = 0.15;

/// A performance as one recipe sees it.
pub(super) struct Source<'a> {
    frames: &'a [Frame],
    tonic: Cents,
    recipe: Recipe,
}

impl Recipe {
    /// The channels of an input frame.
    pub(super) fn channels(self) -> usize {
        match self {
            Self::PitchClass => CLASSES,
            Self::Paper | Self::Region => 2,
        }
    }
}

impl<'a> Source<'a> {
    pub fn new(performance: &'a Performance, recipe: Recipe) -> Self {
        let tonic = match recipe {
            Recipe::PitchClass => performance.tonic(),
            Recipe::Paper | Recipe::Region => performance.commonest_pitch(),
        };
        Self { frames: performance.contour().frames(), tonic, recipe }
    }

    /// A slice from anywhere. The default recipe favours the opening, where a mode shows most, and changes tuning
    /// and tempo a little, so that neither gives away the performer.
    pub fn random_slice(&self, random: &mut fastrand::Rng) -> Vec<Sparse> {
        let latest = self.latest_start() as f32;
        match self.recipe {
            Recipe::PitchClass => {
                let detuning = MOST_DETUNING * (2.0 * random.f32() - 1.0);
                let tempo = (MOST_STRETCH * (2.0 * random.f32() - 1.0)).exp();
                let start = random.f32().powi(3) * latest;
                self.slice(start as usize, detuning, tempo)
            }
            Recipe::Paper | Recipe::Region => self.slice((random.f32() * latest) as usize, 0.0, 1.0),
        }
    }

    /// The frames of evenly spaced slices that cover the performance from its start to its end.
    pub fn covering_slices(&self) -> Vec<Sparse> {
        let count = self.frames.len().div_ceil(SLICE);
        let gaps = count.saturating_sub(1).max(1);
        (0..count).flat_map(|index| self.slice(index * self.latest_start() / gaps, 0.0, 1.0)).collect()
    }

    fn latest_start(&self) -> usize {
        self.frames.len().saturating_sub(SLICE)
    }

    /// A performance that is too short goes round again.
    fn slice(&self, start: usize, detuning: f32, tempo: f32) -> Vec<Sparse> {
        let encode = |place: usize| {
            let index = (start + (place as f32 * tempo) as usize) % self.frames.len();
            let Frame { pitch: Some(Cents(pitch)), confidence } = self.frames[index] else {
                return Sparse::default();
            };
            let interval = pitch - self.tonic.0 + detuning;
            match self.recipe {
                Recipe::PitchClass => nearest_bins(interval, CLASSES),
                Recipe::Paper | Recipe::Region => [(0, interval / Cents::OCTAVE), (1, confidence)],
            }
        };
        (0..SLICE).map(encode).collect()
    }
}

//! Slices of a performance as the network takes them.

use super::Recipe;
use super::layers::Sparse;
use super::network::SLICE;
use crate::music::contour::{Cents, Frame};
use crate::recording::mode::Performance;
use crate::recording::mode::histogram::nearest_bins;

/// The pitch classes of the default recipe: quarters of a semitone.
const CLASSES: usize = 48;

/// A performance as one recipe sees it.
pub(super) struct Source<'a> {
    frames: &'a [Frame],
    tonic: Cents,
    recipe: Recipe,
}

impl Recipe {
    /// The channels of an input frame.
    pub(super) fn channels(self) -> usize {
        if self == Self::PitchClass { CLASSES } else { 2 }
    }
}

impl<'a> Source<'a> {
    pub fn new(performance: &'a Performance, recipe: Recipe) -> Self {
        let tonic =
            if recipe == Recipe::PitchClass { performance.tonic() } else { performance.commonest_pitch() };
        Self { frames: performance.contour().frames(), tonic, recipe }
    }

    /// A slice from anywhere. The default recipe favours the opening, where a mode shows most, and changes tuning
    /// and tempo a little, so that neither gives away the performer.
    pub fn random_slice(&self, random: &mut fastrand::Rng) -> Vec<Sparse> {
        let mut vary = |most: f32| {
            if self.recipe == Recipe::PitchClass { most * (2.0 * random.f32() - 1.0) } else { 0.0 }
        };
        let (detuning, tempo) = (vary(15.0), vary(0.15).exp());
        let start = random.f32().powi(if self.recipe == Recipe::PitchClass { 3 } else { 1 })
            * self.frames.len().saturating_sub(SLICE) as f32;
        self.slice(start as usize, detuning, tempo)
    }

    /// Slices that cover the performance from its start to its end.
    pub fn slices(&self) -> impl Iterator<Item = Vec<Sparse>> {
        let (count, room) = (self.frames.len().div_ceil(SLICE), self.frames.len().saturating_sub(SLICE));
        (0..count).map(move |index| self.slice(index * room / (count - 1).max(1), 0.0, 1.0))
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

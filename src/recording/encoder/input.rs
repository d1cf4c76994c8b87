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

pub fn knob(name: &str, d: f32) -> f32 { std::env::var(name).map_or(d, |v| v.parse().unwrap()) }

impl Recipe {
    /// The channels of an input frame.
    pub(super) fn channels(self) -> usize {
        if self == Self::PitchClass { CLASSES + 2 } else { 2 }
    }
}

impl<'a> Source<'a> {
    pub fn new(performance: &'a Performance, recipe: Recipe) -> Self {
        let tonic = if recipe == Recipe::PitchClass { performance.tonic() } else { performance.commonest_pitch() };
        Self { frames: performance.contour().frames(), tonic, recipe }
    }

    /// A slice from anywhere. The default recipe also detunes it and changes its tempo a little, so that neither
    /// gives away the performer.
    pub fn random_slice(&self, random: &mut fastrand::Rng) -> Vec<Sparse> {
        let mut vary = |most: f32| if self.recipe == Recipe::PitchClass { most * (2.0 * random.f32() - 1.0) } else { 0.0 };
        let (detuning, tempo) = (vary(knob("DET", 20.0)), vary(knob("TEM", 0.15)).exp());
        let start = random.f32().powf(knob("POW", 1.0)) * self.frames.len().saturating_sub(SLICE) as f32;
        self.slice(start as usize, detuning, tempo)
    }

    /// Slices that cover the performance from its start to its end.
    pub fn slices(&self) -> impl Iterator<Item = Vec<Sparse>> {
        let (count, room) = (self.frames.len().div_ceil(SLICE), self.frames.len().saturating_sub(SLICE));
        (0..count).map(move |index| self.slice(index * room / (count - 1).max(1), 0.0, 1.0))
    }

    /// A performance that is too short goes round again.
    fn slice(&self, start: usize, detuning: f32, tempo: f32) -> Vec<Sparse> {
        let mv = knob("MOVE", 0.3);
        let encode = |place: usize| {
            let index = (start + (place as f32 * tempo) as usize) % self.frames.len();
            let Frame { pitch: Some(Cents(pitch)), confidence } = self.frames[index] else { return Sparse::default() };
            let interval = pitch - self.tonic.0 + detuning;
            if self.recipe != Recipe::PitchClass {
                return [(0, interval / Cents::OCTAVE), (1, confidence), (0, 0.0), (0, 0.0)];
            }
            let before = self.frames[index.saturating_sub(1)].pitch;
            let step = before.map_or(0.0, |before| (Cents(pitch).class_above(before) / 100.0).clamp(-1.0, 1.0));
            let [below, above] = nearest_bins(interval, CLASSES);
            [below, above, (CLASSES + usize::from(step < 0.0), mv * step.abs()), (0, 0.0)]
        };
        (0..SLICE).map(encode).collect()
    }
}

//! Signals with known answers, for tests.

use std::f32::consts::TAU;

use super::pitch::{FRAME_RATE, Track, Tracker};
use crate::music::contour::{Cents, Contour, Frame, Hertz};
use crate::read::audio::RATE;

/// A contour of (MIDI pitch, seconds), in which pitch 0 is a rest, with a vibrato of `depth` cents.
pub fn sung(notes: &[(f32, f32)], depth: f32) -> Contour {
    let pitches = notes.iter().flat_map(|&(pitch, seconds)| vec![pitch; (seconds * 100.0).round() as usize]);
    let frames = pitches.enumerate().map(|(index, pitch)| match pitch {
        0.0 => Frame::SILENT,
        _ => Frame::sure(Cents(100.0 * pitch + depth * (TAU * 0.055 * index as f32).sin())),
    });
    Contour::at_rate(FRAME_RATE, frames.collect())
}

/// A contour played with the given amplitudes of partials.
pub fn sound(contour: &Contour, partials: &[f32]) -> Vec<f32> {
    let (frames, hop) = (contour.frames(), RATE / usize::from(FRAME_RATE));
    let mut phase = 0.0;
    let sample = |index: usize| {
        let Some(pitch) = frames[((index + hop / 2) / hop).min(frames.len() - 1)].pitch else { return 0.0 };
        phase = (phase + TAU * Hertz::from(pitch).0 / RATE as f32) % TAU;
        partials.iter().zip(1..).map(|(gain, number)| 0.2 * gain * (number as f32 * phase).sin()).sum()
    };
    (0..frames.len() * hop).map(sample).collect()
}

/// Noise that is white when `memory` is 0 and a rumble as it nears 1.
pub fn noise(seconds: f32, memory: f32) -> Vec<f32> {
    let (mut random, mut last) = (fastrand::Rng::with_seed(3), 0.0);
    let sample = |_| {
        last = memory * last + (1.0 - memory) * (random.f32() - 0.5);
        last
    };
    (0..(seconds * RATE as f32) as usize).map(sample).collect()
}

/// What the tracker makes of samples.
pub fn heard(samples: &[f32]) -> Track {
    let mut tracker = Tracker::default();
    tracker.push(samples);
    tracker.finish()
}

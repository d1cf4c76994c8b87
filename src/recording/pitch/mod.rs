//! The pitch of a solo voice or instrument, a hundred times a second.
//!
//! Feed a [`Tracker`] with samples, or call [`track`] on a file.
//!
//! The method is Boersma's (1993): peaks of an autocorrelation, corrected for the window, are candidates,
//! and the best path through them and an unvoiced state is the contour. It departs from his in three ways.
//! The correlation comes from a spectrum with its noise floor removed and a power of 1.5 for 2. Loudness is
//! judged against the seconds around a frame, not the whole file. And a fading sound counts as less voiced
//! than a swelling one, which keeps the room's echo out of the contour.
//!
//! ```
//! use folkgraph::recording::pitch::Tracker;
//!
//! let tone: Vec<f32> = (0..16_000).map(|i| (i as f32 * std::f32::consts::TAU * 440.0 / 16e3).sin()).collect();
//! let mut tracker = Tracker::default();
//! tracker.push(&tone);
//! let pitch = tracker.finish().contour.frames()[50].pitch.expect("a tone is voiced");
//! assert!((pitch.0 - 6900.0).abs() < 2.0);
//! ```

mod candidates;

use std::ops::Range;
use std::path::Path;

use self::candidates::{Evidence, KEPT, Periods, SIZE};
use super::spectrum::Spectra;
use super::vector::{around, greatest};
use crate::music::contour::{Cents, Contour, Frame, Span};
use crate::read::{self, audio};
use crate::stats::viterbi::{Trellis, decode};

/// The frames a second of a tracked contour.
pub const FRAME_RATE: u8 = 100;

/// A contour, with what else the tracker heard in each frame.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The pitch and confidence.
    pub contour: Contour,
    /// The level in decibels; empty for a contour that came without sound.
    pub levels: Vec<f32>,
    /// How much of the sound one period explains, from 0 to 1; empty likewise.
    pub periodicities: Vec<f32>,
}

impl From<Contour> for Track {
    fn from(contour: Contour) -> Self {
        Self { contour, levels: Vec::new(), periodicities: Vec::new() }
    }
}

impl Track {
    /// The part within `span`, with its clock starting again from zero.
    pub fn excerpt(&self, span: Span) -> Self {
        let contour = self.contour.excerpt(span);
        let (start, count) = (self.contour.frames_in(span.start), contour.frames().len());
        let part = |values: &[f32]| values.get(start..start + count).unwrap_or_default().to_vec();
        Self { levels: part(&self.levels), periodicities: part(&self.periodicities), contour }
    }
}

/// Tracks the pitch of a sound file.
pub fn track(path: &Path) -> Result<(Track, audio::Summary), read::Error> {
    let mut tracker = Tracker::default();
    let summary = audio::listen(path, |samples| tracker.push(samples))?;
    Ok((tracker.finish(), summary))
}

/// Takes samples at [`audio::RATE`] as they come, and keeps 52 bytes for each frame.
pub struct Tracker {
    spectra: Spectra,
    periods: Periods,
    frames: Vec<Evidence>,
}

impl Default for Tracker {
    fn default() -> Self {
        let spectra = Spectra::new(SIZE, audio::RATE / usize::from(FRAME_RATE));
        Self { spectra, periods: Periods::new(), frames: Vec::new() }
    }
}

impl Tracker {
    /// Takes the next samples.
    pub fn push(&mut self, samples: &[f32]) {
        self.spectra.push(samples, |spectrum| self.frames.push(self.periods.evidence(spectrum)));
    }

    /// The best contour through all that was pushed.
    pub fn finish(mut self) -> Track {
        self.spectra.finish(|spectrum| self.frames.push(self.periods.evidence(spectrum)));
        let levels: Vec<f32> = self.frames.iter().map(|frame| frame.level).collect();
        let choice = Choice { voicing: voicing(&self.frames, &levels), frames: &self.frames };
        let path = decode(&choice).unwrap_or_default();
        let pitches: Vec<Option<Cents>> = (path.states().zip(&self.frames))
            .map(|(state, frame)| state.checked_sub(1).map(|index| frame.candidates[index].pitch))
            .collect();
        let periodicities: Vec<f32> = self.frames.iter().map(|frame| frame.periodicity).collect();
        let frames = periodicities.iter().enumerate().map(|(index, periodicity)| {
            let pitch = smoothed(&pitches, index);
            let (least, most) = if pitch.is_some() { (Frame::SURE, 1.0) } else { (0.0, 0.95 * Frame::SURE) };
            Frame { pitch, confidence: least + (most - least) * periodicity }
        });
        Track { contour: Contour::at_rate(FRAME_RATE, frames.collect()), levels, periodicities }
    }
}

/// How much better each frame is explained as voiced than as unvoiced.
fn voicing(frames: &[Evidence], levels: &[f32]) -> Vec<f32> {
    /// Loudness is looked up in blocks of this many frames: a quarter of a second.
    const BLOCK: usize = 25;
    let peaks: Vec<f32> = levels.chunks(BLOCK).map(greatest).collect();
    // A sound may be 20 dB under its phrase, and 32 dB under the minute around it, before that counts against it.
    let quiet: Vec<f32> = (0..peaks.len())
        .map(|block| {
            let loudest = |reach| greatest(around(&peaks, block, reach, reach));
            (loudest(8) - 20.0).max(loudest(120) - 32.0)
        })
        .collect();
    let score = |(index, frame): (usize, &Evidence)| {
        let neighbours = around(levels, index, 1, 1);
        let swell = (neighbours[neighbours.len() - 1] - neighbours[0]).clamp(-12.0, 12.0);
        let faintness = (quiet[index / BLOCK] - frame.level).max(0.0);
        let decay = (greatest(around(levels, index, 14, 0)) - 7.0 - frame.level).max(0.0);
        // What little is left of plain noise above its own floor can look periodic.
        let noisiness = (1.0 - frame.clarity / 0.15).max(0.0);
        frame.periodicity - 0.58 + 0.25 * frame.clarity - 0.4 * noisiness - 0.035 * faintness - 0.015 * decay
            + 0.02 * swell
    };
    frames.iter().enumerate().map(score).collect()
}

/// The choice in each frame between no pitch (state 0) and the candidates.
struct Choice<'a> {
    frames: &'a [Evidence],
    voicing: Vec<f32>,
}

impl Trellis for Choice<'_> {
    fn steps(&self) -> usize {
        self.frames.len()
    }

    fn states(&self) -> usize {
        KEPT + 1
    }

    fn arrivals(&self, step: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
        const SWITCH: f32 = 0.8;
        const OCTAVE_LEAP: f32 = 1.2;
        let pitch = state.checked_sub(1).map(|index| self.frames[step].candidates[index].pitch);
        let from_voiced = self.frames[step - 1].candidates.iter().map(move |before| {
            pitch.map_or(SWITCH, |pitch| OCTAVE_LEAP / Cents::OCTAVE * (pitch.0 - before.pitch.0).abs())
        });
        let from_unvoiced = pitch.map_or(0.0, |_| SWITCH);
        std::iter::once(from_unvoiced).chain(from_voiced).map(|cost| -f64::from(cost)).enumerate()
    }

    fn stay(&self, state: usize, steps: Range<usize>) -> f64 {
        let candidates = &self.frames[steps.start].candidates;
        match state.checked_sub(1).map(|index| candidates[index].merit) {
            None => 0.0,
            Some(f32::NEG_INFINITY) => f64::NEG_INFINITY,
            Some(merit) => f64::from(self.voicing[steps.start] + merit - candidates[0].merit),
        }
    }
}

/// The pitch at `index`, averaged with those of its neighbours that are not across a leap.
fn smoothed(pitches: &[Option<Cents>], index: usize) -> Option<Cents> {
    let Cents(pitch) = pitches[index]?;
    let steps = around(pitches, index, 1, 1).iter().flatten().map(|other| other.0 - pitch);
    Some(Cents(pitch + 0.3 * steps.filter(|step| step.abs() < 120.0).sum::<f32>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::music::contour::Hertz;
    use crate::recording::synthetic::{heard, noise, sound};

    fn steady(hertz: f32) -> Contour {
        Contour::at_rate(FRAME_RATE, vec![Frame::sure(Hertz(hertz).into()); 60])
    }

    /// The greatest error in cents away from the ends; infinite if a frame is unvoiced.
    fn worst(truth: &Contour, samples: &[f32]) -> f32 {
        let found = heard(samples).contour;
        assert_eq!(found.frames().len(), truth.frames().len());
        let error =
            |(truth, found): (Cents, &Frame)| found.pitch.map_or(f32::INFINITY, |p| (p.0 - truth.0).abs());
        truth.voiced().zip(found.frames()).map(error).skip(5).take(50).fold(0.0, f32::max)
    }

    #[test]
    fn finds_tones_over_the_whole_range_with_any_partials() {
        for hertz in [65.4, 82.4, 110.0, 197.0, 440.0, 903.0, 1568.0, 2093.0] {
            for partials in [&[1.0][..], &[1.0, 0.5, 0.3, 0.2], &[0.4, 1.0, 0.6]] {
                let error = worst(&steady(hertz), &sound(&steady(hertz), partials));
                assert!(
                    error < if hertz < 100.0 { 30.0 } else { 15.0 },
                    "{hertz} Hz with {partials:?}: {error} cents"
                );
            }
        }
        assert!(worst(&steady(150.0), &sound(&steady(150.0), &[0.0, 1.0, 1.0, 1.0])) < 5.0);
    }

    #[test]
    fn follows_vibrato_through_noise_without_lag() {
        let frames = (0..60).map(|index| Frame::sure(Cents(6000.0 + 60.0 * (0.35 * index as f32).sin())));
        let truth = Contour::at_rate(FRAME_RATE, frames.collect());
        let clean = sound(&truth, &[1.0, 0.5, 0.3]);
        let noisy: Vec<f32> = clean.iter().zip(noise(0.6, 0.0)).map(|(a, b)| a + 0.3 * b).collect();
        assert!(worst(&truth, &noisy) < 14.0, "{}", worst(&truth, &noisy));
    }

    #[test]
    fn hiss_rumble_and_silence_are_unvoiced() {
        for samples in [noise(5.0, 0.0), noise(5.0, 0.9), noise(5.0, 0.99), vec![0.0; 8000], Vec::new()] {
            let contour = heard(&samples).contour;
            assert!(contour.voiced().count() <= contour.frames().len() / 20, "{}", contour.voiced().count());
        }
    }

    #[test]
    fn block_size_changes_nothing() {
        let samples = sound(&steady(220.0), &[1.0, 0.5]);
        let mut tracker = Tracker::default();
        samples.chunks(97).for_each(|block| tracker.push(block));
        assert_eq!(tracker.finish(), heard(&samples));
    }
}

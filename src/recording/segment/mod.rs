//! Where one song on a tape ends and the next begins.
//!
//! [`Tape::read`] listens to a file, and [`Tape::songs`] cuts it without training. [`Hmm`] is the
//! trainable two-state model that this is measured against.
//!
//! Pauses are taken out first, so that a verse meets the next verse. Each remaining moment is then scored
//! by how timbre, pulse and pitches change there, by whether the sounds on one side recur on the other, and
//! by the pause that stood there. A breath between verses is not enough on its own.
//!
//! ```
//! use folkgraph::recording::segment::Listener;
//!
//! let mut listener = Listener::default();
//! listener.push(&(0..80_000).map(|i| (i as f32 * 0.1).sin()).collect::<Vec<_>>());
//! assert_eq!(listener.finish().songs().len(), 1);
//! ```

mod blocks;
mod contrast;
mod hmm;
mod pauses;
mod recurrence;
mod split;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

pub use self::hmm::{Hmm, State, TrainingError};
pub use self::split::{SplitError, split};

use self::blocks::{BLOCK, Block, Describer, HOP, SIZE};
use super::spectrum::Spectra;
use super::vector::{argmax, around, cosine, mean, squared_distance};
use crate::music::contour::{Seconds, Span};
use crate::read::{self, audio};

/// Takes samples at [`audio::RATE`] as they come, and keeps 5 kB for each second.
pub struct Listener {
    spectra: Spectra,
    describer: Describer,
    samples: usize,
}

impl Default for Listener {
    fn default() -> Self {
        Self { spectra: Spectra::new(SIZE, HOP), describer: Describer::new(), samples: 0 }
    }
}

impl Listener {
    /// Takes the next samples.
    pub fn push(&mut self, samples: &[f32]) {
        self.samples += samples.len();
        self.spectra.push(samples, |spectrum| self.describer.push(spectrum));
    }

    /// All that was pushed.
    pub fn finish(mut self) -> Tape {
        self.spectra.finish(|spectrum| self.describer.push(spectrum));
        Tape { blocks: self.describer.blocks, duration: Seconds(self.samples as f64 / audio::RATE as f64) }
    }
}

/// A recording as segmentation hears it.
pub struct Tape {
    blocks: Vec<Block>,
    duration: Seconds,
}

impl Tape {
    /// Listens to a sound file.
    pub fn read(path: &Path) -> Result<(Self, audio::Summary), read::Error> {
        let mut listener = Listener::default();
        let summary = audio::listen(path, |samples| listener.push(samples))?;
        Ok((listener.finish(), summary))
    }

    /// The songs in order, without the pauses between them. There is always at least one.
    pub fn songs(&self) -> Vec<Span> {
        /// A lone sound of fewer blocks is a cough or a click of the recorder.
        const SHORTEST: usize = 5;
        let shares = pauses::shares(&self.blocks);
        let sounding: Vec<usize> = (0..shares.len()).filter(|&block| shares[block] < 0.5).collect();
        let blocks: Vec<&Block> = sounding.iter().map(|&block| &self.blocks[block]).collect();
        let pause = |pair: &[usize]| BLOCK.0 as f32 * shares[pair[0]..=pair[1]].iter().sum::<f32>();
        let pauses: Vec<f32> = [0.0].into_iter().chain(sounding.windows(2).map(pause)).collect();

        let scores = scores(&blocks, &pauses);
        let cuts = (1..blocks.len()).filter(|&moment| is_cut(&scores, &pauses, moment));
        let edges: Vec<usize> = [0].into_iter().chain(cuts).chain([blocks.len()]).collect();
        let songs = edges.windows(2).filter(|pair| pair[1] - pair[0] >= SHORTEST);
        self.with_margins(&songs.map(|pair| sounding[pair[0]]..sounding[pair[1] - 1] + 1).collect::<Vec<_>>())
    }

    /// Ranges of blocks as spans that keep up to half a second of the pause on each side.
    fn with_margins(&self, songs: &[Range<usize>]) -> Vec<Span> {
        if songs.is_empty() {
            return vec![Span::new(0.0, self.duration.0)];
        }
        let time = |block: usize| block as f64 * BLOCK.0;
        let middles = songs.windows(2).map(|pair| time(pair[0].end + pair[1].start) / 2.0);
        let limits: Vec<f64> = [0.0].into_iter().chain(middles).chain([self.duration.0]).collect();
        let span = |(song, limits): (&Range<usize>, &[f64])| {
            Span::new((time(song.start) - BLOCK.0).max(limits[0]), (time(song.end) + BLOCK.0).min(limits[1]))
        };
        songs.iter().zip(limits.windows(2)).map(span).collect()
    }
}

/// How strongly each moment between two sounding blocks speaks for a new song; above zero it does.
///
/// One piece for an ensemble changes its sound from section to section, but holds its pulse and key. Two
/// tunes by one player share key and timbre, but neither repeats the other. So the cues are weighed by how
/// much the music around is one clear line. docs/recordings.md says how the weights were fitted.
fn scores(blocks: &[&Block], pauses: &[f32]) -> Vec<f32> {
    /// The blocks compared on each side, 14 s and 6 s, and those that make up the surroundings.
    const LONG: usize = 28;
    const SHORT: usize = 12;
    const AROUND: usize = 40;
    let pulses = contrast::pulses(blocks);
    let pulse = |reach, compare: fn(&[f32], &[f32]) -> f32| {
        contrast::sides(blocks.len(), reach, |block| pulses[block].clone(), compare)
    };
    let distance = |a: &[f32], b: &[f32]| (squared_distance(a, b) + 1e-3).ln();
    let (pulse_near, pulse_far, same_pulse) =
        (pulse(SHORT, distance), pulse(LONG, distance), pulse(LONG, cosine));
    let (timbre, pitches) = (contrast::timbre(blocks, LONG), contrast::pitches(blocks, LONG));
    let strangeness = recurrence::strangeness(blocks);
    let prominence: Vec<f32> =
        blocks.iter().map(|block| mean(&block.prominence.map(|x| (x + 1e-3).ln()))).collect();

    let score = |at: usize| {
        let usual = |values: &[f32]| mean(around(values, at, AROUND, AROUND));
        let pause = 1.3 * pauses[at].min(1.5) + 1.45 * (pauses[at] - 2.0).clamp(0.0, 4.0);
        let any = pause + 2.3 * (timbre[at] - usual(&timbre)) + 1.5 * pulse_near[at] - 0.9;
        let ensemble = 1.9 * timbre[at] + 2.8 * pitches[at] - 3.6 * same_pulse[at] - 0.55 * pulse_far[at];
        let solo = 3.8 * strangeness[at] - 4.0;
        let is_solo = ((usual(&prominence) - 1.8) / 0.3).clamp(0.0, 1.0);
        any + is_solo * solo + (1.0 - is_solo) * ensemble
    };
    (0..blocks.len()).map(score).collect()
}

/// Whether a moment follows a long pause, or scores high enough and above all others near it.
fn is_cut(scores: &[f32], pauses: &[f32], moment: usize) -> bool {
    const LONG_PAUSE: f32 = 7.0;
    /// Cuts lie 12 s apart, and 8 s from either end, where one side is too short to judge.
    const APART: usize = 24;
    const EDGE: usize = 16;
    // A recording of under 90 s is most likely one song, so it takes more to cut it.
    let bar = if scores.len() < 180 { 2.0 } else { 0.0 };
    let judged = EDGE..scores.len().saturating_sub(EDGE);
    let rivals = moment.saturating_sub(APART).max(judged.start)..(moment + APART + 1).min(judged.end);
    pauses[moment] >= LONG_PAUSE
        || judged.contains(&moment)
            && scores[moment] > bar
            && rivals.start + argmax(scores[rivals].iter().copied()) == moment
}

//! Sound files, decoded block by block so that memory does not grow with their length.
//!
//! [`listen`] gives one channel at [`RATE`] for analysis, and [`decode`] the file's own channels and rate.
//! What cannot be decoded becomes silence of the same length and a warning, so later times stay right.
//!
//! ```no_run
//! let mut peak = 0.0_f32;
//! let summary = folkgraph::read::audio::listen("tape.flac".as_ref(), |samples| {
//!     peak = samples.iter().fold(peak, |peak, sample| peak.max(sample.abs()));
//! })?;
//! println!("{} s, peaking at {peak}", summary.duration.0);
//! # Ok::<_, folkgraph::read::Error>(())
//! ```

mod decoder;
mod gaps;
mod mono;
#[cfg(test)]
mod tests;
mod wav;

use std::ops::Range;
use std::path::Path;

use super::Error;
use crate::music::contour::{Seconds, Span};

/// The samples a second that [`listen`] gives.
pub const RATE: usize = 16_000;

/// The extensions of sound files, in lower case.
pub const EXTENSIONS: [&str; 11] =
    ["wav", "wave", "bwf", "flac", "mp3", "ogg", "oga", "aac", "m4a", "aif", "aiff"];

/// Whether the name is that of a sound file.
pub fn is_audio(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Some hundredths of a second of sound.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    /// Samples between -1 and 1, the channels interleaved.
    pub samples: &'a [f32],
    /// The number of channels.
    pub channels: usize,
    /// The samples a second in each channel.
    pub rate: u32,
}

impl Block<'_> {
    /// How long it plays.
    pub fn length(&self) -> Seconds {
        Seconds((self.samples.len() / self.channels) as f64 / f64::from(self.rate))
    }

    /// Which of its samples lie in a stretch, if it begins at `clock` seconds.
    pub fn within(&self, span: Span, clock: f64) -> Range<usize> {
        let frames = self.samples.len() / self.channels;
        let sample = |time: Seconds| {
            (((time.0 - clock) * f64::from(self.rate)).round() as usize).min(frames) * self.channels
        };
        sample(span.start)..sample(span.end)
    }
}

/// What is known of a file once it has been read to its end.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    /// How long it plays.
    pub duration: Seconds,
    /// The damage that was worked around.
    pub warnings: Vec<String>,
}

/// Hands each block of the file to `sink`, stopping at the first error of either.
pub fn decode<E: From<Error>>(
    path: &Path,
    mut sink: impl FnMut(Block<'_>) -> Result<(), E>,
) -> Result<Summary, E> {
    let named = |error: Error| error.in_file(path);
    let mut decoder = decoder::Decoder::open(path).map_err(named)?;
    while let Some(block) = decoder.next_block().map_err(named)? {
        sink(block)?;
    }
    Ok(decoder.finish().map_err(named)?)
}

/// Hands the file to `sink` as one channel at [`RATE`]. A file that holds only silence is an error.
pub fn listen(path: &Path, mut sink: impl FnMut(&[f32])) -> Result<Summary, Error> {
    /// Three steps of 16-bit sound, which dither does not pass.
    const SILENCE: f32 = 1e-4;
    let mut mono = mono::Mono::default();
    let mut sounds = false;
    let summary = decode(path, |block| {
        sounds = sounds || block.samples.iter().any(|sample| sample.abs() > SILENCE);
        mono.push(block, &mut sink)
    });
    let checked = summary.and_then(|summary| {
        mono.flush(&mut sink)?;
        if sounds { Ok(summary) } else { Err(Error::malformed("the recording is silent")) }
    });
    checked.map_err(|error| error.in_file(path))
}

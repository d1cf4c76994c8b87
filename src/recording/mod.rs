//! From sound to songs, pitches, notes and modes.
//!
//! [`segment`] cuts a tape into songs and [`pitch`] tracks them; both take samples as a stream, and [`listen`]
//! does the two in one pass. [`texture`] tells whether a contour can be trusted, [`transcribe`] turns it into
//! notes, and [`mode`] and [`encoder`] compare contours.

pub mod encoder;
pub mod excerpt;
pub mod mode;
pub mod pitch;
pub mod segment;
mod spectrum;
#[cfg(test)]
mod synthetic;
pub mod texture;
pub mod transcribe;
mod vector;

use std::path::Path;

use crate::music::contour::Span;
use crate::read::{self, audio};

/// The track of a sound file, and its songs.
pub fn listen(path: &Path) -> Result<(pitch::Track, Vec<Span>, audio::Summary), read::Error> {
    let (mut tracker, mut listener) = (pitch::Tracker::default(), segment::Listener::default());
    let summary = audio::listen(path, |samples| {
        tracker.push(samples);
        listener.push(samples);
    })?;
    let songs = listener.finish().songs();
    Ok((tracker.finish(), songs, summary))
}

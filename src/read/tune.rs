//! What every reader of melodies is given, and what it gives.

use super::{Cause, Error, limits};
use crate::music::{ChordSymbol, Melody};

/// The user's choices in reading melodies.
#[derive(Debug, Default, Clone)]
pub struct Options {
    /// The track, part, voice or spine to take, by number or name; `2.1` is the first voice of part 2.
    pub voice: Option<String>,
}

/// A melody with what its file says about it.
#[derive(Debug, Clone)]
pub struct Tune {
    /// In a file of several tunes, its number there, which no other has.
    pub number: Option<String>,
    /// The first title.
    pub title: Option<String>,
    /// The words of every verse, with syllables joined.
    pub lyrics: Option<String>,
    /// The notes as played.
    pub melody: Melody,
    /// Which track or voice was taken, and why.
    pub voice: String,
    /// The header fields in order, under the format's own names.
    pub headers: Vec<(String, String)>,
    /// The chord symbols, unfolded like the notes.
    pub chords: Vec<ChordSymbol>,
    /// What was doubtful, and how it was read.
    pub warnings: Vec<String>,
}

/// The tunes of one file, which together must stay within [`limits::TUNES`] and [`limits::NOTES_IN_FILE`].
#[derive(Default)]
pub struct Book {
    pub tunes: Vec<Result<Tune, Error>>,
    size: usize,
}

impl Book {
    pub fn push(&mut self, tune: Result<Tune, Error>) -> Result<(), Error> {
        self.size += match &tune {
            Ok(tune) => {
                let fields: usize = tune.headers.iter().map(|(_, value)| 1 + value.len() / 32).sum();
                tune.melody.notes().len() + tune.melody.bars().len() + tune.chords.len() + fields
            }
            // It took that much work to find out.
            Err(Error { cause: Cause::OverLimit(_), .. }) => limits::NOTES,
            Err(_) => 0,
        };
        self.tunes.push(tune);
        limits::check(self.tunes.len(), limits::TUNES, "tunes in a file")?;
        limits::check(self.size, limits::NOTES_IN_FILE, "notes and bars in a file after unfolding")
    }
}

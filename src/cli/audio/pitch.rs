//! `folkgraph pitch` and `transcribe`.

use std::path::{Path, PathBuf};

use super::{rounded, time, warn_of_damage};
use crate::cli::output::row;
use crate::cli::{Context, Outcome};
use folkgraph::music::contour::Hertz;
use folkgraph::read::contour;
use folkgraph::recording::pitch::{self, Track};
use folkgraph::recording::texture::Texture;
use folkgraph::recording::transcribe;

/// Track the pitch of a solo voice or instrument, 100 times a second, without a store
///
/// The frequency is in hertz, and 0 where the sound is unvoiced or the tracker unsure. The confidence is at
/// least 0.8 where there is a frequency. Saved as NAME.f0.csv, the output can be imported.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph pitch song.flac > song.f0.csv")]
pub(in crate::cli) struct Pitch {
    /// A WAV, AIFF, FLAC, MP3, Ogg Vorbis or AAC file
    file: PathBuf,
}

impl Pitch {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let contour = track(context, &self.file)?.contour;
        let rows = contour.frames().iter().enumerate().map(|(index, frame)| {
            let frequency = frame.pitch.map_or(0.0, |pitch| Hertz::from(pitch).0);
            row![time(contour.time(index)), rounded(frequency, 2), rounded(frame.confidence, 3)]
        });
        context.table(&["time", "frequency", "confidence"])?.rows(rows)
    }
}

/// Transcribe a solo voice or instrument into notes, without a store
///
/// Times are in seconds. The pitch is a MIDI number as performed, so it has decimals.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph transcribe song.flac
  folkgraph transcribe song.f0.csv --format json")]
pub(in crate::cli) struct Transcribe {
    /// A sound file, or a contour named NAME.f0.csv
    file: PathBuf,
}

impl Transcribe {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let notes = transcribe::notes(&track(context, &self.file)?);
        let rows = notes
            .iter()
            .map(|note| row![time(note.span.start), time(note.span.end), rounded(note.pitch.0 / 100.0, 2)]);
        context.table(&["start", "end", "pitch"])?.rows(rows)
    }
}

fn track(context: &Context, file: &Path) -> Outcome<Track> {
    if contour::is_contour(file) {
        return Ok(contour::read(file)?.into());
    }
    let (track, summary) = pitch::track(file)?;
    warn_of_damage(context, file, &summary);
    if let Some(texture) = Texture::of(&track).filter(|&texture| texture != Texture::Solo) {
        context.warn(format!(
            "{} is not solo melody ({}), so its pitches mean little",
            file.display(),
            texture.name()
        ));
    }
    Ok(track)
}

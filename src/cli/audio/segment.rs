//! `folkgraph segment`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{time, warn_of_damage};
use crate::cli::context::count;
use crate::cli::output::row;
use crate::cli::{Context, Outcome};
use folkgraph::music::contour::Span;
use folkgraph::read::contour;
use folkgraph::recording::segment::{self, Hmm, State, Tape};

/// Find where each song on a tape starts and ends, in seconds, without a store
///
/// To correct the boundaries, save the output beside TAPE.wav as TAPE.songs.csv (or the labels as
/// TAPE.songs.txt), edit it, and import the tape again. A song keeps its id with its stretch of tape.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph segment tape.wav > tape.songs.csv
  folkgraph segment tape.wav --audacity > tape.songs.txt
  folkgraph segment tape.wav --split songs/
  folkgraph segment radio.mp3 --train monday.mp3 monday.csv")]
pub(in crate::cli) struct Segment {
    /// A WAV, AIFF, FLAC, MP3, Ogg Vorbis or AAC file
    file: PathBuf,
    /// Write a label track for Audacity in place of the table
    #[arg(long, visible_alias = "labels")]
    audacity: bool,
    /// Also write each song into this folder, as a 24-bit WAV file
    #[arg(long, value_name = "DIR")]
    split: Option<PathBuf>,
    /// Use a two-state hidden Markov model, trained on a tape and its start,end,state table; may be repeated
    #[arg(long, num_args = 2, value_names = ["TAPE", "TABLE"])]
    train: Vec<PathBuf>,
    /// Take the songs from a start,end table or Audacity labels, as for --split after correcting them
    #[arg(long, value_name = "TABLE", conflicts_with = "train")]
    boundaries: Option<PathBuf>,
}

impl Segment {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let songs = self.songs(context)?;
        if let Some(folder) = &self.split {
            let written = segment::split(&self.file, &songs, folder)?;
            context.note(format!("Wrote {} to {}.", count(written, "file"), folder.display()));
        }
        let mut rows =
            songs.iter().zip(1_usize..).map(|(span, number)| (time(span.start), time(span.end), number));
        if self.audacity {
            return Ok(rows.try_for_each(|(start, end, number)| {
                writeln!(io::stdout(), "{start:.6}\t{end:.6}\t{number}")
            })?);
        }
        context
            .table(&["start", "end", "song"])?
            .rows(rows.map(|(start, end, number)| row![start, end, number]))
    }

    fn songs(&self, context: &Context) -> Outcome<Vec<Span>> {
        if let Some(table) = &self.boundaries {
            return Ok(contour::read_spans(table)?.into_iter().map(|(span, _)| span).collect());
        }
        if self.train.is_empty() {
            return Ok(tape(context, &self.file)?.songs());
        }
        let example = |pair: &[PathBuf]| {
            let marks = State::of_rows(&contour::read_spans(&pair[1])?);
            let marks = marks.map_err(|error| format!("{}: {error}", pair[1].display()))?;
            Ok((tape(context, &pair[0])?, marks))
        };
        let examples = self.train.chunks_exact(2).map(example).collect::<Outcome<Vec<_>>>()?;
        Ok(Hmm::train(&examples)?.songs(&tape(context, &self.file)?))
    }
}

fn tape(context: &Context, file: &Path) -> Outcome<Tape> {
    let (tape, summary) = Tape::read(file)?;
    warn_of_damage(context, file, &summary);
    Ok(tape)
}

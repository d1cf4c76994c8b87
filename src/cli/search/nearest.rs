//! `folkgraph similar`.

use folkgraph::archive::{AlignedNote, Basis, Comparison, Neighbour};

use super::Within;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome, choices};

/// List the songs whose melodies align best with a song's, in any key
///
/// The score is one for the same melody, and about zero for an unrelated one. Variants mostly score above 0.4.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph similar P0001 --top 5
  folkgraph similar P0001 --top 1 --notes
  folkgraph similar new-song.musicxml --place 'Vinnytsia Oblast'
  folkgraph similar --top 3 > neighbours.csv")]
pub(in crate::cli) struct Similar {
    /// Ids of songs, or files with melodies [default: every song]
    #[arg(value_name = "SONG")]
    songs: Vec<String>,
    /// How many songs to list for each
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Show the aligned notes, a pair to a row
    #[arg(long, visible_alias = "align")]
    notes: bool,
    /// Align every song, however large the archive
    #[arg(long)]
    exhaustive: bool,
    /// What to compare [default: the recording for a song with a pitch contour, otherwise the melody]
    #[arg(long, value_name = "KIND", value_parser = choices::basis())]
    evidence: Option<Basis>,
    #[command(flatten)]
    within: Within,
}

const SONG_COLUMNS: [&str; 5] = ["song", "other", "score", "title", "aligned"];
const NOTE_COLUMNS: [&str; 9] =
    ["song", "other", "score", "note", "pitch", "length", "other_note", "other_pitch", "other_length"];

impl Similar {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let request = Comparison {
            songs: self.songs,
            top: self.top,
            within: self.within.conditions(),
            basis: self.evidence,
            lists_notes: self.notes,
            is_exhaustive: self.exhaustive,
        };
        let subjects = context.shown()?.similar(&request)?;
        let mut table = context.table(if self.notes { &NOTE_COLUMNS } else { &SONG_COLUMNS })?;
        for subject in subjects {
            if subject.neighbours.is_none() && !request.songs.is_empty() {
                context
                    .problem(format!("`{}` has no melody or recording of the kind to compare", subject.song));
            }
            for Neighbour { song, title, score, pairs, notes } in subject.neighbours.into_iter().flatten() {
                let start = row![&subject.song, song, score];
                for [own, other] in notes {
                    table.push([start.clone(), note_cells(own), note_cells(other)].concat())?;
                }
                if !self.notes {
                    table.push([start, row![title, pairs.as_deref().map(stretches)]].concat())?;
                }
            }
        }
        Ok(table.finish()?)
    }
}

fn note_cells(note: Option<AlignedNote>) -> Vec<Cell> {
    note.map_or(vec![Cell::Empty; 3], |note| row![note.index + 1, note.pitch, note.length])
}

/// The runs of paired notes, counted from one: `1-8=1-8 9-20=11-22`.
fn stretches(pairs: &[(usize, usize)]) -> String {
    let stretch = |run: &[(usize, usize)]| {
        let (own, other) = run[0];
        format!("{}-{}={}-{}", own + 1, own + run.len(), other + 1, other + run.len())
    };
    pairs.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b).map(stretch).collect::<Vec<_>>().join(" ")
}

//! `folkgraph notes`.

use std::path::PathBuf;

use super::output::row;
use super::{Context, Outcome};

/// Show melodies as they are read, without a store: times in quarter notes, and MIDI pitches
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph notes song.musicxml
  folkgraph notes tunes.abc --format csv
  folkgraph notes duet.mid --voice 2")]
pub(super) struct Notes {
    /// Files, folders or catalogues
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// The track, part or voice with the melody, by number or name
    #[arg(long)]
    voice: Option<String>,
}

impl Notes {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let songs = context.read_songs(&self.paths, self.voice)?;
        let mut table = context.table(&["song", "onset", "duration", "pitch", "bar", "spelling"])?;
        for (id, melody) in songs.iter().filter_map(|song| Some((&song.id, song.melody.as_ref()?))) {
            for note in melody.notes() {
                let spelling = note.pitch.spelling().map(|_| note.pitch.to_string());
                let bar = melody.bar_number(note.onset);
                table.push(row![
                    id,
                    note.onset.to_f64(),
                    note.duration.to_f64(),
                    note.pitch.midi(),
                    bar,
                    spelling
                ])?;
            }
        }
        Ok(table.finish()?)
    }
}

//! `folkgraph notes`.

use std::path::PathBuf;

use super::output::row;
use super::{Context, Outcome};
use crate::intake::{self, Settings};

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
        let settings =
            Settings { voice: self.voice, collection: Some("notes".into()), ..Settings::default() };
        let mut table = context.table(&["song", "onset", "duration", "pitch", "bar", "spelling"])?;
        for source in intake::sources(&self.paths, &settings)? {
            let batch = source.read(&context.progress("Reading"))?;
            batch.warnings.iter().for_each(|warning| context.warn(warning));
            batch.problems.iter().for_each(|problem| context.problem(problem));
            for (id, melody) in batch.songs.iter().filter_map(|song| Some((&song.id, song.melody.as_ref()?)))
            {
                for note in melody.notes() {
                    let spelling = note.pitch.spelling().map(|_| note.pitch.to_string());
                    table.push(row![
                        id,
                        note.onset.to_f64(),
                        note.duration.to_f64(),
                        note.pitch.midi(),
                        melody.bar_number(note.onset),
                        spelling
                    ])?;
                }
            }
        }
        Ok(table.finish()?)
    }
}

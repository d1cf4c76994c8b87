//! `folkgraph form letters`.

use std::path::PathBuf;

use crate::cli::output::row;
use crate::cli::{Context, Outcome};
use folkgraph::form::Lettering;

/// Show the lettered form of melodies, such as AABB, without a store
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph form letters tunes.abc
  folkgraph form letters reel.mid --strains")]
pub(in crate::cli) struct Letters {
    /// Files, folders or catalogues
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// List each strain, with its times in quarter notes
    #[arg(long)]
    strains: bool,
}

impl Letters {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let songs = context.read_songs(&self.paths, None)?;
        let columns: &[&str] = if self.strains {
            &["song", "letter", "start", "end", "bars"]
        } else {
            &["song", "form", "bars"]
        };
        let mut table = context.table(columns)?;
        for song in &songs {
            let Some(form) = song.melody.as_ref().map(Lettering::of) else { continue };
            if !self.strains {
                let bars: Vec<_> = form.0.iter().map(|strain| strain.bars.to_string()).collect();
                table.push(row![&song.id, form.to_string(), bars.join(" ")])?;
                continue;
            }
            for strain in form.0 {
                let [start, end] = [strain.time.start, strain.time.end].map(|time| time.to_f64());
                table.push(row![&song.id, strain.letter.to_string(), start, end, strain.bars])?;
            }
        }
        Ok(table.finish()?)
    }
}

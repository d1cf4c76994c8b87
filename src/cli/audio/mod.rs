//! `folkgraph segment`, `pitch`, `transcribe` and `encoder`.

mod encoder;
mod pitch;
mod segment;

use std::path::Path;

use super::{Context, Outcome};
use folkgraph::music::contour::Seconds;
use folkgraph::read::audio::Summary;

pub(super) use encoder::{note_missing_encoder, show_representations};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Segment(segment::Segment),
    Pitch(pitch::Pitch),
    Transcribe(pitch::Transcribe),
    /// Train and use a network that places recordings of like mode together
    #[command(
        subcommand,
        after_help = "Examples:
  folkgraph encoder train
  folkgraph encoder evaluate"
    )]
    Encoder(encoder::Command),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Segment(command) => command.run(context),
            Self::Pitch(command) => command.run(context),
            Self::Transcribe(command) => command.run(context),
            Self::Encoder(command) => command.run(context),
        }
    }
}

fn warn_of_damage(context: &Context, path: &Path, summary: &Summary) {
    summary.warnings.iter().for_each(|warning| context.warn(format!("{}: {warning}", path.display())));
}

fn rounded(value: impl Into<f64>, decimals: i32) -> f64 {
    (value.into() * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

/// A time to the millisecond.
fn time(Seconds(seconds): Seconds) -> f64 {
    rounded(seconds, 3)
}

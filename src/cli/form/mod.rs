//! `folkgraph form`.

mod learn;
mod letters;
mod tag;

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Context, Outcome};
use folkgraph::intake::chart::files_at;
use folkgraph::music::chart::AnnotatedChart;
use folkgraph::read::billboard;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find the form of songs: verse and chorus from chord charts, or letters such as AABB from melodies
    #[command(
        subcommand,
        after_help = "Examples:
  folkgraph form tag chart.txt
  folkgraph form letters tunes.abc
  folkgraph form evaluate charts"
    )]
    Form(Action),
}

#[derive(clap::Subcommand)]
pub(super) enum Action {
    Tag(tag::Tag),
    Train(learn::Train),
    Evaluate(learn::Evaluate),
    Letters(letters::Letters),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let Self::Form(action) = self;
        match action {
            Action::Tag(command) => command.run(context),
            Action::Train(command) => command.run(context),
            Action::Evaluate(command) => command.run(context),
            Action::Letters(command) => command.run(context),
        }
    }
}

/// The charts in some files and folders. One that cannot be read is reported and left out.
fn read_charts(context: &Context, paths: &[PathBuf]) -> Vec<(PathBuf, AnnotatedChart)> {
    let files: Vec<_> = paths.iter().flat_map(|path| files_at(path)).collect();
    let read = |path: PathBuf| billboard::read(&path).map(|chart| (path, chart));
    let charts: Vec<_> = files.into_par_iter().map(|file| file.and_then(read)).collect();
    charts.into_iter().filter_map(|chart| chart.map_err(|error| context.problem(error)).ok()).collect()
}

//! `folkgraph suggest`, `audit`, `evaluate` and `review`.

mod evaluate;
mod review;
mod sheet;
mod suggest;

pub(super) use suggest::{analyse, propose_kin};

use super::{Context, Outcome};
use crate::archive::Graph;
use crate::archive::suggestion::Material;
use crate::classify::{Evidence, Method, Settings, Song};
use crate::intake;
use crate::read::catalogue::Field;
use crate::recording::mode::Performance;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Suggest(suggest::Suggest),
    Audit(suggest::Audit),
    Evaluate(evaluate::Evaluate),
    Review(review::Review),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Suggest(command) => command.run(context),
            Self::Audit(command) => command.run(context),
            Self::Evaluate(command) => command.run(context),
            Self::Review(command) => command.run(context),
        }
    }
}

/// The options that choose a classifier.
#[derive(clap::Args)]
struct Learning {
    /// How to classify
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// What to learn from [default: all that the songs have]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND,...")]
    evidence: Vec<Evidence>,
    /// Decides how songs are dealt into folds
    #[arg(long, default_value_t = Settings::default().seed)]
    seed: u64,
}

impl Learning {
    fn settings(&self) -> Settings {
        let evidence = if self.evidence.is_empty() { Evidence::ALL.into() } else { self.evidence.clone() };
        Settings { method: self.method, evidence, seed: self.seed }
    }
}

/// The option of every command that makes suggestions.
#[derive(clap::Args)]
pub(super) struct Keeping {
    /// Only show the results; do not keep them in the store for review
    #[arg(long)]
    dry_run: bool,
}

/// Reads what may be learnt from, in the store and in `visitors`. Placing recordings takes seconds, so it is
/// done only for a method that uses them.
fn with_material<T>(
    context: &Context,
    learning: Option<&Learning>,
    visitors: &[intake::Song],
    work: impl FnOnce(&Graph<'_>, Material<'_, '_>) -> Outcome<T>,
) -> Outcome<T> {
    let listens =
        learning.map(Learning::settings).is_some_and(|settings| settings.allows(Evidence::Recording));
    context.read(|graph| {
        let songs = graph.songs();
        let performances: Vec<_> = visitors.iter().map(performance).collect();
        let points = match listens {
            false => Vec::new(),
            true if performances.iter().all(Option::is_none) => graph.recording_features(&songs),
            true => graph.recording_features_with(&songs, performances),
        };
        let melodies = graph.melodies(&songs);
        work(
            graph,
            Material::new(graph, &songs, &melodies)
                .with_visitors(visitors.iter().map(evidence))
                .with_recordings(&points),
        )
    })
}

fn evidence(song: &intake::Song) -> Song<'_> {
    let [title, lyrics] = [Field::Title, Field::Lyrics].map(|field| song.value(field).unwrap_or_default());
    Song { melody: song.melody.as_ref(), title, lyrics, recording: None }
}

fn performance(song: &intake::Song) -> Option<Performance> {
    let tonic = song.value(Field::Tonic).and_then(|tonic| tonic.parse().ok());
    Performance::new(&song.recording.as_ref()?.contour.parse().ok()?, tonic)
}

//! `folkgraph suggest`, `audit`, `evaluate` and `review`.

mod evaluate;
mod review;
mod sheet;
mod suggest;

pub(super) use suggest::{analyse, propose_kin};

use super::{Context, Outcome};
use crate::archive::suggestion::Material;
use crate::classify::{Evidence, Method, Settings};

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

/// Reads what may be learnt from.
fn with_material<T>(context: &Context, work: impl FnOnce(Material<'_, '_>) -> Outcome<T>) -> Outcome<T> {
    context.read(|graph| {
        let songs = graph.songs();
        work(Material::new(graph, &songs, &graph.melodies(&songs)))
    })
}

//! `folkgraph suggest`, `audit`, `evaluate` and `review`.

mod evaluate;
mod review;
mod sheet;
mod suggest;

use folkgraph::classify::{Evidence, Method, Settings};

pub(super) use suggest::list_kin;

use super::{Context, Outcome, choices};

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
    #[arg(long, default_value = Method::default().name(), value_parser = choices::method())]
    method: Method,
    /// What to learn from [default: all that the songs have]
    #[arg(long, value_parser = choices::evidence(), value_delimiter = ',', value_name = "KIND,...")]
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
    pub(super) dry_run: bool,
}

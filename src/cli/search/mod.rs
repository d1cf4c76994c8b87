//! `folkgraph search`, `similar`, `families` and `duplicates`.

mod fragment;
mod nearest;

use folkgraph::archive::Condition;

use super::relabel::{Keeping, list_kin};
use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Search(fragment::Search),
    Similar(nearest::Similar),
    /// Propose tune families from the melodies alone, for review
    #[command(after_help = "Examples:
  folkgraph families
  folkgraph review accept family --above 0.6")]
    Families(Keeping),
    /// Find songs whose melody all but repeats another's, for review
    #[command(after_help = "Examples:
  folkgraph duplicates
  folkgraph review accept duplicate P0002")]
    Duplicates(Keeping),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Search(command) => command.run(context),
            Self::Similar(command) => command.run(context),
            Self::Families(keeping) => {
                list_kin(context, &context.shown()?.propose_families(keeping.dry_run)?, "family")
            }
            Self::Duplicates(keeping) => {
                list_kin(context, &context.shown()?.propose_duplicates(keeping.dry_run)?, "other")
            }
        }
    }
}

/// The options that narrow a search.
#[derive(clap::Args)]
struct Within {
    /// Only songs of this genre, or of one below it
    #[arg(long, value_name = "NAME")]
    genre: Option<String>,
    /// Only songs from this place, or from one within it
    #[arg(long, value_name = "NAME")]
    place: Option<String>,
    /// Only songs of this collection
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
}

impl Within {
    fn conditions(self) -> Vec<Condition> {
        let named = [("genre", self.genre), ("place", self.place), ("collection", self.collection)];
        named
            .into_iter()
            .filter_map(|(scheme, label)| Some(Condition::Label(scheme.into(), label?)))
            .collect()
    }
}

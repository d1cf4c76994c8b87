//! `folkgraph search`, `similar`, `families` and `duplicates`.

mod fragment;
mod nearest;

use super::relabel::{Keeping, propose_kin};
use super::{Context, Outcome};
use crate::archive::Graph;
use crate::archive::suggestion::Topic;
use crate::labels::Kind;
use crate::store::IdSet;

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
            Self::Families(keeping) => propose_kin(context, Topic::Family, &keeping),
            Self::Duplicates(keeping) => propose_kin(context, Topic::Duplicate, &keeping),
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
    /// The songs that pass, or `None` if all do.
    fn songs(&self, graph: &Graph<'_>) -> Outcome<Option<IdSet>> {
        let mut songs: Option<IdSet> = None;
        for (kind, name) in
            [(Kind::Genre, &self.genre), (Kind::Place, &self.place), (Kind::Collection, &self.collection)]
        {
            let Some(name) = name else { continue };
            let members = graph.members(kind, graph.find_class(kind, name)?);
            songs = Some(
                members.filter(|&song| songs.as_ref().is_none_or(|songs| songs.contains(song))).collect(),
            );
        }
        Ok(songs)
    }
}

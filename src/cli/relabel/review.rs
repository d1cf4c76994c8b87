//! `folkgraph review`.

use std::path::PathBuf;

use folkgraph::archive::{Verdict, review};

use super::sheet;
use crate::cli::context::{Signing, count};
use crate::cli::output::row;
use crate::cli::{Context, Outcome};

/// List, accept or reject suggestions, or take that back
///
/// An accepted label records who accepted it, when, and from which model. A rejected one is not offered again.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph review list genre
  folkgraph review accept genre P0123
  folkgraph review accept genre --above 0.9
  folkgraph review reject genre P0124 Ballad --reason 'The singer calls it a lullaby'
  folkgraph review undo genre P0123
  folkgraph review export sheet.csv
  folkgraph review import sheet.csv")]
pub(in crate::cli) struct Review {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    signing: Signing,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the suggestions that wait
    #[command(after_help = "Examples:
  folkgraph review list genre --above 0.8
  folkgraph review list --reviewed")]
    List {
        #[command(flatten)]
        listing: Listing,
        /// List instead what has been accepted or rejected, and by whom
        #[arg(long)]
        reviewed: bool,
    },
    /// Make a label of a song's first suggestion, of a named one, or of all above a probability
    #[command(after_help = "Examples:
  folkgraph review accept genre P0123
  folkgraph review accept genre P0123 Ballad
  folkgraph review accept --above 0.9")]
    Accept(Choice),
    /// Reject a song's first suggestion, a named one, or all in a range of probability
    #[command(after_help = "Examples:
  folkgraph review reject genre P0124 Ballad --reason 'The singer calls it a lullaby'
  folkgraph review reject family --below 0.5")]
    Reject(Choice),
    /// Take back the latest review of a song, that of a named label, or all in a range of probability
    #[command(after_help = "Examples:
  folkgraph review undo genre P0123")]
    Undo(Choice),
    /// Write the waiting suggestions to a CSV file, with a column for decisions
    #[command(after_help = "Examples:
  folkgraph review export sheet.csv genre --above 0.5")]
    Export {
        /// The file to write, which must not exist
        file: PathBuf,
        #[command(flatten)]
        listing: Listing,
    },
    /// Carry out the decisions in a sheet that has come back, as CSV or as a workbook
    #[command(after_help = "Examples:
  folkgraph review import sheet.xlsx")]
    Import {
        /// The sheet, with accept or reject in its decision column
        file: PathBuf,
    },
}

#[derive(clap::Args, Default)]
struct Listing {
    /// What the suggestions are about: a scheme, or duplicate [default: everything]
    #[arg(value_name = "SCHEME")]
    topic: Option<String>,
    #[command(flatten)]
    range: Range,
}

#[derive(clap::Args)]
struct Choice {
    /// What the suggestions are about [default for a range of probability: every scheme but family]
    #[arg(value_name = "SCHEME", required_unless_present_any = ["above", "below"])]
    topic: Option<String>,
    /// The song's id
    #[arg(required_unless_present_any = ["above", "below"])]
    song: Option<String>,
    /// The label, where the song has several
    label: Option<String>,
    #[command(flatten)]
    range: Range,
    /// Without a song, take the corrections from `audit` in place of the labels from `suggest`
    #[arg(long, conflicts_with = "song")]
    corrections: bool,
}

#[derive(clap::Args, Default)]
struct Range {
    /// Only those with at least this probability
    #[arg(long, value_name = "P", value_parser = probability)]
    above: Option<f64>,
    /// Only those with less than this probability
    #[arg(long, value_name = "P", value_parser = probability)]
    below: Option<f64>,
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("write a number from 0 to 1")
}

impl From<Listing> for review::Choice {
    fn from(Listing { topic, range }: Listing) -> Self {
        Self { topic, above: range.above, below: range.below, ..Self::default() }
    }
}

impl From<Choice> for review::Choice {
    fn from(Choice { topic, song, label, range, corrections }: Choice) -> Self {
        Self { topic, song, label, above: range.above, below: range.below, corrections }
    }
}

impl Review {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let archive = self.signing.sign(context);
        let (verb, change) =
            match self.action.unwrap_or(Action::List { listing: Listing::default(), reviewed: false }) {
                Action::List { listing, reviewed: true } => return show_reviews(context, &listing.into()),
                Action::List { listing, .. } => return sheet::show(context, &listing.into()),
                Action::Export { file, listing } => return sheet::export(context, &listing.into(), &file),
                Action::Import { file } => return sheet::import(context, &archive, &file),
                Action::Accept(choice) => ("Accepted", archive.accept(&choice.into())?),
                Action::Reject(choice) => ("Rejected", archive.reject(&choice.into())?),
                Action::Undo(choice) => ("Took back the review of", archive.undo_reviews(&choice.into())?),
            };
        context.note(format!("{verb} {}.", count(context.reported(change), "suggestion")));
        Ok(())
    }
}

fn show_reviews(context: &Context, choice: &review::Choice) -> Outcome {
    let cells = |it: review::Review| {
        let verdict = if it.verdict == Verdict::Accepted { "accepted" } else { "rejected" };
        row![it.song, it.topic.name(), it.label, it.probability, verdict, it.author, it.time, it.model]
    };
    let reviews = context.shown()?.reviews(choice)?;
    let columns = ["song", "scheme", "label", "probability", "decision", "author", "time", "model"];
    context.table(&columns)?.rows(reviews.into_iter().map(cells))
}

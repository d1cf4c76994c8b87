//! `folkgraph review`.

use std::path::PathBuf;

use super::sheet;
use crate::archive::suggestion::{self, Suggestion, Topic, Verdict};
use crate::archive::{Edit, Graph};
use crate::cli::context::{Signing, count};
use crate::cli::output::row;
use crate::cli::{Context, Outcome};
use crate::store::Id;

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
    /// What the suggestions are about [default: everything]
    #[arg(value_name = "SCHEME")]
    topic: Option<Topic>,
    #[command(flatten)]
    range: Range,
}

#[derive(clap::Args)]
struct Choice {
    /// What the suggestions are about [default for a range of probability: genre, place and mode]
    #[arg(value_name = "SCHEME", required_unless_present_any = ["above", "below"])]
    topic: Option<Topic>,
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

impl Range {
    fn holds(&self, probability: f64) -> bool {
        self.above.is_none_or(|least| probability >= least)
            && self.below.is_none_or(|most| probability < most)
    }
}

impl Review {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let by = self.signing.signature();
        let (verb, number) = match self
            .action
            .unwrap_or(Action::List { listing: Listing::default(), reviewed: false })
        {
            Action::List { listing, reviewed: true } => {
                return context.read(|graph| listing.show_reviews(context, graph));
            }
            Action::List { listing, .. } => {
                return context.read(|graph| sheet::show(context, graph, &listing.waiting(graph)));
            }
            Action::Export { file, listing } => {
                return context.read(|graph| sheet::export(context, graph, &listing.waiting(graph), &file));
            }
            Action::Import { file } => return sheet::import(context, &file, &by),
            Action::Accept(choice) => (
                "Accepted",
                change(
                    context,
                    |graph| choice.waiting(graph),
                    |edit, chosen| Ok(edit.accept(&chosen, &by)?),
                )?,
            ),
            Action::Reject(choice) => (
                "Rejected",
                change(context, |graph| choice.waiting(graph), |edit, chosen| Ok(edit.reject(&chosen, &by)))?,
            ),
            Action::Undo(choice) => {
                let undo = |edit: &mut Edit<'_>, chosen: Vec<_>| {
                    Ok(edit.undo_reviews(&chosen).map(|()| chosen.len())?)
                };
                ("Took back the review of", change(context, |graph| choice.reviewed(graph), undo)?)
            }
        };
        context.note(format!("{verb} {}.", count(number, "suggestion")));
        Ok(())
    }
}

/// Chooses among what the user may see and then acts on it, in one edit. Nobody decides in bulk on
/// restricted songs that their list did not show.
pub(super) fn change<C, T>(
    context: &Context,
    choose: impl FnOnce(&Graph<'_>) -> Outcome<C>,
    act: impl FnOnce(&mut Edit<'_>, C) -> Outcome<T>,
) -> Outcome<T> {
    context.edit(&context.open()?, |edit| {
        let chosen = edit.graph().seen_with(context.access, choose)?;
        act(edit, chosen)
    })
}

impl Listing {
    fn topics(&self) -> impl Iterator<Item = Topic> {
        Topic::ALL.into_iter().filter(|&topic| self.topic.is_none_or(|wanted| wanted == topic))
    }

    fn waiting(&self, graph: &Graph<'_>) -> Vec<Suggestion> {
        self.topics()
            .flat_map(|topic| graph.suggestions(topic))
            .filter(|it| self.range.holds(it.probability))
            .collect()
    }

    fn show_reviews(&self, context: &Context, graph: &Graph<'_>) -> Outcome {
        let reviews = self
            .topics()
            .flat_map(|topic| graph.reviews(topic).into_iter().map(move |review| (topic, review)));
        let rows = reviews.filter(|(_, review)| self.range.holds(review.probability)).map(|(topic, it)| {
            let [author, time, model] = graph.provenance(&it);
            let verdict = if it.verdict == Verdict::Accepted { "accepted" } else { "rejected" };
            row![
                graph.song_name(it.song),
                topic.name(),
                graph.label_name(it.label),
                it.probability,
                verdict,
                author,
                time,
                model
            ]
        });
        context
            .table(&["song", "scheme", "label", "probability", "decision", "author", "time", "model"])?
            .rows(rows)
    }
}

impl Choice {
    /// Families and duplicates must be named, since their scores are no calibrated probabilities.
    fn topics(&self) -> impl Iterator<Item = Topic> {
        self.topic.map_or(vec![Topic::Genre, Topic::Place, Topic::Mode], |topic| vec![topic]).into_iter()
    }

    fn waiting(&self, graph: &Graph<'_>) -> Outcome<Vec<Suggestion>> {
        let Some(song) = &self.song else {
            let is_meant = |it: &Suggestion| {
                self.range.holds(it.probability) && it.instead_of.is_some() == self.corrections
            };
            return Ok(self.topics().flat_map(|topic| graph.suggestions(topic)).filter(is_meant).collect());
        };
        let mut offered = graph.suggestions_for(graph.find_song(song)?).into_iter();
        let meant =
            offered.find(|it| Some(it.topic) == self.topic && self.fits(graph, it.label, it.probability));
        Ok(vec![
            meant
                .ok_or_else(|| format!("no such suggestion waits for {song}; see `folkgraph review list`"))?,
        ])
    }

    fn reviewed(&self, graph: &Graph<'_>) -> Outcome<Vec<suggestion::Review>> {
        let fits = |it: &suggestion::Review| self.fits(graph, it.label, it.probability);
        let Some(song) = &self.song else {
            return Ok(self.topics().flat_map(|topic| graph.reviews(topic)).filter(fits).collect());
        };
        let id = graph.find_song(song)?;
        let reviews = self.topics().flat_map(|topic| graph.reviews_of(id, topic));
        let latest = reviews.filter(fits).max_by_key(|review| graph.provenance(review)[1]);
        Ok(vec![latest.ok_or_else(|| {
            format!("no such review of {song} stands; see `folkgraph review list --reviewed`")
        })?])
    }

    fn fits(&self, graph: &Graph<'_>, label: Id, probability: f64) -> bool {
        self.range.holds(probability)
            && self.label.as_ref().is_none_or(|name| sheet::is_named(graph, label, name))
    }
}

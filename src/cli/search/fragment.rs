//! `folkgraph search`.

use folkgraph::archive::Match;
use folkgraph::similar::{Notation, Query};

use super::Within;
use crate::cli::context::count;
use crate::cli::output::row;
use crate::cli::{Context, Outcome, choices};

/// Find the songs that hold a fragment, in any key, and show where
///
/// Whole numbers are read as intervals, other numbers as a rhythm, U, D and R as a contour, and anything else
/// as ABC. Each song is listed once, with its best match.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph search '-4 +2 +2' --genre Wedding
  folkgraph search UUDDR --start
  folkgraph search '3 1 2 2' --by rhythm
  folkgraph search '[K:G] GAB c2 BA G2' --errors 2")]
pub(in crate::cli) struct Search {
    /// The fragment
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// How the fragment is written, where that is not plain
    #[arg(long, visible_alias = "viewpoint", value_name = "NOTATION", value_parser = choices::notation())]
    by: Option<Notation>,
    /// Allow this many steps to be wrong, missing or extra; one wrong note makes two
    #[arg(long, value_name = "N")]
    errors: Option<usize>,
    /// Match only at the start of a song
    #[arg(long, visible_alias = "incipit")]
    start: bool,
    /// List only this many songs
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    within: Within,
}

impl Search {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let mut query = Query::parse(&self.query, self.by)?.at_start(self.start);
        if let Some(errors) = self.errors {
            query = query.with_errors(errors)?;
        }
        let matches = context.shown()?.search(&query, &self.within.conditions(), self.top)?;
        context.note(format!("Found in {}.", count(matches.songs, "song")));
        let cells = |Match { place, title, errors }| {
            row![place.song, title, errors, place.bar, place.notes.start + 1, place.notes.end, place.pitches]
        };
        let columns = ["song", "title", "errors", "bar", "first_note", "last_note", "notes"];
        context.table(&columns)?.rows(matches.list.into_iter().map(cells))
    }
}

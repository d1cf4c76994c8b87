//! The commands that make suggestions: `suggest`, `audit`, `families` and `duplicates`.

use std::path::PathBuf;

use folkgraph::archive::{Clue, Kept, Proposed, Suggested, Suggesting};

use super::{Keeping, Learning};
use crate::cli::advice::quoted;
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};

/// Suggest labels for the songs that have none, with probabilities and evidence
///
/// A song's first row is its likeliest label. Other plausible ones follow, and broader ones where it is unsure.
/// Suggestions are kept for `folkgraph review`, and are never labels until accepted.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph suggest genre
  folkgraph suggest place --evidence melody
  folkgraph suggest genre new-songs/")]
pub(in crate::cli) struct Suggest {
    /// The scheme of labels, or any public column
    scheme: String,
    /// Files, folders or catalogues to classify instead, without importing them
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    keeping: Keeping,
}

impl Suggest {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let request = Suggesting {
            scheme: self.scheme,
            settings: self.learning.settings(),
            is_dry_run: self.keeping.dry_run,
        };
        let suggested = match &self.paths[..] {
            [] => context.shown()?.suggest(&request)?,
            paths => context.shown()?.suggest_for_files(&request, paths, &context.progress("Reading"))?,
        };
        context.report_reading(&suggested.warnings, &suggested.problems);
        if let Some(scheme) = suggested.complete {
            context.note(format!("No song lacks {}.", scheme.with_article()));
        } else if suggested.unjudged > 0 {
            let songs = count(suggested.unjudged, "song");
            context.warn(format!("nothing to judge {songs} by: no evidence of the kinds used"));
        }
        note_kept(context, &suggested);
        let cells = |it: &Proposed| explained(row![&it.song, &it.label, it.probability], it);
        let columns = ["song", "label", "probability", "title", "evidence", "nearest"];
        context.table(&columns)?.rows(suggested.list.iter().map(cells))
    }
}

/// List the labels that look wrong, worst first, with the reasons
///
/// Each song is judged by a model that has not seen its label. The corrections are kept for `folkgraph review`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph audit genre --top 20
  folkgraph review accept genre P0123")]
pub(in crate::cli) struct Audit {
    /// The scheme of labels, or any public column
    scheme: String,
    /// List only this many [default: every label that another fits better]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    keeping: Keeping,
}

impl Audit {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let request = Suggesting {
            scheme: self.scheme,
            settings: self.learning.settings(),
            is_dry_run: self.keeping.dry_run,
        };
        let suggested = context.shown()?.audit(&request, self.top)?;
        note_kept(context, &suggested);
        let cells = |it: &Proposed| {
            let present = it.instead_of.as_ref()?;
            Some(explained(row![&it.song, &present.label, &it.label, present.doubt, it.probability], it))
        };
        let columns = ["song", "label", "suggested", "score", ".probability", "title", "reason", "nearest"];
        context.table(&columns)?.rows(suggested.list.iter().filter_map(cells))
    }
}

/// Lists proposed families or duplicates, with this name for the column of their labels.
pub(in crate::cli) fn list_kin(context: &Context, suggested: &Suggested, column: &str) -> Outcome {
    note_kept(context, suggested);
    let cells = |it: &Proposed| row![&it.song, &it.label, it.probability, &it.title, nearest(it)];
    context.table(&["song", column, "score", "title", "nearest"])?.rows(suggested.list.iter().map(cells))
}

fn note_kept(context: &Context, suggested: &Suggested) {
    match suggested.kept {
        Kept::NotAsked => {}
        Kept::NoScheme(column) => context.note(format!(
            "These are values of a column, and are not kept for review; `folkgraph set SONG {} VALUE` takes one.",
            quoted(column.name())
        )),
        Kept::ForReview(kept) => {
            if kept > 0 {
                context.note(format!("Kept {} for `folkgraph review`.", count(kept, "suggestion")));
            }
            if kept < suggested.list.len() {
                context.note("What is learnt with --private is kept only for restricted songs; run without it for the others.");
            }
        }
    }
}

/// A row with the song's title and the evidence after it.
fn explained(mut cells: Vec<Cell>, proposed: &Proposed) -> Vec<Cell> {
    cells.extend(row![&proposed.title, Clue::listed(&proposed.evidence), nearest(proposed)]);
    cells
}

fn nearest(proposed: &Proposed) -> String {
    proposed
        .neighbours
        .iter()
        .map(|(song, score)| format!("{song} ({score:.2})"))
        .collect::<Vec<_>>()
        .join(", ")
}

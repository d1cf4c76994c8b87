//! Waiting suggestions as a table, which can go out to a spreadsheet and come back with decisions.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use folkgraph::archive::review::{Choice, Suggestion};
use folkgraph::archive::{Archive, Clue};

use crate::cli::advice::explained_row;
use crate::cli::context::{cannot_write, count};
use crate::cli::output::{Cell, Format, Table, row};
use crate::cli::{Context, Outcome};

const COLUMNS: [&str; 10] = [
    "song",
    "scheme",
    "label",
    "probability",
    ".decision",
    "instead_of",
    "title",
    "evidence",
    "nearest",
    ".suggestion",
];

pub(super) fn show(context: &Context, choice: &Choice) -> Outcome {
    let waiting = context.shown()?.suggestions(choice)?;
    if waiting.list.is_empty() && waiting.is_partly_withheld {
        context.note_withheld_findings();
    } else if waiting.list.is_empty() {
        context.note("No such suggestion waits. `folkgraph suggest`, `audit` and `analyse` make them.");
    }
    context.table(&COLUMNS)?.rows(waiting.list.into_iter().map(cells))
}

pub(super) fn export(context: &Context, choice: &Choice, path: &Path) -> Outcome {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("csv")) {
        return Err("the sheet is written as CSV, so give it a name that ends in .csv".into());
    }
    let suggestions = context.shown()?.suggestions(choice)?.list;
    let written = count(suggestions.len(), "suggestion");
    // An existing sheet may hold someone's decisions.
    let mut file = File::create_new(path).map_err(|error| cannot_write(path, error))?;
    // Without a byte order mark, Excel does not take the text for UTF-8.
    file.write_all("\u{feff}".as_bytes())?;
    Table::new(Format::Csv, &COLUMNS, Box::new(file))?.rows(suggestions.into_iter().map(cells))?;
    context.note(format!(
        "Wrote {written}. Put accept or reject in the decision column, then run `folkgraph review import`."
    ));
    Ok(())
}

fn cells(it: Suggestion) -> Vec<Cell> {
    let evidence = (!it.evidence.is_empty()).then(|| Clue::listed(&it.evidence));
    let nearest = it.nearest.join(", ");
    row![
        it.song,
        it.topic.name(),
        it.label,
        it.probability,
        Cell::Empty,
        it.instead_of,
        it.title,
        evidence,
        nearest,
        it.key
    ]
}

/// Carries out the rows that can be, and names the others.
pub(super) fn import(context: &Context, archive: &Archive, path: &Path) -> Outcome {
    let outcome = context.reported(archive.review_sheet(path)?);
    for (line, fault) in &outcome.faults {
        context.problem(format!("{}:{line}: {}", path.display(), explained_row(fault)));
    }
    context.note(format!(
        "Accepted {} and rejected {}.",
        count(outcome.accepted, "suggestion"),
        outcome.rejected
    ));
    Ok(())
}

//! Waiting suggestions as a table, which can go out to a spreadsheet and come back with decisions.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::review::change;
use crate::archive::Graph;
use crate::archive::curation::Signature;
use crate::archive::suggestion::{Suggestion, Verdict};
use crate::archive::vocab::dcterms;
use crate::cli::context::{cannot_write, count};
use crate::cli::output::{Cell, Format, Table, row};
use crate::cli::{Context, Outcome};
use crate::labels::fold;
use crate::read::catalogue::{Sheet, sheets};
use crate::store::Id;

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

/// Starts each key, so that no spreadsheet takes one for a number. Rows are known by their keys, since
/// spreadsheets do turn the id `007` into 7.
const KEY_PREFIX: &str = "s-";

pub(super) fn show(context: &Context, graph: &Graph<'_>, suggestions: &[Suggestion]) -> Outcome {
    if suggestions.is_empty() && !context.note_withheld_findings(graph) {
        context.note("No such suggestion waits. `folkgraph suggest`, `audit` and `analyse` make them.");
    }
    context.table(&COLUMNS)?.rows(suggestions.iter().map(|suggestion| cells(graph, suggestion)))
}

pub(super) fn export(
    context: &Context,
    graph: &Graph<'_>,
    suggestions: &[Suggestion],
    path: &Path,
) -> Outcome {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("csv")) {
        return Err("the sheet is written as CSV, so give it a name that ends in .csv".into());
    }
    // An existing sheet may hold someone's decisions.
    let mut file = File::create_new(path).map_err(|error| cannot_write(path, &error))?;
    // Without a byte order mark, Excel does not take the text for UTF-8.
    file.write_all("\u{feff}".as_bytes())?;
    Table::new(Format::Csv, &COLUMNS, Box::new(file))?.rows(suggestions.iter().map(|it| cells(graph, it)))?;
    let written = count(suggestions.len(), "suggestion");
    context.note(format!(
        "Wrote {written}. Put accept or reject in the decision column, then run `folkgraph review import`."
    ));
    Ok(())
}

fn cells(graph: &Graph<'_>, suggestion: &Suggestion) -> Vec<Cell> {
    let witnesses: Vec<_> =
        graph.witnesses(suggestion).into_iter().map(|song| graph.song_name(song)).collect();
    row![
        graph.song_name(suggestion.song),
        suggestion.topic.name(),
        graph.label_name(suggestion.label),
        suggestion.probability,
        Cell::Empty,
        suggestion.instead_of.map(|class| graph.name(class)),
        graph.string(suggestion.song, dcterms::TITLE),
        graph.evidence(suggestion),
        witnesses.join(", "),
        graph.text(suggestion.id).rsplit('/').next().map(|key| format!("{KEY_PREFIX}{key}")),
    ]
}

/// Carries out the rows that can be, and names the others.
pub(super) fn import(context: &Context, path: &Path, by: &Signature) -> Outcome {
    let sheets =
        sheets(path, |cell| COLUMNS.iter().any(|column| column.trim_start_matches('.') == fold(cell)))?;
    let columns = |sheet: &Sheet| {
        let find = |name| sheet.header.iter().position(|header| fold(header) == name);
        Some([find("suggestion")?, find("label")?, find("decision")?])
    };
    let Some((columns, sheet)) = sheets.into_iter().find_map(|sheet| Some((columns(&sheet)?, sheet))) else {
        return Err(format!(
            "{}: a sheet needs the columns suggestion, label and decision, as `review export` writes them",
            path.display()
        )
        .into());
    };
    let choose = |graph: &Graph<'_>| {
        let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
        for (line, cells) in sheet.rows {
            match cells
                .map_err(|error| error.cause.to_string())
                .and_then(|cells| read_row(graph, columns.map(|at| cells.get(at))))
            {
                Ok(Some((Verdict::Accepted, suggestion))) => accepted.push(suggestion),
                Ok(Some((Verdict::Rejected, suggestion))) => rejected.push(suggestion),
                Ok(None) => {}
                Err(problem) => context.problem(format!("{}:{line}: {problem}", path.display())),
            }
        }
        Ok((accepted, rejected))
    };
    let (rejected, accepted) = change(context, choose, |edit, (accepted, rejected)| {
        Ok((edit.reject(&rejected, by), edit.accept(&accepted, by)?))
    })?;
    context.note(format!("Accepted {} and rejected {rejected}.", count(accepted, "suggestion")));
    Ok(())
}

/// What a row asks for, unless it is blank or has been carried out already.
fn read_row(
    graph: &Graph<'_>,
    [key, label, decision]: [&str; 3],
) -> Result<Option<(Verdict, Suggestion)>, String> {
    let verdict = match fold(decision).as_str() {
        "" => return Ok(None),
        "accept" | "accepted" | "yes" | "y" => Verdict::Accepted,
        "reject" | "rejected" | "no" | "n" => Verdict::Rejected,
        _ => return Err(format!("`{decision}` is no decision; write accept or reject, or leave it empty")),
    };
    let id = graph.id(&graph.iris().at(&["suggestion", key.trim_start_matches(KEY_PREFIX)]));
    let suggestion =
        graph.suggestion(id).ok_or("this suggestion is no longer in the store; export the sheet again")?;
    if !is_named(graph, suggestion.label, label) {
        return Err(format!(
            "the suggestion was `{}`; give another label with `folkgraph set`",
            graph.label_name(suggestion.label)
        ));
    }
    let reviews = graph.reviews_of(suggestion.song, suggestion.topic).into_iter();
    match reviews.rev().find(|review| is_named(graph, review.label, label)) {
        Some(review) if review.verdict == verdict => Ok(None),
        Some(_) => {
            Err("this was decided the other way before; `folkgraph review undo` takes that back".into())
        }
        None if graph.is_pending(&suggestion) => Ok(Some((verdict, suggestion))),
        None => Err("the song's labels have changed since this was suggested".into()),
    }
}

/// Whether a name is a label's whole path or the end of it.
pub(super) fn is_named(graph: &Graph<'_>, label: Id, name: &str) -> bool {
    let levels = |path: &str| path.trim_start_matches('\'').split('>').map(fold).collect::<Vec<_>>();
    let (own, given) = (graph.label_name(label), levels(name));
    // A duplicate's label is a song's id, which a spreadsheet may have taken for a number.
    levels(&own).ends_with(&given) || own.parse::<f64>().is_ok_and(|number| name.parse() == Ok(number))
}

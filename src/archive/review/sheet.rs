//! A sheet of suggestions that has come back with decisions.

use std::path::Path;

use serde::Serialize;

use super::{KEY_PREFIX, is_named};
use crate::archive::{Archive, Changed, Error, Refusal, Verdict};
use crate::graph::Graph;
use crate::graph::suggestion::Suggestion;
use crate::read::catalogue::{Sheet, sheets};
use crate::text::fold;

/// The columns that are read.
const COLUMNS: [&str; 3] = ["suggestion", "label", "decision"];

/// What came of a sheet.
#[derive(Debug, Clone, Serialize)]
pub struct SheetOutcome {
    /// How many suggestions were accepted.
    pub accepted: usize,
    /// How many were rejected.
    pub rejected: usize,
    /// The rows that could not be carried out, each with its line.
    pub faults: Vec<(usize, RowFault)>,
}

/// Why a row could not be carried out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[expect(missing_docs, reason = "the text of each variant says what it is")]
pub enum RowFault {
    #[error("{0}")]
    Unreadable(String),
    #[error("`{0}` is no decision; write accept or reject, or leave it empty")]
    UnknownDecision(String),
    #[error("this suggestion is no longer in the store; export the sheet again")]
    Gone,
    #[error("the suggestion was `{0}`")]
    OtherLabel(String),
    #[error("this was decided the other way before")]
    DecidedOtherwise,
    #[error("the song's labels have changed since this was suggested")]
    Overtaken,
}

impl Archive {
    /// Carries out the decisions in a CSV file or workbook with the columns `suggestion` (the
    /// [key](super::Suggestion::key)), `label` and `decision`. A row that was carried out before is passed over.
    pub fn review_sheet(&self, path: &Path) -> Result<Changed<SheetOutcome>, Error> {
        let columns = |sheet: &Sheet| {
            let [key, label, decision] =
                COLUMNS.map(|name| sheet.header.iter().position(|it| fold(it) == name));
            Some([key?, label?, decision?])
        };
        let mut all = sheets(path, |cell| COLUMNS.contains(&fold(cell).as_str()))?.into_iter();
        let (columns, sheet) = all
            .find_map(|sheet| Some((columns(&sheet)?, sheet)))
            .ok_or_else(|| Refusal::NotASheet(path.to_owned()))?;

        let choose = |graph: &Graph<'_>| {
            let (mut accepted, mut rejected, mut faults) = (Vec::new(), Vec::new(), Vec::new());
            for (line, cells) in sheet.rows {
                let cells = cells.map_err(|error| RowFault::Unreadable(error.cause.to_string()));
                match cells.and_then(|cells| read_row(graph, columns.map(|at| cells.get(at)))) {
                    Ok(Some((Verdict::Accepted, suggestion))) => accepted.push(suggestion),
                    Ok(Some((Verdict::Rejected, suggestion))) => rejected.push(suggestion),
                    Ok(None) => {}
                    Err(fault) => faults.push((line, fault)),
                }
            }
            Ok((accepted, rejected, faults))
        };
        self.review("review import", choose, |edit, (accepted, rejected, faults)| {
            let rejected = edit.reject(&rejected, &self.signature);
            Ok(SheetOutcome { accepted: edit.accept(&accepted, &self.signature)?, rejected, faults })
        })
    }
}

/// What a row asks for, unless it is blank or has been carried out already.
fn read_row(
    graph: &Graph<'_>,
    [key, label, decision]: [&str; 3],
) -> Result<Option<(Verdict, Suggestion)>, RowFault> {
    let verdict = match fold(decision).as_str() {
        "" => return Ok(None),
        "accept" | "accepted" | "yes" | "y" => Verdict::Accepted,
        "reject" | "rejected" | "no" | "n" => Verdict::Rejected,
        _ => return Err(RowFault::UnknownDecision(decision.to_owned())),
    };
    let id = graph.id(&graph.iris().at(&["suggestion", key.trim_start_matches(KEY_PREFIX)]));
    let suggestion = graph.suggestion(id).ok_or(RowFault::Gone)?;
    if !is_named(graph, suggestion.label, label) {
        return Err(RowFault::OtherLabel(graph.label_name(suggestion.label)));
    }
    match graph.review_of(&suggestion) {
        Some(review) if review.verdict == verdict => Ok(None),
        Some(_) => Err(RowFault::DecidedOtherwise),
        None if graph.is_pending(&suggestion) => Ok(Some((verdict, suggestion))),
        None => Err(RowFault::Overtaken),
    }
}

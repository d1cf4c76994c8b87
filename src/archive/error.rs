//! What can go wrong with an archive.

use crate::store::sparql::UpdateError;

/// A failure to read or change an archive.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] crate::store::Error),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] crate::read::Error),
    /// A pattern, viewpoint or the like is misspelled.
    #[error(transparent)]
    Syntax(#[from] crate::music::SyntaxError),
    /// A query or update does not parse.
    #[error("this is not valid SPARQL: {0}")]
    Sparql(#[from] spargebra::SparqlSyntaxError),
    /// A query failed while it ran.
    #[error(transparent)]
    Evaluation(#[from] spareval::QueryEvaluationError),
    /// An update failed while it ran.
    #[error(transparent)]
    Update(#[from] UpdateError),
    /// A search would not end in reasonable time.
    #[error(transparent)]
    OverBudget(#[from] crate::mine::OverBudget),
    /// Output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Nothing has the name.
    #[error("there is no {kind} `{name}`{}", listed("; did you mean ", " or ", .nearest, "?"))]
    NotFound {
        /// What was sought, such as "song".
        kind: &'static str,
        /// The name as given.
        name: String,
        /// Names that come close.
        nearest: Vec<String>,
    },
    /// Several things have the name.
    #[error("the {kind} `{name}` is ambiguous{}", listed("; write one of ", ", ", .candidates, ""))]
    Ambiguous {
        /// What was sought, such as "song".
        kind: &'static str,
        /// The name as given.
        name: String,
        /// The full names that it could stand for.
        candidates: Vec<String>,
    },
    /// The request makes no sense for this archive, or would do harm. The text says what to do instead.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn not_found(kind: &'static str, name: &str) -> Self {
        Self::NotFound { kind, name: name.to_owned(), nearest: Vec::new() }
    }
}

fn listed(before: &str, between: &str, names: &[String], after: &str) -> String {
    let quoted: Vec<_> = names.iter().take(8).map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() { String::new() } else { format!("{before}{}{after}", quoted.join(between)) }
}

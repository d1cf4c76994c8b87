//! What can go wrong with an archive.

use super::Release;
use super::import::Doubt;
use crate::labels::Kind;
use crate::store::sparql::UpdateError;

const MOST_LISTED: usize = 8;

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
    /// A query or update does not parse. The text says where and why.
    #[error("{0}")]
    Sparql(String),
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
    #[error("there is no {kind} `{name}`{}", way_out(.kind, .nearest))]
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
    /// An import could mean two things, and nothing was imported.
    #[error("nothing was imported, since it is unclear what is meant")]
    Unclear(Vec<Doubt>),
    /// Taking a change back would make these public, and nothing was changed.
    #[error("nothing was taken back, since that would make public what is withheld now")]
    WouldRelease(Vec<Release>),
    /// The request makes no sense for this archive, or would do harm. The text says what to do instead.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn not_found(kind: &'static str, name: &str) -> Self {
        Self::NotFound { kind, name: name.to_owned(), nearest: Vec::new() }
    }
}

/// What to try when nothing of a kind has some name.
fn way_out(kind: &str, nearest: &[String]) -> String {
    let lister = match kind {
        _ if (1..=4).contains(&nearest.len()) => return listed("; did you mean ", " or ", nearest, "?"),
        _ if !nearest.is_empty() => {
            return listed(
                "; there are ",
                ", ",
                nearest,
                if nearest.len() > MOST_LISTED { " and more" } else { "" },
            );
        }
        _ if Kind::named(kind).is_some() => format!("labels list {kind}"),
        "label" => "labels list SCHEME".into(),
        "song" => "export --as csv".into(),
        "rule" => "query rules-about-genre".into(),
        "concept" => "query concept-members".into(),
        "decision" => "query decisions".into(),
        _ => return String::new(),
    };
    format!("; `folkgraph {lister}` lists them")
}

fn listed(before: &str, between: &str, names: &[String], after: &str) -> String {
    let quoted: Vec<_> = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() { String::new() } else { format!("{before}{}{after}", quoted.join(between)) }
}

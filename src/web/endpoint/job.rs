//! What a worker can be asked to do.

use axum::http::StatusCode;
use folkgraph::archive::{
    Access, Archive, Dataset, Exposure, GraphName, LentAnswer, Query, Release, Signature, write_answer,
};
use oxigraph::sparql::results::QueryResultsFormat;
use serde::{Deserialize, Serialize};

use super::{GRAPH_TYPES, TABLE_TYPES, rdf_format};
use crate::web::http::{Outcome, Refusal, Reply};

/// A job. Its text, a query or a document, travels beside it.
#[derive(Serialize, Deserialize)]
pub(in crate::web) enum Job {
    Query { access: Access, dataset: Dataset, table_type: Option<String>, graph_type: Option<String> },
    Update { using: Dataset },
    Dump { access: Access, graph: GraphName, media_type: String },
    Load { graph: GraphName, media_type: String, replace: bool },
    Drop { graph: String },
}

impl Job {
    /// Does the job. The whole answer is made before any is sent, so that none can be cut short.
    pub(super) fn run(self, archive: &Archive, body: &[u8]) -> Outcome {
        let text = || String::from_utf8_lossy(body).into_owned();
        let signed = || archive.signed(Signature { author: "the holder of the token".into(), reason: None });
        let done = || Reply::empty(StatusCode::NO_CONTENT);
        match self {
            Self::Query { access, dataset, table_type, graph_type } => {
                let query = Query { text: text(), dataset, ..Query::default() };
                archive.with_access(access).query_with(&query, |answer| write(answer, table_type, graph_type))
            }
            Self::Update { using } => Ok(exposing(&signed().update(&text(), &using)?.exposure, done())),
            Self::Dump { access, graph, media_type } => Ok(Reply::new(
                &media_type,
                archive.with_access(access).get_graph(&graph, rdf_format(&media_type))?,
            )),
            Self::Load { graph, media_type, replace } => {
                let change = signed().put_graph(&graph, body, rdf_format(&media_type), replace)?;
                let created = Reply::empty(StatusCode::CREATED).with("location", change.outcome.iri);
                Ok(exposing(&change.exposure, if change.outcome.is_new { created } else { done() }))
            }
            Self::Drop { graph } => Ok(exposing(&signed().drop_graph(&graph)?.exposure, done())),
        }
    }
}

fn write(answer: LentAnswer<'_>, table_type: Option<String>, graph_type: Option<String>) -> Outcome {
    let media_type = match answer {
        LentAnswer::Graph(_) => graph_type.ok_or_else(|| Refusal::not_acceptable(&GRAPH_TYPES))?,
        _ => table_type.ok_or_else(|| Refusal::not_acceptable(&TABLE_TYPES))?,
    };
    let table_format = QueryResultsFormat::from_media_type(&media_type).unwrap_or(QueryResultsFormat::Json);
    let mut out = Vec::new();
    write_answer(answer, table_format, rdf_format(&media_type), &mut out)?;
    Ok(Reply::new(&media_type, out))
}

/// The reply to a change names whatever it released, and each song that stays withheld in spite of it.
fn exposing(exposure: &Exposure, otherwise: Reply) -> Reply {
    let lists = [
        ("Released to the public", Release::listed(&exposure.released)),
        ("Still withheld", exposure.upheld.join(", ")),
    ];
    let lines =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(what, list)| format!("{what}: {list}.\n"));
    let text: String = lines.collect();
    if text.is_empty() { otherwise } else { Reply::new("text/plain", text) }
}

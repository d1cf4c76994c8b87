//! What a worker can be asked to do.

use axum::http::StatusCode;
use oxigraph::io::RdfFormat;
use oxigraph::model::NamedNode;
use oxigraph::sparql::results::QueryResultsFormat;
use serde::{Deserialize, Serialize};
use spargebra::algebra::QueryDataset;
use spargebra::{GraphUpdateOperation, Query};

use super::{GRAPH_TYPES, TABLE_TYPES};
use crate::archive::curation::Signature;
use crate::archive::history::Act;
use crate::archive::{Access, Archive, Edit, Release, queries};
use crate::store::{Pattern, sparql};
use crate::web::http::{Outcome, Refusal, Reply};

/// The IRIs of the default graphs and of the named graphs; both empty for the whole archive.
type Dataset = [Vec<String>; 2];

/// A job. Its text, a query or a document, travels beside it.
#[derive(Serialize, Deserialize)]
pub(in crate::web) enum Job {
    Query { access: Access, dataset: Dataset, table_type: Option<String>, graph_type: Option<String> },
    Update { using: Dataset },
    Dump { access: Access, graph: Option<String>, keep_graphs: bool, media_type: String },
    Load { graph: Option<String>, media_type: String, replace: bool },
    Drop { graph: String },
}

impl Job {
    /// Does the job. The whole answer is made before any is sent, so that none can be cut short.
    pub(super) fn run(self, archive: &Archive, body: &[u8]) -> Outcome {
        let text = || String::from_utf8_lossy(body);
        match self {
            Self::Query { access, dataset, table_type, graph_type } => archive.read(access, |graph| {
                let mut query = graph.parse_query(&text())?;
                if let Some(dataset) = query_dataset(dataset) {
                    *sparql::dataset_mut(&mut query) = Some(dataset);
                }
                let media_type = match query {
                    Query::Construct { .. } | Query::Describe { .. } => {
                        graph_type.ok_or_else(|| Refusal::not_acceptable(&GRAPH_TYPES))?
                    }
                    Query::Select { .. } | Query::Ask { .. } => {
                        table_type.ok_or_else(|| Refusal::not_acceptable(&TABLE_TYPES))?
                    }
                };
                let (table_format, mut out) = (QueryResultsFormat::from_media_type(&media_type), Vec::new());
                queries::write_answer(
                    graph.query(query)?,
                    table_format.unwrap_or(QueryResultsFormat::Json),
                    rdf_format(&media_type),
                    &mut out,
                )?;
                Ok(Reply::new(&media_type, out))
            }),
            Self::Update { using } => {
                write(archive, "update", |edit| update(edit, &text(), query_dataset(using)))
            }
            Self::Dump { access, graph: iri, keep_graphs, media_type } => archive.read(access, |graph| {
                let pattern = Pattern {
                    graph: iri.map(|iri| graph.id(&NamedNode::new_unchecked(iri))),
                    ..Pattern::ANY
                };
                let mut quads: Vec<_> = graph.quads(pattern).collect();
                if quads.is_empty() && pattern.graph.is_some() {
                    return Err(Refusal::not_found());
                }
                quads.sort_unstable();
                let mut out = Vec::new();
                graph.write_rdf(quads.into_iter(), rdf_format(&media_type), keep_graphs, &mut out)?;
                Ok(Reply::new(&media_type, out))
            }),
            Self::Load { graph, media_type, replace } => write(archive, "graph store", |edit| {
                let (iri, existed) = writable(edit, graph)?;
                edit.put_graph(body, rdf_format(&media_type), &iri, replace, &signature())?;
                Ok(if existed {
                    Reply::empty(StatusCode::NO_CONTENT)
                } else {
                    Reply::empty(StatusCode::CREATED).with("location", iri.as_str())
                })
            }),
            Self::Drop { graph } => write(archive, "graph store", |edit| {
                let (iri, true) = writable(edit, Some(graph))? else { return Err(Refusal::not_found()) };
                edit.drop_graph(&iri, &signature())?;
                Ok(Reply::empty(StatusCode::NO_CONTENT))
            }),
        }
    }
}

fn signature() -> Signature {
    Signature { author: "the holder of the token".into(), reason: None }
}

/// Makes a change. The reply names whatever it released, and each song that stays withheld in spite of it.
fn write(archive: &Archive, action: &str, change: impl FnOnce(&mut Edit<'_>) -> Outcome) -> Outcome {
    let (reply, exposure) =
        archive.edit_as(&Act { action: action.into(), author: signature().author }, change)?;
    let lists = [
        ("Released to the public", Release::listed(&exposure.released)),
        ("Still withheld", exposure.upheld.join(", ")),
    ];
    let lines =
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(what, list)| format!("{what}: {list}.\n"));
    let text: String = lines.collect();
    Ok(if text.is_empty() { reply } else { Reply::new("text/plain", text) })
}

fn rdf_format(media_type: &str) -> RdfFormat {
    RdfFormat::from_media_type(media_type).unwrap_or(RdfFormat::Turtle)
}

fn query_dataset(graphs: Dataset) -> Option<QueryDataset> {
    let [default, named] =
        graphs.map(|iris| iris.into_iter().map(NamedNode::new_unchecked).collect::<Vec<_>>());
    (!default.is_empty() || !named.is_empty()).then_some(QueryDataset { default, named: Some(named) })
}

fn update(edit: &mut Edit<'_>, text: &str, dataset: Option<QueryDataset>) -> Outcome {
    let mut update = edit.graph().parse_update(text)?;
    for operation in update.operations.iter_mut().filter(|_| dataset.is_some()) {
        if let GraphUpdateOperation::DeleteInsert { using, .. } = operation
            && std::mem::replace(using, dataset.clone()).is_some()
        {
            return Err(Refusal::bad("an update with USING or WITH cannot have using-graph-uri as well"));
        }
    }
    edit.update(update, &signature())?;
    Ok(Reply::empty(StatusCode::NO_CONTENT))
}

/// The graph to write to, and whether it holds anything.
fn writable(edit: &mut Edit<'_>, graph: Option<String>) -> Outcome<(NamedNode, bool)> {
    let iri = graph.map_or_else(|| edit.iris().curation(), NamedNode::new_unchecked);
    if iri == edit.iris().inferred() || iri == edit.iris().ontology() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "folkgraph keeps this graph itself"));
    }
    let graph = edit.graph();
    let exists = graph.has(Pattern::ANY.graph(graph.id(&iri)));
    Ok((iri, exists))
}

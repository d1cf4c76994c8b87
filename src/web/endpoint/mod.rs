//! The SPARQL 1.1 Protocol and Graph Store Protocol: from a request to a job for a worker.

mod job;
mod pool;
mod worker;

use axum::http::{Method, StatusCode};
use folkgraph::archive::{Dataset, GraphName};
use oxigraph::io::RdfFormat;
use oxigraph::model::NamedNode;

use job::Job;
pub(super) use pool::Pool;
pub use worker::{WORKER_COMMAND, work};

use super::Site;
use super::http::{FORM, Outcome, Refusal, Request};

/// The media types of result tables, the usual one first.
pub(super) const TABLE_TYPES: [&str; 6] = [
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
];

/// The media types of graphs, the usual one first.
pub(super) const GRAPH_TYPES: [&str; 10] = [
    "text/turtle",
    "application/n-triples",
    "application/ld+json",
    "application/rdf+xml",
    "application/n-quads",
    "application/trig",
    "text/n3",
    // N-Triples had no type of its own until RDF 1.1, and rdflib still asks for it by this one.
    "text/plain",
    "application/json",
    "application/xml",
];

/// The syntax of one of those.
pub(super) fn rdf_format(media_type: &str) -> RdfFormat {
    RdfFormat::from_media_type(media_type).unwrap_or(RdfFormat::Turtle)
}

/// Whether a request to the endpoint asks it to do something, and not to describe itself.
pub(super) fn has_operation(request: &Request) -> bool {
    !request.is_read() || request.all("query").chain(request.all("update")).next().is_some()
}

pub(super) async fn sparql(site: &Site, request: &Request) -> Outcome {
    let content_type = request.content_type();
    let in_body = match content_type.as_str() {
        _ if request.is_read() => None,
        _ if request.method != Method::POST => return Err(Refusal::method("GET or POST")),
        "application/sparql-query" => Some("query"),
        "application/sparql-update" => Some("update"),
        FORM => None,
        _ => return Err(unsupported_type("application/sparql-query, application/sparql-update or a form")),
    };
    let body = in_body
        .map(|kind| str::from_utf8(&request.body).map(|text| (kind, text)))
        .transpose()
        .map_err(|_| Refusal::bad("the body must be UTF-8"))?;
    let named =
        ["query", "update"].into_iter().flat_map(|kind| request.all(kind).map(move |text| (kind, text)));
    let [(kind, text)] = named.chain(body).collect::<Vec<_>>()[..] else {
        return Err(Refusal::bad("send exactly one query or update"));
    };
    let graphs = |name| {
        request
            .all(name)
            .filter(|iri| !iri.is_empty())
            .map(|iri| graph_iri(iri).map(NamedNode::into_string))
            .collect::<Outcome<Vec<_>>>()
    };
    let job = if kind == "query" {
        Job::Query {
            access: request.access,
            dataset: Dataset { default: graphs("default-graph-uri")?, named: graphs("named-graph-uri")? },
            table_type: request.negotiate(&TABLE_TYPES).map(str::to_owned),
            graph_type: request.negotiate(&GRAPH_TYPES).map(str::to_owned),
        }
    } else if request.is_read() {
        return Err(Refusal::method("POST for an update"));
    } else {
        request.require_token()?;
        Job::Update {
            using: Dataset { default: graphs("using-graph-uri")?, named: graphs("using-named-graph-uri")? },
        }
    };
    site.pool.run(&site.archive, &job, text.as_bytes()).await
}

pub(super) async fn graph_store(site: &Site, request: &Request) -> Outcome {
    let graph = match (request.parameter("graph"), request.all("default").next()) {
        (Some(_), Some(_)) => return Err(Refusal::bad("name a graph or the default one, not both")),
        (Some(iri), None) => GraphName::Named(graph_iri(iri)?.into_string()),
        (None, Some(_)) => GraphName::Default,
        (None, None) => GraphName::Unnamed,
    };
    if !request.is_read() {
        request.require_token()?;
    }
    let load = |graph, replace| {
        let media_type = request.content_type();
        match RdfFormat::from_media_type(&media_type) {
            Some(_) => Ok(Job::Load { graph, media_type, replace }),
            None => Err(unsupported_type(&GRAPH_TYPES[..4].join(", "))),
        }
    };
    let job = match (request.method.as_str(), graph) {
        ("GET" | "HEAD", graph) => {
            let media_type =
                request.negotiate(&GRAPH_TYPES).ok_or_else(|| Refusal::not_acceptable(&GRAPH_TYPES))?;
            Job::Dump { access: request.access, graph, media_type: media_type.into() }
        }
        ("POST", graph) => load(graph, false)?,
        ("PUT", graph @ GraphName::Named(_)) => load(graph, true)?,
        ("DELETE", GraphName::Named(graph)) => Job::Drop { graph },
        ("PUT" | "DELETE", _) => {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "the default graph is the whole archive; name one graph with ?graph=",
            ));
        }
        _ => return Err(Refusal::method("GET, HEAD, PUT, POST or DELETE")),
    };
    site.pool.run(&site.archive, &job, &request.body).await
}

fn graph_iri(text: &str) -> Outcome<NamedNode> {
    NamedNode::new(text)
        .map_err(|error| Refusal::bad(format!("a graph's name must be an absolute IRI: {error}")))
}

fn unsupported_type(expected: &str) -> Refusal {
    Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, format!("the Content-Type must be {expected}"))
}

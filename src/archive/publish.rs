//! Sending the archive's graphs to another server, by the Graph Store Protocol.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oxigraph::io::RdfFormat;
use serde::Serialize;
use ureq::tls::TlsConfig;

use super::{Archive, Error, Parts};
use crate::graph::Graph;
use crate::store::Quad;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// A Graph Store Protocol server.
#[derive(Debug, Clone, Default)]
pub struct Destination {
    /// Its address.
    pub url: String,
    /// `name:password`, if it wants basic authentication.
    pub user: Option<String>,
    /// A bearer token, if it wants one.
    pub token: Option<String>,
}

/// How much was sent.
#[derive(Debug, Clone, Copy, Serialize)]
#[expect(missing_docs, reason = "each field is the number of that name")]
pub struct Published {
    pub triples: usize,
    pub graphs: usize,
}

/// Why a graph did not arrive.
#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    /// It could not be read or written out.
    #[error(transparent)]
    Archive(#[from] Error),
    /// The server could not be reached.
    #[error(
        "cannot reach the server: {0}; check that it is running, and that the URL is like http://HOST:7878/store"
    )]
    Transport(#[from] ureq::Error),
    /// The server said no.
    #[error(
        "the server answered {status} for <{graph}>: {message}; check that the URL is its Graph Store address, and any credentials"
    )]
    Rejected {
        /// The graph's IRI.
        graph: String,
        /// The HTTP status.
        status: u16,
        /// The start of what it said.
        message: String,
    },
}

impl Archive {
    /// Sends the graphs to a server, in place of those of the same names there. What was sent before is remembered,
    /// so that a graph which has since gone or been withheld goes there too.
    pub fn publish(&self, destination: &Destination, parts: Parts) -> Result<Published, PublishError> {
        let memory = format!("published/{:032x}", xxhash_rust::xxh3::xxh3_128(destination.url.as_bytes()));
        let mut there = BTreeSet::new();
        let outcome = self.read(|graph| {
            let remembered = String::from_utf8_lossy(graph.blob(&memory).unwrap_or_default());
            there.extend(remembered.lines().map(str::to_owned));
            Ok(send(graph, parts, destination, &mut there))
        })?;
        self.change("publish", |edit| {
            edit.set_blob(&memory, Some(Vec::from_iter(there).join("\n").as_bytes()));
            Ok(())
        })?;
        outcome
    }
}

fn agent() -> ureq::Agent {
    // ring builds in a fraction of the time that ureq's own choice, AWS-LC, takes.
    #[allow(deprecated, reason = "it lacks only the post-quantum key exchanges")]
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build();
    // A redirect could take the data, or the credentials, somewhere that the user did not name.
    let config = ureq::Agent::config_builder().tls_config(tls).max_redirects(0).http_status_as_error(false);
    config.timeout_connect(Some(CONNECT_TIMEOUT)).build().into()
}

/// Sends each graph, and keeps the list of those that are `there` true even if one fails.
fn send(
    graph: &Graph<'_>,
    parts: Parts,
    destination: &Destination,
    there: &mut BTreeSet<String>,
) -> Result<Published, PublishError> {
    // Other servers repeat a triple for each graph that holds it, so each is sent in one graph only.
    let mut quads: Vec<_> = graph.exported(parts).collect();
    quads.dedup_by_key(|quad| (quad.subject, quad.predicate, quad.object));
    let mut by_id = BTreeMap::<_, Vec<Quad>>::new();
    for quad in quads {
        by_id.entry(quad.graph).or_default().push(quad);
    }
    let named = by_id.into_iter().filter(|(id, _)| graph.term(*id).is_named_node());
    let mut graphs: BTreeMap<_, _> = there.iter().map(|name| (name.clone(), Vec::new())).collect();
    graphs.extend(named.map(|(id, quads)| (graph.text(id).to_owned(), quads)));

    let agent = agent();
    let triples = graphs.values().map(Vec::len).sum();
    for (name, quads) in graphs {
        if quads.is_empty() {
            destination.replace(&agent, &name, None)?;
            there.remove(&name);
        } else {
            destination.replace(&agent, &name, Some(graph.rdf_bytes(quads, RdfFormat::NTriples, false)?))?;
            there.insert(name);
        }
    }
    Ok(Published { triples, graphs: there.len() })
}

impl Destination {
    /// Replaces the server's graph of a name with some N-Triples or, with none, deletes it.
    fn replace(&self, agent: &ureq::Agent, name: &str, triples: Option<Vec<u8>>) -> Result<(), PublishError> {
        let query = form_urlencoded::Serializer::new(String::new()).append_pair("graph", name).finish();
        let url = format!("{}{}{query}", self.url, if self.url.contains('?') { '&' } else { '?' });
        let is_deletion = triples.is_none();
        // N-Triples is Turtle too, and that is the one syntax which every such server must read.
        let mut request = ureq::http::Request::builder()
            .method(if is_deletion { "DELETE" } else { "PUT" })
            .uri(url)
            .header("content-type", "text/turtle; charset=utf-8");
        let basic = self.user.as_ref().map(|user| format!("Basic {}", BASE64_STANDARD.encode(user)));
        if let Some(credentials) =
            basic.or_else(|| self.token.as_ref().map(|token| format!("Bearer {token}")))
        {
            request = request.header("authorization", credentials);
        }
        let mut response =
            agent.run(request.body(triples.unwrap_or_default()).map_err(ureq::Error::from)?)?;
        if response.status().is_success() || is_deletion && response.status() == 404 {
            return Ok(());
        }
        let message =
            response.body_mut().read_to_string().unwrap_or_default().trim().chars().take(200).collect();
        Err(PublishError::Rejected { graph: name.to_owned(), status: response.status().as_u16(), message })
    }
}

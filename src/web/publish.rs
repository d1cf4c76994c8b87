//! Sending the archive's graphs to another server, by the Graph Store Protocol.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oxigraph::io::RdfFormat;
use ureq::tls::TlsConfig;

use crate::archive::{self, Graph};
use crate::store::Quad;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// How much of a server's refusal is repeated.
const MESSAGE_CHARACTERS: usize = 200;

/// Why a graph did not arrive.
#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    /// It could not be written out.
    #[error(transparent)]
    Archive(#[from] archive::Error),
    /// The server could not be reached.
    #[error(
        "cannot reach the server: {0}; check that it is running, and that the URL is like http://HOST:7878/store"
    )]
    Transport(#[from] ureq::Error),
    /// The server said no.
    #[error(
        "the server answered {status} for <{graph}>: {message}; check that the URL is its Graph Store address, and any --user or --token"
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

/// A client of one Graph Store Protocol server.
pub struct Publisher {
    agent: ureq::Agent,
    url: String,
    authorization: Option<String>,
}

impl Publisher {
    /// A client of the server at `url`, with `name:password` or a bearer token if it wants one.
    pub fn new(url: &str, user: Option<&str>, token: Option<&str>) -> Self {
        // ring builds in a fraction of the time that ureq's own choice, AWS-LC, takes.
        #[allow(deprecated, reason = "it lacks only the post-quantum key exchanges")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build();
        // A redirect could take the data, or the credentials, somewhere that the user did not name.
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT));
        let basic = user.map(|user| format!("Basic {}", BASE64_STANDARD.encode(user)));
        Self {
            agent: config.build().into(),
            url: url.to_owned(),
            authorization: basic.or(token.map(|token| format!("Bearer {token}"))),
        }
    }

    /// Replaces the server's graph of a name with some quads, which are in order of subject. With no quads,
    /// the graph is deleted there.
    pub fn put(&self, graph: &Graph<'_>, name: &str, quads: &[Quad]) -> Result<(), PublishError> {
        let mut body = Vec::new();
        graph.write_rdf(quads.iter().copied(), RdfFormat::NTriples, false, &mut body)?;
        let query = form_urlencoded::Serializer::new(String::new()).append_pair("graph", name).finish();
        let url = format!("{}{}{query}", self.url, if self.url.contains('?') { '&' } else { '?' });
        // N-Triples is Turtle too, and that is the one syntax which every such server must read.
        let mut request = ureq::http::Request::builder()
            .method(if quads.is_empty() { "DELETE" } else { "PUT" })
            .uri(url)
            .header("content-type", "text/turtle; charset=utf-8");
        if let Some(credentials) = &self.authorization {
            request = request.header("authorization", credentials);
        }
        let mut response = self.agent.run(request.body(body).map_err(ureq::Error::from)?)?;
        if response.status().is_success() || quads.is_empty() && response.status() == 404 {
            return Ok(());
        }
        let answer = response.body_mut().read_to_string().unwrap_or_default();
        let message = answer.trim().chars().take(MESSAGE_CHARACTERS).collect();
        Err(PublishError::Rejected { graph: name.to_owned(), status: response.status().as_u16(), message })
    }
}

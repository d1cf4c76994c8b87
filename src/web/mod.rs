//! The archive on the web: the SPARQL and Graph Store protocols, linked data, and pages for people.
//!
//! [`Server::run`] serves a store. SPARQL runs in worker processes, because the evaluator cannot be stopped
//! in a sort or held to a memory limit from within; the program must call [`work`] when started as one.
//!
//! ```no_run
//! use folkgraph::web::{Server, Settings};
//!
//! let server = Server::bind("folkgraph-store".as_ref(), Settings::default())?;
//! println!("Listening on {}", server.address()?);
//! server.run()?;
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod audio;
mod connections;
mod endpoint;
mod guard;
mod http;
mod linked_data;
mod pages;
mod publish;

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;

pub use endpoint::{WORKER_COMMAND, work};
pub use guard::new_secret;
pub use publish::{PublishError, Publisher};

use crate::archive::{Access, Archive, Error};
use endpoint::Pool;
use http::{Outcome, Refusal, Request};

/// How an archive is served. The default is on loopback, read-only, and to no other site.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Where to listen.
    pub bind: SocketAddr,
    /// The longest that a query or update may take, and that a client may stall.
    pub timeout: Duration,
    /// The most memory that one may take, its answer included, in megabytes.
    pub megabytes: u64,
    /// How many may run at once.
    pub workers: usize,
    /// The secret that allows writing, reviewing and seeing what is withheld.
    pub token: Option<String>,
    /// Host names to answer to, besides localhost, plain addresses and the host of the base IRI.
    pub hosts: Vec<String>,
    /// The origins of other sites whose scripts may read the public data; `*` is all.
    pub cors: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            bind: ([127, 0, 0, 1], 8390).into(),
            timeout: Duration::from_secs(30),
            megabytes: 1024,
            workers: 12,
            token: None,
            hosts: Vec::new(),
            cors: Vec::new(),
        }
    }
}

/// A server that is listening.
pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

/// What all requests share.
struct Site {
    archive: Archive,
    settings: Settings,
    pool: Pool,
    /// What a curator's cookie holds, so that the token itself never sits in a browser.
    session: String,
    excerpts: audio::Excerpts,
    backlog: connections::Backlog,
    /// The map of recordings for the public and for curators, once it has been asked for.
    layouts: [std::sync::Mutex<Option<pages::Layout>>; 2],
}

impl Server {
    /// Opens a store and starts to listen.
    pub fn bind(store: &Path, settings: Settings) -> Result<Self, Error> {
        let archive = Archive::open(store)?;
        let listener = TcpListener::bind(settings.bind).map_err(|error| {
            Error::Refused(format!(
                "cannot listen on {}: {error}; choose another address with --bind",
                settings.bind
            ))
        })?;
        let site = Site {
            pool: Pool::new(store, &settings)?,
            excerpts: Default::default(),
            backlog: connections::Backlog::new(settings.megabytes),
            archive,
            settings,
            session: new_secret()?,
            layouts: Default::default(),
        };
        Ok(Self { listener, site: site.into() })
    }

    /// The address, with the port that was chosen if 0 was asked for.
    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers requests until the process is ended.
    pub fn run(self) -> std::io::Result<()> {
        let Self { listener, site } = self;
        listener.set_nonblocking(true)?;
        // This thread only passes bytes on: pages are made on blocking threads, and queries in workers.
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(32).enable_all().build()?.block_on(
            async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                let patience = site.settings.timeout;
                let router = axum::Router::new().fallback(move |request| answer(site.clone(), request));
                connections::serve(listener, router, patience).await
            },
        )
    }
}

async fn answer(site: Arc<Site>, request: axum::extract::Request) -> axum::response::Response {
    let origin = guard::allowed_origin(&site.settings, request.headers());
    let (access, outcome) = match guard::admit(&site, request).await {
        Ok(request) => (request.access, route(Arc::clone(&site), request).await),
        Err(refusal) => (Access::Public, Err(refusal)),
    };
    let outcome = outcome.and_then(|reply| site.backlog.admit(reply));
    guard::seal(outcome.unwrap_or_else(Into::into), access, origin)
}

async fn route(site: Arc<Site>, request: Request) -> Outcome {
    match request.path.as_str() {
        _ if request.method == "OPTIONS" => Ok(guard::preflight()),
        "sparql" | "query" | "update" if endpoint::has_operation(&request) => {
            endpoint::sparql(&site, request).await
        }
        "store" => endpoint::graph_store(&site, request).await,
        "login" | "logout" if request.method == "POST" => guard::log_in_or_out(&site, &request),
        path if path.starts_with("static/") => assets::serve(&request),
        _ => {
            let page = tokio::task::spawn_blocking(move || pages::serve(&site, &request)).await;
            page.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the page could not be made"))?
        }
    }
}

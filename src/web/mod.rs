//! The archive on the web: the SPARQL and Graph Store protocols, linked data, and pages for people.
//!
//! [`Server::run`] serves a store. SPARQL runs in worker processes, because the evaluator cannot be stopped
//! in a sort or held to a memory limit from within; the program must call [`work`] when started as one.

mod assets;
mod audio;
mod connections;
mod endpoint;
mod guard;
mod http;
mod pages;
mod routes;
mod settings;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use folkgraph::archive::Archive;

pub use endpoint::{WORKER_COMMAND, work};
pub use guard::new_secret;
pub use settings::Settings;

use endpoint::Pool;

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
}

impl Server {
    /// Opens a store and starts to listen.
    pub fn bind(store: &Path, settings: Settings) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let archive = Archive::open(store)?;
        let listener = TcpListener::bind(settings.bind).map_err(|error| {
            format!("cannot listen on {}: {error}; choose another address with --bind", settings.bind)
        })?;
        let site = Site {
            pool: Pool::new(store, &settings)?,
            excerpts: Default::default(),
            backlog: connections::Backlog::new(settings.megabytes),
            archive,
            settings,
            session: new_secret()?,
        };
        Ok(Self { listener, site: site.into() })
    }

    /// The address, with the port that was chosen if 0 was asked for.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers requests until the process is ended.
    pub fn run(self) -> io::Result<()> {
        let Self { listener, site } = self;
        listener.set_nonblocking(true)?;
        // This thread only passes bytes on: pages are made on blocking threads, and queries in workers.
        tokio::runtime::Builder::new_current_thread().max_blocking_threads(32).enable_all().build()?.block_on(
            async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                let patience = site.settings.timeout;
                connections::serve(listener, routes::router(site), patience).await
            },
        )
    }
}

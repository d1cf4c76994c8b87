//! `folkgraph serve` and `publish`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use folkgraph::archive::{Access, Destination, PublishError};

use super::context::count;
use super::export::Leaving;
use super::{Context, Outcome};
use crate::web::{self, Server, Settings};

/// Shorter tokens can be guessed.
const LEAST_TOKEN_LENGTH: usize = 8;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Serve the site, the SPARQL endpoint at /sparql and the graph store at /store
    ///
    /// By default it listens on loopback only, is read-only, and shows nothing that is withheld. It sees
    /// what other commands write at once.
    #[command(after_help = "Examples:
  folkgraph serve
  folkgraph serve --curate
  folkgraph serve --bind 0.0.0.0:8080 --timeout 10 --host songs.example.org")]
    Serve(Serve),
    /// Send the graphs to a Graph Store Protocol server, in place of those of the same names there
    #[command(after_help = "Examples:
  folkgraph publish http://localhost:7878/store
  FOLKGRAPH_PUBLISH_USER=name:password folkgraph publish https://example.org/fuseki/songs/data")]
    Publish(Publish),
    #[command(name = web::WORKER_COMMAND, hide = true)]
    Worker { megabytes: u64 },
}

#[derive(clap::Args)]
pub(super) struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = Settings::default().bind, value_parser = address)]
    bind: SocketAddr,
    /// The longest that a query may take, or a client stall
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// The most memory that a query and its answer may take
    #[arg(long, value_name = "MB", default_value_t = Settings::default().megabytes, value_parser = clap::value_parser!(u64).range(64..))]
    memory: u64,
    /// How many queries may run at once
    #[arg(long, value_name = "N", default_value_t = Settings::default().workers as u8, value_parser = clap::value_parser!(u8).range(1..))]
    workers: u8,
    /// Allow reviewing and writing, with a new token that is printed
    #[arg(long)]
    curate: bool,
    /// Allow them with this token, sent as `Authorization: Bearer TOKEN` or typed in at /login
    #[arg(long, env = "FOLKGRAPH_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A further host name to answer to
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
    /// Let the scripts of another site, or of any with *, read the public data
    #[arg(long, value_name = "ORIGIN")]
    cors: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct Publish {
    /// The server's Graph Store address
    url: String,
    /// Credentials for basic authentication
    #[arg(long, value_name = "NAME:PASSWORD", env = "FOLKGRAPH_PUBLISH_USER", hide_env_values = true)]
    user: Option<String>,
    /// A bearer token
    #[arg(long, env = "FOLKGRAPH_PUBLISH_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    leaving: Leaving,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let addresses = text.to_socket_addrs().into_iter().flatten();
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or("write an address and a port, such as 127.0.0.1:8390")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0 and at most 86400")
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Serve(command) => command.run(context),
            Self::Publish(command) => command.run(context),
            Self::Worker { megabytes } => Ok(web::work(context.archive.path(), megabytes)?),
        }
    }
}

impl Serve {
    fn run(self, context: &Context) -> Outcome {
        if context.archive.access() == Access::Private {
            return Err(
                "a server shows what is withheld only to the holder of the token; use --curate".into()
            );
        }
        if self.token.as_ref().is_some_and(|token| token.len() < LEAST_TOKEN_LENGTH) {
            return Err(format!(
                "a token needs at least {LEAST_TOKEN_LENGTH} characters; --curate makes a good one"
            )
            .into());
        }
        let made = (self.curate && self.token.is_none()).then(web::new_secret).transpose()?;
        let Self { bind, timeout, memory: megabytes, host: hosts, cors, .. } = self;
        let settings = Settings {
            bind,
            timeout,
            megabytes,
            workers: self.workers.into(),
            token: self.token.or(made.clone()),
            hosts,
            cors,
        };
        let server = Server::bind(context.archive.path(), settings)?;
        let address = server.address()?;
        context.note(format!(
            "Serving http://{address}/ with SPARQL at http://{address}/sparql (Ctrl-C stops it)"
        ));
        if let Some(token) = made {
            context.note(format!("To review, sign in at http://{address}/login with the token {token}"));
        }
        Ok(server.run()?)
    }
}

impl Publish {
    fn run(self, context: &Context) -> Outcome {
        let destination = Destination { url: self.url, user: self.user, token: self.token };
        let sent = match context.archive.publish(&destination, self.leaving.parts()) {
            Err(PublishError::Archive(error)) => return Err(error.into()),
            outcome => outcome?,
        };
        context.note(format!("Sent {} in {}.", count(sent.triples, "triple"), count(sent.graphs, "graph")));
        Ok(())
    }
}

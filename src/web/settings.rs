//! How an archive is served.

use std::net::SocketAddr;
use std::time::Duration;

/// The default is on loopback, read-only, and to no other site.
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

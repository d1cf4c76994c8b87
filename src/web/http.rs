//! Requests and replies as plain values.

use std::fs::File;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode};
use serde::{Deserialize, Serialize};

use folkgraph::archive::{self, Access, Error, Sought};

pub(super) type Outcome<T = Reply> = Result<T, Refusal>;

pub(super) const HTML: &str = "text/html";
pub(super) const FORM: &str = "application/x-www-form-urlencoded";

/// A request that the guard has let in.
pub(super) struct Request {
    pub(super) method: Method,
    /// The path below the site's root, still percent-encoded.
    pub(super) path: String,
    /// Those of the query string, and then those of a form.
    pub(super) parameters: Vec<(String, String)>,
    pub(super) headers: HeaderMap,
    pub(super) body: Bytes,
    pub(super) access: Access,
}

impl Request {
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.parameters.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// A parameter, unless it is missing or blank.
    pub(super) fn parameter<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).map(str::trim).find(|value| !value.is_empty())
    }

    /// The number of a page, which is the first unless a parameter says otherwise.
    pub(super) fn page(&self, name: &str) -> usize {
        self.parameter(name).and_then(|number| number.parse().ok()).unwrap_or(1)
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(super) fn content_type(&self) -> String {
        self.header("content-type")
            .and_then(|value| value.split(';').next())
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase()
    }

    pub(super) fn is_read(&self) -> bool {
        self.method == Method::GET || self.method == Method::HEAD
    }

    /// The way from this page back to the site's root. Links are relative, so that they hold behind any proxy.
    pub(super) fn root(&self) -> String {
        Some("../".repeat(self.path.matches('/').count()))
            .filter(|up| !up.is_empty())
            .unwrap_or_else(|| "./".into())
    }

    pub(super) fn require_token(&self) -> Outcome<()> {
        match self.access {
            Access::Private => Ok(()),
            Access::Public => Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "this needs the curator's token; see `folkgraph serve --help`",
            )),
        }
    }

    /// The offer that the client likes best, of some media types with the preferred first.
    pub(super) fn negotiate<'o>(&self, offers: &[&'o str]) -> Option<&'o str> {
        let accept = self
            .header("accept")
            .filter(|accept| !accept.trim().is_empty())
            .unwrap_or("*/*")
            .to_ascii_lowercase();
        let quality = |offer: &str| {
            let judge = |range: &str| {
                let mut parts = range.split(';').map(str::trim);
                let specificity = match parts.next()? {
                    name if name == offer => 2,
                    name if name.strip_suffix('*').is_some_and(|start| offer.starts_with(start)) => 1,
                    "*/*" | "*" => 0,
                    _ => return None,
                };
                let quality =
                    parts.find_map(|part| part.strip_prefix("q=")?.parse::<f32>().ok()).unwrap_or(1.0);
                Some((specificity, (quality * 1000.0) as u32))
            };
            accept.split(',').filter_map(judge).max().map(|(specificity, quality)| (quality, specificity))
        };
        let rated = offers
            .iter()
            .rev()
            .filter_map(|offer| Some((quality(offer).filter(|rating| rating.0 > 0)?, *offer)));
        rated.max_by_key(|(rating, _)| *rating).map(|(_, offer)| offer)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) body: Bytes,
    /// What is sent in place of a body that is too long to hold.
    #[serde(skip)]
    pub(super) file: Option<FilePart>,
}

/// Some bytes of an open file, which other replies may be reading too.
#[derive(Debug)]
pub(super) struct FilePart {
    pub(super) file: Arc<Mutex<File>>,
    pub(super) range: Range<u64>,
}

impl Reply {
    pub(super) fn new(media_type: &str, body: impl Into<Bytes>) -> Self {
        let charset =
            if media_type.starts_with("text/") && !media_type.contains(';') { "; charset=utf-8" } else { "" };
        Self { body: body.into(), ..Self::empty(StatusCode::OK) }
            .with("content-type", format!("{media_type}{charset}"))
    }

    pub(super) fn empty(status: StatusCode) -> Self {
        Self { status: status.as_u16(), headers: Vec::new(), body: Bytes::new(), file: None }
    }

    pub(super) fn see_other(location: String) -> Self {
        Self::empty(StatusCode::SEE_OTHER).with("location", location)
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }
}

/// Why a request is not met, in words that are safe to show to anyone.
#[derive(Debug)]
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) message: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(super) fn bad(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(super) fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "the archive has nothing at this address")
    }

    pub(super) fn not_acceptable(offers: &[&str]) -> Self {
        Self::new(StatusCode::NOT_ACCEPTABLE, format!("this can be had as {}", offers.join(", ")))
    }

    pub(super) fn method(allowed: &str) -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("use {allowed} here"))
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let reply =
            Self { status: refusal.status.as_u16(), ..Self::new("text/plain", refusal.message + "\n") };
        if refusal.status == StatusCode::UNAUTHORIZED {
            reply.with("www-authenticate", "Bearer")
        } else {
            reply
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            // The texts of these name local paths.
            Error::Store(_) => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "the store could not be read or written; run `folkgraph check` on it",
            ),
            Error::Io(error) => error.into(),
            Error::NotFound { sought: Sought::Resource, .. } => Self::not_found(),
            Error::NotFound { .. } => Self::new(StatusCode::NOT_FOUND, error.to_string()),
            Error::Evaluation(spareval::QueryEvaluationError::UnsupportedService(_)) => {
                Self::bad("SERVICE is off, since this server never fetches a URL; federate from your client")
            }
            Error::Refused(archive::Refusal::UpdateAsQuery | archive::Refusal::QueryAsUpdate) => {
                Self::bad(format!("{error}; send it as one"))
            }
            Error::Refused(archive::Refusal::DerivedGraph) => {
                Self::new(StatusCode::FORBIDDEN, error.to_string())
            }
            Error::Refused(archive::Refusal::Overtaken) => {
                Self::new(StatusCode::CONFLICT, format!("{error}; go back and reload the page"))
            }
            other => Self::bad(other.to_string()),
        }
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            format!("the answer could not be written: {}", error.kind()),
        )
    }
}

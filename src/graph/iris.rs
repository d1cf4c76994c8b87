//! The IRIs of an archive's resources: under its base, without fragments, and the same at every import.

use std::fmt::Write;

use oxigraph::model::NamedNode;
use percent_encoding::percent_decode_str;
use xxhash_rust::xxh3::xxh3_128;

use super::{Error, Refusal};
use crate::labels::Kind;
use crate::store::View;
use crate::text::fold;

/// The base of a new archive: the address at which it is served by default.
const DEFAULT_BASE: &str = "http://localhost:8390/";
/// The labels of the archive's own schemes stand below this, since a scheme may be called `song` or `search`.
const OWN_LABELS: &str = "label";
pub(super) const BASE_BLOB: &str = "base";

/// Makes the IRIs under one base.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Iris {
    base: String,
}

impl Iris {
    pub fn of(view: &View<'_>) -> Self {
        Self {
            base: view
                .blob(BASE_BLOB)
                .and_then(|bytes| str::from_utf8(bytes).ok())
                .unwrap_or(DEFAULT_BASE)
                .to_owned(),
        }
    }

    /// IRIs under `base`, which must be an http or https IRI without a query or fragment.
    pub fn new(base: &str) -> Result<Self, Error> {
        let base = format!("{}/", base.trim().trim_end_matches('/'));
        let host = base.strip_prefix("http://").or_else(|| base.strip_prefix("https://"));
        if host.is_none_or(str::is_empty) || base.contains(['?', '#']) || NamedNode::new(&base).is_err() {
            return Err(Refusal::UnfitBase(base).into());
        }
        Ok(Self { base })
    }

    /// The base, which ends in a slash.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// The archive itself.
    pub fn archive(&self) -> NamedNode {
        NamedNode::new_unchecked(&self.base)
    }

    /// The resource at a path of any texts, each of which becomes one segment.
    pub fn at(&self, segments: &[&str]) -> NamedNode {
        segments.iter().fold(NamedNode::new_unchecked(self.base.trim_end_matches('/')), |iri, segment| {
            Self::below(&iri, segment)
        })
    }

    /// The resource one segment below another.
    pub fn below(parent: &NamedNode, segment: &str) -> NamedNode {
        let mut iri = format!("{}/", parent.as_str());
        let is_dots = segment.chars().all(|c| c == '.');
        for c in segment.chars() {
            // The upper planes hold letters that IRIs do not allow.
            if c.is_alphanumeric() && c < '\u{d7ff}' || "-_.".contains(c) && !is_dots {
                iri.push(c);
            } else {
                c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(iri, "%{byte:02X}"));
            }
        }
        NamedNode::new_unchecked(iri)
    }

    /// The text that the last segment of an IRI was made from.
    pub fn last_segment(iri: &str) -> String {
        percent_decode_str(iri.rsplit('/').next().unwrap_or_default()).decode_utf8_lossy().into_owned()
    }

    /// A resource that is named after its content, in which the base does not count.
    pub fn derived(&self, kind: &str, content: &[&str]) -> NamedNode {
        let parts: Vec<_> = content.iter().map(|part| self.key(part)).collect();
        self.at(&[kind, &format!("{:020x}", xxh3_128(parts.join("\n").as_bytes()) >> 48)])
    }

    /// What follows the base in an IRI under it.
    pub fn path_of<'a>(&self, iri: &'a str) -> Option<&'a str> {
        iri.strip_prefix(&self.base)
    }

    /// What stays of an IRI when the base moves.
    pub fn key<'a>(&self, iri: &'a str) -> &'a str {
        self.path_of(iri).unwrap_or(iri)
    }

    /// Whether an IRI is under the base, and its path begins with a segment such as `song`.
    pub fn is_below(&self, segment: &str, iri: &str) -> bool {
        self.path_of(iri)
            .and_then(|path| path.strip_prefix(segment))
            .is_some_and(|rest| rest.starts_with('/'))
    }

    /// A collection, and the graph of its songs.
    pub fn collection(&self, name: &str) -> NamedNode {
        self.at(&["collection", name])
    }

    /// A song.
    pub fn song(&self, collection: &str, id: &str) -> NamedNode {
        self.at(&["song", collection, id])
    }

    /// The property that holds a column which is kept as it is.
    pub fn column(&self, collection: &str, header: &str) -> NamedNode {
        self.at(&["column", collection, &slug(header)])
    }

    /// A genre, place or other label, by the names on its path.
    pub fn class<'a>(&self, kind: Kind, names: impl IntoIterator<Item = &'a str>) -> NamedNode {
        let top = if kind.is_built_in() {
            self.at(&[kind.name()])
        } else {
            self.at(&[OWN_LABELS, &slug(kind.name())])
        };
        names.into_iter().fold(top, |iri, name| Self::below(&iri, &slug(name)))
    }

    /// Whether the paths that begin with a segment are those of labels.
    pub fn is_start_of_labels(segment: &str) -> bool {
        segment == OWN_LABELS || Kind::SHIPPED.iter().any(|kind| kind.name() == segment)
    }

    /// One of the archive's own schemes, and the graph that describes it.
    pub fn scheme(&self, kind: Kind) -> NamedNode {
        self.at(&["scheme", &slug(kind.name())])
    }

    /// An analysis, and the graph of its results.
    pub fn analysis(&self, name: &str) -> NamedNode {
        self.at(&["analysis", name])
    }

    /// The graph of the ontology.
    pub fn ontology(&self) -> NamedNode {
        self.at(&["graph", "ontology"])
    }

    /// The graph of the labels that catalogues brought.
    pub fn schemes(&self) -> NamedNode {
        self.at(&["graph", "schemes"])
    }

    /// The graph of the curators' decisions.
    pub fn curation(&self) -> NamedNode {
        self.at(&["graph", "curation"])
    }

    /// The graph of the digests that remember restrictions.
    pub fn withheld(&self) -> NamedNode {
        self.at(&["graph", "withheld"])
    }

    /// The graph of an RDF file.
    pub fn source(&self, name: &str) -> NamedNode {
        self.at(&["source", name])
    }

    /// The graph of the inferences.
    pub fn inferred(&self) -> NamedNode {
        self.at(&["graph", "inferred"])
    }
}

/// A name as a path segment that does not depend on how it was typed.
pub(super) fn slug(name: &str) -> String {
    fold(name).replace(' ', "_")
}

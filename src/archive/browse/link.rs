//! References to resources, and pages of lists.

use oxigraph::model::TermRef;
use serde::Serialize;

use crate::graph::Graph;
use crate::graph::vocab::fg;
use crate::store::{Id, Pattern};

const PAGE_LENGTH: usize = 30;
const LONGEST_TEXT: usize = 4000;

/// A resource, with what to call it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Link {
    /// Its IRI.
    pub iri: String,
    /// Its own name.
    pub name: String,
    /// That, and for a label the names above it too.
    pub full_name: String,
    /// Its name in the ontology, if it is a class or property there.
    pub term: Option<String>,
}

impl Link {
    pub(in crate::archive) fn of(graph: &Graph<'_>, id: Id) -> Self {
        let iri = graph.text(id);
        Self {
            iri: iri.to_owned(),
            name: graph.short_name(id).to_owned(),
            full_name: graph.name(id).to_owned(),
            term: iri.strip_prefix(fg::NAMESPACE).filter(|_| graph.kind_of(id).is_none()).map(str::to_owned),
        }
    }

    pub(in crate::archive) fn all(graph: &Graph<'_>, ids: impl IntoIterator<Item = Id>) -> Vec<Self> {
        ids.into_iter().map(|id| Self::of(graph, id)).collect()
    }
}

/// A class after those above it, the broadest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Trail(pub Vec<Link>);

impl Trail {
    pub(in crate::archive) fn of(graph: &Graph<'_>, class: Id) -> Self {
        Self(Link::all(graph, graph.lineage(class)))
    }
}

/// The value of a property.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Value {
    /// A literal, or an IRI that leads nowhere.
    Text(String),
    /// A literal that is too long to show.
    LongText,
    /// Something that the archive describes.
    Link(Link),
    /// An address elsewhere on the web.
    External(String),
    /// A blank node.
    Structure,
}

impl Value {
    pub(super) fn of(graph: &Graph<'_>, id: Id) -> Self {
        let text = graph.text(id);
        let is_named_here = || graph.has(Pattern::ANY.subject(id)) && graph.name(id) != text;
        match graph.term(id) {
            TermRef::NamedNode(_) if is_named_here() || graph.iris().path_of(text).is_some() => {
                Self::Link(Link::of(graph, id))
            }
            TermRef::NamedNode(_) if text.starts_with("http://") || text.starts_with("https://") => {
                Self::External(text.to_owned())
            }
            TermRef::BlankNode(_) => Self::Structure,
            _ if text.len() > LONGEST_TEXT => Self::LongText,
            _ => Self::Text(text.to_owned()),
        }
    }
}

/// One part of a list.
#[derive(Debug, Clone, Serialize)]
pub struct Page<T> {
    /// What is on it.
    pub items: Vec<T>,
    /// Its number, from one.
    pub number: usize,
    /// How many pages there are.
    pub pages: usize,
    /// How long the whole list is.
    pub total: usize,
}

impl<T> Page<T> {
    /// Describes only the items of one page.
    pub(super) fn of<I>(list: &[I], number: usize, describe: impl FnMut(&I) -> T) -> Self {
        Self::of_length(PAGE_LENGTH, list, number, describe)
    }

    pub(super) fn of_length<I>(
        length: usize,
        list: &[I],
        number: usize,
        describe: impl FnMut(&I) -> T,
    ) -> Self {
        let pages = list.len().div_ceil(length).max(1);
        let number = number.clamp(1, pages);
        let items = list.chunks(length).nth(number - 1).unwrap_or_default();
        Self { items: items.iter().map(describe).collect(), number, pages, total: list.len() }
    }
}

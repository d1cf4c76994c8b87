//! Any resource, as the table of what the graph says of it.

use maud::{Markup, html};
use oxigraph::model::TermRef;

use super::{Content, Page};
use crate::archive::vocab;
use crate::store::{Id, Pattern};

const MOST_ROWS: usize = 500;
const LONGEST_TEXT: usize = 4000;

impl Page<'_, '_> {
    /// A literal as text, and a resource as a link to its page or, if the graph says nothing of it, to itself.
    pub(super) fn value(&self, id: Id) -> Markup {
        let text = self.graph.text(id);
        match self.graph.term(id) {
            TermRef::NamedNode(_)
                if self.graph.has(Pattern::ANY.subject(id)) && self.graph.name(id) != text =>
            {
                self.link(id)
            }
            TermRef::NamedNode(_) if self.graph.iris().path_of(text).is_some() => self.link(id),
            TermRef::NamedNode(_) if text.starts_with("http://") || text.starts_with("https://") => {
                html! { a href=(text) rel="external" { (vocab::abbreviated(text)) } }
            }
            TermRef::BlankNode(_) => html! { span.muted { "(a structure; see the RDF)" } },
            _ if text.len() > LONGEST_TEXT => html! { span.muted { "(a long text; see the RDF)" } },
            _ => html! { (text) },
        }
    }

    pub(super) fn resource(&self, id: Id) -> Content {
        let body = html! {
            @if self.graph.suggestion(id).is_some() {
                p { small.caution { "This is a program's suggestion. It is not a label unless a curator has accepted it." } }
            }
            (self.timeline(id, None))
            dl {
                @for quad in self.graph.triples(Pattern::ANY.subject(id)).take(MOST_ROWS) {
                    dt { (self.value(quad.predicate)) } dd dir="auto" { (self.value(quad.object)) }
                }
            }
            (self.data_links(id))
        };
        (self.graph.name(id).to_owned(), body)
    }

    /// The address of a resource's page with one parameter.
    pub(super) fn href_with(&self, id: Id, name: &str, value: &str) -> String {
        let href = self.href(id);
        format!(
            "{href}{}{}",
            if href.contains('?') { '&' } else { '?' },
            form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish()
        )
    }

    pub(super) fn href_as(&self, id: Id, format: &str) -> String {
        self.href_with(id, "format", format)
    }

    /// A resource's IRI, for citing, and its triples in each syntax.
    pub(super) fn data_links(&self, id: Id) -> Markup {
        html! {
            p.data {
                "Cite as " code { (self.graph.text(id)) } ". Its data as "
                @for (name, format) in [("Turtle", "ttl"), ("JSON-LD", "jsonld"), ("N-Triples", "nt"), ("RDF/XML", "rdf")] { a href=(self.href_as(id, format)) { (name) } " " }
            }
        }
    }
}

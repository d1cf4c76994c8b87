//! Any resource, as the table of what the graph says of it.

use folkgraph::archive::abbreviated;
use folkgraph::archive::browse::{Link, Statements, Value};
use maud::{Markup, html};

use super::{Content, Page};

impl Page<'_> {
    pub(super) fn value(&self, value: &Value) -> Markup {
        match value {
            Value::Text(text) => html! { (text) },
            Value::LongText => html! { span.muted { "(a long text; see the RDF)" } },
            Value::Link(link) => self.link(link),
            Value::External(address) => html! { a href=(address) rel="external" { (abbreviated(address)) } },
            Value::Structure => html! { span.muted { "(a structure; see the RDF)" } },
        }
    }

    pub(super) fn statements(&self, statements: &Statements) -> Content {
        let body = html! {
            @if statements.is_suggestion {
                p { small.caution { "This is a program's suggestion. It is not a label unless a curator has accepted it." } }
            }
            (self.timeline(&statements.tape, None))
            dl { @for (property, value) in &statements.values { dt { (self.value(property)) } dd dir="auto" { (self.value(value)) } } }
            (self.data_links(&statements.link))
        };
        (statements.link.full_name.clone(), body)
    }

    /// A resource's IRI, for citing, and its triples in each syntax.
    pub(super) fn data_links(&self, link: &Link) -> Markup {
        html! {
            p.data {
                "Cite as " code { (link.iri) } ". Its data as "
                @for (name, format) in [("Turtle", "ttl"), ("JSON-LD", "jsonld"), ("N-Triples", "nt"), ("RDF/XML", "rdf")] {
                    a href=(self.href_with(link, "format", format)) { (name) } " "
                }
            }
        }
    }
}

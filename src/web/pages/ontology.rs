//! The ontology, for reading.

use folkgraph::archive::browse::OntologyTerm;
use maud::{Markup, html};

use super::{Content, Page};

impl Page<'_> {
    pub(super) fn terms(&self, terms: &[OntologyTerm]) -> Content {
        let body = html! {
            p.lead {
                code { "fg:" } " is " code { (OntologyTerm::NAMESPACE) } ". Get the ontology as "
                a href=(self.to("ontology?format=ttl")) { "Turtle" } ", and its " a href=(self.to("shapes")) { "SHACL shapes" } "."
            }
            div.cards { @for term in terms { (card(term)) } }
        };
        ("The ontology".into(), body)
    }
}

fn card(term: &OntologyTerm) -> Markup {
    let relations = [
        ("A", &term.types),
        ("Subclass of", &term.superclasses),
        ("Subproperty of", &term.superproperties),
        ("Domain", &term.domains),
        ("Range", &term.ranges),
    ];
    html! {
        section id=(term.name) {
            h3 { code { "fg:" (term.name) } }
            p { (term.comment) }
            dl { @for (relation, others) in relations { @if !others.is_empty() { dt { (relation) } dd { (others.join(", ")) } } } }
        }
    }
}

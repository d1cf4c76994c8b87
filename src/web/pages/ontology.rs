//! The ontology, for reading.

use maud::html;

use super::{Content, Page};
use crate::archive::vocab::{self, fg, rdf, rdfs};
use crate::store::{Id, IdSet, Pattern};

impl Page<'_, '_> {
    pub(super) fn ontology(&self) -> Content {
        let graph = self.graph;
        let home = Pattern::ANY.graph(graph.id(&graph.iris().ontology()));
        let described: IdSet =
            graph.quads(home.predicate(graph.id(rdfs::COMMENT))).map(|quad| quad.subject).collect();
        let mut terms: Vec<(&str, Id)> = described
            .iter()
            .filter_map(|term| Some((graph.text(term).strip_prefix(fg::NAMESPACE)?, term)))
            .collect();
        terms.sort_unstable_by_key(|(name, _)| (name.starts_with(char::is_lowercase), *name));
        let relations = [
            ("A", rdf::TYPE),
            ("Subclass of", rdfs::SUB_CLASS_OF),
            ("Subproperty of", rdfs::SUB_PROPERTY_OF),
            ("Domain", rdfs::DOMAIN),
            ("Range", rdfs::RANGE),
        ];
        let body = html! {
            p.lead {
                code { "fg:" } " is " code { (fg::NAMESPACE) } ". Get the ontology as "
                a href=(self.to("ontology?format=ttl")) { "Turtle" } ", and its " a href=(self.to("shapes")) { "SHACL shapes" } "."
            }
            div.cards {
                @for (name, term) in terms {
                    section id=(name) {
                        h3 { code { "fg:" (name) } }
                        p { (graph.string(term, rdfs::COMMENT).unwrap_or_default()) }
                        dl {
                            @for (relation, property) in relations {
                                @let values: Vec<_> = graph.quads(home.subject(term).predicate(graph.id(property))).map(|quad| vocab::abbreviated(graph.text(quad.object))).collect();
                                @if !values.is_empty() { dt { (relation) } dd { (values.join(", ")) } }
                            }
                        }
                    }
                }
            }
        };
        ("The ontology".into(), body)
    }
}

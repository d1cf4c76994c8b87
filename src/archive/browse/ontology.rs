//! The ontology, for reading.

use serde::Serialize;

use crate::archive::{Archive, Error};
use crate::graph::vocab::{abbreviated, fg, rdf, rdfs};
use crate::store::{Id, IdSet, Pattern};

/// A class or property of the ontology. The terms that it is related to are abbreviated.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each list holds the terms of that relation")]
pub struct OntologyTerm {
    /// Its name after the prefix `fg:`.
    pub name: String,
    /// What it means.
    pub comment: String,
    pub types: Vec<String>,
    pub superclasses: Vec<String>,
    pub superproperties: Vec<String>,
    pub domains: Vec<String>,
    pub ranges: Vec<String>,
}

impl OntologyTerm {
    /// What the prefix `fg:` stands for.
    pub const NAMESPACE: &str = fg::NAMESPACE;
}

impl Archive {
    /// The terms of the ontology, its classes first.
    pub fn ontology(&self) -> Result<Vec<OntologyTerm>, Error> {
        self.read(|graph| {
            let home = Pattern::ANY.graph(graph.id(&graph.iris().ontology()));
            let describe = |term: Id| {
                let related = |property| {
                    let quads = graph.quads(home.subject(term).predicate(graph.id(property)));
                    quads.map(|quad| abbreviated(graph.text(quad.object))).collect()
                };
                Some(OntologyTerm {
                    name: graph.text(term).strip_prefix(fg::NAMESPACE)?.to_owned(),
                    comment: graph.string(term, rdfs::COMMENT)?.to_owned(),
                    types: related(rdf::TYPE),
                    superclasses: related(rdfs::SUB_CLASS_OF),
                    superproperties: related(rdfs::SUB_PROPERTY_OF),
                    domains: related(rdfs::DOMAIN),
                    ranges: related(rdfs::RANGE),
                })
            };
            let described: IdSet =
                graph.quads(home.predicate(graph.id(rdfs::COMMENT))).map(|quad| quad.subject).collect();
            let mut terms: Vec<_> = described.iter().filter_map(describe).collect();
            terms.sort_by_cached_key(|term| (term.name.starts_with(char::is_lowercase), term.name.clone()));
            Ok(terms)
        })
    }
}

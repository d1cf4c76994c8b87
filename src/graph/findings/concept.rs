//! Patterns and conjunctive concepts as triples. Their IRIs derive from their content, so a citation
//! survives a new analysis.

use std::cmp::Reverse;
use std::fmt;

use oxigraph::model::{BlankNode, NamedNode};

use crate::graph::vocab::{dcterms, fg, owl, rdf, rdfs};
use crate::graph::{Edit, Error, Graph, Iris};
use crate::labels::{Criterion, Kind};
use crate::music::Pattern;
use crate::store::Id;
use crate::text::fold;

/// Something that a song can be in or hold.
#[derive(Debug, Clone, PartialEq)]
pub enum Conjunct {
    /// A genre, place or other label.
    Class {
        /// Its scheme.
        kind: Kind,
        /// Its IRI.
        iri: NamedNode,
        /// Its whole path.
        path: String,
        /// Which values are in it, if it is a class of a column.
        criterion: Option<Criterion>,
    },
    /// A pattern.
    Pattern(Pattern),
}

impl fmt::Display for Conjunct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class { path, .. } => f.write_str(path),
            Self::Pattern(pattern) => pattern.fmt(f),
        }
    }
}

impl Conjunct {
    pub fn iri(&self, iris: &Iris) -> NamedNode {
        match self {
            Self::Class { iri, .. } => iri.clone(),
            Self::Pattern(pattern) => iris.pattern(pattern),
        }
    }

    fn is_harmonic(&self) -> bool {
        matches!(self, Self::Pattern(pattern) if pattern.viewpoints().iter().all(|one| one.is_harmonic()))
    }

    /// The property that links a song to it.
    fn property(&self, graph: &Graph<'_>) -> NamedNode {
        match self {
            Self::Class { kind, .. } => graph.iri(graph.implied(*kind)),
            Self::Pattern(_) => fg::CONTAINS_PATTERN.into(),
        }
    }
}

impl Iris {
    /// A pattern.
    pub fn pattern(&self, pattern: &Pattern) -> NamedNode {
        self.derived("pattern", &[&pattern.to_string()])
    }
}

impl Graph<'_> {
    /// The conjunct that a user means by a pattern, by a label, by `scheme=label` or by `column=value`.
    pub fn find_conjunct(&self, text: &str) -> Result<Conjunct, Error> {
        let unknown = match self.find_any_class(text) {
            Ok((kind, class)) => {
                return Ok(Conjunct::Class {
                    kind,
                    iri: self.iri(class),
                    path: self.name(class).to_owned(),
                    criterion: None,
                });
            }
            Err(unknown) => unknown,
        };
        let column = |(name, value)| Some((self.find_scheme_or_column(name).ok()?, value));
        match text.split_once('=').and_then(column) {
            Some((kind, value)) if !self.has_scheme(kind) => Ok(self.values_named(kind, value)),
            _ if text.trim_end().ends_with(']') => Ok(Conjunct::Pattern(text.parse()?)),
            _ => Err(unknown),
        }
    }

    /// A range of a column, or one of its values as the songs spell it.
    fn values_named(&self, kind: Kind, name: &str) -> Conjunct {
        let mut criterion = Criterion::named(name);
        if let Criterion::Text(text) = &mut criterion {
            let values = self.songs_by_value(&self.songs(), kind).into_iter();
            let spellings = values.filter(|(value, _)| fold(value) == fold(text));
            if let Some((commonest, _)) =
                spellings.min_by_key(|(value, songs)| (Reverse(songs.len()), value.clone()))
            {
                *text = commonest;
            }
        }
        let iri = self.iris().value_class(kind, &criterion);
        Conjunct::Class { kind, iri, path: criterion.name(), criterion: Some(criterion) }
    }
}

impl Edit<'_> {
    /// Describes a pattern in a graph, with one `fg:component` for each feature of each place.
    fn write_pattern(&mut self, graph: Id, pattern: &Pattern) {
        let (iri, text) = (self.iris().pattern(pattern), pattern.to_string());
        let mut features = Vec::new();
        for (component, index) in pattern.components().iter().zip(1_i64..) {
            for &(viewpoint, value) in component.features() {
                let mut feature = self.describe(graph, &Iris::below(&iri, &format!("{index}-{viewpoint}")));
                feature.literal(fg::INDEX, index).literal(fg::VIEWPOINT, viewpoint.name());
                features.push(feature.literal(fg::FEATURE_VALUE, viewpoint.show(value)).subject);
            }
        }
        let mut description = self.describe(graph, &iri);
        description.a(fg::PATTERN).literal(rdfs::LABEL, text.as_str()).literal(fg::EXPRESSION, text);
        description.literal(fg::LENGTH, pattern.components().len() as i64);
        for feature in features {
            description.link(fg::COMPONENT, feature);
        }
    }

    /// Describes the class of the songs that have every conjunct, in OWL, and returns it.
    pub fn write_concept(&mut self, graph: Id, conjuncts: &[&Conjunct]) -> Id {
        let iris = self.iris().clone();
        let mut parts: Vec<_> = conjuncts
            .iter()
            .map(|conjunct| (conjunct.property(&self.graph_before()), conjunct.iri(&iris), *conjunct))
            .collect();
        parts.sort_unstable_by_key(|(property, iri, _)| {
            (
                *property == fg::CONTAINS_PATTERN,
                iris.key(property.as_str()).to_owned(),
                iris.key(iri.as_str()).to_owned(),
            )
        });
        parts.dedup();
        let iri = iris.derived("concept", &parts.iter().map(|(_, iri, _)| iri.as_str()).collect::<Vec<_>>());
        // Blank nodes named after the concept coincide when two analyses both state it.
        let blank = |role: &str| {
            BlankNode::new_unchecked(format!(
                "c{}{role}",
                iri.as_str().rsplit('/').next().unwrap_or_default()
            ))
        };
        let concept = self.intern(&iri);
        let mut list = self.intern(rdf::NIL);
        for (index, (property, value, conjunct)) in parts.iter().enumerate().rev() {
            match conjunct {
                Conjunct::Pattern(pattern) => self.write_pattern(graph, pattern),
                Conjunct::Class { kind, criterion: Some(values), .. } => {
                    self.write_value_class(graph, *kind, values)
                }
                Conjunct::Class { .. } => {}
            }
            self.describe_id(graph, concept).add(fg::CONJUNCT, value);
            let mut restriction = self.describe(graph, &blank(&format!("r{index}")));
            let restriction = restriction
                .a(owl::RESTRICTION)
                .add(owl::ON_PROPERTY, property)
                .add(owl::HAS_VALUE, value)
                .subject;
            list = self
                .describe(graph, &blank(&format!("l{index}")))
                .link(rdf::FIRST, restriction)
                .link(rdf::REST, list)
                .subject;
        }
        // The parts of songs hold chord patterns too, and no label keeps them out of this concept.
        if conjuncts.iter().all(|conjunct| conjunct.is_harmonic()) {
            list = self.describe(graph, &blank("s")).add(rdf::FIRST, fg::SONG).link(rdf::REST, list).subject;
        }
        let intersection =
            self.describe(graph, &blank("i")).a(owl::CLASS).link(owl::INTERSECTION_OF, list).subject;
        let label = parts.iter().map(|(.., conjunct)| conjunct.to_string()).collect::<Vec<_>>().join(" and ");
        let mut description = self.describe_id(graph, concept);
        description
            .a(fg::CONJUNCTIVE_CONCEPT)
            .a(owl::CLASS)
            .literal(rdfs::LABEL, label)
            .link(owl::EQUIVALENT_CLASS, intersection);
        concept
    }

    /// Defines a concept on a user's word, under a name of theirs, and returns its IRI.
    pub fn name_concept(&mut self, name: &str, conjuncts: &[Conjunct]) -> NamedNode {
        let curation = self.curation();
        let concept = self.write_concept(curation, &conjuncts.iter().collect::<Vec<_>>());
        self.clear(concept, dcterms::TITLE);
        self.describe_id(curation, concept).literal(dcterms::TITLE, name);
        self.graph().iri(concept)
    }
}

//! Reading an archive by the terms of its vocabulary.

use std::ops::Deref;

use oxigraph::model::{LiteralRef, NamedNode, NamedNodeRef, TermRef};

use serde::de::DeserializeOwned;

use super::vocab::{dcterms, fg, rdf, rdfs, skos, xsd};
use super::{Access, Error, Iris, Sought};
use crate::store::{self, Id, Pattern, Quad, View};

/// One state of an archive. It is a [`View`] too.
#[derive(Clone)]
pub struct Graph<'a> {
    view: View<'a>,
    iris: Iris,
    access: Access,
}

impl<'a> Deref for Graph<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl<'a> Graph<'a> {
    pub fn new(view: View<'a>) -> Self {
        Self { iris: Iris::of(&view), view, access: Access::Private }
    }

    /// A view that hides what is withheld.
    pub(super) fn public(view: View<'a>) -> Self {
        Self { access: Access::Public, ..Self::new(view) }
    }

    /// Whether this is what anyone may see.
    pub fn is_public(&self) -> bool {
        self.access == Access::Public
    }

    /// The maker of this archive's IRIs.
    pub fn iris(&self) -> &Iris {
        &self.iris
    }

    /// The IRI of a resource, which unlike its id outlasts this graph.
    pub fn iri(&self, id: Id) -> NamedNode {
        NamedNode::new_unchecked(self.text(id))
    }

    /// The resource with an IRI, or with the part of one that follows the base, however that is percent-encoded.
    pub fn find_resource(&self, key: &str) -> Result<Id, Error> {
        let segments: Vec<_> = key.trim_end_matches('/').split('/').map(Iris::last_segment).collect();
        let usual = self.iris.at(&segments.iter().map(String::as_str).collect::<Vec<_>>());
        let as_written = [key.to_owned(), format!("{}{key}", self.iris.base())].map(NamedNode::new_unchecked);
        let is_known = |&id: &Id| self.has(Pattern::ANY.subject(id)) || self.has(Pattern::ANY.graph(id));
        let mut candidates = [usual].into_iter().chain(as_written).map(|iri| self.id(&iri));
        candidates.find(is_known).ok_or_else(|| Error::not_found(Sought::Resource, key))
    }

    /// The values of a property.
    pub fn values(&self, subject: Id, property: NamedNodeRef<'_>) -> impl Iterator<Item = Id> + use<'a> {
        self.objects(subject, self.id(property))
    }

    /// The things that have a value of a property.
    pub fn having(&self, property: NamedNodeRef<'_>, value: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.subjects(self.id(property), value)
    }

    /// Each subject and value of a property.
    pub fn pairs(&self, property: NamedNodeRef<'_>) -> impl Iterator<Item = (Id, Id)> + use<'a> {
        self.links(self.id(property))
    }

    /// The same, for a property that has its id already.
    pub fn links(&self, property: Id) -> impl Iterator<Item = (Id, Id)> + use<'a> {
        self.triples(Pattern::ANY.predicate(property)).map(|quad| (quad.subject, quad.object))
    }

    /// The first value of a property.
    pub fn value(&self, subject: Id, property: NamedNodeRef<'_>) -> Option<Id> {
        self.values(subject, property).next()
    }

    /// The quads about something that state, as against those that infer.
    pub(super) fn statements(&self, subject: Id) -> impl Iterator<Item = Quad> + use<'a> {
        let inferred = self.id(&self.iris.inferred());
        self.quads(Pattern::ANY.subject(subject)).filter(move |quad| quad.graph != inferred)
    }

    /// The quads that have something as their subject or their object.
    pub(super) fn mentions(&self, thing: Id) -> impl Iterator<Item = Quad> + use<'a> {
        self.quads(Pattern::ANY.subject(thing)).chain(self.quads(Pattern::ANY.object(thing)))
    }

    /// What is kept beside the triples under a name, as JSON.
    pub(super) fn recalled<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        self.blob(name).map(from_json).transpose()
    }

    /// The members of a class.
    pub fn instances(&self, class: NamedNodeRef<'_>) -> impl Iterator<Item = Id> + use<'a> {
        self.having(rdf::TYPE, self.id(class))
    }

    /// Whether something is a member of a class.
    pub fn is_a(&self, subject: Id, class: NamedNodeRef<'_>) -> bool {
        self.states(subject, rdf::TYPE, class)
    }

    /// Whether any graph holds a triple.
    pub fn states<'t>(&self, subject: Id, property: NamedNodeRef<'_>, value: impl Into<TermRef<'t>>) -> bool {
        self.has(Pattern::ANY.subject(subject).predicate(self.id(property)).object(self.id(value)))
    }

    /// Whether a property of something is `true`.
    pub fn flag(&self, subject: Id, property: NamedNodeRef<'_>) -> bool {
        self.states(subject, property, truth())
    }

    /// The text of a property. Of several, the one without a language is taken, and then the first.
    pub fn string(&self, subject: Id, property: NamedNodeRef<'_>) -> Option<&'a str> {
        self.values(subject, property).map(|value| self.ranked(value)).min().map(|(_, text)| text)
    }

    /// The text of a property, parsed.
    pub fn parsed<T: std::str::FromStr>(&self, subject: Id, property: NamedNodeRef<'_>) -> Option<T> {
        self.string(subject, property)?.parse().ok()
    }

    /// A value's language and text, which order the values of a property by preference.
    pub(super) fn ranked(&self, value: Id) -> (Option<&'a str>, &'a str) {
        match self.term(value) {
            TermRef::Literal(literal) => (literal.language(), literal.value()),
            _ => (None, self.text(value)),
        }
    }

    /// A value as a person would write it: a literal's text, or a resource's [name](Self::name).
    pub fn show(&self, value: Id) -> &'a str {
        if self.term(value).is_literal() { self.text(value) } else { self.name(value) }
    }

    /// What to call a resource where its place in a hierarchy is plain or does not matter.
    pub fn short_name(&self, subject: Id) -> &'a str {
        self.string(subject, skos::PREF_LABEL).unwrap_or_else(|| self.name(subject))
    }

    /// What to call a resource: a label's whole path, a title, or failing all else its IRI.
    pub fn name(&self, subject: Id) -> &'a str {
        let properties = [fg::PATH, skos::PREF_LABEL, rdfs::LABEL, dcterms::TITLE, dcterms::IDENTIFIER];
        properties
            .into_iter()
            .find_map(|property| self.string(subject, property))
            .unwrap_or_else(|| self.text(subject))
    }
}

/// The literal `true`.
pub(super) fn truth() -> LiteralRef<'static> {
    LiteralRef::new_typed_literal("true", xsd::BOOLEAN)
}

/// Reads a blob that [`to_json`] made.
pub(super) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    Ok(serde_json::from_slice(bytes).map_err(|error| store::Error::Damaged(error.to_string()))?)
}

pub(super) fn to_json(value: &impl serde::Serialize) -> Result<String, Error> {
    Ok(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

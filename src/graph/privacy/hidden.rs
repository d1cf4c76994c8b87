//! The terms that a public view hides. They are worked out when the archive changes, so that no reader waits.

use crate::graph::vocab::{dcterms, fg, prov, rdf};
use crate::graph::{Edit, Graph};
use crate::store::{Id, IdSet, Pattern, reachable};

pub(super) const BLOB: &str = "hidden";

impl Graph<'_> {
    pub(super) fn hidden_set(&self) -> IdSet {
        match self.blob(BLOB) {
            Some(bytes) => bytes.as_chunks().0.iter().copied().map(Id::from_bytes).collect(),
            None => self.hidden_with(self.secrets_of_earlier_format()),
        }
    }

    pub(in crate::graph) fn is_hidden_set_current(&self) -> bool {
        self.blob(BLOB).is_none() || self.hidden_set().iter().eq(self.hidden_with([]).iter())
    }

    /// What is restricted and some further secrets, with all that would give any of them away.
    fn hidden_with(&self, secrets: impl IntoIterator<Item = Id>) -> IdSet {
        let mut secrets: Vec<_> = self.restricted().chain(secrets).collect();
        let is_secret: IdSet = secrets.iter().copied().collect();
        let analyses: IdSet = self.instances(fg::ANALYSIS).filter(|&it| is_secret.contains(it)).collect();
        secrets.extend(self.stated_only_in(&analyses));
        for collection in self.instances(fg::COLLECTION).filter(|&it| is_secret.contains(it)) {
            let columns =
                Pattern::ANY.predicate(self.id(rdf::TYPE)).object(self.id(fg::COLUMN)).graph(collection);
            secrets.extend(self.quads(columns).map(|quad| quad.subject));
            secrets.extend(self.values(collection, prov::WAS_GENERATED_BY));
        }
        secrets.extend(self.value_classes_within(&is_secret));
        if !is_secret.is_empty() {
            secrets.extend(self.terms_of_secret_schemes(&is_secret));
        }
        self.with_dependants(secrets).into_iter().collect()
    }

    /// Some things, and all that is part of one or said about one.
    pub(in crate::graph) fn with_dependants(&self, things: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let links = [
            fg::OF_SONG,
            fg::ABOUT,
            fg::PROPERTY,
            fg::SUGGESTS,
            fg::LABEL,
            fg::CONJUNCT,
            fg::CONCEPT,
            dcterms::IS_REPLACED_BY,
        ];
        let links = links.map(|property| self.id(property));
        reachable(things, |thing| links.into_iter().flat_map(move |link| self.subjects(link, thing)))
    }

    /// The rules, concepts and patterns that no graph describes but these. What is inferred would still name them.
    fn stated_only_in(&self, graphs: &IdSet) -> Vec<Id> {
        let predicates: IdSet = graphs.iter().flat_map(|graph| self.predicates(Some(graph))).collect();
        let quads = predicates.iter().flat_map(|predicate| self.quads(Pattern::ANY.predicate(predicate)));
        let subjects: IdSet =
            quads.filter(|quad| graphs.contains(quad.graph)).map(|quad| quad.subject).collect();
        let inferred = self.id(&self.iris().inferred());
        let is_only_there = |&subject: &Id| {
            self.quads(Pattern::ANY.subject(subject))
                .all(|quad| quad.graph == inferred || graphs.contains(quad.graph))
        };
        subjects.iter().filter(is_only_there).collect()
    }
}

impl Edit<'_> {
    pub(super) fn refresh_hidden_set(&mut self) {
        let bytes: Vec<_> = self.graph().hidden_with([]).iter().flat_map(Id::to_bytes).collect();
        self.set_blob(BLOB, Some(&bytes));
    }
}

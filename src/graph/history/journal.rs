//! What an edit has done so far, from which its step is written.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::sources::Renaming;
use crate::graph::{Graph, Iris};
use crate::intake::Digest;
use crate::store::{Changes, Id, IdSet, Quad};

/// How many of the things that a step concerned are named.
const MOST_NAMED: usize = 3;

#[derive(Default)]
pub(in crate::graph) struct Journal {
    /// The quads that came and went, but for those that are inferred.
    pub(super) changes: Changes,
    /// What each recorded blob held before.
    pub(super) blobs: BTreeMap<String, Option<String>>,
    pub(super) renamings: Vec<Renaming>,
    pub(super) former_base: Option<String>,
    /// The terms that are new only in name.
    pub(super) moved: IdSet,
    pub(super) mentioned: Vec<Id>,
    pub(super) erasure: Option<Erasure>,
    pub(super) is_taking_back: bool,
}

/// What is to be erased. Things are given by their keys: their IRIs without the base.
#[derive(Default)]
pub(in crate::graph) struct Erasure {
    pub(super) keys: FxHashSet<String>,
    /// The labels that went with them. Another song of the history may still need one.
    pub(super) labels: FxHashSet<String>,
    /// The content and the places of the songs, by which one is known that left and came back under another id.
    pub(super) origins: FxHashSet<Digest>,
    /// Collections and RDF files, by name.
    pub(super) collections: Vec<String>,
}

impl Journal {
    pub(in crate::graph) fn note(&mut self, graph: &Graph<'_>, changes: &Changes) {
        let derived = [graph.iris().inferred(), graph.iris().ontology()].map(|iri| graph.id(&iri));
        let is_stated = |quad: &&Quad| !derived.contains(&quad.graph);
        self.changes.added.extend(changes.added.iter().filter(is_stated));
        self.changes.removed.extend(changes.removed.iter().filter(is_stated));
    }

    /// Names something that the edit concerns.
    pub(in crate::graph) fn mention(&mut self, thing: Id) {
        if self.mentioned.len() < MOST_NAMED && !self.mentioned.contains(&thing) {
            self.mentioned.push(thing);
        }
    }

    pub(in crate::graph) fn note_rebase(&mut self, former: &Iris, terms: &FxHashMap<Id, Id>) {
        self.former_base.get_or_insert_with(|| former.base().to_owned());
        self.moved.extend(terms.values().copied());
        for quad in self.changes.added.iter_mut().chain(&mut self.changes.removed) {
            *quad = quad.with_terms(terms);
        }
    }

    /// Makes the edit final, and has all that it removes taken out of the history too.
    pub(in crate::graph) fn erase_what_goes(&mut self) -> &mut Erasure {
        self.erasure.get_or_insert_default()
    }

    /// The same, with all that the history holds of a collection or RDF file.
    pub(in crate::graph) fn erase_collection(&mut self, name: &str) {
        self.erase_what_goes().collections.push(name.to_owned());
    }
}

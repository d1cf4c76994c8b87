//! SPARQL Update as a curator's act.

use std::collections::BTreeMap;

use super::Signature;
use crate::archive::vocab::{fg, rdf};
use crate::archive::{Edit, Error};
use crate::store::{IdSet, Quad, sparql};

impl Edit<'_> {
    /// Runs an update, and returns how many stated quads it added and removed.
    ///
    /// Triples inserted without `GRAPH` go to the curation graph. Deleting what a catalogue said of a song
    /// becomes a decision, so that the next import does not bring it back. Inferences cannot be changed
    /// but through their premises.
    pub fn update(&mut self, update: spargebra::Update, by: &Signature) -> Result<(usize, usize), Error> {
        let curation = self.iris().curation();
        sparql::update(self, &spareval::QueryEvaluator::new(), update, curation.as_ref())?;

        let iris = self.iris().clone();
        let derived = [iris.inferred(), iris.ontology()].map(|iri| self.intern(&iri));
        let changes = self.changes();
        let stated = |quads: &[Quad]| {
            quads.iter().filter(|quad| !derived.contains(&quad.graph)).copied().collect::<Vec<_>>()
        };
        let (added, removed) = (stated(&changes.added), stated(&changes.removed));
        self.record_deletions(&added, &removed, by);
        Ok((added.len(), removed.len()))
    }

    fn record_deletions(&mut self, added: &[Quad], removed: &[Quad], by: &Signature) {
        let graph = self.graph();
        let collections: IdSet = graph.instances(fg::COLLECTION).collect();
        let (type_property, song) = (graph.id(rdf::TYPE), graph.id(fg::SONG));
        let is_stated_song =
            |subject| graph.stated(subject, type_property).iter().any(|quad| quad.object == song);
        let was_song = |quad: &&Quad| {
            (quad.predicate, quad.object) == (type_property, song) && collections.contains(quad.graph)
        };
        let gone: Vec<_> = removed
            .iter()
            .filter(was_song)
            .map(|quad| quad.subject)
            .filter(|&song| !is_stated_song(song))
            .collect();
        let structural = [type_property, graph.id(fg::IN_COLLECTION)];

        let mut taken_over = BTreeMap::<_, Vec<Quad>>::new();
        for quad in removed
            .iter()
            .filter(|quad| collections.contains(quad.graph) && !structural.contains(&quad.predicate))
        {
            if is_stated_song(quad.subject) {
                taken_over.entry((quad.subject, quad.predicate)).or_default().push(*quad);
            }
        }
        let added: rustc_hash::FxHashSet<_> = added.iter().collect();
        for ((song, property), mut replaced) in taken_over {
            let now = self.graph_before().stated(song, property);
            replaced.extend(now.iter().filter(|quad| !added.contains(quad)));
            let values: Vec<_> = now.iter().map(|quad| quad.object).collect();
            self.decide_instead_of(&replaced, song, property, &values, by);
        }
        self.remove_songs(gone);
    }
}

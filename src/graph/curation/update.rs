//! SPARQL Update and the Graph Store Protocol as a curator's acts.

use std::collections::BTreeMap;
use std::io::Read;

use oxigraph::io::RdfFormat;
use oxigraph::model::{NamedNode, NamedNodeRef};
use spargebra::GraphUpdateOperation;
use spargebra::term::NamedNodePattern;

use super::Signature;
use crate::graph::vocab::{dcterms, fg, prov, rdf};
use crate::graph::{Edit, Error};
use crate::store::{Changes, Id, IdSet, Quad, sparql};

/// Whether an update deletes a property by name, as against along with whatever else there is.
fn deletes_by_name(update: &spargebra::Update, property: NamedNodeRef<'_>) -> bool {
    update.operations.iter().any(|operation| match operation {
        GraphUpdateOperation::DeleteData { data } => data.iter().any(|quad| quad.predicate == property),
        GraphUpdateOperation::DeleteInsert { delete, .. } => delete
            .iter()
            .any(|quad| matches!(&quad.predicate, NamedNodePattern::NamedNode(it) if *it == property)),
        _ => false,
    })
}

impl Edit<'_> {
    /// Runs an update, and returns how many stated quads it added and removed.
    ///
    /// Triples inserted without `GRAPH` go to the curation graph. Deleting what a catalogue said of a song
    /// becomes a decision, so that the next import does not bring it back. Inferences cannot be changed
    /// but through their premises. Only an update that deletes `fg:access` by name can release a song.
    pub fn update(&mut self, update: spargebra::Update, by: &Signature) -> Result<(usize, usize), Error> {
        let named =
            [fg::ACCESS, fg::RESTRICTED].into_iter().filter(|&property| deletes_by_name(&update, property));
        let named: Vec<_> = named.map(|property| self.intern(property)).collect();
        let curation = self.iris().curation();
        sparql::update(self, &spareval::QueryEvaluator::new(), update, curation.as_ref())?;

        let changes = self.stated_changes();
        for quad in changes.removed.iter().filter(|quad| named.contains(&quad.predicate)) {
            if self.graph_before().is_a(quad.subject, fg::SONG) {
                self.watch.consent_to(quad.subject);
            }
        }
        self.follow_up(&changes, by)?;
        Ok((changes.added.len(), changes.removed.len()))
    }

    /// Adds a document's triples to a graph, in place of what it held if `replace` is set, with all that follows
    /// from an [update](Self::update).
    pub fn put_graph(
        &mut self,
        input: impl Read + Send,
        format: RdfFormat,
        graph: &NamedNode,
        replace: bool,
        by: &Signature,
    ) -> Result<(), Error> {
        self.load_graph(input, format, graph, replace)?;
        let changes = self.stated_changes();
        self.follow_up(&changes, by)
    }

    /// Empties a graph, likewise.
    pub fn drop_graph(&mut self, graph: &NamedNode, by: &Signature) -> Result<(), Error> {
        self.put_graph(std::io::empty(), RdfFormat::NTriples, graph, true, by)
    }

    fn stated_changes(&mut self) -> Changes {
        let iris = self.iris().clone();
        let derived = [iris.inferred(), iris.ontology()].map(|iri| self.intern(&iri));
        let stated =
            |quads: &[Quad]| quads.iter().filter(|quad| !derived.contains(&quad.graph)).copied().collect();
        let changes = self.changes();
        Changes { added: stated(&changes.added), removed: stated(&changes.removed) }.net()
    }

    /// Keeps songs, decisions and private columns whole after their triples were changed directly.
    fn follow_up(&mut self, changes: &Changes, by: &Signature) -> Result<(), Error> {
        self.finish_removals(changes)?;
        self.lift_deleted_decisions(&changes.removed);
        self.record_deletions(&changes.added, &changes.removed, by);
        self.part_unmerged_labels(&changes.removed)?;
        self.keep_corrections_private(&changes.added)
    }

    /// Removes the rest of each song that is no longer said to be one, and remembers what was withheld.
    fn finish_removals(&mut self, changes: &Changes) -> Result<(), Error> {
        let graph = self.graph();
        let [of_type, song, column] = [rdf::TYPE, fg::SONG, fg::COLUMN].map(|term| graph.id(term));
        let is_still = |thing, class| graph.stated(thing, of_type).iter().any(|quad| quad.object == class);
        let ceased = |class| {
            let typings =
                changes.removed.iter().filter(move |quad| (quad.predicate, quad.object) == (of_type, class));
            typings.map(|quad| quad.subject).filter(move |&thing| !is_still(thing, class)).collect::<IdSet>()
        };
        let (songs, mut columns) = (ceased(song), ceased(column));
        columns = columns.iter().filter(|&column| self.watch.was_restricted(column)).collect();

        // They leave as they would by any other way, and that reads their triples.
        let is_theirs = |quad: &&Quad| songs.contains(quad.subject) || columns.contains(quad.subject);
        let is_collections =
            |quad: &&Quad| self.iris().is_below("collection", self.graph_before().text(quad.subject));
        let theirs: Vec<_> = changes.removed.iter().filter(is_theirs).copied().collect();
        let collections: Vec<_> =
            changes.removed.iter().filter(|_| !songs.is_empty()).filter(is_collections).copied().collect();
        for &quad in theirs.iter().chain(&collections) {
            self.insert(quad);
        }
        self.drop_songs(&songs)?;
        self.apply();
        for quad in collections {
            self.remove(quad);
        }
        for column in columns.iter() {
            self.drop_column_unless_used(column);
        }
        Ok(())
    }

    /// Brings back what the sources said, wherever a decision went together with the values that it gave.
    fn lift_deleted_decisions(&mut self, removed: &[Quad]) {
        let graph = self.graph();
        let [about, property, replaced, replaced_in, revision] =
            [fg::ABOUT, fg::PROPERTY, fg::REPLACED, fg::REPLACED_IN, prov::WAS_REVISION_OF]
                .map(|it| graph.id(it));
        let mut removed = removed.to_vec();
        removed.sort_unstable();
        let mut restored = Vec::new();
        for decision in removed.chunk_by(|a, b| a.subject == b.subject) {
            let values = |wanted: Id| {
                decision.iter().filter(move |quad| quad.predicate == wanted).map(|quad| quad.object)
            };
            let [subject, property, home, earlier] =
                [about, property, replaced_in, revision].map(|it| values(it).next());
            if let (Some(subject), Some(property), Some(home), None) = (subject, property, home, earlier)
                && graph.stated(subject, property).is_empty()
                && graph.statements(subject).next().is_some()
            {
                restored.extend(values(replaced).map(|value| Quad::new(subject, property, value, home)));
            }
        }
        for quad in restored {
            self.insert(quad);
        }
    }

    /// Gives songs their own labels back, wherever a merge was deleted.
    fn part_unmerged_labels(&mut self, removed: &[Quad]) -> Result<(), Error> {
        let graph = self.graph();
        let replaced_by = graph.id(dcterms::IS_REPLACED_BY);
        let merges = removed.iter().filter(|quad| quad.predicate == replaced_by);
        let uses = merges
            .filter_map(|merge| Some(graph.uses_of(graph.kind_of(merge.object)?, merge.object)))
            .flatten();
        let song = |quad: Quad| graph.value(quad.subject, fg::ABOUT).unwrap_or(quad.subject);
        let songs: IdSet = uses.map(song).filter(|&it| !graph.homes_of(it).is_empty()).collect();
        self.write_again(&songs)
    }

    /// Moves what was just said in a field that a collection keeps private to its column.
    fn keep_corrections_private(&mut self, added: &[Quad]) -> Result<(), Error> {
        let graph = self.graph();
        let mut moves = BTreeMap::new();
        let has_stand_in = |&(_, property): &(_, Id)| graph.having(fg::STANDS_FOR, property).next().is_some();
        for (field, property) in graph.fields().into_iter().filter(has_stand_in) {
            let songs = added.iter().filter(|quad| quad.predicate == property).map(|quad| quad.subject);
            let collections: IdSet = songs.filter_map(|song| graph.value(song, fg::IN_COLLECTION)).collect();
            for collection in collections.iter() {
                if let Some(column) = graph.column_in_place_of(graph.name(collection), field)? {
                    moves.insert((collection, field), graph.id(&column));
                }
            }
        }
        for ((collection, field), column) in moves {
            self.withdraw_to_column(collection, field, column);
        }
        Ok(())
    }

    fn record_deletions(&mut self, added: &[Quad], removed: &[Quad], by: &Signature) {
        let graph = self.graph();
        let collections: IdSet = graph.instances(fg::COLLECTION).collect();
        let (type_property, song) = (graph.id(rdf::TYPE), graph.id(fg::SONG));
        let is_stated_song =
            |subject| graph.stated(subject, type_property).iter().any(|quad| quad.object == song);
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
    }
}

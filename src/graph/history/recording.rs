//! Writing an edit's step from its journal.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::reversal::Reversal;
use super::{Act, Journal, STEPS, State, Step, Tally, reversal_blob};
use crate::graph::provenance::now;
use crate::graph::sources::Renaming;
use crate::graph::state::to_json;
use crate::graph::vocab::{fg, prov, skos};
use crate::graph::{Edit, Error, Graph};
use crate::store::{Changes, Id, IdSet, Pattern, Quad, reachable};

/// How many quads had come and gone at some point of an edit.
pub(in crate::graph) struct Position {
    added: usize,
    removed: usize,
}

impl Edit<'_> {
    /// Whether the edit brought something into being.
    pub(in crate::graph) fn has_made(&self, thing: Id) -> bool {
        self.is_new(thing) && !self.journal.moved.contains(thing)
    }

    /// Keeps a text beside the triples, or drops it, in a way that the history can take back.
    pub(in crate::graph) fn set_recorded_blob(&mut self, name: &str, text: Option<&str>) {
        let before = self.before_batch().blob(name);
        if before != text.map(str::as_bytes) {
            let before = before.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            self.journal.blobs.entry(name.to_owned()).or_insert(before);
            self.set_blob(name, text.map(str::as_bytes));
        }
    }

    /// Applies the batch, and marks the place.
    pub(in crate::graph) fn position(&mut self) -> Position {
        let changes = self.changes();
        Position { added: changes.added.len(), removed: changes.removed.len() }
    }

    /// Applies the batch, and gives the quads that came and went since a place.
    pub(in crate::graph) fn changes_since(&mut self, start: &Position) -> (&[Quad], &[Quad]) {
        let changes = self.changes();
        (&changes.added[start.added..], &changes.removed[start.removed..])
    }

    /// Records what happened since `start` as these renamings, and not quad by quad. Two songs that change places
    /// can then still be told apart.
    pub(in crate::graph) fn record_renamings(
        &mut self,
        start: Position,
        renamings: &[Renaming],
        terms: &FxHashMap<Id, Id>,
    ) {
        let (added, removed) = self.changes_since(&start);
        let opposite = Changes { added: removed.to_vec(), removed: added.to_vec() };
        let mut journal = take(&mut self.journal);
        journal.note(&self.graph_before(), &opposite);
        journal.renamings.extend_from_slice(renamings);
        journal.moved.extend(terms.values().copied());
        self.journal = journal;
    }

    /// Writes the edit's step, if it changed what sources or curators say.
    pub(in crate::graph) fn write_history(&mut self, act: &Act) -> Result<(), Error> {
        self.take_changes();
        let mut journal = take(&mut self.journal);
        if journal.is_taking_back {
            return Ok(());
        }
        let changes = take(&mut journal.changes).net();
        let songs = self.tally(&journal, &changes);
        let (reversal, state) = match journal.erasure.take() {
            Some(erasure) => {
                self.erase_from_history(erasure, &changes.removed)?;
                journal.mentioned.clear();
                (Reversal::default(), State::Final)
            }
            None => (self.reversal(&mut journal, changes), State::Standing),
        };
        if state == State::Standing && reversal.is_empty() {
            return Ok(());
        }
        let graph = self.graph();
        let number =
            graph.last_blob(STEPS).and_then(|name| name[STEPS.len()..].parse().ok()).unwrap_or(0) + 1;
        let about =
            journal.mentioned.iter().map(|&thing| graph.iris().key(graph.text(thing)).to_owned()).collect();
        let (time, author, action) = (now().value().to_owned(), act.author.clone(), act.action.clone());
        self.set_blob(&reversal_blob(number), Some(to_json(&reversal)?.as_bytes()));
        self.put_step(&Step { number, time, author, action, about, songs: Some(songs), state })
    }

    fn tally(&self, journal: &Journal, changes: &Changes) -> Tally {
        let graph = self.graph_before();
        let in_collection = graph.id(fg::IN_COLLECTION);
        let members = |quads: &[Quad]| -> IdSet {
            quads.iter().filter(|quad| quad.predicate == in_collection).map(|quad| quad.subject).collect()
        };
        let (added, removed) = (members(&changes.added), members(&changes.removed));
        let renamed = journal.renamings.iter().map(|it| graph.song_node(&it.collection, &it.new));
        let touched: IdSet = changes.iter().map(|quad| quad.subject).chain(renamed).collect();
        let is_changed = |&thing: &Id| {
            !added.contains(thing) && graph.has(Pattern::ANY.subject(thing).predicate(in_collection))
        };
        Tally {
            added: added.iter().count(),
            changed: touched.iter().filter(is_changed).count(),
            removed: removed.iter().count(),
        }
    }

    /// What takes the edit back. It is empty if the edit only made analyses, and what follows from them.
    fn reversal(&self, journal: &mut Journal, mut changes: Changes) -> Reversal {
        let graph = self.graph_before();
        let iris = graph.iris();
        let graphs: IdSet = changes.iter().map(|quad| quad.graph).collect();
        let analyses: IdSet = graphs.iter().filter(|&it| iris.is_below("analysis", graph.text(it))).collect();
        let [schemes, curation] = [iris.schemes(), iris.curation()].map(|iri| graph.id(&iri));
        // These say when their graph was last written, which taking a step back changes anew.
        let stamps = [schemes, curation]
            .into_iter()
            .flat_map(|it| graph.values(it, prov::WAS_GENERATED_BY).chain([it]));
        let stamps: IdSet = stamps.collect();
        let archive = graph.id(fg::ARCHIVE);
        let is_recorded = |quad: &Quad| {
            !analyses.contains(quad.graph) && !stamps.contains(quad.subject) && quad.object != archive
        };
        changes.added.retain(is_recorded);
        changes.removed.retain(is_recorded);
        let has_other_changes =
            !journal.blobs.is_empty() || !journal.renamings.is_empty() || journal.former_base.is_some();
        let is_consequence = |quad: &Quad| {
            quad.graph == schemes
                && (quad.predicate == graph.id(fg::RESTRICTED) || !graph.is_minted(quad.subject))
        };
        if !has_other_changes && changes.iter().all(is_consequence) {
            return Reversal::default();
        }

        let is_made = |thing| self.is_new(thing) && !journal.moved.contains(thing);
        let (mut made, mut added) = (IdSet::default(), Vec::new());
        for quad in changes.added {
            match is_made(quad.subject) {
                // A label goes by itself once nothing mentions it.
                true if quad.graph == schemes => {}
                true => _ = made.insert(quad.subject),
                false => added.push(quad),
            }
        }
        let labels = graph.labels_needed_by(&changes.removed, &added);
        let term = |id| graph.term(id).to_string();
        Reversal {
            base: iris.base().to_owned(),
            made: made.iter().map(term).collect(),
            analyses: analyses.iter().filter(|&it| is_made(it)).map(term).collect(),
            added: added.iter().map(|quad| quad.ids().map(term)).collect(),
            removed: changes.removed.iter().chain(&labels).map(|quad| quad.ids().map(term)).collect(),
            blobs: take(&mut journal.blobs),
            renamings: take(&mut journal.renamings),
            former_base: journal.former_base.take(),
        }
    }
}

impl Graph<'_> {
    /// What described the labels in some removed quads before the edit. By the time that those quads come back, an
    /// analysis or an erasure may have taken away the last mention of a label, and so the label.
    fn labels_needed_by(&self, removed: &[Quad], added: &[Quad]) -> Vec<Quad> {
        let schemes = self.id(&self.iris().schemes());
        let added: rustc_hash::FxHashSet<_> = added.iter().filter(|quad| quad.graph == schemes).collect();
        let description = |label| self.quads(Pattern::ANY.subject(label).graph(schemes));
        let (broader, former_song) = (self.id(skos::BROADER), self.id(fg::FORMER_SONG));
        let objects: IdSet = removed.iter().map(|quad| quad.object).collect();
        let parents =
            |label| description(label).filter(|quad| quad.predicate == broader).map(|quad| quad.object);
        let labels = reachable(objects.iter().filter(|&object| object != schemes), parents);
        labels
            .into_iter()
            .flat_map(description)
            .filter(|quad| quad.predicate != former_song && !added.contains(quad))
            .collect()
    }
}

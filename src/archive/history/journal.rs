//! What an edit has done so far, from which its step is written.

use std::collections::BTreeMap;
use std::mem::take;

use rustc_hash::FxHashMap;

use super::erasure::Erasure;
use super::reversal::Reversal;
use super::{Act, STEPS, State, Step, Tally, reversal_blob};
use crate::archive::graph::to_json;
use crate::archive::provenance::now;
use crate::archive::sources::Renaming;
use crate::archive::vocab::{fg, prov, skos};
use crate::archive::{Edit, Error, Graph, Iris};
use crate::store::{Changes, Id, IdSet, Pattern, Quad, reachable};

/// How many of the things that a step concerned are named.
const MOST_NAMED: usize = 3;

#[derive(Default)]
pub(in crate::archive) struct Journal {
    /// The quads that came and went, but for those that are inferred.
    changes: Changes,
    /// What each recorded blob held before.
    blobs: BTreeMap<String, Option<String>>,
    renamings: Vec<Renaming>,
    former_base: Option<String>,
    /// The terms that are new only in name.
    moved: IdSet,
    mentioned: Vec<Id>,
    erasure: Option<Erasure>,
    pub(super) is_taking_back: bool,
}

/// How many quads had come and gone at some point of an edit.
pub(in crate::archive) struct Position {
    added: usize,
    removed: usize,
}

impl Journal {
    pub(in crate::archive) fn note(&mut self, graph: &Graph<'_>, changes: &Changes) {
        let derived = [graph.iris().inferred(), graph.iris().ontology()].map(|iri| graph.id(&iri));
        let is_stated = |quad: &&Quad| !derived.contains(&quad.graph);
        self.changes.added.extend(changes.added.iter().filter(is_stated));
        self.changes.removed.extend(changes.removed.iter().filter(is_stated));
    }

    /// Names something that the edit concerns.
    pub(in crate::archive) fn mention(&mut self, thing: Id) {
        if self.mentioned.len() < MOST_NAMED && !self.mentioned.contains(&thing) {
            self.mentioned.push(thing);
        }
    }

    /// Whether the edit brought something into being.
    pub(in crate::archive) fn has_made(&self, edit: &Edit<'_>, thing: Id) -> bool {
        edit.is_new(thing) && !self.moved.contains(thing)
    }

    pub(in crate::archive) fn note_rebase(&mut self, former: &Iris, terms: &FxHashMap<Id, Id>) {
        self.former_base.get_or_insert_with(|| former.base().to_owned());
        self.moved.extend(terms.values().copied());
        for quad in self.changes.added.iter_mut().chain(&mut self.changes.removed) {
            *quad = quad.with_terms(terms);
        }
    }

    /// Makes the edit final, and has all that it removes taken out of the history too.
    pub(in crate::archive) fn erase_what_goes(&mut self) -> &mut Erasure {
        self.erasure.get_or_insert_default()
    }

    /// The same, with all that the history holds of a collection or RDF file.
    pub(in crate::archive) fn erase_collection(&mut self, name: &str) {
        self.erase_what_goes().collections.push(name.to_owned());
    }
}

impl Edit<'_> {
    /// Keeps a text beside the triples, or drops it, in a way that the history can take back.
    pub(in crate::archive) fn set_recorded_blob(&mut self, name: &str, text: Option<&str>) {
        let before = self.before_batch().blob(name);
        if before != text.map(str::as_bytes) {
            let before = before.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            self.journal.blobs.entry(name.to_owned()).or_insert(before);
            self.set_blob(name, text.map(str::as_bytes));
        }
    }

    /// Applies the batch, and marks the place.
    pub(in crate::archive) fn position(&mut self) -> Position {
        let changes = self.changes();
        Position { added: changes.added.len(), removed: changes.removed.len() }
    }

    /// Applies the batch, and gives the quads that came and went since a place.
    pub(in crate::archive) fn changes_since(&mut self, start: &Position) -> (&[Quad], &[Quad]) {
        let changes = self.changes();
        (&changes.added[start.added..], &changes.removed[start.removed..])
    }

    /// Records what happened since `start` as these renamings, and not quad by quad. Two songs that change places
    /// can then still be told apart.
    pub(in crate::archive) fn record_renamings(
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
    pub(in crate::archive) fn write_history(&mut self, act: &Act) -> Result<(), Error> {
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

        let (mut made, mut added) = (IdSet::default(), Vec::new());
        for quad in changes.added {
            match journal.has_made(self, quad.subject) {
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
            analyses: analyses.iter().filter(|&it| journal.has_made(self, it)).map(term).collect(),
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

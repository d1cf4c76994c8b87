//! What is noted during an edit, for the [check](super::check) at its end.

use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::graph::vocab::{fg, rdf};
use crate::store::{Changes, Id, IdSet, Pattern, Quad};

/// What the check needs to know of an edit.
#[derive(Default)]
pub(in crate::graph) struct Watch {
    /// What was restricted when it began.
    pub(super) restricted: IdSet,
    /// The private columns that stood for a field then: each one's name, and the statement that it did.
    pub(super) stand_ins: Vec<(String, Quad)>,
    /// What someone has said may be released.
    pub(super) consented: IdSet,
    pub(super) has_consent_to_all: bool,
    /// The old and new IRIs of the things that it renamed.
    pub(super) renamed: IdSet,
    /// What stopped being a song, if only for a moment.
    pub(super) dropped: IdSet,
    /// Each song that lost a label, with that label.
    pub(super) departures: Vec<(Id, Id)>,
    /// The `fg:standsFor` statements that it added.
    pub(super) withdrawals: Vec<Quad>,
    pub(super) upheld: Vec<Id>,
}

impl Watch {
    pub(in crate::graph) fn of(graph: &Graph<'_>) -> Self {
        let stand_ins = graph.quads(Pattern::ANY.predicate(graph.id(fg::STANDS_FOR)));
        let stand_ins = stand_ins.map(|quad| (graph.name(quad.subject).to_owned(), quad)).collect();
        Self { restricted: graph.restricted().collect(), stand_ins, ..Self::default() }
    }

    pub(in crate::graph) fn was_restricted(&self, thing: Id) -> bool {
        self.restricted.contains(thing)
    }

    /// Lets the edit release something.
    pub(in crate::graph) fn consent_to(&mut self, thing: Id) {
        self.consented.insert(thing);
    }

    /// Lets the edit release anything.
    pub(in crate::graph) fn consent_to_all(&mut self) {
        self.has_consent_to_all = true;
    }

    /// Notes that a song stays withheld although the edit left it open.
    pub(in crate::graph) fn report_upheld(&mut self, song: Id) {
        self.upheld.push(song);
    }

    /// Counts a song as having been withheld, since its content was.
    pub(in crate::graph) fn count_as_restricted(&mut self, song: Id) {
        self.restricted.insert(song);
    }

    /// Follows things to their new IRIs. Their restrictions move with them, which releases nothing.
    pub(in crate::graph) fn follow(&mut self, moves: &FxHashMap<Id, Id>) {
        self.restricted = self.restricted.iter().map(|thing| *moves.get(&thing).unwrap_or(&thing)).collect();
        self.renamed.extend(moves.iter().flat_map(|(&old, &new)| [old, new]));
        self.consented.extend(moves.iter().flat_map(|(&old, &new)| [old, new]));
    }

    pub(in crate::graph) fn note(&mut self, graph: &Graph<'_>, changes: &Changes) {
        let implied = graph.implied_properties();
        let departures = changes.removed.iter().filter(|quad| implied.contains(&quad.predicate));
        self.departures.extend(departures.map(|quad| (quad.subject, quad.object)));
        let being_a_song = (graph.id(rdf::TYPE), graph.id(fg::SONG));
        let dropped = changes.removed.iter().filter(|quad| (quad.predicate, quad.object) == being_a_song);
        self.dropped.extend(dropped.map(|quad| quad.subject));
        let stands_for = graph.id(fg::STANDS_FOR);
        let withdrawals = changes.added.iter().filter(|quad| quad.predicate == stands_for);
        self.withdrawals.extend(withdrawals.filter(|quad| !self.renamed.contains(quad.subject)));
    }
}

//! Matching one triple pattern against a row.

use std::cell::{Cell as Counter, OnceCell};

use rustc_hash::FxHashMap;
use spargebra::term::{TermPattern, TriplePattern};

use super::{Cell, Flow, Sink, Slots};
use crate::store::sparql::order::constants;
use crate::store::{Id, IdSet, Pattern, View};

/// A look into an index costs about as much as reading this many of its quads in a row.
const PROBE_COST: usize = 24;

/// A triple pattern. Once it has been probed by subject so often that reading all its matches would have
/// been as cheap, it does read them all, and so turns from an index join into a hash join.
pub(super) struct Probe {
    pub(super) fixed: Pattern,
    /// The slots of the subject, predicate and object that are variables.
    pub(super) slots: [Option<usize>; 3],
    pub(super) estimate: usize,
    probes: Counter<usize>,
    /// The matching subjects, when the object is fixed too.
    subjects: OnceCell<IdSet>,
    /// The objects of each subject, as chains, with where each chain starts.
    objects: OnceCell<(FxHashMap<Id, u32>, Vec<Link>)>,
}

/// An object, and where the next of the same subject is.
type Link = (Id, Option<u32>);

impl Probe {
    pub(super) fn new(view: &View<'_>, triple: &TriplePattern, slots: &mut Slots) -> Self {
        let fixed = constants(view, triple);
        let mut slot = |id: Option<Id>, term: TermPattern| id.is_none().then(|| slots.of(term));
        let slots = [
            slot(fixed.subject, triple.subject.clone()),
            slot(fixed.predicate, triple.predicate.clone().into()),
            slot(fixed.object, triple.object.clone()),
        ];
        let (probes, subjects, objects) = Default::default();
        Self { estimate: view.estimate(fixed), fixed, slots, probes, subjects, objects }
    }

    /// Passes on the row once for each match, with the variables that were unbound filled in.
    pub(super) fn run(&self, view: &View<'_>, row: &mut [Cell], next: &mut Sink<'_>) -> Flow {
        let known = |place: usize| self.slots[place].and_then(|slot| row[slot].id());
        let (subject, predicate, object) = (known(0), known(1), known(2));
        if let Some(subject) = subject.filter(|_| self.fixed.predicate.is_some() && self.is_worth_reading()) {
            return self.run_from_memory(view, subject, object, row, next);
        }
        let Pattern { subject: fixed_subject, predicate: fixed_predicate, object: fixed_object, graph } =
            self.fixed;
        let pattern = Pattern {
            subject: subject.or(fixed_subject),
            predicate: predicate.or(fixed_predicate),
            object: object.or(fixed_object),
            graph,
        };
        let open = self.slots.map(|slot| slot.filter(|&slot| row[slot] == Cell::Unbound));
        let flow = view.triples(pattern).try_for_each(|quad| {
            let filled =
                || open.into_iter().zip(quad.ids()).filter_map(|(slot, id)| Some((slot?, Cell::Stored(id))));
            filled().for_each(|(slot, cell)| row[slot] = cell);
            // A variable that stands twice must get the same value both times.
            if filled().all(|(slot, cell)| row[slot] == cell) { next(row) } else { Flow::Continue(()) }
        });
        open.into_iter().flatten().for_each(|slot| row[slot] = Cell::Unbound);
        flow
    }

    fn is_worth_reading(&self) -> bool {
        self.probes.set(self.probes.get() + 1);
        self.probes.get() * PROBE_COST * if self.fixed.object.is_some() { 4 } else { 1 } > self.estimate
    }

    fn run_from_memory(
        &self,
        view: &View<'_>,
        subject: Id,
        object: Option<Id>,
        row: &mut [Cell],
        next: &mut Sink<'_>,
    ) -> Flow {
        let Some(slot) = self.slots[2] else {
            let subjects =
                self.subjects.get_or_init(|| view.triples(self.fixed).map(|quad| quad.subject).collect());
            return if subjects.contains(subject) { next(row) } else { Flow::Continue(()) };
        };
        let (first, chains) = self.objects.get_or_init(|| {
            let mut first =
                FxHashMap::with_capacity_and_hasher(self.estimate.min(1 << 20), Default::default());
            let chains = view
                .triples(self.fixed)
                .zip(0..)
                .map(|(quad, index)| (quad.object, first.insert(quad.subject, index)))
                .collect();
            (first, chains)
        });
        let links = std::iter::successors(first.get(&subject).map(|&index| chains[index as usize]), |link| {
            Some(chains[link.1? as usize])
        });
        let before = row[slot];
        let flow =
            links.filter(|link| object.is_none_or(|object| object == link.0)).try_for_each(|(object, _)| {
                row[slot] = Cell::Stored(object);
                next(row)
            });
        row[slot] = before;
        flow
    }
}

//! Matching one triple pattern against a row.

use std::cell::{Cell, OnceCell};

use super::adjacency::Adjacency;
use super::row::{Flow, Place, Sink, Slots, UNBOUND, bind_each, slots};
use crate::store::{Id, IdSet, Pattern, View};

/// A look into an index costs about as much as reading this many of its quads in a row.
const PROBE_COST: usize = 40;

/// A triple pattern. Once it has been probed by subject so often that reading all its matches would have
/// been as cheap, it does read them all, and so turns from an index join into a join in memory.
pub(super) struct Probe {
    fixed: Pattern,
    /// The slots of the subject, predicate, object and graph that are variables.
    pub(super) slots: [Option<usize>; 4],
    has_repeat: bool,
    /// At least the number of matches, with every variable unbound.
    pub(super) estimate: usize,
    /// How many more times to look into the index for a subject.
    patience: Cell<usize>,
    /// The matching subjects, when the object is fixed too.
    subjects: OnceCell<IdSet>,
    /// The objects of each subject, when it is not.
    objects: OnceCell<Adjacency>,
}

impl Probe {
    /// Without a graph, it matches the set of all triples.
    pub(super) fn new(
        view: &View<'_>,
        [subject, predicate, object]: [Place; 3],
        graph: Option<Place>,
    ) -> Self {
        let places = [Some(subject), Some(predicate), Some(object), graph];
        let fixed = pattern(places.map(|it| it?.constant()));
        let variables = places.map(|it| it?.slot());
        let has_repeat = slots(variables.into_iter().flatten()).count_ones() as usize
            != variables.iter().flatten().count();
        let estimate = view.estimate(fixed);
        let patience = match variables {
            [Some(_), None, None, None] => estimate / PROBE_COST / 4,
            [Some(_), None, Some(_), None] => estimate / PROBE_COST,
            _ => usize::MAX,
        };
        let (subjects, objects) = Default::default();
        Self { fixed, slots: variables, has_repeat, estimate, patience: patience.into(), subjects, objects }
    }

    pub(super) fn variables(&self) -> Slots {
        slots(self.slots.into_iter().flatten())
    }

    /// What it asks of the store, given the value of each slot.
    #[inline]
    pub(super) fn pattern(&self, value: impl Fn(usize) -> Id) -> Pattern {
        let Pattern { subject, predicate, object, graph } = self.fixed;
        let fixed = [subject, predicate, object, graph];
        pattern(std::array::from_fn(|at| {
            fixed[at].or(self.slots[at].map(&value).filter(|&id| id != UNBOUND))
        }))
    }

    /// The number of its matches, if the store can tell without a visit to each.
    pub(super) fn count(&self, view: &View<'_>) -> Option<usize> {
        (!self.has_repeat && self.slots[3].is_none()).then(|| view.count(self.fixed))
    }

    /// Passes on the row once for each match, with the variables that were unbound filled in.
    #[inline]
    pub(super) fn run(&self, view: &View<'_>, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
        if let Some(subject) = self.slots[0].map(|slot| row[slot]).filter(|&id| id != UNBOUND) {
            let Some(patience) = self.patience.get().checked_sub(1) else {
                return self.run_from_memory(view, subject, row, next);
            };
            self.patience.set(patience);
        }
        self.run_from_index(view, row, next)
    }

    fn run_from_index(&self, view: &View<'_>, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
        let pattern = self.pattern(|slot| row[slot]);
        let mut quads = if self.slots[3].is_some() { view.quads(pattern) } else { view.triples(pattern) };
        // What is bound already goes to the spare slot, which spares a branch.
        let spare = row.len() - 1;
        let targets = self.slots.map(|slot| slot.filter(|&slot| row[slot] == UNBOUND).unwrap_or(spare));
        let flow = quads.try_for_each(|quad| {
            let filled = || targets.into_iter().zip(quad.ids());
            filled().for_each(|(slot, id)| row[slot] = id);
            let disagrees = self.has_repeat && filled().any(|(slot, id)| slot != spare && row[slot] != id);
            if disagrees { Flow::Continue(()) } else { next(row) }
        });
        targets.into_iter().for_each(|slot| row[slot] = UNBOUND);
        flow
    }

    #[inline]
    fn run_from_memory(&self, view: &View<'_>, subject: Id, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
        let Some(slot) = self.slots[2] else {
            let subjects =
                self.subjects.get_or_init(|| view.triples(self.fixed).map(|quad| quad.subject).collect());
            return if subjects.contains(subject) { next(row) } else { Flow::Continue(()) };
        };
        let read =
            || Adjacency::new(view.triples(self.fixed).map(|quad| (quad.subject, quad.object)).collect());
        let objects = self.objects.get_or_init(read).objects(subject);
        if row[slot] != UNBOUND {
            return if objects.binary_search(&row[slot]).is_ok() { next(row) } else { Flow::Continue(()) };
        }
        bind_each(slot, objects.iter().copied(), row, next)
    }
}

fn pattern([subject, predicate, object, graph]: [Option<Id>; 4]) -> Pattern {
    Pattern { subject, predicate, object, graph }
}

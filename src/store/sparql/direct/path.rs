//! Property paths. As in Oxigraph, one joins a pair of nodes once however many ways it does, and a path of no
//! length needs its node to be in the graph.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use spargebra::algebra::PropertyPathExpression;

use super::row::{Flow, Place, Sink, Slots, bind_each, slots};
use super::table::MAX_CELLS;
use crate::store::{Id, IdSet, Pattern, View, reachable};

/// Nodes in ascending order.
type Ends = Rc<[Id]>;

enum Route {
    /// A property, and whether it is followed forwards.
    Link(Pattern, bool),
    Sequence(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    Repeated(Box<Self>),
    Optional(Box<Self>),
}

impl Route {
    fn new(view: &View<'_>, path: &PropertyPathExpression, graph: Option<Id>, forward: bool) -> Option<Self> {
        use PropertyPathExpression::*;
        let within = |path| Self::new(view, path, graph, forward);
        Some(match path {
            NamedNode(iri) => Self::Link(Pattern { graph, ..Pattern::ANY.predicate(view.id(iri)) }, forward),
            Reverse(inner) => Self::new(view, inner, graph, !forward)?,
            Sequence(a, b) if forward => Self::Sequence([within(a)?, within(b)?].into()),
            Sequence(a, b) => Self::Sequence([within(b)?, within(a)?].into()),
            Alternative(a, b) => Self::Either([within(a)?, within(b)?].into()),
            OneOrMore(inner) => Self::Repeated(within(inner)?.into()),
            ZeroOrMore(inner) => Self::Optional(Self::Repeated(within(inner)?.into()).into()),
            ZeroOrOne(inner) => Self::Optional(within(inner)?.into()),
            NegatedPropertySet(_) => return None,
        })
    }

    /// Where it leads from a node, in ascending order.
    fn ends(&self, view: &View<'_>, start: Id) -> Vec<Id> {
        let from = |route: &Self, node| route.ends(view, node);
        let mut ends: Vec<_> = match self {
            Self::Link(along, true) => view.triples(along.subject(start)).map(|quad| quad.object).collect(),
            Self::Link(along, false) => view.triples(along.object(start)).map(|quad| quad.subject).collect(),
            Self::Sequence(both) => {
                from(&both[0], start).into_iter().flat_map(|it| from(&both[1], it)).collect()
            }
            Self::Either(both) => both.iter().flat_map(|route| from(route, start)).collect(),
            Self::Repeated(inner) => reachable(from(inner, start), |node| from(inner, node)),
            Self::Optional(inner) => from(inner, start).into_iter().chain([start]).collect(),
        };
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The links with which it can start; `None` if it can have no length.
    fn first_links(&self) -> Option<Vec<(Pattern, bool)>> {
        match self {
            Self::Link(along, forward) => Some(vec![(*along, *forward)]),
            Self::Sequence(both) => both[0].first_links(),
            Self::Either(both) => Some([both[0].first_links()?, both[1].first_links()?].concat()),
            Self::Repeated(inner) => inner.first_links(),
            Self::Optional(_) => None,
        }
    }
}

/// A path between two places.
pub(super) struct Path {
    pub(super) places: [Place; 2],
    /// From the subject, and from the object.
    routes: [Route; 2],
    within: Pattern,
    /// Where it leads from each node that was asked about, and how many ends that makes.
    known: RefCell<FxHashMap<(usize, Id), Ends>>,
    known_ends: Cell<usize>,
}

impl Path {
    pub(super) fn new(
        view: &View<'_>,
        path: &PropertyPathExpression,
        places: [Place; 2],
        graph: Option<Id>,
    ) -> Option<Self> {
        let routes = [Route::new(view, path, graph, true)?, Route::new(view, path, graph, false)?];
        let (known, known_ends) = Default::default();
        Some(Self { places, routes, within: Pattern { graph, ..Pattern::ANY }, known, known_ends })
    }

    pub(super) fn variables(&self) -> Slots {
        slots(self.places.iter().filter_map(|place| place.slot()))
    }

    /// About how many pairs it joins.
    pub(super) fn estimate(&self, view: &View<'_>) -> usize {
        let links = self.routes[0].first_links().unwrap_or(vec![(self.within, true)]);
        links.into_iter().map(|(along, _)| view.estimate(along)).sum()
    }

    /// What can stand at the other end when a node stands at one, which is 0 for the subject.
    pub(super) fn ends(&self, view: &View<'_>, end: usize, node: Id) -> Ends {
        let mut known = self.known.borrow_mut();
        if self.known_ends.get() > MAX_CELLS / 8 {
            known.clear();
            self.known_ends.set(0);
        }
        let find = || {
            let mut ends = self.routes[end].ends(view, node);
            if ends == [node] && !view.has(self.within.subject(node)) && !view.has(self.within.object(node)) {
                ends.clear();
            }
            self.known_ends.set(self.known_ends.get() + ends.len() + 8);
            ends.into()
        };
        known.entry((end, node)).or_insert_with(find).clone()
    }

    /// Passes on the row once for each pair of nodes that fits it.
    pub(super) fn run(&self, view: &View<'_>, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
        let values = self.places.map(|place| place.value(row));
        let from = usize::from(values[0].is_none() || self.places[1].constant().is_some());
        match (values[from], values[1 - from], self.places[1 - from], self.places[0]) {
            (Some(node), Some(other), ..) if self.ends(view, from, node).binary_search(&other).is_ok() => {
                next(row)
            }
            (Some(node), None, Place::Variable(far), _) => {
                bind_each(far, self.ends(view, from, node).iter().copied(), row, next)
            }
            (None, .., Place::Variable(start)) => {
                bind_each(start, self.starts(view).iter(), row, &mut |row| self.run(view, row, next))
            }
            _ => Flow::Continue(()),
        }
    }

    fn starts(&self, view: &View<'_>) -> IdSet {
        let links = self.routes[0].first_links().unwrap_or(vec![(self.within, true), (self.within, false)]);
        let starts = |(along, forward): (Pattern, bool)| {
            view.quads(along).map(move |quad| if forward { quad.subject } else { quad.object })
        };
        links.into_iter().flat_map(starts).collect()
    }
}

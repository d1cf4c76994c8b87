//! Putting the steps of a group in order.
//!
//! The next part is always the one that multiplies the rows least, among those connected to what is bound. How
//! much that is comes from looking up a few sample rows in the indexes (after Leis and others' index-based join
//! sampling, 2017), which needs no statistics and sees how values go together.

use super::group::{Group, Scope, Step};
use super::probe::Probe;
use super::row::{Slots, UNBOUND};
use crate::store::{Id, View};

const SAMPLES: usize = 8;

/// What is assumed of a filter. Parts that pass fewer rows than this go before it.
const FILTER_PASSES: f64 = 0.9;

/// A plan that visits fewer rows than this is not worth bettering.
const CHEAP: f64 = 2000.0;

/// How many other parts are tried as the start of a costly plan.
const OTHER_STARTS: usize = 3;

/// Orders a group, and those within it, for rows of `width` slots.
pub(super) fn arrange(view: &View<'_>, group: &mut Group<'_>, width: usize) {
    Planner { view, certain: 0, possible: 0, samples: vec![[UNBOUND; SAMPLES]; width] }.arrange(group);
}

/// What is known of the rows at one point of a plan.
#[derive(Clone)]
struct Planner<'p, 'a> {
    view: &'p View<'a>,
    certain: Slots,
    possible: Slots,
    /// For each slot, its value in each sample row, where that is known.
    samples: Vec<[Id; SAMPLES]>,
}

/// What a part would do next. The less the better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cost {
    is_cross_product: bool,
    /// The rows that it makes of one.
    growth: f64,
}

impl Cost {
    fn connected(growth: f64) -> Self {
        Self { is_cross_product: false, growth }
    }

    fn apart(rows: usize) -> Self {
        Self { is_cross_product: rows > 1, growth: rows as f64 }
    }
}

/// An order of parts, each with its growth; the rows that it visits; and what is known at its end.
struct Order<'p, 'a>(Vec<(usize, f64)>, f64, Planner<'p, 'a>);

impl<'p, 'a> Planner<'p, 'a> {
    fn arrange(mut self, group: &mut Group<'_>) {
        let Order(order, _, sampled) = self.best_order(&group.parts, !group.steps.is_empty());
        self.samples = sampled.samples;
        let mut parts: Vec<_> = group.parts.drain(..).map(Some).collect();
        let parts = order.into_iter().filter_map(|(at, growth)| Some((parts[at].take()?, growth)));
        let mut later: Vec<_> = std::mem::take(&mut group.steps).into_iter().rev().collect();
        for (part, growth) in parts {
            if growth > FILTER_PASSES {
                self.push_ready_tests(&mut later, &mut group.steps);
            }
            self.push(part, &mut group.steps);
        }
        loop {
            self.push_ready_tests(&mut later, &mut group.steps);
            let Some(step) = later.pop() else { return };
            self.push(step, &mut group.steps);
        }
    }

    fn push_ready_tests<'s>(&mut self, later: &mut Vec<Step<'s>>, steps: &mut Vec<Step<'s>>) {
        let is_ready =
            |step: &mut Step<'_>| matches!(step, Step::Test(needed, _) if *needed & !self.certain == 0);
        let ready: Vec<_> = later.extract_if(.., is_ready).collect();
        ready.into_iter().rev().for_each(|test| self.push(test, steps));
    }

    fn push<'s>(&mut self, mut step: Step<'s>, steps: &mut Vec<Step<'s>>) {
        let within = match &mut step {
            Step::Triple(_) | Step::Path(_) => Vec::new(),
            Step::Table(lookup) => {
                lookup.index(self.possible);
                Vec::new()
            }
            Step::Union(groups) => groups.iter_mut().collect(),
            Step::Optional(group) => vec![group],
            Step::Bind(_, formula) | Step::Test(_, formula) => formula.groups_mut(),
        };
        within.into_iter().for_each(|group| self.clone().arrange(group));
        self.note_bound(&step);
        steps.push(step);
    }

    fn note_bound(&mut self, step: &Step<'_>) {
        let scope = Scope::of(step);
        self.certain |= scope.certain;
        self.possible |= scope.possible;
    }

    /// The rarest part is not always the best start: it may lead to every song, and another to a few.
    fn best_order(&self, parts: &[Step<'_>], is_followed: bool) -> Order<'p, 'a> {
        if let ([_], false) = (parts, is_followed) {
            return Order(vec![(0, 1.0)], 0.0, self.clone());
        }
        let costs: Vec<_> = parts.iter().map(|part| self.cost(part)).collect();
        let mut best = self.clone().order(parts, costs.clone(), None);
        let mut starts: Vec<_> = (0..parts.len()).filter(|&at| at != best.0[0].0).collect();
        starts.sort_by(|&a, &b| costs[a].growth.total_cmp(&costs[b].growth));
        for start in starts.into_iter().take(OTHER_STARTS) {
            if self.possible == 0 && best.1 > CHEAP.max(4.0 * costs[start].growth) {
                let other = self.clone().order(parts, costs.clone(), Some(start));
                // Samples are few, so only a clear gain counts.
                best = if other.1 < 0.7 * best.1 { other } else { best };
            }
        }
        best
    }

    fn order(mut self, parts: &[Step<'_>], mut costs: Vec<Cost>, mut start: Option<usize>) -> Order<'p, 'a> {
        let mentioned: Vec<_> = parts.iter().map(|part| Scope::of(part).mentioned()).collect();
        let mut waiting = (0..parts.len()).collect::<Vec<_>>();
        let mut order = Vec::new();
        let mut rows = 1.0;
        let mut visited = 0.0;
        while let Some(at) = start.take().or_else(|| {
            waiting.iter().copied().reduce(|best, at| if costs[at] < costs[best] { at } else { best })
        }) {
            waiting.retain(|&other| other != at);
            order.push((at, costs[at].growth));
            // A row that is only read costs less than one that is looked up.
            visited += rows * (1.0 + costs[at].growth / 4.0);
            rows *= costs[at].growth;
            let fresh = mentioned[at] & !self.possible;
            self.sample(&parts[at], fresh);
            self.note_bound(&parts[at]);
            for &other in waiting.iter().filter(|&&other| mentioned[other] & fresh != 0) {
                costs[other] = self.cost(&parts[other]);
            }
        }
        Order(order, visited, self)
    }

    fn cost(&self, part: &Step<'_>) -> Cost {
        let variables = Scope::of(part).possible;
        let is_connected = variables & self.possible != 0;
        let is_check = variables & !self.possible == 0;
        match part {
            Step::Triple(probe) if is_connected && probe.estimate > 0 => Cost::connected(self.growth(probe)),
            Step::Triple(probe) => Cost::apart(probe.estimate),
            Step::Table(_) | Step::Path(_) if is_connected && is_check => Cost::connected(0.5),
            Step::Table(_) if is_connected => Cost::connected(1.0),
            Step::Table(lookup) => Cost::apart(lookup.table.len()),
            Step::Path(_) if is_connected => Cost::connected(4.0),
            Step::Path(path) => Cost::apart(match path.places.map(|place| place.constant()) {
                [_, Some(object)] => path.ends(self.view, 1, object).len(),
                [Some(subject), _] => path.ends(self.view, 0, subject).len(),
                _ => path.estimate(self.view),
            }),
            Step::Union(groups) => groups.iter().fold(Cost::connected(0.0), |sum, group| {
                let costs = group.parts.iter().map(|part| self.cost(part));
                let least = costs.reduce(|a, b| if b < a { b } else { a }).unwrap_or(Cost::connected(1.0));
                Cost {
                    is_cross_product: sum.is_cross_product || least.is_cross_product,
                    growth: sum.growth + least.growth,
                }
            }),
            Step::Optional(_) | Step::Bind(..) | Step::Test(..) => Cost::connected(1.0),
        }
    }

    fn growth(&self, probe: &Probe) -> f64 {
        let counts = self.matches(probe);
        let known = counts.iter().flatten();
        match (known.clone().count(), probe.slots[0].is_none_or(|slot| self.is_bound(slot))) {
            (0, true) => 1.0,
            (0, false) => (probe.estimate as f64).sqrt(),
            // What no sample has is rare, but not unheard of.
            (samples, _) => (known.sum::<usize>() as f64 + 0.1) / (samples as f64 + 0.1),
        }
    }

    /// How many matches each sample row has, where it has a value for all that is bound.
    fn matches(&self, probe: &Probe) -> [Option<usize>; SAMPLES] {
        let mut last = None;
        std::array::from_fn(|sample| {
            let lacks = |&slot: &usize| self.is_bound(slot) && self.samples[slot][sample] == UNBOUND;
            let pattern = probe.pattern(|slot| self.value(slot, sample));
            if probe.slots.iter().flatten().any(lacks) {
                return None;
            }
            last = last
                .filter(|(known, _)| *known == pattern)
                .or_else(|| Some((pattern, self.view.estimate(pattern))));
            last.map(|(_, count)| count)
        })
    }

    /// Gives the `fresh` slots of each sample row values, spread over the matches of a part.
    fn sample(&mut self, part: &Step<'_>, fresh: Slots) {
        let counts = if let (Step::Triple(probe), 1..) = (part, fresh) {
            self.matches(probe)
        } else {
            [None; SAMPLES]
        };
        for (sample, count) in counts.into_iter().enumerate() {
            let spread = |count: usize| count * (2 * sample + 1) / (2 * SAMPLES);
            let values: Vec<(usize, Id)> = match part {
                Step::Triple(probe) => {
                    let pattern = probe.pattern(|slot| self.value(slot, sample));
                    let quad = count
                        .filter(|&count| count > 0)
                        .and_then(|count| self.view.sample(pattern, spread(count)));
                    let values = probe.slots.into_iter().zip(quad.into_iter().flat_map(|quad| quad.ids()));
                    values.filter_map(|(slot, id)| Some((slot?, id))).collect()
                }
                Step::Table(lookup) if lookup.table.len() > 0 => {
                    let row = lookup.table.row(spread(lookup.table.len()));
                    lookup.columns.iter().copied().zip(row.iter().copied()).collect()
                }
                Step::Path(path) => {
                    let far_end = |end: usize| {
                        let ends = path.ends(self.view, end, path.places[end].constant()?);
                        Some((path.places[1 - end].slot()?, *ends.get(spread(ends.len()))?))
                    };
                    (0..2).filter_map(far_end).collect()
                }
                _ => Vec::new(),
            };
            for (slot, id) in values.into_iter().filter(|(slot, _)| fresh >> slot & 1 == 1) {
                self.samples[slot][sample] = id;
            }
        }
    }

    fn is_bound(&self, slot: usize) -> bool {
        self.possible >> slot & 1 == 1
    }

    fn value(&self, slot: usize, sample: usize) -> Id {
        if self.is_bound(slot) { self.samples[slot][sample] } else { UNBOUND }
    }
}

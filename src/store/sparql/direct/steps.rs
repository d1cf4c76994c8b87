//! A `WHERE` clause as nested loops, each of which extends or tests the row of the one before.
//!
//! That is the algebra's meaning only while each right-hand side is plain triples, paths and values, so
//! anything else is declined.

use oxigraph::model::NamedNode;
use spargebra::algebra::{Expression, GraphPattern, PropertyPathExpression as Path};
use spargebra::term::{GroundTerm, TermPattern};

use super::condition::Condition;
use super::probe::Probe;
use super::{Cell, Flow, Sink, Slots, Stop};
use crate::store::{Id, IdSet, Pattern, View};

pub(super) enum Step<'a> {
    Triple(Probe),
    /// A variable is one of some terms, from `VALUES` or a path to a constant.
    OneOf(usize, Vec<Id>, IdSet),
    Optional(Vec<Step<'a>>),
    /// Whether the steps must have a solution, or must have none.
    Exists(bool, Vec<Step<'a>>),
    Test(Condition<'a>),
}

/// Builds steps, and knows which variables they are sure to have bound.
pub(super) struct Builder<'b, 'a> {
    view: &'b View<'a>,
    slots: &'b mut Slots,
    steps: Vec<Step<'a>>,
    /// Each variable that is sure to be bound, with the number of steps after which it is.
    bound: Vec<(usize, usize)>,
}

impl<'b, 'a> Builder<'b, 'a> {
    pub(super) fn build(
        view: &'b View<'a>,
        pattern: &GraphPattern,
        slots: &'b mut Slots,
    ) -> Option<Vec<Step<'a>>> {
        let mut builder = Self { view, slots, steps: Vec::new(), bound: Vec::new() };
        builder.add(pattern).map(|()| builder.steps)
    }

    fn add(&mut self, pattern: &GraphPattern) -> Option<()> {
        match pattern {
            GraphPattern::Filter { expr, inner } => self.add(inner).and_then(|()| self.add_filter(expr)),
            GraphPattern::LeftJoin { left, right, expression: None } => {
                self.add(left)?;
                let steps = self.nested(right)?;
                self.steps.push(Step::Optional(steps));
                Some(())
            }
            GraphPattern::Join { left, right } if !is_plain(left) => {
                self.add(left).and_then(|()| self.add_plain(right))
            }
            plain => self.add_plain(plain),
        }
    }

    /// The steps of a plain pattern that runs within these.
    fn nested(&mut self, pattern: &GraphPattern) -> Option<Vec<Step<'a>>> {
        let mut inner =
            Builder { view: self.view, slots: self.slots, steps: Vec::new(), bound: self.bound.clone() };
        inner.add_plain(pattern).map(|()| inner.steps)
    }

    /// Adds the parts of a plain pattern, each time the one that multiplies the rows least.
    fn add_plain(&mut self, pattern: &GraphPattern) -> Option<()> {
        let mut waiting = Vec::new();
        self.gather(pattern, &mut waiting)?;
        while let Some(index) = (0..waiting.len()).min_by_key(|&index| self.cost(&waiting[index])) {
            let step = waiting.remove(index);
            let binds = match &step {
                Step::Triple(probe) => probe.slots,
                Step::OneOf(slot, ..) => [Some(*slot), None, None],
                _ => [None; 3],
            };
            self.steps.push(step);
            self.bound.extend(binds.into_iter().flatten().map(|slot| (slot, self.steps.len())));
        }
        Some(())
    }

    fn bound_after(&self, slot: usize) -> Option<usize> {
        self.bound.iter().find(|(known, _)| *known == slot).map(|(_, steps)| *steps)
    }

    /// Mere tests come first, then what is reached from a bound subject, then from a bound object, and last
    /// what is unconnected; within each, the fewest matches.
    fn cost(&self, step: &Step<'_>) -> (u8, usize) {
        let is_bound = |slot: &usize| self.bound_after(*slot).is_some();
        match step {
            Step::Triple(Probe { slots, estimate, .. }) => match slots {
                _ if *estimate <= 1 || slots.iter().flatten().all(is_bound) => (0, *estimate),
                [Some(subject), ..] if is_bound(subject) => (1, *estimate),
                [.., Some(object)] if is_bound(object) => (2, *estimate),
                _ => (3, *estimate),
            },
            Step::OneOf(slot, ids, _) => (if is_bound(slot) || ids.len() <= 1 { 0 } else { 3 }, ids.len()),
            _ => (0, 0),
        }
    }

    fn gather(&mut self, pattern: &GraphPattern, steps: &mut Vec<Step<'a>>) -> Option<()> {
        let (variable, ids) = match pattern {
            GraphPattern::Join { left, right } => {
                return self.gather(left, steps).and_then(|()| self.gather(right, steps));
            }
            GraphPattern::Bgp { patterns } => {
                steps.extend(
                    patterns.iter().map(|triple| Step::Triple(Probe::new(self.view, triple, self.slots))),
                );
                return Some(());
            }
            GraphPattern::Values { variables, bindings } if variables.len() == 1 => {
                let id = |row: &Vec<Option<GroundTerm>>| {
                    Some(self.view.id(&oxigraph::model::Term::from(row[0].clone()?)))
                        .filter(|&id| id != Id::ABSENT)
                };
                (&variables[0], bindings.iter().map(id).collect::<Option<Vec<_>>>()?)
            }
            GraphPattern::Path { subject, path, object } => match (subject, object) {
                (TermPattern::Variable(variable), TermPattern::NamedNode(end)) => {
                    (variable, self.reach(end, path, false)?)
                }
                (TermPattern::NamedNode(start), TermPattern::Variable(variable)) => {
                    (variable, self.reach(start, path, true)?)
                }
                _ => return None,
            },
            _ => return None,
        };
        let set: IdSet = ids.iter().copied().collect();
        // As a test it passes a row once, which would be wrong for a value that is listed twice.
        (set.iter().count() == ids.len())
            .then(|| steps.push(Step::OneOf(self.slots.of(variable.clone()), ids, set)))
    }

    /// The far ends of `p*` or `p+` from a constant that the property touches.
    fn reach(&self, constant: &NamedNode, path: &Path, is_forward: bool) -> Option<Vec<Id>> {
        let (Path::ZeroOrMore(inner) | Path::OneOrMore(inner)) = path else { return None };
        let Path::NamedNode(property) = &**inner else { return None };
        let (view, start, along) =
            (self.view, self.view.id(constant), Pattern::ANY.predicate(self.view.id(property)));
        let neighbours = |id| {
            view.triples(if is_forward { along.subject(id) } else { along.object(id) })
                .map(move |quad| if is_forward { quad.object } else { quad.subject })
        };
        let found = match path {
            Path::ZeroOrMore(_) => crate::store::reachable([start], neighbours),
            _ => crate::store::reachable(neighbours(start), neighbours),
        };
        (view.has(along.subject(start)) || view.has(along.object(start))).then_some(found)
    }

    fn add_filter(&mut self, expression: &Expression) -> Option<()> {
        let step = match expression {
            Expression::And(left, right) => {
                return self.add_filter(left).and_then(|()| self.add_filter(right));
            }
            Expression::Exists(pattern) => Step::Exists(true, self.nested(pattern)?),
            Expression::Not(inner) if matches!(**inner, Expression::Exists(_)) => {
                let Expression::Exists(pattern) = &**inner else { return None };
                Step::Exists(false, self.nested(pattern)?)
            }
            _ => {
                let condition = Condition::new(self.view, expression, self.slots)?;
                // As early as its variables allow, to spare the steps after it.
                let at = condition
                    .slots()
                    .iter()
                    .try_fold(0, |at, &slot| Some(at.max(self.bound_after(slot)?)))?;
                self.bound.iter_mut().filter(|(_, steps)| *steps > at).for_each(|(_, steps)| *steps += 1);
                self.steps.insert(at, Step::Test(condition));
                return Some(());
            }
        };
        self.steps.push(step);
        Some(())
    }
}

fn is_plain(pattern: &GraphPattern) -> bool {
    match pattern {
        GraphPattern::Join { left, right } => is_plain(left) && is_plain(right),
        other => matches!(
            other,
            GraphPattern::Bgp { .. } | GraphPattern::Path { .. } | GraphPattern::Values { .. }
        ),
    }
}

/// Passes each solution of the steps that extends `row` to `sink`, and leaves `row` as it was.
pub(super) fn run(view: &View<'_>, steps: &[Step<'_>], row: &mut [Cell], sink: &mut Sink<'_>) -> Flow {
    let Some((step, rest)) = steps.split_first() else { return sink(row) };
    let mut next = |row: &mut [Cell]| run(view, rest, row, sink);
    let passes = match step {
        Step::Triple(probe) if rest.is_empty() => return probe.run(view, row, sink),
        Step::Triple(probe) => return probe.run(view, row, &mut next),
        Step::OneOf(slot, ids, set) => match row[*slot].id() {
            Some(id) => set.contains(id),
            None => {
                let flow = ids.iter().try_for_each(|&id| {
                    row[*slot] = Cell::Stored(id);
                    next(row)
                });
                row[*slot] = Cell::Unbound;
                return flow;
            }
        },
        Step::Optional(inner) => {
            let mut is_unmatched = true;
            run(view, inner, row, &mut |row| {
                is_unmatched = false;
                next(row)
            })?;
            is_unmatched
        }
        Step::Exists(wanted, inner) => {
            run(view, inner, row, &mut |_| Flow::Break(Stop::Enough)).is_break() == *wanted
        }
        Step::Test(condition) => condition.holds(row),
    };
    if passes { next(row) } else { Flow::Continue(()) }
}

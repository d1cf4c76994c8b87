//! A `WHERE` clause as nested loops, each of which extends or tests the row of the one before.
//!
//! Steps work out formulas, and the formula of an `EXISTS` runs steps.

use super::group::{Formula, Step};
use super::row::{Flow, Sink, UNBOUND};
use super::terms::Terms;
use crate::store::Id;

/// Passes each solution of the steps that extends `row` to `sink`, and leaves `row` as it was.
pub(super) fn run(terms: &Terms<'_>, steps: &[Step<'_>], row: &mut [Id], sink: &mut Sink<'_>) -> Flow {
    match steps {
        [] => sink(row),
        [last] => run_one(terms, last, row, sink),
        [first, rest @ ..] => run_one(terms, first, row, &mut |row| run(terms, rest, row, sink)),
    }
}

#[inline]
fn run_one(terms: &Terms<'_>, step: &Step<'_>, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
    let passes = match step {
        Step::Triple(probe) => return probe.run(&terms.view, row, next),
        Step::Path(path) => return path.run(&terms.view, row, next),
        Step::Table(lookup) => return lookup.run(row, next),
        Step::Union(groups) => {
            return groups.iter().try_for_each(|group| run(terms, &group.steps, row, next));
        }
        Step::Optional(group) => {
            let mut is_unmatched = true;
            run(terms, &group.steps, row, &mut |row| {
                is_unmatched = false;
                next(row)
            })?;
            is_unmatched
        }
        Step::Bind(slot, formula) if row[*slot] == UNBOUND => {
            row[*slot] = formula.value(terms, row);
            let flow = next(row);
            row[*slot] = UNBOUND;
            return flow;
        }
        Step::Bind(slot, formula) => [UNBOUND, row[*slot]].contains(&formula.value(terms, row)),
        Step::Test(_, formula) => formula.value(terms, row) == terms.boolean(true),
    };
    if passes { next(row) } else { Flow::Continue(()) }
}

impl Formula<'_> {
    pub(super) fn value(&self, terms: &Terms<'_>, row: &mut [Id]) -> Id {
        let truth = match self {
            Self::Constant(id) => return *id,
            Self::Chance => None,
            Self::Variable(slot) => return row[*slot],
            Self::Calculated(calculator, inputs) => {
                return calculator.apply(inputs.iter().map(|input| input.value(terms, row)));
            }
            Self::Coalesce(list) => {
                return list
                    .iter()
                    .map(|it| it.value(terms, row))
                    .find(|&id| id != UNBOUND)
                    .unwrap_or(UNBOUND);
            }
            Self::If(list) => {
                let branch =
                    terms.truth(list[0].value(terms, row)).map(|holds| &list[2 - usize::from(holds)]);
                return branch.map_or(UNBOUND, |branch| branch.value(terms, row));
            }
            Self::Bound(slot) => Some(row[*slot] != UNBOUND),
            Self::Exists(group) => Some(run(terms, &group.steps, row, &mut |_| Flow::Break(())).is_break()),
            Self::Not(inner) => terms.truth(inner.value(terms, row)).map(|truth| !truth),
            Self::Decided(decisive, list) => {
                let mut otherwise = Some(!decisive);
                for operand in list {
                    match terms.truth(operand.value(terms, row)) {
                        Some(truth) if truth == *decisive => return terms.boolean(truth),
                        truth => otherwise = otherwise.and(truth),
                    }
                }
                otherwise
            }
            Self::SameTerm(pair) | Self::Equal(_, pair) => {
                let ids = [pair[0].value(terms, row), pair[1].value(terms, row)];
                if let Self::Equal(calculator, _) = self
                    && ids.iter().all(|&id| terms.term(id).is_some_and(|term| term.is_literal()))
                {
                    return calculator.apply(ids.into_iter());
                }
                (!ids.contains(&UNBOUND)).then_some(ids[0] == ids[1])
            }
        };
        truth.map_or(UNBOUND, |truth| terms.boolean(truth))
    }
}

//! A `WHERE` clause as nested loops, each of which extends or tests the row of the one before.

use super::expression::Formula;
use super::group::Group;
use super::lookup::Lookup;
use super::path::Path;
use super::probe::Probe;
use super::{Flow, Sink, Slots, Terms, UNBOUND};
use crate::store::Id;

pub(super) enum Step<'a> {
    Triple(Probe),
    Path(Path),
    Table(Lookup),
    /// Each group in turn.
    Union(Vec<Group<'a>>),
    Optional(Group<'a>),
    Bind(usize, Formula<'a>),
    /// A filter, which may run as soon as these slots are sure to be bound.
    Test(Slots, Formula<'a>),
}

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

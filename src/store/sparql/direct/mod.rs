//! Answering the common kinds of query straight from the indexes.
//!
//! Oxigraph's evaluator allocates at every step, rebuilds terms at every comparison and visits every row
//! that it counts. Joins, filters, counts and sorts are done here on ids instead. Whatever this module does
//! not take on goes to the evaluator unchanged, and so do all expressions, so SPARQL's functions stand once.

mod condition;
mod modifiers;
mod probe;
mod sort;
mod steps;

use std::ops::ControlFlow;

use oxigraph::model::{Literal, Term, Variable};
use spareval::QuerySolutionIter;
use spargebra::algebra::GraphPattern;
use spargebra::term::{GroundTerm, TermPattern};

use crate::store::{Id, View};
use modifiers::Plan;

/// A larger answer is left to the evaluator, which need not hold it all at once.
const MAX_CELLS: usize = 1 << 24;

/// The value of a variable.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Cell {
    #[default]
    Unbound,
    Stored(Id),
    Count(u32),
}

impl Cell {
    fn id(self) -> Option<Id> {
        if let Self::Stored(id) = self { Some(id) } else { None }
    }

    fn term(self, view: &View<'_>) -> Option<Term> {
        match self {
            Self::Unbound => None,
            Self::Stored(id) => Some(view.term(id).into_owned()),
            Self::Count(count) => Some(Literal::from(count).into()),
        }
    }
}

/// Why a run stops before its rows are spent.
#[derive(PartialEq, Eq)]
enum Stop {
    /// Whoever takes the rows has enough.
    Enough,
    /// The rows turn out to be of a kind or number that the evaluator must deal with.
    Unfit,
}

type Flow = ControlFlow<Stop>;

/// Takes rows, which have one cell for each variable of the query.
type Sink<'s> = dyn FnMut(&mut [Cell]) -> Flow + 's;

/// Gives each variable and blank node of a query its place in a row.
#[derive(Default)]
struct Slots(Vec<TermPattern>);

impl Slots {
    fn of(&mut self, variable: impl Into<TermPattern>) -> usize {
        let variable = variable.into();
        self.0.iter().position(|known| *known == variable).unwrap_or_else(|| {
            self.0.push(variable);
            self.0.len() - 1
        })
    }
}

/// The solutions of a pattern, if it is of a kind that can be answered here.
pub(super) fn solutions<'a>(view: &View<'a>, pattern: &GraphPattern) -> Option<QuerySolutionIter<'a>> {
    let (variables, cells) = table(view, pattern)?;
    let (view, width, rows) = (view.clone(), variables.len(), 0..cells.len() / variables.len());
    let row =
        move |index: usize| Ok(cells[index * width..][..width].iter().map(|cell| cell.term(&view)).collect());
    Some(QuerySolutionIter::from_tuples(variables.into(), rows.map(row)))
}

/// Puts the solutions of each grouping that can be answered here in its place. They are few, and the rest
/// of the query is the evaluator's.
pub(super) fn answer_groups(view: &View<'_>, pattern: &mut GraphPattern) {
    use GraphPattern::*;
    if let Group { .. } = pattern
        && let Some((variables, cells)) = table(view, pattern)
    {
        let ground = |cell: &Cell| cell.term(view).map(GroundTerm::try_from).transpose();
        if let Ok(bindings) =
            cells.chunks(variables.len()).map(|row| row.iter().map(ground).collect()).collect()
        {
            *pattern = Values { variables, bindings };
            return;
        }
    }
    // Not within GRAPH, LATERAL or EXISTS, where a grouping depends on what is around it.
    match pattern {
        Join { left, right }
        | LeftJoin { left, right, .. }
        | Union { left, right }
        | Minus { left, right } => {
            answer_groups(view, left);
            answer_groups(view, right);
        }
        Filter { inner, .. }
        | Extend { inner, .. }
        | OrderBy { inner, .. }
        | Project { inner, .. }
        | Distinct { inner }
        | Reduced { inner }
        | Slice { inner, .. }
        | Group { inner, .. } => answer_groups(view, inner),
        _ => {}
    }
}

/// A pattern's variables, of which there is at least one, and its rows one after another.
fn table(view: &View<'_>, pattern: &GraphPattern) -> Option<(Vec<Variable>, Vec<Cell>)> {
    let (mut slots, mut variables) = (Slots::default(), Vec::new());
    pattern.on_in_scope_variable(|variable| {
        variables.extend((!variables.contains(variable)).then(|| variable.clone()))
    });
    let columns: Vec<_> = variables.iter().map(|variable| slots.of(variable.clone())).collect();
    let plan = Plan::new(view, pattern, &mut slots).filter(|_| !columns.is_empty())?;
    let mut cells = Vec::new();
    let flow = plan.run(view, slots.0.len(), usize::MAX, &mut |row| {
        cells.extend(columns.iter().map(|&slot| row[slot]));
        if cells.len() > MAX_CELLS { Flow::Break(Stop::Unfit) } else { Flow::Continue(()) }
    });
    (flow != Flow::Break(Stop::Unfit)).then_some((variables, cells))
}

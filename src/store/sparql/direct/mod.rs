//! Answering queries on ids, straight from the indexes.
//!
//! Oxigraph's evaluator allocates at every step, rebuilds terms at every comparison and has no statistics. Here
//! the algebra is [read](reader) into [steps], put in [order](plan) by sampling the data, and run as nested
//! loops over one row of ids. SPARQL's functions are still [the evaluator's](delegate), so they stand once.
//!
//! `None` means throughout that a query is declined, and goes to the evaluator whole. Those with `SERVICE`,
//! `LATERAL`, `DESCRIBE`, several `FROM`s, a negated path, or `NOW` or `BNODE` are.

mod adjacency;
mod aggregate;
mod construct;
mod delegate;
mod expression;
mod group;
mod lookup;
mod path;
mod plan;
mod probe;
mod reader;
mod select;
mod sort;
mod steps;
mod table;
mod terms;

use std::ops::ControlFlow;
use std::rc::Rc;

use oxiri::Iri;
use spareval::QueryEvaluator;
use spargebra::Query;
use spargebra::algebra::GraphPattern;

use super::{Answer, Solutions};
use crate::store::{Id, View};
use select::Taker;
pub(super) use table::Table;
pub(super) use terms::Terms;

/// A larger answer is left to the evaluator, which need not hold it all at once.
const MAX_CELLS: usize = 1 << 25;

/// The value of a variable that has none, and of an expression that fails.
const UNBOUND: Id = Id::ABSENT;

/// Breaks when whoever takes the rows has enough.
type Flow = ControlFlow<()>;

/// Takes rows, which have a slot for each variable and then a spare one.
type Sink<'s> = dyn FnMut(&mut [Id]) -> Flow + 's;

/// A set of slots, one in each bit.
type Slots = u128;

/// One place of a pattern.
#[derive(Clone, Copy)]
enum Place {
    Constant(Id),
    Variable(usize),
}

impl Place {
    fn constant(self) -> Option<Id> {
        if let Self::Constant(id) = self { Some(id) } else { None }
    }

    fn slot(self) -> Option<usize> {
        if let Self::Variable(slot) = self { Some(slot) } else { None }
    }

    /// What stands here in a row.
    fn value(self, row: &[Id]) -> Option<Id> {
        self.slot().map_or(self.constant(), |slot| Some(row[slot]).filter(|&id| id != UNBOUND))
    }
}

fn slots(each: impl IntoIterator<Item = usize>) -> Slots {
    each.into_iter().fold(0, |slots, slot| slots | 1 << slot)
}

fn each_slot(slots: Slots) -> impl Iterator<Item = usize> {
    (0..(Slots::BITS - slots.leading_zeros()) as usize).filter(move |slot| slots >> slot & 1 == 1)
}

/// Passes on the row with each of some values in a slot that is unbound.
#[inline]
fn bind_each(slot: usize, mut values: impl Iterator<Item = Id>, row: &mut [Id], next: &mut Sink<'_>) -> Flow {
    let flow = values.try_for_each(|value| {
        row[slot] = value;
        next(row)
    });
    row[slot] = UNBOUND;
    flow
}

/// What all the parts of one query share.
struct Context<'a> {
    terms: Rc<Terms<'a>>,
    evaluator: QueryEvaluator,
    base_iri: Option<Iri<String>>,
    /// Whether `FROM` or `FROM NAMED` limits the graphs that `GRAPH` may see.
    limits_graphs: bool,
}

pub(super) fn answer<'a>(view: &View<'a>, evaluator: &QueryEvaluator, query: &Query) -> Option<Answer<'a>> {
    let graph = match query.dataset().map(|dataset| &dataset.default[..]) {
        None => None,
        Some([only]) => Some(view.id(only)),
        Some(_) => return None,
    };
    let context = Context {
        terms: Rc::new(Terms::new(view)),
        evaluator: evaluator.clone().without_optimizations(),
        base_iri: query.base_iri().cloned(),
        limits_graphs: graph.is_some(),
    };
    let table = |pattern: &GraphPattern, taker| select::table(&context, graph, pattern, taker);
    Some(match query {
        Query::Ask { pattern, .. } => Answer::Boolean(table(pattern, Taker::Ask)?.1.len() > 0),
        Query::Select { pattern, .. } => {
            let (variables, table) = table(pattern, Taker::User)?;
            Answer::Solutions(Solutions::new(variables, context.terms, table))
        }
        Query::Construct { template, pattern, .. } => {
            let (variables, table) = table(pattern, Taker::Query)?;
            Answer::Graph(construct::triples(context.terms, template, &variables, table))
        }
        Query::Describe { .. } => return None,
    })
}

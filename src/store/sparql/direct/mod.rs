//! Answering queries on ids, straight from the indexes.
//!
//! Oxigraph's evaluator allocates at every step, rebuilds terms at every comparison and has no statistics. Here
//! the algebra is [read](reader) into [steps](group), put in [order](plan) by sampling the data, and [run] as
//! nested loops over one [row] of ids. SPARQL's functions are still [the evaluator's](delegate), so they
//! stand once.
//!
//! `None` means throughout that a query is declined, and goes to the evaluator whole. Those with `SERVICE`,
//! `LATERAL`, `DESCRIBE`, several `FROM`s, a negated path, or `NOW` or `BNODE` are.

mod adjacency;
mod construct;
mod context;
mod delegate;
mod group;
mod lookup;
mod path;
mod plan;
mod probe;
mod reader;
mod row;
mod run;
mod sort;
mod table;
mod terms;

use std::rc::Rc;

use spareval::QueryEvaluator;
use spargebra::Query;
use spargebra::algebra::GraphPattern;

use super::{Answer, Solutions};
use crate::store::View;
use context::Context;
use reader::select::{self, Consumer};
pub(super) use table::Table;
pub(super) use terms::Terms;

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
    let table = |pattern: &GraphPattern, consumer| select::table(&context, graph, pattern, consumer);
    Some(match query {
        Query::Ask { pattern, .. } => Answer::Boolean(table(pattern, Consumer::Ask)?.1.len() > 0),
        Query::Select { pattern, .. } => {
            let (variables, table) = table(pattern, Consumer::User)?;
            Answer::Solutions(Solutions::new(variables, context.terms, table))
        }
        Query::Construct { template, pattern, .. } => {
            let (variables, table) = table(pattern, Consumer::Query)?;
            Answer::Graph(construct::triples(context.terms, template, &variables, table))
        }
        Query::Describe { .. } => return None,
    })
}

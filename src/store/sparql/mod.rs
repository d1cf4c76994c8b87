//! SPARQL 1.1 Query and Update, on Oxigraph's evaluator.
//!
//! Nothing is ever fetched: `SERVICE` and `LOAD` fail.

mod dataset;
mod direct;
mod order;
mod update;
mod walk;

use spareval::{QueryEvaluationError, QueryEvaluator, QueryResults};
use spargebra::Query;

use super::View;
use dataset::Dataset;
pub use update::{UpdateError, update};
pub use walk::{dataset_mut, pattern_mut, walk};

/// Evaluates a query. Its default graph is the set of all triples, unless it says `FROM`.
pub fn query<'a>(
    view: &View<'a>,
    evaluator: &QueryEvaluator,
    mut query: Query,
) -> Result<QueryResults<'a>, QueryEvaluationError> {
    if dataset_mut(&mut query).is_none() {
        if let Query::Select { pattern, .. } = &query
            && let Some(solutions) = direct::solutions(view, pattern)
        {
            return Ok(QueryResults::Solutions(solutions));
        }
        direct::answer_groups(view, pattern_mut(&mut query));
    }
    order::order_joins(view, pattern_mut(&mut query));
    let mut prepared = evaluator.prepare(&query);
    let dataset = Dataset::new(view, prepared.dataset_mut());
    prepared.execute(dataset)
}

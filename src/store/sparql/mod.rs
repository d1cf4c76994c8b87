//! SPARQL 1.1 Query and Update.
//!
//! [`query`] works on ids where it can, and otherwise through Oxigraph's evaluator. Nothing is ever fetched:
//! `SERVICE` and `LOAD` fail.

mod answer;
mod dataset;
mod direct;
mod order;
mod update;
mod walk;

use spareval::{QueryEvaluationError, QueryEvaluator};
use spargebra::Query;

use super::View;
pub use answer::{Answer, Solutions};
use dataset::Dataset;
pub use update::{UpdateError, update};
pub use walk::{dataset_mut, pattern_mut, walk};

/// Evaluates a query. Its default graph is the set of all triples, unless it says `FROM`.
pub fn query<'a>(
    view: &View<'a>,
    evaluator: &QueryEvaluator,
    mut query: Query,
) -> Result<Answer<'a>, QueryEvaluationError> {
    if let Some(answer) = direct::answer(view, evaluator, &query) {
        return Ok(answer);
    }
    order::order_joins(view, pattern_mut(&mut query));
    let mut prepared = evaluator.prepare(&query);
    let dataset = Dataset::new(view, prepared.dataset_mut());
    prepared.execute(dataset).map(Answer::from)
}

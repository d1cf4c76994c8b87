//! SPARQL 1.1 Query and Update.
//!
//! [`query`] works on ids where it can, and otherwise through Oxigraph's evaluator. Nothing is ever fetched:
//! `SERVICE` and `LOAD` fail.
//!
//! ```
//! use folkgraph::store::sparql::{self, Answer};
//! use folkgraph::store::Store;
//!
//! let folder = tempfile::tempdir()?;
//! let query = "SELECT (SUM(?n) AS ?sum) { VALUES ?n { 1 2 3 } }".parse()?;
//! let mut sums = Vec::new();
//! Store::create(folder.path())?.read(|view| {
//!     let Answer::Solutions(rows) = sparql::query(view, &Default::default(), query)? else { unreachable!() };
//!     rows.try_for_each(|row| Ok::<_, Box<dyn std::error::Error>>(sums.extend(row[0].map(|sum| sum.to_string()))))
//! })?;
//! assert_eq!(sums, [r#""6"^^<http://www.w3.org/2001/XMLSchema#integer>"#]);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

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

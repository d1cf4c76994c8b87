//! Searching melodies: the index that the store keeps, and its SPARQL functions.

use spareval::QueryEvaluator;
use spargebra::Query;

use super::{Edit, Error, Graph};
use crate::store::IdSet;

/// Brings the index up to date at the end of an edit, given the songs whose melody came, went or changed.
pub(super) fn refresh(_edit: &mut Edit<'_>, _changed: &IdSet) -> Result<(), Error> {
    Ok(())
}

/// Readies a query that searches melodies, and the evaluator for it.
pub(super) fn prepare(
    _graph: &Graph<'_>,
    _query: &mut Query,
    evaluator: QueryEvaluator,
) -> Result<QueryEvaluator, Error> {
    Ok(evaluator)
}

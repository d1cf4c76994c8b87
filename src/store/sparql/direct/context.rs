//! The terms and settings of one query.

use std::rc::Rc;

use oxiri::Iri;
use spareval::QueryEvaluator;

use super::terms::Terms;

/// What all the parts of one query share.
pub(super) struct Context<'a> {
    pub(super) terms: Rc<Terms<'a>>,
    pub(super) evaluator: QueryEvaluator,
    pub(super) base_iri: Option<Iri<String>>,
    /// Whether `FROM` or `FROM NAMED` limits the graphs that `GRAPH` may see.
    pub(super) limits_graphs: bool,
}

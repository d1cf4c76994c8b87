//! Ordering triple patterns by true counts, for the evaluator.
//!
//! Oxigraph's optimiser has no statistics. It judges a pattern by which of its places are fixed, keeps
//! joins connected, and takes the first of equals; so putting the rarest first decides its plan.

use spargebra::algebra::GraphPattern;
use spargebra::term::{NamedNodePattern, TermPattern, TriplePattern};

use super::walk;
use crate::store::{Pattern, View};

pub(super) fn order_joins(view: &View<'_>, pattern: &mut GraphPattern) {
    walk(pattern, &mut |pattern| {
        if let GraphPattern::Bgp { patterns } = pattern
            && patterns.len() > 1
        {
            patterns.sort_by_cached_key(|triple| view.estimate(constants(view, triple)));
        }
    });
}

/// What a triple pattern fixes.
fn constants(view: &View<'_>, triple: &TriplePattern) -> Pattern {
    let id = |term: &TermPattern| match term {
        TermPattern::NamedNode(iri) => Some(view.id(iri)),
        TermPattern::Literal(literal) => Some(view.id(literal)),
        TermPattern::Variable(_) | TermPattern::BlankNode(_) => None,
    };
    let predicate = match &triple.predicate {
        NamedNodePattern::NamedNode(iri) => Some(view.id(iri)),
        NamedNodePattern::Variable(_) => None,
    };
    Pattern { subject: id(&triple.subject), predicate, object: id(&triple.object), graph: None }
}

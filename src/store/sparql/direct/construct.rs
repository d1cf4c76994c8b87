//! `CONSTRUCT`: a template filled in from each row.

use std::rc::Rc;

use oxigraph::model::{BlankNode, Term, Triple, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use spareval::QueryTripleIter;
use spargebra::term::{TermPattern, TriplePattern};

use super::row::UNBOUND;
use super::{Table, Terms};
use crate::store::Id;

enum Source {
    Constant(Id),
    Column(usize),
    /// A blank node, which is a new one for each row.
    Blank(BlankNode),
}

/// Each triple comes once. One with an unbound variable, or a literal where none may stand, is left out.
pub(super) fn triples<'a>(
    terms: Rc<Terms<'a>>,
    template: &[TriplePattern],
    variables: &[Variable],
    table: Table,
) -> QueryTripleIter<'a> {
    let source = |place: TermPattern| match place {
        TermPattern::Variable(variable) => {
            variables.iter().position(|it| *it == variable).map_or(Source::Constant(UNBOUND), Source::Column)
        }
        TermPattern::BlankNode(node) => Source::Blank(node),
        TermPattern::NamedNode(iri) => Source::Constant(terms.id(&iri.into())),
        TermPattern::Literal(literal) => Source::Constant(terms.id(&literal.into())),
    };
    let sources = |it: TriplePattern| [it.subject, it.predicate.into(), it.object].map(source);
    let template: Vec<_> = template.iter().cloned().map(sources).collect();

    let mut seen = FxHashSet::default();
    let mut blanks = FxHashMap::default();
    let fillings = (0..table.len()).flat_map({
        let length = template.len();
        move |row| (0..length).map(move |at| (row, at))
    });
    QueryTripleIter::new(fillings.filter_map(move |(row, at)| {
        if at == 0 {
            blanks.clear();
        }
        let ids = template[at].each_ref().map(|source| match source {
            Source::Constant(id) => *id,
            Source::Column(column) => table.row(row)[*column],
            Source::Blank(node) => {
                *blanks.entry(node.clone()).or_insert_with(|| terms.id(&BlankNode::default().into()))
            }
        });
        let [subject, predicate, object] =
            seen.insert(ids).then_some(ids)?.map(|id| terms.term(id).map(Term::from));
        Triple::from_terms(subject?, predicate?, object?).ok().map(Ok)
    }))
}

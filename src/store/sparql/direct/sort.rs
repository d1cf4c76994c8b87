//! `ORDER BY`. Each term is read once and given a rank, and a later key is looked at only for rows that tie.

use std::cmp::Ordering;

use oxigraph::model::vocab::xsd;
use oxigraph::model::{LiteralRef, Term, TermRef};
use oxsdatatypes::{DateTime, Decimal, Double};
use rustc_hash::FxHashMap;
use spareval::ExpressionTerm;
use spargebra::algebra::OrderExpression;

use super::Terms;
use crate::store::Id;

/// A term as it sorts. The order of the kinds is SPARQL's, which leaves that among kinds of literal open.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Key<'t> {
    Unbound,
    Blank(&'t str),
    Iri(&'t str),
    Exact(Decimal),
    Inexact(f64),
    Time(DateTime),
    Truth(bool),
    /// The text, and its language or datatype.
    Text(&'t str, &'t str),
}

impl<'t> Key<'t> {
    /// Fails for kinds whose order is partial, such as durations and times without a zone.
    fn of(term: Option<TermRef<'t>>) -> Option<Self> {
        Some(match term {
            None => Self::Unbound,
            Some(TermRef::BlankNode(node)) => Self::Blank(node.as_str()),
            Some(TermRef::NamedNode(iri)) => Self::Iri(iri.as_str()),
            Some(TermRef::Literal(literal)) => match (literal.language(), literal.datatype()) {
                (Some(language), _) => Self::Text(literal.value(), language),
                // As in Oxigraph, a plain string follows the same text in any language.
                (None, xsd::STRING) => Self::Text(literal.value(), "~"),
                _ => Self::of_typed(literal)?,
            },
        })
        .filter(|key| key.partial_cmp(key).is_some())
    }

    fn of_typed(literal: LiteralRef<'t>) -> Option<Self> {
        Some(match Term::from(literal).into() {
            ExpressionTerm::IntegerLiteral(number) => Self::Exact(number.into()),
            ExpressionTerm::DecimalLiteral(number) => Self::Exact(number),
            ExpressionTerm::DoubleLiteral(number) => Self::Inexact(number.into()),
            ExpressionTerm::FloatLiteral(number) => Self::Inexact(number.into()),
            ExpressionTerm::BooleanLiteral(truth) => Self::Truth(truth.into()),
            ExpressionTerm::DateTimeLiteral(time) if time.timezone_offset().is_some() => Self::Time(time),
            ExpressionTerm::OtherTypedLiteral { .. } => {
                Self::Text(literal.value(), literal.datatype().as_str())
            }
            _ => return None,
        })
    }
}

/// The numbers of the first `wanted` of some rows in order, given the `value` of a key for a row.
pub(super) fn first_rows(
    terms: &Terms<'_>,
    keys: &[OrderExpression],
    rows: usize,
    wanted: usize,
    mut value: impl FnMut(usize, usize) -> Id,
) -> Option<Vec<usize>> {
    // Each row's rank by the key at hand, and its number.
    let mut order: Vec<(u32, u32)> = (0..rows as u32).map(|row| (0, row)).collect();
    let mut ties: Vec<_> = Some(0..rows).filter(|_| wanted > 0).into_iter().collect();
    for (key, direction) in keys.iter().enumerate() {
        let mut numbers = FxHashMap::default();
        let mut values = Vec::new();
        for at in ties.iter().cloned().flatten() {
            let id = value(key, order[at].1 as usize);
            order[at].0 = *numbers.entry(id).or_insert_with(|| {
                values.push(id);
                values.len() as u32 - 1
            });
        }
        let needed = if let [only] = &ties[..] { wanted - only.start } else { usize::MAX };
        let ranks = ranks(terms, &values, matches!(direction, OrderExpression::Desc(_)), needed)?;
        for tie in std::mem::take(&mut ties) {
            let mut start = tie.start;
            let tied = &mut order[tie];
            tied.iter_mut().for_each(|(rank, _)| *rank = ranks[*rank as usize]);
            tied.sort_unstable_by_key(|&(rank, row)| u64::from(rank) << 32 | u64::from(row));
            let range = |run: &[_]| {
                start += run.len();
                start - run.len()..start
            };
            ties.extend(
                tied.chunk_by(|a, b| a.0 == b.0).map(range).filter(|it| it.len() > 1 && it.start < wanted),
            );
        }
    }
    Some(order.into_iter().take(wanted).map(|(_, row)| row as usize).collect())
}

/// The rank of each of some different terms. Those after the first `needed` share the last.
fn ranks(terms: &Terms<'_>, values: &[Id], descending: bool, needed: usize) -> Option<Vec<u32>> {
    let key = |(&id, number)| Some((Key::of(terms.term(id))?, number));
    let mut keys: Vec<(Key<'_>, u32)> = values.iter().zip(0..).map(key).collect::<Option<_>>()?;
    if keys.iter().any(|(key, _)| matches!(key, Key::Inexact(_))) {
        for (key, _) in &mut keys {
            if let Key::Exact(number) = *key {
                *key = Key::Inexact(Double::from(number).into());
            }
        }
    }
    let compare = |a: &(Key<'_>, u32), b: &(Key<'_>, u32)| {
        let ordering = a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal);
        if descending { ordering.reverse() } else { ordering }
    };
    if needed < keys.len() {
        let last = *keys.select_nth_unstable_by(needed - 1, compare).1;
        keys.retain(|key| compare(key, &last).is_le());
    }
    keys.sort_unstable_by(compare);
    let mut ranks = vec![u32::MAX; values.len()];
    for (equals, rank) in keys.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        equals.iter().for_each(|&(_, number)| ranks[number as usize] = rank);
    }
    Some(ranks)
}

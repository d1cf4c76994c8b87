//! `ORDER BY`, with each key worked out once.

use std::cmp::Ordering;

use oxigraph::model::TermRef;
use oxigraph::model::vocab::xsd;
use spargebra::algebra::{Expression, Function, OrderExpression};

use super::{Cell, Slots};
use crate::store::View;

/// A variable, or its `STR`, to sort by.
pub(super) struct Order {
    slot: usize,
    as_string: bool,
    descending: bool,
}

/// A value of one of the kinds whose order is plain. The order between kinds is SPARQL's, but for numbers
/// against strings, which it leaves open.
#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Unbound,
    Iri(&'a str),
    Number(f64),
    String(&'a str),
}

impl Order {
    pub(super) fn new(order: &OrderExpression, slots: &mut Slots) -> Option<Self> {
        let (OrderExpression::Asc(key) | OrderExpression::Desc(key)) = order;
        let (variable, as_string) = match key {
            Expression::FunctionCall(Function::Str, arguments) => (arguments.first()?, true),
            other => (other, false),
        };
        let Expression::Variable(variable) = variable else { return None };
        Some(Self {
            slot: slots.of(variable.clone()),
            as_string,
            descending: matches!(order, OrderExpression::Desc(_)),
        })
    }

    fn key<'a>(&self, view: &View<'a>, row: &[Cell]) -> Option<Key<'a>> {
        let term = match row[self.slot] {
            Cell::Unbound => return Some(Key::Unbound),
            Cell::Count(count) => return (!self.as_string).then_some(Key::Number(count.into())),
            Cell::Stored(id) => view.term(id),
        };
        match term {
            TermRef::NamedNode(iri) => {
                Some(if self.as_string { Key::String(iri.as_str()) } else { Key::Iri(iri.as_str()) })
            }
            TermRef::Literal(literal) if literal.datatype() == xsd::STRING => {
                Some(Key::String(literal.value()))
            }
            TermRef::Literal(literal) if !self.as_string => {
                let (text, datatype) = (literal.value(), literal.datatype());
                // A double holds fifteen digits exactly enough to keep their order.
                let is_plain = text.len() <= 15
                    && text.bytes().all(|byte| {
                        byte.is_ascii_digit() || byte == b'-' || byte == b'.' && datatype == xsd::DECIMAL
                    });
                let is_number = datatype == xsd::DOUBLE
                    || is_plain && (datatype == xsd::INTEGER || datatype == xsd::DECIMAL);
                text.parse().ok().filter(|number: &f64| is_number && number.is_finite()).map(Key::Number)
            }
            _ => None,
        }
    }
}

/// The indices of the first `wanted` of some rows in order, unless a key is of a kind that is not plain.
pub(super) fn first_rows(
    view: &View<'_>,
    orders: &[Order],
    rows: &[&[Cell]],
    wanted: usize,
) -> Option<Vec<usize>> {
    let mut indices: Vec<usize> = (0..rows.len()).collect();
    let mut columns = Vec::<Vec<Key<'_>>>::new();
    for order in orders {
        let mut column: Vec<_> = std::iter::repeat_with(|| Key::Unbound).take(rows.len()).collect();
        for &index in &indices {
            column[index] = order.key(view, rows[index])?;
        }
        columns.push(column);
        // Rows that are out of the running on the keys so far need no further keys.
        if (1..indices.len()).contains(&wanted) {
            let last =
                *indices.select_nth_unstable_by(wanted - 1, |&a, &b| compare(orders, &columns, a, b)).1;
            indices.retain(|&index| compare(orders, &columns, index, last).is_le());
        }
    }
    indices.sort_unstable_by(|&a, &b| compare(orders, &columns, a, b).then(a.cmp(&b)));
    indices.truncate(wanted);
    Some(indices)
}

fn compare(orders: &[Order], columns: &[Vec<Key<'_>>], a: usize, b: usize) -> Ordering {
    let mut by_key = orders.iter().zip(columns).map(|(order, column)| {
        let ordering = column[a].partial_cmp(&column[b]).unwrap_or(Ordering::Equal);
        if order.descending { ordering.reverse() } else { ordering }
    });
    by_key.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
}

//! Visiting the parts of a query.

use spargebra::Query;
use spargebra::algebra::{AggregateExpression, Expression, GraphPattern, OrderExpression, QueryDataset};

/// The `WHERE` part of a query, with its modifiers.
pub fn pattern_mut(query: &mut Query) -> &mut GraphPattern {
    let (Query::Select { pattern, .. }
    | Query::Construct { pattern, .. }
    | Query::Describe { pattern, .. }
    | Query::Ask { pattern, .. }) = query;
    pattern
}

/// The `FROM` and `FROM NAMED` part of a query.
pub fn dataset_mut(query: &mut Query) -> &mut Option<QueryDataset> {
    let (Query::Select { dataset, .. }
    | Query::Construct { dataset, .. }
    | Query::Describe { dataset, .. }
    | Query::Ask { dataset, .. }) = query;
    dataset
}

/// Calls `visit` on every graph pattern within `pattern`, those of `EXISTS` too, innermost first.
pub fn walk(pattern: &mut GraphPattern, visit: &mut impl FnMut(&mut GraphPattern)) {
    use GraphPattern::*;
    match pattern {
        Bgp { .. } | Path { .. } | Values { .. } => {}
        Join { left, right } | Lateral { left, right } | Union { left, right } | Minus { left, right } => {
            walk(left, visit);
            walk(right, visit);
        }
        LeftJoin { left, right, expression } => {
            walk(left, visit);
            walk(right, visit);
            if let Some(expression) = expression {
                walk_expression(expression, visit);
            }
        }
        Filter { inner, expr: expression } | Extend { inner, expression, .. } => {
            walk(inner, visit);
            walk_expression(expression, visit);
        }
        OrderBy { inner, expression } => {
            walk(inner, visit);
            for OrderExpression::Asc(key) | OrderExpression::Desc(key) in expression {
                walk_expression(key, visit);
            }
        }
        Group { inner, aggregates, .. } => {
            walk(inner, visit);
            for (_, aggregate) in aggregates {
                if let AggregateExpression::FunctionCall { expr, .. } = aggregate {
                    walk_expression(expr, visit);
                }
            }
        }
        Graph { inner, .. }
        | Project { inner, .. }
        | Distinct { inner }
        | Reduced { inner }
        | Slice { inner, .. }
        | Service { inner, .. } => walk(inner, visit),
    }
    visit(pattern);
}

fn walk_expression(expression: &mut Expression, visit: &mut impl FnMut(&mut GraphPattern)) {
    match expression {
        Expression::Exists(pattern) => walk(pattern, visit),
        other => operands_mut(other).into_iter().for_each(|operand| walk_expression(operand, visit)),
    }
}

/// The expressions directly within one.
pub(super) fn operands_mut(expression: &mut Expression) -> Vec<&mut Expression> {
    use Expression::*;
    match expression {
        NamedNode(_) | Literal(_) | Variable(_) | Bound(_) | Exists(_) => Vec::new(),
        UnaryPlus(a) | UnaryMinus(a) | Not(a) => vec![a],
        Or(a, b)
        | And(a, b)
        | Equal(a, b)
        | SameTerm(a, b)
        | Greater(a, b)
        | GreaterOrEqual(a, b)
        | Less(a, b)
        | LessOrEqual(a, b)
        | Add(a, b)
        | Subtract(a, b)
        | Multiply(a, b)
        | Divide(a, b) => vec![a, b],
        If(a, b, c) => vec![a, b, c],
        In(a, list) => std::iter::once(&mut **a).chain(list).collect(),
        Coalesce(list) | FunctionCall(_, list) => list.iter_mut().collect(),
    }
}

//! What a query does with the rows of its pattern: sort, project, tell apart and cut them.

use oxigraph::model::Variable;
use spargebra::algebra::{GraphPattern, OrderExpression};

use super::Reader;
use crate::store::Id;
use crate::store::sparql::direct::context::Context;
use crate::store::sparql::direct::group::{Formula, Group, Scope, Step};
use crate::store::sparql::direct::row::{Flow, UNBOUND, each_slot, slots};
use crate::store::sparql::direct::sort;
use crate::store::sparql::direct::table::{RowSet, Table};

/// Who takes the rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Consumer {
    /// `ASK`, which needs one.
    Ask,
    /// The user, who only sees their terms.
    User,
    /// An outer query or a template, which tells terms apart by their ids.
    Query,
}

/// A query's pattern, apart from its solution modifiers.
struct Select<'p> {
    pattern: &'p GraphPattern,
    order: &'p [OrderExpression],
    distinct: bool,
    start: usize,
    length: usize,
}

impl<'p> Select<'p> {
    fn of(pattern: &'p GraphPattern) -> Self {
        let mut select = Self { pattern, order: &[], distinct: false, start: 0, length: usize::MAX };
        if let GraphPattern::Slice { inner, start, length } = select.pattern {
            (select.pattern, select.start, select.length) = (inner, *start, length.unwrap_or(usize::MAX));
        }
        if let GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } = select.pattern {
            (select.pattern, select.distinct) = (inner, true);
        }
        if let GraphPattern::Project { inner, .. } = select.pattern {
            select.pattern = inner;
        }
        if let GraphPattern::OrderBy { inner, expression } = select.pattern {
            (select.pattern, select.order) = (inner, expression);
        }
        select
    }
}

/// The variables of a query or subquery, and its rows.
pub fn table(
    context: &Context<'_>,
    graph: Option<Id>,
    query: &GraphPattern,
    consumer: Consumer,
) -> Option<(Vec<Variable>, Table)> {
    let mut variables = Vec::new();
    query.on_in_scope_variable(|it| variables.extend((!variables.contains(it)).then(|| it.clone())));
    let select = Select::of(query);
    let mut reader = Reader::new(context, graph);
    let group = reader.group(select.pattern)?;
    let mut columns = reader.slots(&variables)?;
    let key = |(OrderExpression::Asc(key) | OrderExpression::Desc(key)): &OrderExpression| {
        reader.formula(key).and_then(|mut key| key.groups_mut().is_empty().then_some(key))
    };
    let keys: Vec<_> = select.order.iter().map(key).collect::<Option<_>>()?;
    keys.iter().for_each(Formula::set_final);
    if consumer == Consumer::User && !select.distinct {
        set_final(&group, &keys);
    }
    // Rows keep what the keys need, since a later key is worked out only for rows that tie.
    let shown = slots(columns.iter().copied());
    columns.extend(each_slot(
        keys.iter().fold(0, |slots, key| slots | key.variables()) & group.scope.possible & !shown,
    ));
    let end = select.start.saturating_add(select.length.min(if consumer == Consumer::Ask {
        1
    } else {
        usize::MAX
    }));

    let mut found = RowSet::new(columns.len());
    let mut kept = vec![UNBOUND; columns.len()];
    reader.run(group, &mut |row| {
        if select.distinct {
            kept.iter_mut().zip(&columns).for_each(|(value, &slot)| *value = row[slot]);
            found.insert(&kept);
        } else {
            found.table.push(columns.iter().map(|&slot| row[slot]));
        }
        let has_enough = keys.is_empty() && found.table.len() >= end || found.table.is_too_large();
        if has_enough { Flow::Break(()) } else { Flow::Continue(()) }
    });
    let found = Some(found.table).filter(|table| !table.is_too_large())?;
    if keys.is_empty() && select.start == 0 && found.len() <= end {
        return Some((variables, found));
    }

    let mut row = reader.blank_row();
    let value = |key: usize, number: usize| {
        columns.iter().zip(found.row(number)).for_each(|(&slot, &id)| row[slot] = id);
        keys[key].value(&context.terms, &mut row)
    };
    let may_repeat = select.distinct && columns.len() > variables.len();
    let order = sort::first_rows(
        &context.terms,
        select.order,
        found.len(),
        if may_repeat { usize::MAX } else { end },
        value,
    )?;
    let mut seen = RowSet::new(variables.len());
    let mut table = Table::new(variables.len());
    let is_new = |row: &&[Id]| !may_repeat || seen.table.len() == seen.insert(row);
    let rows = order.into_iter().map(|number| &found.row(number)[..variables.len()]).filter(is_new);
    rows.take(end).skip(select.start).for_each(|row| table.push(row.iter().copied()));
    Some((variables, table))
}

/// Finds the computed columns that no step and no calculation of a key looks at.
fn set_final(group: &Group<'_>, keys: &[Formula<'_>]) {
    let calculated = keys.iter().filter(|key| !matches!(key, Formula::Variable(_)));
    let mut read = calculated.fold(0, |slots, key| slots | key.variables());
    for step in group.steps.iter().rev() {
        if let Step::Bind(slot, formula) = step
            && read >> slot & 1 == 0
        {
            formula.set_final();
        }
        read |= Scope::of(step).mentioned();
    }
}

//! `GROUP BY` and its aggregates.

use std::cmp::Ordering;

use oxigraph::model::{Literal, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use spargebra::algebra::{AggregateExpression, AggregateFunction, GraphPattern};

use super::Reader;
use crate::store::Id;
use crate::store::sparql::direct::context::Context;
use crate::store::sparql::direct::delegate;
use crate::store::sparql::direct::group::{Formula, Group, Step};
use crate::store::sparql::direct::row::{Flow, UNBOUND};
use crate::store::sparql::direct::table::{MAX_CELLS, RowSet, Table, is_same};

/// One aggregate in the making.
struct Tally {
    function: AggregateFunction,
    /// The slot of its argument; none for `COUNT(*)`.
    argument: Option<usize>,
    distinct: bool,
    /// The groups and values met so far, where meeting one again changes nothing.
    seen: Option<Seen>,
    counts: Vec<u64>,
    /// What the evaluator is to aggregate, for all but `COUNT`.
    values: Vec<(u32, Id)>,
}

/// Pairs of a group and a value. An index gives values in ascending order, and those need no hashing.
#[derive(Default)]
struct Seen {
    highest: Vec<Option<Id>>,
    unhashed: Vec<(u32, Id)>,
    hashed: FxHashSet<(u32, Id)>,
}

impl Seen {
    /// Adds a pair, and tells whether it was new.
    #[inline]
    fn insert(&mut self, group: usize, value: Id) -> bool {
        if group >= self.highest.len() {
            self.highest.resize(group + 1, None);
        }
        match Some(value).cmp(&self.highest[group]) {
            Ordering::Equal => false,
            Ordering::Greater => {
                self.highest[group] = Some(value);
                self.unhashed.push((group as u32, value));
                true
            }
            Ordering::Less => {
                while let Some(pair) = self.unhashed.pop() {
                    self.hashed.insert(pair);
                }
                self.hashed.insert((group as u32, value))
            }
        }
    }
}

impl Tally {
    fn new(function: AggregateFunction, argument: Option<usize>, distinct: bool) -> Self {
        use AggregateFunction::{Max, Min, Sample};
        let seen = (distinct || matches!(function, Min | Max | Sample)).then(Seen::default);
        Self { function, argument, distinct, seen, counts: Vec::new(), values: Vec::new() }
    }

    #[inline]
    fn add(&mut self, group: usize, row: &[Id]) {
        let value = self.argument.map(|slot| row[slot]);
        if self.seen.as_mut().zip(value).is_some_and(|(seen, value)| !seen.insert(group, value)) {
            return;
        }
        if matches!(self.function, AggregateFunction::Count) {
            self.counts[group] += u64::from(value != Some(UNBOUND));
        } else {
            self.values.extend(value.map(|value| (group as u32, value)));
        }
    }

    fn results(self, context: &Context<'_>) -> Option<Vec<Id>> {
        if !matches!(self.function, AggregateFunction::Count) {
            return delegate::aggregate(
                context,
                self.function,
                self.distinct,
                self.counts.len(),
                self.values,
            );
        }
        let mut ids = FxHashMap::default();
        let id = |count| *ids.entry(count).or_insert_with(|| context.terms.id(&Literal::from(count).into()));
        Some(self.counts.into_iter().map(id).collect())
    }
}

/// A row for each group: its keys, and then its aggregates.
pub(super) fn table(
    mut reader: Reader<'_, '_>,
    pattern: &GraphPattern,
    keys: &[Variable],
    aggregates: &[(Variable, AggregateExpression)],
) -> Option<Table> {
    let mut group = reader.group(pattern)?;
    let keys = reader.slots(keys)?;
    let mut tallies = Vec::new();
    for (result, aggregate) in aggregates {
        tallies.push(match aggregate {
            AggregateExpression::CountSolutions { distinct: true } => return None,
            AggregateExpression::CountSolutions { .. } => Tally::new(AggregateFunction::Count, None, false),
            AggregateExpression::FunctionCall { name, expr, distinct } => {
                let slot = match reader.formula(expr)? {
                    Formula::Variable(slot) => slot,
                    formula => {
                        let slot = reader.slot(result.clone())?;
                        group = group.then(Step::Bind(slot, formula));
                        slot
                    }
                };
                Tally::new(name.clone(), Some(slot), *distinct)
            }
        });
    }

    let mut groups = RowSet::new(keys.len());
    let counted = keys.is_empty().then(|| count_unvisited(reader.context, &group, &tallies)).flatten();
    if keys.is_empty() {
        // Without GROUP BY there is one group, even of no rows.
        groups.insert(&[]);
        tallies.iter_mut().for_each(|tally| tally.counts.push(counted.unwrap_or(0) as u64));
    }
    if counted.is_none() {
        gather(&reader, group, &keys, &mut groups, &mut tallies)?;
    }

    let results: Vec<_> =
        tallies.into_iter().map(|tally| tally.results(reader.context)).collect::<Option<_>>()?;
    let mut table = Table::new(keys.len() + results.len());
    for (number, key) in groups.table.rows().enumerate() {
        table.push(key.iter().copied().chain(results.iter().map(|of_group| of_group[number])));
    }
    Some(table)
}

fn gather<'a>(
    reader: &Reader<'_, 'a>,
    group: Group<'a>,
    keys: &[usize],
    groups: &mut RowSet,
    tallies: &mut [Tally],
) -> Option<()> {
    let mut key = vec![UNBOUND; keys.len()];
    let mut current = 0;
    let mut fits = true;
    reader.run(group, &mut |row| {
        key.iter_mut().zip(keys).for_each(|(value, &slot)| *value = row[slot]);
        if current >= groups.table.len() || !is_same(groups.table.row(current), &key) {
            current = groups.insert(&key);
            tallies.iter_mut().for_each(|tally| tally.counts.resize(groups.table.len(), 0));
            fits &= !groups.table.is_too_large();
        }
        for tally in tallies.iter_mut() {
            tally.add(current, row);
            fits &= tally.values.len() < MAX_CELLS;
        }
        if fits { Flow::Continue(()) } else { Flow::Break(()) }
    });
    fits.then_some(())
}

/// The number of rows of a lone triple pattern, if that is what every aggregate comes to.
fn count_unvisited(context: &Context<'_>, group: &Group<'_>, tallies: &[Tally]) -> Option<usize> {
    let ([Step::Triple(probe)], []) = (&group.parts[..], &group.steps[..]) else { return None };
    let counts_rows = |tally: &Tally| {
        // Where it has one variable, every match has another value of it.
        let is_bound =
            |slot| probe.slots.contains(&Some(slot)) && (!tally.distinct || probe.variables() == 1 << slot);
        matches!(tally.function, AggregateFunction::Count) && tally.argument.is_none_or(is_bound)
    };
    tallies.iter().all(counts_rows).then(|| probe.count(&context.terms.view))?
}

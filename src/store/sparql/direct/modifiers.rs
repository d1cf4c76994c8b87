//! What a query does with the rows of its `WHERE` clause: count, sort, project and cut them.

use rustc_hash::{FxHashMap, FxHashSet};
use spargebra::algebra::{AggregateExpression, AggregateFunction, Expression, GraphPattern};

use super::sort::{self, Order};
use super::steps::{self, Builder, Step};
use super::{Cell, Flow, MAX_CELLS, Sink, Slots, Stop};
use crate::store::{Id, View};

/// The most variables to group by.
const KEY_LENGTH: usize = 4;

pub(super) enum Plan<'a> {
    Where(Vec<Step<'a>>),
    Group(Vec<Step<'a>>, Vec<usize>, Vec<Count>),
    /// Copies the first slot to the second.
    Alias(Box<Self>, usize, usize),
    Sort(Box<Self>, Vec<Order>),
    /// Unbinds every slot but these.
    Project(Box<Self>, Vec<usize>),
    Distinct(Box<Self>),
    Slice(Box<Self>, usize, usize),
}

pub(super) struct Count {
    into: usize,
    /// What must be bound for a row to count; none for `COUNT(*)`.
    of: Option<usize>,
    distinct: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn new(view: &View<'a>, pattern: &GraphPattern, slots: &mut Slots) -> Option<Self> {
        let mut within = |inner| Self::new(view, inner, slots).map(Box::new);
        Some(match pattern {
            GraphPattern::Slice { inner, start, length } => {
                Self::Slice(within(inner)?, *start, length.unwrap_or(usize::MAX))
            }
            GraphPattern::Distinct { inner } if matches!(**inner, GraphPattern::Project { .. }) => {
                Self::Distinct(within(inner)?)
            }
            GraphPattern::Project { inner, variables } => Self::Project(
                within(inner)?,
                variables.iter().map(|variable| slots.of(variable.clone())).collect(),
            ),
            GraphPattern::OrderBy { inner, expression } => Self::Sort(
                within(inner)?,
                expression.iter().map(|order| Order::new(order, slots)).collect::<Option<_>>()?,
            ),
            GraphPattern::Extend { inner, variable, expression: Expression::Variable(source) } => {
                Self::Alias(within(inner)?, slots.of(source.clone()), slots.of(variable.clone()))
            }
            GraphPattern::Group { inner, variables, aggregates } if variables.len() <= KEY_LENGTH => {
                let steps = Builder::build(view, inner, slots)?;
                let counts = aggregates
                    .iter()
                    .map(|(into, aggregate)| Count::new(slots.of(into.clone()), aggregate, slots))
                    .collect::<Option<_>>()?;
                Self::Group(
                    steps,
                    variables.iter().map(|variable| slots.of(variable.clone())).collect(),
                    counts,
                )
            }
            other => Self::Where(Builder::build(view, other, slots)?),
        })
    }

    /// Passes rows of `width` cells to `sink`, which will take no more than `wanted` of them.
    pub(super) fn run(&self, view: &View<'_>, width: usize, wanted: usize, sink: &mut Sink<'_>) -> Flow {
        let mut own = vec![Cell::Unbound; width];
        match self {
            Self::Where(steps) => steps::run(view, steps, &mut own, sink),
            Self::Group(steps, keys, counts) => group(view, steps, keys, counts, &mut own, sink),
            Self::Alias(inner, from, to) => inner.run(view, width, wanted, &mut |row| {
                own.copy_from_slice(row);
                own[*to] = row[*from];
                sink(&mut own)
            }),
            Self::Project(inner, kept) => inner.run(view, width, wanted, &mut |row| {
                kept.iter().for_each(|&slot| own[slot] = row[slot]);
                sink(&mut own)
            }),
            Self::Distinct(inner) => {
                let mut seen = FxHashSet::<Box<[Cell]>>::default();
                inner.run(view, width, usize::MAX, &mut |row| {
                    if !seen.contains(row) && seen.insert((*row).into()) {
                        sink(row)
                    } else {
                        Flow::Continue(())
                    }
                })
            }
            Self::Slice(_, _, 0) => Flow::Continue(()),
            Self::Slice(inner, start, length) => {
                let (end, mut seen) = (start.saturating_add(*length), 0);
                inner.run(view, width, end, &mut |row| {
                    seen += 1;
                    if seen > *start {
                        sink(row)?;
                    }
                    if seen < end { Flow::Continue(()) } else { Flow::Break(Stop::Enough) }
                })
            }
            Self::Sort(inner, orders) => {
                let mut cells = Vec::new();
                let flow = inner.run(view, width, usize::MAX, &mut |row| {
                    cells.extend_from_slice(row);
                    if cells.len() > MAX_CELLS { Flow::Break(Stop::Unfit) } else { Flow::Continue(()) }
                });
                let rows: Vec<_> = cells.chunks(width).collect();
                let Some(first) = (flow != Flow::Break(Stop::Unfit))
                    .then(|| sort::first_rows(view, orders, &rows, wanted))
                    .flatten()
                else {
                    return Flow::Break(Stop::Unfit);
                };
                first.into_iter().try_for_each(|index| {
                    own.copy_from_slice(rows[index]);
                    sink(&mut own)
                })
            }
        }
    }
}

impl Count {
    fn new(into: usize, aggregate: &AggregateExpression, slots: &mut Slots) -> Option<Self> {
        match aggregate {
            AggregateExpression::CountSolutions { distinct: false } => {
                Some(Self { into, of: None, distinct: false })
            }
            AggregateExpression::FunctionCall {
                name: AggregateFunction::Count,
                expr: Expression::Variable(variable),
                distinct,
            } => Some(Self { into, of: Some(slots.of(variable.clone())), distinct: *distinct }),
            _ => None,
        }
    }
}

fn group(
    view: &View<'_>,
    steps: &[Step<'_>],
    keys: &[usize],
    counts: &[Count],
    row: &mut [Cell],
    sink: &mut Sink<'_>,
) -> Flow {
    let (mut groups, mut totals) = (Vec::<[Id; KEY_LENGTH]>::new(), Vec::<u64>::new());
    // Without GROUP BY there is one group, even of no rows.
    if keys.is_empty() {
        groups.push([Id::ABSENT; KEY_LENGTH]);
        totals.resize(counts.len(), 0);
    }
    if let Some(rows) = count_unvisited(view, steps, counts).filter(|_| keys.is_empty()) {
        totals.fill(rows as u64);
    } else {
        let (mut numbers, mut seen, mut current) = (FxHashMap::default(), FxHashSet::default(), 0);
        steps::run(view, steps, row, &mut |row| {
            let key = std::array::from_fn(|index| {
                keys.get(index).and_then(|&slot| row[slot].id()).unwrap_or(Id::ABSENT)
            });
            if groups.get(current) != Some(&key) {
                current = *numbers.entry(key).or_insert_with(|| {
                    groups.push(key);
                    totals.resize(totals.len() + counts.len(), 0);
                    groups.len() - 1
                });
            }
            for (count, at) in counts.iter().zip(current * counts.len()..) {
                let is_counted = count.of.is_none_or(|slot| {
                    row[slot].id().is_some_and(|id| !count.distinct || seen.insert((at, id)))
                });
                totals[at] += u64::from(is_counted);
            }
            Flow::Continue(())
        })?;
    }
    for (index, key) in groups.iter().enumerate() {
        keys.iter().zip(key).for_each(|(&slot, &id)| {
            row[slot] = if id == Id::ABSENT { Cell::Unbound } else { Cell::Stored(id) }
        });
        for (count, &total) in counts.iter().zip(&totals[index * counts.len()..]) {
            let Ok(total) = total.try_into() else { return Flow::Break(Stop::Unfit) };
            row[count.into] = Cell::Count(total);
        }
        sink(row)?;
    }
    Flow::Continue(())
}

/// The number of rows of a lone triple pattern, if that is what every count comes to.
fn count_unvisited(view: &View<'_>, steps: &[Step<'_>], counts: &[Count]) -> Option<usize> {
    let [Step::Triple(probe)] = steps else { return None };
    let variables: Vec<_> = probe.slots.iter().flatten().collect();
    let has_repeat = (1..variables.len()).any(|index| variables[..index].contains(&variables[index]));
    let counts_rows =
        |count: &Count| !count.distinct && count.of.is_none_or(|slot| variables.contains(&&slot));
    (!has_repeat && counts.iter().all(counts_rows)).then(|| view.count(probe.fixed))
}

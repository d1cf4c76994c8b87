//! From SPARQL's algebra to groups of steps.
//!
//! A [subquery](select) or an [aggregate] is worked out as it is read, and stands among the steps as a table.

mod aggregate;
mod expression;
pub(super) mod select;

use oxigraph::model::vocab::xsd;
use oxigraph::model::{Term, Variable};
use spargebra::algebra::{Expression, GraphPattern, PropertyPathExpression};
use spargebra::term::{GroundTerm, NamedNodePattern, TermPattern, TriplePattern};

use super::context::Context;
use super::group::{Formula, Group, Step};
use super::lookup::Lookup;
use super::path::Path;
use super::plan;
use super::probe::Probe;
use super::row::{Flow, Place, Sink, Slots, UNBOUND, each_slot};
use super::run::run;
use super::table::{RowSet, Table};
use crate::store::{Id, Pattern};
use select::Consumer;

/// Reads the pattern of one query or subquery, and gives each of its variables and blank nodes a slot.
struct Reader<'c, 'a> {
    context: &'c Context<'a>,
    names: Vec<TermPattern>,
    /// Where triples are sought, unless in all graphs.
    graph: Option<Place>,
    /// Whether what is being read depends on the row around it, as within `EXISTS` or `GRAPH ?g`.
    is_dependent: bool,
}

impl<'c, 'a> Reader<'c, 'a> {
    fn new(context: &'c Context<'a>, graph: Option<Id>) -> Self {
        Self { context, names: Vec::new(), graph: graph.map(Place::Constant), is_dependent: false }
    }

    fn slot(&mut self, name: impl Into<TermPattern>) -> Option<usize> {
        let name = name.into();
        let slot = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        (slot < Slots::BITS as usize).then_some(slot)
    }

    fn slots(&mut self, variables: &[Variable]) -> Option<Vec<usize>> {
        variables.iter().map(|variable| self.slot(variable.clone())).collect()
    }

    fn blank_row(&self) -> Vec<Id> {
        vec![UNBOUND; self.names.len() + 1]
    }

    /// Passes the solutions of a group to `sink`, until that has enough.
    fn run(&self, mut group: Group<'a>, sink: &mut Sink<'_>) {
        let mut row = self.blank_row();
        plan::arrange(&self.context.terms.view, &mut group, row.len());
        _ = run(&self.context.terms, &group.steps, &mut row, sink);
    }

    fn group(&mut self, pattern: &GraphPattern) -> Option<Group<'a>> {
        match pattern {
            GraphPattern::Bgp { patterns } => patterns
                .iter()
                .try_fold(Group::default(), |group, triple| Some(group.join(self.triple(triple)?))),
            GraphPattern::Path { subject, path, object } => self.path(subject, path, object),
            GraphPattern::Values { variables, bindings } => {
                let id = |term: &GroundTerm| self.context.terms.id(&term.clone().into());
                let mut table = Table::new(variables.len());
                bindings
                    .iter()
                    .for_each(|row| table.push(row.iter().map(|it| it.as_ref().map_or(UNBOUND, id))));
                Some(of_table(table, self.slots(variables)?))
            }
            GraphPattern::Join { left, right } => {
                let (left, right) = (self.group(left)?, self.group(right)?);
                self.join(left, right)
            }
            GraphPattern::Union { left, right } => {
                let mut branches = self.branches(left)?;
                branches.extend(self.branches(right)?);
                Some(Group::of(Step::Union(branches)))
            }
            GraphPattern::LeftJoin { left, right, expression } => {
                let (left, right) = (self.group(left)?, self.group(right)?);
                let right = self.fit_to_follow(&left, right)?;
                let right = expression.iter().try_fold(right, |right, it| self.filter(right, it))?;
                Some(left.then(Step::Optional(right)))
            }
            GraphPattern::Minus { left, right } => self.minus(left, right),
            GraphPattern::Filter { expr, inner } => {
                self.group(inner).and_then(|group| self.filter(group, expr))
            }
            GraphPattern::Extend { inner, variable, expression } => {
                let group = self.group(inner)?;
                let slot = self.slot(variable.clone())?;
                match self.formula(expression)? {
                    Formula::Constant(id) => self.join(group, one_of(slot, vec![id])),
                    formula => Some(group.then(Step::Bind(slot, formula))),
                }
            }
            GraphPattern::Graph { name, inner } => self.in_graph(name, inner),
            GraphPattern::Service { .. } | GraphPattern::Lateral { .. } => None,
            _ if self.is_dependent => None,
            GraphPattern::Group { inner, variables, aggregates } => {
                let table = aggregate::table(self.apart(), inner, variables, aggregates)?;
                let results = aggregates.iter().map(|(variable, _)| variable);
                Some(of_table(
                    table,
                    self.slots(&variables.iter().chain(results).cloned().collect::<Vec<_>>())?,
                ))
            }
            subquery => {
                let graph = self.graph.and_then(Place::constant);
                let (variables, table) = select::table(self.context, graph, subquery, Consumer::Query)?;
                Some(of_table(table, self.slots(&variables)?))
            }
        }
    }

    /// The pattern of an `EXISTS`, which sees every binding of the row at hand.
    fn dependent_group(&mut self, pattern: &GraphPattern) -> Option<Group<'a>> {
        let outer = std::mem::replace(&mut self.is_dependent, true);
        self.group(pattern).inspect(|_| self.is_dependent = outer)
    }

    fn apart(&self) -> Self {
        Self { names: Vec::new(), ..*self }
    }

    fn place(&mut self, term: impl Into<TermPattern>) -> Option<Place> {
        match term.into() {
            TermPattern::NamedNode(iri) => Some(Place::Constant(self.context.terms.view.id(&iri))),
            TermPattern::Literal(literal) => Some(Place::Constant(self.context.terms.view.id(&literal))),
            name => self.slot(name).map(Place::Variable),
        }
    }

    fn triple(&mut self, triple: &TriplePattern) -> Option<Group<'a>> {
        let TriplePattern { subject, predicate, object } = triple.clone();
        let places = [self.place(subject)?, self.place(predicate)?, self.place(object)?];
        Some(Group::of(Step::Triple(Probe::new(&self.context.terms.view, places, self.graph))))
    }

    fn path(
        &mut self,
        from: &TermPattern,
        path: &PropertyPathExpression,
        to: &TermPattern,
    ) -> Option<Group<'a>> {
        // A bare sequence joins a pair once for each way. The parser writes those as triples.
        if matches!(path, PropertyPathExpression::Sequence(..)) || self.graph.and_then(Place::slot).is_some()
        {
            return None;
        }
        let places = [self.place(from.clone())?, self.place(to.clone())?];
        let graph = self.graph.and_then(Place::constant);
        Some(Group::of(Step::Path(Path::new(&self.context.terms.view, path, places, graph)?)))
    }

    fn branches(&mut self, pattern: &GraphPattern) -> Option<Vec<Group<'a>>> {
        let mut group = self.group(pattern)?;
        Some(match (&mut group.parts[..], &group.steps[..]) {
            ([Step::Union(branches)], []) => std::mem::take(branches),
            _ => vec![group],
        })
    }

    fn join(&self, left: Group<'a>, right: Group<'a>) -> Option<Group<'a>> {
        self.fit_to_follow(&left, right).map(|right| left.join(right))
    }

    /// The right side of a join, worked out by itself if the bindings of the left would change its meaning.
    fn fit_to_follow(&self, left: &Group<'a>, right: Group<'a>) -> Option<Group<'a>> {
        if right.scope.can_follow(left.scope) || self.is_dependent {
            return right.scope.can_follow(left.scope).then_some(right);
        }
        let columns: Vec<_> = each_slot(right.scope.possible).collect();
        let mut table = Table::new(columns.len());
        self.run(right, &mut |row| {
            table.push(columns.iter().map(|&slot| row[slot]));
            if table.is_too_large() { Flow::Break(()) } else { Flow::Continue(()) }
        });
        (!table.is_too_large()).then(|| of_table(table, columns))
    }

    /// `MINUS` is `NOT EXISTS` where both sides always bind the variables that they share, and nothing if they
    /// share none.
    fn minus(&mut self, left: &GraphPattern, right: &GraphPattern) -> Option<Group<'a>> {
        let (left, right) = (self.group(left)?, self.group(right)?);
        let shared = left.scope.possible & right.scope.possible;
        if self.is_dependent || shared & !(left.scope.certain & right.scope.certain) != 0 {
            return None;
        }
        if shared == 0 {
            return Some(left);
        }
        let right = self.fit_to_follow(&left, right)?;
        Some(left.filter(Formula::Not(Formula::Exists(right.into()).into())))
    }

    fn filter(&mut self, group: Group<'a>, condition: &Expression) -> Option<Group<'a>> {
        if let Expression::And(first, second) = condition {
            return self.filter(group, first).and_then(|group| self.filter(group, second));
        }
        // As a table, the values that a filter allows can be where the join starts.
        if let Some((variable, terms)) = allowed_values(condition) {
            let slot = self.slot(variable.clone())?;
            if group.scope.joins_on(slot) {
                return Some(
                    group.join(one_of(slot, terms.iter().map(|it| self.context.terms.id(it)).collect())),
                );
            }
        }
        Some(group.filter(self.condition(condition)?))
    }

    fn in_graph(&mut self, name: &NamedNodePattern, pattern: &GraphPattern) -> Option<Group<'a>> {
        let place = self.place(name.clone()).filter(|_| !self.context.limits_graphs)?;
        let outer = self.graph.replace(place);
        if outer.and_then(Place::slot).is_some() {
            return None;
        }
        let group = if place.slot().is_some() { self.dependent_group(pattern) } else { self.group(pattern) }?;
        self.graph = outer;
        // A pattern that needs no triple still needs the graph to exist.
        let is_anchored = match place {
            Place::Variable(slot) => group.scope.joins_on(slot),
            Place::Constant(graph) => self.context.terms.view.has(Pattern::ANY.graph(graph)),
        };
        is_anchored.then_some(group)
    }
}

fn of_table<'a>(table: Table, columns: Vec<usize>) -> Group<'a> {
    Group::of(Step::Table(Lookup::new(table, columns)))
}

/// The ids keep their order, since that of their numbers would tell which terms the store holds, withheld or not.
fn one_of<'a>(slot: usize, ids: Vec<Id>) -> Group<'a> {
    let mut set = RowSet::new(1);
    for id in ids {
        set.insert(&[id]);
    }
    of_table(set.table, vec![slot])
}

/// The variable and terms of a condition that only lists what the variable may be. Of literals only plain
/// strings count, since a number equals other terms than itself.
fn allowed_values(condition: &Expression) -> Option<(&Variable, Vec<Term>)> {
    let (tested, values) = match condition {
        Expression::Or(first, second) => {
            let ((variable, mut terms), (other, more)) = (allowed_values(first)?, allowed_values(second)?);
            terms.extend(more);
            return (variable == other).then_some((variable, terms));
        }
        Expression::Equal(tested, value) | Expression::SameTerm(tested, value) => {
            (tested, std::slice::from_ref(&**value))
        }
        Expression::In(tested, values) => (tested, &values[..]),
        _ => return None,
    };
    let term = |value: &Expression| match value {
        Expression::NamedNode(iri) => Some(iri.clone().into()),
        Expression::Literal(text) if text.datatype() == xsd::STRING => Some(text.clone().into()),
        _ => None,
    };
    let Expression::Variable(variable) = &**tested else { return None };
    Some((variable, values.iter().map(term).collect::<Option<_>>()?))
}

//! SPARQL's functions and aggregates, worked out by Oxigraph's evaluator on ids of ours.
//!
//! The evaluator has no way to compile an expression once and run it on values from outside. So it is given a
//! small query over a dataset that is no more than a feed of those values.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use oxigraph::model::{Literal, NamedNode, Term, Variable};
use rustc_hash::FxHashMap;
use spareval::{ExpressionTerm, InternalQuad, QueryResults, QuerySolutionIter, QueryableDataset};
use spargebra::Query;
use spargebra::algebra::{AggregateExpression, AggregateFunction, Expression, GraphPattern};
use spargebra::term::TriplePattern;

use super::context::Context;
use super::row::UNBOUND;
use super::table::RowSet;
use super::terms::Terms;
use crate::store::Id;

/// This many results and parsed terms are remembered, which covers years, labels and the like.
const REMEMBERED: usize = 4096;

/// Followed by a number, it stands for that input of the row at hand.
const INPUT: &str = "folkgraph:input:";

/// The variables that a feed binds.
const FED: [usize; 2] = [0, 1];

fn variable(name: impl ToString) -> Variable {
    Variable::new_unchecked(name.to_string())
}

/// How an expression for a [`Calculator`] refers to one of its inputs.
pub(super) fn input(number: usize) -> Expression {
    variable(number).into()
}

/// An expression over an endless feed, so that drawing a solution works it out for the inputs at hand.
pub(super) struct Calculator<'a> {
    registers: Rc<Registers<'a>>,
    solutions: RefCell<QuerySolutionIter<'a>>,
    /// Inputs and their results, unless it gives another every time.
    known: Option<RefCell<(RowSet, Vec<Id>)>>,
}

/// What a calculator and its feed share.
struct Registers<'a> {
    terms: Rc<Terms<'a>>,
    inputs: RefCell<Vec<Id>>,
    result: Cell<Id>,
    is_final: Cell<bool>,
}

impl<'a> Calculator<'a> {
    /// The expression must make a term, and not pass one on as a variable, `IF` or `COALESCE` does.
    pub(super) fn new(context: &Context<'a>, expression: Expression, inputs: usize) -> Option<Self> {
        let extend = |inner: GraphPattern, (variable, expression)| GraphPattern::Extend {
            inner: inner.into(),
            variable,
            expression,
        };
        let further = (FED.len()..inputs)
            .map(|at| (variable(at), NamedNode::new_unchecked(format!("{INPUT}{at}")).into()));
        let pattern = further.chain([(variable("result"), expression)]).fold(fed(), extend);
        let feed = Feed::new(context, None);
        Some(Self {
            registers: feed.registers.clone(),
            solutions: feed.solutions(context, pattern, Vec::new())?.into(),
            known: Some((RowSet::new(inputs), Vec::new()).into()),
        })
    }

    /// Says that the same inputs may give another result.
    pub(super) fn by_chance(self) -> Self {
        Self { known: None, ..self }
    }

    /// Says that its results will not be compared by id.
    pub(super) fn set_final(&self) {
        self.registers.is_final.set(true);
    }

    pub(super) fn apply(&self, values: impl Iterator<Item = Id>) -> Id {
        self.registers.inputs.borrow_mut().clear();
        self.registers.inputs.borrow_mut().extend(values);
        let calculate = || {
            self.solutions.borrow_mut().next();
            self.registers.result.replace(UNBOUND)
        };
        let Some(known) = &self.known else { return calculate() };
        let (inputs, (arguments, results)) = (self.registers.inputs.borrow(), &mut *known.borrow_mut());
        if let Some(number) = arguments.find(&inputs) {
            return results[number];
        }
        let result = calculate();
        if results.len() < REMEMBERED {
            arguments.insert(&inputs);
            results.push(result);
        }
        result
    }
}

/// An aggregate for each of some groups, given each value with the number of its group.
pub(super) fn aggregate(
    context: &Context<'_>,
    name: AggregateFunction,
    distinct: bool,
    groups: usize,
    values: Vec<(u32, Id)>,
) -> Option<Vec<Id>> {
    // A lone group may be one of no rows, which only a query without GROUP BY has.
    let ([group, value], result) = (FED.map(variable), variable("result"));
    let variables = if groups == 1 { Vec::new() } else { vec![group.clone()] };
    let call = AggregateExpression::FunctionCall { name, expr: value.into(), distinct };
    let pattern =
        GraphPattern::Group { inner: fed().into(), variables, aggregates: vec![(result.clone(), call)] };
    let mut results = vec![UNBOUND; groups];
    for solution in
        Feed::new(context, Some(values.into())).solutions(context, pattern, vec![group, result])?
    {
        let solution = solution.ok()?;
        let group =
            if let Some(Term::Literal(number)) = solution.get(0) { number.value().parse().ok()? } else { 0 };
        results[group] = solution.get(1).map_or(UNBOUND, |term| context.terms.id(term));
    }
    Some(results)
}

/// The pattern that draws on a feed.
fn fed() -> GraphPattern {
    let [subject, object] = FED.map(|name| variable(name).into());
    let predicate = NamedNode::new_unchecked(format!("{INPUT}0")).into();
    GraphPattern::Bgp { patterns: vec![TriplePattern { subject, predicate, object }] }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FeedTerm {
    Input(u32),
    Group(u32),
    Value(Id),
}

/// Reading an unbound value fails, which the evaluator takes as the error of an expression.
#[derive(Debug, thiserror::Error)]
#[error("the variable is unbound")]
struct Unbound;

struct Feed<'a> {
    registers: Rc<Registers<'a>>,
    /// Groups and their values, or else the first two inputs without end.
    values: Option<Rc<[(u32, Id)]>>,
    /// The values of an aggregate, which come again and again.
    parsed: RefCell<FxHashMap<Id, ExpressionTerm>>,
}

impl<'a> Feed<'a> {
    fn new(context: &Context<'a>, values: Option<Rc<[(u32, Id)]>>) -> Self {
        let registers = Registers {
            terms: context.terms.clone(),
            inputs: RefCell::default(),
            result: UNBOUND.into(),
            is_final: false.into(),
        };
        Self { registers: registers.into(), values, parsed: RefCell::default() }
    }

    fn solutions(
        self,
        context: &Context<'a>,
        inner: GraphPattern,
        variables: Vec<Variable>,
    ) -> Option<QuerySolutionIter<'a>> {
        let pattern = GraphPattern::Project { inner: inner.into(), variables };
        let query = Query::Select { dataset: None, base_iri: context.base_iri.clone(), pattern };
        let QueryResults::Solutions(solutions) = context.evaluator.prepare(&query).execute(self).ok()? else {
            return None;
        };
        Some(solutions)
    }
}

impl<'a> QueryableDataset<'a> for Feed<'a> {
    type InternalTerm = FeedTerm;
    type Error = Unbound;

    fn internal_quads_for_pattern(
        &self,
        _: Option<&FeedTerm>,
        _: Option<&FeedTerm>,
        _: Option<&FeedTerm>,
        _: Option<Option<&FeedTerm>>,
    ) -> impl Iterator<Item = Result<InternalQuad<FeedTerm>, Unbound>> + use<'a> {
        let values = self.values.clone();
        (0..).map_while(move |at: usize| {
            let (subject, object) = match &values {
                Some(values) => {
                    values.get(at).map(|&(group, value)| (FeedTerm::Group(group), FeedTerm::Value(value)))?
                }
                None => (FeedTerm::Input(0), FeedTerm::Input(1)),
            };
            Some(Ok(InternalQuad { subject, predicate: FeedTerm::Input(0), object, graph_name: None }))
        })
    }

    fn internalize_term(&self, term: Term) -> Result<FeedTerm, Unbound> {
        let input = if let Term::NamedNode(iri) = &term { iri.as_str().strip_prefix(INPUT) } else { None };
        Ok(input
            .and_then(|at| at.parse().ok())
            .map_or_else(|| FeedTerm::Value(self.registers.terms.id(&term)), FeedTerm::Input))
    }

    fn internalize_expression_term(&self, term: ExpressionTerm) -> Result<FeedTerm, Unbound> {
        self.registers.result.set(match term {
            ExpressionTerm::BooleanLiteral(truth) => self.registers.terms.boolean(truth.into()),
            other if self.registers.is_final.get() => self.registers.terms.own_id(other.into()),
            other => self.registers.terms.id(&other.into()),
        });
        Ok(FeedTerm::Value(self.registers.result.get()))
    }

    fn externalize_term(&self, value: FeedTerm) -> Result<Term, Unbound> {
        let id = match value {
            FeedTerm::Group(number) => return Ok(Literal::from(number).into()),
            FeedTerm::Input(at) => self.registers.inputs.borrow().get(at as usize).copied().ok_or(Unbound)?,
            FeedTerm::Value(id) => id,
        };
        self.registers.terms.term(id).map(Term::from).ok_or(Unbound)
    }

    fn externalize_expression_term(&self, value: FeedTerm) -> Result<ExpressionTerm, Unbound> {
        let (FeedTerm::Value(id), mut parsed) = (value, self.parsed.borrow_mut()) else {
            return self.externalize_term(value).map(ExpressionTerm::from);
        };
        if let Some(term) = parsed.get(&id) {
            return Ok(term.clone());
        }
        let term = ExpressionTerm::from(self.externalize_term(value)?);
        if parsed.len() < REMEMBERED {
            parsed.insert(id, term.clone());
        }
        Ok(term)
    }
}

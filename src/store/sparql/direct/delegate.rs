//! SPARQL's functions and aggregates, worked out by Oxigraph's evaluator on ids of ours.
//!
//! The evaluator has no way to compile an expression once and run it on values from outside. So it is given a
//! small query over a dataset that is no more than a feed of those values.

use std::cell::RefCell;
use std::rc::Rc;

use oxigraph::model::{Literal, NamedNode, Term, Variable};
use rustc_hash::FxHashMap;
use spareval::{ExpressionTerm, InternalQuad, QueryResults, QuerySolutionIter, QueryableDataset};
use spargebra::Query;
use spargebra::algebra::{AggregateExpression, AggregateFunction, Expression, GraphPattern};
use spargebra::term::TriplePattern;

use super::table::RowSet;
use super::{Context, Terms, UNBOUND};
use crate::store::Id;

/// This many results and parsed terms are remembered, which covers years, labels and the like.
const REMEMBERED: usize = 4096;

/// Followed by a number, it stands for that input of the row at hand.
const INPUT: &str = "folkgraph:input:";

fn variable(name: impl ToString) -> Variable {
    Variable::new_unchecked(name.to_string())
}

/// How an expression for a [`Calculator`] refers to one of its inputs.
pub(super) fn input(number: usize) -> Expression {
    variable(number).into()
}

/// An expression over an endless feed, so that each solution drawn is its value for the inputs at hand.
pub(super) struct Calculator<'a> {
    terms: Rc<Terms<'a>>,
    inputs: Rc<RefCell<Vec<Id>>>,
    answers: RefCell<QuerySolutionIter<'a>>,
    known: RefCell<(RowSet, Vec<Id>)>,
}

impl<'a> Calculator<'a> {
    pub(super) fn new(context: &Context<'a>, expression: Expression, inputs: usize) -> Option<Self> {
        let extend = |inner: GraphPattern, (variable, expression)| GraphPattern::Extend {
            inner: inner.into(),
            variable,
            expression,
        };
        let bindings =
            (0..inputs).map(|at| (variable(at), NamedNode::new_unchecked(format!("{INPUT}{at}")).into()));
        let pattern = bindings.chain([(variable("result"), expression)]).fold(fed(), extend);
        let feed = Feed::new(context, None);
        Some(Self {
            terms: context.terms.clone(),
            inputs: feed.inputs.clone(),
            answers: feed.solutions(context, pattern, &["result"])?.into(),
            known: (RowSet::new(inputs), Vec::new()).into(),
        })
    }

    pub(super) fn apply(&self, values: impl Iterator<Item = Id>) -> Id {
        self.inputs.borrow_mut().splice(.., values);
        let (inputs, (arguments, results)) = (self.inputs.borrow(), &mut *self.known.borrow_mut());
        if let Some(number) = arguments.find(&inputs) {
            return results[number];
        }
        let solution = self.answers.borrow_mut().next().and_then(Result::ok);
        let result = solution.as_ref().and_then(|it| it.get(0)).map_or(UNBOUND, |term| self.terms.id(term));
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
    let variables = if groups == 1 { Vec::new() } else { vec![variable("group")] };
    let call = AggregateExpression::FunctionCall { name, expr: variable("value").into(), distinct };
    let pattern =
        GraphPattern::Group { inner: fed().into(), variables, aggregates: vec![(variable("result"), call)] };
    let mut results = vec![UNBOUND; groups];
    for solution in
        Feed::new(context, Some(values.into())).solutions(context, pattern, &["group", "result"])?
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
    let (subject, object) = (variable("group").into(), variable("value").into());
    let predicate = NamedNode::new_unchecked("folkgraph:feeds").into();
    GraphPattern::Bgp { patterns: vec![TriplePattern { subject, predicate, object }] }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Fed {
    Input(usize),
    Group(u32),
    Value(Id),
    Made(Rc<Term>),
}

/// Reading an unbound value fails, which the evaluator takes as the error of an expression.
#[derive(Debug, thiserror::Error)]
#[error("the variable is unbound")]
struct Unbound;

struct Feed<'a> {
    terms: Rc<Terms<'a>>,
    /// Groups and their values, or else blanks without end.
    values: Option<Rc<[(u32, Id)]>>,
    inputs: Rc<RefCell<Vec<Id>>>,
    parsed: RefCell<FxHashMap<Id, ExpressionTerm>>,
}

impl<'a> Feed<'a> {
    fn new(context: &Context<'a>, values: Option<Rc<[(u32, Id)]>>) -> Self {
        Self { terms: context.terms.clone(), values, inputs: Rc::default(), parsed: RefCell::default() }
    }

    fn solutions(
        self,
        context: &Context<'a>,
        inner: GraphPattern,
        names: &[&str],
    ) -> Option<QuerySolutionIter<'a>> {
        let pattern =
            GraphPattern::Project { inner: inner.into(), variables: names.iter().map(variable).collect() };
        let query = Query::Select { dataset: None, base_iri: context.base_iri.clone(), pattern };
        let QueryResults::Solutions(solutions) = context.evaluator.prepare(&query).execute(self).ok()? else {
            return None;
        };
        Some(solutions)
    }

    fn id(&self, value: &Fed) -> Option<Id> {
        match *value {
            Fed::Input(at) => self.inputs.borrow().get(at).copied(),
            Fed::Value(id) => Some(id),
            Fed::Group(_) | Fed::Made(_) => None,
        }
    }
}

impl<'a> QueryableDataset<'a> for Feed<'a> {
    type InternalTerm = Fed;
    type Error = Unbound;

    fn internal_quads_for_pattern(
        &self,
        _: Option<&Fed>,
        predicate: Option<&Fed>,
        _: Option<&Fed>,
        _: Option<Option<&Fed>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Fed>, Unbound>> + use<'a> {
        let (values, predicate) = (self.values.clone(), predicate.cloned());
        (0..).map_while(move |at: usize| {
            let (group, value) =
                values.as_ref().map_or(Some((0, UNBOUND)), |values| values.get(at).copied())?;
            let (subject, object) = (Fed::Group(group), Fed::Value(value));
            Some(Ok(InternalQuad { subject, predicate: predicate.clone()?, object, graph_name: None }))
        })
    }

    fn internalize_term(&self, term: Term) -> Result<Fed, Unbound> {
        let input = if let Term::NamedNode(iri) = &term { iri.as_str().strip_prefix(INPUT) } else { None };
        Ok(input.and_then(|at| at.parse().ok()).map_or_else(|| Fed::Made(term.into()), Fed::Input))
    }

    fn internalize_expression_term(&self, term: ExpressionTerm) -> Result<Fed, Unbound> {
        Ok(Fed::Made(Rc::new(term.into())))
    }

    fn externalize_term(&self, value: Fed) -> Result<Term, Unbound> {
        match value {
            Fed::Group(number) => Ok(Literal::from(number).into()),
            Fed::Made(term) => Ok(Rc::unwrap_or_clone(term)),
            ours => self.id(&ours).and_then(|id| self.terms.term(id)).map(Term::from).ok_or(Unbound),
        }
    }

    fn externalize_expression_term(&self, value: Fed) -> Result<ExpressionTerm, Unbound> {
        let (id, mut parsed) = (self.id(&value), self.parsed.borrow_mut());
        if let Some(term) = id.and_then(|id| parsed.get(&id)) {
            return Ok(term.clone());
        }
        let term = ExpressionTerm::from(self.externalize_term(value)?);
        if let Some(id) = id.filter(|_| parsed.len() < REMEMBERED) {
            parsed.insert(id, term.clone());
        }
        Ok(term)
    }
}

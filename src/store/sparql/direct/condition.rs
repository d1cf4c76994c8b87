//! A filter on one row, worked out by Oxigraph's evaluator.
//!
//! The evaluator has no way to compile an expression once and run it on values of ours. So it is given a
//! query that binds the expression over an endless dataset, whose next triple is always the row at hand;
//! each solution drawn from that query is then the answer for one row.

use std::cell::{Cell as Shared, RefCell};
use std::convert::Infallible;
use std::rc::Rc;

use oxigraph::model::{Literal, Term, Variable};
use rustc_hash::FxHashMap;
use spareval::{InternalQuad, QueryEvaluator, QueryResults, QuerySolutionIter, QueryableDataset};
use spargebra::Query;
use spargebra::algebra::{Expression, Function, GraphPattern};
use spargebra::term::TriplePattern;

use super::{Cell, Slots};
use crate::store::sparql::dataset::{Dataset, Value};
use crate::store::sparql::walk::operands_mut;
use crate::store::{Id, View};

/// Answers are remembered for this many values, which covers years, labels and the like.
const REMEMBERED: usize = 4096;

pub(super) struct Condition<'a> {
    /// The slots of its variables, of which there are at most three.
    slots: Vec<usize>,
    /// For `?x != <iri>`, which is common and needs no evaluator, the IRI.
    unequal_to: Option<Id>,
    at_hand: Rc<Shared<[Id; 3]>>,
    answers: RefCell<QuerySolutionIter<'a>>,
    known: RefCell<FxHashMap<[Id; 3], bool>>,
}

impl<'a> Condition<'a> {
    /// The caller must see to it that every variable is bound whenever the condition is tested.
    pub(super) fn new(view: &View<'a>, expression: &Expression, slots: &mut Slots) -> Option<Self> {
        let mut variables = Vec::new();
        gather_variables(&mut expression.clone(), &mut variables)?;
        let slots: Vec<_> = variables.iter().map(|variable| slots.of(variable.clone())).collect();
        let fresh = |role: usize| Variable::new_unchecked(format!("folkgraph{role}"));
        variables.extend((variables.len()..3).map(fresh));
        let [subject, predicate, object] = variables.try_into().ok()?;

        // The variable is bound if the expression is true, and left unbound if it is false or an error.
        let verdict = Expression::If(
            expression.clone().into(),
            Box::new(Literal::from(true).into()),
            Box::new(fresh(4).into()),
        );
        let patterns = vec![TriplePattern {
            subject: subject.into(),
            predicate: predicate.into(),
            object: object.into(),
        }];
        let inner = GraphPattern::Extend {
            inner: GraphPattern::Bgp { patterns }.into(),
            variable: fresh(3),
            expression: verdict,
        };
        let query = Query::Select {
            dataset: None,
            base_iri: None,
            pattern: GraphPattern::Project { inner: inner.into(), variables: vec![fresh(3)] },
        };
        let at_hand = Rc::new(Shared::new([Id::ABSENT; 3]));
        let evaluator = QueryEvaluator::new().without_optimizations();
        let mut prepared = evaluator.prepare(&query);
        let dataset = AtHand { terms: Dataset::new(view, prepared.dataset_mut()), row: at_hand.clone() };
        let QueryResults::Solutions(answers) = prepared.execute(dataset).ok()? else { return None };
        Some(Self {
            slots,
            unequal_to: unequal_to(view, expression),
            at_hand,
            answers: answers.into(),
            known: RefCell::default(),
        })
    }

    pub(super) fn slots(&self) -> &[usize] {
        &self.slots
    }

    pub(super) fn holds(&self, row: &[Cell]) -> bool {
        let ids = [0, 1, 2]
            .map(|index| self.slots.get(index).and_then(|&slot| row[slot].id()).unwrap_or(Id::ABSENT));
        let mut known = self.known.borrow_mut();
        if let Some(answer) = self.unequal_to.map(|iri| iri != ids[0]).or_else(|| known.get(&ids).copied()) {
            return answer;
        }
        self.at_hand.set(ids);
        let answer =
            matches!(self.answers.borrow_mut().next(), Some(Ok(solution)) if solution.get(0).is_some());
        if known.len() < REMEMBERED {
            known.insert(ids, answer);
        }
        answer
    }
}

fn unequal_to(view: &View<'_>, expression: &Expression) -> Option<Id> {
    let Expression::Not(inner) = expression else { return None };
    let Expression::Equal(left, right) = &**inner else { return None };
    let (Expression::Variable(_), Expression::NamedNode(iri)) = (&**left, &**right) else { return None };
    Some(view.id(iri))
}

/// Fails for an expression whose value depends on more than its variables.
fn gather_variables(expression: &mut Expression, variables: &mut Vec<Variable>) -> Option<()> {
    use Function::{BNode, Custom, Iri, Now, Rand, StrUuid, Uuid};
    match expression {
        Expression::Exists(_) | Expression::FunctionCall(Rand | Now | Uuid | StrUuid | BNode | Iri, _) => {
            return None;
        }
        Expression::FunctionCall(Custom(name), _)
            if !name.as_str().starts_with("http://www.w3.org/2001/XMLSchema#") =>
        {
            return None;
        }
        Expression::Variable(variable) | Expression::Bound(variable) if !variables.contains(variable) => {
            variables.push(variable.clone())
        }
        _ => {}
    }
    operands_mut(expression).into_iter().try_for_each(|operand| gather_variables(operand, variables))
}

struct AtHand<'a> {
    terms: Dataset<'a>,
    row: Rc<Shared<[Id; 3]>>,
}

impl<'a> QueryableDataset<'a> for AtHand<'a> {
    type InternalTerm = Value;
    type Error = Infallible;

    fn internal_quads_for_pattern(
        &self,
        _: Option<&Value>,
        _: Option<&Value>,
        _: Option<&Value>,
        _: Option<Option<&Value>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Value>, Infallible>> + use<'a> {
        let row = self.row.clone();
        std::iter::repeat_with(move || {
            let [subject, predicate, object] = row.get().map(Value::Stored);
            Ok(InternalQuad { subject, predicate, object, graph_name: None })
        })
    }

    fn internalize_term(&self, term: Term) -> Result<Value, Infallible> {
        self.terms.internalize_term(term)
    }

    fn externalize_term(&self, value: Value) -> Result<Term, Infallible> {
        self.terms.externalize_term(value)
    }
}

//! From SPARQL's expressions to formulas.

use spargebra::algebra::{Expression, Function};

use super::Reader;
use crate::store::sparql::direct::delegate::{Calculator, input};
use crate::store::sparql::direct::group::Formula;
use crate::store::sparql::walk::operands_mut;

impl<'a> Reader<'_, 'a> {
    pub(super) fn formula(&mut self, expression: &Expression) -> Option<Formula<'a>> {
        use Expression::*;
        let is_iri = |expression: &Expression| matches!(expression, NamedNode(_));
        let terms = &self.context.terms;
        Some(match expression {
            NamedNode(iri) => Formula::Constant(terms.id(&iri.clone().into())),
            Literal(literal) => Formula::Constant(terms.id(&literal.clone().into())),
            Variable(variable) => Formula::Variable(self.slot(variable.clone())?),
            Bound(variable) => Formula::Bound(self.slot(variable.clone())?),
            Exists(pattern) => Formula::Exists(self.dependent_group(pattern)?.into()),
            Not(inner) => Formula::Not(self.condition(inner)?.into()),
            Or(a, b) | And(a, b) => {
                Formula::Decided(matches!(expression, Or(..)), vec![self.condition(a)?, self.condition(b)?])
            }
            If(test, a, b) => Formula::If(vec![self.condition(test)?, self.formula(a)?, self.formula(b)?]),
            Coalesce(list) => {
                Formula::Coalesce(list.iter().map(|it| self.formula(it)).collect::<Option<_>>()?)
            }
            In(tested, list) if !list.is_empty() && list.iter().all(is_iri) => {
                let same = |iri| Some(Formula::SameTerm(vec![self.formula(tested)?, self.formula(iri)?]));
                Formula::Decided(true, list.iter().map(same).collect::<Option<_>>()?)
            }
            SameTerm(a, b) => Formula::SameTerm(vec![self.formula(a)?, self.formula(b)?]),
            Equal(a, b) if is_iri(a) || is_iri(b) => {
                Formula::SameTerm(vec![self.formula(a)?, self.formula(b)?])
            }
            Equal(a, b) if matches!((&**a, &**b), (Variable(_), Variable(_))) => Formula::Equal(
                Calculator::new(self.context, Equal(input(0).into(), input(1).into()), 2)?.into(),
                vec![self.formula(a)?, self.formula(b)?],
            ),
            other => self.calculated(other.clone())?,
        })
    }

    /// A formula for the effective boolean value of an expression: `true`, `false` or unbound.
    pub(super) fn condition(&mut self, expression: &Expression) -> Option<Formula<'a>> {
        use Expression::*;
        match expression {
            Bound(_) | Exists(_) | Not(_) | Or(..) | And(..) | In(..) | SameTerm(..) | Equal(..) => {
                self.formula(expression)
            }
            other => Some(Formula::Not(self.calculated(Not(other.clone().into()))?.into())),
        }
    }

    fn calculated(&mut self, mut expression: Expression) -> Option<Formula<'a>> {
        let mut inputs = Vec::new();
        self.take_inputs(&mut expression, &mut inputs)?;
        let calculator = Calculator::new(self.context, expression, inputs.len())?;
        let is_by_chance = inputs.iter().any(|input| matches!(input, Formula::Chance));
        Some(Formula::Calculated(
            if is_by_chance { calculator.by_chance() } else { calculator }.into(),
            inputs,
        ))
    }

    /// Replaces whatever can tell a variable that is unbound from one that is an error.
    fn take_inputs(&mut self, expression: &mut Expression, inputs: &mut Vec<Formula<'a>>) -> Option<()> {
        use Expression::*;
        use Function::{BNode, Now, Rand, StrUuid, Uuid};
        match expression {
            FunctionCall(Now | BNode, _) => None,
            FunctionCall(Rand | Uuid | StrUuid, _) => {
                inputs.push(Formula::Chance);
                Some(())
            }
            In(_, list) if list.is_empty() => None,
            Variable(_) | Bound(_) | Exists(_) | If(..) | Coalesce(_) | SameTerm(..) => {
                inputs.push(self.formula(&std::mem::replace(expression, input(inputs.len())))?);
                Some(())
            }
            other => operands_mut(other).into_iter().try_for_each(|it| self.take_inputs(it, inputs)),
        }
    }
}

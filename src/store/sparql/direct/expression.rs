//! Expressions on a row of ids. Only their logic is here; what looks into a term is [delegated](super::delegate).

use spargebra::algebra::{Expression, Function};

use super::delegate::{Calculator, input};
use super::group::Group;
use super::reader::Reader;
use super::{Flow, Slots, Terms, UNBOUND, steps};
use crate::store::Id;
use crate::store::sparql::walk::operands_mut;

pub(super) enum Formula<'a> {
    Constant(Id),
    Variable(usize),
    Bound(usize),
    /// Marks the inputs of `RAND` and the like. It counts as reading every slot, so that it stays where it is.
    Chance,
    Exists(Box<Group<'a>>),
    Not(Box<Self>),
    /// `||` if true decides it, and `&&` if false does.
    Decided(bool, Vec<Self>),
    If(Vec<Self>),
    Coalesce(Vec<Self>),
    SameTerm(Vec<Self>),
    /// `=`, which needs the calculator only for two literals.
    Equal(Box<Calculator<'a>>, Vec<Self>),
    Calculated(Box<Calculator<'a>>, Vec<Self>),
}

impl<'a> Formula<'a> {
    pub(super) fn new(reader: &mut Reader<'_, 'a>, expression: &Expression) -> Option<Self> {
        use Expression::*;
        let is_iri = |expression: &Expression| matches!(expression, NamedNode(_));
        let terms = &reader.context.terms;
        Some(match expression {
            NamedNode(iri) => Self::Constant(terms.id(&iri.clone().into())),
            Literal(literal) => Self::Constant(terms.id(&literal.clone().into())),
            Variable(variable) => Self::Variable(reader.slot(variable.clone())?),
            Bound(variable) => Self::Bound(reader.slot(variable.clone())?),
            Exists(pattern) => Self::Exists(reader.dependent_group(pattern)?.into()),
            Not(inner) => Self::Not(Self::condition(reader, inner)?.into()),
            Or(a, b) | And(a, b) => Self::Decided(
                matches!(expression, Or(..)),
                vec![Self::condition(reader, a)?, Self::condition(reader, b)?],
            ),
            If(test, a, b) => {
                Self::If(vec![Self::condition(reader, test)?, Self::new(reader, a)?, Self::new(reader, b)?])
            }
            Coalesce(list) => {
                Self::Coalesce(list.iter().map(|it| Self::new(reader, it)).collect::<Option<_>>()?)
            }
            In(tested, list) if !list.is_empty() && list.iter().all(is_iri) => {
                let same =
                    |iri| Some(Self::SameTerm(vec![Self::new(reader, tested)?, Self::new(reader, iri)?]));
                Self::Decided(true, list.iter().map(same).collect::<Option<_>>()?)
            }
            SameTerm(a, b) => Self::SameTerm(vec![Self::new(reader, a)?, Self::new(reader, b)?]),
            Equal(a, b) if is_iri(a) || is_iri(b) => {
                Self::SameTerm(vec![Self::new(reader, a)?, Self::new(reader, b)?])
            }
            Equal(a, b) if matches!((&**a, &**b), (Variable(_), Variable(_))) => Self::Equal(
                Calculator::new(reader.context, Equal(input(0).into(), input(1).into()), 2)?.into(),
                vec![Self::new(reader, a)?, Self::new(reader, b)?],
            ),
            other => Self::calculated(reader, other.clone())?,
        })
    }

    /// A formula for the effective boolean value of an expression: `true`, `false` or unbound.
    pub(super) fn condition(reader: &mut Reader<'_, 'a>, expression: &Expression) -> Option<Self> {
        use Expression::*;
        match expression {
            Bound(_) | Exists(_) | Not(_) | Or(..) | And(..) | In(..) | SameTerm(..) | Equal(..) => {
                Self::new(reader, expression)
            }
            other => Some(Self::Not(Self::calculated(reader, Not(other.clone().into()))?.into())),
        }
    }

    fn calculated(reader: &mut Reader<'_, 'a>, mut expression: Expression) -> Option<Self> {
        let mut inputs = Vec::new();
        Self::take_inputs(reader, &mut expression, &mut inputs)?;
        let calculator = Calculator::new(reader.context, expression, inputs.len())?;
        let is_by_chance = inputs.iter().any(|input| matches!(input, Self::Chance));
        Some(Self::Calculated(if is_by_chance { calculator.by_chance() } else { calculator }.into(), inputs))
    }

    /// Replaces whatever can tell a variable that is unbound from one that is an error.
    fn take_inputs(
        reader: &mut Reader<'_, 'a>,
        expression: &mut Expression,
        inputs: &mut Vec<Self>,
    ) -> Option<()> {
        use Expression::*;
        use Function::{BNode, Now, Rand, StrUuid, Uuid};
        match expression {
            FunctionCall(Now | BNode, _) => None,
            FunctionCall(Rand | Uuid | StrUuid, _) => {
                inputs.push(Self::Chance);
                Some(())
            }
            In(_, list) if list.is_empty() => None,
            Variable(_) | Bound(_) | Exists(_) | If(..) | Coalesce(_) | SameTerm(..) => {
                inputs.push(Self::new(reader, &std::mem::replace(expression, input(inputs.len())))?);
                Some(())
            }
            other => operands_mut(other).into_iter().try_for_each(|it| Self::take_inputs(reader, it, inputs)),
        }
    }

    /// The slots that it reads.
    pub(super) fn variables(&self) -> Slots {
        match self {
            Self::Constant(_) => 0,
            Self::Chance => Slots::MAX,
            Self::Variable(slot) | Self::Bound(slot) => 1 << slot,
            Self::Exists(group) => group.scope.mentioned(),
            Self::Not(inner) => inner.variables(),
            Self::Decided(_, list)
            | Self::If(list)
            | Self::Coalesce(list)
            | Self::SameTerm(list)
            | Self::Equal(_, list)
            | Self::Calculated(_, list) => list.iter().fold(0, |slots, it| slots | it.variables()),
        }
    }

    /// Says that its values will only be shown or sorted by.
    pub(super) fn set_final(&self) {
        if let Self::Calculated(calculator, _) = self {
            calculator.set_final();
        }
    }

    /// The patterns of the `EXISTS` within it.
    pub(super) fn groups_mut(&mut self) -> Vec<&mut Group<'a>> {
        match self {
            Self::Constant(_) | Self::Variable(_) | Self::Bound(_) | Self::Chance => Vec::new(),
            Self::Exists(group) => vec![group],
            Self::Not(inner) => inner.groups_mut(),
            Self::Decided(_, list)
            | Self::If(list)
            | Self::Coalesce(list)
            | Self::SameTerm(list)
            | Self::Equal(_, list)
            | Self::Calculated(_, list) => list.iter_mut().flat_map(Self::groups_mut).collect(),
        }
    }

    pub(super) fn value(&self, terms: &Terms<'_>, row: &mut [Id]) -> Id {
        let truth = match self {
            Self::Constant(id) => return *id,
            Self::Chance => None,
            Self::Variable(slot) => return row[*slot],
            Self::Calculated(calculator, inputs) => {
                return calculator.apply(inputs.iter().map(|input| input.value(terms, row)));
            }
            Self::Coalesce(list) => {
                return list
                    .iter()
                    .map(|it| it.value(terms, row))
                    .find(|&id| id != UNBOUND)
                    .unwrap_or(UNBOUND);
            }
            Self::If(list) => {
                let branch =
                    terms.truth(list[0].value(terms, row)).map(|holds| &list[2 - usize::from(holds)]);
                return branch.map_or(UNBOUND, |branch| branch.value(terms, row));
            }
            Self::Bound(slot) => Some(row[*slot] != UNBOUND),
            Self::Exists(group) => {
                Some(steps::run(terms, &group.steps, row, &mut |_| Flow::Break(())).is_break())
            }
            Self::Not(inner) => terms.truth(inner.value(terms, row)).map(|truth| !truth),
            Self::Decided(decisive, list) => {
                let mut otherwise = Some(!decisive);
                for operand in list {
                    match terms.truth(operand.value(terms, row)) {
                        Some(truth) if truth == *decisive => return terms.boolean(truth),
                        truth => otherwise = otherwise.and(truth),
                    }
                }
                otherwise
            }
            Self::SameTerm(pair) | Self::Equal(_, pair) => {
                let ids = [pair[0].value(terms, row), pair[1].value(terms, row)];
                if let Self::Equal(calculator, _) = self
                    && ids.iter().all(|&id| terms.term(id).is_some_and(|term| term.is_literal()))
                {
                    return calculator.apply(ids.into_iter());
                }
                (!ids.contains(&UNBOUND)).then_some(ids[0] == ids[1])
            }
        };
        truth.map_or(UNBOUND, |truth| terms.boolean(truth))
    }
}

//! Expressions on a row of ids. Only their logic is here; what looks into a term is left to a [`Calculator`].

use super::Group;
use crate::store::Id;
use crate::store::sparql::direct::delegate::Calculator;
use crate::store::sparql::direct::row::Slots;

pub enum Formula<'a> {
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
    /// The slots that it reads.
    pub fn variables(&self) -> Slots {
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
    pub fn set_final(&self) {
        if let Self::Calculated(calculator, _) = self {
            calculator.set_final();
        }
    }

    /// The patterns of the `EXISTS` within it.
    pub fn groups_mut(&mut self) -> Vec<&mut Group<'a>> {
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
}

//! The row of ids that the loops of a query share, and sets of its slots.

use std::ops::ControlFlow;

use crate::store::Id;

/// The value of a variable that has none, and of an expression that fails.
pub(super) const UNBOUND: Id = Id::ABSENT;

/// Breaks when whoever takes the rows has enough.
pub(super) type Flow = ControlFlow<()>;

/// Takes rows, which have a slot for each variable and then a spare one.
pub(super) type Sink<'s> = dyn FnMut(&mut [Id]) -> Flow + 's;

/// A set of slots, one in each bit.
pub(super) type Slots = u128;

/// One place of a pattern.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Constant(Id),
    Variable(usize),
}

impl Place {
    pub(super) fn constant(self) -> Option<Id> {
        if let Self::Constant(id) = self { Some(id) } else { None }
    }

    pub(super) fn slot(self) -> Option<usize> {
        if let Self::Variable(slot) = self { Some(slot) } else { None }
    }

    /// What stands here in a row.
    pub(super) fn value(self, row: &[Id]) -> Option<Id> {
        self.slot().map_or(self.constant(), |slot| Some(row[slot]).filter(|&id| id != UNBOUND))
    }
}

pub(super) fn slots(each: impl IntoIterator<Item = usize>) -> Slots {
    each.into_iter().fold(0, |slots, slot| slots | 1 << slot)
}

pub(super) fn each_slot(slots: Slots) -> impl Iterator<Item = usize> {
    (0..(Slots::BITS - slots.leading_zeros()) as usize).filter(move |slot| slots >> slot & 1 == 1)
}

/// Passes on the row with each of some values in a slot that is unbound.
#[inline]
pub(super) fn bind_each(
    slot: usize,
    mut values: impl Iterator<Item = Id>,
    row: &mut [Id],
    next: &mut Sink<'_>,
) -> Flow {
    let flow = values.try_for_each(|value| {
        row[slot] = value;
        next(row)
    });
    row[slot] = UNBOUND;
    flow
}

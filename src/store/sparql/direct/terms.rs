//! Ids for the terms that a query makes, beside those of the store.

use std::cell::RefCell;

use oxigraph::model::{Literal, Term, TermRef};
use rustc_hash::FxHashMap;

use super::row::UNBOUND;
use crate::store::{Id, View};

/// Equal terms have equal ids, whether the store holds them or not.
pub(in crate::store::sparql) struct Terms<'a> {
    pub(super) view: View<'a>,
    /// The ids of made terms count up from here.
    first_made: u32,
    made: boxcar::Vec<Term>,
    ids: RefCell<FxHashMap<Term, Id>>,
    truths: [Id; 2],
}

impl<'a> Terms<'a> {
    pub(super) fn new(view: &View<'a>) -> Self {
        let (made, ids) = Default::default();
        let first_made = view.last_id().0 + 1;
        let terms = Self { view: view.clone(), first_made, made, ids, truths: [UNBOUND; 2] };
        Self { truths: [false, true].map(|truth| terms.id(&Literal::from(truth).into())), ..terms }
    }

    pub(super) fn id(&self, term: &Term) -> Id {
        if let Some(&id) = self.ids.borrow().get(term) {
            return id;
        }
        let id = match self.view.id(term) {
            Id::ABSENT => self.own_id(term.clone()),
            stored => stored,
        };
        self.ids.borrow_mut().insert(term.clone(), id);
        id
    }

    /// An id that an equal term need not share, for one that is only shown or sorted by. That spares a search.
    pub(super) fn own_id(&self, term: Term) -> Id {
        Id(self.first_made + self.made.push(term) as u32)
    }

    #[inline]
    pub(in crate::store::sparql) fn term(&self, id: Id) -> Option<TermRef<'_>> {
        if id == UNBOUND || id.0 >= self.first_made {
            return self.made.get(id.0.checked_sub(self.first_made)? as usize).map(Term::as_ref);
        }
        Some(self.view.term(id))
    }

    pub(super) fn boolean(&self, truth: bool) -> Id {
        self.truths[usize::from(truth)]
    }

    /// The reverse of [`boolean`](Self::boolean).
    pub(super) fn truth(&self, id: Id) -> Option<bool> {
        self.truths.iter().position(|&truth| truth == id).map(|at| at == 1)
    }
}

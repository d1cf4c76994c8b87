//! Going through the quads that match a pattern.

use heed::RoTxn;

use super::View;
use crate::store::index::{self, Index, Run};
use crate::store::quad::Order;
use crate::store::{Failure, Id, IdSet, Pattern, Quad};

/// The quads that match a [`Pattern`].
pub struct Quads<'a> {
    txn: &'a RoTxn<'a>,
    failure: &'a Failure,
    hidden: Option<&'a IdSet>,
    index: Index,
    order: Order,
    pattern: Pattern,
    /// Predicates still to be scanned, the next one last, for a pattern that starts no index.
    predicates: Vec<Id>,
    run: Run<'a>,
    /// Where to go on when `run` is spent.
    resume: Option<u128>,
    high: u128,
    /// The triple last returned.
    previous: Option<u128>,
    distinct: bool,
}

impl<'a> Quads<'a> {
    /// With `distinct`, a triple that several graphs hold comes once.
    #[inline]
    pub(super) fn new(view: &View<'a>, pattern: Pattern, distinct: bool) -> Self {
        let order = pattern.order();
        let mut quads = Self {
            txn: view.txn,
            failure: view.failure,
            hidden: view.hidden,
            index: view.index(order),
            order,
            pattern,
            predicates: Vec::new(),
            run: &[],
            resume: None,
            high: 0,
            previous: None,
            distinct,
        };
        if order == Order::Posg && pattern.predicate.is_none() {
            quads.predicates = pattern
                .object
                .map_or_else(|| view.predicates(pattern.graph), |object| view.predicates_to(object));
            quads.predicates.reverse();
        } else {
            let (low, high) = pattern.range(order).into_inner();
            quads.high = high;
            quads.enter(view.run_from(order, low), low);
        }
        quads
    }

    fn enter(&mut self, run: Run<'a>, low: u128) {
        self.resume = run.last().map(index::key).filter(|&last| last < self.high).map(|last| last + 1);
        self.run = index::skip_to(run, low);
    }

    #[cold]
    fn refill(&mut self) -> Option<()> {
        let low = match self.resume {
            Some(low) => low,
            None => {
                let (low, high) =
                    self.pattern.predicate(self.predicates.pop()?).range(self.order).into_inner();
                self.high = high;
                low
            }
        };
        self.enter(self.failure.keep(self.index.run_from(self.txn, low))?, low);
        Some(())
    }
}

impl Iterator for Quads<'_> {
    type Item = Quad;

    #[inline]
    fn next(&mut self) -> Option<Quad> {
        loop {
            let Some(key) = self.run.split_off_first().map(index::key).filter(|&key| key <= self.high) else {
                self.run = &[];
                if self.resume.is_none() && self.predicates.is_empty() {
                    return None;
                }
                self.refill()?;
                continue;
            };
            let quad = Quad::from_key(key, self.order);
            let wanted = self.pattern.object.is_none_or(|object| object == quad.object)
                && self.pattern.graph.is_none_or(|graph| graph == quad.graph)
                && self.hidden.is_none_or(|hidden| !quad.ids().into_iter().any(|id| hidden.contains(id)));
            if wanted && !(self.distinct && self.previous.replace(key >> 32) == Some(key >> 32)) {
                return Some(quad);
            }
        }
    }
}

//! Whether the tables of a store agree with one another.

use rustc_hash::FxHashMap;

use super::quad::Order;
use super::{Id, IdSet, Pattern, View};

impl View<'_> {
    /// Reads everything, and describes each inconsistency.
    pub fn check(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut require = |sound: bool, fault: &str| faults.extend((!sound).then(|| fault.to_owned()));

        let mut by_subject: Vec<_> = self.quads(Pattern::ANY).collect();
        require(by_subject.is_sorted_by(|a, b| a < b), "the subject index is out of order");

        let mut counts = FxHashMap::<(Id, Id), usize>::default();
        for quad in &by_subject {
            *counts.entry((quad.predicate, quad.graph)).or_default() += 1;
        }
        let recorded =
            self.counts(None).into_iter().map(|(predicate, graph, count)| ((predicate, graph), count));
        require(counts == recorded.collect(), "the counts do not match the quads");

        let used: IdSet = by_subject.iter().flat_map(|quad| quad.ids()).collect();
        let stored = self.all_ids();
        require(used.iter().eq(stored.iter().copied()), "the dictionary does not match the quads");
        require(stored.iter().all(|&id| self.id(self.term(id)) == id), "a term cannot be looked up");

        by_subject.sort_unstable_by_key(|quad| quad.key(Order::Posg));
        let by_predicate =
            self.predicates(None).into_iter().flat_map(|id| self.quads(Pattern::ANY.predicate(id)));
        require(by_predicate.eq(by_subject), "the two indexes differ");
        faults
    }
}

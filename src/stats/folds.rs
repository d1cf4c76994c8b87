//! Folds for cross-validation.
//!
//! [`Folds::stratified`] spreads each class evenly. [`Folds::grouped`] also keeps the items of a group, such
//! as the variants of a tune, in one fold, so that none of them is tested on a model that saw another.
//!
//! ```
//! use folkgraph::stats::folds::Folds;
//!
//! let classes = [0, 0, 0, 0, 1, 1];
//! for split in Folds::stratified(&classes, 2, 1).splits() {
//!     assert_eq!(split.test.iter().map(|&item| classes[item]).collect::<Vec<_>>(), [0, 0, 1]);
//! }
//! ```

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The fold of each item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folds {
    of_item: Vec<usize>,
    count: usize,
}

/// The items that one round of cross-validation learns from and is tested on, each in ascending order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Split {
    /// The items outside the fold.
    pub train: Vec<usize>,
    /// The items in the fold.
    pub test: Vec<usize>,
}

impl Folds {
    /// `count` random folds whose shares of any class, and whose sizes, differ by one item at most.
    pub fn stratified(classes: &[usize], count: usize, seed: u64) -> Self {
        let count = count.max(1);
        let mut order: Vec<_> = (0..classes.len()).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        order.sort_by_key(|&item| classes[item]);
        let mut of_item = vec![0; classes.len()];
        for (turn, item) in order.into_iter().enumerate() {
            of_item[item] = turn % count;
        }
        Self { of_item, count }
    }

    /// `count` random folds that never part items of one group, and are as stratified as that allows.
    ///
    /// Greedy, like scikit-learn's `StratifiedGroupKFold`: the largest groups are placed first, each in the
    /// fold that so far holds the least of its classes.
    pub fn grouped(classes: &[usize], groups: &[usize], count: usize, seed: u64) -> Self {
        let count = count.max(1);
        let mut members = BTreeMap::<usize, Vec<usize>>::new();
        let mut totals = vec![0.0; classes.iter().max().map_or(0, |last| last + 1)];
        for (item, (&class, &group)) in classes.iter().zip(groups).enumerate() {
            members.entry(group).or_default().push(item);
            totals[class] += 1.0;
        }
        let mut members: Vec<_> = members.into_values().collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut members);
        members.sort_by_key(|items| Reverse(items.len()));

        let mut shares = vec![vec![0.0; totals.len()]; count];
        let mut sizes = vec![0; count];
        let mut of_item = vec![0; classes.len()];
        for items in members {
            let held = |fold: usize| items.iter().map(|&item| shares[fold][classes[item]]).sum::<f64>();
            let emptiest = |&a: &usize, &b: &usize| held(a).total_cmp(&held(b)).then(sizes[a].cmp(&sizes[b]));
            let fold = (0..count).min_by(emptiest).unwrap_or(0);
            sizes[fold] += items.len();
            for item in items {
                of_item[item] = fold;
                shares[fold][classes[item]] += 1.0 / totals[classes[item]];
            }
        }
        Self { of_item, count }
    }

    /// The fold that holds an item.
    pub fn of(&self, item: usize) -> usize {
        self.of_item[item]
    }

    /// One split for each fold that holds an item.
    pub fn splits(&self) -> Vec<Split> {
        let split = |fold| {
            let (test, train) = (0..self.of_item.len()).partition(|&item| self.of_item[item] == fold);
            Split { train, test }
        };
        (0..self.count.min(self.of_item.len())).map(split).filter(|split| !split.test.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_tested_once_and_classes_are_spread_evenly() {
        let mut random = fastrand::Rng::with_seed(1);
        for seed in 0..50 {
            let classes: Vec<_> = (0..random.usize(5..80)).map(|_| random.usize(..4)).collect();
            let alone: Vec<_> = (0..classes.len()).collect();
            for folds in [Folds::stratified(&classes, 5, seed), Folds::grouped(&classes, &alone, 5, seed)] {
                let splits = folds.splits();
                let mut tested: Vec<_> = splits.iter().flat_map(|split| split.test.clone()).collect();
                tested.sort_unstable();
                assert_eq!(tested, alone);
                for class in 0..4 {
                    let held = splits.iter().map(|s| s.test.iter().filter(|&&i| classes[i] == class).count());
                    assert!(held.clone().max().unwrap() - held.min().unwrap() <= 1);
                }
            }
        }
    }

    #[test]
    fn a_group_stays_in_one_fold() {
        let mut random = fastrand::Rng::with_seed(2);
        let classes: Vec<_> = (0..300).map(|_| random.usize(..3)).collect();
        let groups: Vec<_> = (0..300).map(|_| random.usize(..70)).collect();
        for split in Folds::grouped(&classes, &groups, 5, 1).splits() {
            assert!((50..=70).contains(&split.test.len()));
            assert!(split.test.iter().all(|&a| split.train.iter().all(|&b| groups[a] != groups[b])));
        }
    }
}

//! Which findings say nothing that another does not.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Side;
use crate::stats::{Fisher, Probability};

/// A class that differs from the rest of its parent at this level has something of its own to say.
const DEVIATION_LEVEL: f64 = 0.01;

/// Why a finding is shown under another, which is given by its index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// The other divides the songs in the same way: it has the same songs, or is its complement.
    Same(usize),
    /// The other is about a broader class, from the rest of which this one's class does not differ.
    Parent(usize),
}

impl Fold {
    /// The finding that speaks for this one.
    pub fn under(self) -> usize {
        let (Self::Same(index) | Self::Parent(index)) = self;
        index
    }
}

/// Folds findings, each a pair of indices into `sides`. `above` lists the sides broader than each side,
/// nearest first. Of findings that are the same, the first positive one at the broadest level stays.
pub fn fold(
    findings: &[(usize, usize)],
    sides: &[Side],
    above: &[Vec<usize>],
    fisher: &Fisher,
) -> Vec<Option<Fold>> {
    let is_excess: Vec<_> =
        findings.par_iter().map(|&(a, b)| sides[a].cross(&sides[b]).is_excess()).collect();
    let signatures: Vec<_> = sides.par_iter().map(signature).collect();
    let mut order: Vec<_> = (0..findings.len()).collect();
    order.sort_by_key(|&index| {
        (!is_excess[index], above[findings[index].0].len() + above[findings[index].1].len())
    });
    let mut first = FxHashMap::default();
    let mut same = vec![0; findings.len()];
    for index in order {
        same[index] =
            *first.entry((signatures[findings[index].0], signatures[findings[index].1])).or_insert(index);
    }

    let index_of: FxHashMap<_, _> = findings.iter().copied().zip(0..).collect();
    let explaining_parent = |index: usize| {
        let (a, b) = findings[index];
        let broader =
            above[a].iter().map(|&up| (up, (up, b))).chain(above[b].iter().map(|&up| (up, (a, up))));
        let mut parents = broader.filter_map(|(up, pair)| Some((up, *index_of.get(&pair)?)));
        parents.find_map(|(up, parent): (usize, usize)| {
            let within = sides[a].cross_among(&sides[b], &(&sides[a].shared(&sides[b]) & &sides[up].inside));
            let deviates = within.is_testable() && fisher.p(within) <= Probability::new(DEVIATION_LEVEL);
            (is_excess[parent] == is_excess[index] && same[parent] != index && !deviates)
                .then_some(Fold::Parent(parent))
        })
    };
    let fold_one =
        |index| if same[index] == index { explaining_parent(index) } else { Some(Fold::Same(same[index])) };
    (0..findings.len()).into_par_iter().map(fold_one).collect()
}

/// Equal for two sides that divide the same songs in the same way, whichever part each calls inside.
fn signature(side: &Side) -> (u64, u64) {
    let hash = |set: &FixedBitSet| xxh3_64(bytemuck::cast_slice(set.as_slice()));
    let (inside, outside) = (hash(&side.inside), hash(&(&*side.settled ^ &side.inside)));
    (inside.min(outside), inside.max(outside))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_town_folds_under_its_region_unless_it_deviates() {
        let side = |has: &dyn Fn(usize) -> bool| {
            let mut set = FixedBitSet::with_capacity(600);
            set.extend((0..600).filter(|&song| has(song)));
            Side { inside: set, settled: (0..600).collect::<FixedBitSet>().into() }
        };
        let genre = side(&|song| song < 20 || (song < 300 && song % 2 == 0));
        let places = [0..300, 100..200, 0..20, 300..600].map(|range| side(&|song| range.contains(&song)));
        let sides = [vec![genre], places.into()].concat();
        let above = [vec![], vec![], vec![1], vec![1], vec![]];
        let folds = fold(&[(0, 4), (0, 1), (0, 2), (0, 3)], &sides, &above, &Fisher::up_to(600));
        assert_eq!(folds, [Some(Fold::Same(1)), None, Some(Fold::Parent(1)), None]);
    }
}

//! Whether a finding is more than an accident of collecting.
//!
//! One tune collected twenty times is not twenty witnesses, and one collector's taste is not a region's. So
//! a finding is tested again with one song for each group of variants, and within each collector's songs
//! and each source's.

use fixedbitset::FixedBitSet;

use super::Side;
use crate::stats::{Fisher, Probability, Strata, Table};

/// A second test must reach this. It needs no correction, since it can only take findings away.
const SECOND_LEVEL: f64 = 0.01;
/// The fewest distinct tunes that can bear out a finding.
const LEAST_TUNES: u32 = 3;
/// Below this share of the first test's variance, the groups leave too little to compare.
const LEAST_INFORMATION: f64 = 0.2;

/// What may make songs alike for reasons other than their class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Confounder {
    /// They are variants of one tune.
    Variants,
    /// One person collected them.
    Collector,
    /// They come from one source.
    Source,
}

/// The outcome of a second test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Verdict {
    /// The finding stands.
    Holds,
    /// It goes away.
    Explained,
    /// The groups follow the classes so closely that the two cannot be told apart.
    Inseparable,
}

/// A finding, tested again.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Check {
    /// What was held constant.
    pub confounder: Confounder,
    /// How many of its groups have a song that bears the finding out.
    pub witnesses: u32,
    /// The p-value, in the finding's direction.
    pub p: Probability,
    /// What that comes to.
    pub verdict: Verdict,
}

impl Check {
    /// A caution for the reader, unless the finding stands.
    pub fn caution(&self) -> Option<String> {
        let what = match self.confounder {
            Confounder::Variants => "variants of few tunes",
            Confounder::Collector => "collector",
            Confounder::Source => "source",
        };
        match self.verdict {
            Verdict::Holds => None,
            Verdict::Explained => Some(format!("explained by {what}")),
            Verdict::Inseparable => Some(format!("cannot be told apart from {what}")),
        }
    }
}

/// The group of each song. Group 0 holds those whose group is not known.
#[derive(Debug, Clone)]
pub struct Grouping {
    confounder: Confounder,
    group_of: Vec<u32>,
    sizes: Vec<u32>,
}

impl Grouping {
    /// Groups songs that have equal keys; `None` if no song has one.
    pub fn new<K: Ord>(confounder: Confounder, keys: impl IntoIterator<Item = Option<K>>) -> Option<Self> {
        let mut numbers = std::collections::BTreeMap::new();
        let mut sizes = vec![0];
        let number = |key: Option<K>| {
            let group = key.map_or(0, |key| *numbers.entry(key).or_insert(sizes.len()));
            sizes.resize(sizes.len().max(group + 1), 0);
            sizes[group] += 1;
            group as u32
        };
        let group_of = keys.into_iter().map(number).collect();
        (sizes.len() > 1).then_some(Self { confounder, group_of, sizes })
    }

    /// Tests each of some findings about one side, `a`, again.
    pub fn checker<'a>(&'a self, a: &'a Side, fisher: &'a Fisher) -> impl Fn(&Side) -> Check + 'a {
        let representatives = (self.confounder == Confounder::Variants).then(|| self.representatives(a));
        move |b| {
            let songs = a.shared(b);
            let table = a.cross(b);
            let orient = |part: Table| if table.is_excess() { part } else { part.without_a() };
            let witnesses = self.witnesses(a, b, &songs, table.is_excess());
            let (p, fails, is_blind) = match &representatives {
                Some(chosen) => (
                    fisher.p_of_excess(orient(a.cross_among(b, &(chosen & &songs)))),
                    witnesses < LEAST_TUNES,
                    false,
                ),
                None => {
                    let within: Strata = self.tables(a, b, &songs).into_iter().map(orient).collect();
                    let is_blind = within.variance < LEAST_INFORMATION * Strata::from_iter([table]).variance;
                    (within.p_of_excess(), false, is_blind)
                }
            };
            let verdict = match (fails || p > Probability::new(SECOND_LEVEL), is_blind) {
                (false, _) => Verdict::Holds,
                (true, false) => Verdict::Explained,
                (true, true) => Verdict::Inseparable,
            };
            Check { confounder: self.confounder, witnesses, p, verdict }
        }
    }

    /// The first song of each group on each side of `a`.
    fn representatives(&self, a: &Side) -> FixedBitSet {
        let (mut taken, mut chosen) = (
            FixedBitSet::with_capacity(2 * self.sizes.len()),
            FixedBitSet::with_capacity(self.group_of.len()),
        );
        for song in a.settled.ones() {
            chosen.set(song, !taken.put(2 * self.group_of[song] as usize + usize::from(a.inside[song])));
        }
        chosen
    }

    /// The known groups with a song of `a` that has `b` or, for a negative finding, lacks it.
    fn witnesses(&self, a: &Side, b: &Side, songs: &FixedBitSet, is_positive: bool) -> u32 {
        let mut groups = FixedBitSet::with_capacity(self.sizes.len());
        let bearing_out = a.inside.ones().filter(|&song| songs[song] && b.inside[song] == is_positive);
        bearing_out.for_each(|song| groups.insert(self.group_of[song] as usize));
        groups.count_ones(1..) as u32
    }

    pub(super) fn tables(&self, a: &Side, b: &Side, songs: &FixedBitSet) -> Vec<Table> {
        let mut tables: Vec<_> =
            self.sizes.iter().map(|&total| Table { total, ..Table::default() }).collect();
        let group = |song: usize| self.group_of[song] as usize;
        songs.zeroes().for_each(|song| tables[group(song)].total -= 1);
        (&a.inside & songs).ones().for_each(|song| tables[group(song)].a += 1);
        for song in (&b.inside & songs).ones() {
            tables[group(song)].b += 1;
            tables[group(song)].both += u32::from(a.inside[song]);
        }
        tables
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn side(has: impl Fn(usize) -> bool) -> Side {
        let set = |has: &dyn Fn(usize) -> bool| {
            let mut set = FixedBitSet::with_capacity(400);
            set.extend((0..400).filter(|&song| has(song)));
            set
        };
        Side { inside: set(&has), settled: set(&|_| true).into() }
    }

    fn verdict(confounder: Confounder, group: impl Fn(usize) -> usize, a: &Side, b: &Side) -> (Verdict, u32) {
        let grouping = Grouping::new(confounder, (0..400).map(|song| Some(group(song)))).unwrap();
        let check = grouping.checker(a, &Fisher::up_to(400))(b);
        (check.verdict, check.witnesses)
    }

    #[test]
    fn one_tune_collected_twenty_times_is_one_witness() {
        let class = side(|song| song < 40);
        let pattern = side(|song| song < 20);
        assert_eq!(
            verdict(Confounder::Variants, |song| song.max(19), &class, &pattern),
            (Verdict::Explained, 1)
        );
        assert_eq!(verdict(Confounder::Variants, |song| song, &class, &pattern), (Verdict::Holds, 20));
    }

    #[test]
    fn a_collectors_taste_is_not_a_regions() {
        // The first collector works mostly in the region and likes the genre; within each, the two are unrelated.
        let region = side(|song| (song % 5 == 0) != (song < 200));
        let genre = side(|song| (song % 4 == 0) != (song < 200));
        assert_eq!(verdict(Confounder::Collector, |song| song / 200, &region, &genre).0, Verdict::Explained);
        assert_eq!(verdict(Confounder::Collector, |song| song % 3, &region, &genre), (Verdict::Holds, 3));
        let by_region = |song| usize::from(region.inside[song]);
        assert_eq!(verdict(Confounder::Collector, by_region, &region, &genre).0, Verdict::Inseparable);
    }
}

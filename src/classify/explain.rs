//! Evidence that a person can check: patterns, words and near melodies, with counts of labelled songs.
//!
//! A blend of twenty models has no short account of itself. These are the plainest facts that point the same
//! way, and each can be verified with a search.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use super::words::Text;
use super::{Classifier, Song};
use crate::labels::{Background, Scheme};
use crate::mine::Direction;
use crate::music::Pattern;
use crate::similar::Neighbour;
use crate::stats::{Fisher, Probability, Table};

/// How many reasons of each kind are given.
const EACH: usize = 3;

/// The least score at which a melody is worth showing as a neighbour.
const NEAR: f32 = 0.2;

/// Why a song may, or may not, be in a class. Tables count labelled songs: `a` is the class, and `b` the word
/// or pattern.
#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    /// The song has a word that is typical of the class.
    Word(String, Table),
    /// It holds a pattern that is distinctive of the class.
    Pattern(Pattern, Table),
    /// Its melody aligns, with this score, with that of another song, which is in the class.
    Neighbour(usize, f32),
    /// It holds a pattern that songs of its present label avoid, and so breaks a rule.
    Antipattern(Pattern, Table),
}

pub(super) struct Explainer<'a> {
    songs: &'a [Song<'a>],
    scheme: &'a Scheme,
    rules: Rules,
    fisher: Fisher,
    neighbours: &'a [Vec<Neighbour>],
    /// The different words of each song.
    words: Vec<Vec<String>>,
    /// How many labelled songs have each word: in each class, and (under `None`) in all.
    holders: FxHashMap<String, FxHashMap<Option<usize>, u32>>,
    sizes: FxHashMap<Option<usize>, u32>,
}

impl<'a> Explainer<'a> {
    pub fn new(classifier: &'a Classifier<'_>, scheme: &'a Scheme) -> Self {
        let distinct = |song| {
            let mut words: Vec<_> = Text::of(song).words().map(str::to_owned).collect();
            words.sort_unstable();
            words.dedup();
            words
        };
        let words: Vec<_> = classifier.songs.par_iter().map(distinct).collect();
        let mut holders = FxHashMap::<_, FxHashMap<_, _>>::default();
        let mut sizes = FxHashMap::default();
        for (song, words) in words.iter().enumerate().filter(|(song, _)| !scheme.labels(*song).is_empty()) {
            let count = |counts: &mut FxHashMap<_, u32>| {
                let classes = scheme.implied(song).iter().copied().map(Some).chain([None]);
                classes.for_each(|class| *counts.entry(class).or_default() += 1);
            };
            count(&mut sizes);
            words.iter().for_each(|word| count(holders.entry(word.clone()).or_default()));
        }
        let rules = classifier.patterns().rules(scheme, Direction::Over, 0.05);
        Self {
            songs: &classifier.songs,
            scheme,
            rules,
            fisher: Fisher::up_to(scheme.song_count()),
            neighbours: classifier.neighbours(),
            words,
            holders,
            sizes,
        }
    }

    /// What speaks for a song's being in a class.
    pub fn reasons(&self, song: usize, class: usize) -> Vec<Reason> {
        let count = |counts: &FxHashMap<_, u32>, class| counts.get(&class).copied().unwrap_or(0);
        let a = count(&self.sizes, Some(class));
        let total = count(&self.sizes, None);
        let words = self.words[song].iter().filter_map(|word| {
            let holders = self.holders.get(word)?;
            let table = Table { both: count(holders, Some(class)), a, b: count(holders, None), total };
            (table.both >= 2 && table.lift() >= 3.0 && self.fisher.p(table) <= Probability::new(0.01))
                .then_some((word, table))
        });
        let rules = self.rules.matching(self.songs[song].melody).filter(|rule| rule.class == class);
        let near = self.neighbours[song].iter().filter(|near| {
            near.score >= NEAR && self.scheme.is_in(near.song, class, Background::Known) == Some(true)
        });
        (surest(words).map(|(word, table)| Reason::Word(word.clone(), table)))
            .chain(
                surest(rules.map(|rule| (&rule.pattern, rule.table)))
                    .map(|(it, table)| Reason::Pattern(it.clone(), table)),
            )
            .chain(near.take(EACH).map(|near| Reason::Neighbour(near.song, near.score)))
            .collect()
    }
}

/// The few signs whose holders are most surely in the class; a rare sign proves less.
fn surest<T>(signs: impl Iterator<Item = (T, Table)>) -> impl Iterator<Item = (T, Table)> {
    let confidence = |table: &Table| f64::from(table.both) / f64::from(table.b + 5);
    let mut signs: Vec<_> = signs.collect();
    signs.sort_by(|a, b| confidence(&b.1).total_cmp(&confidence(&a.1)));
    signs.into_iter().take(EACH)
}

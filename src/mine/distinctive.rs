//! Maximally general distinctive patterns (Conklin, 2010) and antipatterns (Conklin, 2012).
//!
//! Lift is not monotone and cannot prune, and the correction needs the number of frequent patterns. So one
//! pass visits them all, noting for which classes each is distinctive, and a second drops the candidates
//! that a more general pattern speaks for.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Symbol};
use super::finding::{Candidate, Findings, Silence};
use super::frequent::{self, OverBudget, Visitor};
use super::{Direction, Settings};
use crate::labels::{Background, Scheme, Tally};
use crate::music::Pattern;
use crate::stats::{Fisher, Probability, Table};

/// The patterns that are over- or under-represented in each class of a scheme, and have no more general
/// pattern that is. In each table, `a` is the class and `b` the pattern.
pub fn patterns(
    corpus: &Corpus,
    scheme: &Scheme,
    direction: Direction,
    settings: &Settings,
) -> Result<Findings<Pattern>, OverBudget> {
    let mut sizes = scheme.tally(settings.background);
    sizes.count(corpus.songs());
    let least_size = if direction == Direction::Over { settings.min_support } else { 1 };
    let obstacle = |class| Silence::before_testing(sizes.inside(class), sizes.settled(class), least_size);
    let tested: Vec<usize> = (0..scheme.classes().len()).filter(|&class| obstacle(class).is_none()).collect();

    let question = Question {
        direction,
        settings,
        sizes: &sizes,
        fisher: Fisher::up_to(scheme.song_count()),
        threshold: settings.threshold(),
        class_count: scheme.classes().len(),
    };
    let takes_part = |song| settings.background == Background::All || !scheme.labels(song).is_empty();
    let (collectors, frequent) =
        frequent::enumerate(corpus, takes_part, settings, &tested, || CandidateCollector {
            question: &question,
            tally: scheme.tally(settings.background),
            distinctive: Vec::new(),
            candidates: Vec::new(),
        })?;

    let (distinctive, candidates): (Vec<_>, Vec<_>) =
        collectors.into_iter().map(|collector| (collector.distinctive, collector.candidates)).unzip();
    let distinctive: Vec<_> = distinctive.into_iter().flatten().collect();
    let mut lattice = Lattice {
        corpus,
        class_count: question.class_count,
        distinctive: distinctive.iter().map(|(pattern, classes)| (&pattern[..], classes)).collect(),
        spoken_for: FxHashMap::default(),
    };
    let mut general = Vec::new();
    for (symbols, tests) in candidates.into_iter().flatten() {
        let spoken_for = lattice.above(&symbols);
        for (class, table, p) in tests.into_iter().filter(|&(class, ..)| !spoken_for.contains(class)) {
            general.extend(corpus.pattern(&symbols).map(|with| Candidate { class, with, table, p }));
        }
    }
    let hypotheses = frequent * tested.len() as u64;
    Ok(Findings::select(general, hypotheses, settings).explained(question.class_count, |class| {
        obstacle(class).unwrap_or(Silence::NothingPasses { songs: sizes.inside(class) })
    }))
}

struct Question<'a> {
    direction: Direction,
    settings: &'a Settings,
    sizes: &'a Tally<'a>,
    fisher: Fisher,
    threshold: Probability,
    class_count: usize,
}

impl Question<'_> {
    fn is_distinctive(&self, table: Table) -> bool {
        let side = if self.direction == Direction::Over { table } else { table.without_a() };
        // The allowance keeps a lift of exactly 1.1 from failing by rounding.
        side.both >= self.settings.min_support && side.lift() >= self.settings.min_lift * (1.0 - 1e-12)
    }
}

type Tests = Vec<(usize, Table, Probability)>;

/// Tests each frequent pattern as the search comes to it, and keeps those that are distinctive.
struct CandidateCollector<'a> {
    question: &'a Question<'a>,
    tally: Tally<'a>,
    /// Each pattern with the classes for which it is distinctive and no pattern that it starts with is.
    distinctive: Vec<(Box<[Symbol]>, FixedBitSet)>,
    /// Those of them whose p-value could be reported.
    candidates: Vec<(Box<[Symbol]>, Tests)>,
}

impl Visitor for CandidateCollector<'_> {
    /// The classes for which a longer pattern could still be reported.
    type State = Vec<usize>;

    fn visit(
        &mut self,
        pattern: &[Symbol],
        songs: impl Iterator<Item = usize>,
        open: &Vec<usize>,
    ) -> Vec<usize> {
        if open.is_empty() {
            return Vec::new();
        }
        let question = self.question;
        let holders = self.tally.count(songs);
        let mut still_open = Vec::new();
        let mut classes = FixedBitSet::new();
        let mut tests = Vec::new();
        for &class in open {
            let table = Table {
                both: holders.inside(class),
                a: question.sizes.inside(class),
                b: holders.settled(class),
                total: question.sizes.settled(class),
            };
            let support =
                if question.direction == Direction::Over { table.both } else { table.b - table.both };
            if question.is_distinctive(table) {
                classes.grow(question.class_count);
                classes.insert(class);
                let p = question.fisher.p(table);
                tests.extend((p <= question.threshold).then_some((class, table, p)));
            } else if support >= question.settings.min_support {
                still_open.push(class);
            }
        }
        if !classes.is_empty() {
            self.distinctive.push((pattern.into(), classes));
        }
        if !tests.is_empty() {
            self.candidates.push((pattern.into(), tests));
        }
        still_open
    }
}

/// The frequent patterns, ordered by subsumption.
struct Lattice<'a> {
    corpus: &'a Corpus,
    class_count: usize,
    distinctive: FxHashMap<&'a [Symbol], &'a FixedBitSet>,
    spoken_for: FxHashMap<Box<[Symbol]>, FixedBitSet>,
}

impl Lattice<'_> {
    /// The classes for which some strictly more general pattern is distinctive.
    fn above(&mut self, pattern: &[Symbol]) -> FixedBitSet {
        let mut classes = FixedBitSet::with_capacity(self.class_count);
        if pattern.len() > 1 {
            self.add_at_or_above(&pattern[1..], &mut classes);
            self.add_at_or_above(&pattern[..pattern.len() - 1], &mut classes);
        }
        for (at, &symbol) in pattern.iter().enumerate() {
            for &general in &self.corpus.more_general[symbol as usize] {
                let mut looser = pattern.to_vec();
                looser[at] = general;
                self.add_at_or_above(&looser, &mut classes);
            }
        }
        classes
    }

    fn add_at_or_above(&mut self, pattern: &[Symbol], classes: &mut FixedBitSet) {
        if !self.spoken_for.contains_key(pattern) {
            let mut spoken_for = self.above(pattern);
            if let Some(own) = self.distinctive.get(pattern) {
                spoken_for.union_with(own);
            }
            self.spoken_for.insert(pattern.into(), spoken_for);
        }
        classes.union_with(&self.spoken_for[pattern]);
    }
}

//! Patterns that go together in songs, for some reason other than that they share notes.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Symbol};
use super::finding::{Candidate, Findings};
use super::frequent::{self, OverBudget, Visitor};
use super::{Confounder, Grouping, Settings, Side};
use crate::music::{Matcher, Pattern, Sequence};
use crate::stats::{Fisher, Probability, Strata};

/// Shorter patterns are in nearly every song, or say little.
const LEAST_LENGTH: usize = 3;
/// A pair must pass this with overlap and length set aside, as well as the corrected test.
const SECOND_LEVEL: f64 = 0.001;
/// Songs are compared within this many classes of length.
const LENGTH_CLASSES: usize = 10;

/// The pairs among the `count` commonest patterns that share more songs than chance would have it. A
/// finding's `class` and `with` are indices into the patterns, which are returned with it.
///
/// A pair is left out if one pattern contains the other, or if the two overlap in over a quarter of the songs
/// that hold both. It must also stand without those songs, and among songs of like variety, since a long song holds more of everything.
pub fn pairs(
    corpus: &Corpus,
    songs: &[impl Sequence],
    count: usize,
    settings: &Settings,
) -> Result<(Vec<Pattern>, Findings<usize>), OverBudget> {
    let patterns = commonest(corpus, count, settings)?;
    let sides = Side::of_patterns(patterns.clone(), songs, corpus.songs());
    let fisher = Fisher::up_to(songs.len());
    let all_pairs = (0..patterns.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let tested: Vec<_> = all_pairs
        .filter(|&(a, b)| !patterns[a].subsumes(&patterns[b]) && !patterns[b].subsumes(&patterns[a]))
        .collect();

    let overlaps = overlaps(&patterns, songs);
    let lengths = length_classes(songs.len(), &sides);
    let test = |&(class, with): &(usize, usize)| {
        let (a, b) = (&sides[class], &sides[with]);
        let table =
            Some(a.cross(b)).filter(|table| table.both >= settings.min_support && table.is_testable())?;
        let lift = table.lift().max(b.cross(a).lift());
        let p = Some(fisher.p(table)).filter(|&p| lift >= settings.min_lift && p <= settings.threshold())?;
        let overlapping = overlaps.get(&(class, with)).map_or(&[][..], Vec::as_slice);
        if 4 * overlapping.len() > table.both as usize {
            return None;
        }
        let mut apart: FixedBitSet = a.shared(b);
        overlapping.iter().for_each(|&song| apart.remove(song as usize));
        let within: Strata = lengths.as_ref()?.tables(a, b, &apart).into_iter().collect();
        (within.p_of_excess() <= Probability::new(SECOND_LEVEL)).then_some(Candidate {
            class,
            with,
            table,
            p,
        })
    };
    let findings =
        Findings::select(tested.par_iter().filter_map(test).collect(), tested.len() as u64, settings);
    Ok((patterns, findings))
}

/// The patterns that most songs hold, but for those that over half do.
fn commonest(corpus: &Corpus, count: usize, settings: &Settings) -> Result<Vec<Pattern>, OverBudget> {
    struct Counter(Vec<(usize, Vec<Symbol>)>);
    impl Visitor for Counter {
        type State = ();
        fn visit(&mut self, pattern: &[Symbol], songs: impl Iterator<Item = usize>, _: &()) {
            self.0.extend((pattern.len() >= LEAST_LENGTH).then(|| (songs.count(), pattern.to_vec())));
        }
    }
    let max_length = settings.max_length.unwrap_or(corpus.language.usual_length().min(LEAST_LENGTH + 2));
    let settings = Settings { max_length: Some(max_length), ..settings.clone() };
    let (counters, _) = frequent::enumerate(corpus, |_| true, &settings, &(), || Counter(Vec::new()))?;
    let half = corpus.songs().count() / 2;
    let mut found: Vec<_> =
        counters.into_iter().flat_map(|counter| counter.0).filter(|(songs, _)| *songs <= half).collect();
    found.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    Ok(found.iter().take(count).filter_map(|(_, symbols)| corpus.pattern(symbols)).collect())
}

/// For each pair of patterns, lower index first, the songs in which they share more than one note.
fn overlaps(patterns: &[Pattern], songs: &[impl Sequence]) -> FxHashMap<(usize, usize), Vec<u32>> {
    let matcher = Matcher::new(patterns.to_vec());
    let in_song = |song| {
        let found = matcher.occurrences(song);
        let mut pairs = Vec::new();
        for (index, one) in found.iter().enumerate() {
            let overlapping =
                found[index + 1..].iter().take_while(|other| other.notes.start + 1 < one.notes.end);
            pairs.extend(
                overlapping.map(|other| (one.pattern.min(other.pattern), one.pattern.max(other.pattern))),
            );
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    };
    let mut overlaps = FxHashMap::<_, Vec<u32>>::default();
    let by_song = songs.chunks(4096).flat_map(|batch| batch.par_iter().map(in_song).collect::<Vec<_>>());
    for (pairs, song) in by_song.zip(0..) {
        pairs.into_iter().for_each(|pair| overlaps.entry(pair).or_default().push(song));
    }
    overlaps
}

/// Groups songs by how many of the patterns they hold.
fn length_classes(songs: usize, sides: &[Side]) -> Option<Grouping> {
    let mut held = vec![0_u32; songs];
    sides.iter().flat_map(Side::songs).for_each(|song| held[song] += 1);
    let mut sorted = held.clone();
    sorted.sort_unstable();
    let class = |count: &u32| Some(sorted.partition_point(|other| other < count) * LENGTH_CLASSES / songs);
    Grouping::new(Confounder::Source, held.iter().map(class))
}

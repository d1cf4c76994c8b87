//! From the candidates of a search to its findings: ranking, correction, and why a class has none.

use std::fmt;

use super::Settings;
use crate::stats::{Probability, Table, benjamini_hochberg};

/// A class that goes with, or avoids, something else: a pattern, or a class of another scheme.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding<T> {
    /// The class, which is `a` in the table.
    pub class: usize,
    /// What it is tested against, which is `b`.
    pub with: T,
    /// The counts of songs.
    pub table: Table,
    /// The one-tailed p-value.
    pub p: Probability,
    /// The p-value corrected for all the hypotheses of the search.
    pub q: Probability,
    /// Whether it failed the correction, and is listed only as one of its class's best candidates.
    pub exploratory: bool,
}

/// The outcome of a search.
#[derive(Debug, Clone)]
pub struct Findings<T> {
    /// What was found, by ascending p-value.
    pub found: Vec<Finding<T>>,
    /// How many hypotheses the search could have reported.
    pub hypotheses: u64,
    /// Each class with no finding, and why.
    pub silent: Vec<(usize, Silence)>,
}

/// Why a class has no finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[expect(missing_docs, reason = "each count is the number of the class's songs that take part")]
pub enum Silence {
    /// It has fewer songs than a finding needs.
    TooFewSongs { songs: u32, needed: u32 },
    /// No song is known to lie outside it.
    NothingToCompare,
    /// Its candidates, if any, could be chance among so many hypotheses.
    NothingPasses { songs: u32 },
}

impl Silence {
    /// What keeps a class of `songs` out of a search over `total`, if anything.
    pub(super) fn before_testing(songs: u32, total: u32, needed: u32) -> Option<Self> {
        match songs {
            _ if songs < needed.max(1) => Some(Self::TooFewSongs { songs, needed: needed.max(1) }),
            _ if songs == total => Some(Self::NothingToCompare),
            _ => None,
        }
    }
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewSongs { songs, needed } => {
                write!(f, "it has {songs} of the {needed} songs that a finding needs")
            }
            Self::NothingToCompare => f.write_str("no song is known to lie outside it"),
            Self::NothingPasses { songs: 1 } => {
                f.write_str("one song is too few to tell anything from chance")
            }
            Self::NothingPasses { songs } => {
                write!(f, "with {songs} songs, no candidate can be told from chance")
            }
        }
    }
}

pub(super) struct Candidate<T> {
    pub(super) class: usize,
    pub(super) with: T,
    pub(super) table: Table,
    pub(super) p: Probability,
}

impl Settings {
    /// No candidate with a higher p-value can be reported, since q is never below p.
    pub(super) fn threshold(&self) -> Probability {
        if self.exploratory > 0 { Probability::ONE } else { Probability::new(self.alpha) }
    }
}

impl<T: Ord> Findings<T> {
    pub(super) fn select(mut candidates: Vec<Candidate<T>>, hypotheses: u64, settings: &Settings) -> Self {
        candidates.sort_unstable_by(|a, b| (a.p, a.class, &a.with).cmp(&(b.p, b.class, &b.with)));
        let q = benjamini_hochberg(
            &candidates.iter().map(|candidate| candidate.p).collect::<Vec<_>>(),
            hypotheses,
        );
        let alpha = Probability::new(settings.alpha);
        let mut places_left =
            vec![settings.exploratory; candidates.iter().map(|c| c.class + 1).max().unwrap_or(0)];
        let mut found = Vec::new();
        for (Candidate { class, with, table, p }, q) in candidates.into_iter().zip(q) {
            let exploratory = q > alpha;
            if exploratory && places_left[class] == 0 {
                continue;
            }
            places_left[class] = if exploratory { places_left[class] - 1 } else { 0 };
            found.push(Finding { class, with, table, p, q, exploratory });
        }
        Self { found, hypotheses, silent: Vec::new() }
    }

    /// Gives the reason for each of the classes that has no finding.
    pub(super) fn explained(self, class_count: usize, reason: impl Fn(usize) -> Silence) -> Self {
        let mut has_finding = vec![false; class_count];
        self.found
            .iter()
            .filter(|found| !found.exploratory)
            .for_each(|found| has_finding[found.class] = true);
        let silent =
            (0..class_count).filter(|&class| !has_finding[class]).map(|class| (class, reason(class)));
        Self { silent: silent.collect(), ..self }
    }
}

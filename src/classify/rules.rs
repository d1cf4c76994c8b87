//! Class association rules: a song that holds this pattern has, or does not have, this label.
//!
//! The rules are the miner's distinctive patterns. A song's label is the one whose best few matching rules
//! are the most confident, as in Yin and Han's CPAR (2003), with confidence shrunk towards the label's share.

use rayon::prelude::*;

use super::Song;
use super::task::{Scores, Task};
use crate::labels::{Class, Scheme};
use crate::mine::{self, Corpus, Direction, Settings};
use crate::music::{Matcher, Melody, Pattern, Viewpoint};
use crate::stats::Table;

const VIEWPOINTS: [Viewpoint; 3] = [Viewpoint::Interval, Viewpoint::Duration, Viewpoint::Degree];
const LONGEST: usize = 8;

/// How many of a label's matching rules count.
const BEST_RULES: usize = 5;

/// A pattern that goes with a class or avoids it. In the table, `a` is the class and `b` the pattern.
pub(super) struct Rule {
    pub class: usize,
    pub pattern: Pattern,
    pub table: Table,
}

/// Rules, ready to be matched.
pub(super) struct Rules {
    rules: Vec<Rule>,
    matcher: Matcher,
}

impl Rules {
    /// The rules whose patterns a melody holds, the most significant of each viewpoint first.
    pub fn matching(&self, melody: Option<&Melody>) -> impl Iterator<Item = &Rule> {
        melody.into_iter().flat_map(|melody| self.matcher.held_by(melody)).map(|rule| &self.rules[rule])
    }
}

/// Songs ready to be mined.
pub(super) struct Patterns<'a> {
    tunes: Vec<Option<&'a Melody>>,
    corpora: Vec<Corpus>,
}

impl<'a> Patterns<'a> {
    pub fn new(songs: &[Song<'a>]) -> Self {
        let tunes: Vec<_> = songs.iter().map(|song| song.melody).collect();
        Self {
            corpora: VIEWPOINTS.iter().map(|&viewpoint| Corpus::new(&tunes, &viewpoint.into())).collect(),
            tunes,
        }
    }

    /// The rules of a scheme with a q-value of at most `alpha`.
    pub fn rules(&self, scheme: &Scheme, direction: Direction, alpha: f64) -> Rules {
        // Runs of one viewpoint are no more than the notes times their length, so no budget is needed.
        let settings = Settings { alpha, max_length: Some(LONGEST), budget: u64::MAX, ..Settings::default() };
        let mined = self
            .corpora
            .par_iter()
            .flat_map_iter(|corpus| mine::patterns(corpus, scheme, direction, &settings));
        let found = mined.flat_map_iter(|findings| findings.found);
        let rules: Vec<_> =
            found.map(|found| Rule { class: found.class, pattern: found.with, table: found.table }).collect();
        Rules { matcher: Matcher::new(rules.iter().map(|rule| rule.pattern.clone()).collect()), rules }
    }

    /// For each outcome, the logarithm of the mean confidence of its best matching rules. Where there are too
    /// few, its share of the songs stands in.
    pub fn scores(&self, task: &Task<'_>) -> Scores {
        task.cross_fit(|fold| {
            let classes = vec![Class { path: String::new(), parents: Vec::new() }; task.sizes.len()];
            let scheme = Scheme::new(classes, (0..task.songs()).map(|song| task.labels(song, fold).into()));
            let rules = self.rules(&scheme, Direction::Over, 1.0);
            let priors = task.priors();
            move |song: usize, row: &mut [f32]| {
                let mut confidences: Vec<_> = priors.iter().map(|&prior| vec![prior; BEST_RULES]).collect();
                for Rule { class, table, .. } in rules.matching(self.tunes[song]) {
                    confidences[*class]
                        .push((table.both as f32 + 10.0 * priors[*class]) / (table.b as f32 + 10.0));
                }
                for (score, mut confidences) in row.iter_mut().zip(confidences) {
                    confidences.sort_by(|a, b| b.total_cmp(a));
                    *score = (confidences[..BEST_RULES].iter().sum::<f32>() / BEST_RULES as f32).ln();
                }
            }
        })
    }
}

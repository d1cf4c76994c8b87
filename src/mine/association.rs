//! Associations between the classes of two schemes, at every level of both.

use rayon::prelude::*;

use super::Settings;
use super::finding::{Candidate, Findings, Silence};
use crate::labels::Scheme;
use crate::stats::{Fisher, Table};

/// The pairs of a class of `a` and a class of `b` that meet more or less often than chance would have it.
///
/// Each pair counts as two hypotheses, since either deviation would have been reported.
pub fn associations(a: &Scheme, b: &Scheme, settings: &Settings) -> Findings<usize> {
    let songs = 0..a.song_count();
    let background = settings.background;
    let fisher = Fisher::up_to(songs.len());
    let threshold = settings.threshold();
    let test_class = |class: usize| {
        let answers: Vec<_> = a.are_in(class, background).collect();
        let mut members = b.tally(background);
        let mut settled = b.tally(background);
        members.count(songs.clone().filter(|&song| answers[song] == Some(true)));
        settled.count(songs.clone().filter(|&song| answers[song].is_some()));
        let mut tested = 0;
        let mut candidates = Vec::new();
        for with in 0..b.classes().len() {
            let table = Table {
                both: members.inside(with),
                a: members.settled(with),
                b: settled.inside(with),
                total: settled.settled(with),
            };
            if table.is_testable() {
                tested += 1;
                let p = fisher.p(table);
                candidates.extend((p <= threshold).then_some(Candidate { class, with, table, p }));
            }
        }
        (tested, candidates)
    };
    let (tested, candidates): (Vec<u64>, Vec<_>) =
        (0..a.classes().len()).into_par_iter().map(test_class).unzip();

    let mut sizes = a.tally(background);
    sizes.count(songs);
    let findings = Findings::select(
        candidates.into_iter().flatten().collect(),
        2 * tested.iter().sum::<u64>(),
        settings,
    );
    findings.explained(a.classes().len(), |class| {
        let songs = sizes.inside(class);
        Silence::before_testing(songs, sizes.settled(class), 1).unwrap_or(Silence::NothingPasses { songs })
    })
}

//! Random histories of edits to an archive's files and of commands, played against a model of what should be stored
//! and what should be public. The songs are synthetic.
//!
//! `FOLKGRAPH_HISTORIES` sets another number of histories, and `FOLKGRAPH_FIRST_SEED` where they begin.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod checks;
mod files;
mod model;
mod play;

const EVENTS: usize = 24;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

#[test]
fn no_history_leaks_or_loses_anything() {
    let first = setting("FOLKGRAPH_FIRST_SEED", 0);
    let seeds: Vec<_> = (first..first + setting("FOLKGRAPH_HISTORIES", 100)).collect();
    std::thread::scope(|scope| {
        for half in seeds.chunks(seeds.len().div_ceil(2)) {
            scope.spawn(move || half.iter().for_each(|&seed| play::History::new(seed).play(EVENTS)));
        }
    });
}

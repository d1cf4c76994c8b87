//! Enumerating every pattern that enough songs hold, depth first.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Settings;
use super::corpus::{Corpus, Symbol};

/// A search may also look at this many notes for each pattern of its budget.
const STEPS_PER_PATTERN: u64 = 100;

/// A search that would not end in reasonable time.
#[derive(Debug, thiserror::Error)]
#[error(
    "the search passed its budget of {budget} candidate patterns, or {STEPS_PER_PATTERN} steps for each; \
     set --max-length below {max_length} or --min-support above {min_support}, name fewer viewpoints, or \
     raise --budget"
)]
pub struct OverBudget {
    budget: u64,
    max_length: usize,
    min_support: u32,
}

/// Is shown each frequent pattern, after every one that the pattern starts with.
pub(super) trait Visitor: Send {
    /// What a pattern hands down to those that extend it.
    type State: Sync;

    fn visit(
        &mut self,
        pattern: &[Symbol],
        songs: impl Iterator<Item = usize>,
        parent: &Self::State,
    ) -> Self::State;
}

/// Shows the visitors every frequent pattern of the songs that take part, and counts the patterns.
pub(super) fn enumerate<V: Visitor>(
    corpus: &Corpus,
    takes_part: impl Fn(usize) -> bool,
    settings: &Settings,
    root: &V::State,
    new_visitor: impl Fn() -> V + Sync,
) -> Result<(Vec<V>, u64), OverBudget> {
    let search = Search {
        corpus,
        min_support: settings.min_support.max(1),
        max_length: settings.max_length.unwrap_or_else(|| corpus.language.usual_length()),
        budget: settings.budget,
        patterns: AtomicU64::new(0),
        steps: AtomicU64::new(0),
    };
    let starts =
        (0..corpus.events.len() as u32).filter(|&at| takes_part(corpus.events[at as usize].song as usize));
    let visitors = (Walker::new(&search).extensions(&starts.collect::<Vec<_>>())?.into_par_iter())
        .with_max_len(1)
        .map_init(
            || Walker::new(&search),
            |walker, extension| {
                let mut visitor = new_visitor();
                walker.descend(extension, &mut visitor, root).map(|()| visitor)
            },
        )
        .collect::<Result<_, _>>()?;
    Ok((visitors, search.patterns.into_inner()))
}

struct Search<'a> {
    corpus: &'a Corpus,
    min_support: u32,
    max_length: usize,
    budget: u64,
    patterns: AtomicU64,
    steps: AtomicU64,
}

impl Search<'_> {
    fn spend(&self, patterns: usize, steps: usize) -> Result<(), OverBudget> {
        let Self { budget, max_length, min_support, .. } = *self;
        let total = |counter: &AtomicU64, more: usize| counter.fetch_add(more as u64, Relaxed) + more as u64;
        if total(&self.patterns, patterns) > budget || total(&self.steps, steps) / STEPS_PER_PATTERN > budget
        {
            return Err(OverBudget { budget, max_length, min_support });
        }
        Ok(())
    }
}

/// A frequent pattern, by its last symbol and the event after each of its occurrences.
struct Extension {
    symbol: Symbol,
    next: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    occurrences: u32,
    songs: u32,
    last_song: u32,
    extension: Option<u32>,
}

struct Walker<'a> {
    search: &'a Search<'a>,
    pattern: Vec<Symbol>,
    counts: Vec<Count>,
    seen: Vec<Symbol>,
}

impl<'a> Walker<'a> {
    fn new(search: &'a Search<'a>) -> Self {
        let counts = vec![Count::default(); search.corpus.more_general.len()];
        Self { search, pattern: Vec::new(), counts, seen: Vec::new() }
    }

    fn descend<V: Visitor>(
        &mut self,
        extension: Extension,
        visitor: &mut V,
        parent: &V::State,
    ) -> Result<(), OverBudget> {
        self.pattern.push(extension.symbol);
        let mut last = None;
        let songs = extension.next.iter().map(|&at| self.search.corpus.events[at as usize].song as usize);
        let state =
            visitor.visit(&self.pattern, songs.filter(|&song| last.replace(song) != Some(song)), parent);
        if self.pattern.len() < self.search.max_length {
            let longer = self.extensions(&extension.next)?;
            drop(extension);
            longer.into_iter().try_for_each(|extension| self.descend(extension, visitor, &state))?;
        }
        self.pattern.pop();
        Ok(())
    }

    /// The symbols that enough songs match at these events, which are in ascending order.
    fn extensions(&mut self, at: &[u32]) -> Result<Vec<Extension>, OverBudget> {
        let Corpus { events, symbols, .. } = self.search.corpus;
        let mut steps = 0;
        for event in at.iter().map(|&at| events[at as usize]) {
            for &symbol in &symbols[event.kind as usize] {
                let count = &mut self.counts[symbol as usize];
                if count.occurrences == 0 {
                    self.seen.push(symbol);
                }
                count.songs += u32::from(count.occurrences == 0 || count.last_song != event.song);
                count.occurrences += 1;
                count.last_song = event.song;
                steps += 1;
            }
        }
        let mut extensions = Vec::new();
        for &symbol in &self.seen {
            let count = &mut self.counts[symbol as usize];
            if count.songs >= self.search.min_support {
                count.extension = Some(extensions.len() as u32);
                extensions.push(Extension { symbol, next: Vec::with_capacity(count.occurrences as usize) });
            }
        }
        if !extensions.is_empty() {
            for &at in at {
                let matched = &symbols[events[at as usize].kind as usize];
                for index in matched.iter().filter_map(|&symbol| self.counts[symbol as usize].extension) {
                    extensions[index as usize].next.push(at + 1);
                }
            }
        }
        self.seen.drain(..).for_each(|symbol| self.counts[symbol as usize] = Count::default());
        self.search.spend(extensions.len(), steps).map(|()| extensions)
    }
}

//! Songs as one string of numbered events, ready to be mined.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Language;
use crate::music::{Component, Pattern, Sequence, Value};

/// The number of a component.
pub(super) type Symbol = u32;

/// A note. Those with the same values are of one kind; kind 0 matches nothing, and ends each song.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub(super) kind: u32,
    pub(super) song: u32,
}

/// Songs seen through the viewpoints of a [`Language`].
pub struct Corpus {
    pub(super) language: Language,
    pub(super) events: Vec<Event>,
    /// Whether each song has the viewpoints. One that lacks any is on neither side of a test.
    pub(super) present: Vec<bool>,
    /// For each kind of event, the symbols that it matches.
    pub(super) symbols: Vec<Vec<Symbol>>,
    /// For each symbol, the others that subsume it.
    pub(super) more_general: Vec<Vec<Symbol>>,
    components: Vec<Component>,
}

impl Corpus {
    /// Derives the viewpoints of every song.
    pub fn new(songs: &[impl Sequence], language: &Language) -> Self {
        let viewpoints = language.viewpoints();
        let mut events = Vec::new();
        let mut present = Vec::new();
        let mut kinds = Numbering::default();
        let mut values: Vec<Option<Value>> = vec![None; viewpoints.len()];
        kinds.number(&values);
        // In batches, so that the values of a large archive need not all be held at once.
        for batch in songs.chunks(4096) {
            let derived: Vec<Vec<_>> = batch
                .par_iter()
                .map(|song| viewpoints.iter().map(|&viewpoint| song.values(viewpoint)).collect())
                .collect();
            for columns in derived {
                let song = present.len() as u32;
                present.push(columns.iter().all(|column| column.iter().any(Option::is_some)));
                if !present[song as usize] {
                    continue;
                }
                for at in 0..columns.iter().map(Vec::len).min().unwrap_or(0) {
                    values.iter_mut().zip(&columns).for_each(|(value, column)| *value = column[at]);
                    events.push(Event { kind: kinds.number(&values), song });
                }
                events.push(Event { kind: 0, song });
            }
        }

        let mut components = Numbering::default();
        let symbols: Vec<Vec<Symbol>> = (kinds.items.iter())
            .map(|values| {
                language.components(values).iter().map(|component| components.number(component)).collect()
            })
            .collect();
        let components = components.items;
        // Whatever subsumes a component matches the same notes, so it is among the symbols of any of them.
        let mut more_general = vec![Vec::new(); components.len()];
        for together in &symbols {
            for &symbol in together {
                let subsumes = |&other: &Symbol| {
                    other != symbol && components[other as usize].subsumes(&components[symbol as usize])
                };
                more_general[symbol as usize] = together.iter().copied().filter(subsumes).collect();
            }
        }
        Self { language: language.clone(), events, present, symbols, more_general, components }
    }

    /// The songs that have the viewpoints.
    pub fn songs(&self) -> impl Iterator<Item = usize> {
        (0..self.present.len()).filter(|&song| self.present[song])
    }

    pub(super) fn pattern(&self, symbols: &[Symbol]) -> Option<Pattern> {
        Pattern::new(symbols.iter().map(|&symbol| self.components[symbol as usize].clone()).collect())
    }
}

/// Numbers items in the order that they first come.
struct Numbering<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: &T) -> u32 {
        if let Some(&number) = self.numbers.get(item) {
            return number;
        }
        let number = self.items.len() as u32;
        self.items.push(item.clone());
        self.numbers.insert(item.clone(), number);
        number
    }
}

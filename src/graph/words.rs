//! Finding songs by their words.

use rayon::prelude::*;

use super::Graph;
use super::vocab::{dcterms, fg};
use crate::store::{Id, IdSet};
use crate::text::bare;

/// The most words of a search that count.
const MAX_WORDS: usize = 16;

impl Graph<'_> {
    /// The songs whose id, title or lyrics hold every one of some words; those by id and title come first.
    pub fn songs_with_words(&self, words: &str) -> Vec<Id> {
        let words: Vec<_> = words.split_whitespace().take(MAX_WORDS).map(bare).collect();
        let (mut unseen, mut found): (IdSet, Vec<Id>) = (self.instances(fg::SONG).collect(), Vec::new());
        for property in [dcterms::IDENTIFIER, dcterms::TITLE, fg::LYRICS] {
            let texts: Vec<_> = self.pairs(property).map(|(song, text)| (song, self.text(text))).collect();
            let has_all = |text: &str| {
                let text = bare(text);
                words.iter().all(|word| text.contains(word))
            };
            let matching: Vec<_> = texts.into_par_iter().filter(|(_, text)| has_all(text)).collect();
            for (song, _) in matching {
                if unseen.contains(song) {
                    unseen.remove(song);
                    found.push(song);
                }
            }
        }
        found
    }
}

//! Finding songs by their words.

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Graph;
use super::vocab::{dcterms, fg};
use crate::store::{Id, IdSet};

/// The most words of a search that count.
const MAX_WORDS: usize = 16;

/// Text as a searcher may type it: without case, accents or apostrophes.
fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase().replace('\'', "");
    }
    text.nfd().filter(|&c| !is_combining_mark(c) && !"'’ʼ".contains(c)).flat_map(char::to_lowercase).collect()
}

impl Graph<'_> {
    /// The songs whose id, title or lyrics hold every one of some words; those by id and title come first.
    pub fn songs_with_words(&self, words: &str) -> Vec<Id> {
        let words: Vec<_> = words.split_whitespace().take(MAX_WORDS).map(plain).collect();
        let (mut unseen, mut found): (IdSet, Vec<Id>) = (self.instances(fg::SONG).collect(), Vec::new());
        for property in [dcterms::IDENTIFIER, dcterms::TITLE, fg::LYRICS] {
            let texts: Vec<_> = self.pairs(property).map(|(song, text)| (song, self.text(text))).collect();
            let has_all = |text: String| words.iter().all(|word| text.contains(word));
            for song in texts
                .into_par_iter()
                .filter_map(|(song, text)| has_all(plain(text)).then_some(song))
                .collect::<Vec<_>>()
            {
                found.extend(unseen.contains(song).then_some(song));
                unseen.remove(song);
            }
        }
        found
    }
}

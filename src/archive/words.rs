//! Finding songs by their words.

use std::sync::LazyLock;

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
    /// What becomes of each Latin, Greek and Cyrillic letter. Working that out takes longer than the search.
    static COMMON: LazyLock<Vec<String>> =
        LazyLock::new(|| ('\0'..'\u{530}').map(|it| plain_letters(it).collect()).collect());
    if text.is_ascii() && !text.contains('\'') {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match COMMON.get(letter as usize) {
            Some(known) => plain.push_str(known),
            None => plain.extend(plain_letters(letter)),
        }
    }
    plain
}

fn plain_letters(letter: char) -> impl Iterator<Item = char> {
    letter.nfd().filter(|&c| !is_combining_mark(c) && !"'’ʼ".contains(c)).flat_map(char::to_lowercase)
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

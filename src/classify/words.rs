//! Titles and lyrics as evidence, in any script.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::Song;
use super::tokens::{Token, add_runs, token};
use crate::music::words::{of_title, plain};

/// Later lines of an epic add cost and little else.
const LINES_READ: usize = 200;

/// The plain words of a song.
pub(super) struct Text {
    title: String,
    lines: Vec<String>,
}

impl Text {
    pub fn of(song: &Song<'_>) -> Self {
        let lines = song.lyrics.lines().map(plain).filter(|line| !line.is_empty()).take(LINES_READ);
        Self { title: of_title(song.title), lines: lines.collect() }
    }

    /// The words of the title and lyrics. In a script without spaces, each character is one.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.all_lines().flat_map(|line| line.unicode_words())
    }

    fn all_lines(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.title).chain(&self.lines).filter(|line| !line.is_empty())
    }
}

/// One way to see the words of a song. Each has a model of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum View {
    /// Runs of letters in the title.
    Title,
    /// Runs of letters in the title and lyrics. Unlike words, they survive inflection and dialect.
    Letters,
    /// Words and pairs of words.
    Words,
    /// How long the lyrics and their lines are, and which lines come again.
    Verse,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Title, Self::Letters, Self::Words, Self::Verse];

    pub fn add_tokens(self, text: &Text, tokens: &mut Vec<Token>) {
        let mut add_letters = |line: &String| {
            let letters: Vec<_> = format!(" {line} ").chars().map(u64::from).collect();
            add_runs(&letters, 3, 5, tokens);
        };
        match self {
            Self::Title => add_letters(&text.title),
            Self::Letters => text.all_lines().for_each(add_letters),
            Self::Words => {
                let words: Vec<_> = text.words().map(|word| token(word.bytes().map(u64::from))).collect();
                add_runs(&words, 1, 2, tokens);
            }
            Self::Verse => add_verse(&text.lines, tokens),
        }
    }
}

fn add_verse(lines: &[String], tokens: &mut Vec<Token>) {
    let mut seen = FxHashSet::default();
    let shape =
        |line| token([u64::from(seen.insert(line)), (String::as_str(line).chars().count() / 3) as u64]);
    add_runs(&lines.iter().map(shape).collect::<Vec<_>>(), 1, 2, tokens);
    // Overlapping ranges, so that songs of like length share most of these tokens.
    let letters: usize = seen.iter().map(|line| line.chars().count()).sum();
    for (measure, size) in (0..).zip([lines.len(), letters]).filter(|&(_, size)| size > 0) {
        let step = (4.0 * (size as f32).log2()) as u64;
        tokens.extend((step..step + 6).map(|step| token([u64::MAX, measure, step])));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_is_a_word_in_a_script_without_spaces() {
        let text = Text::of(&Song { title: "茉莉花", ..Song::default() });
        assert_eq!(text.words().collect::<Vec<_>>(), ["茉", "莉", "花"]);
    }
}

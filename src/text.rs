//! When two texts are the same. Names, headers, searches and the words of songs are all compared through here.
//!
//! ```
//! use folkgraph::text::{bare, fold, words};
//!
//! assert_eq!(fold("  L’Été_GAI "), "l'été gai");
//! assert_eq!(bare("L’Été gai"), "lete gai");
//! assert_eq!(words("L’Été, gai!"), ["l", "été", "gai"]);
//! ```

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What stays of a text when differences of typing are set aside: letter case, spacing, the shape of an
/// apostrophe or dash, and how an accent is encoded. Accents themselves count.
///
/// Stored IRIs and digests are made from this, so it cannot change without a migration.
pub fn fold(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text.to_ascii_lowercase();
    }
    let plain = |c| match c {
        '’' | '‘' | 'ʼ' | '`' | '´' => Some('\''),
        '‐'..='―' => Some('-'),
        '_' => Some(' '),
        '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
        other => Some(other),
    };
    // Through upper case, so that ß meets SS and the two Greek sigmas meet.
    let lower = text.chars().filter_map(plain).collect::<String>().to_uppercase().to_lowercase();
    lower.nfc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A text as a searcher may type it: [folded](fold) letter by letter, and without accents or apostrophes.
pub fn bare(text: &str) -> String {
    /// What becomes of each Latin, Greek and Cyrillic letter. Working that out takes longer than a search.
    static COMMON: LazyLock<Vec<String>> = LazyLock::new(|| ('\0'..'\u{530}').map(bare_letter).collect());
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"'`_".contains(&byte)) {
        return text.to_ascii_lowercase();
    }
    let mut bare = String::with_capacity(text.len());
    for letter in text.chars() {
        match COMMON.get(letter as usize) {
            Some(known) => bare.push_str(known),
            // Scripts without case have nothing to fold.
            None if letter.is_alphabetic() && !letter.is_uppercase() && !letter.is_lowercase() => {
                bare.extend(letter.nfd().filter(|&c| !is_combining_mark(c)));
            }
            None => bare.push_str(&bare_letter(letter)),
        }
    }
    bare
}

fn bare_letter(letter: char) -> String {
    if letter.is_whitespace() || letter == '_' {
        return " ".into();
    }
    fold(letter.encode_utf8(&mut [0; 4])).nfd().filter(|&c| !is_combining_mark(c) && c != '\'').collect()
}

/// The words of a text, [folded](fold).
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text);
    let words = folded.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The first letter of a text in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

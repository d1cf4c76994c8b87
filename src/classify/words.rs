//! Titles and lyrics as evidence, in any script.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a text in lower case, one space apart. Whatever holds a digit is left out: verse numbers say
/// nothing, and a catalogue code is an id.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for token in text.split_whitespace().filter(|token| !token.contains(char::is_numeric)) {
        for letter in token.nfkc().flat_map(char::to_lowercase).chain([' ']) {
            if letter.is_alphabetic() || is_combining_mark(letter) {
                folded.push(letter);
            } else if !folded.is_empty() && !folded.ends_with(' ') {
                folded.push(' ');
            }
        }
    }
    folded.pop();
    folded
}

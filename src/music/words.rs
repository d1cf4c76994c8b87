//! Titles and lyrics reduced to plain words, in any script.

use crate::text;

const LETTERS_READ: usize = 4000;

/// The [words](text::words) of a text, one space apart. Whatever holds a digit is left out: verse numbers say
/// nothing, and a catalogue code is an id.
pub fn plain(text: &str) -> String {
    let pieces = text.split(|c: char| c.is_whitespace() || c == '_');
    let without_codes = pieces.filter(|piece| !piece.contains(char::is_numeric));
    let start: String =
        without_codes.flat_map(|piece| piece.chars().chain([' '])).take(LETTERS_READ).collect();
    text::words(&start).join(" ")
}

/// The plain words of a title, without a closing remark in brackets. That is where cataloguers put their
/// codes, and often the genre itself.
pub fn of_title(title: &str) -> String {
    let remark = title.rfind(['(', '[']).filter(|&at| at > 0 && title.trim_end().ends_with([')', ']']));
    plain(&title[..remark.unwrap_or(title.len())])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_case_and_punctuation_are_not_words() {
        assert_eq!(of_title("429. Грайте,  МУЗИКИ (ОР-В7-віват)"), "грайте музики");
        assert_eq!(of_title("Під небом (Романс) "), "під небом");
        assert_eq!(of_title("Cafe\u{301} P0123"), of_title("CAFÉ"));
    }
}

//! Text in ABC: comments, escapes, words under the notes, and chord names.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::read::lyrics::Verses;

/// Each accent's backslash sign, the ending of its entity name, and its combining character.
const ACCENTS: [(char, &str, char); 10] = [
    ('`', "grave", '\u{300}'),
    ('\'', "acute", '\u{301}'),
    ('^', "circ", '\u{302}'),
    ('~', "tilde", '\u{303}'),
    ('"', "uml", '\u{308}'),
    ('c', "cedil", '\u{327}'),
    (',', "ring", '\u{30a}'),
    ('u', "breve", '\u{306}'),
    ('v', "caron", '\u{30c}'),
    ('H', "dblac", '\u{30b}'),
];

/// Escapes that are not a letter and an accent.
const SIGNS: [(&str, char); 26] = [
    ("\\\\", '\\'),
    ("\\%", '%'),
    ("\\&", '&'),
    ("\\ss", 'ß'),
    ("\\ae", 'æ'),
    ("\\AE", 'Æ'),
    ("\\oe", 'œ'),
    ("\\OE", 'Œ'),
    ("\\aa", 'å'),
    ("\\AA", 'Å'),
    ("\\/o", 'ø'),
    ("\\/O", 'Ø'),
    ("\\,c", 'ç'),
    ("\\,C", 'Ç'),
    ("\\dh", 'ð'),
    ("\\th", 'þ'),
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&quot;", '"'),
    ("&copy;", '©'),
    ("&szlig;", 'ß'),
    ("&aelig;", 'æ'),
    ("&AElig;", 'Æ'),
    ("&oslash;", 'ø'),
    ("&Oslash;", 'Ø'),
];

/// What stands before the first `%` that is not escaped.
pub fn without_comment(line: &str) -> &str {
    let is_escaped = |at: usize| line[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    memchr::memchr_iter(b'%', line.as_bytes()).find(|&at| !is_escaped(at)).map_or(line, |at| &line[..at])
}

/// Text with escapes such as `\'e`, `\u00e9` and `&eacute;` resolved.
pub fn unescape(mut text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'\\', b'&', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut plain = String::new();
    while let Some(at) = text.find(['\\', '&']) {
        plain.push_str(&text[..at]);
        let (letter, length) = escape(&text[at..]).unwrap_or((char::from(text.as_bytes()[at]), 1));
        plain.push(letter);
        text = &text[at + length..];
    }
    (plain + text).into()
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    if let Some((name, sign)) = SIGNS.iter().find(|(name, _)| text.starts_with(name)) {
        return Some((*sign, name.len()));
    }
    let code = |prefix, length| u32::from_str_radix(text.strip_prefix(prefix)?.get(..length)?, 16).ok();
    if let Some((code, length)) = code("\\U", 8).zip(Some(10)).or(code("\\u", 4).zip(Some(6))) {
        return char::from_u32(code).zip(Some(length));
    }
    let (first, second) = (char::from(*text.as_bytes().get(1)?), char::from(*text.as_bytes().get(2)?));
    let (letter, accent, length) =
        ACCENTS.iter().find_map(|&(sign, name, accent)| match text.starts_with('&') {
            true => {
                text.get(2..)?.strip_prefix(name)?.starts_with(';').then_some((first, accent, name.len() + 3))
            }
            false => (first == sign).then_some((second, accent, 3)),
        })?;
    [letter, accent].into_iter().nfc().next().filter(|_| letter.is_ascii_alphabetic()).zip(Some(length))
}

/// Adds the syllables of a `w:` line to a verse.
pub fn sing(line: &str, verse: &str, verses: &mut Verses) {
    let line = unescape(line.trim_end_matches('\\')).replace("\\-", "‐").replace('~', "\u{a0}");
    for piece in line.split([' ', '\t', '*', '|']) {
        let mut word = piece.replace('_', "");
        if word.chars().all(|c| c == '-') {
            verses.join_next(verse, !word.is_empty());
            continue;
        }
        let (starts, ends) = (word.starts_with('-'), word.ends_with('-'));
        word.retain(|c| c != '-');
        verses.join_next(verse, starts);
        verses.push(verse, &word.replace('‐', "-"), ends);
    }
}

/// Whether text in quotes names a chord, rather than being a fingering or a remark.
pub fn is_chord(text: &str) -> bool {
    const QUALITIES: [&str; 7] = ["maj", "min", "dim", "aug", "sus", "add", "Maj"];
    if let [b'A'..=b'G'] | [b'A'..=b'G', b'm' | b'7'] = text.as_bytes() {
        return true;
    }
    let name = text.trim_start_matches('(').split(['/', '(', ';']).next().unwrap_or_default().trim_end();
    let Some(mut rest) = name.strip_prefix(|c| matches!(c, 'A'..='G')) else { return text == "N.C." };
    while let Some(shorter) = QUALITIES
        .iter()
        .find_map(|quality| rest.strip_prefix(quality))
        .or_else(|| rest.strip_prefix(|c: char| c.is_ascii_digit() || "#b♯♭=mMado+-°ø)".contains(c)))
    {
        rest = shorter;
    }
    rest.is_empty()
}

/// Whether a line in the body is a remark that has lost its field name. Most letters are legal in music.
pub fn is_prose(line: &str) -> bool {
    if line.bytes().any(|byte| matches!(byte, b'|' | b'"' | b'!' | b'[' | b'+')) {
        return false;
    }
    let others = line.chars().filter(|&c| c.is_alphabetic() && !"ABCDEFGabcdefgzxuvHT".contains(c)).count();
    others >= 3 && others * 3 >= line.chars().filter(|c| c.is_alphabetic()).count()
}

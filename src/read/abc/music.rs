//! A line of ABC music code, symbol by symbol.

use super::cursor::Cursor;
use super::tune::Reader;
use super::voice::Written;
use super::{bar_line, fields, text};

use crate::read::score::notation::CHORD_NOTES;
use crate::read::{Error, limits};

impl<'a> Reader<'a> {
    pub(super) fn music(&mut self, line: &'a str) -> Result<(), Error> {
        let mut cursor = Cursor { rest: line };
        while !cursor.rest.is_empty() && !cursor.rest.starts_with('%') {
            self.symbol(&mut cursor)?;
        }
        Ok(())
    }

    fn symbol(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Error> {
        let reach = self.reach;
        match *cursor.rest.as_bytes() {
            [b'A'..=b'G' | b'a'..=b'g' | b'^' | b'_' | b'=', ..] => {
                if let Some(note) = self.note(cursor) {
                    self.voice().sound(&[note], (1, 1), reach)?;
                }
            }
            [b'|' | b':', ..] | [b'[', b'|' | b'0'..=b'9', ..] => bar_line::read(cursor, self.voice())?,
            [b'[', name, b':', ..] if name.is_ascii_alphabetic() => {
                let field = cursor
                    .enclosed(b']')
                    .ok_or_else(|| Error::malformed("a field in brackets lacks its ]"))?;
                self.field(name.into(), field[2..].trim())?;
            }
            [b'[', ..] => {
                cursor.next();
                self.chord(cursor)?;
            }
            [b' ', ..] => _ = cursor.next(),
            [b'"', ..] => self.quoted(cursor),
            [b'!' | b'+', ..] => self.delimited(cursor)?,
            [b'{', ..] => {
                if cursor.enclosed(b'}').is_none() {
                    self.warn("a { of grace notes is never closed, so they were read as notes");
                }
            }
            [b'(', b'1'..=b'9', ..] => {
                cursor.next();
                let p = cursor.number().unwrap_or(3);
                let mut term = || if cursor.eat(b':') { cursor.number().filter(|&n| n > 0) } else { None };
                let (q, r) = (term(), term());
                self.voice().tuplet(p, q, r);
            }
            [sign @ (b'>' | b'<'), ..] => {
                let count = cursor.take_while(|byte| byte == sign).len();
                if !self.voice().break_rhythm(count, sign == b'>')? {
                    self.warn("a broken rhythm has no note before it in the bar");
                }
            }
            _ => self.single(cursor)?,
        }
        Ok(())
    }

    /// The symbols of one character.
    fn single(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Error> {
        let reach = self.reach;
        match cursor.next().unwrap_or(' ') {
            '\t' | '(' | ')' | '`' | '\\' | '$' | '.' | '\u{a0}' => {}
            '-' => self.voice().tie(),
            'z' | 'x' => self.voice().sound(&[], cursor.length(), reach)?,
            'Z' | 'X' => self.voice().rest_bars(cursor.number().unwrap_or(1))?,
            'y' => _ = cursor.length(),
            '&' => self.voice().overlay(),
            symbol @ ('H'..='W' | 'h'..='w' | '~') => {
                let usual = [(b'H', "fermata"), (b'S', "segno"), (b'O', "coda")];
                let meaning =
                    self.symbols.iter().chain(&usual).find(|(known, _)| char::from(*known) == symbol);
                if let Some(&(_, meaning)) = meaning {
                    self.decoration(meaning);
                }
            }
            // The standard reserves these, and asks that they be passed over.
            '#' | '*' | ';' | '?' | '@' => {}
            other => self.warn(format_args!("`{other}` means nothing here, and was left out")),
        }
        Ok(())
    }

    fn note(&mut self, cursor: &mut Cursor) -> Option<Written> {
        let signs = cursor.take_while(|byte| matches!(byte, b'^' | b'_' | b'='));
        let mut accidental = fields::accidental(signs.as_bytes());
        if accidental.is_some() && cursor.length() != (1, 1) {
            self.warn("a microtone was read as the natural note");
            accidental = Some(0);
        }
        // Typists put a slur or an ornament between an accidental and its note.
        cursor.take_while(|byte| matches!(byte, b'(' | b'~' | b'.'));
        let Some(letter) = cursor.peek().filter(|byte| matches!(byte, b'A'..=b'G' | b'a'..=b'g')) else {
            self.warn(format_args!("the accidental `{signs}` has no note, and was left out"));
            return None;
        };
        cursor.next();
        let shift =
            |marks: &str| marks.bytes().take(99).map(|mark| if mark == b',' { -1 } else { 1 }).sum::<i32>();
        let mut octave = 4 + i32::from(letter.is_ascii_lowercase());
        octave += shift(cursor.take_while(|byte| byte == b',' || byte == b'\''));
        let length = cursor.length();
        octave += shift(cursor.take_while(|byte| byte == b',' || byte == b'\''));
        Some(Written {
            accidental,
            letter: letter.to_ascii_uppercase(),
            octave,
            length,
            tied: cursor.eat(b'-'),
        })
    }

    /// The notes of a chord, up to and with its closing bracket and length.
    fn chord(&mut self, cursor: &mut Cursor) -> Result<(), Error> {
        let mut notes = Vec::new();
        while let Some(next) = cursor.peek().filter(|next| !b"]|:[%".contains(next)) {
            match next {
                b'A'..=b'G' | b'a'..=b'g' | b'^' | b'_' | b'=' => notes.extend(self.note(cursor)),
                b'"' => self.quoted(cursor),
                b'!' => _ = cursor.enclosed(b'!'),
                b'{' => _ = cursor.enclosed(b'}'),
                _ => _ = cursor.next(),
            }
            limits::check(notes.len(), CHORD_NOTES, "notes in a chord")?;
        }
        let reach = self.reach;
        if cursor.eat(b']') {
            let length = cursor.length();
            return if notes.is_empty() { Ok(()) } else { self.voice().sound(&notes, length, reach) };
        }
        self.warn("a [ is never closed, so its notes were read one after another");
        notes.chunks(1).try_for_each(|note| self.voice().sound(note, (1, 1), reach))
    }

    /// A chord symbol or an annotation.
    fn quoted(&mut self, cursor: &mut Cursor) {
        let Some(mut inside) = cursor.enclosed(b'"') else {
            self.warn("a quotation mark is never closed");
            cursor.rest = cursor.rest.trim_start_matches(|c| c != ' ' && c != '|');
            return;
        };
        // `\"` is an umlaut, or a quotation mark inside the text.
        while inside.ends_with('\\') {
            let Some((more, rest)) = cursor.rest.split_once('"') else { break };
            (inside, cursor.rest) = (more, rest);
        }
        let voice = self.voice();
        let inside = inside.trim_ascii();
        if text::is_chord(inside) {
            voice.part.harmonise(voice.now, inside.to_owned());
        } else {
            voice.waiting.direct(inside);
        }
    }

    /// `!trill!` or `+trill+`. In old files a lone `!` breaks the line, and `+CEG+` is a chord.
    fn delimited(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Error> {
        let sign = cursor.rest.as_bytes()[0];
        let after_sign = &cursor.rest[1..];
        let inside = cursor.enclosed(sign).filter(|inside| !inside.contains('|') && !inside.starts_with(' '));
        let Some(inside) = inside else {
            cursor.rest = after_sign;
            return Ok(());
        };
        let is_notes = inside.bytes().all(|byte| b"ABCDEFGabcdefg^_=,'/0123456789 ".contains(&byte));
        if sign == b'+' && is_notes && !inside.bytes().all(|byte| byte == b'f') {
            return self.chord(&mut Cursor { rest: &format!("{inside}]") });
        }
        self.decoration(inside);
        Ok(())
    }

    fn decoration(&mut self, name: &str) {
        let voice = self.voice();
        match name {
            "fermata" | "invertedfermata" | "breath" | "shortphrase" | "mediumphrase" | "longphrase" => {
                voice.pause = true
            }
            _ => voice.has_signed_jump |= voice.waiting.direct(name) && voice.waiting.jump.is_some(),
        }
    }
}

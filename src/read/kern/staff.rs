//! The tokens of one `**kern` spine and of those split from it.

use crate::music::{Key, Metre, Mode, Quarters};
use crate::read::Error;
use crate::read::score::notation::{self, after, bounded};
use crate::read::score::{Head, Marks, Part, Score};

#[derive(Default)]
pub struct Staff<'a> {
    pub part: Part,
    metre: Option<Metre>,
    key: Option<Key>,
    /// The sections, with their first bars.
    labels: Vec<(&'a str, usize)>,
    /// The expansion list, such as `A,A,B`.
    list: Option<&'a str>,
}

impl<'a> Staff<'a> {
    pub fn new(number: usize) -> Self {
        Self { part: Part { number, ..Part::default() }, ..Self::default() }
    }

    /// Reads a bar line or an interpretation, and says whether a new bar starts there.
    pub fn sign(&mut self, token: &'a str, score: &mut Score) -> Result<bool, Error> {
        if token.starts_with('=') {
            self.bar_line(token)?;
            return Ok(true);
        }
        let token = &token[1..];
        let inside = |opening| token.strip_prefix(opening)?.strip_suffix(']');
        if let Some(list) = inside(">[") {
            self.list = Some(list);
        } else if let Some(list) = inside("[").filter(|list| list.contains(',')) {
            score.warn(format!("*{token} was read as the expansion list *>{token}"));
            self.list = Some(list);
        } else if let Some(label) = token.strip_prefix('>').filter(|label| !label.contains('[')) {
            self.part.close()?;
            self.labels.push((label.trim(), self.part.measures.len()));
            return Ok(true);
        } else if let Some(signature) = inside("k[") {
            let fifths = signature.matches('#').take(99).count() as i32
                - signature.matches('-').take(99).count() as i32;
            self.key = self.key.filter(|key| i32::from(key.fifths) == fifths).or(notation::key(fifths, None));
        } else {
            self.interpretation(token);
        }
        Ok(false)
    }

    fn interpretation(&mut self, token: &str) {
        match *token.as_bytes() {
            [b'M', b'M', ..] => {}
            [b'M', ..] => {
                self.metre = token[1..].split_once('/').and_then(|(beats, unit)| notation::metre(beats, unit))
            }
            _ if matches!(token, "ICidio" | "ICperc" | "clefX") => self.part.percussion = true,
            _ if token == "ICvox" || token == "Ivox" => self.name("voice"),
            [b'I', b'"', ..] => self.name(&token[2..]),
            [b'I', b'a'..=b'z', ..] => self.name(&token[1..]),
            [b'A'..=b'G' | b'a'..=b'g', ..] => self.key = stated_key(token).or(self.key),
            _ => {}
        }
    }

    fn name(&mut self, name: &str) {
        self.part.names.truncate(4);
        self.part.names.insert(0, name.to_owned());
    }

    fn bar_line(&mut self, token: &str) -> Result<(), Error> {
        if token.contains(":|") || token.contains(":!") {
            self.part.open.marks.repeat_times = 2;
        }
        if token.contains(';') {
            self.part.end_phrase();
        }
        self.part.close()?;
        self.part.open.marks.repeat_start |= token.contains("|:") || token.contains("!:");
        Ok(())
    }

    /// Reads a note, chord or rest that starts at `now`, and returns the time at which the next starts.
    pub fn sound(
        &mut self,
        token: &str,
        voice: u16,
        now: Quarters,
        score: &mut Score,
    ) -> Result<Quarters, Error> {
        let mut first = None;
        for note in token.split(' ').filter(|note| !note.is_empty() && !note.contains(['q', 'Q'])) {
            let Some(length) = length(note)?.or(first) else {
                score.warn(format!("`{note}` has no duration, and was left out"));
                continue;
            };
            first.get_or_insert(length);
            if let Some((letter, octave)) = letter_and_octave(note).filter(|_| !note.contains('r')) {
                let signs = |sign| note.bytes().filter(|&byte| byte == sign).take(9).count() as i32;
                let pitch = notation::pitch(letter, signs(b'#') - signs(b'-'), octave)?;
                let (tied, ends_tie) = (note.contains(['[', '_']), note.contains([']', '_']));
                self.part.push(Head { tied, ends_tie, ..Head::new(now, length, pitch, voice) })?;
            }
        }
        if token.contains(['}', ';', ',']) {
            self.part.end_phrase();
        }
        let next = after(now, first.unwrap_or_default())?;
        self.part.fill(next, self.metre, self.key);
        Ok(next)
    }

    /// The part. An expansion list spells out every repeat, so the signs then count for nothing.
    pub fn finish(mut self, score: &mut Score) -> Result<Part, Error> {
        self.part.close()?;
        if let Some(list) = self.list {
            match self.part.follow(&list.split(',').map(str::trim).collect::<Vec<_>>(), &self.labels) {
                Ok(()) => self.part.measures.iter_mut().for_each(|measure| measure.marks = Marks::default()),
                Err(name) => score.warn(format!("there is no section {name}, so [{list}] was not followed")),
            }
        }
        Ok(self.part)
    }
}

/// A key such as `G:`, `f#:` (minor) or `d:dor`.
fn stated_key(token: &str) -> Option<Key> {
    let (tonic, mode) = token.split_once(':')?;
    let letter = tonic.chars().next()?;
    let alteration = [("", 0), ("#", 1), ("-", -1)].into_iter().find(|(sign, _)| *sign == &tonic[1..])?.1;
    let by_case = if letter.is_ascii_lowercase() { Mode::Minor } else { Mode::Major };
    notation::key_on(letter, alteration, notation::mode(mode).unwrap_or(by_case))
}

/// A length such as `4.`, `12`, `3%2` (two thirds of a whole note) or `0` (a breve).
fn length(note: &str) -> Result<Option<Quarters>, Error> {
    let Some(start) = note.find(|c: char| c.is_ascii_digit()) else { return Ok(None) };
    let number = note[start..].split(|c: char| !c.is_ascii_digit() && c != '%').next().unwrap_or_default();
    let (parts, wholes) = number.split_once('%').unwrap_or((number, "1"));
    let plain = match parts.parse::<u32>().ok().zip(wholes.parse::<u32>().ok()) {
        Some((0, _)) => Some(Quarters::whole(4 << parts.len().min(30))),
        Some((parts, wholes)) => Quarters::new(4 * i64::from(wholes), parts.into()),
        None => return Err(Error::malformed(format!("`{number}` is not a duration"))),
    };
    notation::dotted(bounded(plain)?, note.bytes().filter(|&byte| byte == b'.').count()).map(Some)
}

/// `c` is middle C, `cc` an octave higher and `C` an octave lower.
fn letter_and_octave(note: &str) -> Option<(char, i32)> {
    let start = note.find(|c| matches!(c, 'a'..='g' | 'A'..='G'))?;
    let letter = note.as_bytes()[start];
    let count = note[start..].bytes().take(20).take_while(|&byte| byte == letter).count() as i32;
    Some((letter.into(), if letter.is_ascii_lowercase() { 3 + count } else { 4 - count }))
}

//! The values of the fields that change how notes are read.

use crate::music::{Key, Metre, Mode, Quarters};
use crate::read::score::notation;
use crate::read::{Error, limits};

/// The name and value of a field line. `A:|` is a note and a repeat sign.
pub fn split(line: &str) -> Option<(char, &str)> {
    match *line.as_bytes() {
        [b'A'..=b'G' | b'a'..=b'g' | b'z', b':', b'|' | b':', ..] => None,
        [name @ (b'A'..=b'Z' | b'a'..=b'z' | b'+'), b':', ..] => Some((name.into(), &line[2..])),
        _ => None,
    }
}

/// What the fields so far say about the notes of a voice.
#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub metre: Option<Metre>,
    /// The unit note length, once it is known.
    pub unit: Option<Quarters>,
    pub key: Option<Key>,
    /// The alteration of each letter from A to G.
    pub signature: [i32; 7],
    /// Whether the key was written with the word "major", rather than as a bare letter.
    pub major_is_stated: bool,
    pub percussion: bool,
    transpose: i32,
    octave: i32,
    clef_octave: i32,
}

impl Settings {
    /// The semitones from a written to a sounding pitch.
    pub fn transposition(&self) -> i32 {
        self.transpose + 12 * (self.octave + self.clef_octave)
    }

    /// The unit note length, which without `L:` depends on the metre.
    pub fn unit_or_default(&self) -> Quarters {
        let is_short = self.metre.is_some_and(|metre| metre.bar_length() < Quarters::whole(3));
        self.unit.or(Quarters::new(1, if is_short { 4 } else { 2 })).unwrap_or_default()
    }

    /// Reads `L:`.
    pub fn set_unit(&mut self, value: &str) -> Result<(), Error> {
        let whole = value.replace(' ', "").parse::<Quarters>().ok().filter(|&whole| whole > Quarters::ZERO);
        let whole =
            whole.ok_or_else(|| Error::malformed(format!("`L:{value}` is not a length, such as 1/8")))?;
        self.unit = Some(notation::scaled(whole, 4, 1)?);
        Ok(())
    }

    /// Reads `M:`, and says whether it was understood.
    pub fn set_metre(&mut self, value: &str) -> bool {
        self.metre = match value {
            "C" | "c" => notation::metre("4", "4"),
            "C|" | "c|" => notation::metre("2", "2"),
            _ => value.split_once('/').and_then(|(beats, rest)| {
                notation::metre(beats, rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?)
            }),
        };
        self.metre.is_some() || value.is_empty() || value.eq_ignore_ascii_case("none")
    }

    /// Reads `K:`, and returns the first word that was not understood.
    pub fn set_key<'v>(&mut self, value: &'v str) -> Result<Option<&'v str>, Error> {
        let rest = self.tonic_and_mode(value).unwrap_or(value);
        let mut unknown = None;
        for word in rest.split_whitespace() {
            if word == "exp" {
                self.signature = [0; 7];
            } else if !self.set_accidentals(word) && !self.set_property(word) {
                unknown.get_or_insert(word);
            }
        }
        if unknown.is_some_and(|word| value.starts_with(word)) {
            return Err(Error::malformed(format!("`K:{value}` is not a key, such as G, Bb or Ador")));
        }
        Ok(unknown)
    }

    /// Reads the start of a `K:` field, if it names a key, and returns the rest.
    fn tonic_and_mode<'v>(&mut self, value: &'v str) -> Option<&'v str> {
        let (first, after_first) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
        let (key, rest) = match first {
            "" | "none" | "None" => (None, after_first),
            // Highland pipes have F and C sharp whether or not the signature is drawn.
            "HP" | "Hp" => (notation::key_on('A', 0, Mode::Mixolydian), after_first),
            // German names, which the Essen collection has.
            "H" => (notation::key_on('B', 0, Mode::Major), after_first),
            "Es" | "As" | "Des" => (notation::key_on(first.chars().next()?, -1, Mode::Major), after_first),
            _ if self.set_property(first) => return None,
            _ => {
                let letter = value.chars().next().filter(|c| matches!(c, 'A'..='G' | 'a'..='g'))?;
                let sharp = value[1..].strip_prefix(['#', '♯']).map(|rest| (1, rest));
                let flat = value[1..].strip_prefix(['b', '♭']).map(|rest| (-1, rest));
                let (alteration, rest) = sharp.or(flat).unwrap_or((0, &value[1..]));
                let after = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_alphabetic());
                let word = rest[..rest.len() - after.len()].trim_start();
                let is_minor = word.eq_ignore_ascii_case("m") && !after.starts_with('=')
                    || word == "m" && !rest.starts_with(' ');
                let mode = if is_minor { Some(Mode::Minor) } else { notation::mode(word) };
                self.major_is_stated |= mode == Some(Mode::Major);
                let key = notation::key_on(letter, alteration, mode.unwrap_or(Mode::Major))?;
                (Some(key), if mode.is_some() { after } else { rest })
            }
        };
        let fifths = key.map_or(0, |key| key.fifths.into());
        self.signature =
            ['A', 'B', 'C', 'D', 'E', 'F', 'G'].map(|letter| notation::signature_alteration(fifths, letter));
        self.key = key;
        Some(rest)
    }

    /// Reads additions to a key signature, such as `^f_b`.
    fn set_accidentals(&mut self, word: &str) -> bool {
        word.split_inclusive(|c: char| c.is_ascii_alphabetic()).all(|item| {
            let Some((&letter, signs)) = item.as_bytes().split_last() else { return false };
            let slot = self.signature.get_mut(usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a')));
            slot.zip(accidental(signs)).map(|(slot, alteration)| *slot = alteration).is_some()
        })
    }

    /// Reads a clef or transposition of `K:` or `V:`, and says whether `word` was a property at all.
    pub fn set_property(&mut self, word: &str) -> bool {
        let number = |value: &str| value.parse::<i8>().map_or(0, i32::from);
        match word.split_once('=').unwrap_or(("", word)) {
            ("transpose" | "t", value) => self.transpose = number(value),
            ("octave", value) => self.octave = number(value),
            (name @ ("clef" | ""), clef) => {
                let names = ["treble", "alto", "tenor", "bass", "baritone", "soprano", "mezzo", "perc"];
                if name.is_empty() && !names.iter().any(|name| clef.starts_with(name)) {
                    return false;
                }
                self.clef_octave = i32::from(clef.ends_with("+8")) - i32::from(clef.ends_with("-8"));
                self.percussion = clef.starts_with("perc");
            }
            (name, _) => return ["middle", "m", "stafflines", "staffscale", "style", "cue"].contains(&name),
        }
        true
    }
}

/// The alteration that signs such as `^^` give.
pub fn accidental(signs: &[u8]) -> Option<i32> {
    Some(match signs {
        b"=" => 0,
        b"^" | b"=^" => 1,
        b"^^" => 2,
        b"_" | b"=_" => -1,
        b"__" => -2,
        _ => return None,
    })
}

/// The parts that a header's `P:` field, such as `A(BC)2`, plays; none if it is a remark.
pub fn part_order(value: &str) -> Result<Option<Vec<&str>>, Error> {
    let mut order = Vec::new();
    let mut opened = Vec::new();
    let mut last = 0;
    let mut rest = value;
    while let Some(sign) = rest.bytes().next() {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        match sign {
            b'A'..=b'Z' => {
                last = order.len();
                order.push(&rest[..1]);
            }
            b'(' => opened.push(order.len()),
            b')' if !opened.is_empty() => last = opened.pop().unwrap_or(0),
            b'0'..=b'9' if last < order.len() => {
                let end = order.len();
                for _ in 1..rest[..digits].parse().unwrap_or(u32::MAX) {
                    order.extend_from_within(last..end);
                    limits::check(order.len(), limits::BARS, "parts in a playing order")?;
                }
            }
            b'.' | b' ' => {}
            _ => return Ok(None),
        }
        limits::check(opened.len(), limits::NESTING, "levels of brackets")?;
        rest = &rest[digits.max(1)..];
    }
    Ok(Some(order).filter(|order| !order.is_empty()))
}

//! The lossless text form of a melody: `G4:1 C5:3/2, r:1/2 67:2 | M3/4 K-1:minor 1 3 1`.
//!
//! Before the `|` stand the notes and rests with their lengths; a comma ends a phrase. After it stand the
//! lengths of the bars, each preceded by any change of metre or key (`M-` and `K-` for none).

use std::fmt;
use std::str::FromStr;

use super::{Bar, Key, Melody, Metre, Mode, Note, Quarters, SyntaxError};

impl fmt::Display for Melody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut now = Quarters::ZERO;
        for note in self.notes() {
            if note.onset != now {
                write!(f, "r:{} ", note.onset - now)?;
            }
            write!(f, "{}:{}{} ", note.pitch, note.duration, if note.ends_phrase { "," } else { "" })?;
            now = note.end();
        }
        if self.end() != now {
            write!(f, "r:{} ", self.end() - now)?;
        }
        f.write_str("|")?;
        let mut metre = None;
        let mut key = None;
        for (index, bar) in self.bars().iter().enumerate() {
            match bar.metre {
                same if same == metre => {}
                Some(Metre { beats, unit }) => write!(f, " M{beats}/{unit}")?,
                None => f.write_str(" M-")?,
            }
            match bar.key {
                same if same == key => {}
                Some(Key { fifths, mode: Some(mode) }) => write!(f, " K{fifths}:{}", mode.name())?,
                Some(Key { fifths, mode: None }) => write!(f, " K{fifths}")?,
                None => f.write_str(" K-")?,
            }
            (metre, key) = (bar.metre, bar.key);
            write!(f, " {}", self.bar_length(index))?;
        }
        Ok(())
    }
}

impl FromStr for Melody {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (notes, bars) = text.split_once('|').unwrap_or((text, ""));
        let (notes, end) = parse_notes(notes)?;
        Melody::new(notes, parse_bars(bars)?, end).ok_or_else(|| {
            SyntaxError::new(text, "a melody: it needs a note, lengths above zero and bars that fit")
        })
    }
}

fn parse_notes(text: &str) -> Result<(Vec<Note>, Quarters), SyntaxError> {
    let mut notes = Vec::new();
    let mut now = Quarters::ZERO;
    for token in text.split_ascii_whitespace() {
        let (pitch, length) = token
            .trim_end_matches(',')
            .split_once(':')
            .ok_or_else(|| SyntaxError::new(token, "a note, such as F#4:1/2"))?;
        let onset = now;
        let duration = advance(&mut now, length)?;
        if pitch != "r" {
            notes.push(Note { onset, duration, pitch: pitch.parse()?, ends_phrase: token.ends_with(',') });
        }
    }
    Ok((notes, now))
}

fn parse_bars(text: &str) -> Result<Vec<Bar>, SyntaxError> {
    let mut bars = Vec::new();
    let mut bar = Bar { onset: Quarters::ZERO, metre: None, key: None };
    for token in text.split_ascii_whitespace() {
        let bad = || SyntaxError::new(token, "a metre or key, such as M6/8 or K-1:minor");
        match token.split_at_checked(1) {
            Some(("M", "-")) => bar.metre = None,
            Some(("K", "-")) => bar.key = None,
            Some(("M", metre)) => bar.metre = Some(parse_metre(metre).ok_or_else(bad)?),
            Some(("K", key)) => bar.key = Some(parse_key(key).ok_or_else(bad)?),
            _ => {
                bars.push(bar);
                advance(&mut bar.onset, token)?;
            }
        }
    }
    Ok(bars)
}

/// Moves the clock on by a length, which it returns.
fn advance(now: &mut Quarters, length: &str) -> Result<Quarters, SyntaxError> {
    let bad = || SyntaxError::new(length, "a length that a melody can hold");
    let (numerator, denominator) = length.split_once('/').unwrap_or((length, "1"));
    let length = numerator.parse().ok().zip(denominator.parse().ok());
    let length = length.filter(|&(top, _)| top > 0).and_then(|(top, bottom)| Quarters::new(top, bottom));
    *now =
        length.and_then(|length| now.checked_add(length)).filter(|now| now.is_bounded()).ok_or_else(bad)?;
    length.ok_or_else(bad)
}

fn parse_metre(text: &str) -> Option<Metre> {
    let (beats, unit) = text.split_once('/')?;
    Some(Metre { beats: beats.parse().ok()?, unit: unit.parse().ok()? })
}

fn parse_key(text: &str) -> Option<Key> {
    let Some((fifths, name)) = text.split_once(':') else {
        return Some(Key { fifths: text.parse().ok()?, mode: None });
    };
    Some(Key { fifths: fifths.parse().ok()?, mode: Some(Mode::ALL.into_iter().find(|m| m.name() == name)?) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_melody_convert_without_loss() {
        for text in ["r:1 Cb4:1/3, 67:2/3 F##5:3 r:1 | M3/4 K-1:minor 1 K2 3 M- K- 2", "60:1 |"] {
            assert_eq!(text.parse::<Melody>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn impossible_melodies_are_refused() {
        for text in ["", "r:1 |", "C4:0", "C4:-1", "H4:1", "C4:1 | 1 1", "C4:1 | M3/0 1", "C4:1/0", "128:1"] {
            assert!(text.parse::<Melody>().is_err(), "{text}");
        }
    }
}

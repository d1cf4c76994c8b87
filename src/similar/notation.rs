//! Queries as people type them: `+2 +2 -4`, `UUD`, `rhythm: 1 1/2 1/2` or `GAB c2`.
//!
//! A leading `^` ties the match to the start of a song, and a closing `~2` allows two errors.

use super::{Query, QueryError};
use crate::music::{Quarters, SyntaxError};
use crate::read::abc_fragment;

/// How a fragment is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// Semitones from note to note: +2 +2 -4
    Interval,
    /// Up, down or repeat: UUDR, or up up down same
    Contour,
    /// Lengths of notes, at any speed: 1 1/2 1/2 2
    Rhythm,
    /// Notes in ABC, of which the intervals must match: GAB c2
    Abc,
    /// Notes in ABC, of which the rhythm must match too
    Melody,
}

impl Notation {
    /// The notation of a name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "interval" | "intervals" => Some(Self::Interval),
            "contour" => Some(Self::Contour),
            "rhythm" | "duration" => Some(Self::Rhythm),
            "abc" => Some(Self::Abc),
            "melody" => Some(Self::Melody),
            _ => None,
        }
    }
}

impl Query {
    /// Reads a query. Without a `notation`, the text may name one, as in `rhythm: 1 2` or `contour[up,up]`.
    /// Failing that, whole numbers are intervals, other numbers a rhythm, a Parsons code a contour, and
    /// anything else is ABC.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self, QueryError> {
        let with_errors =
            text.rsplit_once('~').and_then(|(text, errors)| Some((text, errors.trim().parse().ok()?)));
        let (text, errors) = with_errors.unwrap_or((text, 0));
        // In ABC a caret before a letter is a sharp.
        let anchored = text.trim().strip_prefix('^').filter(|rest| {
            rest.starts_with(char::is_whitespace) || named(rest).is_some() || guess(rest) != Notation::Abc
        });
        let text = anchored.unwrap_or(text).trim();
        let (notation, text) = named(text).unwrap_or_else(|| (notation.unwrap_or_else(|| guess(text)), text));
        let query = match notation {
            Notation::Interval => {
                Self::intervals(&each(text, |step| step.parse().ok(), "an interval, such as -4")?)
            }
            Notation::Contour => Self::contour(&contour(text)?),
            Notation::Rhythm => Self::rhythm(&each(text, length, "a length, such as 2, 3/4 or 0.5")?),
            Notation::Abc | Notation::Melody => {
                let fragment = abc_fragment(text).map_err(|error| QueryError::Abc(error.to_string()))?;
                Self::melody(&fragment, notation == Notation::Melody)
            }
        };
        query?.at_start(anchored.is_some()).with_errors(errors)
    }
}

fn named(text: &str) -> Option<(Notation, &str)> {
    let (name, rest) = text.split_at(text.find([':', '['])?);
    Some((Notation::named(name)?, rest.strip_prefix(':').unwrap_or(rest)))
}

fn guess(text: &str) -> Notation {
    if !text.contains(char::is_alphabetic) {
        if text.contains(['/', '.']) { Notation::Rhythm } else { Notation::Interval }
    } else if contour(text).is_ok()
        && text.contains(|letter: char| letter.is_alphabetic() && !"dD".contains(letter))
    {
        Notation::Contour
    } else {
        Notation::Abc
    }
}

fn each<T>(text: &str, parse: impl Fn(&str) -> Option<T>, expected: &str) -> Result<Vec<T>, SyntaxError> {
    let items = text.split(|c: char| c.is_whitespace() || ",[]".contains(c)).filter(|item| !item.is_empty());
    items.map(|item| parse(&item.replace('−', "-")).ok_or_else(|| SyntaxError::new(item, expected))).collect()
}

fn contour(text: &str) -> Result<Vec<i8>, SyntaxError> {
    let direction = |sign| match sign {
        'u' | '+' => Some(1),
        'd' | '-' => Some(-1),
        'r' | 's' | '=' | '0' => Some(0),
        _ => None,
    };
    let steps = |item: &str| match item.to_lowercase().trim_start_matches('*') {
        word @ ("up" | "down" | "same" | "repeat") => word.chars().take(1).map(direction).collect(),
        code => code.chars().map(direction).collect::<Option<Vec<_>>>(),
    };
    Ok(each(text, steps, "a contour, such as UUDR or `up up down same`")?.concat())
}

fn length(text: &str) -> Option<Quarters> {
    let decimal =
        || Quarters::new((text.parse::<f32>().ok().filter(|&length| length < 1e6)? * 1e4) as i64, 10_000);
    text.parse().ok().or_else(decimal).filter(|&length| length > Quarters::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_query_reads_alike() {
        let intervals = Query::intervals(&[2, 2, -4]).unwrap();
        let cases = [
            (
                intervals.clone(),
                &["+2 +2 -4", "[+2,+2,−4]", "interval: 2,2,-4", "CDEC", "^C ^D F ^C", "K:D\nDEFD"][..],
            ),
            (intervals.at_start(true).with_errors(1).unwrap(), &["^+2 +2 -4 ~1", "^ CDEC~1", "^abc:CDEC ~1"]),
            (
                Query::contour(&[1, 0, -1]).unwrap(),
                &["*URD", "up same down", "contour[up,same,down]", "contour: + 0 -"],
            ),
            (
                Query::rhythm(&[2, 1, 1].map(Quarters::whole)).unwrap(),
                &["1 1/2 0.5", "rhythm: 4 2 2", "duration[2,1,1]"],
            ),
        ];
        for (query, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(Query::parse(text, None).as_ref(), Ok(&query), "{text}"));
        }
        for text in ["", "C", "+2 +200", "rhythm: 1 0", "+2 ~1", "contour: sideways"] {
            assert!(Query::parse(text, None).is_err(), "{text}");
        }
    }
}

//! Humdrum files: the records, and the paths of their spines. [`staff`] reads a `**kern` spine's tokens.
//!
//! Each spine keeps time by its own durations, so a slip in an accompanying spine leaves the tune alone.

mod staff;

use staff::Staff;

use super::score::Score;
use super::tune::Book;
use super::{Error, Options, Tune, limits};
use crate::music::Quarters;

/// What a column of the file holds at present.
#[derive(Clone, Copy)]
enum Spine {
    /// One voice of a staff, and its time from the bar line.
    Notes {
        staff: usize,
        voice: u16,
        now: Quarters,
    },
    /// A verse for the last staff to its left.
    Words {
        staff: usize,
        verse: usize,
    },
    Other,
}

#[derive(Default)]
struct Reader<'a> {
    score: Score,
    staves: Vec<Staff<'a>>,
    spines: Vec<Spine>,
    /// How many spines have been opened.
    opened: usize,
}

/// The tunes of a file: several where scores follow one another in it.
pub fn read(text: &str, options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let mut book = Book::default();
    let mut reader = Reader::default();
    // Reference records between two scores are the second's; after the last, they are the last's.
    let mut between = Score::default();

    for (number, line) in (1..).zip(super::text::lines(text)) {
        let is_outside = reader.spines.is_empty();
        if let Some(record) = line.strip_prefix("!!!") {
            reference(record, if is_outside { &mut between } else { &mut reader.score });
        } else if is_outside && line.starts_with("**") {
            if reader.opened > 0 {
                book.push(reader.finish(options))?;
            }
            reader = Reader { score: std::mem::take(&mut between), ..Reader::default() };
            reader.spines = vec![Spine::Other; tokens(line).take(limits::PARTS + 1).count()];
            reader.record(line).map_err(|error| error.at_line(number))?;
        } else if !is_outside && !line.starts_with('!') && !line.trim().is_empty() {
            reader.record(line).map_err(|error| error.at_line(number))?;
        }
    }
    if reader.opened == 0 {
        return Err(Error::malformed("this is not Humdrum: no line starts with **"));
    }
    if !reader.spines.is_empty() {
        reader.score.warn("the spines are not closed with *-, so the file may be cut short");
    }
    reader.score.headers.append(&mut between.headers);
    reader.score.title = reader.score.title.or(between.title);
    book.push(reader.finish(options))?;
    Ok(book.tunes)
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split('\t').map(str::trim).filter(|token| !token.is_empty())
}

/// A reference record, such as `!!!OTL: title`.
fn reference(record: &str, score: &mut Score) {
    if let Some((name, value)) = record.split_once(':').filter(|(name, _)| !name.starts_with('!')) {
        score.header(name.trim(), value);
        if name.starts_with("OTL") {
            score.offer_title(value);
        }
    }
}

impl<'a> Reader<'a> {
    fn record(&mut self, line: &'a str) -> Result<(), Error> {
        let count = tokens(line).count();
        let open = self.spines.len();
        limits::check(open.max(self.opened), limits::PARTS, "spines")?;
        // One token across several spines is a common slip for a metre or bar line that they share.
        let is_shared =
            count == 1 && line.starts_with(['*', '=']) && !matches!(line.trim(), "*^" | "*v" | "*x" | "*+");
        if count != open && !is_shared {
            return Err(Error::malformed(format!(
                "this line has {count} fields, but the open spines need {open}"
            )));
        }
        let mut changes_paths = false;
        let repeated = std::iter::repeat_n(line.trim(), open - count);
        for (index, token) in tokens(line).chain(repeated).enumerate() {
            changes_paths |= matches!(token, "*^" | "*v" | "*x" | "*+" | "*-");
            self.token(index, token)?;
        }
        if changes_paths {
            self.reroute(&tokens(line).chain(std::iter::repeat(line.trim())).take(open).collect::<Vec<_>>());
        }
        Ok(())
    }

    fn token(&mut self, index: usize, token: &'a str) -> Result<(), Error> {
        match &mut self.spines[index] {
            _ if token == "." || token.starts_with('!') => {}
            Spine::Other if token.starts_with("**") => self.spines[index] = self.open(token),
            Spine::Notes { staff, voice, now } if !token.starts_with(['*', '=']) => {
                *now = self.staves[*staff].sound(token, *voice, *now, &mut self.score)?;
            }
            &mut Spine::Notes { staff, .. } => {
                let is_own =
                    |spine: &Spine| matches!(spine, Spine::Notes { staff: other, .. } if *other == staff);
                let is_first = !self.spines[..index].iter().any(is_own);
                if is_first && self.staves[staff].sign(token, &mut self.score)? {
                    for spine in self.spines.iter_mut().filter(|spine| is_own(spine)) {
                        if let Spine::Notes { now, .. } = spine {
                            *now = Quarters::ZERO;
                        }
                    }
                }
            }
            Spine::Words { staff, verse } if !token.starts_with(['*', '=']) => {
                if let Some(staff) = self.staves.get_mut(*staff) {
                    staff.part.verses.push(&verse.to_string(), token.trim_matches(['|', '{', '}']), false);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, kind: &str) -> Spine {
        self.opened += 1;
        match kind {
            "**kern" => {
                self.staves.push(Staff::new(self.opened));
                Spine::Notes { staff: self.staves.len() - 1, voice: 1, now: Quarters::ZERO }
            }
            "**text" | "**silbe" | "**lyrics" | "**lyric" => {
                Spine::Words { staff: self.staves.len().saturating_sub(1), verse: self.opened }
            }
            _ => Spine::Other,
        }
    }

    /// Splits, joins, exchanges, adds and ends spines.
    fn reroute(&mut self, tokens: &[&str]) {
        let old = std::mem::take(&mut self.spines);
        let mut exchanged = None;
        for (index, (&spine, &token)) in old.iter().zip(tokens).enumerate() {
            match token {
                "*-" => {}
                "*v" if index > 0 && tokens[index - 1] == "*v" && self.join(spine) => {}
                "*^" => self.spines.extend([spine, split(spine, old.iter().chain(&self.spines))]),
                "*+" => self.spines.extend([spine, Spine::Other]),
                _ => self.spines.push(spine),
            }
            if token == "*x" {
                let last = self.spines.len() - 1;
                match exchanged.take() {
                    Some(other) => self.spines.swap(other, last),
                    None => exchanged = Some(last),
                }
            }
        }
    }

    /// Merges a spine into the last one.
    fn join(&mut self, spine: Spine) -> bool {
        if let (
            Some(Spine::Notes { staff, voice, now }),
            Spine::Notes { staff: other, voice: second, now: time },
        ) = (self.spines.last_mut(), spine)
            && *staff == other
        {
            (*voice, *now) = (second.min(*voice), time.max(*now));
        }
        !self.spines.is_empty()
    }

    fn finish(mut self, options: &Options) -> Result<Tune, Error> {
        if self.staves.is_empty() {
            return Err(Error::unsupported("Humdrum without a **kern spine"));
        }
        for staff in self.staves {
            let part = staff.finish(&mut self.score)?;
            self.score.parts.push(part);
        }
        Score { noun: "spine", major_is_stated: true, ..self.score }.into_tune(options)
    }
}

/// The new half of a split spine, in the first voice that none of `others` has.
fn split<'s>(spine: Spine, others: impl Iterator<Item = &'s Spine>) -> Spine {
    let Spine::Notes { staff, now, .. } = spine else { return spine };
    let voices = others.filter_map(|other| match *other {
        Spine::Notes { staff: theirs, voice, .. } if theirs == staff => Some(voice),
        _ => None,
    });
    Spine::Notes { staff, voice: voices.max().unwrap_or(0).saturating_add(1), now }
}

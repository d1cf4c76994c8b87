//! Music as written, which every reader produces, and the one way from there to a melody as played.
//!
//! A reader fills a [`Score`] and calls [`Score::into_tune`]. That [chooses](choose) a part,
//! [unfolds](unfold) its repeats and [plays](play) the bars in that order.

mod choose;
mod marks;
pub mod notation;
mod play;
mod unfold;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use marks::{Jump, Marks};

use super::lyrics::Verses;
use super::{Error, Options, Tune, limits};
use crate::music::{ChordSymbol, Key, Metre, Pitch, Quarters};

/// One note head.
#[derive(Debug, Clone, Copy)]
pub struct Head {
    /// The time from its bar line.
    pub onset: Quarters,
    pub duration: Quarters,
    pub pitch: Pitch,
    /// The voice within the part, counted from one.
    pub voice: u16,
    /// A tie leads on from it.
    pub tied: bool,
    /// The source says that a tie leads to it, which may then come from another voice.
    pub ends_tie: bool,
    /// It bears no accidental of its own, so a tie may bring one over the bar line.
    pub unmarked: bool,
    pub ends_phrase: bool,
}

impl Head {
    pub fn new(onset: Quarters, duration: Quarters, pitch: Pitch, voice: u16) -> Self {
        let (tied, ends_tie, unmarked, ends_phrase) = Default::default();
        Self { onset, duration, pitch, voice, tied, ends_tie, unmarked, ends_phrase }
    }
}

/// A bar as written, or the part of one up to a repeat sign.
#[derive(Debug, Clone, Default)]
pub struct Measure {
    pub length: Quarters,
    pub metre: Option<Metre>,
    pub key: Option<Key>,
    pub marks: Marks,
    /// Its stretch of [`Part::heads`].
    pub heads: Range<usize>,
    /// Its stretch of [`Part::chords`].
    pub chords: Range<usize>,
}

/// An instrument, staff, track or spine.
#[derive(Debug, Default)]
pub struct Part {
    /// The number by which a user asks for it.
    pub number: usize,
    /// The names by which a user asks for it, the most telling first.
    pub names: Vec<String>,
    pub percussion: bool,
    pub heads: Vec<Head>,
    /// Chord symbols, each timed from its bar line.
    pub chords: Vec<ChordSymbol>,
    pub measures: Vec<Measure>,
    /// The bar that is being read.
    pub open: Measure,
    pub verses: Verses,
    /// Stretches of `measures` in playing order, where the source lists them.
    pub sections: Vec<Range<usize>>,
}

impl Part {
    /// Adds a note to the bar that is being read. One without length is never heard, and is left out.
    #[inline]
    pub fn push(&mut self, head: Head) -> Result<(), Error> {
        if head.duration > Quarters::ZERO {
            self.heads.push(head);
        }
        limits::check(self.heads.len(), limits::NOTES, "notes in a part")
    }

    /// Adds a chord symbol to the bar that is being read.
    pub fn harmonise(&mut self, onset: Quarters, text: String) {
        self.chords.push(ChordSymbol { onset, text });
    }

    /// Where in `heads` the bar that is being read begins.
    pub fn open_from(&self) -> usize {
        self.measures.last().map_or(0, |last| last.heads.end)
    }

    /// Makes the open bar last at least `length`. It has the signatures in force at its first note or rest.
    #[inline]
    pub fn fill(&mut self, length: Quarters, metre: Option<Metre>, key: Option<Key>) {
        if self.open.length == Quarters::ZERO {
            (self.open.metre, self.open.key) = (metre, key);
        }
        self.open.length = self.open.length.max(length);
    }

    /// Ends the open bar. If it is still empty, two bar lines stand together and count as one.
    pub fn close(&mut self) -> Result<(), Error> {
        if self.open.length > Quarters::ZERO {
            self.open.heads = self.open_from()..self.heads.len();
            self.open.chords = self.measures.last().map_or(0, |last| last.chords.end)..self.chords.len();
            self.measures.push(std::mem::take(&mut self.open));
        } else {
            let closing = self.open.marks.take_closing();
            if let Some(last) = self.measures.last_mut() {
                last.marks.merge(closing);
            }
        }
        limits::check(self.measures.len(), limits::BARS, "bars in a part")
    }

    /// Sets the playing order from a list of names. Each of the `labels` names the bars from its index to
    /// the next label's; bars before the first are an introduction. Returns a name that labels nothing.
    pub fn follow<'n>(&mut self, list: &[&'n str], labels: &[(&str, usize)]) -> Result<(), &'n str> {
        let ends = labels.iter().skip(1).map(|(_, start)| *start).chain([self.measures.len()]);
        let mut named = FxHashMap::default();
        for (&(name, start), end) in labels.iter().zip(ends) {
            named.entry(name).or_insert(start..end);
        }
        let introduction = labels.first().map(|(_, start)| Ok(0..*start));
        let listed = list.iter().map(|name| named.get(name).cloned().ok_or(*name));
        self.sections = introduction.into_iter().chain(listed).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Marks the end of a phrase on the latest note or chord.
    pub fn end_phrase(&mut self) {
        if let Some(last) = self.heads.last().copied() {
            let together = |head: &&mut Head| head.onset == last.onset && head.voice == last.voice;
            let open = self.open_from().min(self.heads.len() - 1);
            let chord = self.heads[open..].iter_mut().rev().take(notation::CHORD_NOTES).take_while(together);
            chord.for_each(|head| head.ends_phrase = true);
        }
    }
}

/// Refuses parts that have more than [`limits::BARS_IN_TUNE`] together. A long rest takes few bytes and many
/// bars.
pub fn check_bars<'p>(parts: impl Iterator<Item = &'p Part>) -> Result<(), Error> {
    limits::check(parts.map(|part| part.measures.len()).sum(), limits::BARS_IN_TUNE, "bars in all parts")
}

/// One piece as written.
#[derive(Debug, Default)]
pub struct Score {
    /// What the format calls a part, such as "track".
    pub noun: &'static str,
    pub title: Option<String>,
    pub headers: Vec<(String, String)>,
    /// Words that stand apart from the notes.
    pub stanzas: Vec<String>,
    pub parts: Vec<Part>,
    /// Whether "major" is a statement here. In most formats it is what gets written when nobody chooses.
    pub major_is_stated: bool,
    pub warnings: Vec<String>,
}

impl Score {
    /// Keeps a header field, unless it is blank.
    pub fn header(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.headers.push((name.to_owned(), value.trim().to_owned()));
        }
    }

    /// Takes `text` as the title, unless it is blank or there is one.
    pub fn offer_title(&mut self, text: &str) {
        if self.title.is_none() && !text.trim().is_empty() {
            self.title = Some(text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }

    /// Notes a doubt once. The first few say enough about a damaged file.
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < 10 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The melody as played, with what is known about it.
    pub fn into_tune(mut self, options: &Options) -> Result<Tune, Error> {
        let choice = choose::choose(&self.parts, self.noun, options.voice.as_deref())?;
        let mut part = self.parts.remove(choice.part);
        self.parts.iter_mut().for_each(|other| borrow_from(other, &mut part));
        let order = unfold::playing_order(&part)?;
        let (melody, chords) = play::play(&part, choice.voice, &order, self.major_is_stated)?;
        Ok(Tune {
            number: None,
            title: self.title,
            lyrics: part.verses.with_stanzas(&self.stanzas),
            melody,
            voice: choice.reason,
            headers: self.headers,
            chords,
            warnings: self.warnings,
        })
    }
}

/// Words, chord symbols and directions such as "D.C." are often written over one part for all.
fn borrow_from(other: &mut Part, part: &mut Part) {
    if part.verses.is_empty() {
        part.verses = std::mem::take(&mut other.verses);
    }
    let aligned = other.measures.len() == part.measures.len()
        && other.measures.iter().zip(&part.measures).all(|(theirs, ours)| theirs.length == ours.length);
    if aligned {
        let lacks_chords = part.chords.is_empty();
        if lacks_chords {
            part.chords = std::mem::take(&mut other.chords);
        }
        for (theirs, ours) in other.measures.iter().zip(&mut part.measures) {
            ours.marks.merge(theirs.marks);
            if lacks_chords {
                ours.chords = theirs.chords.clone();
            }
        }
    }
}

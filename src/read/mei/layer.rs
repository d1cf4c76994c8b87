//! The notes, chords and rests of one layer in one measure.

use super::links::{Links, ratio};
use super::reading;
use super::staff::{self, Staff};
use crate::music::{Metre, Quarters};
use crate::read::score::Head;
use crate::read::score::notation::{self, after, scaled};
use crate::read::xml::Element;
use crate::read::{Error, limits};

/// The attributes of a note, chord or rest, read in one pass.
#[derive(Clone, Copy, Default)]
struct Attributes<'a> {
    id: &'a str,
    dur: Option<&'a str>,
    dots: Option<usize>,
    letter: Option<char>,
    octave: Option<i32>,
    sounding_octave: Option<i32>,
    written: Option<&'a str>,
    sounding: Option<&'a str>,
    tie: &'a str,
    syllable: &'a str,
    is_grace: bool,
    has_fermata: bool,
}

impl<'a> Attributes<'a> {
    fn of(element: Element<'a>) -> Self {
        let mut found = Self::default();
        let signs = element.descendants().filter(|child| child.name() == "accid" && element.name() == "note");
        for (name, value) in signs.flat_map(Element::attributes).chain(element.attributes()) {
            match name {
                "xml:id" => found.id = value,
                "dur" => found.dur = Some(value),
                "dots" => found.dots = value.parse().ok(),
                "pname" => found.letter = value.chars().next(),
                "oct" => found.octave = value.parse().ok(),
                "oct.ges" => found.sounding_octave = value.parse().ok(),
                "accid" => found.written = Some(value),
                "accid.ges" => found.sounding = Some(value),
                "tie" => found.tie = value,
                "syl" => found.syllable = value,
                "grace" => found.is_grace = true,
                "fermata" => found.has_fermata = true,
                _ => {}
            }
        }
        found
    }
}

pub struct Layer<'r, 'a> {
    pub staff: &'r mut Staff<'a>,
    pub links: &'r Links<'a>,
    pub voice: u16,
    pub now: Quarters,
}

impl<'a> Layer<'_, 'a> {
    /// Reads what is inside `parent`, where a written quarter note lasts `scale`.
    pub fn read(&mut self, parent: Element<'a>, scale: Quarters, depth: usize) -> Result<(), Error> {
        limits::check(depth, limits::NESTING, "levels of copies")?;
        for child in reading(parent) {
            self.element(child, scale, depth).map_err(|error| child.blame(error))?;
        }
        Ok(())
    }

    fn element(&mut self, element: Element<'a>, scale: Quarters, depth: usize) -> Result<(), Error> {
        let element = self.links.original(element)?;
        let metre = self.staff.definition.metre;
        let bar = metre.map_or(Quarters::ZERO, Metre::bar_length);
        match element.name() {
            "note" | "chord" | "rest" | "space" => self.event(element, scale),
            "mRest" | "mSpace" => self.pass(bar),
            "multiRest" => {
                self.pass(scaled(bar, element.get("num").and_then(|num| num.parse().ok()).unwrap_or(1), 1)?)
            }
            "mRpt" => self.repeat_bar(),
            "halfmRpt" => self.repeat(scaled(bar, 1, 2)?),
            "beatRpt" => self.repeat(metre.map_or(Quarters::whole(1), Metre::beat_length)),
            "mRpt2" | "multiRpt" => Err(Error::unsupported(format!("<{}>", element.name()))),
            "tuplet" => {
                let (times, over) = ratio(element).unwrap_or((2, 3));
                self.read(element, scaled(scale, times, over)?, depth + 1)
            }
            // Both notes of a fingered tremolo are written with its whole length.
            "fTrem" => self.read(element, scaled(scale, 1, 2)?, depth + 1),
            "keySig" | "meterSig" => {
                self.staff.definition.update(element);
                Ok(())
            }
            "graceGrp" => Ok(()),
            _ => self.read(element, scale, depth + 1),
        }
    }

    fn pass(&mut self, length: Quarters) -> Result<(), Error> {
        self.now = after(self.now, length)?;
        self.staff.fill(self.now);
        Ok(())
    }

    fn repeat_bar(&mut self) -> Result<(), Error> {
        let Some(last) = self.staff.part.measures.last() else { return Ok(()) };
        let heads = last.heads.clone();
        let length = last.length;
        self.copy(heads, Quarters::ZERO, length)
    }

    fn repeat(&mut self, length: Quarters) -> Result<(), Error> {
        let part = &self.staff.part;
        let from = (self.now - length).max(Quarters::ZERO);
        let recent = part.heads.len().saturating_sub(notation::CHORD_NOTES).max(part.open_from());
        self.copy(recent..part.heads.len(), from, length)
    }

    /// Plays again those of `heads` that start at `from` or later.
    fn copy(&mut self, heads: std::ops::Range<usize>, from: Quarters, length: Quarters) -> Result<(), Error> {
        for index in heads {
            let head = self.staff.part.heads[index];
            if head.voice == self.voice && head.onset >= from {
                self.staff.part.push(Head { onset: after(self.now, head.onset - from)?, ..head })?;
            }
        }
        self.pass(length)
    }

    fn event(&mut self, element: Element<'a>, scale: Quarters) -> Result<(), Error> {
        let own = Attributes::of(element);
        let inner = element.descendants().filter(|child| child.name() == "note");
        let notes: Vec<_> = inner.map(Attributes::of).collect();
        let links = || [&own].into_iter().chain(&notes).filter_map(|note| self.links.notes.get(note.id));
        let voice = self.voice;
        let mut ends_phrase = own.has_fermata;
        for link in links() {
            self.staff.spans.extend(link.spans.iter().take(4).map(|&(last, ratio)| (voice, last, ratio)));
            self.staff.spans.truncate(16);
            ends_phrase |= link.ends_phrase;
            if let Some(harmony) = link.harmony {
                self.staff.harmonise(self.now, harmony);
            }
        }
        self.sing(element);
        self.staff.part.verses.push_in_voice(voice, "1", own.syllable, false);
        if !own.is_grace {
            let length =
                self.length(element, own.dur.map_or(*notes.first().unwrap_or(&own), |_| own), scale)?;
            let sounded = if element.name() == "note" { std::slice::from_ref(&own) } else { &notes };
            sounded.iter().try_for_each(|note| self.note(note, &own, length))?;
            self.pass(length)?;
        }
        if ends_phrase {
            self.staff.part.end_phrase();
        }
        self.staff.spans.retain(|(_, last, _)| *last != own.id && notes.iter().all(|note| note.id != *last));
        Ok(())
    }

    fn length(&mut self, element: Element, own: Attributes, scale: Quarters) -> Result<Quarters, Error> {
        let plain = own.dur.map_or(self.staff.definition.length, staff::length);
        let plain =
            plain.ok_or_else(|| Error::malformed(format!("a <{}> has no usable @dur", element.name())))?;
        self.staff.definition.length = Some(plain);
        let written = notation::dotted(plain, own.dots.unwrap_or_else(|| element.all("dot").count()))?;
        let spans =
            self.staff.spans.iter().filter(|(voice, ..)| *voice == self.voice).map(|(.., ratio)| *ratio);
        let mut ratios = spans.chain([(scale.numerator(), scale.denominator())]);
        ratios.try_fold(written, |length, (times, over)| scaled(length, times, over))
    }

    fn note(&mut self, note: &Attributes, chord: &Attributes, length: Quarters) -> Result<(), Error> {
        let Some(letter) = note.letter else { return Ok(()) };
        let staff = &mut *self.staff;
        let octave =
            note.octave.or(staff.definition.octave).ok_or_else(|| Error::malformed("a note has no @oct"))?;
        staff.definition.octave = Some(octave);
        if let Some(written) = note.written.map(alteration) {
            staff.accidentals.push((self.now, letter, octave, written));
        }
        let recent = staff.accidentals.iter().rev().take(notation::CHORD_NOTES);
        let earlier = recent.filter(|&&(time, l, o, _)| (l, o) == (letter, octave) && time <= self.now);
        let carried =
            earlier.min_by_key(|(time, ..)| std::cmp::Reverse(*time)).map(|&(.., alteration)| alteration);
        let signed = || {
            notation::signature_alteration(staff.definition.key.map_or(0, |key| key.fifths.into()), letter)
        };
        let alteration = note.sounding.map(alteration).or(carried).unwrap_or_else(signed);
        let written = notation::pitch(letter, alteration, note.sounding_octave.unwrap_or(octave))?;
        let mut head = Head::new(
            self.now,
            length,
            notation::transposed(written, staff.definition.transposition)?,
            self.voice,
        );
        for bearer in [note, chord] {
            let link = self.links.notes.get(bearer.id);
            head.tied |= bearer.tie.contains(['i', 'm']) || link.is_some_and(|link| link.tied);
            head.ends_tie |= bearer.tie.contains(['t', 'm']) || link.is_some_and(|link| link.ends_tie);
        }
        staff.part.push(Head { unmarked: note.written.or(note.sounding).is_none(), ..head })
    }

    fn sing(&mut self, event: Element) {
        let mut verse = "1";
        for element in event.descendants() {
            match element.name() {
                "verse" => verse = element.get("n").unwrap_or("1"),
                "syl" => {
                    let joins = match element.get("wordpos") {
                        Some(position) => position == "i" || position == "m",
                        None => element.get("con") == Some("d"),
                    };
                    self.staff.part.verses.push_in_voice(self.voice, verse, &element.text(), joins);
                }
                _ => {}
            }
        }
    }
}

/// The semitones of an accidental. A microtone counts as the nearer semitone towards the natural.
fn alteration(accidental: &str) -> i32 {
    match accidental {
        "s" | "ns" | "su" | "3qs" => 1,
        "f" | "nf" | "fd" | "3qf" => -1,
        "ss" | "x" => 2,
        "ff" => -2,
        "xs" | "sx" | "ts" => 3,
        "tf" => -3,
        _ => 0,
    }
}

//! The measures of one MusicXML part.

use super::harmony;
use crate::music::{Key, Metre, Pitch, Quarters};
use crate::read::Error;
use crate::read::score::notation::{self, after, bounded, scaled};
use crate::read::score::{Head, Jump, Marks, Part, Score};
use crate::read::xml::Element;

/// Note types from the longest, a breve, each half the one before.
const TYPES: [&str; 9] = ["breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th"];

struct Reader<'s> {
    part: Part,
    score: &'s mut Score,
    /// The length of one division.
    division: Quarters,
    metre: Option<Metre>,
    key: Option<Key>,
    transposition: i32,
    /// Signs met in this measure that belong to the next.
    next_marks: Marks,
    now: Quarters,
    /// The onset of the last note, which the other notes of its chord share.
    chord_onset: Quarters,
}

/// Fills `part` from its `measures`; warnings go to `score`.
pub fn read(part: Part, measures: &[Element], score: &mut Score) -> Result<Part, Error> {
    let (metre, key, transposition, next_marks, now, chord_onset) = Default::default();
    let division = Quarters::whole(1);
    let mut reader =
        Reader { part, score, division, metre, key, transposition, next_marks, now, chord_onset };
    for &measure in measures {
        for element in measure.children() {
            reader.element(element).map_err(|error| element.blame(error))?;
        }
        reader.end_measure().map_err(|error| measure.blame(error))?;
    }
    Ok(reader.part)
}

impl Reader<'_> {
    /// A measure with nothing in it is a bar's rest.
    fn end_measure(&mut self) -> Result<(), Error> {
        if let Some(metre) = self.metre.filter(|_| self.part.open.length == Quarters::ZERO) {
            self.advance(metre.bar_length())?;
        }
        self.close()
    }

    fn close(&mut self) -> Result<(), Error> {
        self.part.close()?;
        self.part.open.marks.merge(std::mem::take(&mut self.next_marks));
        (self.now, self.chord_onset) = (Quarters::ZERO, Quarters::ZERO);
        Ok(())
    }

    fn element(&mut self, element: Element) -> Result<(), Error> {
        match element.name() {
            "note" => self.note(element)?,
            "attributes" => element.children().try_for_each(|attribute| self.attribute(attribute))?,
            "forward" => self.advance(self.duration(element)?)?,
            "backup" => self.back_up(self.duration(element)?)?,
            "barline" => self.barline(element)?,
            "direction" => element.descendants().for_each(|sign| self.sign(sign)),
            "sound" => self.sign(element),
            "harmony" => {
                let offset = element.child_value("offset")?.and_then(|offset| self.divisions(offset));
                let onset =
                    bounded(offset.and_then(|offset| self.now.checked_add(offset))).unwrap_or(self.now);
                if let Some(name) = harmony::name(element) {
                    self.part.harmonise(onset, name);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn attribute(&mut self, attribute: Element) -> Result<(), Error> {
        match attribute.name() {
            "divisions" => {
                let divisions = decimal(attribute.value()?).filter(|&count| count > Quarters::ZERO);
                let division = divisions.and_then(|count| Quarters::whole(1).checked_div(count));
                self.division = division.ok_or_else(|| Error::malformed("<divisions> must be above zero"))?;
            }
            "key" => {
                let mode = attribute.child("mode").and_then(|mode| notation::mode(mode.text().trim()));
                self.key = attribute.child_value("fifths")?.and_then(|fifths| notation::key(fifths, mode));
            }
            "time" => self.metre = metre(attribute),
            "transpose" => {
                let semitones = attribute.child_value::<f64>("chromatic")?.unwrap_or(0.0);
                let octaves = attribute.child_value::<f64>("octave-change")?.unwrap_or(0.0);
                self.transposition = (semitones + 12.0 * octaves).round() as i32;
            }
            "clef" => {
                self.part.percussion = attribute.child("sign").is_some_and(|sign| sign.text() == "percussion")
            }
            _ => {}
        }
        Ok(())
    }

    fn divisions(&self, count: f64) -> Option<Quarters> {
        let count = decimal(count)?;
        self.division.checked_scale(count.numerator(), count.denominator())
    }

    fn duration(&self, element: Element) -> Result<Quarters, Error> {
        match element.child_value::<f64>("duration")? {
            Some(..0.0) => Err(Error::malformed("a <duration> is negative")),
            Some(count) => bounded(self.divisions(count)),
            None => written_length(element)?.ok_or_else(|| Error::malformed("a <duration> is missing")),
        }
    }

    fn advance(&mut self, length: Quarters) -> Result<(), Error> {
        self.now = after(self.now, length)?;
        self.part.fill(self.now, self.metre, notation::transposed_key(self.key, self.transposition));
        Ok(())
    }

    fn back_up(&mut self, length: Quarters) -> Result<(), Error> {
        let time = (self.now - length).max(Quarters::ZERO);
        // Tuplets that were rounded to whole divisions leave a crumb.
        let is_crumb = time.to_f64() < 0.03 && time.to_f64() <= 4.0 * self.division.to_f64();
        self.now = if is_crumb { Quarters::ZERO } else { bounded(Some(time))? };
        Ok(())
    }

    /// A note's duration, made exact where the divisions are too coarse for its tuplet.
    fn length(&self, note: Element) -> Result<Quarters, Error> {
        let stated = self.duration(note)?;
        let Some(tuplet) = note.child("time-modification") else { return Ok(stated) };
        let ratio = tuplet.child_value("normal-notes")?.zip(tuplet.child_value("actual-notes")?);
        let exact = written_length(note)?.zip(ratio).and_then(|(length, (n, d))| scaled(length, n, d).ok());
        let is_rounded = |exact: &Quarters| {
            (*exact - stated).to_f64().abs() < 2.0 * self.division.to_f64()
                && (*exact - stated).to_f64().abs() < 0.1 * exact.to_f64()
        };
        Ok(exact.filter(|exact| note.child("duration").is_none() || is_rounded(exact)).unwrap_or(stated))
    }

    fn note(&mut self, note: Element) -> Result<(), Error> {
        let mut pitch = None;
        let mut voice = 1;
        let mut in_chord = false;
        let mut is_grace = false;
        let mut is_cue = false;
        let mut tied = false;
        let mut ends_tie = false;
        let mut ends_phrase = false;
        for child in note.descendants() {
            match child.name() {
                "pitch" => pitch = Some(self.pitch(child)?),
                "voice" => voice = child.text().trim().parse().unwrap_or(1),
                "chord" => in_chord = true,
                "grace" => is_grace = true,
                "cue" => is_cue = true,
                "tie" | "tied" => {
                    tied |= matches!(child.get("type"), Some("start" | "continue"));
                    ends_tie |= child.get("type") == Some("stop");
                }
                "fermata" | "breath-mark" | "caesura" => ends_phrase = true,
                "lyric" => self.lyric(child, voice),
                _ => {}
            }
        }
        if is_grace {
            return Ok(());
        }
        let length = self.length(note)?;
        if !in_chord {
            self.chord_onset = self.now;
            self.advance(length)?;
        }
        if let Some(pitch) = pitch.filter(|_| !is_cue) {
            self.part.push(Head { tied, ends_tie, ..Head::new(self.chord_onset, length, pitch, voice) })?;
        }
        if ends_phrase {
            self.part.end_phrase();
        }
        Ok(())
    }

    fn pitch(&mut self, pitch: Element) -> Result<Pitch, Error> {
        let (step, octave) = (pitch.child_value("step")?.zip(pitch.child_value("octave")?))
            .ok_or_else(|| Error::malformed("a <pitch> lacks its <step> or <octave>"))?;
        let alter: f64 = pitch.child_value("alter")?.unwrap_or(0.0);
        if alter.fract() != 0.0 {
            self.score.warn("microtones were rounded towards the natural note");
        }
        notation::transposed(notation::pitch(step, alter as i32, octave)?, self.transposition)
    }

    fn lyric(&mut self, lyric: Element, voice: u16) {
        let verse = lyric.get("number").or_else(|| lyric.get("name")).unwrap_or("1");
        let mut syllable = String::new();
        let mut joins = false;
        for child in lyric.children() {
            match child.name() {
                "syllabic" => joins = matches!(child.text().trim(), "begin" | "middle"),
                "text" => syllable.push_str(&child.text()),
                "elision" => {
                    self.part.verses.push_in_voice(voice, verse, &std::mem::take(&mut syllable), false)
                }
                _ => {}
            }
        }
        self.part.verses.push_in_voice(voice, verse, &syllable, joins);
    }

    fn barline(&mut self, barline: Element) -> Result<(), Error> {
        if barline.get("location") == Some("middle") && barline.child("repeat").is_some() {
            let forward =
                barline.child("repeat").and_then(|repeat| repeat.get("direction")) == Some("forward");
            (self.next_marks.repeat_start, self.part.open.marks.repeat_times) =
                (forward, if forward { 0 } else { 2 });
            return self.close();
        }
        let at_end = barline.get("location") != Some("left") && self.now > Quarters::ZERO;
        for sign in barline.children() {
            let marks = &mut self.part.open.marks;
            match (sign.name(), sign.get("direction").or_else(|| sign.get("type"))) {
                ("repeat", Some("forward")) if at_end => self.next_marks.repeat_start = true,
                ("repeat", Some("forward")) => marks.repeat_start = true,
                ("repeat", _) => {
                    marks.repeat_times =
                        sign.get("times").and_then(|times| times.parse().ok()).unwrap_or(2).max(1);
                }
                ("ending", Some("start")) => match sign.get("number").filter(|number| !number.is_empty()) {
                    Some(number) => marks.set_ending(number),
                    None => marks.set_ending(&sign.text()),
                },
                ("ending", _) => marks.ending_stop = true,
                ("fermata", _) => self.part.end_phrase(),
                _ => self.sign(sign),
            }
        }
        Ok(())
    }

    /// A jump or its target: as playback instructions, as a sign or in words.
    fn sign(&mut self, sign: Element) {
        let at_end = self.metre.map_or(self.now > Quarters::ZERO, |metre| self.now >= metre.bar_length());
        let marks = &mut self.part.open.marks;
        match sign.name() {
            "words" => _ = marks.direct(&sign.text()),
            "segno" | "coda" if at_end => _ = self.next_marks.direct(sign.name()),
            "segno" | "coda" => _ = marks.direct(sign.name()),
            "sound" => {
                for (name, value) in sign.attributes() {
                    match name {
                        "dacapo" if value == "yes" => marks.jump = Some(Jump::DaCapo),
                        "dalsegno" => marks.jump = Some(Jump::DalSegno),
                        "segno" | "coda" | "tocoda" | "fine" => _ = marks.direct(name),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        // "To Coda" is often drawn with the sign, which is then no target.
        marks.coda &= !marks.to_coda;
    }
}

/// A count that the schema allows to have decimals.
fn decimal(count: f64) -> Option<Quarters> {
    match count.fract() {
        _ if count.abs() > 1e12 || count.is_nan() => None,
        0.0 => Some(Quarters::whole(count as i64)),
        _ => Quarters::new((count * 1000.0).round() as i64, 1000),
    }
}

/// The length that a note's type and dots show.
fn written_length(note: Element) -> Result<Option<Quarters>, Error> {
    let halvings = note.child("type").and_then(|name| TYPES.iter().position(|known| *known == name.text()));
    let plain = halvings.and_then(|halvings| Quarters::new(8, 1 << halvings));
    plain.map(|plain| notation::dotted(plain, note.all("dot").count())).transpose()
}

/// A time signature. One of several terms, such as 2/4 + 3/8, is their sum.
fn metre(time: Element) -> Option<Metre> {
    let terms = time.all("beats").zip(time.all("beat-type"));
    terms.map(|(beats, unit)| notation::metre(&beats.text(), &unit.text())).reduce(|a, b| {
        let (a, b) = (a?, b?);
        let unit = a.unit.max(b.unit);
        let beats = a.beats.checked_mul(unit / a.unit)?.checked_add(b.beats.checked_mul(unit / b.unit)?)?;
        Some(Metre { beats, unit })
    })?
}

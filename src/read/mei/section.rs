//! The sections, endings and measures of an MEI score.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::links::Links;
use super::staff::{Definition, Staff};
use super::{reading, target};
use crate::music::{Key, Quarters};
use crate::read::score::{Marks, Score, check_bars};
use crate::read::xml::Element;
use crate::read::{Error, limits};

#[derive(Default)]
struct Reader<'a> {
    links: Links<'a>,
    staves: Vec<Staff<'a>>,
    /// What a staff that appears later starts with.
    definition: Definition,
    /// Signs for the next measure.
    waiting: Marks,
    /// The bars of each section or ending that has an identifier.
    named: FxHashMap<&'a str, Range<usize>>,
    expansion: Option<&'a str>,
}

/// Adds the staves of `music` to `score`. The header's `key` gives the mode of a signature that fits it.
pub fn read(music: Element, key: Option<Key>, mut score: Score) -> Result<Score, Error> {
    let mut reader = Reader { links: Links::of(music), ..Reader::default() };
    reader.walk(music)?;
    reader.expand();
    for mut staff in reader.staves {
        for signature in staff.part.measures.iter_mut().filter_map(|measure| measure.key.as_mut()) {
            if let Some(key) = key.filter(|key| key.fifths == signature.fifths && signature.mode.is_none()) {
                (*signature, score.major_is_stated) = (key, true);
            }
        }
        staff.part.percussion = staff.definition.percussion;
        score.parts.push(staff.part);
    }
    Ok(score)
}

impl<'a> Reader<'a> {
    fn bars(&self) -> usize {
        self.staves.first().map_or(0, |staff| staff.part.measures.len())
    }

    fn walk(&mut self, parent: Element<'a>) -> Result<(), Error> {
        // Music in free rhythm has its staves straight in a section.
        if parent.child("staff").is_some() {
            return self.measure(parent);
        }
        reading(parent).try_for_each(|child| self.element(child).map_err(|error| child.blame(error)))
    }

    fn element(&mut self, element: Element<'a>) -> Result<(), Error> {
        match element.name() {
            "measure" => self.measure(element)?,
            "scoreDef" => {
                self.definition.update(element);
                self.staves.iter_mut().for_each(|staff| staff.definition.update(element));
                self.walk(element)?;
            }
            "staffDef" => self.define_staff(element)?,
            "expansion" => self.expansion = self.expansion.or(element.get("plist")),
            "section" | "ending" => self.section(element)?,
            _ => self.walk(element)?,
        }
        Ok(())
    }

    fn section(&mut self, section: Element<'a>) -> Result<(), Error> {
        let start = self.bars();
        let is_ending = section.name() == "ending";
        if is_ending {
            self.waiting.set_ending(section.get("n").or_else(|| section.get("label")).unwrap_or_default());
        }
        self.walk(section)?;
        for last in self.staves.iter_mut().filter_map(|staff| staff.part.measures.last_mut()) {
            last.marks.ending_stop |= is_ending;
        }
        let bars = start..self.bars();
        self.named.extend(section.get("xml:id").map(|id| (id, bars)));
        Ok(())
    }

    /// The index of the staff that `element` names, or of the one at `position`. A new one starts with rests.
    fn staff(&mut self, element: Element, position: usize) -> Result<usize, Error> {
        let number = element.get("n").and_then(|number| number.parse().ok()).unwrap_or(position + 1);
        if let Some(index) = self.staves.iter().position(|staff| staff.part.number == number) {
            return Ok(index);
        }
        let mut staff = Staff { definition: self.definition, ..Staff::default() };
        staff.part.number = number;
        for measure in self.staves.first().map_or(&[][..], |first| &first.part.measures) {
            staff.part.open.marks = measure.marks;
            staff.fill(measure.length);
            staff.part.close()?;
        }
        self.staves.push(staff);
        check_bars(self.staves.iter().map(|staff| &staff.part))?;
        limits::check(self.staves.len(), limits::PARTS, "staves").map(|()| self.staves.len() - 1)
    }

    fn define_staff(&mut self, definition: Element) -> Result<(), Error> {
        let index = self.staff(definition, 0)?;
        let staff = &mut self.staves[index];
        staff.definition.update(definition);
        if let Some(label) =
            definition.label("label").or_else(|| definition.child("label").map(Element::text))
        {
            staff.part.names = vec![label.trim().to_owned()];
        }
        Ok(())
    }

    fn measure(&mut self, measure: Element<'a>) -> Result<(), Error> {
        let mut marks = std::mem::take(&mut self.waiting);
        let (left, right) =
            (measure.get("left").unwrap_or_default(), measure.get("right").unwrap_or_default());
        if matches!(left, "rptend" | "rptboth") {
            let previous = self.staves.iter_mut().filter_map(|staff| staff.part.measures.last_mut());
            previous.for_each(|previous| previous.marks.repeat_times = 2);
        }
        marks.repeat_start |= matches!(left, "rptstart" | "rptboth");
        marks.repeat_times = if matches!(right, "rptend" | "rptboth") { 2 } else { 0 };
        self.waiting.repeat_start = matches!(right, "rptstart" | "rptboth");
        self.content(self.links.original(measure)?, &mut marks)?;
        let length = self.staves.iter().map(|staff| staff.part.open.length).max().unwrap_or_default();

        for staff in &mut self.staves {
            staff.fill(length);
            staff.part.open.marks.merge(marks);
            staff.accidentals.clear();
            staff.part.close()?;
        }
        check_bars(self.staves.iter().map(|staff| &staff.part))
    }

    fn content(&mut self, parent: Element<'a>, marks: &mut Marks) -> Result<(), Error> {
        let mut position = 0;
        for child in reading(parent) {
            match child.name() {
                "staff" => {
                    let index = self.staff(child, position)?;
                    self.layers(self.links.original(child)?, index)?;
                    position += 1;
                }
                "staffDef" => self.define_staff(child)?,
                "dir" => _ = marks.direct(&child.text()),
                "repeatMark" => {
                    let words = child.text();
                    let name = if words.to_lowercase().contains("to coda") {
                        &words
                    } else {
                        child.get("func").unwrap_or(&words)
                    };
                    marks.direct(name);
                }
                "harm" | "tie" | "breath" | "caesura" | "fermata" => self.timed(child),
                _ => self.content(child, marks)?,
            }
        }
        Ok(())
    }

    fn layers(&mut self, staff: Element<'a>, index: usize) -> Result<(), Error> {
        for (position, layer) in (1..100).zip(reading(staff)) {
            if layer.name() != "layer" {
                self.layers(layer, index)?;
                continue;
            }
            let voice = layer.get("n").and_then(|number| number.parse().ok()).unwrap_or(position);
            let mut reader =
                Layer { staff: &mut self.staves[index], links: &self.links, voice, now: Quarters::ZERO };
            reader.read(self.links.original(layer)?, Quarters::whole(1), 0)?;
        }
        Ok(())
    }

    /// A sign that is placed by its beat rather than by a reference to its note.
    fn timed(&mut self, sign: Element) {
        let number: Option<usize> =
            sign.get("staff").and_then(|numbers| numbers.split(' ').next()?.parse().ok());
        let staff =
            self.staves.iter_mut().find(|staff| number.is_none_or(|number| staff.part.number == number));
        let Some(staff) = staff.filter(|_| sign.get("startid").is_none()) else { return };
        let Some(time) = sign.get("tstamp").and_then(|stamp| staff.time_of(stamp)) else { return };
        let open = staff.part.open_from();
        let recent = staff.part.heads[open..].iter_mut().rev().take(limits::PARTS);
        let head =
            recent.filter(|head| head.onset <= time).max_by_key(|head| (head.onset, head.pitch.midi()));
        match (sign.name(), head) {
            ("harm", _) => staff.harmonise(time, sign),
            ("tie", Some(head)) => head.tied = true,
            (_, Some(head)) => head.ends_phrase = true,
            (_, None) => {}
        }
    }

    /// Follows the `<expansion>` where it says more than the signs do. Converters write lists that leave
    /// plain repeats out and take each ending once, so endings are always played by their numbers.
    fn expand(&mut self) {
        let listed = self.expansion.unwrap_or_default().split_whitespace();
        let Some(sections) = listed.map(|id| self.named.get(target(id)).cloned()).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let mut uses = FxHashMap::<_, usize>::default();
        sections.iter().for_each(|bars| *uses.entry(bars.clone()).or_default() += 1);
        uses.retain(|_, count| *count > 1);
        for part in self.staves.iter_mut().map(|staff| &mut staff.part) {
            let has = |test: fn(&Marks) -> bool| part.measures.iter().any(|measure| test(&measure.marks));
            let has_signs = has(|marks| marks.repeat_times > 0 || marks.jump.is_some());
            if has_signs && (uses.is_empty() || has(|marks| marks.ending != 0)) {
                continue;
            }
            part.measures
                .iter_mut()
                .for_each(|measure| (measure.marks.jump, measure.marks.ending) = (None, 0));
            for bars in uses.keys().filter(|bars| !bars.is_empty()) {
                if let Some(last) = part.measures.get_mut(bars.end - 1) {
                    last.marks.repeat_times = 0;
                }
            }
            part.sections.clone_from(&sections);
        }
    }
}

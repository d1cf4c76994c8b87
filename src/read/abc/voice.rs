//! One ABC voice: its clock, accidentals, tuplets and broken rhythm.

use super::fields::Settings;
use crate::music::Quarters;
use crate::read::Error;
use crate::read::score::notation::{self, after, scaled};
use crate::read::score::{Head, Marks, Part};

/// Which later notes of its letter in the bar an accidental alters.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reach {
    Note,
    Octave,
    #[default]
    AllOctaves,
}

/// A length as a multiple of another.
pub type Ratio = (i64, i64);

/// A note as the music code spells it.
pub struct Written {
    pub accidental: Option<i32>,
    /// Upper case.
    pub letter: u8,
    pub octave: i32,
    pub length: Ratio,
    pub tied: bool,
}

#[derive(Default)]
pub struct Voice<'a> {
    pub id: &'a str,
    pub part: Part,
    pub settings: Settings,
    /// The parts that `P:` named, with their first bars.
    pub labels: Vec<(&'a str, usize)>,
    /// Signs such as a segno, which wait for the next note to say which bar is theirs.
    pub waiting: Marks,
    /// A fermata or breath stands on the next note.
    pub pause: bool,
    /// Whether a jump was given as a decoration, and not merely as text.
    pub has_signed_jump: bool,
    pub now: Quarters,
    parts_entered: usize,
    /// The letter, octave and alteration of the bar's accidentals.
    accidentals: Vec<(u8, i32, i32)>,
    /// The ratio of each open tuplet, and how many notes it still takes.
    tuplets: Vec<(Ratio, i64)>,
    /// What a `>` or `<` does to the next note, and when the pair should end.
    broken: Option<(Ratio, Quarters)>,
    /// Whether a broken rhythm joined notes of unequal length, which the standard leaves undefined.
    pub has_uneven_pair: bool,
    /// The onset of the latest note, chord or rest, and where its heads start.
    latest: (Quarters, usize),
    /// The layer that `&` has reached in this bar, from zero.
    overlay: u16,
    /// How many heads there were at the end of each line, unless a line ended at a bar line.
    line_ends: Option<Vec<usize>>,
}

impl<'a> Voice<'a> {
    pub fn new(id: &'a str, settings: Settings) -> Self {
        // Room for a tune of the usual size.
        let part =
            Part { heads: Vec::with_capacity(192), measures: Vec::with_capacity(40), ..Part::default() };
        Self { id, part, settings, line_ends: Some(Vec::new()), ..Self::default() }
    }

    pub fn has_music(&self) -> bool {
        !self.part.measures.is_empty() || self.part.open.length > Quarters::ZERO
    }

    pub fn change(&mut self, settings: Settings, is_new_key: bool) {
        self.settings = settings;
        if is_new_key {
            self.accidentals.clear();
        }
    }

    /// Sounds a note, a chord or (with no notes) a rest. A chord lasts as long as its first note.
    pub fn sound(&mut self, notes: &[Written], length: Ratio, reach: Reach) -> Result<(), Error> {
        let length = self.length(notes.first().map_or((1, 1), |first| first.length), length)?;
        self.latest = (self.now, self.part.heads.len());
        for note in notes {
            let written = notation::pitch(note.letter.into(), self.alteration(note, reach), note.octave)?;
            let pitch = notation::transposed(written, self.settings.transposition())?;
            let head = Head::new(self.now, length, pitch, self.overlay + 1);
            self.part.push(Head { tied: note.tied, unmarked: note.accidental.is_none(), ..head })?;
        }
        if std::mem::take(&mut self.pause) {
            self.part.end_phrase();
        }
        self.pass(length)
    }

    /// How long the next note lasts, which uses up its share of any tuplet or broken rhythm.
    fn length(&mut self, own: Ratio, outer: Ratio) -> Result<Quarters, Error> {
        let unit = self.settings.unit.unwrap_or_else(|| self.settings.unit_or_default());
        let mut length = scaled(scaled(unit, own.0, own.1)?, outer.0, outer.1)?;
        for ((times, over), left) in &mut self.tuplets {
            (length, *left) = (scaled(length, *times, *over)?, *left - 1);
        }
        self.tuplets.retain(|(_, left)| *left > 0);
        if let Some(((times, over), pair_end)) = self.broken.take() {
            length = scaled(length, times, over)?;
            self.has_uneven_pair |= pair_end != self.now + length;
        }
        Ok(length)
    }

    fn pass(&mut self, length: Quarters) -> Result<(), Error> {
        if self.waiting != Marks::default() {
            self.part.open.marks.merge(std::mem::take(&mut self.waiting));
        }
        self.now = after(self.now, length)?;
        let key = notation::transposed_key(self.settings.key, self.settings.transposition());
        self.part.fill(self.now, self.settings.metre, key);
        Ok(())
    }

    fn alteration(&mut self, note: &Written, reach: Reach) -> i32 {
        let reaches = |&(letter, octave, _): &(u8, i32, i32)| {
            letter == note.letter
                && (reach == Reach::AllOctaves || reach == Reach::Octave && octave == note.octave)
        };
        if let Some(alteration) = note.accidental.filter(|_| reach != Reach::Note) {
            self.accidentals.retain(|earlier| !reaches(earlier));
            self.accidentals.push((note.letter, note.octave, alteration));
        }
        let carried =
            self.accidentals.iter().find(|earlier| reaches(earlier)).map(|&(.., alteration)| alteration);
        note.accidental.or(carried).unwrap_or(self.settings.signature[usize::from(note.letter - b'A')])
    }

    /// `Z4`: whole bars of rest.
    pub fn rest_bars(&mut self, count: i64) -> Result<(), Error> {
        let length = self.settings.metre.map_or(Quarters::whole(4), |metre| metre.bar_length());
        for bar in 0..count {
            if bar > 0 {
                self.end_bar()?;
            }
            self.latest = (self.now, self.part.heads.len());
            self.pass(length)?;
        }
        Ok(())
    }

    /// Ties the latest note or chord to the next.
    pub fn tie(&mut self) {
        self.part.heads[self.latest.1..].iter_mut().for_each(|head| head.tied = true);
    }

    /// `(p:q:r`: the next `r` notes go `p` in the time of `q`.
    pub fn tuplet(&mut self, p: i64, q: Option<i64>, r: Option<i64>) {
        let is_compound = self.settings.metre.is_some_and(|metre| metre.beats % 3 == 0 && metre.beats > 3);
        let usual = match p {
            2 | 4 | 8 => 3,
            3 | 6 => 2,
            _ => 2 + i64::from(is_compound),
        };
        // Tuplets hardly nest deeper than this; more are slips that would shrink every later note.
        self.tuplets.truncate(2);
        let tuplet = ((q.unwrap_or(usual), p), r.unwrap_or(p));
        // So is a sign typed twice.
        self.tuplets.retain(|open| *open != tuplet);
        self.tuplets.push(tuplet);
    }

    /// A run of `count` signs `>` (`first_is_long`) or `<`. Says whether a note stood before it in the bar.
    pub fn break_rhythm(&mut self, count: usize, first_is_long: bool) -> Result<bool, Error> {
        let (onset, first_head) = self.latest;
        if self.now <= onset {
            return Ok(false);
        }
        let over = 1 << count.min(8);
        let (long, short) = ((2 * over - 1, over), (1, over));
        let (first, second) = if first_is_long { (long, short) } else { (short, long) };
        let length = scaled(self.now - onset, first.0, first.1)?;
        self.part.heads[first_head..].iter_mut().for_each(|head| head.duration = length);
        self.broken = Some((second, after(self.now, self.now - onset)?));
        self.now = after(onset, length)?;
        if self.overlay == 0 {
            self.part.open.length = self.now;
        }
        Ok(true)
    }

    /// `&`: another layer starts at the last bar line.
    pub fn overlay(&mut self) {
        (self.now, self.overlay) = (Quarters::ZERO, (self.overlay + 1).min(99));
    }

    pub fn end_bar(&mut self) -> Result<(), Error> {
        self.part.open.marks.merge(self.waiting.take_closing());
        if std::mem::take(&mut self.pause) {
            self.part.end_phrase();
        }
        self.accidentals.clear();
        self.broken = self.broken.map(|(ratio, end)| (ratio, (end - self.now).max(Quarters::ZERO)));
        (self.now, self.overlay) = (Quarters::ZERO, 0);
        self.part.close()
    }

    /// Starts the part that is the `count`th of the tune, unless this voice is already in it.
    pub fn enter_part(&mut self, (name, count): (&'a str, usize)) -> Result<(), Error> {
        if std::mem::replace(&mut self.parts_entered, count) != count {
            self.end_bar()?;
            self.labels.push((name, self.part.measures.len()));
        }
        Ok(())
    }

    pub fn end_line(&mut self, is_continued: bool) {
        match &mut self.line_ends {
            Some(ends) if self.now > Quarters::ZERO && !is_continued => ends.push(self.part.heads.len()),
            ends => *ends = None,
        }
    }

    pub fn finish(&mut self, is_fragment: bool) -> Result<(), Error> {
        self.end_bar()?;
        self.part.percussion = self.settings.percussion;
        // Typesetters end lines at bar lines. Where none does, the lines are phrases, as in EsAC.
        for end in self.line_ends.take().filter(|ends| ends.len() > 1 && !is_fragment).unwrap_or_default() {
            if let Some(head) = self.part.heads[..end].last_mut() {
                head.ends_phrase = true;
            }
        }
        // Text is not an instruction to a player, and a bare "D.C." under a dance only says to go round again.
        let bars = &mut self.part.measures;
        if !self.has_signed_jump && !bars.iter().any(|bar| bar.marks.fine || bar.marks.to_coda) {
            bars.iter_mut().for_each(|bar| bar.marks.jump = None);
        }
        Ok(())
    }
}

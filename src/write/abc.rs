//! A melody as an ABC tune, laid out to be drawn.

use std::ops::Range;

use super::rhythm::{self, Group, Symbol};
use super::spelling::{self, Accidentals};
use crate::music::{Bar, Key, Melody, Metre, Mode, Quarters};
use crate::read::score::notation::note_at_fifths;

/// A line is broken at the first bar line after this many symbols, counting a bar line as two.
const LINE_SYMBOLS: usize = 28;

/// An ABC tune that knows where its notes are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Abc {
    /// The tune.
    pub text: String,
    /// For each note of the melody, the bytes of `text` that write it: one range for each tied head.
    pub notes: Vec<Vec<Range<usize>>>,
}

/// The melody as an ABC tune, with repeats written out and a breath mark at each phrase end.
pub fn abc(melody: &Melody, title: &str) -> String {
    abc_with_ranges(melody, title).text
}

/// As [`abc`], with the place of each note, for highlighting.
pub fn abc_with_ranges(melody: &Melody, title: &str) -> Abc {
    let unbarred = [Bar { onset: Quarters::ZERO, metre: None, key: None }];
    let bars = if melody.bars().is_empty() { &unbarred } else { melody.bars() };
    let text =
        format!("X:1\nT:{}\nM:{}\nL:1/8\nK:{}\n", escape(title), metre(bars[0].metre), key(bars[0].key));
    let abc = Abc { text, notes: vec![Vec::new(); melody.notes().len()] };
    let mut writer = Writer { abc, melody, fitting: spelling::fitting_signature(melody), on_line: 0 };
    for (index, bar) in bars.iter().enumerate() {
        let before = bars[index.saturating_sub(1)];
        if bar.metre != before.metre {
            writer.abc.text += &format!("[M:{}] ", metre(bar.metre));
        }
        if bar.key != before.key {
            writer.abc.text += &format!("[K:{}] ", key(bar.key));
        }
        let lead = if melody.bars().is_empty() { Quarters::ZERO } else { melody.bar_lead(index) };
        writer.bar(bar, lead, bars.get(index + 1).map_or(melody.end(), |next| next.onset));
        writer.bar_line(index + 1 == bars.len());
    }
    writer.abc
}

struct Writer<'m> {
    abc: Abc,
    melody: &'m Melody,
    /// The signature by which pitches are spelled where there is none.
    fitting: i32,
    on_line: usize,
}

impl Writer<'_> {
    fn bar(&mut self, bar: &Bar, lead: Quarters, end: Quarters) {
        let signature = bar.key.filter(is_drawable).map(|key| i32::from(key.fifths));
        let mut accidentals = Accidentals::new(signature.unwrap_or(0));
        let beat = bar.metre.map_or(1.0, beam_length);
        let mut beam = None;
        for Group { tuplet, symbols } in rhythm::groups(self.melody, bar.onset, end) {
            // A space ends a beam: at each beat, and round a tuplet or a long note.
            let is_short = tuplet.is_none() && symbols[0].value < Quarters::whole(1);
            let this = is_short.then(|| ((symbols[0].onset + lead).to_f64() / beat) as i64);
            if symbols[0].onset > Quarters::ZERO && (this.is_none() || this != beam) {
                let is_overlong = self.on_line > 2 * LINE_SYMBOLS;
                self.space(is_overlong);
            }
            beam = this;
            match tuplet {
                Some((3, _)) if symbols.len() == 3 => self.abc.text += "(3",
                Some((count, time)) => self.abc.text += &format!("({count}:{time}:{}", symbols.len()),
                None => {}
            }
            for symbol in symbols {
                self.symbol(symbol, signature.unwrap_or(self.fitting), &mut accidentals);
            }
        }
    }

    fn bar_line(&mut self, is_last: bool) {
        self.abc.text += if is_last { " |]" } else { " |" };
        self.on_line += 2;
        self.space(is_last || self.on_line >= LINE_SYMBOLS);
    }

    fn space(&mut self, ends_line: bool) {
        self.abc.text.push(if ends_line { '\n' } else { ' ' });
        self.on_line *= usize::from(!ends_line);
    }

    fn symbol(&mut self, symbol: Symbol, signature: i32, accidentals: &mut Accidentals) {
        self.on_line += 1;
        let text = &mut self.abc.text;
        let Some(index) = symbol.note else { return text.extend(["z", &length(symbol.value)]) };
        let note = self.melody.notes()[index];
        if note.ends_phrase && !symbol.tied {
            *text += "!breath!";
        }
        let (start, name @ (letter, alteration, octave)) =
            (text.len(), spelling::spell(note.pitch, signature));
        if accidentals.needed(name) {
            *text += ["__", "_", "=", "^", "^^"][(alteration + 2) as usize];
        }
        text.push(if octave > 4 { letter.to_ascii_lowercase() } else { letter });
        text.extend((5..octave).map(|_| '\'').chain((octave..4).map(|_| ',')));
        *text += &length(symbol.value);
        self.abc.notes[index].push(start..text.len());
        text.extend(symbol.tied.then_some('-'));
    }
}

/// How many quarter notes a beam spans: a beat, but the whole of 3/8.
fn beam_length(metre: Metre) -> f64 {
    match metre {
        Metre { beats: 3, unit: 8.. } => metre.bar_length().to_f64(),
        _ => metre.beat_length().to_f64().max(1.0),
    }
}

/// A length in eighth notes.
fn length(value: Quarters) -> String {
    let eighths = value + value;
    match (eighths.numerator(), eighths.denominator()) {
        (1, 1) => String::new(),
        (1, 2) => "/".to_owned(),
        (1, over) => format!("/{over}"),
        _ => eighths.to_string(),
    }
}

fn metre(metre: Option<Metre>) -> String {
    metre.map_or("none".to_owned(), |Metre { beats, unit }| format!("{beats}/{unit}"))
}

fn is_drawable(key: &Key) -> bool {
    key.fifths.unsigned_abs() <= 7
}

fn key(key: Option<Key>) -> String {
    let Some(key) = key.filter(is_drawable) else { return "none".to_owned() };
    let (letter, alteration) =
        note_at_fifths(i32::from(key.fifths) + key.mode.map_or(0, Mode::fifths_above_major));
    let mode = key.mode.map_or("", |mode| if mode == Mode::Minor { "m" } else { &mode.name()[..3] });
    format!("{letter}{}{mode}", ["b", "", "#"][(alteration.signum() + 1) as usize])
}

/// A title on one line, in which nothing starts a comment or an escape.
fn escape(title: &str) -> String {
    let line = title.split(char::is_control).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
    line.replace('\\', "\\\\").replace('%', "\\%").replace('&', "\\&")
}

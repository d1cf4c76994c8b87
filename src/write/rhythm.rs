//! A bar's notes and rests as values that can be drawn: tied where need be, and grouped into tuplets.

use crate::music::{Melody, Quarters};

/// One note head or rest.
#[derive(Clone, Copy)]
pub struct Symbol {
    /// The index of its note in the melody; none for a rest.
    pub note: Option<usize>,
    /// The time from the bar line.
    pub onset: Quarters,
    /// The length as drawn, which in a tuplet is not the length as played.
    pub value: Quarters,
    /// Whether its note goes on in the next symbol.
    pub tied: bool,
}

/// Symbols that go `tuplet.0` in the time of `tuplet.1`, or one symbol outside any tuplet.
pub struct Group {
    pub tuplet: Option<(i64, i64)>,
    pub symbols: Vec<Symbol>,
}

/// The symbols that fill the time from `start` to `end`.
pub fn groups(melody: &Melody, start: Quarters, end: Quarters) -> Vec<Group> {
    let mut groups = Vec::new();
    let spans = spans(melody, start, end);
    let mut rest = spans.as_slice();
    while let Some(first) = rest.first() {
        // A tuplet runs until the time is a plain fraction again.
        let is_plain = |span: &Symbol| odd_part(span.onset + span.value - first.onset) == 1;
        let (run, later) = rest.split_at(rest.iter().position(is_plain).map_or(rest.len(), |last| last + 1));
        let count = (1..=9).step_by(2).find(|count| run.iter().all(|span| count % odd_part(span.value) == 0));
        match count.filter(|&count| count > 1) {
            Some(count) => {
                let time = 1 << count.ilog2();
                let stretch = |span: &Symbol| Symbol {
                    value: span.value.checked_scale(count, time).unwrap_or_default(),
                    ..*span
                };
                groups.push(Group {
                    tuplet: Some((count, time)),
                    symbols: run.iter().map(stretch).flat_map(drawable).collect(),
                });
            }
            None => groups.extend(
                run.iter()
                    .copied()
                    .flat_map(drawable)
                    .map(|symbol| Group { tuplet: None, symbols: vec![symbol] }),
            ),
        }
        rest = later;
    }
    groups
}

fn odd_part(time: Quarters) -> i64 {
    time.denominator() >> time.denominator().trailing_zeros()
}

/// One symbol for each note or rest, whatever its length.
fn spans(melody: &Melody, start: Quarters, end: Quarters) -> Vec<Symbol> {
    let mut spans = Vec::new();
    let mut now = start;
    let mut until = |time: Quarters, note, tied| {
        if time > now {
            spans.push(Symbol { note, onset: now - start, value: time - now, tied });
            now = time;
        }
    };
    let first = melody.notes().partition_point(|note| note.end() <= start);
    for (index, note) in
        melody.notes().iter().enumerate().skip(first).take_while(|(_, note)| note.onset < end)
    {
        until(note.onset, None, false);
        until(note.end().min(end), Some(index), note.end() > end);
    }
    until(end, None, false);
    spans
}

/// A span cut into plain and dotted values. One that no tuplet fits stays whole: it still plays rightly.
fn drawable(span: Symbol) -> Vec<Symbol> {
    if odd_part(span.value) > 1 || span.value > Quarters::whole(256) {
        return vec![span];
    }
    let mut symbols = Vec::new();
    let mut left = span;
    while left.value > Quarters::ZERO {
        let count = left.value.numerator();
        let unit = left.value.denominator();
        let plain = (1 << count.ilog2()).min(8 * unit);
        let dotted = if plain > 1 && count >= plain + plain / 2 { plain + plain / 2 } else { plain };
        let value = Quarters::new(dotted, unit).unwrap_or(left.value);
        symbols.push(Symbol {
            value,
            tied: span.note.is_some() && (span.tied || value < left.value),
            ..left
        });
        left = Symbol { onset: left.onset + value, value: left.value - value, ..left };
    }
    symbols
}

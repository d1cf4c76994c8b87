//! The tokens of a melody: runs of viewpoint values, its bars, phrases and scale, and how it starts and ends.

use rustc_hash::FxHashMap;

use super::tokens::{Token, add_runs, extend, token};
use crate::music::Viewpoint::{self, *};
use crate::music::{Melody, Value};

/// Later notes of a very long melody add cost and little else.
const NOTES_READ: usize = 400;

/// Stands before the first note and after the last.
const EDGE: u64 = u64::MAX / 3;

/// The value of every viewpoint at each note of a melody, and the bar of each note.
pub(super) struct Columns {
    values: [Vec<Option<Value>>; Viewpoint::ALL.len()],
    bars: Vec<Option<usize>>,
    fifths: Option<i8>,
}

impl Columns {
    pub fn of(melody: &Melody) -> Self {
        let column = |viewpoint: Viewpoint| viewpoint.values(melody).into_iter().take(NOTES_READ).collect();
        let bars = melody.notes().iter().take(NOTES_READ).map(|note| melody.bar_at(note.onset)).collect();
        Self {
            values: Viewpoint::ALL.map(column),
            bars,
            fifths: melody.bars().iter().find_map(|bar| Some(bar.key?.fifths)),
        }
    }

    pub fn values(&self, viewpoint: Viewpoint) -> &[Option<Value>] {
        &self.values[viewpoint as usize]
    }

    /// A token for each note, made of its values for all these viewpoints.
    pub fn linked(&self, viewpoints: &[Viewpoint]) -> Vec<Token> {
        let value =
            |viewpoint: Viewpoint, at: usize| self.values(viewpoint)[at].map_or(EDGE, |value| value as u64);
        (0..self.bars.len())
            .map(|at| token(viewpoints.iter().map(|&viewpoint| value(viewpoint, at))))
            .collect()
    }

    fn by_bar(&self, viewpoint: Viewpoint, describe: impl Fn(&[Token]) -> Token) -> Vec<Token> {
        let mut values = &self.linked(&[viewpoint])[..];
        self.bars
            .chunk_by(|a, b| a == b)
            .filter_map(|bar| values.split_off(..bar.len()))
            .map(describe)
            .collect()
    }
}

/// One way to see a melody. Each has a model of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum View {
    /// Runs of up to this many notes, by linked viewpoints.
    Runs(&'static [Viewpoint], usize),
    /// The rhythms of bars and of pairs of bars.
    BarRhythms,
    /// The numbers of notes in successive bars, which follow the syllables of the verse.
    BarCounts,
    /// The pitches on the beats.
    Skeleton,
    /// The first and the last few notes.
    Ends,
    /// The length and last note of each phrase.
    Phrases,
    /// How far back each bar was last heard, in its rhythm and in its pitches.
    Form,
    /// Which pitches are used together, and under which key signature.
    Scale,
}

impl View {
    pub const ALL: [Self; 20] = [
        Self::Runs(&[Pitch], 4),
        Self::Runs(&[Interval], 4),
        Self::Runs(&[Step], 5),
        Self::Runs(&[Degree], 4),
        Self::Runs(&[FromFinal], 3),
        Self::Runs(&[Duration], 6),
        Self::Runs(&[DurationContour], 6),
        Self::Runs(&[Position, Duration], 3),
        Self::Runs(&[Metre, Position], 3),
        Self::Runs(&[Interval, DurationRatio], 3),
        Self::Runs(&[Contour, Duration], 3),
        Self::Runs(&[FromFinal, Duration], 2),
        Self::Runs(&[FromFinal, Beat], 3),
        Self::BarRhythms,
        Self::BarCounts,
        Self::Skeleton,
        Self::Ends,
        Self::Phrases,
        Self::Form,
        Self::Scale,
    ];

    pub fn add_tokens(self, columns: &Columns, tokens: &mut Vec<Token>) {
        let (items, longest) = match self {
            Self::Runs(viewpoints, longest) => (columns.linked(viewpoints), longest),
            Self::BarRhythms => (columns.by_bar(Duration, |lengths| token(lengths.iter().copied())), 2),
            Self::BarCounts => (columns.by_bar(Duration, |lengths| lengths.len() as u64), 4),
            Self::Skeleton => {
                let notes = columns.linked(&[FromFinal]).into_iter().zip(columns.values(Beat));
                (notes.filter(|(_, beat)| **beat != Some(0)).map(|(pitch, _)| pitch).collect(), 3)
            }
            Self::Form => (form(columns), 3),
            Self::Ends => return add_ends(columns, tokens),
            Self::Phrases => return add_phrases(columns, tokens),
            Self::Scale => return add_scale(columns, tokens),
        };
        add_runs(&[&[EDGE], &items[..], &[EDGE]].concat(), 1, longest, tokens);
    }
}

fn add_ends(columns: &Columns, tokens: &mut Vec<Token>) {
    for viewpoint in [FromFinal, Duration, Interval] {
        let mut items = columns.linked(&[viewpoint]);
        for end in 0..2 {
            let mut run = token([viewpoint as u64, end]);
            for &item in items.iter().take(6) {
                run = extend(run, item);
                tokens.push(run);
            }
            items.reverse();
        }
    }
}

fn form(columns: &Columns) -> Vec<Token> {
    let [rhythms, pitches] = [Duration, Pitch].map(|viewpoint| {
        let mut last_heard = FxHashMap::default();
        let bars = (0..).zip(columns.by_bar(viewpoint, |values| token(values.iter().copied())));
        bars.map(move |(at, bar)| last_heard.insert(bar, at).map_or(0, |before| at - before))
    });
    rhythms.zip(pitches).map(|(rhythm, pitch)| token([rhythm, pitch])).collect()
}

fn add_phrases(columns: &Columns, tokens: &mut Vec<Token>) {
    let pitches = columns.linked(&[FromFinal]);
    let mut start = 0;
    let mut lengths = Vec::new();
    let mut cadences = Vec::new();
    for (at, _) in columns.values(Phrase).iter().enumerate().filter(|(_, edge)| **edge == Some(1)) {
        lengths.push((at + 1 - start) as u64);
        cadences.push(pitches[at]);
        start = at + 1;
    }
    tokens.push(token([EDGE, lengths.len() as u64]));
    [lengths, cadences].iter().for_each(|items| add_runs(items, 1, 2, tokens));
}

fn add_scale(columns: &Columns, tokens: &mut Vec<Token>) {
    for viewpoint in [FromFinal, Pitch] {
        let mut used: Vec<_> =
            columns.values(viewpoint).iter().flatten().map(|&value| value as u64).collect();
        used.sort_unstable_by_key(|&value| value as Value);
        used.dedup();
        add_runs(&[&[EDGE], &used[..], &[EDGE]].concat(), 2, 4, tokens);
    }
    let fifths = columns.fifths.map_or(EDGE, |fifths| fifths as u64);
    let last = columns.values(Pitch).last().copied().flatten().unwrap_or(0) as u64;
    tokens.extend([token([EDGE, EDGE, fifths]), token([EDGE, EDGE, fifths, last])]);
}

//! How alike the lines of a chart are.

use crate::music::chart::{Chart, ChordBar, Line};
use crate::music::chord::Chord;

/// Lines are compared by this many bars at most.
const COMPARED_BARS: usize = 16;
/// Lines at least this alike count as repeats of each other.
pub(super) const REPEAT: f32 = 0.7;
/// The number of numerals, and one for no chord.
pub(super) const HARMONIES: usize = 73;

/// A value for each pair of lines.
pub(super) type Square = Vec<Vec<f32>>;

/// Every line of a chart against every other, in several senses. A change of key makes no difference.
pub(super) struct Likeness {
    /// The share of each line's time that each harmony fills.
    pub(super) shares: Vec<[f32; HARMONIES]>,
    /// Bar by bar, over the longer line: 0 to 1.
    pub(super) whole: Square,
    /// Bar by bar, over the shorter line: 0 to 1.
    pub(super) opening: Square,
    /// How far their harmonies overlap, in any order: 0 to 1.
    pub(super) palette: Square,
    /// For how many seconds the music from the first line on repeats that from the second on.
    pub(super) ahead: Square,
    /// The same for the music up to the end of each.
    pub(super) behind: Square,
}

/// A chord in its key at each quarter of a bar.
type Sketch = [Option<(Chord, usize)>; 4];

/// The index of a chord's numeral among the [`HARMONIES`].
pub(super) fn harmony(chord: Option<Chord>, tonic: u8) -> usize {
    chord.map_or(HARMONIES - 1, |chord| chord.numeral(tonic).value() as usize)
}

impl Likeness {
    pub(super) fn of(chart: &Chart) -> Self {
        let lines = &chart.lines;
        let count = chart.lines.len();
        let sketch_line =
            |line: &Line| line.played().take(COMPARED_BARS).map(|bar| sketch(bar, line.tonic)).collect();
        let sketches: Vec<Vec<Sketch>> = lines.iter().map(sketch_line).collect();
        let shares: Vec<_> = lines.iter().map(shares).collect();
        let [mut whole, mut opening, mut palette, mut ahead, mut behind] =
            std::array::from_fn(|_| vec![vec![0.0; count]; count]);
        for a in 0..count {
            let used: Vec<_> = (0..HARMONIES).filter(|&harmony| shares[a][harmony] > 0.0).collect();
            for b in 0..=a {
                let ours = &sketches[a];
                let theirs = &sketches[b];
                let bars: f32 = ours.iter().zip(theirs).map(|(ours, theirs)| agreement(ours, theirs)).sum();
                for (square, value) in [
                    (&mut whole, bars / ours.len().max(theirs.len()) as f32),
                    (&mut opening, bars / ours.len().min(theirs.len()) as f32),
                    (&mut palette, used.iter().map(|&at| shares[a][at].min(shares[b][at])).sum()),
                ] {
                    (square[a][b], square[b][a]) = (value, value);
                }
            }
        }
        let extend = |runs: &mut Square, a: usize, b: usize, step: isize| {
            let next = || runs.get(a.checked_add_signed(step)?)?.get(b.checked_add_signed(step)?).copied();
            if a != b && (whole[a][b] + opening[a][b]) / 2.0 >= REPEAT {
                runs[a][b] = lines[a].seconds() as f32 * whole[a][b] + next().unwrap_or(0.0);
            }
        };
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            extend(&mut behind, a, b, -1);
            extend(&mut ahead, count - 1 - a, b, 1);
        }
        Self { shares, whole, opening, palette, ahead, behind }
    }

    /// For how many seconds the surroundings of two lines agree, the lines included.
    pub(super) fn passage(&self, a: usize, b: usize) -> f32 {
        self.ahead[a][b]
            + if a.min(b) > 0 && self.ahead[a][b] > 0.0 { self.behind[a - 1][b - 1] } else { 0.0 }
    }
}

fn sketch(bar: &ChordBar, tonic: u8) -> Sketch {
    std::array::from_fn(|quarter| {
        let chord = bar.chords[(2 * quarter + 1) * bar.chords.len() / 8]?;
        Some((Chord { root: chord.numeral(tonic).degree, ..chord }, harmony(Some(chord), tonic)))
    })
}

fn agreement(ours: &Sketch, theirs: &Sketch) -> f32 {
    let quarter = |pair| match pair {
        (ours, theirs) if ours == theirs => 1.0,
        (Some((_, ours)), Some((_, theirs))) if ours == theirs => 0.8,
        (Some((Chord { root: ours, .. }, _)), Some((Chord { root: theirs, .. }, _))) if ours == theirs => 0.6,
        _ => 0.0,
    };
    ours.iter().copied().zip(theirs.iter().copied()).map(quarter).sum::<f32>() / 4.0
}

fn shares(line: &Line) -> [f32; HARMONIES] {
    let mut shares = [0.0; HARMONIES];
    for bar in &line.bars {
        for &chord in &bar.chords {
            shares[harmony(chord, line.tonic)] += 1.0 / (bar.chords.len() * line.bars.len()) as f32;
        }
    }
    shares
}

//! Global alignment of melodies with affine gaps (Gotoh, 1982).
//!
//! As in van Kranenburg's work on Dutch tune families, two melodies are first brought into one key by their
//! pitch histograms, and notes are compared by pitch and metric weight. Here they are compared by rhythm and
//! intervals too, and no phrase marks are needed. [`scores`] aligns one melody with 64 others at once, one
//! in each lane of a vector (Rognes, 2011); [`Alignment`] aligns one pair and keeps the path.

use std::array;

use multiversion::multiversion;

use super::sketch::{COST_LIMITS, FEATURES, Features, Line, Pitches, SEMITONE, distance};

/// How many melodies are aligned at once.
pub(super) const LANES: usize = 64;

const MATCH: i16 = 64;
const OTHER_PITCH: u8 = 12;
const GAP_OPEN: i16 = 80;
const GAP_EXTEND: i16 = 4;
const IMPOSSIBLE: i16 = -20_000;

/// The transpositions tried, in semitones from equal mean pitch. The first wins a tie.
const SHIFTS: [i8; 11] = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5];

/// A melody's pitch histogram at each of the [`SHIFTS`].
struct Keys([Pitches; SHIFTS.len()]);

impl Keys {
    fn of(line: &Line<'_>) -> Self {
        let bin = |bin: usize, shift: i8| line.pitches.get(bin.wrapping_add_signed(shift.into())).copied();
        Self(SHIFTS.map(|shift| array::from_fn(|at| bin(at, shift).unwrap_or(0))))
    }

    /// The notes of another melody in this one's key.
    #[inline(always)]
    fn transpose<'a>(&self, other: &Line<'a>) -> impl Iterator<Item = Features> + use<'a> {
        let mut best = (u32::MAX, 0);
        for (key, shift) in self.0.iter().zip(SHIFTS) {
            let misfit = distance(key, other.pitches);
            if misfit < best.0 {
                best = (misfit, shift);
            }
        }
        other.notes.iter().copied().map(move |mut note| {
            note[0] = note[0].saturating_add_signed(best.1 * SEMITONE as i8);
            note
        })
    }
}

#[inline(always)]
fn reward(a: &Features, b: Features) -> i16 {
    let mut cost = if a[0] == b[0] { 0 } else { OTHER_PITCH };
    for feature in 0..FEATURES {
        // `abs_diff` would widen the bytes, and so quarter the number that a vector holds.
        let difference = a[feature].saturating_sub(b[feature]) | b[feature].saturating_sub(a[feature]);
        cost = cost.wrapping_add(difference.min(COST_LIMITS[feature]));
    }
    MATCH.wrapping_sub(cost.into())
}

/// The score of a gap that ends here, given one that could go on and a path that could open one.
#[inline(always)]
fn gap(open: i16, closed: i16) -> i16 {
    open.max(closed.wrapping_sub(GAP_OPEN)).wrapping_sub(GAP_EXTEND)
}

fn leading_gap(notes: usize) -> i16 {
    if notes == 0 { 0 } else { -GAP_OPEN - GAP_EXTEND * notes as i16 }
}

/// A total as a share of the most that melodies of these lengths could reach.
fn normalise(total: i16, a: &Line<'_>, b: &Line<'_>) -> f32 {
    f32::from(total) / f32::from(MATCH) / ((a.notes.len() * b.notes.len()) as f32).sqrt()
}

/// One note of each of the other melodies, and the last row's scores there.
#[derive(Clone)]
#[repr(align(64))]
struct Column {
    notes: [[u8; LANES]; FEATURES],
    best: [i16; LANES],
    gap: [i16; LANES],
}

/// How well `query` aligns with each of `others`: one for the same melody. It is quickest when neighbours in
/// the list have like lengths.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn scores(query: &Line<'_>, others: &[Line<'_>]) -> Vec<f32> {
    let keys = Keys::of(query);
    let mut scores = Vec::with_capacity(others.len());
    let mut columns = Vec::new();
    for batch in others.chunks(LANES) {
        let longest = batch.iter().map(|other| other.notes.len()).max().unwrap_or(0);
        columns.clear();
        columns.extend((1..=longest).map(|notes| Column {
            notes: [[0; LANES]; FEATURES],
            best: [leading_gap(notes); LANES],
            gap: [IMPOSSIBLE; LANES],
        }));
        for (lane, other) in (0..LANES).zip(batch) {
            for (column, note) in columns.iter_mut().zip(keys.transpose(other)) {
                (0..FEATURES).for_each(|feature| column.notes[feature][lane] = note[feature]);
            }
        }
        for (row, &note) in query.notes.iter().enumerate() {
            fill_row(&mut columns, row, note);
        }
        let total = |lane: usize, other: &Line<'_>| columns[other.notes.len() - 1].best[lane];
        scores.extend(
            batch.iter().enumerate().map(|(lane, other)| normalise(total(lane, other), query, other)),
        );
    }
    scores
}

/// A function of its own, because it is not vectorised when it is inlined into [`scores`].
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn fill_row(columns: &mut [Column], row: usize, note: Features) {
    let mut diagonal = [leading_gap(row); LANES];
    let mut left = [leading_gap(row + 1); LANES];
    let mut gap_across = [IMPOSSIBLE; LANES];
    for column in columns {
        for lane in 0..LANES {
            let paired =
                diagonal[lane].wrapping_add(reward(&note, array::from_fn(|f| column.notes[f][lane])));
            diagonal[lane] = column.best[lane];
            column.gap[lane] = gap(column.gap[lane], column.best[lane]);
            gap_across[lane] = gap(gap_across[lane], left[lane]);
            left[lane] = paired.max(column.gap[lane]).max(gap_across[lane]);
            column.best[lane] = left[lane];
        }
    }
}

/// The notes of two melodies that correspond.
#[derive(Debug, Clone, PartialEq)]
pub struct Alignment {
    /// The positions of paired notes, in order. The notes between them have no partner.
    pub pairs: Vec<(usize, usize)>,
    /// How well they align, before chance is allowed for: one for the same melody.
    pub score: f32,
    lengths: (usize, usize),
}

impl Alignment {
    /// The best alignment of two melodies.
    pub fn of(a: &Line<'_>, b: &Line<'_>) -> Self {
        const BEST: usize = 0;
        const DOWN: usize = 1;
        const ACROSS: usize = 2;
        let other: Vec<_> = Keys::of(a).transpose(b).collect();
        let (mut i, mut j) = (a.notes.len(), other.len());
        let mut table = vec![vec![[IMPOSSIBLE; 3]; j + 1]; i + 1];
        for (i, j) in (0..=i).flat_map(|i| (0..=other.len()).map(move |j| (i, j))) {
            if i == 0 || j == 0 {
                table[i][j][BEST] = leading_gap(i + j);
                continue;
            }
            let down = gap(table[i - 1][j][DOWN], table[i - 1][j][BEST]);
            let across = gap(table[i][j - 1][ACROSS], table[i][j - 1][BEST]);
            let paired = table[i - 1][j - 1][BEST] + reward(&a.notes[i - 1], other[j - 1]);
            table[i][j] = [paired.max(down).max(across), down, across];
        }

        let score = normalise(table[i][j][BEST], a, b);
        let mut pairs = Vec::new();
        let mut state = BEST;
        while i > 0 && j > 0 {
            let cell = table[i][j];
            if state == BEST {
                state = [DOWN, ACROSS].into_iter().find(|&gap| cell[gap] == cell[BEST]).unwrap_or(BEST);
            }
            (i, j) = (i - usize::from(state != ACROSS), j - usize::from(state != DOWN));
            if state == BEST {
                pairs.push((i, j));
            } else if table[i][j][state] - GAP_EXTEND != cell[state] {
                state = BEST;
            }
        }
        pairs.reverse();
        Self { pairs, lengths: (a.notes.len(), other.len()), score }
    }

    /// Every note of both melodies in order, each beside its partner if it has one.
    pub fn columns(&self) -> Vec<(Option<usize>, Option<usize>)> {
        let mut columns = Vec::new();
        let mut next = (0, 0);
        for &(i, j) in self.pairs.iter().chain([&self.lengths]) {
            columns.extend((next.0..i).map(|i| (Some(i), None)).chain((next.1..j).map(|j| (None, Some(j)))));
            columns.extend(((i, j) != self.lengths).then_some((Some(i), Some(j))));
            next = (i + 1, j + 1);
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::similar::{Sketch, samples};

    /// The score of a path, added up without any table.
    fn score_of(pairs: &[(usize, usize)], a: &Line<'_>, b: &Line<'_>) -> f32 {
        let other: Vec<_> = Keys::of(a).transpose(b).collect();
        let mut total = 0;
        let mut next = (0, 0);
        for &(i, j) in pairs.iter().chain([&(a.notes.len(), other.len())]) {
            total += leading_gap(i - next.0) + leading_gap(j - next.1);
            total += a.notes.get(i).map_or(0, |note| reward(note, other[j]));
            next = (i + 1, j + 1);
        }
        normalise(total, a, b)
    }

    #[test]
    fn vector_scores_equal_the_scores_of_the_traced_paths() {
        let mut random = fastrand::Rng::with_seed(1);
        let lengths: Vec<_> = (0..70).map(|_| random.usize(1..60)).chain([600]).collect();
        let sketch = |notes| Sketch::of(&samples::melody(&samples::walk(&mut random, notes)));
        let sketches: Vec<_> = lengths.into_iter().map(sketch).collect();
        let lines: Vec<_> = sketches.iter().map(Sketch::line).collect();
        for query in lines.iter().step_by(10) {
            for (other, score) in lines.iter().zip(scores(query, &lines)) {
                let alignment = Alignment::of(query, other);
                assert_eq!([alignment.score, score_of(&alignment.pairs, query, other)], [score; 2]);
            }
        }
    }

    #[test]
    fn key_and_unit_of_time_do_not_matter_and_an_extra_note_is_skipped() {
        let [tune, moved, longer] = [
            "C4:1 E4:1 G4:2 F4:1 D4:1 B3:1 C4:2",
            "F5:1/2 A5:1/2 C6:1 Bb5:1/2 G5:1/2 E5:1/2 F5:1",
            "C4:1 E4:1 G4:2 B4:1 F4:1 D4:1 B3:1 C4:2",
        ]
        .map(|text| Sketch::of(&text.parse().unwrap()));
        assert_eq!(scores(&tune.line(), &[moved.line()]), [1.0]);
        let pairs = Alignment::of(&tune.line(), &longer.line()).pairs;
        assert_eq!(pairs, [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5), (5, 6), (6, 7)]);
    }
}

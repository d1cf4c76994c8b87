//! What the network sees of each line of a chart: its place, its shape, its harmony, and how it recurs.

use std::ops::Range;

use super::likeness::{HARMONIES, Likeness, REPEAT, harmony};
use crate::music::chart::{Chart, Line};
use crate::music::chord::{Chord, Triad};

/// How many numbers describe a line.
pub(super) const FEATURES: usize = 162;

/// How many of them, at the end, describe its section once the chart has been outlined.
pub(super) const OUTLINE: usize = 8;

/// The features of each line in turn. Each is of the order of one.
pub(super) fn describe(chart: &Chart, likeness: &Likeness) -> Vec<f32> {
    let song = Song::new(chart, likeness);
    let mut row = Row(Vec::with_capacity(chart.lines.len() * FEATURES));
    for line in 0..chart.lines.len() {
        row.add([1.0]);
        song.place(line, &mut row);
        song.shape(line, &mut row);
        song.harmony(line, &mut row);
        song.novelty(line, &mut row);
        song.recurrence(line, &mut row);
        for others in [0..line, line + 1..chart.lines.len()] {
            song.repeats_among(line, others, &mut row);
        }
        row.add([0.0; OUTLINE]);
    }
    debug_assert_eq!(row.0.len(), chart.lines.len() * FEATURES);
    row.0
}

struct Row(Vec<f32>);

impl Row {
    fn add(&mut self, values: impl IntoIterator<Item = f32>) {
        self.0.extend(values);
    }

    fn flags(&mut self, flags: impl IntoIterator<Item = bool>) {
        self.add(flags.into_iter().map(f32::from));
    }

    /// A value as its nearness to each of `count` whole numbers from zero.
    fn spread(&mut self, value: f32, count: usize) {
        let value = value.clamp(0.0, count as f32 - 1.0);
        self.add((0..count).map(|knot| (1.0 - (value - knot as f32).abs()).max(0.0)));
    }
}

struct Song<'a> {
    lines: &'a [Line],
    likeness: &'a Likeness,
    /// The time at which each line starts, from the first, and then that at which the last ends.
    starts: Vec<f32>,
    usual_seconds: f32,
    usual_bar_seconds: f32,
    usual_bars: f32,
    usual_pace: f32,
    /// The share of the song that each harmony fills.
    shares: [f32; HARMONIES],
    /// The first and last line that has each harmony.
    spans: [(usize, usize); HARMONIES],
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(1.0)
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

fn log_ratio(value: f32, usual: f32) -> f32 {
    (value / usual).ln().clamp(-2.0, 2.0)
}

fn seconds(line: &Line) -> f32 {
    (line.seconds() as f32).max(0.01)
}

fn bar_seconds(line: &Line) -> f32 {
    seconds(line) / line.bar_count() as f32
}

fn chords(line: &Line) -> impl DoubleEndedIterator<Item = Option<Chord>> {
    line.bars.iter().flat_map(|bar| bar.chords.iter().copied())
}

/// The chords struck in a bar, on average.
fn pace(line: &Line) -> f32 {
    let changes = chords(line).zip(chords(line).skip(1)).filter(|(before, chord)| before != chord).count();
    (changes + 1) as f32 / line.bars.len() as f32
}

/// One of the common roots (I, II, III, IV, V, VI, and the flat ones together), or 7 for no chord.
fn root_group(harmony: usize) -> usize {
    if harmony == HARMONIES - 1 { 7 } else { [0, 6, 1, 6, 2, 3, 6, 4, 6, 5, 6, 6][harmony % 12] }
}

impl<'a> Song<'a> {
    fn new(chart: &'a Chart, likeness: &'a Likeness) -> Self {
        let lines = &chart.lines[..];
        let times = lines.iter().map(|line| line.time.start).chain(lines.last().map(|line| line.time.end));
        let mut shares = [0.0; HARMONIES];
        let mut spans = [(usize::MAX, 0); HARMONIES];
        let total: f32 = lines.iter().map(seconds).sum();
        for (at, own) in likeness.shares.iter().enumerate() {
            for harmony in (0..HARMONIES).filter(|&harmony| own[harmony] > 0.0) {
                shares[harmony] += own[harmony] * seconds(&lines[at]) / total;
                spans[harmony] = (spans[harmony].0.min(at), at);
            }
        }
        Self {
            starts: times.map(|time| (time - lines[0].time.start).as_secs_f32()).collect(),
            usual_seconds: median(lines.iter().map(seconds)),
            usual_bar_seconds: median(lines.iter().map(bar_seconds)),
            usual_bars: median(lines.iter().map(|line| line.bar_count() as f32)),
            usual_pace: median(lines.iter().map(pace)),
            lines,
            likeness,
            shares,
            spans,
        }
    }

    fn length(&self) -> f32 {
        self.starts[self.lines.len()].max(1.0)
    }

    fn place(&self, at: usize, row: &mut Row) {
        let start = self.starts[at];
        let end = self.starts[at + 1];
        let last = self.lines.len() - 1;
        row.spread((start + end) / 2.0 / self.length() * 7.0, 8);
        row.spread((start / 7.0).ln_1p() * 2.0, 7);
        row.spread(((self.length() - end).max(0.0) / 7.0).ln_1p() * 2.0, 5);
        row.flags([at == 0, at == 1, at == last]);
        row.add([log_ratio(self.length(), 200.0), log_ratio(self.usual_seconds, 8.0)]);
        let line = &self.lines[at];
        let before = &self.lines[at.saturating_sub(1)];
        row.flags([
            line.tonic != self.lines[0].tonic,
            line.tonic != before.tonic,
            line.time.start > before.time.end,
        ]);
    }

    fn shape(&self, at: usize, row: &mut Row) {
        let line = &self.lines[at];
        let bars = self.lines[at].bar_count();
        row.flags(
            [1..2, 2..3, 3..4, 4..5, 5..6, 6..8, 8..9, 9..usize::MAX].map(|range| range.contains(&bars)),
        );
        row.flags([line.passes > 1, bars % 2 == 1, bars as f32 == self.usual_bars]);
        row.flags([line.bars.iter().any(|bar| bar.metre != line.bars[0].metre)]);
        let drift = log_ratio(bar_seconds(line), self.usual_bar_seconds);
        row.add([(drift * 5.0).tanh(), (drift * 50.0).tanh() / 2.0]);
        row.add([log_ratio(seconds(line), self.usual_seconds), log_ratio(seconds(line), 8.0)]);
    }

    fn harmony(&self, at: usize, row: &mut Row) {
        let line = &self.lines[at];
        let shares = &self.likeness.shares[at];
        let mut own = [0.0; 9];
        let mut usual = [0.0; 9];
        for (harmony, share) in shares.iter().enumerate() {
            let minor = (harmony / 12 == Triad::Minor as usize).then_some(8);
            for group in minor.into_iter().chain([root_group(harmony)]) {
                own[group] += share;
                usual[group] += self.shares[harmony];
            }
        }
        row.add(own);
        row.add(own.iter().zip(usual).map(|(own, usual)| 2.0 * (own - usual)));
        let [first, last] = [chords(line).next(), chords(line).next_back()].map(Option::flatten);
        for chord in [first, last] {
            row.spread(root_group(harmony(chord, line.tonic)) as f32, 8);
        }
        let share = |test: fn(Chord) -> bool| {
            chords(line).flatten().filter(|&chord| test(chord)).count() as f32 / chords(line).count() as f32
        };
        row.add([
            share(|chord| chord.bass != 0),
            share(|chord| chord.tones.count_ones() > 3),
            share(|chord| chord.triad() == Triad::Suspended),
            share(|chord| chord.triad() == Triad::Open),
        ]);
        let distinct = shares.iter().filter(|&&share| share > 0.0).count();
        row.spread(distinct as f32 - 1.0, 5);
        row.add([log_ratio(pace(line), 1.0), log_ratio(pace(line), self.usual_pace)]);
        let ends_still = matches!(&line.bars[..], [.., before, bar] if before.chords == bar.chords);
        row.flags([
            first == last,
            ends_still,
            at > 0 && chords(&self.lines[at - 1]).next_back() == Some(first),
        ]);
    }

    /// How unusual the line's harmonies are in this song.
    fn novelty(&self, at: usize, row: &mut Row) {
        let shares = &self.likeness.shares[at];
        let mean = |value: &dyn Fn(usize) -> f32| {
            (0..HARMONIES).filter(|&one| shares[one] > 0.0).map(|one| shares[one] * value(one)).sum::<f32>()
        };
        row.add([
            mean(&|harmony| -self.shares[harmony].max(1e-3).ln() / 2.0) - 0.7,
            mean(&|harmony| f32::from(self.spans[harmony].0 == at)).sqrt(),
            mean(&|harmony| f32::from(self.spans[harmony].1 == at)).sqrt(),
            mean(&|harmony| f32::from(self.spans[harmony].1 - self.spans[harmony].0 < 4)).sqrt(),
            mean(&|harmony| self.starts[self.spans[harmony].0] / self.length()) * 3.0,
        ]);
    }

    /// Where in the song the line recurs, and whether its surroundings recur with it.
    fn recurrence(&self, at: usize, row: &mut Row) {
        let Likeness { whole, opening, palette, .. } = self.likeness;
        let count = self.lines.len();
        for offset in [-4, -2, -1, 1, 2, 4] {
            row.add([at
                .checked_add_signed(offset)
                .and_then(|other| whole[at].get(other))
                .map_or(0.0, |&one| one)]);
        }
        for other in [0, count - 1, at.saturating_sub(1), (at + 1).min(count - 1)] {
            row.add([opening[at][other], palette[at][other]]);
        }
        let repeats: Vec<_> = (0..count).filter(|&other| other == at || whole[at][other] >= REPEAT).collect();
        let first = repeats[0];
        let last = repeats[repeats.len() - 1];
        row.spread((self.starts[first] / 7.0).ln_1p() * 1.5, 6);
        row.spread(self.starts[last + 1] / self.length() * 6.0 - 3.0, 4);
        row.add(
            [2.0 * repeats.iter().map(|&other| seconds(&self.lines[other])).sum::<f32>() / self.length()],
        );
        row.spread(repeats.chunk_by(|a, b| b - a <= 2).count() as f32 - 1.0, 5);
        // A section tends to start where its copies are reached by different ways, and to end where they part.
        for step in [-1, 1] {
            let beside = |line: usize| line.checked_add_signed(step).filter(|&line| line < count);
            let parts =
                |&other: &usize| beside(at).zip(beside(other)).map_or(1.0, |(a, b)| 1.0 - whole[a][b]);
            let others = || repeats.iter().filter(|&&other| other != at).map(parts);
            row.add([most(others()), others().sum::<f32>() / repeats.len() as f32]);
        }
    }

    fn repeats_among(&self, at: usize, others: Range<usize>, row: &mut Row) {
        let Likeness { whole, opening, palette, ahead, behind, .. } = self.likeness;
        let best = |values: &[f32]| most(values[others.clone()].iter().copied());
        row.add([best(&whole[at]), best(&opening[at]), best(&palette[at])]);
        row.add([&ahead[at], &behind[at]].map(|runs| (best(runs) / 10.0).ln_1p()));
        let at_least = |least: f32| others.clone().filter(move |&other| whole[at][other] >= least);
        row.add([REPEAT, 0.999].map(|least| (at_least(least).count() as f32).ln_1p()));
        let distances = || at_least(REPEAT).map(|other| (self.starts[other] - self.starts[at]).abs());
        row.add([distances().min_by(f32::total_cmp).map_or(0.0, |nearest| (nearest / 20.0).ln_1p())]);
        row.flags([distances().next().is_none(), distances().any(|distance| distance > 30.0)]);
        let far = others.clone().filter(|other| other.abs_diff(at) > 4);
        row.add([most(far.map(|other| whole[at][other]))]);
    }
}

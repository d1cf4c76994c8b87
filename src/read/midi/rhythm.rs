//! The written rhythm behind MIDI ticks.
//!
//! Exporters start notes a tick late, release them early or let them overlap. An onset moves to the
//! simplest division of the beat that is near. A note then lasts until the next onset, unless the gap is
//! more than this track's way of releasing notes explains: that is a rest.

use super::smf::Press;

/// Times here are counted in steps, of which a quarter note has enough for every division below.
pub const STEPS: i64 = 64 * 9 * 5 * 7;

/// Divisions of the quarter note, simplest first, as their lengths.
const DIVISIONS: [i64; 14] = {
    let mut divisions = [1, 2, 4, 3, 8, 6, 12, 16, 5, 10, 7, 9, 24, 32];
    let mut index = 0;
    while index < divisions.len() {
        divisions[index] = STEPS / divisions[index];
        index += 1;
    }
    divisions
};

/// A note with its written times in steps.
#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub start: i64,
    pub end: i64,
    pub press: Press,
}

/// How the ticks of one track relate to the beat.
pub struct Grid {
    ticks_per_quarter: i64,
    /// How far an exporter's rounding moves a time, in steps.
    slack: i64,
    /// Whether the onsets stray further than that, as when somebody played them in.
    pub is_loose: bool,
}

impl Grid {
    pub fn new(presses: &[Press], ticks_per_quarter: i64) -> Self {
        let slack = (STEPS / ticks_per_quarter + 1).max(STEPS / 200);
        let grid = Self { ticks_per_quarter, slack, is_loose: false };
        let neat =
            |press: &&Press| simplest(grid.steps(press.start), slack, slack, &DIVISIONS[..9]).is_some();
        Self { is_loose: presses.iter().filter(neat).count() * 10 < presses.len() * 7, ..grid }
    }

    fn steps(&self, ticks: i64) -> i64 {
        ticks * STEPS / self.ticks_per_quarter
    }

    /// The written time of a tick, in steps.
    pub fn onset(&self, ticks: i64) -> i64 {
        let time = self.steps(ticks);
        let near = |reach: i64, count: usize| simplest(time, reach, reach, &DIVISIONS[..count]);
        match self.is_loose {
            true => near(STEPS / 20, 4).or_else(|| near(STEPS / 40, 6)).or_else(|| near(STEPS / 8, 3)),
            false => {
                // With coarse ticks, one tick's slack could reach from one true division to a simpler one.
                let exact = (self.slack > STEPS / 60).then(|| near(0, 8)).flatten();
                exact.or_else(|| near(self.slack, 14)).or_else(|| near(STEPS / 40, 13))
            }
        }
        .unwrap_or(time)
    }

    /// The written times of `presses`, which are in the order of their starts.
    pub fn write(&self, presses: &[Press]) -> Vec<Written> {
        let mut notes: Vec<_> =
            presses.iter().map(|&press| Written { start: self.onset(press.start), end: 0, press }).collect();
        self.part_collisions(&mut notes);
        notes.sort_by_key(|note| note.start);
        let mut onsets: Vec<_> = notes.iter().map(|note| note.start).collect();
        onsets.dedup();
        let gate = self.gate(&notes);
        let mut later = onsets.as_slice();
        for note in &mut notes {
            later = &later[later.iter().take_while(|&&onset| onset <= note.start).count()..];
            note.end = self.end(note, later, gate);
        }
        notes
    }

    /// Notes that follow one another must not land on one onset, however short they are.
    fn part_collisions(&self, notes: &mut [Written]) {
        for index in 1..notes.len() {
            let before = notes[index - 1];
            let note = &mut notes[index];
            let follows = note.press.start >= before.press.end && note.press.start > before.press.start;
            if follows && note.start <= before.start {
                note.start = before.start + STEPS / 32;
            }
        }
    }

    /// The share of its written length for which this track holds a note: nearly the largest share seen.
    fn gate(&self, notes: &[Written]) -> f64 {
        let pairs = notes.windows(2).filter(|pair| pair[1].start > pair[0].start);
        let share = |pair: &[Written]| {
            (self.held(&pair[0]) + self.slack) as f64 / (pair[1].start - pair[0].start) as f64
        };
        let mut shares: Vec<_> = pairs.map(share).collect();
        // A few notes with gaps may as well be notes and rests.
        let lowest = if shares.len() < 8 { 0.78 } else { 0.45 };
        let rank = shares.len() * 9 / 10;
        if shares.is_empty() {
            return 1.0;
        }
        let gate = *shares.select_nth_unstable_by(rank, f64::total_cmp).1;
        if (lowest..1.0).contains(&gate) { gate } else { 1.0 }
    }

    fn held(&self, note: &Written) -> i64 {
        self.steps(note.press.end - note.press.start)
    }

    /// Where a note ends, given the `later` onsets.
    fn end(&self, note: &Written, later: &[i64], gate: f64) -> i64 {
        let length = (self.held(note) as f64 / gate) as i64;
        let end = note.start + length;
        let next = if later.first().is_some_and(|&onset| onset >= end) {
            0
        } else {
            later.partition_point(|&onset| onset < end)
        };
        // A note that overlaps the next a little is legato, not a second voice.
        if let Some(&passed) = later[..next].last()
            && end - passed <= (length / 4).min(STEPS / 5).max(self.slack)
        {
            return passed;
        }
        let following = later.get(next).copied();
        if following.is_some_and(|onset| onset - end <= self.slack) {
            return later[next];
        }
        let released = self.steps(note.press.end);
        if let Some(exact) = simplest(released, self.slack, self.slack, &DIVISIONS[..12])
            && gate == 1.0
            && !self.is_loose
            && exact > note.start
            && following.is_none_or(|onset| onset - exact >= STEPS / 8)
        {
            return exact;
        }
        let reach = (length * 3 / 10).clamp(STEPS / 10, STEPS * 9 / 20);
        let rounded = simplest(end, length / 12, reach, &DIVISIONS).filter(|&end| end > note.start);
        match following {
            Some(onset) if onset - end <= reach && onset > note.start => onset,
            _ => rounded.unwrap_or(note.start + STEPS / 8).min(following.unwrap_or(i64::MAX)),
        }
    }
}

/// The point of the simplest of `divisions` that lies at most `below` under `time` or `above` over it.
fn simplest(time: i64, below: i64, above: i64, divisions: &[i64]) -> Option<i64> {
    let in_quarter = (time % STEPS) as u32;
    divisions.iter().find_map(|&step| {
        let under = i64::from(in_quarter % step as u32);
        let points = [(under, below, time - under), (step - under, above, time - under + step)];
        points.into_iter().filter(|(off, most, _)| off <= most).min().map(|(.., point)| point)
    })
}

//! Making up a plausible tune: four phrases that walk a scale, mostly by step, and close on its final.

use fastrand::Rng;

use super::weighted;
use crate::music::{Bar, Key, Melody, Metre, Note, Pitch, Quarters};

const BARS_IN_PHRASE: usize = 4;
/// The steps of the scale that a tune keeps within, counted from C.
const RANGE: std::ops::RangeInclusive<i32> = -2..=9;
const MOVES: [(i32, f64); 9] =
    [(0, 14.0), (1, 24.0), (-1, 29.0), (2, 8.0), (-2, 10.0), (3, 7.0), (-3, 3.0), (4, 3.0), (-4, 2.0)];

/// How a genre tends to move.
#[derive(Clone, Copy)]
pub(super) enum Character {
    Dancing,
    Flowing,
    Slow,
}

/// A metre and the rhythms of its bars, in semiquavers.
type Rhythms = (Metre, &'static [&'static [i64]]);

const RHYTHMS: [Rhythms; 5] = [
    (Metre { beats: 2, unit: 4 }, &[&[2, 2, 2, 2], &[3, 1, 2, 2], &[2, 1, 1, 2, 2], &[4, 2, 2]]),
    (Metre { beats: 5, unit: 8 }, &[&[2, 3, 1, 3, 1], &[2, 4, 4], &[2, 4, 3, 1]]),
    (Metre { beats: 6, unit: 8 }, &[&[4, 2, 4, 2], &[2, 2, 2, 4, 2], &[6, 2, 2, 2]]),
    (Metre { beats: 3, unit: 4 }, &[&[4, 4, 4], &[6, 2, 4], &[4, 2, 2, 4], &[8, 2, 2]]),
    (Metre { beats: 4, unit: 4 }, &[&[4, 4, 4, 4], &[6, 2, 4, 4], &[8, 4, 4]]),
];

fn semitones(step: i32) -> i32 {
    12 * step.div_euclid(7) + [0, 2, 4, 5, 7, 9, 11][step.rem_euclid(7) as usize]
}

fn differences(steps: &[i32]) -> Vec<i32> {
    steps.windows(2).map(|pair| semitones(pair[1]) - semitones(pair[0])).collect()
}

/// Some steps as an interval pattern.
pub(super) fn intervals(steps: &[i32]) -> String {
    let shown: Vec<_> = differences(steps)
        .into_iter()
        .map(|interval| crate::music::Viewpoint::Interval.show(interval.into()))
        .collect();
    format!("[{}]", shown.join(","))
}

/// A tune that has each motif, and nowhere the intervals of `avoided`.
pub(super) fn compose(
    random: &mut Rng,
    character: Character,
    motifs: &[&[i32]],
    avoided: Option<&[i32]>,
) -> Option<Melody> {
    let weights = match character {
        Character::Dancing => [5.0, 3.0, 3.0, 1.0, 0.3],
        Character::Flowing => [3.0, 1.0, 3.0, 3.0, 1.0],
        Character::Slow => [1.0, 0.3, 2.0, 4.0, 3.0],
    };
    let (metre, rhythms) = RHYTHMS[*weighted(random, &[0, 1, 2, 3, 4], |&index| weights[index])];
    let last = *weighted(random, &[0, 1, 4], |&step| if step == 0 { 3.0 } else { 1.0 });
    let avoided = avoided.map(differences);
    loop {
        let [a, b, c] = [(0, last + 4), (1, last + 1), (2, last)].map(|(index, close)| {
            phrase(random, metre, rhythms, motifs.get(index).copied().unwrap_or_default(), close)
        });
        let notes = if random.bool() { [&a[..], &a, &b, &c].concat() } else { [&a[..], &b, &a, &c].concat() };
        let steps: Vec<_> = notes.iter().map(|&(step, _)| step).collect();
        if avoided.as_ref().is_none_or(|avoided| {
            !differences(&steps).windows(avoided.len()).any(|stretch| stretch == avoided)
        }) {
            return melody(&notes, metre, random.i8(-2..=3));
        }
    }
}

/// The steps and lengths of a phrase that holds a motif and comes to rest on `close`.
fn phrase(random: &mut Rng, metre: Metre, rhythms: &[&[i64]], motif: &[i32], close: i32) -> Vec<(i32, i64)> {
    let mut lengths: Vec<i64> =
        (1..BARS_IN_PHRASE).flat_map(|_| rhythms[random.usize(..rhythms.len())]).copied().collect();
    lengths.push(16 * i64::from(metre.beats) / i64::from(metre.unit));
    // Walking back from the close makes every phrase arrive there naturally.
    let mut steps = vec![close; lengths.len()];
    let motif_start = random.usize(..lengths.len() - motif.len() - 2);
    for at in (0..steps.len() - 1).rev() {
        let next = steps[at + 1];
        let free = next
            - weighted(
                random,
                &MOVES,
                |&(by, weight)| if RANGE.contains(&(next - by)) { weight } else { 0.0 },
            )
            .0;
        steps[at] = at.checked_sub(motif_start).and_then(|index| motif.get(index)).copied().unwrap_or(free);
    }
    steps.into_iter().zip(lengths).collect()
}

fn melody(steps: &[(i32, i64)], metre: Metre, fifths: i8) -> Option<Melody> {
    let lowest_c = 58 + (7 * i32::from(fifths) + 2).rem_euclid(12);
    let mut now = Quarters::ZERO;
    let mut notes = Vec::new();
    for &(step, length) in steps {
        let duration = Quarters::new(length, 4)?;
        notes.push(Note {
            onset: now,
            duration,
            pitch: Pitch::from_midi(lowest_c + semitones(step))?,
            ends_phrase: false,
        });
        now += duration;
    }
    let bar = |index| {
        Some(Bar {
            onset: metre.bar_length().checked_scale(index, 1)?,
            metre: Some(metre),
            key: Some(Key { fifths, mode: None }),
        })
    };
    Melody::new(notes, (0..4 * BARS_IN_PHRASE as i64).map(bar).collect::<Option<_>>()?, now)
}

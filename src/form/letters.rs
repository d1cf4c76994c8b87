//! Lettered form, such as AABB or ABAC, from the repetition in a melody.
//!
//! As with a chart, bars are compared with one another and Viterbi's algorithm picks the best cut. Here nothing
//! is learnt: a strain scores by being played twice running, or less by recurring elsewhere, and every
//! section has a price.
//!
//! ```
//! let melody = folkgraph::read::abc_fragment("M:2/4\nL:1/4\nK:C\n|: CE | GE :: Ac | BG :|")?;
//! assert_eq!(folkgraph::form::Lettering::of(&melody).to_string(), "AABB");
//! # Ok::<_, folkgraph::read::Error>(())
//! ```

use std::fmt;
use std::ops::Range;

use crate::music::{Melody, Quarters};
use crate::stats::viterbi::{self, Trellis};

/// The most bars in a strain that is played twice running.
const LONGEST_STRAIN: usize = 32;
/// How many bars away a recurrence is looked for in cutting.
const REACH: usize = 64;
/// Bars, or sections, that are at least this alike count as the same.
const ALIKE: f32 = 0.7;
/// A section is compared with those of this many letters, and otherwise gets a new one.
const LETTERS_COMPARED: usize = 52;

// The scores of a cut are in bars, and were chosen on every third Nottingham tune.
/// The share of a strain, before its ending, that may differ when it is played again.
const MOST_DIFFERENCE: f32 = 0.2;
/// What a bar of difference costs before the ending, and in it.
const BODY_COST: f32 = 3.0;
const ENDING_COST: f32 = 0.5;
/// What a bar gains in a whole tune that is played twice, and in a strain that recurs elsewhere. In a strain that
/// is played twice running it gains one.
const WHOLE_TUNE_GAIN: f32 = 0.65;
const RECURRING_GAIN: f32 = 0.6;
/// The share that is added to a strain's price, by the bars left over from groups of four.
const ODD_LENGTH_COST: [f32; 4] = [0.0, 0.4, 0.1, 0.4];

/// A melody cut into sections, of which those that sound alike share a letter. `Display` gives the letters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lettering(pub Vec<Strain>);

/// One section of a melody.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strain {
    /// Its letter.
    pub letter: Letter,
    /// When it is played. An upbeat belongs to the bar that it is in, but a pick-up to the first strain.
    pub time: Range<Quarters>,
    /// How many whole bars it has or, in a melody without bars, how many phrases.
    pub bars: usize,
}

/// A letter by its place in the alphabet, from zero. After Z come A2, B2 and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Letter(pub usize);

/// The pitch at each sixteenth of a bar. A note that is split to fit another syllable changes nothing in it.
type Outline = [u8; 16];

impl Lettering {
    /// Finds the form of a melody, in time proportional to its length.
    pub fn of(melody: &Melody) -> Self {
        let mut edges = bar_lines(melody);
        let bars = outlines(melody, &edges);
        edges[0] = Quarters::ZERO;
        let mut models: Vec<Range<usize>> = Vec::new();
        let mut strains = Vec::new();
        for stay in viterbi::decode(&Cuts::new(&bars)).unwrap_or_default().stays {
            let length = stay.steps.len() / if stay.state == TWICE { 2 } else { 1 };
            let first = stay.steps.start..stay.steps.start + length;
            let is_same =
                |model: &Range<usize>| resemblance(&bars[model.clone()], &bars[first.clone()]) >= ALIKE;
            let letter =
                Letter(models.iter().take(LETTERS_COMPARED).position(is_same).unwrap_or(models.len()));
            if letter.0 == models.len() {
                models.push(first);
            }
            let strain =
                |start: usize| Strain { letter, time: edges[start]..edges[start + length], bars: length };
            strains.extend(stay.steps.step_by(length).map(strain));
        }
        Self(strains)
    }
}

/// Where each whole bar or phrase starts, and where the last ends.
fn bar_lines(melody: &Melody) -> Vec<Quarters> {
    let bars = melody.bars();
    let notes = melody.notes();
    let mut edges: Vec<_> = if bars.len() > 1 {
        (0..bars.len())
            .filter(|&bar| melody.bar_lead(bar) == Quarters::ZERO)
            .map(|bar| bars[bar].onset)
            .collect()
    } else {
        notes
            .chunk_by(|note, next| !note.ends_phrase && note.end() == next.onset)
            .map(|phrase| phrase[0].onset)
            .collect()
    };
    // MIDI files pad a pick-up with silence, to a whole bar or more.
    let first_note = notes[0].onset;
    let is_lead_in = |bar: &&[Quarters]| 2.0 * first_note.to_f64() >= bar[0].to_f64() + bar[1].to_f64();
    edges.drain(..edges.windows(2).take_while(is_lead_in).count());
    if edges.is_empty() {
        edges.push(Quarters::ZERO);
    }
    edges.push(melody.end());
    edges
}

fn outlines(melody: &Melody, edges: &[Quarters]) -> Vec<Outline> {
    let mut notes =
        melody.notes().iter().map(|note| (note.onset.to_f64(), note.pitch.midi() as u8)).peekable();
    let mut pitch = 0;
    let outline = |bar: &[Quarters]| {
        let start = bar[0].to_f64();
        let step = (bar[1].to_f64() - bar[0].to_f64()) / 16.0;
        std::array::from_fn(|sample| {
            while let Some(note) = notes.next_if(|note| note.0 <= start + (sample as f64 + 0.51) * step) {
                pitch = note.1;
            }
            pitch
        })
    };
    edges.windows(2).map(outline).collect()
}

/// From 0 to 1. Two bars of one tune agree here and there by chance, which counts for nothing.
fn likeness(ours: &Outline, theirs: &Outline) -> f32 {
    let same: u8 = ours.iter().zip(theirs).map(|(ours, theirs)| u8::from(ours == theirs)).sum();
    f32::from(same.saturating_sub(2)) / 14.0
}

fn resemblance(ours: &[Outline], theirs: &[Outline]) -> f32 {
    ours.iter().zip(theirs).map(|(ours, theirs)| likeness(ours, theirs)).sum::<f32>()
        / ours.len().max(theirs.len()) as f32
}

/// The states: a strain played twice running, one that recurs elsewhere, and anything else.
const TWICE: usize = 0;
const RECURRING: usize = 1;
const STATES: usize = 3;

struct Cuts {
    bars: usize,
    /// For each distance, the likeness of each bar to the one that far on, summed from each bar to the end.
    sums: Vec<f32>,
    /// The most bars from each on that recur elsewhere.
    recurring: Vec<usize>,
    shortest: usize,
    price: f32,
}

impl Cuts {
    fn new(outlines: &[Outline]) -> Self {
        let bars = outlines.len();
        let mut sums = vec![0.0; (bars.min(REACH) + 1) * (bars + 1)];
        let mut recurring = vec![0; bars];
        for (distance, sums) in sums.chunks_mut(bars + 1).enumerate().skip(1) {
            let mut run = 0;
            for bar in (0..bars - distance).rev() {
                let likeness = likeness(&outlines[bar], &outlines[bar + distance]);
                sums[bar] = sums[bar + 1] + likeness;
                run = if likeness >= ALIKE { distance.min(run + 1) } else { 0 };
                for copy in [bar, bar + distance] {
                    recurring[copy] = recurring[copy].max(run);
                }
            }
        }
        Self {
            bars,
            sums,
            recurring,
            shortest: (bars / 8).clamp(2, 4),
            price: (bars as f32 / 16.0).clamp(0.5, 2.0),
        }
    }

    /// How much some bars differ, in all, from those a distance on.
    fn difference(&self, bars: Range<usize>, distance: usize) -> f32 {
        let sums = &self.sums[distance * (self.bars + 1)..];
        bars.len() as f32 - (sums[bars.start] - sums[bars.end])
    }

    fn twice(&self, start: usize, length: usize) -> Option<f32> {
        // First and second endings may differ freely.
        let ending = start + length - (length / 4).min(2);
        let body = self.difference(start..ending, length);
        let close = self.difference(ending..start + length, length);
        if length < self.shortest || body > MOST_DIFFERENCE * (ending - start) as f32 {
            return None;
        }
        // A tune played twice through is AABAAB and not AA.
        let opens_twice = |part: usize| self.difference(start..start + part - 1, part) < 0.01;
        let is_whole_tune = length > 16 || length > 8 && (4..=length / 2).any(opens_twice);
        let worth = if is_whole_tune { WHOLE_TUNE_GAIN } else { 1.0 };
        Some(2.0 * worth * length as f32 - BODY_COST * body - ENDING_COST * close)
    }
}

impl Trellis for Cuts {
    fn steps(&self) -> usize {
        self.bars
    }

    fn states(&self) -> usize {
        STATES
    }

    fn arrivals(&self, _bar: usize, _state: usize) -> impl Iterator<Item = (usize, f64)> {
        (0..STATES).map(|before| (before, 0.0))
    }

    fn stay(&self, state: usize, bars: Range<usize>) -> f64 {
        let length = bars.len() / if state == TWICE { 2 } else { 1 };
        let gain = match state {
            TWICE => bars.len().is_multiple_of(2).then(|| self.twice(bars.start, length)).flatten(),
            RECURRING => Some(self.recurring[bars.start].min(length))
                .filter(|&recurring| recurring >= self.shortest && 4 * recurring >= 3 * length)
                .map(|recurring| RECURRING_GAIN * recurring as f32),
            _ => Some(0.0),
        };
        let oddness = f32::from(length < self.shortest) + ODD_LENGTH_COST[length % 4];
        gain.map_or(f64::NEG_INFINITY, |gain| (gain - self.price * (1.0 + oddness)).into())
    }

    fn longest_stay(&self, state: usize) -> usize {
        if state == RECURRING { 16 } else { 2 * LONGEST_STRAIN }
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(b'A' + (self.0 % 26) as u8))?;
        if self.0 >= 26 { write!(f, "{}", self.0 / 26 + 1) } else { Ok(()) }
    }
}

impl fmt::Display for Lettering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|strain| strain.letter.fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(notes: &str) -> String {
        Lettering::of(&crate::read::abc_fragment(&format!("M:4/4\nL:1/4\nK:C\n{notes}")).unwrap()).to_string()
    }

    #[test]
    fn finds_the_form_that_random_strains_were_played_in() {
        let mut random = fastrand::Rng::with_seed(1);
        for expected in ["A", "AABB", "ABAC", "AABA", "ABBA", "AABBCC", "AABBAABB", "AABBAACC"] {
            for length in [4, 8] {
                let mut bar = || {
                    (0..4)
                        .map(|_| random.choice("CDEFGABcdefgab".as_bytes()).map(|&n| n as char).unwrap())
                        .collect::<String>()
                        + "|"
                };
                let strains: [String; 3] = std::array::from_fn(|_| (0..length).map(|_| bar()).collect());
                let notes: String =
                    expected.bytes().map(|letter| strains[usize::from(letter - b'A')].as_str()).collect();
                assert_eq!(form(&notes), expected, "{length} bars");
            }
        }
    }

    #[test]
    fn upbeats_endings_and_split_notes_do_not_hide_a_repeat() {
        assert_eq!(form("|: G | cdec | BAGE | FAdc |1 B3 :|2 c3 |: e | gage | fdBG | Acfa | g3 :|"), "AABB");
        assert_eq!(form("C2 E2 | G4 | CC EE | G2 G2 |"), "AA");
    }

    #[test]
    fn a_melody_without_bars_goes_by_its_phrases() {
        let melody: Melody = "C4:1 D4:1 r:1 E4:2 r:1 C4:1 D4:1 r:1 E4:2 r:1".parse().unwrap();
        assert_eq!(Lettering::of(&melody).to_string(), "AA");
        assert_eq!(Lettering::of(&"C4:1".parse().unwrap()).to_string(), "A");
    }
}

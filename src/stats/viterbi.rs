//! The best path through a hidden Markov or semi-Markov model.
//!
//! Describe the model as a [`Trellis`] and call [`decode`]. Scores are logarithms of probabilities, or
//! anything else that adds up along a path; negative infinity forbids a choice.
//!
//! This is Viterbi's algorithm with explicit durations. A state lists the states that can precede it, so a
//! banded or sparse model costs only its own transitions, and a plain hidden Markov model is the case in
//! which every stay lasts one step.
//!
//! ```
//! use std::ops::Range;
//! use folkgraph::stats::viterbi::{Trellis, decode};
//!
//! /// A switch that is seldom thrown, seen through noise.
//! struct Switch(Vec<usize>);
//!
//! impl Trellis for Switch {
//!     fn steps(&self) -> usize { self.0.len() }
//!     fn states(&self) -> usize { 2 }
//!     fn arrivals(&self, _: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
//!         [(state, 0.0), (1 - state, -1.5)].into_iter()
//!     }
//!     fn stay(&self, state: usize, steps: Range<usize>) -> f64 {
//!         if self.0[steps.start] == state { 0.0 } else { -1.0 }
//!     }
//! }
//!
//! let path = decode(&Switch(vec![0, 0, 1, 0, 0, 1, 1, 1])).expect("nothing is forbidden");
//! assert_eq!(path.states().collect::<Vec<_>>(), [0, 0, 0, 0, 0, 1, 1, 1]);
//! ```

use std::ops::Range;

/// A sequence model together with the observations to decode.
pub trait Trellis {
    /// The number of observations.
    fn steps(&self) -> usize;

    /// The number of states.
    fn states(&self) -> usize;

    /// The states that can come just before a stay in `state` that begins at `step`, each with the score
    /// of that transition. `step` is never zero.
    fn arrivals(&self, step: usize, state: usize) -> impl Iterator<Item = (usize, f64)>;

    /// The score of one stay in `state` over `steps`: its emissions, and its length if that is modelled.
    fn stay(&self, state: usize, steps: Range<usize>) -> f64;

    /// The most steps that one stay in `state` can last. More than one makes the model semi-Markov.
    fn longest_stay(&self, _state: usize) -> usize {
        1
    }

    /// The score of beginning in `state`.
    fn start(&self, _state: usize) -> f64 {
        0.0
    }

    /// The score of ending in `state`.
    fn finish(&self, _state: usize) -> f64 {
        0.0
    }
}

/// A stretch of steps spent in one state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stay {
    /// The state.
    pub state: usize,
    /// The steps; never empty.
    pub steps: Range<usize>,
}

/// A way through a [`Trellis`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Path {
    /// The stays in order, covering every step. Neighbours share a state where it follows itself.
    pub stays: Vec<Stay>,
    /// The sum of the scores along the way.
    pub score: f64,
}

impl Path {
    /// The state at each step.
    pub fn states(&self) -> impl Iterator<Item = usize> {
        self.stays.iter().flat_map(|stay| stay.steps.clone().map(|_| stay.state))
    }
}

/// The choices made at one step for one state.
#[derive(Clone, Copy, Default)]
struct Link {
    /// What precedes the best stay that begins here.
    previous: u32,
    /// The length of the best stay that ends here.
    length: u32,
}

/// The path with the highest score, or `None` if every path is forbidden.
///
/// Ties go to the arrival listed first, the shorter stay and the lower final state. It takes eight bytes
/// for each step and state.
pub fn decode(trellis: &impl Trellis) -> Option<Path> {
    let (steps, states) = (trellis.steps(), trellis.states());
    if steps == 0 {
        return Some(Path::default());
    }
    let reach = (0..states).map(|state| trellis.longest_stay(state)).max()?.min(steps).next_power_of_two();
    let slot = |step: usize, state: usize| state * reach + (step & (reach - 1));
    // The best scores up to the start of a stay, for the last `reach` steps, and up to the end of one.
    let mut entered = vec![f64::NEG_INFINITY; states * reach];
    let mut left = vec![f64::NEG_INFINITY; states];
    let mut links = vec![Link::default(); steps * states];

    for (step, links) in links.chunks_exact_mut(states).enumerate() {
        for (state, link) in links.iter_mut().enumerate() {
            let (previous, score) = match step {
                0 => (0, trellis.start(state)),
                _ => best(trellis.arrivals(step, state).map(|(from, score)| (from, left[from] + score))),
            };
            (link.previous, entered[slot(step, state)]) = (previous as u32, score);
        }
        let end = step + 1;
        for (state, link) in links.iter_mut().enumerate() {
            let (length, score) = best((1..trellis.longest_stay(state).min(end) + 1).filter_map(|length| {
                let before = entered[slot(end - length, state)];
                (before > f64::NEG_INFINITY)
                    .then(|| (length, before + trellis.stay(state, end - length..end)))
            }));
            (link.length, left[state]) = (length as u32, score);
        }
    }

    let (last, score) = best((0..states).map(|state| (state, left[state] + trellis.finish(state))));
    (score > f64::NEG_INFINITY).then(|| Path { stays: trace_back(&links, states, last), score })
}

/// The first choice with the highest score.
fn best(choices: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    choices.fold((0, f64::NEG_INFINITY), |best, choice| if choice.1 > best.1 { choice } else { best })
}

fn trace_back(links: &[Link], states: usize, mut state: usize) -> Vec<Stay> {
    let mut stays = Vec::new();
    let mut end = links.len() / states;
    while end > 0 {
        let start = end - links[(end - 1) * states + state].length as usize;
        stays.push(Stay { state, steps: start..end });
        (state, end) = (links[start * states + state].previous as usize, start);
    }
    stays.reverse();
    stays
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A model whose every score is drawn from its arguments; a fifth of the choices are forbidden.
    struct Random {
        seed: u64,
        steps: usize,
        longest: Vec<usize>,
    }

    impl Random {
        fn draw(&self, key: [usize; 4]) -> f64 {
            let seed = key.iter().fold(self.seed, |seed, &part| seed * 16 + part as u64);
            let mut random = fastrand::Rng::with_seed(seed);
            if random.u8(..5) == 0 { f64::NEG_INFINITY } else { random.i8(-9..9).into() }
        }

        fn enter(&self, step: usize, from: usize, state: usize) -> f64 {
            if step == 0 { self.start(state) } else { self.draw([0, step, from, state]) }
        }

        /// The best score of the steps from `step` on, by trying every path.
        fn exhaust(&self, step: usize, from: usize) -> f64 {
            if step == self.steps {
                return self.finish(from);
            }
            let mut top = f64::NEG_INFINITY;
            for (state, longest) in self.longest.iter().enumerate() {
                for end in step + 1..=self.steps.min(step + longest) {
                    let here = self.enter(step, from, state) + self.stay(state, step..end);
                    top = top.max(here + self.exhaust(end, state));
                }
            }
            top
        }
    }

    impl Trellis for Random {
        fn steps(&self) -> usize {
            self.steps
        }
        fn states(&self) -> usize {
            self.longest.len()
        }
        fn arrivals(&self, step: usize, state: usize) -> impl Iterator<Item = (usize, f64)> {
            (0..self.states()).map(move |from| (from, self.enter(step, from, state)))
        }
        fn stay(&self, state: usize, steps: Range<usize>) -> f64 {
            self.draw([1, state, steps.start, steps.end])
        }
        fn longest_stay(&self, state: usize) -> usize {
            self.longest[state]
        }
        fn start(&self, state: usize) -> f64 {
            self.draw([2, state, 0, 0])
        }
        fn finish(&self, state: usize) -> f64 {
            self.draw([3, state, 0, 0])
        }
    }

    #[test]
    fn agrees_with_trying_every_path() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut forbidden = 0;
        for seed in 0..500 {
            let longest = (0..random.usize(1..4)).map(|_| random.usize(1..5)).collect();
            let model = Random { seed, steps: random.usize(1..8), longest };
            let Some(path) = decode(&model) else {
                assert_eq!(model.exhaust(0, 0), f64::NEG_INFINITY);
                forbidden += 1;
                continue;
            };
            let mut score = 0.0;
            let mut from = 0;
            let mut step = 0;
            for Stay { state, steps } in path.stays {
                assert_eq!(steps.start, step);
                score += model.enter(step, from, state) + model.stay(state, steps.clone());
                (from, step) = (state, steps.end);
            }
            assert_eq!(step, model.steps);
            assert_eq!([path.score, score + model.finish(from)], [model.exhaust(0, 0); 2]);
        }
        assert!((1..250).contains(&forbidden));
    }

    #[test]
    fn no_observations_give_an_empty_path() {
        assert_eq!(decode(&Random { seed: 0, steps: 0, longest: vec![1] }), Some(Path::default()));
    }
}

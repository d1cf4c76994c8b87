//! Learning from unlabelled songs, by self-training with soft labels.
//!
//! A model labels the unlabelled songs and is trained again on its own answers, several times. Three things
//! keep it from merely confirming itself: a song's next label comes from what the other songs say of it, the
//! labels are held to the proportions of the known ones (Zhu, Ghahramani and Lafferty's class mass
//! normalisation, 2003), and the first model keeps a say. Each inner fold has a run of its own, in which its
//! songs count as unlabelled, so the blend sees honestly whether all this helps.

use super::linear::{Design, LANES, Lanes, Machine, Objective};
use super::task::{Role, Scores, Task};
use crate::stats::vector::softmax;

const ROUNDS: usize = 4;

/// The first model's share in every later score.
const ANCHOR: f32 = 0.4;

/// Turns scores into logarithms of odds. It is sharper than calibration would have it, to draw songs into clusters.
const SHARPNESS: f32 = 30.0;

/// How much of a song's own part in its score the other songs would not make up for if it were left out.
const NOVELTY: f32 = 0.8;

/// Self-training takes most of the classifier's time, so it is kept for when labels are scarce, and it learns
/// from only so many guesses.
const MOST_LABELLED: usize = 5000;
const MOST_GUESSED: usize = 5000;

/// With few unlabelled songs there is little to gain, and with many labels the guesses are too poor.
pub(super) fn is_worthwhile(task: &Task<'_>) -> bool {
    let unlabelled = task.roles.iter().filter(|&&role| role == Role::Unlabelled).count();
    let labelled = task.labelled(task.folds).count();
    unlabelled * 10 >= labelled && labelled <= MOST_LABELLED && task.sizes.len() <= 3 * LANES
}

pub(super) fn self_train(design: &Design<'_>, task: &Task<'_>) -> Scores {
    task.cross_fit(|fold| {
        let mut student = Student::new(design, task, fold);
        let first = student.learn(None, Objective { penalty: 0.2, hinge: false, passes: 4 });
        let mut scores = first.clone();
        for _ in 0..ROUNDS {
            let guesses = student.guess(&scores);
            scores = student.learn(Some(&guesses), Objective { penalty: 0.5, hinge: false, passes: 2 });
            for song in 0..task.songs() {
                scores[song]
                    .iter_mut()
                    .zip(&first[song])
                    .for_each(|(score, first)| *score += ANCHOR * (first - *score));
            }
        }
        move |song: usize, row: &mut [f32]| row.copy_from_slice(&scores[song])
    })
}

struct Student<'a> {
    task: &'a Task<'a>,
    fold: usize,
    priors: Vec<f32>,
    /// The songs whose labels it has to guess.
    open: Vec<usize>,
    /// Those, and the songs whose scores are its answer.
    scored: Vec<usize>,
    machines: Vec<Machine<'a>>,
}

impl<'a> Student<'a> {
    fn new(design: &'a Design<'a>, task: &'a Task<'a>, fold: usize) -> Self {
        let is_open = |&song: &usize| task.roles[song] != Role::Unseen && task.labels(song, fold).is_empty();
        let machines = task.sizes.chunks(LANES).map(|_| Machine::new(design)).collect();
        let mut open: Vec<_> = (0..task.songs()).filter(is_open).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut open);
        open.truncate(MOST_GUESSED);
        open.sort_unstable();
        let is_scored = |song: &usize| task.fold_of(*song) == fold || open.binary_search(song).is_ok();
        let scored = (0..task.songs()).filter(is_scored).collect();
        Self { task, fold, priors: task.priors(), open, scored, machines }
    }

    /// Trains on the labels and any guesses, and scores each song nearly as if it had been left out.
    fn learn(&mut self, guesses: Option<&Scores>, objective: Objective) -> Scores {
        let task = self.task;
        let mut scores = self.task.blank();
        for (machine, first) in self.machines.iter_mut().zip((0..).step_by(LANES)) {
            let target = |song: usize, outcome: usize| {
                let prior = self.priors.get(outcome)?;
                let guess =
                    || Some(guesses.filter(|_| self.open.binary_search(&song).is_ok())?[song][outcome]);
                Some(task.has(song, outcome, self.fold).map(f32::from).or_else(guess)? - prior)
            };
            let targets = |song| std::array::from_fn(|lane| target(song, first + lane).unwrap_or(f32::NAN));
            machine.train(&(0..task.songs()).map(targets).collect::<Vec<Lanes>>(), objective);
            for &song in &self.scored {
                let parts = machine.scores(song).into_iter().zip(machine.own_part(song));
                scores[song][first..]
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(score, (all, own))| *score = all - NOVELTY * own);
            }
        }
        scores
    }

    /// Probabilities for the open songs, whose mean for each outcome is near its prior.
    fn guess(&self, scores: &Scores) -> Scores {
        let mut guesses = scores.clone();
        let mut shifts = vec![0.0; self.priors.len()];
        for _ in 0..10 {
            let mut masses = vec![1e-3; shifts.len()];
            for &song in &self.open {
                let odds = scores[song].iter().zip(&shifts).map(|(score, shift)| SHARPNESS * score + shift);
                guesses[song].iter_mut().zip(odds).for_each(|(guess, odds)| *guess = odds);
                softmax(&mut guesses[song]);
                masses.iter_mut().zip(&guesses[song]).for_each(|(mass, guess)| *mass += guess);
            }
            for ((shift, mass), prior) in shifts.iter_mut().zip(masses).zip(&self.priors) {
                *shift += (prior * self.open.len().max(1) as f32 / mass).ln();
            }
        }
        guesses
    }
}

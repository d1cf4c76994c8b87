//! Linear models of sparse vectors, trained by dual coordinate descent (Hsieh and others, 2008).
//!
//! Each pass takes time in proportion to the number of entries. Sixteen models, for different labels and
//! folds, are trained in one sweep, each in a lane of a vector.

use multiversion::multiversion;
use rayon::prelude::*;

use super::task::{Scores, Task};

pub(super) const LANES: usize = 16;

/// A number for each of the models that are trained together. As a target, NaN leaves a song out.
pub(super) type Lanes = [f32; LANES];

/// Only the largest labels get linear models, which bounds the time for schemes such as tune families.
const MOST_MODELLED: usize = 128;

/// A sparse vector for each song.
pub(super) struct Matrix {
    width: usize,
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
    /// For each row, the squared length of its entries, and of its part in columns that no other row has.
    squares: Vec<(f32, f32)>,
}

impl Matrix {
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], entries: Vec::new(), squares: Vec::new() }
    }

    /// Adds a row, scaled to unit length. `private` is the squared length of a part that is not listed.
    pub fn push_unit(&mut self, row: impl Iterator<Item = (u32, f32)>, private: f32) {
        let start = self.entries.len();
        self.entries.extend(row);
        let listed: f32 = self.entries[start..].iter().map(|(_, value)| value * value).sum();
        let (scale, squares) = to_unit((listed, private));
        self.entries[start..].iter_mut().for_each(|(_, value)| *value *= scale);
        self.starts.push(self.entries.len());
        self.squares.push(squares);
    }

    fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }
}

/// What scales a row of these squared lengths to unit length, and what they then come to.
fn to_unit((listed, private): (f32, f32)) -> (f32, (f32, f32)) {
    let total = (listed + private).max(1e-12);
    (total.sqrt().recip(), (listed / total, private / total))
}

/// Matrices side by side, each with a share of the squared length of rows that again have unit length.
pub(super) struct Design<'a> {
    /// Each matrix with its first column and its scale.
    parts: Vec<(&'a Matrix, usize, f32)>,
    width: usize,
    /// For each row: its scale, and its squared lengths as in a matrix.
    rows: Vec<(f32, (f32, f32))>,
}

impl<'a> Design<'a> {
    pub fn of(shares: impl IntoIterator<Item = (&'a Matrix, f32)>) -> Self {
        let mut parts = Vec::new();
        let mut width = 0;
        let mut squares = Vec::new();
        for (matrix, share) in shares {
            parts.push((matrix, width, share.sqrt()));
            width += matrix.width;
            squares.resize(matrix.squares.len(), (0.0, 0.0));
            for (sum, (listed, private)) in squares.iter_mut().zip(&matrix.squares) {
                *sum = (sum.0 + share * listed, sum.1 + share * private);
            }
        }
        Self { parts, width, rows: squares.into_iter().map(to_unit).collect() }
    }

    /// The entries of a row in each matrix, with that matrix's first column and the scale of the entries.
    fn row(&self, row: usize) -> impl Iterator<Item = (&[(u32, f32)], usize, f32)> {
        self.parts
            .iter()
            .map(move |&(matrix, first, scale)| (matrix.row(row), first, scale * self.rows[row].0))
    }
}

/// What a model minimises.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Objective {
    /// The weight of the squared length of the model against that of its squared errors.
    pub penalty: f32,
    /// Whether going beyond a target is free, which makes a support vector machine of ridge regression.
    pub hinge: bool,
    /// How often each song is visited.
    pub passes: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Weights(Lanes);

/// Sixteen linear models of one design.
pub(super) struct Machine<'a> {
    design: &'a Design<'a>,
    weights: Vec<Weights>,
    duals: Vec<Lanes>,
}

impl<'a> Machine<'a> {
    pub fn new(design: &'a Design<'a>) -> Self {
        Self {
            design,
            weights: vec![Weights::default(); design.width],
            duals: vec![[0.0; LANES]; design.rows.len()],
        }
    }

    /// Moves the models towards a target for each song, going on from any earlier training.
    pub fn train(&mut self, targets: &[Lanes], objective: Objective) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut order: Vec<_> =
            (0..targets.len()).filter(|&row| targets[row].iter().any(|t| !t.is_nan())).collect();
        for _ in 0..objective.passes {
            random.shuffle(&mut order);
            for &row in &order {
                let (listed, private) = self.design.rows[row].1;
                let scores = self.scores(row);
                let slack = objective.penalty + private;
                let steps: Lanes = std::array::from_fn(|lane| {
                    let target = targets[row][lane];
                    let dual = self.duals[row][lane];
                    let step = (target - scores[lane] - slack * dual) / (listed + slack);
                    let is_beyond = objective.hinge && (dual + step) * target < 0.0;
                    if target.is_nan() || is_beyond { -dual } else { step }
                });
                self.duals[row].iter_mut().zip(steps).for_each(|(dual, step)| *dual += step);
                for (entries, first, scale) in self.design.row(row) {
                    add(&mut self.weights[first..], entries, steps.map(|step| step * scale));
                }
            }
        }
    }

    pub fn scores(&self, row: usize) -> Lanes {
        self.design.row(row).fold([0.0; LANES], |sums, (entries, first, scale)| {
            let part = dot(&self.weights[first..], entries);
            std::array::from_fn(|lane| sums[lane] + scale * part[lane])
        })
    }

    /// How much of a song's scores comes from its own target.
    pub fn own_part(&self, row: usize) -> Lanes {
        self.duals[row].map(|dual| dual * self.design.rows[row].1.0)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn dot(weights: &[Weights], row: &[(u32, f32)]) -> Lanes {
    let mut sums = [0.0; LANES];
    for &(column, value) in row {
        let Weights(weights) = weights[column as usize];
        for lane in 0..LANES {
            sums[lane] += value * weights[lane];
        }
    }
    sums
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn add(weights: &mut [Weights], row: &[(u32, f32)], steps: Lanes) {
    for &(column, value) in row {
        let Weights(weights) = &mut weights[column as usize];
        for lane in 0..LANES {
            weights[lane] += value * steps[lane];
        }
    }
}

/// The outcomes that get linear models: the largest.
pub(super) fn modelled(task: &Task<'_>) -> Vec<usize> {
    let mut outcomes: Vec<_> = (0..task.sizes.len()).filter(|&outcome| task.sizes[outcome] > 0).collect();
    outcomes.sort_by_key(|&outcome| std::cmp::Reverse(task.sizes[outcome]));
    outcomes.truncate(MOST_MODELLED);
    outcomes
}

/// Scores from a model of each outcome against the rest.
///
/// Ridge regression aims at how far a song is from an outcome's prior, so that it needs no intercept and a
/// song with an empty vector scores zero.
pub(super) fn one_against_rest(design: &Design<'_>, task: &Task<'_>, objective: Objective) -> Scores {
    let priors = task.priors();
    let outcomes = modelled(task);
    let with_outcomes = |fold| outcomes.iter().map(move |&outcome| (fold, outcome));
    let models: Vec<_> = task.needed_folds().into_iter().flat_map(with_outcomes).collect();
    let target = |song, &(fold, outcome): &(usize, usize)| match task.has(song, outcome, fold) {
        None => f32::NAN,
        Some(has) if objective.hinge => 2.0 * f32::from(has) - 1.0,
        Some(has) => f32::from(has) - priors[outcome],
    };
    let train = |models: &[(usize, usize)]| {
        let targets =
            |song| std::array::from_fn(|lane| models.get(lane).map_or(f32::NAN, |model| target(song, model)));
        let mut machine = Machine::new(design);
        machine.train(&(0..task.songs()).map(targets).collect::<Vec<_>>(), objective);
        let is_scored = |&song: &usize| models.iter().any(|&(fold, _)| fold == task.fold_of(song));
        (0..task.songs()).filter(is_scored).map(|song| (song, machine.scores(song))).collect::<Vec<_>>()
    };
    let trained: Vec<_> = models.par_chunks(LANES).map(train).collect();
    let mut scores = task.blank();
    if objective.hinge {
        (0..task.songs()).for_each(|song| scores[song].fill(-2.0));
    }
    for (models, rows) in models.chunks(LANES).zip(trained) {
        for (song, lanes) in rows {
            for (&(_, outcome), score) in
                models.iter().zip(lanes).filter(|((fold, _), _)| *fold == task.fold_of(song))
            {
                scores[song][outcome] = score;
            }
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gradient of the primal objective vanishes at its minimum, however that was reached.
    #[test]
    fn training_reaches_the_minimum_of_either_objective() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut matrix = Matrix::new(6);
        (0..40).for_each(|_| matrix.push_unit((0..6).map(|column| (column, random.f32() - 0.5)), 0.0));
        let side = |row: usize, lane: usize| matrix.row(row)[lane % 6].1.signum();
        let target = |row, lane| if (row + lane) % 7 == 0 { f32::NAN } else { side(row, lane) };
        let targets: Vec<Lanes> = (0..40).map(|row| std::array::from_fn(|lane| target(row, lane))).collect();
        let design = Design::of([(&matrix, 2.0)]);
        for hinge in [false, true] {
            let mut machine = Machine::new(&design);
            machine.train(&targets, Objective { penalty: 0.5, hinge, passes: 100 });
            for (lane, column) in (0..LANES).flat_map(|lane| (0..6).map(move |column| (lane, column))) {
                let pull = |row: usize| {
                    let target = targets[row][lane];
                    let score = machine.scores(row)[lane];
                    let is_free = target.is_nan() || hinge && target * score > 1.0;
                    if is_free { 0.0 } else { (score - target) * matrix.row(row)[column].1 }
                };
                assert!(
                    ((0..40).map(pull).sum::<f32>() + 0.5 * machine.weights[column].0[lane]).abs() < 1e-3
                );
            }
        }
    }
}

//! The global features of songs, made fit for a linear model.

use super::global::deviation;
use super::linear::Matrix;
use super::task::{Role, Task};
use crate::stats::vector::mean;

/// How many random grids stand in for the kernel, and how many cuts each has.
const GRIDS: usize = 1000;
const CUTS: usize = 6;

/// The same measurements of each song that has any.
#[derive(Default)]
pub(super) struct Measurements {
    /// For each measurement, its value for each song.
    columns: Vec<Vec<f32>>,
    present: Vec<bool>,
}

impl Measurements {
    /// The measurements in these rows, unless there are none.
    pub fn new(rows: &[Option<impl AsRef<[f32]>>]) -> Option<Self> {
        let width = rows.iter().flatten().map(|row| row.as_ref().len()).max().filter(|&width| width > 0)?;
        let column = |at: usize| {
            let value = |row: &Option<_>| AsRef::<[f32]>::as_ref(row.as_ref()?).get(at).copied();
            rows.iter().map(|row| value(row).filter(|value| value.is_finite()).unwrap_or(0.0)).collect()
        };
        Some(Self {
            columns: (0..width).map(column).collect(),
            present: rows.iter().map(Option::is_some).collect(),
        })
    }

    /// Standard scores, with a constant column for the intercept.
    pub fn standardised(&self, task: &Task<'_>) -> Matrix {
        let columns = self.standard_scores(task);
        let constant = (columns.len() as u32, 0.3 * (columns.len() as f32).sqrt());
        self.matrix(columns.len() + 1, |song| {
            (0..).zip(&columns).map(move |(at, column)| (at, column[song])).chain([constant])
        })
    }

    /// The cell that each song falls into in each of many random grids.
    ///
    /// Two songs share more cells the closer they are, so a linear model of the cells is a kernel machine that
    /// costs linear time (Rahimi and Recht's random binning, 2007). Here a measurement is cut more often the
    /// more it differs between labels, and cuts fall where songs lie.
    pub fn binned(&self, task: &Task<'_>) -> Matrix {
        let columns = self.standard_scores(task);
        let seen = self.seen(task);
        let mut total = 0.0;
        let running = |column: &Vec<f32>| {
            total += self.relevance(column, task);
            total
        };
        let chances: Vec<f32> = columns.iter().map(running).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut cells = vec![vec![0u8; task.songs()]; if seen.is_empty() { 0 } else { GRIDS }];
        for grid in &mut cells {
            for _ in 0..CUTS {
                let drawn = random.f32() * total;
                let column =
                    &columns[chances.partition_point(|&chance| chance < drawn).min(columns.len() - 1)];
                let [a, b] = [(); 2].map(|()| column[seen[random.usize(..seen.len())]]);
                let cut = a + (b - a) * random.f32() + 0.2 * (random.f32() - 0.5);
                grid.iter_mut()
                    .zip(column)
                    .for_each(|(cell, &value)| *cell = *cell << 1 | u8::from(value > cut));
            }
        }
        self.matrix(GRIDS << CUTS, |song| {
            (0u32..).zip(&cells).map(move |(at, grid)| (at << CUTS | u32::from(grid[song]), 1.0))
        })
    }

    /// How much of a measurement's deviation lies between the labels.
    fn relevance(&self, column: &[f32], task: &Task<'_>) -> f32 {
        let mut sums = vec![(0.0, 0.0f32); task.sizes.len()];
        for song in task.labelled(task.folds).filter(|&song| self.present[song]) {
            let (sum, songs) = &mut sums[task.labels(song, task.folds)[0]];
            (*sum, *songs) = (*sum + column[song], *songs + 1.0);
        }
        sums.iter().map(|(sum, songs)| sum * sum / (songs + 5.0)).sum::<f32>().sqrt()
    }

    fn seen(&self, task: &Task<'_>) -> Vec<usize> {
        (0..task.songs()).filter(|&song| self.present[song] && task.roles[song] != Role::Unseen).collect()
    }

    fn standard_scores(&self, task: &Task<'_>) -> Vec<Vec<f32>> {
        let seen = self.seen(task);
        let standardise = |column: &Vec<f32>| {
            let sample: Vec<_> = seen.iter().map(|&song| column[song]).collect();
            let (centre, spread) = (mean(&sample), deviation(&sample).max(1e-6));
            column.iter().map(|value| ((value - centre) / spread).clamp(-4.0, 4.0)).collect()
        };
        self.columns.iter().map(standardise).collect()
    }

    fn matrix<R: Iterator<Item = (u32, f32)>>(&self, width: usize, row: impl Fn(usize) -> R) -> Matrix {
        let mut matrix = Matrix::new(width);
        for (song, &present) in self.present.iter().enumerate() {
            matrix.push_unit(row(song).take(if present { usize::MAX } else { 0 }), 0.0);
        }
        matrix
    }
}

//! A collection of recordings as points, near where their modes are alike.

use rayon::prelude::*;

use super::Performance;
use crate::recording::vector::{add_scaled, dot, normalise, squared_distance};

/// A point of unit length for each performance. No label goes into it.
#[derive(Debug, Clone, PartialEq)]
pub struct Space {
    points: Vec<Vec<f32>>,
}

impl Space {
    /// The profiles of the performances, reduced to their principal components.
    pub fn of(performances: &[Performance]) -> Self {
        const COMPONENTS: usize = 160;
        let mut profiles: Vec<Vec<f32>> = performances.par_iter().map(Performance::profile).collect();
        centre(&mut profiles);
        let mut points = principal_components(&profiles, COMPONENTS);
        points.iter_mut().for_each(|point| normalise(point));
        Self { points }
    }

    /// The points, in the order of the performances.
    pub fn points(&self) -> &[Vec<f32>] {
        &self.points
    }

    /// The space for ranking: each point is drawn towards its nearest neighbours, which evens out what is
    /// peculiar to one performance. Image search knows this as database-side augmentation.
    pub fn smoothed(&self) -> Self {
        let neighbours = (self.points.len() / 30).min(12);
        let smooth = |(index, point): (usize, &Vec<f32>)| {
            let mut sum: Vec<f32> = point.iter().map(|value| 3.0 * value).collect();
            for (other, _) in self.nearest(index, neighbours) {
                add_scaled(&mut sum, 1.0, &self.points[other]);
            }
            normalise(&mut sum);
            sum
        };
        Self { points: self.points.par_iter().enumerate().map(smooth).collect() }
    }

    /// The `count` other points nearest to the one at `index`, nearest first, with their cosines.
    pub fn nearest(&self, index: usize, count: usize) -> Vec<(usize, f32)> {
        nearest(&self.points, index, count)
    }
}

/// As [`Space::nearest`], among any points of unit length.
pub(super) fn nearest(points: &[impl AsRef<[f32]>], index: usize, count: usize) -> Vec<(usize, f32)> {
    let cosine = |other: usize| 1.0 - 0.5 * squared_distance(points[index].as_ref(), points[other].as_ref());
    let mut others: Vec<_> =
        (0..points.len()).filter(|&other| other != index).map(|other| (other, cosine(other))).collect();
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if count < others.len() {
        others.select_nth_unstable_by(count, order);
        others.truncate(count);
        others.shrink_to_fit();
    }
    others.sort_unstable_by(order);
    others
}

fn centre(rows: &mut [Vec<f32>]) {
    let mut mean = vec![0.0; rows.first().map_or(0, Vec::len)];
    rows.iter().for_each(|row| add_scaled(&mut mean, 1.0 / rows.len() as f32, row));
    rows.iter_mut().for_each(|row| add_scaled(row, -1.0, &mean));
}

/// The coordinates of centred rows on about their first `count` principal axes, by subspace iteration from a
/// random start (Halko, Martinsson and Tropp, 2011).
pub(super) fn principal_components(rows: &[Vec<f32>], count: usize) -> Vec<Vec<f32>> {
    const ROUNDS: usize = 3;
    /// Axes are worked on in groups, so that each row is fetched from memory once for the group.
    const GROUP: usize = 8;
    let (count, width) = (count.min(rows.len()), rows.first().map_or(0, Vec::len));
    let mut random = fastrand::Rng::with_seed(1);
    let mut points: Vec<Vec<f32>> =
        rows.iter().map(|_| (0..count).map(|_| random.f32() - 0.5).collect()).collect();
    for _ in 0..ROUNDS {
        let mut axes = vec![vec![0.0; width]; count];
        axes.par_chunks_mut(GROUP).enumerate().for_each(|(group, axes)| {
            for (row, point) in rows.iter().zip(&points) {
                axes.iter_mut()
                    .zip(&point[group * GROUP..])
                    .for_each(|(axis, &weight)| add_scaled(axis, weight, row));
            }
        });
        orthonormalise(&mut axes);
        points = rows.par_iter().map(|row| axes.iter().map(|axis| dot(axis, row)).collect()).collect();
    }
    points
}

/// Gram and Schmidt's process. An axis that the earlier ones already span becomes zero.
fn orthonormalise(axes: &mut [Vec<f32>]) {
    for index in 0..axes.len() {
        let (earlier, rest) = axes.split_at_mut(index);
        let axis = &mut rest[0];
        normalise(axis);
        for other in earlier.iter().chain(earlier.iter()) {
            let overlap = dot(axis, other);
            add_scaled(axis, -overlap, other);
        }
        if dot(axis, axis) < 1e-10 { axis.fill(0.0) } else { normalise(axis) }
    }
}

//! A flat map of a [`Space`].
//!
//! This is the layout stage of UMAP (McInnes, Healy and Melville, 2018), with equal weights on the edges:
//! from the first two principal components, each point is drawn to its nearest neighbours and pushed from
//! others at random. Nearness on the map means something; the distance between far groups does not.

use rayon::prelude::*;

use super::Space;
use super::space::principal_components;
use crate::recording::vector::{greatest, least};

const ROUNDS: usize = 200;
const NEIGHBOURS: usize = 10;
const STRANGERS: usize = 4;

impl Space {
    /// A place for each point, with both coordinates between 0 and 1.
    pub fn map(&self) -> Vec<[f32; 2]> {
        let count = self.points().len();
        let neighbours: Vec<_> =
            (0..count).into_par_iter().map(|at| self.nearest(at, NEIGHBOURS.min(count / 4 + 1))).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let start = |point: &Vec<f32>| {
            [0, 1].map(|axis| 10.0 * point.get(axis).unwrap_or(&0.0) + 0.01 * random.f32())
        };
        let mut places: Vec<[f32; 2]> = principal_components(self.points(), 2).iter().map(start).collect();
        for round in 0..ROUNDS {
            let pace = 1.0 - round as f32 / ROUNDS as f32;
            for (at, neighbours) in neighbours.iter().enumerate() {
                for &(neighbour, _) in neighbours {
                    for (one, other) in [(at, neighbour), (neighbour, at)] {
                        push(&mut places, one, other, pace, |square| -2.0 / (1.0 + square));
                    }
                    for _ in 0..STRANGERS {
                        push(&mut places, at, random.usize(..count), pace, |square| {
                            2.0 / ((0.001 + square) * (1.0 + square))
                        });
                    }
                }
            }
        }
        for axis in 0..2 {
            let values: Vec<f32> = places.iter().map(|place| place[axis]).collect();
            let (low, high) = (least(&values) - 0.01, greatest(&values) + 0.01);
            places.iter_mut().for_each(|place| place[axis] = (place[axis] - low) / (high - low));
        }
        places
    }
}

/// Moves `one` away from `other` by a force that depends on the square of their distance.
fn push(places: &mut [[f32; 2]], one: usize, other: usize, pace: f32, force: impl Fn(f32) -> f32) {
    let apart = [0, 1].map(|axis| places[one][axis] - places[other][axis]);
    let force = force(apart[0] * apart[0] + apart[1] * apart[1]);
    for (place, apart) in places[one].iter_mut().zip(apart) {
        *place += pace * (force * apart).clamp(-4.0, 4.0);
    }
}

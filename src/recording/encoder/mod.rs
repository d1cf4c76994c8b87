//! A convolutional network that learns, from contours alone, to place like performances together.
//!
//! It is the network of "Finding Tori" (Han, Caro Repetto and Jeong, 2023). [`Encoder::train`] follows a
//! [`Recipe`], and [`Encoder::embed`] gives 256 numbers for a performance.
//!
//! ```
//! use folkgraph::music::contour::{Cents, Contour, Frame};
//! use folkgraph::recording::encoder::{Encoder, Training};
//! use folkgraph::recording::mode::Performance;
//!
//! let drone = |pitch| Performance::new(&Contour::at_rate(20, vec![Frame::sure(Cents(pitch)); 99]), None);
//! let performances: Vec<_> = [6000.0, 6700.0].into_iter().filter_map(drone).collect();
//! let encoder = Encoder::train(&performances, &[], Training { steps: 1, ..Training::default() }, |_| {})?;
//! assert_eq!(encoder.embed(&performances[0])?.len(), 256);
//! # Ok::<_, folkgraph::recording::encoder::Error>(())
//! ```

mod input;
mod layers;
mod network;
mod pooling;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use candle_core::{Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW, loss};

use self::input::{Source, knob};
use self::network::{Network, OUTPUTS, random_weights};
use super::mode::Performance;
use super::vector::{add_scaled, normalise};

/// What the network is shown, and what it is asked to learn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Recipe {
    /// Pitch classes above the tonic, and the InfoNCE loss on two slices of each song
    #[default]
    PitchClass,
    /// The paper's: pitch and confidence, and a cosine hinge loss on two slices of each song
    Paper,
    /// The paper's supervised variant, which learns to name each song's region
    Region,
}

impl Recipe {
    /// Every recipe.
    pub const ALL: [Self; 3] = [Self::PitchClass, Self::Paper, Self::Region];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        ["pitch-class", "paper", "region"][self as usize]
    }

    /// The songs in a batch.
    fn batch(self) -> usize {
        if self == Self::PitchClass { knob("B", 48.0) as usize } else { 128 }
    }
}

/// How to train.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Training {
    /// The recipe.
    pub recipe: Recipe,
    /// The number of batches.
    pub steps: usize,
    /// Decides the first weights and the slices.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { recipe: Recipe::default(), steps: 1000, seed: 1 }
    }
}

/// Why there is no encoder.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is nothing to contrast.
    #[error("training needs at least two recordings of solo melody")]
    TooFewRecordings,
    /// There is nothing to tell apart.
    #[error("the region recipe needs recordings from at least two places")]
    TooFewRegions,
    /// A file holds something else.
    #[error("not an encoder that folkgraph wrote")]
    Foreign,
    /// Arithmetic or a file failed.
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
}

/// A trained network.
pub struct Encoder {
    recipe: Recipe,
    network: Network,
}

impl Encoder {
    /// Trains with Adam, and tells `progress` the loss after each step. Only [`Recipe::Region`] reads `regions`,
    /// the region of each performance that has one.
    pub fn train(performances: &[Performance], regions: &[Option<usize>], training: Training, mut progress: impl FnMut(f32)) -> Result<Self, Error> {
        let Training { recipe, steps, seed } = training;
        let mut songs = songs(performances, regions, recipe)?;
        let mut random = fastrand::Rng::with_seed(seed);
        let network = Network::new(recipe.channels(), &mut random)?;
        let region_count = songs.iter().map(|(_, region)| *region as usize + 1).max().unwrap_or(1);
        let namer = Var::from_tensor(&random_weights(OUTPUTS, region_count, &mut random)?)?;
        let weights = network.0.values().chain([&namer]).cloned().collect();
        let mut adam = AdamW::new(weights, ParamsAdamW { lr: 0.001, weight_decay: 0.0, ..ParamsAdamW::default() })?;

        for step in 0..steps {
            random.shuffle(&mut songs);
            let batch = &songs[..recipe.batch().min(songs.len())];
            let slices = batch.iter().cycle().take(batch.len() * if recipe == Recipe::Region { 1 } else { 2 });
            let frames = slices.map(|(source, _)| source.random_slice(&mut random)).collect::<Vec<_>>().concat();
            let embeddings = network.forward(frames, true)?;
            let loss = match recipe {
                Recipe::PitchClass => {
                    adam.set_learning_rate(knob("LR", 0.002) as f64 * (1.0 - step as f64 / steps as f64));
                    info_nce(&cosines(&embeddings)?)?
                }
                Recipe::Paper => hinge(&cosines(&embeddings)?)?,
                Recipe::Region => {
                    let regions = Tensor::from_iter(batch.iter().map(|(_, region)| *region), &Device::Cpu)?;
                    loss::cross_entropy(&embeddings.matmul(&namer)?, &regions)?
                }
            };
            adam.backward_step(&loss)?;
            progress(loss.to_scalar()?);
        }
        Ok(Self { recipe, network })
    }

    /// The recipe that trained it.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    pub fn each(&self, performance: &Performance) -> Vec<Vec<f32>> {
        self.network.forward(Source::new(performance, self.recipe).slices().collect::<Vec<_>>().concat(), false).unwrap().to_vec2().unwrap()
    }
}

/// The performances that a recipe can learn from, each with its region.
fn songs<'a>(performances: &'a [Performance], regions: &[Option<usize>], recipe: Recipe) -> Result<Vec<(Source<'a>, u32)>, Error> {
    let region = |index: usize| if recipe == Recipe::Region { regions.get(index).copied().flatten() } else { Some(0) };
    let songs: Vec<_> = (performances.iter().enumerate())
        .filter_map(|(index, performance)| Some((Source::new(performance, recipe), region(index)? as u32)))
        .collect();
    if recipe == Recipe::Region && songs.iter().all(|(_, region)| *region == songs[0].1) {
        return Err(Error::TooFewRegions);
    }
    if songs.len() < 2 { Err(Error::TooFewRecordings) } else { Ok(songs) }
}

/// The cosine of each embedding in the first half with each in the second; a song meets itself on the diagonal.
fn cosines(embeddings: &Tensor) -> candle_core::Result<Tensor> {
    let lengths = (embeddings.sqr()?.sum_keepdim(1)? + 1e-12)?.sqrt()?;
    let halves = embeddings.broadcast_div(&lengths)?.chunk(2, 0)?;
    halves[0].matmul(&halves[1].t()?)
}

/// The loss in picking each slice's partner out of the batch (van den Oord, Li and Vinyals, 2018).
fn info_nce(cosines: &Tensor) -> candle_core::Result<Tensor> {
    let logits = (cosines / knob("T", 0.2) as f64)?;
    let partners = Tensor::arange(0, cosines.dim(0)? as u32, &Device::Cpu)?;
    (loss::cross_entropy(&logits, &partners)? + loss::cross_entropy(&logits.t()?.contiguous()?, &partners)?)? / 2.0
}

/// The mean amount by which another song's slice comes within the margin of a slice's partner.
fn hinge(cosines: &Tensor) -> candle_core::Result<Tensor> {
    const MARGIN: f64 = 0.4;
    let count = cosines.dim(0)?;
    let same = Tensor::eye(count, cosines.dtype(), &Device::Cpu)?;
    let shortfalls = (cosines.broadcast_sub(&(cosines * &same)?.sum_keepdim(1)?)? + MARGIN)?.relu()?;
    (shortfalls * (1.0 - same)?)?.sum_all()? / (count * (count - 1)) as f64
}

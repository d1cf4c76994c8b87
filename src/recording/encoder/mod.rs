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

use candle_core::{Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW, loss};

use self::input::Source;
use self::layers::with_values;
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
        if self == Self::PitchClass { 48 } else { 128 }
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
    #[error("training needs at least two recordings of solo melody; import some first")]
    TooFewRecordings,
    /// There is nothing to tell apart.
    #[error(
        "the region recipe needs recordings from at least two places; give them places, or choose another --recipe"
    )]
    TooFewRegions,
    /// Stored weights do not fit the network.
    #[error("the stored encoder is from another version of folkgraph; train it again")]
    Foreign,
    /// Arithmetic failed.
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
    pub fn train(
        performances: &[Performance],
        regions: &[Option<usize>],
        training: Training,
        mut progress: impl FnMut(f32),
    ) -> Result<Self, Error> {
        let Training { recipe, steps, seed } = training;
        let mut songs = songs(performances, regions, recipe)?;
        let mut random = fastrand::Rng::with_seed(seed);
        let network = Network::new(recipe.channels(), &mut random)?;
        let region_count = songs.iter().map(|(_, region)| *region as usize + 1).max().unwrap_or(1);
        let namer = Var::from_tensor(&random_weights(OUTPUTS, region_count, &mut random)?)?;
        let weights = network.0.values().chain([&namer]).cloned().collect();
        let mut adam =
            AdamW::new(weights, ParamsAdamW { lr: 0.001, weight_decay: 0.0, ..ParamsAdamW::default() })?;

        for step in 0..steps {
            random.shuffle(&mut songs);
            let batch = &songs[..recipe.batch().min(songs.len())];
            let slices =
                batch.iter().cycle().take(batch.len() * if recipe == Recipe::Region { 1 } else { 2 });
            let frames =
                slices.map(|(source, _)| source.random_slice(&mut random)).collect::<Vec<_>>().concat();
            let embeddings = network.forward(frames, true)?;
            let loss = match recipe {
                Recipe::PitchClass => {
                    adam.set_learning_rate(0.002 * (1.0 - step as f64 / steps as f64));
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

    /// The mean direction of a performance's slices. The default recipe weighs the opening most.
    pub fn embed(&self, performance: &Performance) -> Result<Vec<f32>, Error> {
        let slices: Vec<_> = Source::new(performance, self.recipe).slices().collect();
        let fading = if self.recipe == Recipe::PitchClass { 4.0 / slices.len() as f32 } else { 0.0 };
        let mut total = vec![0.0; OUTPUTS];
        for (index, mut embedding) in
            self.network.forward(slices.concat(), false)?.to_vec2()?.into_iter().enumerate()
        {
            normalise(&mut embedding);
            add_scaled(&mut total, 0.1 + (-fading * index as f32).exp(), &embedding);
        }
        normalise(&mut total);
        Ok(total)
    }

    /// The embedding of each performance.
    pub fn embed_all(&self, performances: &[Performance]) -> Result<Vec<Vec<f32>>, Error> {
        // One at a time: candle's threads would otherwise start one embedding inside another.
        performances.iter().map(|performance| self.embed(performance)).collect()
    }

    /// The weights as little-endian numbers, in order of name.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for tensor in self.network.0.values() {
            with_values(tensor, |values| bytes.extend(values.iter().flat_map(|value| value.to_le_bytes())))?;
        }
        Ok(bytes)
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(recipe: Recipe, bytes: &[u8]) -> Result<Self, Error> {
        let network = Network::new(recipe.channels(), &mut fastrand::Rng::with_seed(0))?;
        if bytes.len() != network.0.values().map(|tensor| 4 * tensor.elem_count()).sum::<usize>() {
            return Err(Error::Foreign);
        }
        let mut values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        for tensor in network.0.values() {
            let stored = values.by_ref().take(tensor.elem_count()).collect();
            tensor.set(&Tensor::from_vec(stored, tensor.shape(), &Device::Cpu)?)?;
        }
        Ok(Self { recipe, network })
    }
}

/// The performances that a recipe can learn from, each with its region.
fn songs<'a>(
    performances: &'a [Performance],
    regions: &[Option<usize>],
    recipe: Recipe,
) -> Result<Vec<(Source<'a>, u32)>, Error> {
    let region =
        |index: usize| if recipe == Recipe::Region { regions.get(index).copied().flatten() } else { Some(0) };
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
    const TEMPERATURE: f64 = 0.2;
    let logits = (cosines / TEMPERATURE)?;
    let partners = Tensor::arange(0, cosines.dim(0)? as u32, &Device::Cpu)?;
    (loss::cross_entropy(&logits, &partners)? + loss::cross_entropy(&logits.t()?.contiguous()?, &partners)?)?
        / 2.0
}

/// The mean amount by which another song's slice comes within the margin of a slice's partner.
fn hinge(cosines: &Tensor) -> candle_core::Result<Tensor> {
    const MARGIN: f64 = 0.4;
    let count = cosines.dim(0)?;
    let same = Tensor::eye(count, cosines.dtype(), &Device::Cpu)?;
    let shortfalls = (cosines.broadcast_sub(&(cosines * &same)?.sum_keepdim(1)?)? + MARGIN)?.relu()?;
    (shortfalls * (1.0 - same)?)?.sum_all()? / (count * (count - 1)) as f64
}

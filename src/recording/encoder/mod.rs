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
//! assert_eq!(encoder.embed(&performances[0]).len(), 256);
//! # Ok::<_, folkgraph::recording::encoder::Error>(())
//! ```

mod input;
mod loss;
mod network;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::input::{SLICE, Source};
use self::network::{Network, OUTPUTS};
use super::mode::Performance;
use super::vector::normalise;
use crate::neural::{Adam, AdamSettings, Dense, Moments};
use crate::stats::vector::add_scaled;

/// Under the default recipe, a slice's weight in an embedding falls by this power of e from start to end.
const FADING: f32 = 4.0;
/// What every slice weighs besides.
const LEAST_WEIGHT: f32 = 0.1;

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
        match self {
            Self::PitchClass => "pitch-class",
            Self::Paper => "paper",
            Self::Region => "region",
        }
    }

    /// The songs in a batch.
    fn batch(self) -> usize {
        match self {
            Self::PitchClass => 48,
            Self::Paper | Self::Region => 128,
        }
    }

    /// The slices of each song in a batch.
    fn slices_per_song(self) -> usize {
        match self {
            Self::PitchClass | Self::Paper => 2,
            Self::Region => 1,
        }
    }

    /// The learning rate when a share of the steps are done.
    fn learning_rate(self, done: f32) -> f32 {
        match self {
            Self::PitchClass => 0.002 * (1.0 - done),
            Self::Paper | Self::Region => 0.001,
        }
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
        "the region recipe needs recordings from at least two places; give them places, or choose another recipe"
    )]
    TooFewRegions,
    /// Stored weights do not fit the network.
    #[error("the stored encoder is from another version of folkgraph; train it again")]
    Foreign,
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
        let mut network = Network::random(recipe.channels(), &mut random);
        let region_count = songs.iter().map(|song| song.region + 1).max().unwrap_or(1);
        let mut classifier = Dense::random(OUTPUTS, region_count, &mut random);
        let mut adam = Adam::new(AdamSettings::default());

        for step in 0..steps {
            random.shuffle(&mut songs);
            let batch = &songs[..recipe.batch().min(songs.len())];
            let mut frames = Vec::new();
            for _ in 0..recipe.slices_per_song() {
                for song in batch {
                    frames.extend(song.source.random_slice(&mut random));
                }
            }

            let pass = network.forward(&frames, SLICE, Moments::Batch);
            let loss = match recipe {
                Recipe::PitchClass => loss::contrastive(&pass.embeddings, loss::info_nce),
                Recipe::Paper => loss::contrastive(&pass.embeddings, loss::hinge),
                Recipe::Region => {
                    let regions: Vec<usize> = batch.iter().map(|song| song.region).collect();
                    loss::classification(&pass.embeddings, &regions, &mut classifier)
                }
            };
            network.backward(&pass, &loss.gradient);
            network.track_moments(&pass);

            let mut parameters = network.parameters();
            parameters.push(&mut classifier.parameter);
            adam.step(parameters, recipe.learning_rate(step as f32 / steps as f32));
            progress(loss.value);
        }
        Ok(Self { recipe, network })
    }

    /// The recipe that trained it.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    /// The mean direction of a performance's slices. The default recipe weighs the opening most.
    pub fn embed(&self, performance: &Performance) -> Vec<f32> {
        let frames = Source::new(performance, self.recipe).covering_slices();
        let mut embeddings = self.network.forward(&frames, SLICE, Moments::Running).embeddings;
        let fading = match self.recipe {
            Recipe::PitchClass => FADING / embeddings.height() as f32,
            Recipe::Paper | Recipe::Region => 0.0,
        };
        let mut total = vec![0.0; OUTPUTS];
        for (slice, embedding) in embeddings.rows_mut().enumerate() {
            normalise(embedding);
            add_scaled(&mut total, LEAST_WEIGHT + (-fading * slice as f32).exp(), embedding);
        }
        normalise(&mut total);
        total
    }

    /// The embedding of each performance.
    pub fn embed_all(&self, performances: &[Performance]) -> Vec<Vec<f32>> {
        performances.par_iter().map(|performance| self.embed(performance)).collect()
    }

    /// The weights as little-endian numbers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for parameter in self.network.clone().parameters() {
            bytes.extend(parameter.weights().values().iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(recipe: Recipe, mut bytes: &[u8]) -> Result<Self, Error> {
        let mut network = Network::random(recipe.channels(), &mut fastrand::Rng::with_seed(0));
        for parameter in network.parameters() {
            for weight in parameter.weights_mut().values_mut() {
                let (first, rest) = bytes.split_first_chunk().ok_or(Error::Foreign)?;
                *weight = f32::from_le_bytes(*first);
                bytes = rest;
            }
        }
        if !bytes.is_empty() {
            return Err(Error::Foreign);
        }
        Ok(Self { recipe, network })
    }
}

/// A performance to learn from.
struct Song<'a> {
    source: Source<'a>,
    /// Zero unless the recipe is [`Recipe::Region`].
    region: usize,
}

/// The performances that a recipe can learn from.
fn songs<'a>(
    performances: &'a [Performance],
    regions: &[Option<usize>],
    recipe: Recipe,
) -> Result<Vec<Song<'a>>, Error> {
    let mut songs = Vec::new();
    for (index, performance) in performances.iter().enumerate() {
        let region = match recipe {
            Recipe::Region => regions.get(index).copied().flatten(),
            Recipe::PitchClass | Recipe::Paper => Some(0),
        };
        if let Some(region) = region {
            songs.push(Song { source: Source::new(performance, recipe), region });
        }
    }
    if recipe == Recipe::Region && songs.iter().all(|song| song.region == songs[0].region) {
        return Err(Error::TooFewRegions);
    }
    if songs.len() < 2 {
        return Err(Error::TooFewRecordings);
    }
    Ok(songs)
}

//! Encoders of an archive's contours, and the sound of its songs.

use serde::Serialize;

use super::{Archive, Audio, Error, Refusal};
use crate::graph::Graph;
use crate::progress::Progress;
use crate::recording::encoder::{Encoder, Recipe, Training};
use crate::recording::mode::Row;

/// The splits on which representations are compared are always the same.
const SPLITS_SEED: u64 = 1;
/// The loss of one batch is noisy, so the last is that of this share of the steps.
const LAST_STEPS: usize = 20;

/// An encoder that has been trained and kept.
#[derive(Debug, Clone, Serialize)]
pub struct Trained {
    /// How many recordings it learnt from.
    pub recordings: usize,
    /// The loss at the start.
    pub first_loss: f32,
    /// The mean loss over the last twentieth of the steps.
    pub last_loss: f32,
    /// Whether the public may use it, which it may not if it learnt from restricted songs.
    pub is_public: bool,
}

/// The numbers that an encoder gives a song's recording.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each field is the thing of that name")]
pub struct Embedding {
    pub song: String,
    pub numbers: Vec<f32>,
}

/// How well each representation of the contours keeps the modes apart.
#[derive(Debug, Clone, Serialize)]
pub struct Representations {
    /// The name and figures of each.
    pub rows: Vec<(String, Row)>,
    /// Whether an encoder of the usual recipe is among them.
    pub has_encoder: bool,
}

impl Representations {
    /// `None` unless the contours have modes to tell apart.
    pub(super) fn of(graph: &Graph<'_>) -> Result<Option<Self>, Error> {
        let rows = graph.mode_table(SPLITS_SEED)?;
        let has_encoder = graph.encoder(Recipe::default())?.is_some();
        Ok((!rows.is_empty()).then_some(Self { rows, has_encoder }))
    }
}

impl Archive {
    /// Trains an encoder on the contours, without their modes, and keeps it in place of any of its recipe.
    pub fn train_encoder(&self, training: Training, progress: &dyn Progress) -> Result<Trained, Error> {
        let (performances, regions, schooling) = self.read(|graph| {
            let songs = graph.songs();
            let (chosen, performances) = graph.performances(&songs);
            Ok((performances, graph.regions(&songs, &chosen), graph.schooling()))
        })?;
        progress.expect(training.steps);
        let mut losses = Vec::new();
        let encoder = Encoder::train(&performances, &regions, training, |loss| {
            losses.push(loss);
            progress.advance();
        })?;
        let kept = self.change("encoder train", |edit| Ok(edit.keep_encoder(&encoder, schooling)))?;
        let last = &losses[losses.len() - losses.len().div_ceil(LAST_STEPS)..];
        Ok(Trained {
            recordings: performances.len(),
            first_loss: losses.first().copied().unwrap_or(f32::NAN),
            last_loss: last.iter().sum::<f32>() / last.len() as f32,
            is_public: kept.outcome,
        })
    }

    /// What a trained encoder makes of each recording of solo melody.
    pub fn embed(&self, recipe: Recipe) -> Result<Vec<Embedding>, Error> {
        self.read(|graph| {
            let encoder = graph.encoder(recipe)?.ok_or(Refusal::NoEncoder(recipe))?;
            let songs = graph.songs();
            let (chosen, performances) = graph.performances(&songs);
            let embedding =
                |(song, numbers): (usize, _)| Embedding { song: songs.names()[song].clone(), numbers };
            Ok(chosen.into_iter().zip(encoder.embed_all(&performances)).map(embedding).collect())
        })
    }

    /// Compares the trained encoders with histograms and the profile.
    pub fn compare_representations(&self) -> Result<Representations, Error> {
        self.read(|graph| Ok(Representations::of(graph)?.ok_or(Refusal::TooFewModes)?))
    }

    /// What may be heard of the song that is a [resource](Self::resource), if its sound file is still there.
    pub fn audio(&self, resource: &str) -> Result<Option<Audio>, Error> {
        self.read(|graph| Ok(graph.audio(graph.find_resource(resource)?)?.filter(Audio::is_there)))
    }
}

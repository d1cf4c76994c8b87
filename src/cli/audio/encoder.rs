//! `folkgraph encoder`, and the table of representations that `evaluate mode` prints too.

use folkgraph::archive::{Embedding, Representations};
use folkgraph::recording::encoder::{Recipe, Training};
use folkgraph::recording::mode::Row;

use super::rounded;
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome, choices};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    /// Train an encoder on the archive's contours, without their modes, and keep it in the store
    #[command(after_help = "Examples:
  folkgraph encoder train
  folkgraph encoder train --recipe paper --steps 25000")]
    Train {
        /// What the network is shown, and what it learns
        #[arg(long, default_value = Recipe::default().name(), value_parser = choices::recipe())]
        recipe: Recipe,
        /// The number of batches
        #[arg(long, value_name = "N", default_value_t = Training::default().steps as u32, value_parser = clap::value_parser!(u32).range(1..))]
        steps: u32,
        /// Decides the first weights and the slices
        #[arg(long, default_value_t = Training::default().seed)]
        seed: u64,
    },
    /// Compare the trained encoders with histograms and the profile, by how well they keep modes apart
    #[command(after_help = "Examples:
  folkgraph encoder evaluate")]
    Evaluate,
    /// List the 256 numbers that a trained encoder gives each recording
    #[command(after_help = "Examples:
  folkgraph encoder embed > embeddings.csv")]
    Embed {
        /// Which of the trained encoders
        #[arg(long, default_value = Recipe::default().name(), value_parser = choices::recipe())]
        recipe: Recipe,
    },
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Train { recipe, steps, seed } => {
                train(context, Training { recipe, steps: steps as usize, seed })
            }
            Self::Embed { recipe } => embed(context, recipe),
            Self::Evaluate => {
                let representations = context.shown()?.compare_representations()?;
                note_missing_encoder(context, &representations);
                show_representations(context, &representations)
            }
        }
    }
}

fn train(context: &Context, training: Training) -> Outcome {
    let trained = context.shown()?.train_encoder(training, &context.progress("Training"))?;
    if !trained.is_public {
        context.note("It has learnt from restricted songs, so only commands with --private use it.");
    }
    context.note(format!(
        "Trained the {} encoder on {}; the loss went from {:.3} to {:.3}.",
        training.recipe.name(),
        count(trained.recordings, "recording"),
        trained.first_loss,
        trained.last_loss
    ));
    Ok(())
}

fn embed(context: &Context, recipe: Recipe) -> Outcome {
    let embeddings = context.shown()?.embed(recipe)?;
    let axes = 1..=embeddings.first().map_or(0, |first| first.numbers.len());
    let axes: Vec<_> = axes.map(|axis| format!("x{axis}")).collect();
    let columns: Vec<&str> = ["song"].into_iter().chain(axes.iter().map(String::as_str)).collect();
    let cells =
        |it: Embedding| row![it.song].into_iter().chain(it.numbers.into_iter().map(Cell::from)).collect();
    context.table(&columns)?.rows(embeddings.into_iter().map(cells))
}

pub(in crate::cli) fn note_missing_encoder(context: &Context, representations: &Representations) {
    if !representations.has_encoder {
        context.note("`folkgraph encoder train` adds a trained network to the representations.");
    }
}

pub(in crate::cli) fn show_representations(
    context: &Context,
    Representations { rows, .. }: &Representations,
) -> Outcome {
    let names = rows.iter().take(1).flat_map(|(_, row)| row.measures().map(|(name, _)| name));
    let cells = |(name, row): &(String, Row)| {
        [row![name], row.measures().map(|(_, value)| Cell::from(rounded(value, 4))).into()].concat()
    };
    context
        .table(&["representation"].into_iter().chain(names).collect::<Vec<_>>())?
        .rows(rows.iter().map(cells))
}

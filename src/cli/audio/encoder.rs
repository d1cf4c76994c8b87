//! `folkgraph encoder`, and the table of representations that `evaluate mode` prints too.

use super::rounded;
use crate::archive::Graph;
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};
use crate::recording::encoder::{Encoder, Recipe, Training};
use crate::recording::mode::Row;

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    /// Train an encoder on the archive's contours, without their modes, and keep it in the store
    #[command(after_help = "Examples:
  folkgraph encoder train
  folkgraph encoder train --recipe paper --steps 25000")]
    Train {
        /// What the network is shown, and what it learns
        #[arg(long, value_enum, default_value_t)]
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
        #[arg(long, value_enum, default_value_t)]
        recipe: Recipe,
    },
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Train { recipe, steps, seed } => {
                train(context, Training { recipe, steps: steps as usize, seed })
            }
            Self::Embed { recipe } => context.read(|graph| embed(context, graph, recipe)),
            Self::Evaluate => match &context.read(|graph| mode_table(context, graph))?[..] {
                [] => {
                    Err("this needs recordings of solo melody in at least two modes, and two in one of them"
                        .into())
                }
                rows => show_mode_table(context, rows),
            },
        }
    }
}

fn train(context: &Context, training: Training) -> Outcome {
    let (performances, regions, schooling) = context.read(|graph| {
        let songs = graph.songs();
        let (chosen, performances) = graph.performances(&songs);
        Ok((performances, graph.regions(&songs, &chosen), graph.schooling()))
    })?;
    let (progress, mut losses) = (context.progress("Training"), Vec::new());
    progress.set_length(training.steps as u64);
    let encoder = Encoder::train(&performances, &regions, training, |loss| {
        losses.push(loss);
        progress.inc(1);
    })?;
    drop(progress);
    if !context.edit(&context.create()?, |edit| Ok(edit.keep_encoder(&encoder, schooling)?))? {
        context.note("It has learnt from restricted songs, so only commands with --private use it.");
    }
    let last = &losses[losses.len() - losses.len().div_ceil(20)..];
    context.note(format!(
        "Trained the {} encoder on {}; the loss went from {:.3} to {:.3}.",
        training.recipe.name(),
        count(performances.len(), "recording"),
        losses[0],
        last.iter().sum::<f32>() / last.len() as f32
    ));
    Ok(())
}

fn embed(context: &Context, graph: &Graph<'_>, recipe: Recipe) -> Outcome {
    let untrained =
        || format!("there is no such encoder yet; run `folkgraph encoder train --recipe {}`", recipe.name());
    let (encoder, songs) = (graph.encoder(recipe)?.ok_or_else(untrained)?, graph.songs());
    let (chosen, performances) = graph.performances(&songs);
    let embeddings = encoder.embed_all(&performances)?;
    let axes: Vec<String> =
        (1..=embeddings.first().map_or(0, Vec::len)).map(|axis| format!("x{axis}")).collect();
    let columns: Vec<&str> = ["song"].into_iter().chain(axes.iter().map(String::as_str)).collect();
    let row = |(song, embedding): (usize, Vec<f32>)| {
        [Cell::from(&songs.names()[song])].into_iter().chain(embedding.into_iter().map(Cell::from)).collect()
    };
    context.table(&columns)?.rows(chosen.into_iter().zip(embeddings).map(row))
}

/// A row for each representation of the contours; none unless they have modes to tell apart.
pub(in crate::cli) fn mode_table(context: &Context, graph: &Graph<'_>) -> Outcome<Vec<(String, Row)>> {
    let rows = graph.mode_table(1)?;
    if !rows.is_empty() && graph.encoder(Recipe::default())?.is_none() {
        context.note("`folkgraph encoder train` adds a trained network to the representations.");
    }
    Ok(rows)
}

pub(in crate::cli) fn show_mode_table(context: &Context, rows: &[(String, Row)]) -> Outcome {
    let names = rows.iter().take(1).flat_map(|(_, row)| row.measures().map(|(name, _)| name));
    let cells = |(name, row): &(String, Row)| {
        [row![name], row.measures().map(|(_, value)| Cell::from(rounded(value, 4))).into()].concat()
    };
    context
        .table(&["representation"].into_iter().chain(names).collect::<Vec<_>>())?
        .rows(rows.iter().map(cells))
}

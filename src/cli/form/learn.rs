//! `folkgraph form train` and `folkgraph form evaluate`.

use std::path::PathBuf;

use clap::{ValueEnum, value_parser};

use super::read_charts;
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};
use crate::form::{self, Method, Model};
use crate::music::chart::SectionClass;

/// Learn sections from annotated charts, and keep the model in the store for `form tag`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph form train charts
  folkgraph form train charts --output country.model
  folkgraph form train --forget")]
pub(in crate::cli) struct Train {
    /// Charts with section names, or folders of them
    #[arg(value_name = "CHART", required_unless_present = "forget")]
    paths: Vec<PathBuf>,
    /// Write the model to a file, and leave the store as it is
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Drop the store's model, and go back to the built-in one
    #[arg(long, conflicts_with_all = ["paths", "output"])]
    forget: bool,
}

/// Cross-validate the taggers, with all the charts of an artist in one fold; scores are by time
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph form evaluate charts
  folkgraph form evaluate charts --method root-hmm,phrase-hmm --folds 10")]
pub(in crate::cli) struct Evaluate {
    /// Charts with section names, or folders of them
    #[arg(value_name = "CHART", required = true)]
    paths: Vec<PathBuf>,
    /// The methods to compare [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(2..))]
    folds: u8,
    /// The seed by which artists are dealt into folds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Train {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let keep = |archive, model| {
            context.edit(&archive, |edit| {
                edit.set_form_model(model);
                Ok(())
            })
        };
        if self.forget {
            return keep(context.open()?, None);
        }
        let charts = read_charts(context, &self.paths);
        let songs: Vec<_> =
            charts.iter().map(|(_, song)| song).filter(|song| song.has_known_sections()).collect();
        let model = Model::train(&songs)?;
        if songs.len() < charts.len() {
            context.warn(format!(
                "left out {} without section names",
                count(charts.len() - songs.len(), "chart")
            ));
        }
        match &self.output {
            Some(path) => std::fs::write(path, model.to_bytes())
                .map_err(|error| format!("{}: {error}", path.display()))?,
            None => keep(context.create()?, Some(model))?,
        }
        let place = self.output.as_ref().unwrap_or(&context.store).display();
        context.note(format!("Trained on {}; the model is in {place}.", count(songs.len(), "chart")));
        Ok(())
    }
}

impl Evaluate {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let methods = if self.method.is_empty() { Method::value_variants() } else { &self.method };
        let charts = read_charts(context, &self.paths);
        let songs: Vec<_> = charts.iter().map(|(_, song)| song).collect();
        let progress = context.progress("Training");
        let confusions =
            form::evaluate(&songs, methods, self.folds.into(), self.seed, move |done, folds| {
                progress.set_length(folds as u64);
                progress.set_position(done as u64);
            })?;
        let by_class = SectionClass::KNOWN.map(|class| format!("f1_{}", class.name()));
        let columns =
            [&["method", "accuracy", "macro_f1"][..], &by_class.each_ref().map(String::as_str)].concat();
        context.table(&columns)?.rows(methods.iter().zip(confusions).map(|(method, confusion)| {
            let by_class = (0..confusion.classes()).map(|class| Cell::from(confusion.f1(class)));
            row![method.name(), confusion.accuracy(), confusion.macro_f1()]
                .into_iter()
                .chain(by_class)
                .collect()
        }))
    }
}

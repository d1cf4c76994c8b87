//! `folkgraph form tag`.

use std::path::PathBuf;

use folkgraph::archive::TimedSection;
use folkgraph::form::{Method, Model};
use rayon::prelude::*;

use super::read_charts;
use crate::cli::context::count;
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome, choices};

/// Tag the sections of chord charts, from their times, bars and chords alone
///
/// It uses the model that `form train` left in the store, or else the built-in one, and needs no store. With
/// no CHART it tags the store's own charts, and writes the sections into the graph.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph form tag chart.txt
  folkgraph form tag chart.txt --method root-hmm
  folkgraph form tag")]
pub(in crate::cli) struct Tag {
    /// Charts in the McGill Billboard format, or folders of them
    #[arg(value_name = "CHART")]
    paths: Vec<PathBuf>,
    /// How to tag
    #[arg(long, default_value = Method::default().name(), value_parser = choices::form_method())]
    method: Method,
    /// Use a model that `form train --output` wrote
    #[arg(long, value_name = "FILE", requires = "paths")]
    model: Option<PathBuf>,
}

impl Tag {
    pub(super) fn run(self, context: &Context) -> Outcome {
        if self.paths.is_empty() {
            return self.tag_store(context);
        }
        let (model, charts) = (self.model(context)?, read_charts(context, &self.paths));
        let tagged: Vec<_> = charts.par_iter().map(|(_, song)| model.tag(&song.chart, self.method)).collect();
        let rows = charts.iter().zip(&tagged).flat_map(|((path, song), sections)| {
            sections
                .iter()
                .map(|section| cells(&TimedSection::new(&song.chart, section), &path.to_string_lossy()))
        });
        context
            .table(&["start", "end", "label", if charts.len() > 1 { "chart" } else { ".chart" }])?
            .rows(rows)
    }

    fn model(&self, context: &Context) -> Outcome<Model> {
        if let Some(path) = &self.model {
            let bytes = folkgraph::read::text::bytes(path, 1)?;
            return Ok(Model::from_bytes(&bytes).map_err(|error| format!("{}: {error}", path.display()))?);
        }
        Ok(context.archive.form_model()?)
    }

    fn tag_store(&self, context: &Context) -> Outcome {
        let songs = context.shown()?.tag_sections(self.method)?;
        context.note(format!("The sections of {} were written to the graph.", count(songs.len(), "song")));
        let rows = songs.iter().flat_map(|it| it.sections.iter().map(|section| cells(section, &it.song)));
        context.table(&["start", "end", "label", "song"])?.rows(rows)
    }
}

fn cells(section: &TimedSection, source: &str) -> Vec<Cell> {
    let [start, end] =
        [section.time.start, section.time.end].map(|time| (time.as_secs_f64() * 1e3).round() / 1e3);
    row![start, end, section.class.name(), source]
}

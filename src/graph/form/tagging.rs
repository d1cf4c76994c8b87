//! The archive's own form model, and the sections that it predicts.

use oxigraph::model::NamedNode;
use rayon::prelude::*;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::{TimedSection, describe_sections, terms};
use crate::form::{Method, Model};
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph, Refusal, Songs};
use crate::read::billboard;

const MODEL_BLOB: &str = "form-model";
const ANALYSIS: &str = "form";

/// The sections predicted for the charts of an archive.
pub struct Tagging {
    /// Each song that has a chart: its name, its IRI and its sections.
    pub songs: Vec<(String, NamedNode, Vec<TimedSection>)>,
    parameters: serde_json::Value,
    input_version: u64,
}

impl Graph<'_> {
    /// The model that was trained for this archive, or else the built-in one.
    pub fn form_model(&self) -> Result<Model, Error> {
        let model = self.blob(MODEL_BLOB).map_or_else(Model::built_in, Model::from_bytes);
        Ok(model?)
    }

    /// Tags every chart; `None` if no song has one.
    pub fn tag_charts(&self, songs: &Songs, method: Method) -> Result<Option<Tagging>, Error> {
        let charts = self.column(songs, terms::CHART).into_iter().zip(songs.ids()).zip(songs.names());
        let charts: Vec<_> =
            charts.filter_map(|((text, &song), name)| Some((name, self.iri(song), text?))).collect();
        if charts.is_empty() {
            return Ok(None);
        }
        let model = self.form_model()?;
        let tag = |(name, iri, text): (&String, NamedNode, &str)| {
            let chart = billboard::parse(text)
                .map_err(|error| Error::from(Refusal::UnreadableChart(name.clone(), error)))?
                .chart;
            let sections =
                model.tag(&chart, method).iter().map(|section| TimedSection::new(&chart, section)).collect();
            Ok((name.clone(), iri, sections))
        };
        let source =
            self.blob(MODEL_BLOB).map_or("built-in".into(), |bytes| format!("{:016x}", xxh3_64(bytes)));
        Ok(Some(Tagging {
            songs: charts.into_par_iter().map(tag).collect::<Result<_, Error>>()?,
            parameters: json!({ "method": method, "model": source }),
            input_version: self.input_version(),
        }))
    }
}

impl Edit<'_> {
    /// Keeps a model in place of the built-in one or, with `None`, goes back to that.
    pub fn set_form_model(&mut self, model: Option<Model>) {
        self.set_blob(MODEL_BLOB, model.map(Model::to_bytes).as_deref());
    }

    /// Replaces the predicted sections.
    pub fn record_tagging(&mut self, tagging: &Tagging) {
        let title = "Sections predicted from chords";
        let analysis =
            self.replace_analysis(ANALYSIS, title, &tagging.parameters, tagging.input_version).subject;
        for (_, iri, sections) in &tagging.songs {
            // A song may have been removed while the charts were being tagged.
            let song = self.graph_before().id(iri);
            if self.graph_before().is_a(song, fg::SONG) {
                let mut song = self.describe_id(analysis, song);
                describe_sections(&mut song, terms::PREDICTED_SECTION, "predicted-section", sections);
            }
        }
    }
}

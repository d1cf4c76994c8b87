//! The archive's model of form, and the sections that it finds in its charts.

use serde::Serialize;

use super::{Archive, Error, Refusal, StoreError, TimedSection};
use crate::form::{Method, Model};

/// The sections that were predicted for a song.
#[derive(Debug, Clone, Serialize)]
pub struct TaggedSong {
    /// The song's id.
    pub song: String,
    /// Its sections, in order.
    pub sections: Vec<TimedSection>,
}

impl Archive {
    /// The model that was trained for this archive, or else the built-in one. That needs no store.
    pub fn form_model(&self) -> Result<Model, Error> {
        match self.read(|graph| graph.form_model()) {
            Err(Error::Store(StoreError::Missing(_))) => Ok(Model::built_in()?),
            model => model,
        }
    }

    /// Keeps a model in place of the built-in one or, with `None`, goes back to that.
    pub fn set_form_model(&self, model: Option<Model>) -> Result<(), Error> {
        if model.is_some() {
            self.ensure_store()?;
        }
        self.change("form train", |edit| {
            edit.set_form_model(model);
            Ok(())
        })?;
        Ok(())
    }

    /// Tags the sections of every chord chart, and writes them into the graph.
    pub fn tag_sections(&self, method: Method) -> Result<Vec<TaggedSong>, Error> {
        let tagging =
            self.read(|graph| graph.tag_charts(&graph.songs(), method))?.ok_or(Refusal::NoCharts)?;
        self.change("form tag", |edit| {
            edit.record_tagging(&tagging);
            Ok(())
        })?;
        Ok(tagging.songs.into_iter().map(|(song, _, sections)| TaggedSong { song, sections }).collect())
    }
}

//! The encoders that are trained on an archive's contours. One is no more public than those were.

use crate::graph::{Edit, Error, Graph};
use crate::recording::encoder::{Encoder, Recipe};

/// What an encoder learnt from.
#[derive(Debug, Clone, Copy)]
pub struct Schooling {
    input_version: u64,
    saw_restricted: bool,
}

fn public_blob(recipe: Recipe) -> String {
    format!("encoder/{}", recipe.name())
}

fn withheld_blob(recipe: Recipe) -> String {
    format!("encoder-withheld/{}", recipe.name())
}

/// Is there while the public encoder may have learnt from a song that has left.
fn outlived_blob(recipe: Recipe) -> String {
    format!("encoder-outlived/{}", recipe.name())
}

impl Graph<'_> {
    /// What an encoder learns from if it is trained on this graph.
    pub fn schooling(&self) -> Schooling {
        let saw_restricted = self.restricted_songs().any(|song| self.segment(song).is_some());
        Schooling { input_version: self.input_version(), saw_restricted }
    }

    /// The latest encoder of a recipe that this view may use.
    pub fn encoder(&self, recipe: Recipe) -> Result<Option<Encoder>, Error> {
        let withheld = self.blob(&withheld_blob(recipe)).filter(|_| !self.is_public());
        let bytes = withheld.or_else(|| self.blob(&public_blob(recipe)));
        Ok(bytes.map(|bytes| Encoder::from_bytes(recipe, bytes)).transpose()?)
    }
}

impl Edit<'_> {
    /// Keeps an encoder, in place of any earlier one of its recipe, and tells whether the public may use it. If not,
    /// the public keeps the one that it had.
    pub fn keep_encoder(&mut self, encoder: &Encoder, schooling: Schooling) -> bool {
        let (recipe, bytes) = (encoder.recipe(), encoder.to_bytes());
        let is_public =
            !schooling.saw_restricted && !self.graph().has_withheld_since(schooling.input_version);
        self.set_blob(&withheld_blob(recipe), (!is_public).then_some(&bytes));
        if is_public {
            self.set_blob(&public_blob(recipe), Some(&bytes));
            self.set_blob(&outlived_blob(recipe), None);
        }
        is_public
    }

    /// Withholds every public encoder, and returns how many there were.
    pub(in crate::graph) fn withhold_encoders(&mut self) -> usize {
        Recipe::ALL.into_iter().filter(|&recipe| self.withhold_encoder(recipe)).count()
    }

    pub(in crate::graph) fn note_encoders_outlived_songs(&mut self) {
        for recipe in Recipe::ALL {
            if self.graph_before().blob(&public_blob(recipe)).is_some() {
                self.set_blob(&outlived_blob(recipe), Some(&[]));
            }
        }
    }

    pub(in crate::graph) fn withhold_encoders_that_outlived_songs(&mut self) -> usize {
        let mut recipes = Recipe::ALL.to_vec();
        recipes.retain(|&recipe| self.graph_before().blob(&outlived_blob(recipe)).is_some());
        recipes.into_iter().filter(|&recipe| self.withhold_encoder(recipe)).count()
    }

    /// Tells whether there was a public one.
    fn withhold_encoder(&mut self, recipe: Recipe) -> bool {
        let graph = self.graph_before();
        let Some(public) = graph.blob(&public_blob(recipe)) else { return false };
        let latest = graph.blob(&withheld_blob(recipe)).unwrap_or(public).to_vec();
        self.set_blob(&withheld_blob(recipe), Some(&latest));
        self.set_blob(&public_blob(recipe), None);
        self.set_blob(&outlived_blob(recipe), None);
        true
    }
}

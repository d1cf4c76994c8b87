//! It takes seconds to lay the recordings out on their map, so that is done once for each state of the songs.

use std::sync::{Mutex, PoisonError};

use crate::graph::{Access, Graph};
use crate::store::Id;

/// The latest layout for each kind of reader.
#[derive(Default)]
pub(super) struct Layouts {
    public: Mutex<Option<Layout>>,
    private: Mutex<Option<Layout>>,
}

struct Layout {
    input_version: u64,
    /// Each song's place, by the part of its IRI that outlasts a change of base.
    places: Vec<(String, [f32; 2])>,
}

impl Layouts {
    pub(super) fn places(&self, graph: &Graph<'_>, access: Access) -> Vec<(Id, [f32; 2])> {
        let slot = match access {
            Access::Public => &self.public,
            Access::Private => &self.private,
        };
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|layout| layout.input_version != graph.input_version());
        let layout = slot.get_or_insert_with(|| {
            let songs = graph.songs();
            let key = |index: usize| graph.iris().key(graph.text(songs.ids()[index])).to_owned();
            let places =
                graph.similar_recordings(&songs).map().into_iter().map(|(index, place)| (key(index), place));
            Layout { input_version: graph.input_version(), places: places.collect() }
        });
        layout
            .places
            .iter()
            .filter_map(|(key, place)| Some((graph.find_resource(key).ok()?, *place)))
            .collect()
    }
}

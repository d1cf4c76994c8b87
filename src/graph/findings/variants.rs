//! The groups of variants, kept from one analysis to the next: finding them takes longer than mining does.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use crate::graph::vocab::fg;
use crate::graph::{Edit, Graph, Songs};
use crate::mine::{Confounder, Grouping};

const BLOB: &str = "variant-groups";

/// The group of each song.
#[derive(Debug)]
pub(super) struct Variants {
    pub(super) grouping: Option<Grouping>,
    /// A digest of the melodies that they were found among, and then the number of each song's group.
    bytes: Vec<u8>,
}

impl Variants {
    /// Differs for other melodies, another order of them, or another version of folkgraph.
    pub(super) fn digest(graph: &Graph<'_>, songs: &Songs) -> [u8; 16] {
        let mut digest = Xxh3::new();
        for text in graph.column(songs, fg::MELODY).into_iter().chain([Some(env!("CARGO_PKG_VERSION"))]) {
            digest.update(text.unwrap_or_default().as_bytes());
            digest.update(&[0xff]);
        }
        digest.digest128().to_le_bytes()
    }

    pub(super) fn new(digest: [u8; 16], groups: impl Iterator<Item = u32> + Clone) -> Arc<Self> {
        let bytes = digest.into_iter().chain(groups.clone().flat_map(u32::to_le_bytes)).collect();
        Arc::new(Self { grouping: Grouping::new(Confounder::Variants, groups.map(Some)), bytes })
    }

    pub(super) fn stored(graph: &Graph<'_>, digest: [u8; 16]) -> Option<Arc<Self>> {
        let numbers = graph.blob(BLOB)?.strip_prefix(&digest)?.as_chunks().0;
        Some(Self::new(digest, numbers.iter().copied().map(u32::from_le_bytes)))
    }

    pub(super) fn store(&self, edit: &mut Edit<'_>) {
        edit.set_blob(BLOB, Some(&self.bytes));
    }
}

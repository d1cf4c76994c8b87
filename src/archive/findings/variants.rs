//! The groups of variants, kept from one analysis to the next: finding them takes longer than mining does.

use xxhash_rust::xxh3::Xxh3;

use crate::archive::vocab::fg;
use crate::archive::{Edit, Graph, Songs};

const BLOB: &str = "variant-groups";

/// The group of each song, with a digest of the melodies that they were found among.
#[derive(Debug, Clone)]
pub(super) struct Variants {
    pub(super) digest: [u8; 16],
    pub(super) groups: Vec<usize>,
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

    pub(super) fn stored(graph: &Graph<'_>, digest: [u8; 16]) -> Option<Self> {
        let numbers = graph.blob(BLOB)?.strip_prefix(&digest)?.as_chunks().0;
        Some(Self {
            digest,
            groups: numbers.iter().map(|&number| u32::from_le_bytes(number) as usize).collect(),
        })
    }

    pub(super) fn store(&self, edit: &mut Edit<'_>) {
        let numbers = self.groups.iter().flat_map(|&group| (group as u32).to_le_bytes());
        edit.set_blob(BLOB, Some(&self.digest.into_iter().chain(numbers).collect::<Vec<_>>()));
    }
}

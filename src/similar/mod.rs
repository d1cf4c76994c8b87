//! Melody search, nearest songs and tune families.
//!
//! Everything works on an [`Index`], which is used straight from its bytes, so that a store can keep it
//! mapped in memory. Songs are numbered in the order in which they were indexed. [`variant_groups`] needs
//! no index.
//!
//! ```
//! use folkgraph::music::Melody;
//! use folkgraph::similar::{Index, Query, Sketch};
//!
//! let tunes = ["C4:1 D4:1 E4:1 C4:1 G4:2", "A4:3 F4:1 B4:1/2 D4:2", "F4:1 G4:1 A4:1 F4:1 C5:1 C5:1"];
//! let melodies = tunes.map(|text| text.parse::<Melody>().unwrap());
//! let bytes = Index::build(&melodies.each_ref().map(Sketch::of));
//! let index = Index::open(&bytes).unwrap();
//!
//! let hits = index.search(&Query::intervals(&[2, -4, 7])?, |_| true);
//! assert_eq!(hits.iter().map(|hit| hit.song).collect::<Vec<_>>(), [0, 2]);
//! assert_eq!(index.nearest(&index.song(0), 1, |song| song != 0)[0].song, 2);
//! # Ok::<_, folkgraph::similar::QueryError>(())
//! ```

mod align;
mod chance;
mod families;
mod graph;
mod index;
mod nearest;
mod notation;
mod query;
mod search;
mod sketch;
mod track;

pub use align::Alignment;
pub use families::{Family, NEAR_DUPLICATE, families, near_duplicates, variant_groups};
pub use graph::neighbours;
pub use index::Index;
pub use nearest::Neighbour;
pub use notation::Notation;
pub use query::{Query, QueryError};
pub use search::Hit;
pub use sketch::{Line, Sketch};

/// Random melodies for the tests of the analyses.
#[cfg(test)]
pub(crate) mod samples {
    use crate::music::Melody;

    /// Pitches, and lengths in quavers, of a random walk.
    pub fn walk(random: &mut fastrand::Rng, notes: usize) -> Vec<(i32, i32)> {
        let mut pitch = 66;
        let mut next = || {
            pitch = (pitch + random.i32(-4..=4)).clamp(55, 79);
            (pitch, random.i32(1..=3))
        };
        (0..notes).map(|_| next()).collect()
    }

    /// The same tune in another key, with about one note in `one_in` changed.
    pub fn variant(random: &mut fastrand::Rng, notes: &[(i32, i32)], one_in: u32) -> Vec<(i32, i32)> {
        let key = random.i32(-6..6);
        let vary = |&(pitch, length): &_| (pitch + key + 2 * i32::from(random.u32(..one_in) == 0), length);
        notes.iter().map(vary).collect()
    }

    pub fn melody(notes: &[(i32, i32)]) -> Melody {
        let text: String = notes.iter().map(|(pitch, length)| format!("{pitch}:{length}/2 ")).collect();
        text.parse().unwrap()
    }
}

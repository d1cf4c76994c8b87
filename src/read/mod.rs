//! Files to musical values and catalogue rows.
//!
//! [`tunes`] reads a file of melodies in any [`Format`], each as it is played: repeats unfolded, ties
//! joined, grace notes left out, and the top line where voices sound together.
//!
//! ```
//! let melody = folkgraph::read::abc_fragment("L:1/4\nK:F\n|: B2 :| c |")?;
//! assert_eq!(melody.to_string(), "Bb4:2 Bb4:2 C5:1 | K-1 2 2 1");
//! # Ok::<_, folkgraph::read::Error>(())
//! ```

mod abc;
pub mod audio;
pub mod billboard;
pub mod catalogue;
pub mod contour;
mod error;
mod format;
mod kern;
mod limits;
mod lyrics;
mod mei;
mod midi;
mod musicxml;
pub(crate) mod score;
pub mod text;
mod tune;
mod xml;

pub use abc::fragment as abc_fragment;
pub use error::{Cause, Error};
pub use format::{Format, tunes, tunes_from_bytes};
pub use tune::{Options, Tune};

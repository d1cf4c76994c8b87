//! Melodies as files, which the readers give back note for note.
//!
//! ```
//! let melody = "D4:1 F#4:1/3 G4:1/3 A4:1/3 B4:2 | M3/4 K1 1 3".parse()?;
//! assert!(folkgraph::write::abc(&melody, "Air").ends_with("K:G\nD2 | (3FGA B4 |]\n"));
//! assert!(folkgraph::write::midi(&melody, "Air").starts_with(b"MThd"));
//! # Ok::<_, folkgraph::music::SyntaxError>(())
//! ```

mod abc;
mod midi;
mod rhythm;
mod spelling;

pub use abc::{Abc, abc, abc_with_ranges};
pub use midi::midi;

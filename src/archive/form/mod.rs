//! Chords and form in the graph.

use super::{Description, Error};
use crate::intake::Song;

/// Adds to a song that is being imported. Every further resource must point to it with `fg:song`, by which
/// it is replaced, withheld and removed along with the song.
pub(super) fn describe(_description: &mut Description<'_, '_>, _song: &Song) -> Result<(), Error> {
    Ok(())
}

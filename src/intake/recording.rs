//! Recordings as songs.

use std::path::Path;

use super::{Batch, Song};
use crate::read::Error;

/// What is kept of a recording.
#[derive(Debug, Clone)]
pub enum Recording {}

/// Whether a file is one.
pub(super) fn accepts(_path: &Path) -> bool {
    false
}

/// Reads a file for the songs that name it, and adds them to the batch.
pub(super) fn read(path: &Path, _songs: Vec<Song>, _batch: &mut Batch) -> Result<(), Error> {
    Err(Error::unsupported("recordings").in_file(path))
}

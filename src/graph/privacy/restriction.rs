//! What a withheld song is known by.

use std::path::Path;

use crate::intake::Digest;
use crate::music::contour::Span;

/// What a withheld song is known by.
#[derive(Debug, Clone, Default)]
pub(in crate::graph) struct Restriction {
    pub digests: Vec<Digest>,
    /// A tape, and the song's stretch of it.
    pub stretch: Option<(Digest, Span)>,
}

impl Restriction {
    /// The sign of an id in a collection.
    pub fn id_sign(collection: &str, id: &str) -> Digest {
        Digest::of(["id", collection, id])
    }

    /// The sign of a file, or of one numbered song in it.
    pub fn file_sign(path: &Path, number: Option<&str>) -> Digest {
        Digest::of(["file", &path.to_string_lossy(), number.unwrap_or_default()])
    }
}

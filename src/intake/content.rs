//! What a song keeps of a file that is no score.

use std::sync::Arc;

use super::Digest;
use crate::music::chart::AnnotatedChart;
use crate::music::contour::{Cents, Seconds, Span};
use crate::recording::texture::Texture;

/// What is kept of a chart.
#[derive(Debug, Clone)]
pub struct Chart {
    /// The chart and its sections.
    pub annotated: AnnotatedChart,
    /// Its [bare](crate::read::billboard::bare) text.
    pub bare: String,
}

/// What is kept of a recording, for one song.
#[derive(Debug, Clone)]
pub struct Recording {
    /// The file, which other songs may share.
    pub file: Arc<File>,
    /// The song's part of it.
    pub span: Span,
    /// Whether segmentation chose that part.
    pub is_machine_cut: bool,
    /// Whether a person gave it its number on the tape, which otherwise only counts the songs before it.
    pub is_numbered: bool,
    /// The contour of that part in its text form, at [`RATE`](crate::recording::mode::RATE).
    pub contour: String,
    /// What sounds in it; unknown for a ready contour.
    pub texture: Option<Texture>,
    /// The estimated tonic, if it is solo melody.
    pub tonic: Option<Cents>,
}

/// A sound file or a ready contour.
#[derive(Debug)]
pub struct File {
    /// Its name, without its folder.
    pub name: String,
    /// What it is recognised by.
    pub digest: Digest,
    /// How long it lasts.
    pub duration: Seconds,
}

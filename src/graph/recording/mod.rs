//! Recordings and their segments in the graph.
//!
//! A song has a segment: a Web Annotation specific resource, whose source is the recording and whose selector
//! is a media fragment. The segment holds the contour. Where the sound file lies is kept beside the triples, so
//! that no query or export shows it.

mod audio;
mod encoders;
mod modes;

use oxigraph::model::{Literal, NamedNode};

pub use audio::Audio;
pub use modes::Neighbourhood;

use super::vocab::{fg, rdf, rdfs, recording as terms, xsd};
use super::{Description, Graph, Iris};
use crate::intake::recording::File;
use crate::intake::{Song, book};
use crate::music::contour::{Contour, Hertz, Span};
use crate::recording::texture::Texture;
use crate::store::Id;

/// A number to three decimal places at most.
pub(super) fn decimal(number: f64) -> Literal {
    Literal::new_typed_literal(((number * 1e3).round() / 1e3).to_string(), xsd::DECIMAL)
}

/// Adds to a song that is being imported. Every further resource must point to it with `fg:song`, by which
/// it is replaced, withheld and removed along with the song.
pub(super) fn describe(description: &mut Description<'_, '_>, song: &Song, tape: &NamedNode) {
    let Some(recording) = &song.recording else { return };
    let (graph, node) = (description.graph, description.subject);
    let iri = description.edit.graph_before().iri(node);
    let segment = Iris::below(&iri, "segment");
    let selector = Iris::below(&segment, "time");
    description.add(terms::SEGMENT, &segment);
    if song.melody.is_some() {
        description.literal(terms::MACHINE_TRANSCRIBED, true);
    }

    let edit = &mut *description.edit;
    let source = edit.intern(tape);
    edit.clear(source, terms::DURATION);
    edit.describe_id(graph, source)
        .a(terms::RECORDING)
        .literal(rdfs::LABEL, recording.file.name.as_str())
        .literal(terms::DURATION, decimal(recording.file.duration.0))
        .link(fg::OF_SONG, node);
    let [start, end] = [recording.span.start, recording.span.end].map(|time| decimal(time.0));
    edit.describe(graph, &selector)
        .a(terms::FRAGMENT_SELECTOR)
        .link(fg::OF_SONG, node)
        .add(terms::CONFORMS_TO, terms::MEDIA_FRAGMENTS)
        .literal(rdf::VALUE, format!("t={},{}", start.value(), end.value()));
    let mut segment = edit.describe(graph, &segment);
    segment
        .a(terms::SEGMENT_CLASS)
        .link(fg::OF_SONG, node)
        .link(terms::HAS_SOURCE, source)
        .add(terms::HAS_SELECTOR, &selector)
        .literal(terms::START, start)
        .literal(terms::END, end)
        .literal(terms::MACHINE_CUT, recording.is_machine_cut)
        .literal(terms::CONTOUR, recording.contour.as_str());
    if let Some(texture) = recording.texture {
        segment.literal(terms::TEXTURE, texture.name());
    }
    if let Some(tonic) = recording.tonic {
        segment.literal(
            terms::ESTIMATED_TONIC,
            decimal((10.0 * f64::from(Hertz::from(tonic).0)).round() / 10.0),
        );
    }
}

impl Iris {
    /// A sound file, by its name and the ids of its songs. Files in different folders may share a name, but never
    /// a song.
    pub(super) fn recording<'a>(
        &self,
        collection: &str,
        file: &File,
        songs: impl Iterator<Item = &'a str>,
    ) -> NamedNode {
        // The part before `#` outlasts a new cut.
        let first = songs.map(book).min().unwrap_or_default();
        self.derived("recording", &[self.at(&["song", collection]).as_str(), first, &file.name])
    }
}

/// A song's part of a recording.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    /// The song.
    pub song: Id,
    /// The recording; none if it is withheld because another of its songs is.
    pub recording: Option<Id>,
    /// Where the song lies in it.
    pub span: Span,
    /// What sounds there, if known.
    pub texture: Option<Texture>,
    /// The catalogue's tonic.
    pub stated_tonic: Option<Hertz>,
    /// The tonic as estimated from this song alone.
    pub estimated_tonic: Option<Hertz>,
}

impl<'a> Graph<'a> {
    /// A song's segment, if it has a recording.
    pub fn segment(&self, song: Id) -> Option<Segment> {
        let segment = self.values(song, terms::SEGMENT).next()?;
        let texture = self.string(segment, terms::TEXTURE);
        Some(Segment {
            song,
            recording: self.values(segment, terms::HAS_SOURCE).next(),
            span: Span::new(self.parsed(segment, terms::START)?, self.parsed(segment, terms::END)?),
            texture: Texture::ALL.into_iter().find(|known| Some(known.name()) == texture),
            stated_tonic: self.parsed(song, fg::TONIC),
            estimated_tonic: self.parsed(segment, terms::ESTIMATED_TONIC),
        })
    }

    /// A song's contour, whose clock starts where its segment does.
    pub fn contour(&self, song: Id) -> Option<Contour> {
        self.contour_text(song)?.parse().ok()
    }

    pub(super) fn contour_text(&self, song: Id) -> Option<&'a str> {
        self.string(self.values(song, terms::SEGMENT).next()?, terms::CONTOUR)
    }

    /// The segments of a recording in order of time.
    pub fn timeline(&self, recording: Id) -> Vec<Segment> {
        let mut segments: Vec<_> =
            self.values(recording, fg::OF_SONG).filter_map(|song| self.segment(song)).collect();
        segments.sort_by(|a, b| a.span.start.0.total_cmp(&b.span.start.0));
        segments
    }
}

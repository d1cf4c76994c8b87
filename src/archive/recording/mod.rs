//! Recordings and their segments in the graph.
//!
//! A song has a segment: a Web Annotation specific resource, whose source is the recording and whose selector
//! is a media fragment. The segment holds the contour. Where the sound file lies is kept beside the triples, so
//! that no query or export shows it.

mod modes;

use std::path::PathBuf;

use oxigraph::model::{Literal, NamedNode};
use xxhash_rust::xxh3::xxh3_128;

pub use modes::Neighbourhood;

use super::vocab::{fg, rdf, rdfs, xsd};
use super::{Description, Edit, Error, Graph, Iris};
use crate::intake::Song;
use crate::intake::recording::File;
use crate::music::contour::{Contour, Hertz, Span};
use crate::read::audio;
use crate::recording::texture::Texture;
use crate::store::Id;

/// The terms of `ontology/recordings.ttl`, and those that it borrows.
#[expect(missing_docs, reason = "each constant is the term of that name")]
pub mod terms {
    use crate::archive::vocab::terms;

    terms! { "https://w3id.org/folkgraph#":
        RECORDING "Recording", SEGMENT_CLASS "Segment", SEGMENT "segment", DURATION "duration",
        START "start", END "end", MACHINE_CUT "machineCut", CONTOUR "contour", TEXTURE "texture",
        ESTIMATED_TONIC "estimatedTonic", MACHINE_TRANSCRIBED "machineTranscribed",
    }
    terms! { "http://www.w3.org/ns/oa#":
        FRAGMENT_SELECTOR "FragmentSelector", HAS_SOURCE "hasSource", HAS_SELECTOR "hasSelector",
    }
    terms! { "http://purl.org/dc/terms/": CONFORMS_TO "conformsTo" }
    terms! { "http://www.w3.org/TR/": MEDIA_FRAGMENTS "media-frags/" }
}

/// A number to three decimal places at most.
pub(super) fn decimal(number: f64) -> Literal {
    Literal::new_typed_literal(((number * 1e3).round() / 1e3).to_string(), xsd::DECIMAL)
}

/// Adds to a song that is being imported. Every further resource must point to it with `fg:song`, by which
/// it is replaced, withheld and removed along with the song.
pub(super) fn describe(description: &mut Description<'_, '_>, song: &Song) -> Result<(), Error> {
    let Some(recording) = &song.recording else { return Ok(()) };
    let (graph, node) = (description.graph, description.subject);
    let iri = description.edit.graph_before().iri(node);
    let segment = Iris::below(&iri, "segment");
    let selector = Iris::below(&segment, "time");
    description.add(terms::SEGMENT, &segment);
    if song.melody.is_some() {
        description.literal(terms::MACHINE_TRANSCRIBED, true);
    }

    let edit = &mut *description.edit;
    let source = describe_file(edit, graph, &iri, &recording.file);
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
    let path = recording.file.path.to_string_lossy();
    let blob = path_blob(&edit.graph_before(), node);
    edit.set_blob(&blob, audio::is_audio(&recording.file.path).then_some(path.as_bytes()));
    Ok(())
}

/// Describes a file whole, with all its songs, since importing any one of them clears what was said of it.
fn describe_file(edit: &mut Edit<'_>, graph: Id, song: &NamedNode, file: &File) -> Id {
    let collection = NamedNode::new_unchecked(song.as_str().rsplit_once('/').unwrap_or_default().0);
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    // Files in different folders may share a name, but never a song. The part before `#` outlasts a new cut.
    let first = file.songs.iter().map(|id| id.rsplit_once('#').map_or(id.as_str(), |(tape, _)| tape)).min();
    let iri = edit.iris().derived("recording", &[collection.as_str(), first.unwrap_or_default(), &name]);
    let mut description = edit.describe(graph, &iri);
    description
        .a(terms::RECORDING)
        .literal(rdfs::LABEL, &*name)
        .literal(terms::DURATION, decimal(file.duration.0));
    for id in &file.songs {
        description.add(fg::OF_SONG, &Iris::below(&collection, id));
    }
    description.subject
}

fn path_blob(graph: &Graph<'_>, song: Id) -> String {
    let iri = graph.text(song);
    format!("audio/{:032x}", xxh3_128(graph.iris().path_of(iri).unwrap_or(iri).as_bytes()))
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

    fn contour_text(&self, song: Id) -> Option<&'a str> {
        self.string(self.values(song, terms::SEGMENT).next()?, terms::CONTOUR)
    }

    /// The segments of a recording in order of time.
    pub fn timeline(&self, recording: Id) -> Vec<Segment> {
        let mut segments: Vec<_> =
            self.values(recording, fg::OF_SONG).filter_map(|song| self.segment(song)).collect();
        segments.sort_by(|a, b| a.span.start.0.total_cmp(&b.span.start.0));
        segments
    }

    /// Where the sound file of a song lay when it was imported, unless any song in that file is withheld.
    pub fn audio_path(&self, song: Id) -> Option<PathBuf> {
        self.segment(song)?.recording?;
        Some(str::from_utf8(self.blob(&path_blob(self, song))?).ok()?.into())
    }
}

impl Edit<'_> {
    /// Forgets where the sound file of a song lies.
    pub fn forget_audio(&mut self, song: Id) {
        let blob = path_blob(&self.graph_before(), song);
        self.set_blob(&blob, None);
    }
}

//! A song's recording, the songs of a tape, and a map of all the recordings.

use serde::Serialize;

use super::Link;
use super::tree::Hierarchy;
use crate::archive::{Archive, Error};
use crate::graph::Graph;
use crate::graph::vocab::recording::MACHINE_TRANSCRIBED;
use crate::labels::Kind;
use crate::music::contour::{Contour, Hertz, Span};
use crate::recording::texture::Texture;
use crate::store::Id;

/// The most classes that a map tells apart.
const MOST_CLASSES: usize = 20;

/// A song's part of a recording.
#[derive(Debug, Clone, Serialize)]
pub struct Recording {
    /// Where the song lies in it.
    pub span: Span,
    /// The pitch as a program tracked it. Its clock starts where the span does.
    pub contour: Option<Contour>,
    /// What sounds there, if known.
    pub texture: Option<Texture>,
    /// The catalogue's tonic, or else the one that was estimated.
    pub tonic: Option<Hertz>,
    /// Whether it is the catalogue's.
    pub is_tonic_stated: bool,
    /// Whether its [sound](Archive::audio) can be had.
    pub is_audible: bool,
    /// Whether a program made the song's melody from it.
    pub is_transcribed: bool,
    /// All the songs of its tape.
    pub tape: Vec<Stretch>,
}

/// A song on a tape.
#[derive(Debug, Clone, Serialize)]
pub struct Stretch {
    /// The song.
    pub song: Link,
    /// Where it lies.
    pub span: Span,
}

/// The recordings, placed so that those whose pitches move alike lie close together.
#[derive(Debug, Clone, Serialize)]
pub struct RecordingMap {
    /// The schemes that they can be told apart by.
    pub schemes: Vec<Kind>,
    /// The one that they are.
    pub scheme: Kind,
    /// Its largest classes.
    pub classes: Vec<Link>,
    /// The recordings.
    pub recordings: Vec<MappedRecording>,
}

/// A recording on the map.
#[derive(Debug, Clone, Serialize)]
pub struct MappedRecording {
    /// Its song.
    pub song: Link,
    /// Its place in the unit square.
    pub position: [f32; 2],
    /// The index of its class, if it is in one of the map's.
    pub class: Option<usize>,
}

impl Recording {
    pub(super) fn of(graph: &Graph<'_>, song: Id) -> Option<Self> {
        let segment = graph.segment(song)?;
        Some(Self {
            span: segment.span,
            contour: graph.contour(song),
            texture: segment.texture,
            tonic: segment.stated_tonic.or(segment.estimated_tonic),
            is_tonic_stated: segment.stated_tonic.is_some(),
            is_audible: graph.audio(song).is_ok_and(|audio| audio.is_some_and(|audio| audio.is_there())),
            is_transcribed: graph.flag(song, MACHINE_TRANSCRIBED),
            tape: segment.recording.map_or(Vec::new(), |tape| Stretch::all(graph, tape)),
        })
    }
}

impl Stretch {
    /// The songs of a tape in order of time.
    pub(super) fn all(graph: &Graph<'_>, tape: Id) -> Vec<Self> {
        graph.timeline(tape).iter().map(|it| Self { song: Link::of(graph, it.song), span: it.span }).collect()
    }
}

impl Archive {
    /// Maps the recordings, with their classes in a scheme: by default mode, or failing that place.
    pub fn recording_map(&self, scheme: Option<&str>) -> Result<RecordingMap, Error> {
        self.read(|graph| {
            let mut schemes = graph.schemes_in_use();
            schemes.sort_by_key(|&kind| (kind != Kind::MODE, kind != Kind::PLACE));
            let asked = schemes.iter().find(|kind| Some(kind.name()) == scheme);
            let kind = asked.or(schemes.first()).copied().unwrap_or(Kind::MODE);
            let classes = Hierarchy { graph, kind }.axis(None, MOST_CLASSES);
            let implied = graph.implied(kind);
            let mapped = |(song, position): (Id, _)| MappedRecording {
                song: Link::of(graph, song),
                position,
                class: graph
                    .objects(song, implied)
                    .find_map(|class| classes.iter().position(|&it| it == class)),
            };
            let recordings = self.shared.layouts.places(graph, self.access).into_iter().map(mapped).collect();
            Ok(RecordingMap { schemes, scheme: kind, recordings, classes: Link::all(graph, classes) })
        })
    }
}

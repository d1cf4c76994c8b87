//! Where a song's music came from, and what it is recognised by.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::graph::privacy::Restriction;
use crate::intake::{Digest, Song};
use crate::music::contour::Span;
use crate::read::catalogue::{Entry, Field};

/// A song's file, and its place there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::graph) struct Origin {
    /// Where the file was, if that is known.
    pub path: Option<String>,
    /// The song's number in a file of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    /// A digest of its notes with the file's own title and words, or of its stretch of tape. Correcting another
    /// header field, or adding a tune to the file, leaves that as it is.
    pub content: Digest,
    /// A digest of its notes, chords or contour alone, which two songs may share.
    pub notes: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretch: Option<Stretch>,
}

/// A song's part of a recording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::graph) struct Stretch {
    /// The name of the recording's file.
    pub name: String,
    /// Its digest, if that is known.
    pub tape: Option<Digest>,
    pub span: Span,
}

impl Stretch {
    /// What its tape is known by where its digest is not.
    pub fn name_digest(&self) -> Digest {
        Digest::of(["tape", &self.name])
    }
}

impl Origin {
    /// The origin of a song that was read from a file. `melody` is the text of its melody.
    pub fn of(song: &Song, melody: Option<&str>) -> Option<Self> {
        let path = Some(song.file.as_ref()?.to_string_lossy().into_owned());
        if let Some(recording) = &song.recording {
            let (file, span) = (&recording.file, recording.span);
            let content =
                Digest::of([file.digest.to_string(), span.start.0.to_string(), span.end.0.to_string()]);
            let stretch = Some(Stretch { name: file.name.clone(), tape: Some(file.digest), span });
            return Some(Self {
                path,
                number: None,
                content,
                notes: Digest::of([&recording.contour]),
                stretch,
            });
        }
        let notes = melody.or(song.chart.as_ref().map(|chart| chart.bare.as_str()))?;
        Some(Self { path, number: song.number.clone(), ..Self::of_notes(notes, &song.header) })
    }

    /// The origin of some notes whose file is not known, with the title and words among some entries.
    pub(super) fn of_notes(notes: &str, entries: &[Entry]) -> Self {
        let own = |field| entries.iter().find(|entry| entry.is(field)).map(Entry::text).unwrap_or_default();
        let content = Digest::of([notes, &own(Field::Title), &own(Field::Lyrics)]);
        Self { path: None, number: None, content, notes: Digest::of([notes]), stretch: None }
    }

    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().map(Path::new)
    }

    /// The sign of its place. On a tape, the stretch is that.
    pub fn address(&self) -> Option<Digest> {
        Some(Restriction::file_sign(self.file().filter(|_| self.stretch.is_none())?, self.number.as_deref()))
    }
}

//! What may be heard of a song: its own stretch of its tape, and nothing of a withheld song there.

use std::path::PathBuf;

use crate::graph::sources::Origin;
use crate::graph::vocab::fg;
use crate::graph::vocab::recording as terms;
use crate::graph::{Error, Graph};
use crate::intake::Digest;
use crate::music::contour::Span;
use crate::read::audio;
use crate::store::Id;

/// A song's sound.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Audio {
    /// The file that it is in.
    pub path: PathBuf,
    /// What that file held when it was imported, if that is known.
    pub digest: Option<Digest>,
    /// The song's stretch.
    pub span: Span,
    /// The parts of that which belong to withheld songs too, and must be silent.
    pub silenced: Vec<Span>,
    /// Whether the file holds nothing else that is withheld or another song's, even in its tags.
    pub is_whole_file: bool,
}

impl Audio {
    /// Whether the file is still the one that was imported. In another, the same stretch may be another song.
    pub fn is_there(&self) -> bool {
        Digest::of_file(&self.path).is_ok_and(|found| self.digest.is_none_or(|digest| digest == found))
    }
}

impl Graph<'_> {
    /// A song's sound, if it was imported from a sound file.
    pub fn audio(&self, song: Id) -> Result<Option<Audio>, Error> {
        let Some(span) = self.segment(song).map(|segment| segment.span) else { return Ok(None) };
        self.unveiled(|whole| {
            let Some((collection, stored)) = whole.stored_anywhere([song])?.pop() else { return Ok(None) };
            let origin = stored.dossier.origin.as_ref();
            let Some(path) = origin.and_then(Origin::file).filter(|path| audio::is_audio(path)) else {
                return Ok(None);
            };
            let digest = origin.and_then(|origin| origin.stretch.as_ref()?.tape);

            let tape = whole.segment(song).and_then(|segment| segment.recording).unwrap_or(Id::ABSENT);
            let elsewhere = whole.songs_from(path)?.into_iter().map(|(_, other)| other.node);
            let hidden = whole.values(tape, fg::OF_SONG).chain(elsewhere).filter(|&other| self.hides(other));
            let gone = digest
                .into_iter()
                .filter(|_| self.is_public())
                .flat_map(|tape| whole.remembered_stretches(tape));
            let withheld =
                hidden.filter_map(|other| whole.segment(other)).map(|segment| segment.span).chain(gone);
            let silenced: Vec<_> = withheld.filter(|other| other.overlap(span).0 > 0.0).collect();

            let is_all = span.start.0 == 0.0 && whole.parsed(tape, terms::DURATION) == Some(span.end.0);
            let is_whole_file =
                is_all && silenced.is_empty() && whole.private_columns(&collection).is_empty();
            Ok(Some(Audio { path: path.to_owned(), digest, span, silenced, is_whole_file }))
        })
    }
}

//! What a change meant for the public.

use std::fmt;

use crate::graph::Graph;
use crate::graph::vocab::{dcterms, fg};
use crate::labels::Kind;
use crate::store::{Id, IdSet};

/// How many songs with one melody or id are looked at for a twin.
const MOST_COMPARED: usize = 50;

/// What a change meant for the public.
#[derive(Debug, Default, serde::Serialize)]
pub struct Exposure {
    /// What was withheld, and is public now.
    pub released: Vec<Release>,
    /// The songs whose restriction the change would have taken away in passing, and which keep it.
    pub upheld: Vec<String>,
    /// Each song that it withheld and that seems to be public under another name, with that name.
    pub twins: Vec<(String, String)>,
    /// How many analyses and models rest on something that it withheld, and are withheld until they are made again.
    pub derived: usize,
}

/// Something that becomes public, by its name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[expect(missing_docs, reason = "each variant is the thing of that name")]
pub enum Release {
    Song(String),
    Column(String),
    Label(Kind, String),
}

impl Release {
    /// What kind of thing it is.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Song(_) => "song",
            Self::Column(_) => "column",
            Self::Label(kind, _) => kind.name(),
        }
    }

    /// Every one of some releases, kind by kind: `song 1, 2; column singer`.
    pub fn listed(releases: &[Self]) -> String {
        let of_kind = |same: &[Self]| {
            format!("{} {}", same[0].noun(), same.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
        };
        releases.chunk_by(|a, b| a.noun() == b.noun()).map(of_kind).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Song(name) | Self::Column(name) | Self::Label(_, name)) = self;
        f.write_str(name)
    }
}

impl Graph<'_> {
    pub(super) fn release_of(&self, thing: Id) -> Option<Release> {
        match self.kind_of(thing) {
            Some(kind) => Some(Release::Label(kind, self.name(thing).to_owned())),
            None if self.is_a(thing, fg::SONG) => Some(Release::Song(self.song_name(thing))),
            None if self.is_a(thing, fg::COLUMN) => Some(Release::Column(self.name(thing).to_owned())),
            None => None,
        }
    }

    /// A public song that has a song's melody and title or, if that has no melody, its id and no other title.
    pub(super) fn public_twin(&self, song: Id, restricted: &IdSet) -> Option<Id> {
        let (melody, title) = (self.value(song, fg::MELODY), self.value(song, dcterms::TITLE));
        let (property, shared) = match melody {
            Some(melody) => (fg::MELODY, melody),
            None => (dcterms::IDENTIFIER, self.value(song, dcterms::IDENTIFIER)?),
        };
        let others = self.having(property, shared).take(MOST_COMPARED);
        let mut public = others.filter(|&other| !restricted.contains(other) && self.is_a(other, fg::SONG));
        public
            .find(|&other| self.value(other, dcterms::TITLE) == title || melody.is_none() && title.is_none())
    }
}

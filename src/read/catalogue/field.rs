//! The things about a song that folkgraph understands.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::labels::{Kind, fold};
use crate::music::SyntaxError;

/// What a column of a catalogue can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is the column of that name")]
pub enum Field {
    File,
    Id,
    Title,
    Label(Kind),
    Lyrics,
    Tonic,
    Latitude,
    Longitude,
    Year,
    Collector,
    Singer,
    Source,
    Rights,
    Access,
}

impl Field {
    /// Each field with its name and the other headers that mean it.
    const NAMES: [(Self, &[&str]); 17] = [
        (Self::File, &["file", "filename", "file name"]),
        (Self::Id, &["id", "identifier"]),
        (Self::Title, &["title"]),
        (Self::Label(Kind::Genre), &["genre", "genres"]),
        (Self::Label(Kind::Place), &["place", "places"]),
        (Self::Label(Kind::Mode), &["mode"]),
        (Self::Label(Kind::Family), &["family", "tune family"]),
        (Self::Lyrics, &["lyrics"]),
        (Self::Tonic, &["tonic"]),
        (Self::Latitude, &["latitude", "lat"]),
        (Self::Longitude, &["longitude", "lon", "long", "lng"]),
        (Self::Year, &["year"]),
        (Self::Collector, &["collector"]),
        (Self::Singer, &["singer"]),
        (Self::Source, &["source"]),
        (Self::Rights, &["rights"]),
        (Self::Access, &["access"]),
    ];

    /// Every field.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(field, _)| field)
    }

    /// Whether it tells of the song itself, and not which song that is or who may see it.
    pub fn is_descriptive(self) -> bool {
        !matches!(self, Self::File | Self::Id | Self::Access)
    }

    /// The name of its column.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(field, _)| *field == self).map_or("collection", |(_, names)| names[0])
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for Field {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let name = fold(text);
        let found = Self::NAMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        found.map(|(field, _)| *field).ok_or_else(|| {
            SyntaxError::new(
                text,
                format!("a field: use {}", Self::all().map(Self::name).collect::<Vec<_>>().join(", ")),
            )
        })
    }
}

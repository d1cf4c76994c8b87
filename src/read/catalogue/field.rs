//! The things about a song that folkgraph understands.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::labels::Kind;
use crate::music::SyntaxError;
use crate::text::fold;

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
        (Self::Label(Kind::GENRE), &["genre", "genres"]),
        (Self::Label(Kind::PLACE), &["place", "places"]),
        (Self::Label(Kind::MODE), &["mode"]),
        (Self::Label(Kind::FAMILY), &["family", "tune family"]),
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

    /// The fields that every archive has.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(field, _)| field)
    }

    /// Whether it tells of the song itself, and not which song that is or who may see it.
    pub fn is_descriptive(self) -> bool {
        !matches!(self, Self::File | Self::Id | Self::Access)
    }

    /// The name of its column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Label(kind) => kind.name(),
            _ => Self::NAMES.iter().find(|(field, _)| *field == self).map_or("", |(_, names)| names[0]),
        }
    }

    /// The field of a name, in an archive with these schemes.
    pub fn named(text: &str, schemes: &[Kind]) -> Result<Self, SyntaxError> {
        let name = fold(text);
        let usual = Self::NAMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        let own = schemes.iter().filter(|kind| !kind.is_built_in()).map(|&kind| Self::Label(kind));
        let found = usual.map(|(field, _)| *field).or_else(|| own.clone().find(|field| field.name() == name));
        found.ok_or_else(|| {
            let names: Vec<_> = Self::all().chain(own).map(Self::name).collect();
            SyntaxError::new(text, format!("a field: use {}", names.join(", ")))
        })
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
        let name = String::deserialize(deserializer)?;
        Ok(Self::named(&name, &[]).unwrap_or_else(|_| Self::Label(Kind::new(&name))))
    }
}

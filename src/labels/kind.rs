//! The name of a scheme.

use std::cmp::Ordering;
use std::fmt;

use internment::Intern;

use crate::text::fold;

/// What a scheme sorts songs by, such as genre or occasion. It is only a name: the archive says which there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Kind(&'static str);

impl Kind {
    /// Genre, or social function.
    pub const GENRE: Self = Self("genre");
    /// Place of collection.
    pub const PLACE: Self = Self("place");
    /// Mode, such as a tori or a makam.
    pub const MODE: Self = Self("mode");
    /// Tune family.
    pub const FAMILY: Self = Self("family");
    /// The collection that a song was imported into.
    pub const COLLECTION: Self = Self("collection");
    /// Verse, chorus and so on. It sorts the parts of songs, and only the pattern miner takes it.
    pub const SECTION: Self = Self("section");

    /// The schemes of the shipped ontology.
    pub const SHIPPED: [Self; 4] = [Self::GENRE, Self::PLACE, Self::MODE, Self::FAMILY];

    /// The kind of a name, however that is typed. Each name is kept until the program ends.
    pub fn new(name: &str) -> Self {
        Self(Intern::<str>::from(fold(name).as_str()).as_ref())
    }

    /// The kind that every archive has under a name, which may be a plural or a synonym.
    pub fn built_in(name: &str) -> Option<Self> {
        match fold(name).as_str() {
            "genre" | "genres" => Some(Self::GENRE),
            "place" | "places" | "region" => Some(Self::PLACE),
            "mode" | "modes" => Some(Self::MODE),
            "family" | "families" | "tune-family" | "tune family" => Some(Self::FAMILY),
            "collection" | "collections" => Some(Self::COLLECTION),
            "section" | "sections" => Some(Self::SECTION),
            _ => None,
        }
    }

    /// Whether every archive has it.
    pub fn is_built_in(self) -> bool {
        Self::SHIPPED.contains(&self) || self == Self::COLLECTION || self == Self::SECTION
    }

    /// The name that users type.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The name after `a` or `an`.
    pub fn with_article(self) -> String {
        format!("{} {self}", if self.0.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
    }

    /// An archive's own schemes stand beside genre, so that each is the first side of an association, as genre is.
    fn rank(self) -> u8 {
        match self {
            Self::GENRE => 0,
            Self::PLACE => 2,
            Self::MODE => 3,
            Self::FAMILY => 4,
            Self::COLLECTION => 5,
            Self::SECTION => 6,
            _ => 1,
        }
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank(), self.0).cmp(&(other.rank(), other.0))
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

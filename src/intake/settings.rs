//! How an archive's files are to be read: from options, or from a `folkgraph.toml` that it keeps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::labels::{Kind, fold};
use crate::music::SyntaxError;
use crate::read::catalogue::{Field, Layout};
use crate::read::{Error, text};

/// The name of the settings file that is read without being asked for.
pub(super) const FILE_NAME: &str = "folkgraph.toml";

/// The settings of an import. Each has an option of the same name.
#[derive(Debug, Clone, Default, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The collection's name.
    pub collection: Option<String>,
    /// The folder that the catalogue's file names are relative to. Local paths stay out of provenance.
    #[serde(skip_serializing)]
    pub files: Option<PathBuf>,
    /// The track, part or voice that has the melody.
    pub voice: Option<String>,
    /// For each field, its columns, separated by commas.
    pub column: BTreeMap<String, Names>,
    /// For each scheme, what stands between the levels of a label.
    pub levels: BTreeMap<String, String>,
    /// For each scheme, what stands between several labels.
    pub several: BTreeMap<String, String>,
    /// The columns to withhold from the public. Even their names stay out of provenance.
    #[serde(skip_serializing)]
    pub private: Vec<String>,
    /// Columns that were private and are to be so no longer.
    #[serde(skip_serializing)]
    pub public: Vec<String>,
    /// For the id of a stored song, what the source now calls it.
    #[serde(skip)]
    pub same: BTreeMap<String, String>,
    /// The ids of songs in the source that are none of the stored ones.
    #[serde(skip)]
    pub new: Vec<String>,
}

/// The names of some columns.
#[derive(Debug, Clone, Deserialize, serde::Serialize)]
#[serde(untagged)]
pub enum Names {
    /// With commas between them.
    Joined(String),
    /// One by one, so that a name may hold a comma.
    Listed(Vec<String>),
}

impl Settings {
    /// Reads a settings file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = text::bytes(path, 1)?;
        let source = text::decode(&bytes);
        let settings: Self = toml::from_str(&source).map_err(|error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            Error::malformed(error.message()).at_line(before.matches('\n').count() + 1).in_file(path)
        })?;
        Ok(Self { files: settings.files.map(|files| path.with_file_name("").join(files)), ..settings })
    }

    /// Maps a field to the columns named in `headers`, with commas between them.
    pub fn map(&mut self, field: String, headers: String) {
        self.column.insert(field, Names::Joined(headers));
    }

    /// These settings, with `fallback` where they are silent.
    pub fn or(&self, mut fallback: Self) -> Self {
        let ours = self.clone();
        fallback.column.extend(ours.column);
        fallback.levels.extend(ours.levels);
        fallback.several.extend(ours.several);
        let is_among = |name: &String, names: &[String]| names.iter().any(|other| fold(other) == fold(name));
        fallback.private.retain(|name| !is_among(name, &ours.public));
        fallback.private.extend(ours.private);
        fallback.public.extend(ours.public);
        Self {
            collection: ours.collection.or(fallback.collection),
            files: ours.files.or(fallback.files),
            voice: ours.voice.or(fallback.voice),
            same: ours.same,
            new: ours.new,
            ..fallback
        }
    }

    /// What these settings say of the columns.
    pub fn layout(&self) -> Result<Layout, SyntaxError> {
        let mut layout = Layout::default();
        for (field, names) in &self.column {
            match names {
                Names::Joined(names) => layout.map(field, names.split(','))?,
                Names::Listed(names) => layout.map(field, names)?,
            }
        }
        for (scheme, separator) in &self.levels {
            layout.separate_levels(scheme_of(scheme, separator)?, separator);
        }
        for (scheme, separator) in &self.several {
            layout.separate_labels(scheme_of(scheme, separator)?, separator);
        }
        Ok(layout)
    }
}

fn scheme_of(name: &str, separator: &str) -> Result<Kind, SyntaxError> {
    match name.parse() {
        _ if separator.is_empty() => Err(SyntaxError::new(name, "followed by a separator, as in place=/")),
        Ok(Field::Label(kind)) => Ok(kind),
        _ => Err(SyntaxError::new(name, "a scheme: use genre, place, mode or family")),
    }
}

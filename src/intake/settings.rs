//! How an archive's files are to be read: from options, or from a `folkgraph.toml` that it keeps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::labels::Kind;
use crate::music::SyntaxError;
use crate::read::catalogue::{Field, Layout};
use crate::read::{Error, text};
use crate::text::fold;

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
    /// The columns that become schemes of labels, each under its own name.
    #[serde(rename = "label-column", alias = "label_column", alias = "labels", skip_serializing)]
    pub label_columns: Names,
    /// The schemes that the archive has already.
    #[serde(skip)]
    pub schemes: Vec<Kind>,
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

impl Default for Names {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl Names {
    fn each(&self) -> Vec<&str> {
        match self {
            Self::Joined(names) => names.split(',').collect(),
            Self::Listed(names) => names.iter().map(String::as_str).collect(),
        }
    }
}

/// The scheme that a column or thesaurus of a name makes, unless the name means something else.
pub fn scheme_named(name: &str) -> Result<Kind, SyntaxError> {
    const TAKEN: [&str; 7] =
        ["collection", "collections", "section", "sections", "duplicate", "duplicates", "private columns"];
    let bare_name = name.split('@').next().unwrap_or(name);
    let is_sound = bare_name.contains(char::is_alphanumeric) && !bare_name.contains(['=', '|', '>', '/']);
    match Field::named(bare_name, &[]) {
        Ok(Field::Label(kind)) => Ok(kind),
        Err(_) if is_sound && !TAKEN.contains(&fold(bare_name).as_str()) => Ok(Kind::new(bare_name)),
        _ => Err(SyntaxError::new(
            name,
            "a name that a scheme can have; give it another, as in --label-column topic --column topic=NAME",
        )),
    }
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
        fallback.schemes.extend(ours.schemes);
        let label_columns = [ours.label_columns.each(), fallback.label_columns.each()].concat();
        let label_columns = Names::Listed(label_columns.into_iter().map(str::to_owned).collect());
        Self {
            collection: ours.collection.or(fallback.collection),
            files: ours.files.or(fallback.files),
            voice: ours.voice.or(fallback.voice),
            same: ours.same,
            new: ours.new,
            label_columns,
            ..fallback
        }
    }

    /// The schemes that these settings ask for.
    pub fn asked_schemes(&self) -> Result<Vec<Kind>, SyntaxError> {
        self.label_columns.each().into_iter().map(scheme_named).collect()
    }

    /// What these settings say of the columns.
    pub fn layout(&self) -> Result<Layout, SyntaxError> {
        let mut schemes = [self.asked_schemes()?, self.schemes.clone()].concat();
        schemes.sort_unstable();
        schemes.dedup();
        let mut layout = Layout::with_schemes(schemes);
        for (field, names) in &self.column {
            layout.map(field, names.each())?;
        }
        for (scheme, separator) in &self.levels {
            layout.separate_levels(scheme_of(&layout, scheme, separator)?, separator);
        }
        for (scheme, separator) in &self.several {
            layout.separate_labels(scheme_of(&layout, scheme, separator)?, separator);
        }
        Ok(layout)
    }
}

fn scheme_of(layout: &Layout, name: &str, separator: &str) -> Result<Kind, SyntaxError> {
    match layout.field(name) {
        _ if separator.is_empty() => Err(SyntaxError::new(name, "followed by a separator, as in place=/")),
        Ok(Field::Label(kind)) => Ok(kind),
        _ => Err(SyntaxError::new(
            name,
            "a scheme: use genre, place, mode, family or one of the archive's own",
        )),
    }
}

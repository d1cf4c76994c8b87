//! Sorting the paths that a user names into collections.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::plan::Plan;
use super::{Batch, Settings, doubts, files, settings};
use crate::labels::fold;
use crate::read::catalogue::{Column, Field};
use crate::read::{Error, Options};

/// The catalogues and files of one collection.
#[derive(Debug)]
pub struct Source {
    /// The collection's name.
    pub collection: String,
    /// How it is to be read.
    pub settings: Settings,
    /// The folder that it came from, by which two collections of one name can be told apart.
    pub origin: PathBuf,
    /// Whether a catalogue or folder was named, so that songs which it lacks have vanished.
    pub is_whole: bool,
    /// Columns to withhold besides those of the settings, which need not exist.
    pub still_private: Vec<String>,
    pub(super) paths: Vec<PathBuf>,
}

/// One source for each collection. A `folkgraph.toml` in a folder, or beside a file, adds to `settings`.
///
/// A collection is named after its catalogue, or after the folder of a file or of a catalogue that is just
/// called "catalogue". A catalogue named together with other paths describes them, and they join it.
pub fn sources(paths: &[PathBuf], settings: &Settings) -> Result<Vec<Source>, Error> {
    let tables: Vec<_> = paths.iter().filter(|path| files::is_catalogue(path)).collect();
    let mut sources = Vec::<Source>::new();
    for path in paths {
        let leader = if let [only] = tables[..] { only } else { path };
        let leader = std::path::absolute(leader)?;
        let origin = if leader.is_dir() { leader.as_path() } else { leader.parent().unwrap_or(&leader) };
        // A path that does not exist is reported when it is read, so that the others still go in.
        let origin = origin.canonicalize().unwrap_or_else(|_| origin.to_owned());
        let kept = Some(origin.join(settings::FILE_NAME)).filter(|file| file.is_file());
        let settings = settings.or(kept.map_or(Ok(Settings::default()), |file| Settings::load(&file))?);
        let collection = settings.collection.clone().unwrap_or_else(|| usual_name(&leader, &origin));
        let collection: String = collection.trim().nfc().collect();
        if collection.is_empty() {
            return Err(Error::malformed("a collection needs a name; give one with --collection"));
        }
        let is_whole = path.is_dir() || files::is_catalogue(path);
        match sources.iter_mut().find(|source| source.collection == collection) {
            Some(source) => {
                source.paths.push(path.clone());
                source.is_whole |= is_whole;
            }
            None => sources.push(Source {
                collection,
                settings,
                origin,
                is_whole,
                still_private: Vec::new(),
                paths: vec![path.clone()],
            }),
        }
    }
    Ok(sources)
}

fn usual_name(path: &Path, folder: &Path) -> String {
    let stem = files::stem(path);
    if files::is_catalogue(path) && !files::is_plain_catalogue_name(&stem) {
        return stem;
    }
    folder.file_name().map_or("songs".into(), |name| name.to_string_lossy().into_owned())
}

impl Source {
    /// Reads every song. A bad row or file becomes a problem of the batch; bad settings are an error.
    pub fn read(&self, progress: &ProgressBar) -> Result<Batch, Error> {
        let mut layout = self.settings.layout().map_err(Error::malformed)?;
        self.still_private.iter().for_each(|header| layout.make_private(header));
        let mut batch = Batch::default();
        let jobs = Plan::new(self, &layout, &mut batch).jobs();
        progress.inc_length(jobs.len() as u64);
        let options = Options { voice: self.settings.voice.clone() };
        let outcomes: Vec<Batch> = jobs
            .into_par_iter()
            .map(|job| job.read(&layout, &options))
            .inspect(|_| progress.inc(1))
            .collect();
        for outcome in outcomes {
            batch.absorb(outcome);
        }
        for field in [Field::Title, Field::Lyrics].into_iter().filter(|&field| layout.withholds(field)) {
            let columns = vec![Column {
                header: field.to_string(),
                field: None,
                private: true,
                instead_of: Some(field),
            }];
            batch.absorb(Batch { columns, ..Batch::default() });
        }
        doubts::refuse_shared_ids(&mut batch);
        batch.problems.extend(doubts::cycles(&batch.songs));

        let missing = layout.mapped_headers().find(|name| !batch.has_column(name));
        match missing.filter(|_| !batch.columns.is_empty() || batch.problems.is_empty()) {
            Some(name) => Err(batch.no_such_column(name)),
            None => Ok(batch),
        }
    }
}

impl Batch {
    pub(super) fn absorb(&mut self, other: Self) {
        self.songs.extend(other.songs);
        self.failed.extend(other.failed);
        self.problems.extend(other.problems);
        self.warnings.extend(other.warnings);
        for column in other.columns {
            if !self.columns.iter().any(|known| known.header == column.header) {
                self.columns.push(column);
            }
        }
    }

    fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|column| fold(&column.header) == fold(name))
    }

    /// Fails unless `name` is of a column that is now withheld: a slip here would publish it.
    pub fn require_private(&self, name: &str) -> Result<(), Error> {
        let named = self.columns.iter().find(|column| fold(&column.header) == fold(name));
        let is_field = || name.parse::<Field>().is_ok() && self.columns.iter().any(|column| column.private);
        match named {
            Some(column) if column.field.as_deref() == Some("id") => Err(Error::unsupported(
                "a private id, since it is part of the song's IRI; choose another id column",
            )),
            None if !is_field() => Err(self.no_such_column(name)),
            _ => Ok(()),
        }
    }

    fn no_such_column(&self, name: &str) -> Error {
        let known: Vec<_> =
            self.columns.iter().take(60).map(|column| format!("`{}`", column.header)).collect();
        Error::malformed(format!(
            "no column or header field is named `{name}`; there are {}",
            known.join(", ")
        ))
    }
}

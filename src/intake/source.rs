//! Sorting the paths that a user names into collections.

mod plan;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::{Batch, Settings, doubts, files, settings};
use crate::progress::Progress;
use crate::read::catalogue::{Role, Testimony};
use crate::read::{Error, Options};
use plan::Plan;

/// The catalogues and files of one collection.
#[derive(Debug, Clone)]
pub struct Source {
    /// The collection's name.
    pub collection: String,
    /// How it is to be read.
    pub settings: Settings,
    /// The folder that it came from, by which two collections of one name can be told apart.
    pub origin: PathBuf,
    /// The files and folders that were named.
    pub paths: Vec<PathBuf>,
    /// Whether a catalogue or folder was named, so that songs which it lacks have vanished.
    pub is_whole: bool,
    /// Whether it is one collection's part of an [exported](super::exported) catalogue.
    pub is_export: bool,
    /// Whether the collection is stored already.
    pub is_known: bool,
    /// Whether that was found out from its songs.
    pub is_recognised: bool,
    /// How the collection's columns were read before, the latest first.
    pub recalled_roles: Vec<Arc<Role>>,
    /// Where its catalogue's files were before.
    pub recalled_files: Option<PathBuf>,
    /// The tables that it came from before.
    pub recalled_tables: Vec<PathBuf>,
}

/// Gives the rows that named a file when it was last imported.
pub type EarlierRows<'a> = &'a dyn Fn(&Path) -> Vec<Testimony>;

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
        let collection =
            settings.collection.clone().unwrap_or_else(|| files::usual_collection(&leader, &origin));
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
                paths: vec![path.clone()],
                is_export: false,
                is_known: false,
                is_recognised: false,
                recalled_roles: Vec::new(),
                recalled_files: None,
                recalled_tables: Vec::new(),
            }),
        }
    }
    Ok(sources)
}

/// Reads the songs in some files, folders and catalogues that are not to be stored.
pub fn read_apart(paths: &[PathBuf], voice: Option<String>, progress: &dyn Progress) -> Result<Batch, Error> {
    let settings = Settings { voice, collection: Some("apart".into()), ..Settings::default() };
    sources(paths, &settings)?.first().map_or(Ok(Batch::default()), |source| source.read(progress))
}

impl Source {
    /// Reads every song. A bad row or file becomes a problem of the batch; bad settings are an error.
    pub fn read(&self, progress: &dyn Progress) -> Result<Batch, Error> {
        self.read_with(&|_| Vec::new(), progress)
    }

    /// The same, where a file that comes without its catalogue is still read as its rows said.
    pub fn read_with(&self, earlier_rows: EarlierRows<'_>, progress: &dyn Progress) -> Result<Batch, Error> {
        let mut layout = self.settings.layout().map_err(Error::malformed)?;
        for role in &self.recalled_roles {
            layout.recall(role);
        }
        let mut batch = Batch::default();
        let jobs = Plan::new(self, &layout, &mut batch).jobs(earlier_rows);
        progress.expect(jobs.len());
        let options = Options { voice: self.settings.voice.clone() };
        let outcomes: Vec<Batch> = jobs
            .into_par_iter()
            .map(|job| job.read(&layout, &options))
            .inspect(|_| progress.advance())
            .collect();
        for outcome in outcomes {
            batch.absorb(outcome);
        }
        doubts::refuse_shared_ids(&mut batch);
        batch.problems.extend(doubts::cycles(&batch.songs));

        // Settings that a catalogue needs are no mistake when one of its files comes alone.
        let is_judged =
            (self.is_whole || !self.is_known) && (!batch.columns.is_empty() || batch.problems.is_empty());
        let asked = self.settings.asked_schemes().map_err(Error::malformed)?;
        let unfilled = asked.iter().map(|kind| kind.name()).filter(|name| !batch.fills(name));
        let missing = layout.mapped_headers().filter(|name| !batch.has_column(name)).chain(unfilled).next();
        match missing.filter(|_| is_judged) {
            Some(name) => Err(batch.no_such_column(name)),
            None => Ok(batch),
        }
    }

    /// The tables among its paths.
    pub fn tables(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(|path| files::is_catalogue(path))
    }
}

//! Songs and RDF into the graph.
//!
//! A source changes only what it speaks of, and leaves the curators' decisions be. An import first finds out which
//! [collection](home) each source is and which stored [song](identity) each of its songs is. It then lays what they
//! say over what was said before, and [writes](write) what differs. Nothing is committed while a [`Doubt`] stands.
//!
//! ```
//! use folkgraph::archive::Archive;
//! use folkgraph::archive::import::Request;
//!
//! let folder = tempfile::tempdir()?;
//! let (archive, catalogue) = (Archive::create(&folder.path().join("store"))?, folder.path().join("songs.csv"));
//! let request = Request { paths: vec![catalogue.clone()], ..Request::default() };
//! let import = || archive.import(request.read(Some(&archive), &indicatif::ProgressBar::hidden())?, "curator");
//!
//! std::fs::write(&catalogue, "id,title,access\n1,Rain song,restricted\n")?;
//! import()?;
//! std::fs::write(&catalogue, "id,title\n001,Rain song\n")?;
//! let report = import()?;
//! assert_eq!((report.collections[0].renamed.len(), report.collections[0].restricted), (1, 1));
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod arrival;
mod collection;
mod columns;
mod compare;
mod draft;
mod echo;
mod gazetteer;
mod home;
mod identity;
mod ids;
mod inheritance;
mod parse;
mod rdf;
mod reading;
mod repeats;
mod report;
mod resolve;
mod restore;
mod thesauri;
mod values;
mod write;

use std::path::PathBuf;

use indicatif::ProgressBar;

pub use rdf::rdf_format;
pub use report::{Doubt, Imported, Repeat, Report};
pub(super) use resolve::{MEANINGS, Resolver};
pub(super) use values::literal;

use super::history::Act;
pub use super::sources::Renaming;
use super::{Access, Archive, Edit, Error};
use crate::intake::{self, Batch, Settings, Source};
use crate::labels::Kind;

/// What an import may do besides adding and updating songs.
#[derive(Debug, Clone, Copy, Default)]
pub struct ImportOptions {
    /// Remove the songs of the collection that the source no longer has.
    pub prune: bool,
    /// The songs are generated ones, which never share a store with real ones.
    pub synthetic: bool,
}

/// What to import, and how.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Catalogues, folders, music files and RDF.
    pub paths: Vec<PathBuf>,
    /// How to read them.
    pub settings: Settings,
    /// The scheme that an RDF thesaurus is for.
    pub scheme: Option<Kind>,
    /// What else it may do.
    pub options: ImportOptions,
    /// Only to tell what would happen.
    pub is_dry_run: bool,
}

/// The sources of a request, read and not yet stored.
pub struct Input<'r> {
    request: &'r Request,
    rdf: Vec<PathBuf>,
    collections: Vec<(Source, Batch)>,
}

impl Request {
    /// Reads the catalogues and music, as the archive that they are for read them before. Other writers need not
    /// wait for that, and a new archive need not exist yet.
    pub fn read(&self, archive: Option<&Archive>, progress: &ProgressBar) -> Result<Input<'_>, Error> {
        let (rdf, others): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|it| rdf_format(it).is_some());
        let sources = intake::sources(&others, &self.settings)?;
        let collections = match archive {
            Some(archive) => archive.read(Access::Private, |graph| graph.read_sources(sources, progress))?,
            None => home::read_first_sources(sources, progress)?,
        };
        Ok(Input { request: self, rdf, collections })
    }
}

impl Archive {
    /// Imports what was read, in one step. A bad row or file is a problem in the report, and the others go in.
    pub fn import(&self, input: Input<'_>, author: &str) -> Result<Report, Error> {
        let request = input.request;
        let apply = |edit: &mut Edit<'_>| edit.import_all(input);
        let (report, exposure) = if request.is_dry_run {
            self.rehearse(apply)?
        } else {
            let action = if request.options.prune { "import --prune" } else { "import" };
            self.edit_as(&Act { action: action.into(), author: author.into() }, apply)?
        };
        Ok(Report { exposure, ..report })
    }
}

impl Edit<'_> {
    /// RDF goes first, so that the songs can use a thesaurus that comes with them.
    fn import_all(&mut self, Input { request, rdf, collections }: Input<'_>) -> Result<Report, Error> {
        let mut report = Report::default();
        // Beside songs, the name of a collection is theirs.
        let name = request.settings.collection.as_deref().filter(|_| request.paths.len() == 1);
        for path in &rdf {
            match self.import_rdf(path, name, request.scheme) {
                Ok(imported) => report.rdf.push(imported),
                Err(Error::Read(error)) => report.problems.push(error),
                Err(error) => return Err(error),
            }
        }
        for (source, batch) in collections {
            report.collections.push(self.import_collection(&source, batch, request.options)?);
        }
        let doubts: Vec<_> = report.collections.iter().flat_map(|it| it.doubts.iter().cloned()).collect();
        if !doubts.is_empty() && !request.is_dry_run {
            return Err(Error::Unclear(doubts));
        }
        let has_news = request.is_dry_run || report.collections.iter().any(|it| !it.added.is_empty());
        if has_news && !report.collections.is_empty() {
            report.slips = self.graph().likely_slips();
        }
        Ok(report)
    }

    /// Stores the songs that were read from a source, unless it is unclear what they mean.
    pub fn import(
        &mut self,
        source: &Source,
        batch: Batch,
        options: ImportOptions,
    ) -> Result<Imported, Error> {
        let imported = self.import_collection(source, batch, options)?;
        if imported.doubts.is_empty() { Ok(imported) } else { Err(Error::Unclear(imported.doubts)) }
    }
}

//! Songs and RDF into the graph.
//!
//! A source changes only what it speaks of, and leaves the curators' decisions be. An import first finds out which
//! [collection](home) each source is and which stored [song](identity) each of its songs is. It then lays what they
//! say over what was said before, and [writes](write) what differs. Nothing is committed while a [`Doubt`] stands.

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
mod scheme_columns;
mod thesauri;
mod values;
mod write;

use std::path::PathBuf;

use rdf::rdf_format;
pub use report::{Doubt, Imported, Repeat, Report, Slip};
pub(super) use resolve::{MEANINGS, Resolver};
pub(super) use values::literal;

pub use super::sources::Renaming;
use super::{Edit, Error, Graph};
use crate::intake::{self, Batch, Settings, Source};
use crate::labels::Kind;
use crate::progress::Progress;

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
    /// The scheme that an RDF thesaurus is for, which is made if it is new.
    pub scheme: Option<String>,
    /// What else it may do.
    pub options: ImportOptions,
    /// Only to tell what would happen.
    pub is_dry_run: bool,
}

/// The sources of a request, read and not yet stored.
pub struct Input<'r> {
    request: &'r Request,
    rdf: Vec<PathBuf>,
    /// The scheme that the RDF is for.
    scheme: Option<Kind>,
    collections: Vec<(Source, Batch)>,
}

impl<'r> Input<'r> {
    /// Reads the catalogues and music, as the archive that they are for read them before. Other writers need not
    /// wait for that, and a new archive need not exist yet.
    pub fn read(
        request: &'r Request,
        graph: Option<&Graph<'_>>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let (rdf, others): (Vec<_>, Vec<_>) =
            request.paths.iter().cloned().partition(|it| rdf_format(it).is_some());
        let known = |name| graph.map_or(Kind::built_in(name), |graph| graph.find_scheme(name).ok());
        let scheme = match request.scheme.as_deref() {
            Some(name) if rdf.is_empty() && known(name).is_none() => {
                return Err(super::Refusal::SchemeWithoutThesaurus.into());
            }
            Some(name) => Some(intake::scheme_named(known(name).map_or(name, |kind| kind.name()))?),
            None => None,
        };
        let schemes = graph.iter().flat_map(|graph| graph.own_schemes()).chain(scheme).collect();
        let sources = intake::sources(&others, &Settings { schemes, ..request.settings.clone() })?;
        let collections = match graph {
            Some(graph) => graph.read_sources(sources, progress)?,
            None => home::read_first_sources(sources, progress)?,
        };
        Ok(Self { request, rdf, scheme, collections })
    }
}

impl Edit<'_> {
    /// Imports what was read. A bad row or file is a problem in the report, and the others go in.
    ///
    /// RDF goes first, so that the songs can use a thesaurus that comes with them.
    pub fn import(
        &mut self,
        Input { request, rdf, scheme, collections }: Input<'_>,
    ) -> Result<Report, Error> {
        let mut report = Report::default();
        // Beside songs, the name of a collection is theirs.
        let name = request.settings.collection.as_deref().filter(|_| request.paths.len() == 1);
        let schemes_before = self.graph().own_schemes();
        for path in &rdf {
            match self.import_rdf(path, name, scheme) {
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
        report.new_schemes = self.graph().own_schemes();
        report.new_schemes.retain(|kind| !schemes_before.contains(kind));
        let has_news = request.is_dry_run || report.collections.iter().any(|it| !it.added.is_empty());
        if has_news && !report.collections.is_empty() {
            let slips = self.graph().likely_slips().into_iter();
            report.slips = slips.map(|(scheme, label, like)| Slip { scheme, label, like }).collect();
        }
        Ok(report)
    }
}

//! Looking after an archive: its settings, its counts, its history, checks and backups.

use std::path::Path;

use oxigraph::model::{Literal, NamedNode, Term};
use serde::Serialize;

use super::{Access, Archive, Changed, Error, FORMAT_VERSION, Step, Undone};
use crate::graph::vocab::{Iri, dcterms, fg};
use crate::graph::{Edit, Graph, Iris};
use crate::labels::Kind;
use crate::store::{IdSet, Pattern};

/// What an archive says of itself. In a change, `None` leaves a setting as it is and an empty text clears it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Configuration {
    /// The start of its own IRIs. Those that exist move to a new one.
    pub base: Option<String>,
    /// Its name.
    pub title: Option<String>,
    /// A sentence or two about it.
    pub description: Option<String>,
    /// Who publishes it.
    pub publisher: Option<String>,
    /// The terms on which it is published, best given as an IRI.
    pub licence: Option<String>,
}

/// How much an archive holds.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each field is the number of that name")]
pub struct Statistics {
    pub collections: usize,
    pub songs: usize,
    pub songs_with_melody: usize,
    /// The schemes that are in use.
    pub schemes: Vec<SchemeCounts>,
    pub patterns: usize,
    pub concepts: usize,
    pub rules: usize,
    pub decisions: usize,
    pub analyses: usize,
    pub stale_analyses: usize,
    pub triples: usize,
    pub bytes_on_disk: u64,
    pub format_version: u32,
}

/// How far a scheme is in use.
#[derive(Debug, Clone, Serialize)]
pub struct SchemeCounts {
    /// The scheme.
    pub scheme: Kind,
    /// How many of its labels have songs.
    pub labels: usize,
    /// How many songs have none.
    pub songs_without: usize,
}

impl SchemeCounts {
    pub(super) fn of(graph: &Graph<'_>, scheme: Kind) -> Self {
        let (labelled, labels): (IdSet, IdSet) = graph.links(graph.implied(scheme)).unzip();
        let songs_without = graph.instances(fg::SONG).filter(|&song| !labelled.contains(song)).count();
        Self { scheme, labels: labels.iter().count(), songs_without }
    }
}

impl Archive {
    /// Its settings.
    pub fn configuration(&self) -> Result<Configuration, Error> {
        self.read(|graph| {
            let archive = graph.id(&graph.iris().archive());
            let setting = |property| graph.string(archive, property).map(str::to_owned);
            Ok(Configuration {
                base: Some(graph.iris().base().to_owned()),
                title: setting(dcterms::TITLE),
                description: setting(dcterms::DESCRIPTION),
                publisher: setting(dcterms::PUBLISHER),
                licence: setting(dcterms::LICENSE),
            })
        })
    }

    /// Changes its settings.
    pub fn configure(&self, changes: &Configuration) -> Result<Changed<()>, Error> {
        let base = changes.base.as_deref().map(Iris::new).transpose()?;
        self.ensure_store()?;
        self.change("config", |edit| {
            if let Some(base) = base {
                edit.rebase(base)?;
            }
            set(edit, dcterms::TITLE, changes.title.as_deref());
            set(edit, dcterms::DESCRIPTION, changes.description.as_deref());
            set(edit, dcterms::PUBLISHER, changes.publisher.as_deref());
            set(edit, dcterms::LICENSE, changes.licence.as_deref());
            Ok(())
        })
    }

    /// The start of its own IRIs.
    pub fn base(&self) -> Result<String, Error> {
        self.store()?.read(|view| Ok(Iris::of(view).base().to_owned()))
    }

    /// Whether a program generated its songs.
    pub fn is_synthetic(&self) -> Result<bool, Error> {
        self.with_access(Access::Private).read(|graph| Ok(graph.is_synthetic()))
    }

    /// Counts what it holds.
    pub fn statistics(&self) -> Result<Statistics, Error> {
        let bytes_on_disk = self.store()?.size()?;
        self.read(|graph| {
            let count = |class| graph.instances(class).count();
            let in_use = graph.schemes_in_use().into_iter();
            Ok(Statistics {
                collections: count(fg::COLLECTION),
                songs: count(fg::SONG),
                songs_with_melody: graph.pairs(fg::MELODY).count(),
                schemes: in_use.map(|scheme| SchemeCounts::of(graph, scheme)).collect(),
                patterns: count(fg::PATTERN),
                concepts: count(fg::CONJUNCTIVE_CONCEPT),
                rules: count(fg::RULE),
                decisions: count(fg::DECISION),
                analyses: count(fg::ANALYSIS),
                stale_analyses: graph.stale_analyses().count(),
                triples: graph.count(Pattern::ANY),
                bytes_on_disk,
                format_version: FORMAT_VERSION,
            })
        })
    }

    /// Every change, the oldest first.
    pub fn history(&self) -> Result<Vec<Step>, Error> {
        self.read(|graph| graph.history())
    }

    /// Takes back the last change that stands. If that would release a song or column, it fails unless `may_release`.
    pub fn undo(&self, may_release: bool) -> Result<Undone, Error> {
        Edit::undo_last_step(&*self.store_to_write()?, may_release)
    }

    /// Verifies all of the store's tables, inferences, melodies and hierarchies, and describes each fault.
    pub fn check(&self) -> Result<Vec<String>, Error> {
        self.with_access(Access::Private).read(|graph| Ok(graph.faults()))
    }

    /// Copies the store, withheld parts included, to a new folder.
    pub fn back_up(&self, folder: &Path) -> Result<(), Error> {
        Ok(self.store()?.back_up(folder)?)
    }

    /// Frees what readers held when their processes were killed.
    pub fn forget_dead_readers(&self) -> Result<(), Error> {
        Ok(self.store()?.forget_dead_readers()?)
    }
}

fn set(edit: &mut Edit<'_>, property: Iri, text: Option<&str>) {
    let Some(text) = text else { return };
    let iri = NamedNode::new(text).ok().filter(|_| text.starts_with("http"));
    let value = iri.map_or_else(|| Term::from(Literal::from(text)), Term::from);
    edit.describe_archive(property, (!text.is_empty()).then(|| value.as_ref()));
}

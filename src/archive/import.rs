//! Bringing songs and RDF in.

use super::{Access, Archive, Changed, Error, Import, ImportOptions, Report};
use crate::demo;
use crate::graph::Edit;
use crate::graph::import::Input;
use crate::intake::Settings;
use crate::progress::Progress;

impl Archive {
    /// Imports catalogues, folders, music files and RDF, in one step of the history. A bad row or file is a problem in
    /// the report, and the others go in. Nothing does while it is [unclear](Error::Unclear) what is meant.
    pub fn import(&self, request: &Import, progress: &dyn Progress) -> Result<Report, Error> {
        let input = if self.exists() {
            self.ensure_store()?;
            self.with_access(Access::Private).read(|graph| Input::read(request, Some(graph), progress))?
        } else {
            Input::read(request, None, progress)?
        };
        if request.is_dry_run {
            return self.rehearse(input);
        }
        self.ensure_store()?;
        let action = if request.options.prune { "import --prune" } else { "import" };
        let Changed { outcome, exposure } = self.change(action, |edit| edit.import(input))?;
        Ok(Report { exposure, ..outcome })
    }

    /// Runs an import for its report, and drops it. That makes no store.
    fn rehearse(&self, input: Input<'_>) -> Result<Report, Error> {
        let scratch = (!self.exists()).then(tempfile::tempdir).transpose()?;
        let archive = scratch.as_ref().map_or_else(|| self.clone(), |folder| Self::at(folder.path()));
        archive.ensure_store()?;
        let store = archive.store_to_write()?;
        let mut edit = Edit::begin(&store)?;
        let report = edit.import(input)?;
        Ok(Report { exposure: edit.settle()?, ..report })
    }

    /// Fails if the archive holds real songs, among which those of the [demo] must not go.
    pub fn admit_demo(&self) -> Result<(), Error> {
        if !self.exists() {
            return Ok(());
        }
        self.ensure_store()?;
        self.with_access(Access::Private).read(|graph| graph.admit_songs(true))
    }

    /// Imports a catalogue that [`demo::write_archive`] wrote, in place of any earlier one, and titles the archive.
    pub fn import_demo(&self, catalogue: &std::path::Path, progress: &dyn Progress) -> Result<Report, Error> {
        let request = Import {
            paths: vec![catalogue.to_owned()],
            settings: Settings { collection: Some(demo::COLLECTION.into()), ..Settings::default() },
            options: ImportOptions { prune: true, synthetic: true },
            ..Import::default()
        };
        let report = self.import(&request, progress)?;
        self.configure(&super::Configuration { title: Some(demo::TITLE.into()), ..Default::default() })?;
        Ok(report)
    }
}

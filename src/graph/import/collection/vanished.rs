//! The songs that a source no longer has, and what keeps a slip from taking them away.

use rustc_hash::FxHashSet;

use super::{Failures, Import};
use crate::graph::import::Imported;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph, Refusal};
use crate::intake::{Source, Table, book};

impl Import<'_> {
    /// Lists the songs that a whole source lacks or, of single files, those that one of them once held. A row that
    /// could not be read may be any of them.
    pub(super) fn find_vanished(&mut self, graph: &Graph<'_>) {
        if self.others.is_empty() || self.report.notes.has_unread_rows {
            return;
        }
        let failed = Failures::new(&self.report.notes.failed);
        let read = self.drafts.iter().filter(|draft| draft.music.is_some());
        let files: FxHashSet<_> = read.filter_map(|draft| draft.dossier.file()).collect();
        let books: FxHashSet<_> = self.drafts.iter().map(|draft| book(&draft.id)).collect();
        for (id, dossier) in &self.others {
            let song = graph.song_node(&self.source.collection, id);
            let was_read =
                dossier.file().map_or_else(|| books.contains(book(id)), |file| files.contains(file));
            let is_left_out_of_export = self.source.is_export && graph.is_restricted(song);
            if (self.source.is_whole || was_read) && !is_left_out_of_export && !failed.include(id, dossier) {
                self.report.vanished.push(id.clone());
                if graph.having(fg::ABOUT, song).next().is_some() {
                    self.report.vanished_with_decisions.push(id.clone());
                }
            }
        }
    }

    /// Refuses to overwrite or prune the songs of another folder that merely has the same name.
    pub(super) fn guard_origin(&self) -> Result<(), Error> {
        let Source { collection, settings, origin, is_recognised, .. } = self.source;
        let folder = &self.earlier.folder;
        let is_elsewhere = folder != origin && folder.exists() && !self.earlier.has_moved(collection);
        let is_known = |table: &Table| self.earlier.tables.iter().any(|known| known.path == table.path);
        let is_meant =
            settings.collection.is_some() || *is_recognised || self.report.notes.tables.iter().any(is_known);
        let harmed =
            self.report.updated.len() + if self.options.prune { self.report.vanished.len() } else { 0 };
        if is_elsewhere && !is_meant && harmed > 0 {
            return Err(Refusal::NamesakeCollection {
                collection: collection.clone(),
                folder: folder.clone(),
                songs: harmed,
            }
            .into());
        }
        Ok(())
    }

    pub(super) fn prune(&self, edit: &mut Edit<'_>) -> Result<(), Error> {
        let Imported { added, updated, unchanged, vanished, notes, .. } = &self.report;
        if vanished.is_empty() && !notes.has_unread_rows {
            return Ok(());
        }
        if let Some(problem) = notes.problems.first() {
            return Err(Refusal::PruningFaultySource(problem.to_string()).into());
        }
        if added.len() + updated.len() + unchanged == 0 {
            return Err(Refusal::PruningEverything.into());
        }
        let graph = edit.graph();
        let songs = vanished.iter().map(|id| graph.song_node(&self.source.collection, id)).collect();
        edit.drop_songs(&songs)
    }
}

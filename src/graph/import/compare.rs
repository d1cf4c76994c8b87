//! What an import has done to each song.

use rustc_hash::FxHashSet;

use super::Imported;
use super::draft::Draft;
use crate::graph::Graph;
use crate::graph::vocab::{fg, recording};
use crate::store::{Id, IdSet};

impl Graph<'_> {
    /// Sorts the songs of the source into added, updated and unchanged, given the subjects whose triples changed.
    pub(super) fn compare(&self, written: &[(Id, Draft)], mut changed: IdSet, report: &mut Imported) {
        let parts: Vec<_> = self.pairs(fg::OF_SONG).filter(|(part, _)| changed.contains(*part)).collect();
        let is_tape = |part| self.is_a(part, recording::RECORDING);
        changed.extend(parts.into_iter().filter(|&(part, _)| !is_tape(part)).map(|(_, song)| song));
        let renamed: FxHashSet<_> = report.renamed.iter().map(|it| it.new.as_str()).collect();
        let has_access = self.pairs(fg::ACCESS).next().is_some();
        for (song, draft) in written.iter().filter(|(_, draft)| draft.place.is_some()) {
            match &draft.before {
                None => report.added.push(draft.id.clone()),
                Some(_) if changed.contains(*song) || renamed.contains(draft.id.as_str()) => {
                    report.updated.push(draft.id.clone())
                }
                Some(_) => report.unchanged += 1,
            }
            report.restricted += usize::from(has_access && self.has_restricting_access(*song));
        }
        let songs: Vec<_> = written.iter().map(|(song, draft)| (*song, draft.id.as_str())).collect();
        match self.repeats(&report.collection, &songs) {
            Ok(repeats) => report.repeats = repeats,
            Err(error) => {
                let warning = format!("the public columns could not be searched for private values: {error}");
                report.notes.warnings.push(warning);
            }
        }
    }
}

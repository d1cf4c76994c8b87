//! Rows and files that could not be read. They say nothing, but for a restriction.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Import;
use crate::graph::import::draft::Draft;
use crate::graph::privacy::restricts;
use crate::graph::sources::Dossier;
use crate::graph::{Edit, Error, Graph};
use crate::intake::{Digest, Failed, Table, book};
use crate::read;
use crate::read::catalogue::{Entry, Field};

/// The rows and files that were left out, by their numbers.
pub(super) struct Failures<'a> {
    by_id: FxHashMap<&'a str, usize>,
    by_file: FxHashMap<(&'a Path, Option<&'a str>), usize>,
}

impl<'a> Failures<'a> {
    pub fn new(failed: &'a [Failed]) -> Self {
        let (mut by_id, mut by_file) = (FxHashMap::default(), FxHashMap::default());
        for (number, row) in failed.iter().enumerate() {
            by_id.insert(row.id.as_str(), number);
            if let Some(file) = &row.file {
                by_file.insert((file.as_path(), row.number.as_deref()), number);
            }
        }
        Self { by_id, by_file }
    }

    /// The one that stands for a song.
    fn find(&self, id: &str, dossier: &Dossier) -> Option<usize> {
        if let Some(&number) = self.by_id.get(id).or_else(|| self.by_id.get(book(id))) {
            return Some(number);
        }
        let origin = dossier.origin.as_ref()?;
        // Other rows may name other stretches of the same tape.
        if origin.stretch.is_some()
            && dossier.row.iter().any(|entry| entry.is(Field::Id) && entry.text() == id)
        {
            return None;
        }
        let file = origin.file()?;
        self.by_file
            .get(&(file, origin.number.as_deref()))
            .or_else(|| self.by_file.get(&(file, None)))
            .copied()
    }

    pub fn include(&self, id: &str, dossier: &Dossier) -> bool {
        self.find(id, dossier).is_some()
    }
}

fn is_restricting(row: &Failed) -> bool {
    row.access.as_deref().is_some_and(restricts)
}

impl Import<'_> {
    /// A restriction in a row takes effect, whatever else is wrong with that row or its file.
    pub(super) fn take_restrictions_of_failed_rows(&mut self, edit: &mut Edit<'_>) {
        let rows: Vec<_> =
            self.report.notes.failed.iter().filter(|row| is_restricting(row)).cloned().collect();
        if rows.is_empty() {
            return;
        }
        let failed = Failures::new(&rows);
        for (id, dossier) in take(&mut self.others) {
            if failed.include(&id, &dossier) {
                self.drafts.push(Draft::new(id, Some(dossier)));
            } else {
                self.others.insert(id, dossier);
            }
        }

        let mut found = FxHashSet::default();
        for draft in self.drafts.iter_mut().filter(|draft| !draft.is_listed()) {
            if let Some(number) = failed.find(&draft.id, draft.before.as_ref().unwrap_or(&draft.dossier)) {
                draft.restrict(rows[number].access.as_deref().unwrap_or_default());
                found.insert(number);
            }
        }
        for (_, row) in rows.iter().enumerate().filter(|(number, _)| !found.contains(number)) {
            edit.remember_row(&self.source.collection, row);
        }
        self.report.restricted_only = rows.into_iter().map(|row| row.id).collect();
        self.report.restricted_only.dedup();
    }

    /// An empty cell releases no song whose word on access has only moved to another column.
    pub(super) fn keep_slipped_restrictions(&mut self) {
        for draft in self.drafts.iter_mut().filter(|draft| draft.access_cell.as_deref() == Some("")) {
            let Some(before) = &draft.before else { continue };
            let Some(word) = before.access().find(|word| restricts(word)) else { continue };
            let has_moved_to =
                |&(header, cell): &(&str, &str)| cell == word && before.cell(header) != Some(cell);
            let moved_to = draft.dossier.row.iter().flat_map(Entry::columns).find(has_moved_to);
            let Some((header, _)) = moved_to else { continue };
            let error = read::Error::malformed(format!(
                "the access of {} is empty and `{word}` stands in `{header}`, so it stays withheld; write `public` to release it",
                draft.id
            ));
            self.report.notes.problems.extend(draft.place.as_ref().map(|place| place.blame(error)));
            draft.dossier.row.clone_from(&before.row);
            draft.dossier.adopted.clone_from(&before.adopted);
        }
    }

    /// Leaves out the new files that no row lists, as long as a row that was not heard may restrict one.
    pub(super) fn hold_back_unlisted(&mut self, graph: &Graph<'_>) -> Result<(), Error> {
        let is_unlisted = |draft: &Draft| draft.before.is_none() && !draft.is_listed();
        if !self.drafts.iter().any(is_unlisted) {
            return Ok(());
        }
        let changed = self.catalogues_changed_unseen(graph)?;
        let batch = &mut self.report.notes;
        let is_lost =
            |row: &Failed| is_restricting(row) && row.file.as_ref().is_none_or(|file| !file.exists());
        let has_unheard_row = batch.has_unread_rows || batch.failed.iter().any(is_lost);
        let reason_against = |file: &Path| match changed.iter().find(|table| file.starts_with(&table.files)) {
            Some(table) => {
                Some(format!("{} has changed and may restrict it; import that too", table.path.display()))
            }
            None => has_unheard_row
                .then(|| "a row that could not be used may restrict it; mend that first".to_owned()),
        };

        let mut held = BTreeMap::<String, Vec<Draft>>::new();
        for draft in take(&mut self.drafts) {
            match draft.dossier.file().filter(|_| is_unlisted(&draft)).and_then(reason_against) {
                Some(reason) => held.entry(reason).or_default().push(draft),
                None => self.drafts.push(draft),
            }
        }
        for (reason, drafts) in held {
            let others =
                if drafts.len() > 1 { format!(", like {} more,", drafts.len() - 1) } else { String::new() };
            let error = read::Error::malformed(format!("this new song{others} was left out, since {reason}"));
            batch.problems.extend(drafts[0].place.as_ref().map(|place| place.blame(error)));
        }
        Ok(())
    }

    /// The archive's catalogues with a column for access that have changed, and that this import has not read.
    fn catalogues_changed_unseen(&self, graph: &Graph<'_>) -> Result<Vec<Table>, Error> {
        let is_read = |table: &Table| self.report.notes.tables.iter().any(|read| read.path == table.path);
        let has_changed = |table: &Table| Digest::of_file(&table.path).is_ok_and(|now| now != table.digest);
        let tables = graph.registers()?.into_iter().flat_map(|(_, register)| register.tables);
        Ok(tables
            .filter(|it| !it.is_export && it.covers(Field::Access) && !is_read(it) && has_changed(it))
            .collect())
    }
}

//! The steps of one collection's import.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrival::Arrival;
use super::columns::Columns;
use super::draft::Draft;
use super::identity::{self, Standing};
use super::ids::Ids;
use super::inheritance::Inheritance;
use super::{ImportOptions, Imported};
use crate::archive::privacy::restricts;
use crate::archive::sources::{Dossier, Origin, Register, StoredSong};
use crate::archive::vocab::{dcterms, fg};
use crate::archive::{Edit, Error, Graph};
use crate::intake::{self, Batch, Digest, Failed, Source};
use crate::read;
use crate::read::catalogue::Field;
use crate::store::IdSet;

/// One collection's import in the making.
struct Import<'a> {
    source: &'a Source,
    options: ImportOptions,
    /// The register as it was, and as it will be.
    earlier: Register,
    register: Register,
    /// The register's number for each table of the batch.
    tables: Vec<usize>,
    drafts: Vec<Draft>,
    /// The stored songs that have no draft, by the ids that they will have.
    others: BTreeMap<String, Dossier>,
    report: Imported,
}

impl Edit<'_> {
    pub(super) fn import_collection(
        &mut self,
        source: &Source,
        batch: Batch,
        options: ImportOptions,
    ) -> Result<Imported, Error> {
        let graph = self.graph();
        graph.admit_songs(options.synthetic)?;
        let mut import = Import::new(&graph, source, batch, options)?;
        import.recognise_songs(&graph)?;
        self.rename_songs(&import.report.renamed)?;

        let start = self.position();
        import.find_vanished(&self.graph_before());
        import.take_restrictions_of_failed_rows(self);
        import.hold_back_unlisted(&self.graph_before())?;
        import.inherit_restrictions(self)?;
        if !import.drafts.is_empty() {
            import.write(self)?;
        }
        import.guard_origin()?;
        if options.prune {
            import.prune(self)?;
        }

        let collection = self.iris().collection(&source.collection);
        let collection = self.intern(&collection);
        let (added, removed) = self.changes_since(&start);
        let is_changed = added.iter().chain(removed).any(|quad| quad.graph == collection);
        if is_changed || !import.report.renamed.is_empty() {
            self.stamp(collection, &serde_json::to_value(&source.settings).unwrap_or_default());
        }
        self.journal.mention(collection);
        Ok(import.report)
    }
}

impl<'a> Import<'a> {
    fn new(
        graph: &Graph<'_>,
        source: &'a Source,
        mut batch: Batch,
        options: ImportOptions,
    ) -> Result<Self, Error> {
        if source.is_export {
            graph.drop_echoes(&source.collection, &mut batch);
        }
        let earlier = graph.register(&source.collection)?;
        let mut register = earlier.clone();
        register.choose(source.settings.layout()?.chosen_roles());
        let tables = batch.tables.iter().map(|table| register.enter(table)).collect();
        if source.is_whole && !source.is_export || register.folder.as_os_str().is_empty() {
            register.folder.clone_from(&source.origin);
        }
        let mut absent_columns = Vec::new();
        for table in batch.tables.iter().filter(|table| !table.is_export) {
            let had = earlier.predecessor(table).map_or(&[][..], |number| &earlier.tables[number].headers);
            absent_columns.extend(
                had.iter().filter(|it| !table.headers.contains(it) && !table.has_column(it)).cloned(),
            );
        }
        let report = Imported {
            collection: source.collection.clone(),
            absent_columns,
            notes: batch,
            ..Imported::default()
        };
        Ok(Self {
            source,
            options,
            earlier,
            register,
            tables,
            drafts: Vec::new(),
            others: BTreeMap::new(),
            report,
        })
    }

    /// Finds the stored song that each song of the source is, and lays the one over the other.
    fn recognise_songs(&mut self, graph: &Graph<'_>) -> Result<(), Error> {
        let (name, batch) = (&self.source.collection, &mut self.report.notes);
        let arrivals = Arrival::all(take(&mut batch.songs));
        let stored = graph.candidates(self.source, batch, &self.earlier, &arrivals)?;

        let failed = Failures::new(&batch.failed);
        let is_expected = |song: &StoredSong| {
            let is_its_table = |table: usize| {
                self.tables.contains(&table)
                    || self.earlier.tables.get(table).is_none_or(|it| !it.path.exists())
            };
            !failed.include(&song.id, &song.dossier) && song.dossier.table.is_none_or(is_its_table)
        };
        let has_stakes = |song: &StoredSong| {
            graph.is_restricted(song.node) || graph.having(fg::ABOUT, song.node).next().is_some()
        };
        let standing = Standing { has_stakes: &has_stakes, is_expected: &is_expected };
        let (partners, doubts) =
            identity::pair(&arrivals, &stored, standing, &self.source.settings, self.source.is_export);
        let ids = Ids::new(graph, name, &arrivals, &stored, &partners);
        self.report.renamed = ids.renamings(name, &stored);
        self.report.doubts = doubts;

        self.others = ids.stored.into_iter().zip(stored.into_iter().map(|song| song.dossier)).collect();
        let has_catalogue = self.earlier.is_partial
            && (!self.register.tables.is_empty()
                || [&self.earlier.folder, &self.source.origin]
                    .iter()
                    .any(|it| intake::catalogues_in(it).next().is_some()));
        let mut numbers = FxHashMap::default();
        for (arrival, id) in arrivals.into_iter().zip(ids.arrivals) {
            let number = *numbers.entry(id).or_insert_with_key(|id| {
                self.drafts.push(Draft::new(id.clone(), self.others.remove(id)));
                self.drafts.len() - 1
            });
            let table =
                arrival.song.place.table.filter(|_| !self.source.is_export).map(|table| self.tables[table]);
            self.drafts[number].hear(arrival, table, has_catalogue);
        }
        Ok(())
    }

    /// Lists the songs that a whole source lacks or, of single files, those that one of them once held.
    fn find_vanished(&mut self, graph: &Graph<'_>) {
        let failed = Failures::new(&self.report.notes.failed);
        let files: FxHashSet<_> =
            self.drafts.iter().filter_map(|draft| draft.music.as_ref()?.0.file.as_deref()).collect();
        let books: FxHashSet<_> = self.drafts.iter().map(|draft| book(&draft.id)).collect();
        let node = |id: &str| graph.id(&graph.iris().song(&self.source.collection, id));
        let has_vanished = |(id, dossier): &(&String, &Dossier)| {
            let was_read =
                file_of(dossier).map_or_else(|| books.contains(book(id)), |file| files.contains(file));
            // An export leaves out what is withheld.
            let is_left_out = self.source.is_export && graph.is_restricted(node(id));
            (self.source.is_whole || was_read) && !is_left_out && !failed.include(id, dossier)
        };
        let is_unknowable = self.report.notes.has_unread_rows;
        self.report.vanished = self
            .others
            .iter()
            .filter(|_| !is_unknowable)
            .filter(has_vanished)
            .map(|(id, _)| id.clone())
            .collect();
        let is_decided = |id: &&String| graph.having(fg::ABOUT, node(id)).next().is_some();
        self.report.vanished_with_decisions =
            self.report.vanished.iter().filter(is_decided).cloned().collect();
    }

    /// A restriction in a row takes effect, whatever else is wrong with that row or its file.
    fn take_restrictions_of_failed_rows(&mut self, edit: &mut Edit<'_>) {
        let restricting: Vec<_> =
            self.report.notes.failed.iter().filter(|row| is_restricting(row)).cloned().collect();
        let failed = Failures::new(&restricting);
        let meant = self.others.extract_if(.., |id, dossier| failed.include(id, dossier));
        self.drafts.extend(meant.map(|(id, dossier)| Draft::new(id, Some(dossier))));
        let mut found = FxHashSet::default();
        for draft in
            self.drafts.iter_mut().filter(|draft| draft.place.as_ref().is_none_or(|it| it.table.is_none()))
        {
            if let Some(number) = failed.find(&draft.id, draft.before.as_ref().unwrap_or(&draft.dossier)) {
                draft.restrict(restricting[number].access.as_deref().unwrap_or_default());
                found.insert(number);
            }
        }
        for (_, row) in restricting.iter().enumerate().filter(|(number, _)| !found.contains(number)) {
            edit.remember_row(&self.source.collection, row);
        }
        self.report.restricted_only = restricting.into_iter().map(|row| row.id).collect();
        self.report.restricted_only.dedup();
    }

    /// Leaves out the new files that no row lists, as long as a row that was not heard may restrict one.
    fn hold_back_unlisted(&mut self, graph: &Graph<'_>) -> Result<(), Error> {
        let is_unlisted = |draft: &Draft| {
            draft.before.is_none() && draft.place.as_ref().is_some_and(|it| it.table.is_none())
        };
        if !self.drafts.iter().any(is_unlisted) {
            return Ok(());
        }
        let batch = &mut self.report.notes;
        let is_missing =
            |row: &Failed| is_restricting(row) && row.file.as_ref().is_none_or(|file| !file.exists());
        let is_any_unheard = batch.has_unread_rows || batch.failed.iter().any(is_missing);
        let registers = graph.registers()?;
        let catalogues = registers.iter().flat_map(|(_, register)| register.catalogues());
        let unread = catalogues
            .filter(|it| it.covers(Field::Access) && batch.tables.iter().all(|read| read.path != it.path));
        let changed: Vec<_> =
            unread.filter(|it| Digest::of_file(&it.path).is_ok_and(|now| now != it.digest)).collect();

        let mut held = BTreeMap::<Option<&Path>, Vec<Draft>>::new();
        for draft in take(&mut self.drafts) {
            let file = file_of(&draft.dossier).filter(|_| is_unlisted(&draft));
            let catalogue =
                changed.iter().find(|table| file.is_some_and(|file| file.starts_with(&table.files)));
            match catalogue {
                Some(table) => held.entry(Some(&table.path)).or_default().push(draft),
                None if file.is_some() && is_any_unheard => held.entry(None).or_default().push(draft),
                None => self.drafts.push(draft),
            }
        }
        for (catalogue, drafts) in held {
            let why = catalogue.map_or(
                "a row that could not be used may restrict it; mend that first".into(),
                |path| {
                    format!(
                        "{} has changed since it was imported, and may restrict it; import that too",
                        path.display()
                    )
                },
            );
            let others =
                if drafts.len() > 1 { format!(", like {} more,", drafts.len() - 1) } else { String::new() };
            let error = read::Error::malformed(format!("this new song{others} was left out, since {why}"));
            batch.problems.extend(drafts[0].place.as_ref().map(|place| place.blame(error)));
        }
        Ok(())
    }

    fn inherit_restrictions(&mut self, edit: &mut Edit<'_>) -> Result<(), Error> {
        for (number, fate) in edit.graph().inherit(&self.source.collection, &mut self.drafts)? {
            let id = &self.drafts[number].id;
            match fate {
                Inheritance::Withheld => self.report.inherited.push(id.clone()),
                Inheritance::Opened => {
                    let song = edit.iris().song(&self.source.collection, id);
                    let song = edit.intern(&song);
                    edit.watch.count_as_restricted(song);
                }
                Inheritance::ListedBeside(other) => self.report.notes.warnings.push(format!(
                    "{id} is public by its row, but has the same music as {other}, which is withheld"
                )),
            }
        }
        Ok(())
    }

    /// Settles which columns are private, and writes the songs and what is kept of their sources.
    fn write(&mut self, edit: &mut Edit<'_>) -> Result<(), Error> {
        let (name, graph) = (self.source.collection.as_str(), edit.graph());
        let columns = Columns {
            graph: &graph,
            source: self.source,
            batch: &self.report.notes,
            register: &self.earlier,
            drafts: &self.drafts,
        };
        let verdict = columns.judge()?;
        let is_privacy_changed = verdict.private != verdict.before;
        // An earlier version let the headers of files repeat private values.
        if is_privacy_changed || self.earlier.is_partial && !verdict.private.is_empty() {
            self.draft_the_rest(&graph)?;
        }
        if is_privacy_changed {
            edit.set_private_columns(name, &verdict.private);
        }
        self.report.private_columns = verdict.private.iter().map(|(header, _)| header.to_owned()).collect();
        self.report.inherited_columns = verdict.inherited;
        self.report.doubts.extend(verdict.doubts);

        let dossiers = edit.write_songs(take(&mut self.drafts), &verdict.private, &mut self.report);
        if is_privacy_changed {
            self.report.emptied.clear();
        }
        if dossiers.is_empty() {
            return Ok(());
        }
        let collection = edit.iris().collection(name);
        let collection = edit.intern(&collection);
        let mut description = edit.describe_id(collection, collection);
        description.a(fg::COLLECTION).literal(dcterms::TITLE, name);
        if self.options.synthetic {
            description.literal(fg::SYNTHETIC, true);
        }
        if self.register.is_partial {
            self.register.is_partial =
                edit.graph().having(fg::IN_COLLECTION, collection).count() > dossiers.len();
        }
        edit.put_dossiers(&mut self.register, dossiers)?;
        edit.put_register(name, &self.register)
    }

    /// Adds every other song of the collection to those that are written.
    fn draft_the_rest(&mut self, graph: &Graph<'_>) -> Result<(), Error> {
        let iris = graph.iris();
        let drafted: IdSet =
            self.drafts.iter().map(|it| graph.id(&iris.song(&self.source.collection, &it.id))).collect();
        let songs = graph.having(fg::IN_COLLECTION, graph.id(&iris.collection(&self.source.collection)));
        let rest = graph.stored_songs(&self.earlier, songs.filter(|&song| !drafted.contains(song)))?;
        self.drafts.extend(rest.into_iter().map(|song| Draft::new(song.id, Some(song.dossier))));
        Ok(())
    }

    /// Refuses to overwrite or prune the songs of another folder that merely has the same name.
    fn guard_origin(&self) -> Result<(), Error> {
        let (Source { collection, settings, origin, is_recognised, .. }, folder) =
            (self.source, &self.earlier.folder);
        let is_elsewhere = folder != origin && folder.exists() && !self.earlier.has_moved(collection);
        let is_known = *is_recognised
            || self
                .report
                .notes
                .tables
                .iter()
                .any(|it| self.earlier.tables.iter().any(|known| known.path == it.path));
        let harmed =
            self.report.updated.len() + if self.options.prune { self.report.vanished.len() } else { 0 };
        if is_elsewhere && !is_known && settings.collection.is_none() && harmed > 0 {
            return Err(Error::Refused(format!(
                "the collection `{collection}` came from {}, and this would change {harmed} of its songs; say --collection \
                 {collection:?} if it is the same one, or choose another name",
                folder.display(),
            )));
        }
        Ok(())
    }

    fn prune(&self, edit: &mut Edit<'_>) -> Result<(), Error> {
        let Imported { added, updated, unchanged, vanished, notes, .. } = &self.report;
        let refusal = match notes.problems.first() {
            _ if vanished.is_empty() && !notes.has_unread_rows => return Ok(()),
            Some(problem) => format!(
                "--prune needs a source without faults, lest a song that failed be taken for one that left: {problem}"
            ),
            None if added.len() + updated.len() + unchanged == 0 => {
                "the source has no songs, so --prune would take them all; `folkgraph remove --collection` does that".into()
            }
            None => {
                let graph = edit.graph();
                let songs = vanished.iter().map(|id| graph.id(&graph.iris().song(&self.source.collection, id))).collect();
                return edit.drop_songs(&songs);
            }
        };
        Err(Error::Refused(refusal))
    }
}

/// The rows and files that were left out, by their numbers.
struct Failures<'a> {
    by_id: FxHashMap<&'a str, usize>,
    by_file: FxHashMap<(&'a Path, Option<&'a str>), usize>,
}

impl<'a> Failures<'a> {
    fn new(failed: &'a [Failed]) -> Self {
        let file = |(row, number): (&'a Failed, usize)| {
            Some(((row.file.as_deref()?, row.number.as_deref()), number))
        };
        Self {
            by_id: failed.iter().map(|row| row.id.as_str()).zip(0..).collect(),
            by_file: failed.iter().zip(0..).filter_map(file).collect(),
        }
    }

    /// The one that stands for a song.
    fn find(&self, id: &str, dossier: &Dossier) -> Option<usize> {
        let by_file = || {
            let origin = dossier.origin.as_ref()?;
            [origin.number.as_deref(), None]
                .into_iter()
                .find_map(|number| self.by_file.get(&(origin.file()?, number)).copied())
        };
        // Other rows may name other stretches of the same tape.
        let is_listed_stretch = dossier.row.iter().any(|entry| entry.is(Field::Id) && entry.text() == id)
            && dossier.origin.as_ref().is_some_and(|origin| origin.stretch.is_some());
        let by_id = self.by_id.get(id).or_else(|| self.by_id.get(book(id))).copied();
        by_id.or_else(|| by_file().filter(|_| !is_listed_stretch))
    }

    fn include(&self, id: &str, dossier: &Dossier) -> bool {
        self.find(id, dossier).is_some()
    }
}

fn is_restricting(row: &Failed) -> bool {
    row.access.as_deref().is_some_and(restricts)
}

fn file_of(dossier: &Dossier) -> Option<&Path> {
    dossier.origin.as_ref().and_then(Origin::file)
}

/// The file's part of an id such as `book#12`.
fn book(id: &str) -> &str {
    id.rsplit_once('#').map_or(id, |(book, _)| book)
}

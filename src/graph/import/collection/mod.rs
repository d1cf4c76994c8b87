//! The steps of one collection's import.

mod failures;
mod vanished;

use std::collections::BTreeMap;
use std::mem::take;

use rustc_hash::FxHashMap;

use super::arrival::Arrival;
use super::columns::Columns;
use super::draft::Draft;
use super::identity::{self, Standing};
use super::ids::Ids;
use super::inheritance::Inheritance;
use super::{ImportOptions, Imported};
use crate::graph::sources::{Dossier, Register, StoredSong};
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Edit, Error, Graph};
use crate::intake::{self, Batch, Source};
use crate::read::catalogue::Field;
use crate::store::IdSet;
use failures::Failures;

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
        let of_rows =
            batch.tables.iter().flat_map(|table| &table.roles).filter_map(|role| match role.field {
                Some(Field::Label(kind)) => Some(kind),
                _ => None,
            });
        for kind in of_rows.chain(source.settings.asked_schemes()?).filter(|_| !batch.songs.is_empty()) {
            self.ensure_scheme(kind)?;
        }
        let graph = self.graph();
        graph.admit_songs(options.synthetic)?;
        let mut import = Import::new(&graph, source, batch, options)?;
        import.recognise_songs(&graph)?;
        self.rename_songs(&import.report.renamed)?;

        let start = self.position();
        import.attribute_adopted_fields();
        import.find_vanished(&self.graph_before());
        import.take_restrictions_of_failed_rows(self);
        import.keep_slipped_restrictions();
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
            let settings = source.settings.or(self.graph_before().settings_in_provenance(collection));
            self.stamp(collection, &serde_json::to_value(settings).unwrap_or_default());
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
        if !source.is_export && (source.is_whole || !graph.has_collection(&source.collection)) {
            register.folder.clone_from(&source.origin);
        }
        let absent_columns = batch.tables.iter().flat_map(|table| earlier.columns_lost_by(table)).collect();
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
        let mut numbers = FxHashMap::default();
        for (arrival, id) in arrivals.into_iter().zip(ids.arrivals) {
            let number = *numbers.entry(id).or_insert_with_key(|id| {
                self.drafts.push(Draft::new(id.clone(), self.others.remove(id)));
                self.drafts.len() - 1
            });
            let table =
                arrival.song.place.table.filter(|_| !self.source.is_export).map(|table| self.tables[table]);
            self.drafts[number].hear(arrival, table);
        }
        Ok(())
    }

    /// Of a song that had only its triples, nothing says whether a field came from its row or its file. Where the
    /// file now says otherwise, it prevails if the collection has no catalogue. An earlier version read all songs by
    /// one table, so in its collections the file also prevails if most others agree with their songs.
    fn attribute_adopted_fields(&mut self) {
        let is_first_read = |draft: &&mut Draft| {
            draft.music.is_some() && draft.before.as_ref().is_some_and(Dossier::is_adopted)
        };
        let mut drafts: Vec<_> = self.drafts.iter_mut().filter(is_first_read).collect();
        if drafts.is_empty() {
            return;
        }
        let folders = [&self.earlier.folder, &self.source.origin];
        let has_catalogue = !self.register.tables.is_empty()
            || folders.iter().any(|it| intake::catalogues_in(it).next().is_some());
        let mut agreement = FxHashMap::<Field, isize>::default();
        for (field, agrees) in drafts.iter().flat_map(|draft| draft.dossier.adopted_fields_in_file()) {
            *agreement.entry(field).or_default() += if agrees { 1 } else { -1 };
        }
        let is_mixed = self.earlier.folder.as_os_str().is_empty() || !self.earlier.roles.is_empty();
        let is_files = |field| !has_catalogue || !is_mixed && agreement[&field] > 0;
        for draft in &mut drafts {
            for field in draft.dossier.yield_to_file(is_files) {
                self.report.notes.warnings.push(format!(
                    "the file of {} gives another {field} than is stored, which may be the catalogue's \
                     and stays; `folkgraph set` changes it",
                    draft.id
                ));
            }
        }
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
            self.drafts.iter().map(|it| graph.song_node(&self.source.collection, &it.id)).collect();
        let songs = graph.having(fg::IN_COLLECTION, graph.id(&iris.collection(&self.source.collection)));
        let rest = graph.stored_songs(&self.earlier, songs.filter(|&song| !drafted.contains(song)))?;
        self.drafts.extend(rest.into_iter().map(|song| Draft::new(song.id, Some(song.dossier))));
        Ok(())
    }
}

//! From dossiers to triples. Only what differs is written, and a curator's decision stays on top.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use oxigraph::model::{Literal, NamedNode};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Music};
use super::reading::Reading;
use super::{Imported, Resolver, literal};
use crate::graph::privacy::{PrivateColumns, Secrets, restricts};
use crate::graph::sources::Dossier;
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Edit, Error, Graph, form, recording};
use crate::intake::Failed;
use crate::read::catalogue::{Field, Record};
use crate::store::{Id, IdSet, Pattern, Quad};
use crate::{intake, read};

/// A property and its value.
type Fact = (Id, Id);

/// Which of a song's properties its sources speak of in this import.
struct Scope {
    has_music: bool,
    /// Those of the schemes in which a label cannot be made out.
    unresolved: Vec<Id>,
}

impl Scope {
    fn includes(&self, property: Id, recorded: &IdSet) -> bool {
        (self.has_music || recorded.contains(property)) && !self.unresolved.contains(&property)
    }
}

/// Writes the songs of one collection.
struct Writer<'e, 's> {
    edit: &'e mut Edit<'s>,
    report: &'e mut Imported,
    private: &'e PrivateColumns,
    collection: Id,
    resolver: Resolver,
    /// The property of each field.
    fields: FxHashMap<Field, Id>,
    /// The properties that rows and header fields fill, as against the music.
    recorded: IdSet,
    /// The stored songs whose files were read.
    read_anew: IdSet,
    columns: FxHashMap<String, Id>,
    /// The IRI of each sound file, by its path.
    tapes: FxHashMap<Arc<Path>, NamedNode>,
    remembers: bool,
    emptied: BTreeMap<Id, Vec<String>>,
}

impl Edit<'_> {
    /// Works some songs out from their dossiers again, since what their labels mean has changed.
    pub(in crate::graph) fn write_again(&mut self, songs: &IdSet) -> Result<(), Error> {
        let mut drafts = BTreeMap::<_, Vec<_>>::new();
        for (collection, song) in self.graph().stored_anywhere(songs.iter())? {
            drafts.entry(collection).or_default().push(Draft::new(song.id, Some(song.dossier)));
        }
        for (collection, drafts) in drafts {
            if self.graph().has_collection(&collection) {
                let private = self.graph().private_columns(&collection);
                self.write_songs(drafts, &private, &mut Imported { collection, ..Imported::default() });
            }
        }
        Ok(())
    }

    /// Writes some drafts, says in the report what became of them, and returns the dossiers of those that went in.
    pub(super) fn write_songs(
        &mut self,
        drafts: Vec<Draft>,
        private: &PrivateColumns,
        report: &mut Imported,
    ) -> Vec<(Id, Dossier)> {
        let readings: Vec<_> = drafts.par_iter().map(|draft| Reading::of(&draft.dossier, private)).collect();
        let (name, start) = (report.collection.clone(), self.position());
        let collection = self.iris().collection(&name);
        let collection = self.intern(&collection);
        let graph = self.graph();
        let fields: FxHashMap<_, _> =
            graph.fields().into_iter().filter(|(field, _)| *field != Field::Id).collect();
        let node = |draft: &Draft| graph.song_node(&name, &draft.id);
        let mut writer = Writer {
            resolver: Resolver::new(&graph, readings.iter().flat_map(|reading| &reading.record.labels)),
            recorded: fields.values().copied().chain(graph.instances(fg::COLUMN)).collect(),
            fields,
            read_anew: drafts
                .iter()
                .filter(|it| it.before.is_some() && it.music.is_some())
                .map(node)
                .collect(),
            tapes: tapes(&graph, &name, &drafts),
            remembers: graph.remembers_restrictions(),
            columns: FxHashMap::default(),
            emptied: BTreeMap::new(),
            edit: self,
            report,
            private,
            collection,
        };
        let nodes: Vec<_> =
            drafts.iter().zip(readings).map(|(draft, reading)| writer.write(draft, reading)).collect();
        let emptied = writer.emptied;

        let written: Vec<_> =
            nodes.into_iter().zip(drafts).filter_map(|(node, draft)| Some((node?, draft))).collect();
        self.apply();
        for (song, _) in written.iter().filter(|(_, draft)| draft.inherits_decision) {
            self.restrict_again(*song);
        }
        let (added, removed) = self.changes_since(&start);
        let changed = added
            .iter()
            .chain(removed)
            .filter(|quad| quad.graph == collection)
            .map(|quad| quad.subject)
            .collect();
        let graph = self.graph_before();
        graph.compare(&written, changed, report);
        report.emptied =
            emptied.into_iter().map(|(property, ids)| (graph.name(property).to_owned(), ids)).collect();
        written.into_par_iter().map(|(node, draft)| (node, draft.dossier)).collect()
    }
}

/// The IRI of each sound file that some drafts were read from.
fn tapes(graph: &Graph<'_>, collection: &str, drafts: &[Draft]) -> FxHashMap<Arc<Path>, NamedNode> {
    let mut songs = FxHashMap::<_, (&intake::recording::File, Vec<&str>)>::default();
    for (draft, Music { song, .. }) in drafts.iter().filter_map(|draft| Some((draft, draft.music.as_ref()?)))
    {
        if let Some((path, recording)) = song.file.as_ref().zip(song.recording.as_ref()) {
            songs.entry(Arc::clone(path)).or_insert((&recording.file, Vec::new())).1.push(&draft.id);
        }
    }
    let iri = |(path, (file, ids)): (_, (_, Vec<_>))| {
        (path, graph.iris().recording(collection, file, ids.into_iter()))
    };
    songs.into_iter().map(iri).collect()
}

impl Writer<'_, '_> {
    /// Writes one song, unless it is new and its labels cannot be made out. A stored one then keeps those it has.
    fn write(&mut self, draft: &Draft, mut reading: Reading) -> Option<Id> {
        let (mut facts, unresolved) = self.labels(draft, &mut reading);
        if !unresolved.is_empty() && draft.before.is_none() {
            self.leave_out(draft);
            return None;
        }
        let song = self.edit.iris().song(&self.report.collection, &draft.id);
        let song = self.edit.intern(&song);
        facts.extend(self.values(&reading.record));
        self.recorded.extend(facts.iter().map(|(property, _)| *property));
        if let Some(Music { song: music, melody, .. }) = &draft.music {
            let voice = music.voice.as_ref().filter(|voice| !reading.secrets.are_repeated_in(voice));
            for (property, text) in [(fg::MELODY, melody.as_ref()), (fg::VOICE, voice)] {
                facts.extend(text.map(|text| {
                    (self.edit.intern(property), self.edit.intern(&Literal::from(text.as_str())))
                }));
            }
        }

        let scope = Scope { has_music: draft.music.is_some(), unresolved };
        if draft.before.is_some() {
            self.clear(song, draft, &facts, &scope, &reading.secrets);
        }
        let mut description = self.edit.describe_id(self.collection, song);
        description
            .a(fg::SONG)
            .literal(dcterms::IDENTIFIER, draft.id.as_str())
            .link(fg::IN_COLLECTION, self.collection);
        if let Some(Music { song: music, lettering, .. }) = &draft.music {
            if let Some(tape) = music.file.as_ref().and_then(|file| self.tapes.get(file)) {
                recording::describe(&mut description, music, tape);
            }
            form::describe(&mut description, music, lettering.as_deref(), &draft.id);
        }
        let overruled = self
            .edit
            .state_unless_decided(self.collection, song, facts, |it| scope.includes(it, &self.recorded));
        self.report_overruled(song, draft, overruled);

        if draft.access_cell.is_some()
            || draft.music.is_some() && draft.dossier.header.iter().any(|it| it.is(Field::Access))
        {
            self.edit.watch.consent_to(song);
        }
        if self.remembers || self.edit.watch.was_restricted(song) {
            self.edit.pass_on_restriction(&self.report.collection, draft, song);
        }
        Some(song)
    }

    /// A song's labels, and the properties of the schemes in which one cannot be made out.
    fn labels(&mut self, draft: &Draft, reading: &mut Reading) -> (Vec<Fact>, Vec<Id>) {
        let mut faults = Vec::from_iter(reading.fault.take());
        let is_public_label =
            |&field: &Field| matches!(field, Field::Label(_)) && self.private.standing_for(field).is_none();
        let mut unresolved: Vec<_> =
            self.fields.keys().copied().filter(|_| !faults.is_empty()).filter(is_public_label).collect();
        let mut classes = Vec::new();
        for label in &reading.record.labels {
            match self.resolver.resolve(self.edit, label) {
                Ok(class) => classes.push((Field::Label(label.kind), class)),
                Err(error) => {
                    faults.push(read::Error::malformed(error));
                    unresolved.push(Field::Label(label.kind));
                }
            }
        }
        if let Some(fault) = faults.into_iter().next() {
            let of_song = |fault| read::Error::malformed(format!("{}: {fault}", draft.id));
            let problem = match &draft.place {
                Some(place) => place.blame(fault),
                None => of_song(fault),
            };
            self.report.notes.problems.push(problem);
        }
        classes.retain(|(field, _)| !unresolved.contains(field));
        let property = |field| self.fields.get(&field).copied();
        let facts =
            classes.into_iter().filter_map(|(field, class)| Some((property(field)?, class))).collect();
        (facts, unresolved.into_iter().filter_map(property).collect())
    }

    fn leave_out(&mut self, draft: &Draft) {
        let origin = draft.dossier.origin.as_ref();
        let failed = Failed {
            id: draft.id.clone(),
            file: origin.and_then(|origin| Some(origin.file()?.to_owned())),
            number: origin.and_then(|origin| origin.number.clone()),
            access: draft.dossier.access().find(|word| restricts(word)),
        };
        if failed.access.is_some() {
            self.edit.remember_row(&self.report.collection, &failed);
            self.report.restricted_only.push(draft.id.clone());
        }
        self.report.inherited.retain(|id| *id != draft.id);
        self.report.notes.failed.push(failed);
    }

    /// A song's fields and the columns that are kept.
    fn values(&mut self, record: &Record) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (field, text) in &record.values {
            if let Some(&property) = self.fields.get(field) {
                facts.push((property, self.edit.intern(&literal(*field, text))));
            }
        }
        for (header, text) in &record.kept {
            if !self.columns.contains_key(header) {
                let column = self.edit.iris().column(&self.report.collection, header);
                let column = self.edit.intern(&column);
                // Two spellings of a header are one column, under the first.
                if self.recorded.insert(column) {
                    self.edit.declare_column(&self.report.collection, header);
                }
                self.columns.insert(header.clone(), column);
            }
            facts.push((self.columns[header], self.edit.intern(&Literal::from(text.as_str()))));
        }
        facts
    }

    /// Removes what the sources said of a stored song, as far as they speak of it now.
    fn clear(&mut self, song: Id, draft: &Draft, facts: &[Fact], scope: &Scope, secrets: &Secrets) {
        let graph = self.edit.graph_before();
        let homes = graph.homes_of(song);
        let of =
            |subject| graph.quads(Pattern::ANY.subject(subject)).filter(|quad| homes.contains(&quad.graph));
        let gives_away = |quad: &Quad| {
            !self.private.is_empty()
                && quad.predicate == graph.id(fg::VOICE)
                && secrets.are_repeated_in(graph.text(quad.object))
        };
        let mut quads: Vec<_> = of(song)
            .filter(|quad| scope.includes(quad.predicate, &self.recorded) || gives_away(quad))
            .collect();

        let spoken: FxHashSet<_> = facts.iter().map(|(property, _)| *property).collect();
        let mut emptied: Vec<_> =
            quads.iter().map(|quad| quad.predicate).filter(|it| !spoken.contains(it)).collect();
        emptied.dedup();
        for property in
            emptied.into_iter().filter(|&it| self.recorded.contains(it) && it != graph.id(fg::ACCESS))
        {
            self.emptied.entry(property).or_default().push(draft.id.clone());
        }

        let of_song = graph.id(fg::OF_SONG);
        for part in graph.subjects(of_song, song).filter(|_| draft.music.is_some()) {
            // A tape is part of each of its songs, and stays while any of them is not read anew.
            let is_shared = graph.objects(part, of_song).any(|other| !self.read_anew.contains(other));
            quads.extend(
                of(part).filter(|quad| !is_shared || (quad.predicate, quad.object) == (of_song, song)),
            );
        }
        for quad in quads {
            self.edit.remove(quad);
        }
    }

    fn report_overruled(&mut self, song: Id, draft: &Draft, properties: Vec<Id>) {
        let graph = self.edit.graph_before();
        for property in
            properties.into_iter().filter(|_| draft.place.is_some() || draft.is_restricted_by_sources())
        {
            if property == graph.id(fg::ACCESS)
                && !graph.has_restricting_access(song)
                && draft.is_restricted_by_sources()
            {
                self.report.overruled_restrictions.push(draft.id.clone());
            } else {
                self.report.notes.warnings.push(format!(
                    "the {} of {} has changed in the source, but a curator's decision on it stands",
                    graph.name(property),
                    draft.id
                ));
            }
        }
    }
}

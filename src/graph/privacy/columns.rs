//! Private columns: which a collection has, and what is left of a song's sources without them.

use std::collections::BTreeMap;

use oxigraph::model::{Literal, NamedNode};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::import::literal;
use crate::graph::sources::Dossier;
use crate::graph::state::truth;
use crate::graph::vocab::{fg, rdfs};
use crate::graph::{Edit, Error, Graph, Iris};
use crate::read::catalogue::{Entry, Field, Role, Text};
use crate::store::{Id, IdSet, Pattern, Quad};
use crate::text::{fold, words};

/// The header fields in which the formats keep titles besides the first, such as translations.
const TITLE_HEADERS: [&str; 8] = ["T", "OTL", "OTA", "OTP", "XEN", "work-title", "movement-title", "mdiv"];

/// The private columns of one collection.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(in crate::graph) struct PrivateColumns {
    /// By folded name: each one's name as written, and the field that it stands for.
    columns: BTreeMap<String, (String, Option<Field>)>,
}

/// What a song's private columns hold, as sets of words.
#[derive(Default)]
pub(in crate::graph) struct Secrets(Vec<Vec<String>>);

/// Whether meeting these words elsewhere means anything. A letter or a small number does not.
pub(in crate::graph) fn is_telling(words: &[String]) -> bool {
    let characters = || words.iter().flat_map(|word| word.chars());
    characters().count() >= if characters().any(char::is_alphabetic) { 2 } else { 4 }
}

impl Secrets {
    fn add(&mut self, text: &str) {
        self.0.extend(text.split(['\n', '|', ';', '>']).map(words).filter(|words| is_telling(words)));
    }

    /// Whether a text has all the words of one, in any order. Some scripts put no spaces round a name.
    pub(in crate::graph) fn are_repeated_in(&self, text: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let found = words(text);
        let is_unspaced = |word: &str| word.chars().any(|c| c >= '\u{e00}' && !c.is_lowercase());
        let has = |word: &String| {
            found.iter().any(|other| other == word || is_unspaced(word) && other.contains(word))
        };
        self.0.iter().any(|secret| secret.iter().all(has))
    }
}

impl PrivateColumns {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn has(&self, header: &str) -> bool {
        !self.is_empty() && self.columns.contains_key(&fold(header))
    }

    /// Each one's name, and the field that it stands for.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<Field>)> {
        self.columns.values().map(|(header, field)| (header.as_str(), *field))
    }

    /// The column that holds a field's values in its place.
    pub fn standing_for(&self, field: Field) -> Option<&str> {
        self.iter().find(|(_, of)| *of == Some(field)).map(|(header, _)| header)
    }

    pub fn add(&mut self, header: &str, field: Option<Field>) {
        let (_, known) = self.columns.entry(fold(header)).or_insert_with(|| (header.to_owned(), None));
        *known = field.filter(|field| field.is_descriptive()).or(*known);
    }

    /// Takes out the column of a name, and those that stand for the field of that name.
    pub fn release(&mut self, name: &str) {
        let name = fold(name);
        self.columns
            .retain(|header, (_, field)| *header != name && field.is_none_or(|field| field.name() != name));
    }

    /// A song's entries with each private cell as a column that is kept, which no analysis reads, and without the
    /// header fields of its file that repeat one.
    pub fn apply(&self, dossier: &Dossier) -> (Vec<Entry>, Secrets) {
        let (mut entries, mut secrets) = (Vec::new(), Secrets::default());
        let is_private_field =
            |entry: &&Entry| entry.role.field.is_some_and(|it| self.standing_for(it).is_some());
        for cell in dossier.header.iter().filter(is_private_field).flat_map(Entry::filled) {
            secrets.add(cell);
        }
        let mut public = Vec::new();
        for (entry, is_catalogued) in dossier.entries() {
            let stand_in =
                entry.role.field.and_then(|field| self.standing_for(field)).filter(|_| !is_catalogued);
            let mut rest = entry.clone();
            let is_descriptive = entry.role.field.is_none_or(Field::is_descriptive);
            for (header, cell) in entry.role.headers.iter().zip(&mut rest.cells).filter(|_| is_descriptive) {
                if let Some(column) = Some(header.as_str()).filter(|header| self.has(header)).or(stand_in) {
                    secrets.add(cell);
                    entries.push(Entry::new(Role::kept(column), &std::mem::take(cell)));
                }
            }
            public.push((rest, is_catalogued || !is_descriptive || entry.is(Field::Lyrics)));
        }
        let hides_title = self.standing_for(Field::Title).is_some();
        let gives_away = |entry: &Entry| {
            let name = entry.role.headers[0].split('@').next().unwrap_or_default();
            hides_title && TITLE_HEADERS.contains(&name) || secrets.are_repeated_in(&entry.text())
        };
        let safe = public.into_iter().filter(|(entry, is_exempt)| *is_exempt || !gives_away(entry));
        entries.extend(safe.map(|(entry, _)| entry));
        (entries, secrets)
    }
}

impl Graph<'_> {
    /// The columns of a collection that hold anything or are private.
    pub(in crate::graph) fn columns_of(&self, collection: &str) -> Vec<Id> {
        let start = Iris::below(&self.iris().at(&["column", collection]), "");
        self.instances(fg::COLUMN).filter(|&column| self.text(column).starts_with(start.as_str())).collect()
    }

    pub(in crate::graph) fn private_columns(&self, collection: &str) -> PrivateColumns {
        let mut private = PrivateColumns::default();
        for column in self.columns_of(collection).into_iter().filter(|&column| self.is_restricted(column)) {
            let field = self
                .value(column, fg::STANDS_FOR)
                .and_then(|property| self.fields().into_iter().find(|it| it.1 == property));
            private.add(self.name(column), field.map(|(field, _)| field));
        }
        private
    }

    /// The private column to which corrections of a field go, unless the collection shows some levels of it.
    pub(in crate::graph) fn column_in_place_of(
        &self,
        collection: &str,
        field: Field,
    ) -> Result<Option<NamedNode>, Error> {
        let private = self.private_columns(collection);
        let Some(header) = private.standing_for(field) else { return Ok(None) };
        let register = self.register(collection)?;
        let mut roles =
            register.tables.iter().flat_map(|table| &table.roles).filter(|role| role.field == Some(field));
        let is_partly_public =
            roles.any(|role| role.headers.len() > 1 && !role.headers.iter().all(|it| private.has(it)));
        Ok((!is_partly_public).then(|| self.iris().column(collection, header)))
    }

    pub(in crate::graph) fn has_private_columns(&self) -> bool {
        self.instances(fg::COLUMN).any(|column| self.is_restricted(column))
    }

    /// The values of every private column in the archive, by their words.
    pub(in crate::graph) fn private_values(&self) -> FxHashSet<Vec<String>> {
        let columns = self.instances(fg::COLUMN).filter(|&column| self.is_restricted(column));
        let values: IdSet =
            columns.flat_map(|it| self.triples(Pattern::ANY.predicate(it))).map(|quad| quad.object).collect();
        values.iter().map(|value| words(self.text(value))).filter(|words| is_telling(words)).collect()
    }
}

impl Edit<'_> {
    /// Makes these a collection's private columns, and moves what curators said of their fields along. What the
    /// sources say is for the caller to write anew.
    pub(in crate::graph) fn set_private_columns(&mut self, name: &str, private: &PrivateColumns) {
        let (before, iris) = (self.graph().private_columns(name), self.iris().clone());
        let collection = self.intern(&iris.collection(name));
        for (header, field) in before.iter().filter(|(header, _)| !private.has(header)) {
            let column = self.intern(&iris.column(name, header));
            self.watch.consent_to(column);
            self.clear(column, fg::RESTRICTED);
            self.clear(column, fg::STANDS_FOR);
            if let Some(field) = field.filter(|&field| private.standing_for(field).is_none()) {
                self.return_to_field(collection, column, field);
            }
        }
        for (header, field) in private.iter() {
            let column = self.declare_column(name, header);
            self.describe_id(collection, column).add(fg::RESTRICTED, truth());
            let Some(field) = field else { continue };
            if let Some(property) = self.graph_before().property(field) {
                self.describe_id(collection, column).link(fg::STANDS_FOR, property);
            }
            if before.standing_for(field).is_none() && private.standing_for(field) == Some(header) {
                self.withdraw_to_column(collection, field, column);
            }
        }
        self.apply();
    }

    /// The property that holds a column as it is.
    pub(in crate::graph) fn declare_column(&mut self, collection: &str, header: &str) -> Id {
        let (column, home) = (self.iris().column(collection, header), self.iris().collection(collection));
        let (column, home) = (self.intern(&column), self.intern(&home));
        if !self.graph_before().is_a(column, fg::COLUMN) {
            self.describe_id(home, column).a(fg::COLUMN).literal(rdfs::LABEL, header);
        }
        column
    }

    /// Moves what others than the sources said in a field of a collection's songs to a private column.
    pub(in crate::graph) fn withdraw_to_column(&mut self, collection: Id, field: Field, column: Id) {
        let graph = self.graph();
        let Some(property) = graph.property(field) else { return };
        let (quads, values) = graph.corrections(collection, property);
        let labels = values.iter().filter(|&value| !graph.term(value).is_literal());
        let paths: Vec<_> = labels.map(|label| (label, Literal::from(graph.compose_path(label)))).collect();
        let mut terms: FxHashMap<_, _> =
            paths.iter().map(|(label, path)| (*label, self.intern(path))).collect();
        terms.insert(property, column);
        self.replace_terms(quads, &terms);
    }

    /// Moves what others than the sources said in a column to a field.
    pub(in crate::graph) fn return_to_field(&mut self, collection: Id, column: Id, field: Field) {
        let graph = self.graph();
        let Some(property) = graph.property(field) else { return };
        let (quads, values) = graph.corrections(collection, column);
        let texts: Vec<_> = values.iter().map(|value| (value, graph.text(value).to_owned())).collect();
        let mut terms = FxHashMap::from_iter([(column, property)]);
        for (value, text) in texts {
            let restored = match field {
                Field::Label(kind) => self.class_named(kind, &text).unwrap_or(value),
                _ => self.intern(&literal(field, &Text::from(text.as_str()))),
            };
            terms.insert(value, restored);
        }
        self.replace_terms(quads, &terms);
    }
}

impl Graph<'_> {
    /// The quads by which anything but a collection's sources gives a property of its songs, with the decisions on
    /// it, and the values in all of those.
    pub(in crate::graph) fn corrections(&self, collection: Id, property: Id) -> (Vec<Quad>, IdSet) {
        let songs: IdSet = self.having(fg::IN_COLLECTION, collection).collect();
        let inferred = self.id(&self.iris().inferred());
        let is_correction =
            |quad: &Quad| songs.contains(quad.subject) && ![collection, inferred].contains(&quad.graph);
        let mut quads: Vec<_> = self.quads(Pattern::ANY.predicate(property)).filter(is_correction).collect();
        let naming = self.quads(Pattern::ANY.predicate(self.id(fg::PROPERTY)).object(property));
        let naming: Vec<_> =
            naming.filter(|quad| self.values(quad.subject, fg::ABOUT).any(|it| songs.contains(it))).collect();
        let holders = [fg::VALUE, fg::REPLACED, fg::LABEL].map(|property| self.id(property));
        let of_decisions = naming.iter().flat_map(|quad| self.statements(quad.subject));
        quads.extend(of_decisions.filter(|quad| holders.contains(&quad.predicate)));
        let values = quads.iter().map(|quad| quad.object).collect();
        quads.extend(naming);
        (quads, values)
    }
}

//! What its sources say of one song.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::graph::privacy::Restriction;
use crate::intake::Digest;
use crate::read::catalogue::{Entry, Field, Record, Testimony, layered};
use crate::text::fold;

/// The layers of a song, but for the curators'. In the store, each entry gives its role by a number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "E: Deserialize<'de>"))]
pub(in crate::graph) struct Dossier<E = Entry> {
    /// What catalogues said, the latest on each matter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<E>,
    /// What its triples said when it was given a dossier, as far as no source has spoken of it since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adopted: Vec<E>,
    /// What its file says.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub header: Vec<E>,
    /// Which of the register's tables last listed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<usize>,
    /// Where its music came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Whether it is withheld because a catalogue withheld its content before it came.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inherited: bool,
}

impl<E> Default for Dossier<E> {
    fn default() -> Self {
        Self {
            row: Vec::new(),
            adopted: Vec::new(),
            header: Vec::new(),
            table: None,
            origin: None,
            inherited: false,
        }
    }
}

impl<E> Dossier<E> {
    /// The same with its entries in another form, unless one cannot be put into it.
    pub(super) fn convert<F>(self, mut entry: impl FnMut(E) -> Option<F>) -> Option<Dossier<F>> {
        let mut layer = |entries: Vec<E>| entries.into_iter().map(&mut entry).collect::<Option<Vec<F>>>();
        Some(Dossier {
            row: layer(self.row)?,
            adopted: layer(self.adopted)?,
            header: layer(self.header)?,
            table: self.table,
            origin: self.origin,
            inherited: self.inherited,
        })
    }
}

impl Dossier {
    /// Takes in a row, which changes only what it speaks of.
    pub fn hear_row(&mut self, row: &Testimony) {
        self.row = row.over(&self.row);
        self.adopted.retain(|entry| !row.supersedes(entry));
    }

    /// Takes in a file.
    pub fn hear_file(&mut self, header: Vec<Entry>, origin: Origin) {
        let is_restated = |old: &Entry| header.iter().any(|entry| entry.role.has_subject_of(&old.role));
        // An adopted title was the file's own if one of the file's header fields held it too.
        let texts: Vec<_> = self
            .adopted
            .extract_if(.., |old| old.role.field.is_none() && is_restated(old))
            .map(|old| old.text())
            .collect();
        self.adopted.retain(|old| !(old.is(Field::Title) && is_restated(old) && texts.contains(&old.text())));
        // A header field that has gone says nothing, and so releases nothing.
        self.header.retain(|old| old.is(Field::Access) && !is_restated(old));
        self.header.extend(header);
        self.origin = Some(origin);
    }

    /// Puts other entries in place of each that `others` gives any for.
    pub fn recast(&mut self, others: impl Fn(&Entry) -> Option<Vec<Entry>>) {
        for layer in [&mut self.row, &mut self.adopted, &mut self.header] {
            *layer = layer.drain(..).flat_map(|entry| others(&entry).unwrap_or(vec![entry])).collect();
        }
    }

    /// Each field that was adopted and that its file speaks of, with whether the two agree.
    pub fn adopted_fields_in_file(&self) -> Vec<(Field, bool)> {
        let said = |layer: &[Entry], field| {
            let record = Record::of(layer.iter().filter(|entry| entry.is(field))).unwrap_or_default();
            let labels = record.labels.iter().map(ToString::to_string);
            labels
                .chain(record.values.into_iter().map(|(_, text)| text.value))
                .map(|it| fold(&it))
                .collect::<BTreeSet<_>>()
        };
        let fields: BTreeSet<_> = self.adopted.iter().filter_map(|entry| entry.role.field).collect();
        let spoken = fields
            .into_iter()
            .filter(|&field| field.is_descriptive() && self.header.iter().any(|it| it.is(field)));
        spoken.map(|field| (field, said(&self.adopted, field) == said(&self.header, field))).collect()
    }

    /// Leaves to its file the adopted fields that agree with it or `are_files`, and returns the others.
    pub fn yield_to_file(&mut self, are_files: impl Fn(Field) -> bool) -> Vec<Field> {
        let (yielded, kept): (Vec<_>, Vec<_>) = self
            .adopted_fields_in_file()
            .into_iter()
            .partition(|&(field, agrees)| agrees || are_files(field));
        self.adopted.retain(|entry| !yielded.iter().any(|(field, _)| entry.is(*field)));
        kept.into_iter().map(|(field, _)| field).collect()
    }

    /// The entries that count, each with whether a catalogue's row is known to have given it.
    pub fn entries(&self) -> impl Iterator<Item = (&Entry, bool)> {
        let above: Vec<_> = self.row.iter().chain(&self.adopted).collect();
        let beneath: Vec<_> = layered(&above, &self.header).collect();
        let others = self.adopted.iter().chain(beneath);
        self.row.iter().map(|entry| (entry, true)).chain(others.map(|entry| (entry, false)))
    }

    fn value(&self, field: Field) -> Option<String> {
        let mut layers = self.row.iter().chain(&self.adopted).chain(&self.header);
        layers.find(|entry| entry.is(field) && !entry.is_empty()).map(Entry::text)
    }

    /// What its row has in the column of this very name.
    pub fn cell(&self, header: &str) -> Option<&str> {
        let mut cells = self.row.iter().chain(&self.adopted).flat_map(Entry::columns);
        cells.find(|&(name, cell)| name == header && !cell.is_empty()).map(|(_, cell)| cell)
    }

    /// Whether all that is known of its file comes from its triples.
    pub fn is_adopted(&self) -> bool {
        let is_unread = |origin: &Origin| {
            origin.path.is_none() || origin.stretch.as_ref().is_some_and(|it| it.tape.is_none())
        };
        self.origin.as_ref().is_some_and(is_unread)
    }

    /// Where its file was.
    pub fn file(&self) -> Option<&Path> {
        self.origin.as_ref()?.file()
    }

    /// Each word on access.
    pub fn access(&self) -> impl Iterator<Item = String> {
        let layers = self.row.iter().chain(&self.adopted).chain(&self.header);
        layers.filter(|entry| entry.is(Field::Access) && !entry.is_empty()).map(Entry::text)
    }

    /// Its row, as a table would give it again.
    pub fn testimony(&self) -> Testimony {
        let columns = self.row.iter().flat_map(|entry| &entry.role.headers).map(|header| fold(header));
        Testimony { entries: self.row.clone(), columns: Arc::new(columns.collect()) }
    }

    /// A digest of its title or, failing that, its words.
    pub fn title_digest(&self) -> Option<Digest> {
        self.value(Field::Title).or_else(|| self.value(Field::Lyrics)).map(|text| Digest::of([fold(&text)]))
    }

    /// A digest of the title in its file.
    pub fn own_title_digest(&self) -> Option<Digest> {
        self.header.iter().find(|entry| entry.is(Field::Title)).map(|entry| Digest::of([fold(&entry.text())]))
    }

    /// A digest of what its row says of the song itself, however the columns are named and ordered.
    pub fn row_digest(&self) -> Option<Digest> {
        let entries =
            self.row.iter().chain(&self.adopted).filter(|it| it.role.field.is_none_or(Field::is_descriptive));
        let mut texts: Vec<_> =
            entries.filter(|it| !it.is_empty()).map(|it| fold(&it.text()).replace(' ', "")).collect();
        texts.sort_unstable();
        (!texts.is_empty()).then(|| Digest::of(texts))
    }

    /// What would show another song to be this one again, wherever it is found.
    pub fn signs(&self, id: &str) -> Restriction {
        let sign = |kind: &str, id: &str, digest: Digest| Digest::of([kind, id]).and(digest);
        let title = self.title_digest();
        let mut signs = Restriction::default();
        signs.digests.extend(title.map(|title| sign("title", id, title)));
        // Many rows are alike that have no title.
        let row = self.row_digest().map(|row| sign("row", if title.is_some() { "" } else { id }, row));
        signs.digests.extend(row.filter(|_| self.origin.is_none() || title.is_none()));
        if let Some(origin) = &self.origin {
            signs.digests.push(origin.content);
            signs.stretch = origin.stretch.as_ref().map(|it| (it.tape.unwrap_or(it.name_digest()), it.span));
        }
        signs
    }

    /// Those signs, and the id and file by which the song itself would come back.
    pub fn signs_with_address(&self, collection: &str, id: &str) -> Restriction {
        let mut signs = self.signs(id);
        signs.digests.push(Restriction::id_sign(collection, id));
        signs.digests.extend(self.origin.as_ref().and_then(Origin::address));
        signs
    }
}

//! A dossier for a song that has only its triples.

use rustc_hash::FxHashMap;

use super::names::earlier_audio_blob;
use super::{Dossier, Origin, Stretch};
use crate::graph::Graph;
use crate::graph::vocab::{fg, form, rdfs, skos};
use crate::read::catalogue::{Entry, Field, Role, Separators};
use crate::store::{Id, Pattern};

impl Graph<'_> {
    /// The graphs that say a song is in its collection. In a store that an earlier version restored from triples,
    /// that is not the collection's own.
    pub(in crate::graph) fn homes_of(&self, song: Id) -> Vec<Id> {
        self.quads(Pattern::ANY.subject(song).predicate(self.id(fg::IN_COLLECTION)))
            .map(|quad| quad.graph)
            .collect()
    }

    pub(super) fn adopt(&self, song: Id) -> Dossier {
        let homes = self.homes_of(song);
        let stated = self.quads(Pattern::ANY.subject(song)).filter(|quad| homes.contains(&quad.graph));
        let set_aside = self.first_decisions(song).flat_map(|(decision, property)| {
            self.values(decision, fg::REPLACED).map(move |value| (property, value))
        });
        let fields: FxHashMap<_, _> =
            self.fields().into_iter().map(|(field, property)| (property, field)).collect();
        let entry = |(property, value)| match fields.get(&property) {
            Some(Field::Id) => None,
            Some(&field) => Some(self.adopt_value(field, value)),
            None => self
                .is_a(property, fg::COLUMN)
                .then(|| Entry::new(Role::kept(self.name(property)), self.text(value))),
        };
        let facts = stated.map(|quad| (quad.predicate, quad.object)).chain(set_aside);
        let adopted: Vec<_> = facts.filter_map(entry).collect();
        Dossier { origin: self.adopt_origin(song, &adopted), adopted, ..Dossier::default() }
    }

    fn adopt_value(&self, field: Field, value: Id) -> Entry {
        if let Field::Label(_) = field {
            let names = self.values(value, skos::PREF_LABEL).map(|name| self.ranked(name));
            let language = names.min().and_then(|(language, _)| language).map(str::to_owned);
            let separators = Separators { levels: vec![" > ".into()], labels: Vec::new() };
            return Entry::new(
                Role { language, separators, ..Role::plain(field) },
                &self.compose_path(value),
            );
        }
        let (language, text) = self.ranked(value);
        Entry::new(Role { language: language.map(str::to_owned), ..Role::plain(field) }, text)
    }

    fn adopt_origin(&self, song: Id, entries: &[Entry]) -> Option<Origin> {
        let Some(segment) = self.segment(song) else {
            let notes = self.string(song, fg::MELODY).or_else(|| self.string(song, form::CHART))?;
            return Some(Origin::of_notes(notes, entries));
        };
        let name = segment.recording.and_then(|tape| self.string(tape, rdfs::LABEL)).unwrap_or_default();
        let path = self.blob(&earlier_audio_blob(self.iris().key(self.text(song))));
        Some(Origin {
            path: path.map(|path| String::from_utf8_lossy(path).into_owned()),
            stretch: Some(Stretch { name: name.to_owned(), tape: None, span: segment.span }),
            ..Origin::of_notes(self.contour_text(song)?, &[])
        })
    }
}

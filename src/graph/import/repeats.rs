//! Private values that also stand in a public column, as a singer's name does in a note.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, BuildError};
use rayon::prelude::*;

use super::Repeat;
use crate::graph::Graph;
use crate::graph::privacy::is_telling;
use crate::graph::vocab::fg;
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern};
use crate::text::words;

/// A longer value is known by so many of its first words.
const MOST_WORDS: usize = 8;

/// Some words as a text in which each can be found whole.
fn spaced(words: &[String]) -> String {
    format!(" {} ", words.join(" "))
}

impl Graph<'_> {
    /// Where the values of a collection's private columns stand in the public ones of some of its songs.
    pub(super) fn repeats(&self, collection: &str, songs: &[(Id, &str)]) -> Result<Vec<Repeat>, BuildError> {
        let (private, public): (Vec<_>, Vec<_>) =
            self.columns_of(collection).into_iter().partition(|&it| self.is_restricted(it));
        if private.is_empty() {
            return Ok(Vec::new());
        }
        let mut secrets = BTreeMap::new();
        for column in private {
            let values: IdSet =
                self.triples(Pattern::ANY.predicate(column)).map(|quad| quad.object).collect();
            let parts = values.iter().flat_map(|value| self.text(value).split(['\n', '|', ';', '>', ',']));
            let parts =
                parts.map(words).filter(|words| is_telling(words) && words.concat().chars().count() > 2);
            secrets.extend(parts.map(|words| (spaced(&words[..words.len().min(MOST_WORDS)]), column)));
        }
        let matcher = AhoCorasick::new(secrets.keys())?;
        let columns: Vec<_> = secrets.into_values().collect();

        let fields = self.fields().into_iter().filter(|(field, _)| *field != Field::Access).map(|(_, it)| it);
        let shown: IdSet = fields.chain(public).chain([self.id(fg::VOICE)]).collect();
        let mut texts = Vec::new();
        for &(song, id) in songs.iter().filter(|(song, _)| !self.has_restricting_access(*song)) {
            let quads = self.statements(song).filter(|quad| shown.contains(quad.predicate));
            texts.extend(quads.map(|quad| (id, quad.predicate, self.show(quad.object))));
        }
        let find = |(id, property, text): (&str, Id, &str)| {
            Some((
                columns[matcher.find(&spaced(&words(text)))?.pattern().as_usize()],
                property,
                id.to_owned(),
            ))
        };
        let mut found = BTreeMap::<_, Vec<String>>::new();
        for (private, public, id) in texts.into_par_iter().filter_map(find).collect::<Vec<_>>() {
            found.entry((self.name(private), self.name(public))).or_default().push(id);
        }
        let repeat = |((private, public), mut songs): ((&str, &str), Vec<String>)| {
            songs.dedup();
            Repeat { private: private.to_owned(), public: public.to_owned(), songs }
        };
        Ok(found.into_iter().map(repeat).collect())
    }
}

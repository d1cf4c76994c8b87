//! Privacy in a store of format 1 or 2, which marked only songs and columns.
//!
//! It did not note what findings, models and left-over labels rest on. So where anything is restricted, each that
//! may rest on it is withheld.

use super::hidden;
use crate::graph::vocab::fg;
use crate::graph::vocab::recording::SEGMENT;
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern};
use crate::text::fold;

impl Graph<'_> {
    /// What such a store would have marked, had it been written by this version.
    pub(super) fn secrets_of_earlier_format(&self) -> Vec<Id> {
        let songs: IdSet = self.restricted_songs().collect();
        let has_private_field = self.fields_of_private_columns().next().is_some();
        if songs.is_empty() && !has_private_field {
            return Vec::new();
        }
        let is_doubtful =
            |&analysis: &Id| self.flag(analysis, fg::STALE) || self.text(analysis).ends_with("-restricted");
        let analyses = self.instances(fg::ANALYSIS).filter(is_doubtful);
        let of_restricted = self.names_of(&songs);
        let names = of_restricted.iter().filter(|&name| !self.has_public_song(name, &songs));

        let labels = Kind::SHIPPED.into_iter().flat_map(|kind| self.classes_in_any_state(kind));
        let left_over = labels.filter(|&label| self.is_minted(label) && !self.has_songs(label));
        let may_be_secret = |&label: &Id| {
            let is_of_public_song = |decision| {
                self.values(decision, fg::ABOUT).any(|it| self.is_a(it, fg::SONG) && !songs.contains(it))
            };
            let successor = self.successor(label);
            let is_known_public = self.having(fg::REPLACED, label).any(is_of_public_song)
                || successor != label && !of_restricted.contains(successor);
            !is_known_public
        };
        analyses.chain(names).chain(left_over.filter(may_be_secret)).collect()
    }

    /// Each private column that stands in for a field, with its collection and that field.
    fn fields_of_private_columns(&self) -> impl Iterator<Item = (Id, Id, Field)> {
        let marks = self.quads(Pattern::ANY.predicate(self.id(fg::RESTRICTED)));
        marks.filter(|mark| self.is_a(mark.subject, fg::COLUMN)).filter_map(|mark| {
            let header = self.name(mark.subject);
            let mapped = self
                .roles_in_provenance(mark.graph)
                .into_iter()
                .find(|role| role.headers.contains(&fold(header)));
            let field = mapped.and_then(|role| role.field).or(Field::named(header, &[]).ok())?;
            field.is_descriptive().then_some((mark.graph, mark.subject, field))
        })
    }
}

impl Edit<'_> {
    /// Marks those secrets, unless that has been done.
    pub(in crate::graph) fn upgrade_privacy(&mut self) {
        let graph = self.graph();
        if graph.blob(hidden::BLOB).is_some() {
            return;
        }
        let (secrets, columns): (_, Vec<_>) =
            (graph.secrets_of_earlier_format(), graph.fields_of_private_columns().collect());
        if graph.restricted_songs().any(|song| graph.value(song, SEGMENT).is_some()) {
            self.withhold_encoders();
        }
        for secret in secrets {
            self.mark(secret);
        }
        for (collection, column, field) in columns {
            if let Some(property) = self.graph_before().property(field) {
                self.describe_id(collection, column).link(fg::STANDS_FOR, property);
            }
        }
        self.refresh_hidden_set();
    }
}

//! The columns that are kept as they are, each a property of its collection, and which of them are private.

use rustc_hash::FxHashSet;

use crate::archive::graph::truth;
use crate::archive::vocab::{self, fg, rdfs};
use crate::archive::{Edit, Error, Graph};
use crate::intake::{Batch, Source};
use crate::labels::fold;
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern, Quad};

impl Graph<'_> {
    /// Adds to a source's settings the columns that its collection keeps private already, so that leaving an
    /// option out can never publish one.
    pub fn recall_private_columns(&self, source: &mut Source) {
        let collection = self.id(&self.iris().collection(&source.collection));
        let private = self.quads(Pattern::ANY.predicate(self.id(fg::RESTRICTED)).graph(collection));
        let headers = private.filter_map(|quad| self.string(quad.subject, rdfs::LABEL));
        let is_released =
            |header: &&str| source.settings.public.iter().any(|name| fold(name) == fold(header));
        source.still_private = headers.filter(|header| !is_released(header)).map(str::to_owned).collect();
    }
}

impl Edit<'_> {
    pub(super) fn declare_columns(
        &mut self,
        source: &Source,
        collection: Id,
        batch: &Batch,
    ) -> Result<(), Error> {
        source.settings.private.iter().try_for_each(|name| batch.require_private(name))?;
        let filled: FxHashSet<_> =
            batch.songs.iter().flat_map(|song| &song.record.kept).map(|(header, _)| header).collect();
        for column in batch
            .columns
            .iter()
            .filter(|column| filled.contains(&column.header) || column.private && column.field.is_none())
        {
            let property = self.iris().column(&source.collection, &column.header);
            let property = self.intern(&property);
            let graph = self.graph_before();
            let (is_new, was_private) =
                (!graph.is_a(property, fg::COLUMN), graph.flag(property, fg::RESTRICTED));
            if source.settings.public.iter().any(|name| fold(name) == fold(&column.header)) {
                self.clear(property, fg::RESTRICTED);
            }
            if is_new {
                self.describe_id(collection, property)
                    .a(fg::COLUMN)
                    .literal(rdfs::LABEL, column.header.as_str());
            }
            if column.private {
                self.describe_id(collection, property).add(fg::RESTRICTED, truth());
            }
            if let Some(field) =
                column.instead_of.filter(|field| !was_private && !matches!(field, Field::Label(_)))
            {
                self.withdraw(collection, field, property);
            }
        }
        self.view();
        Ok(())
    }

    /// Moves what a collection's songs have in a field to a private column, including the songs that this
    /// import does not rewrite and the values that curators set.
    fn withdraw(&mut self, collection: Id, field: Field, column: Id) {
        let graph = self.graph_before();
        let songs: IdSet = graph.having(fg::IN_COLLECTION, collection).collect();
        let property = vocab::property(field).map_or(Id::ABSENT, |property| graph.id(property));
        let values =
            graph.quads(Pattern::ANY.predicate(property)).filter(|quad| songs.contains(quad.subject));
        let decisions = graph.quads(Pattern::ANY.predicate(graph.id(fg::PROPERTY)).object(property));
        let decisions =
            decisions.filter(|quad| graph.values(quad.subject, fg::ABOUT).any(|song| songs.contains(song)));
        let values = values.map(|quad| (quad, Quad { predicate: column, ..quad }));
        let moves: Vec<_> =
            values.chain(decisions.map(|quad| (quad, Quad { object: column, ..quad }))).collect();
        for (old, new) in moves {
            self.remove(old);
            self.insert(new);
        }
    }
}

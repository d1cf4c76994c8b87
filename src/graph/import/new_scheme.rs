//! A new scheme, which takes over the columns of its name that collections have already.

use std::sync::Arc;

use super::Imported;
use super::draft::Draft;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error};
use crate::labels::Kind;
use crate::read::catalogue::{Field, Role};
use crate::store::Pattern;
use crate::text::fold;

impl Edit<'_> {
    /// Makes a scheme unless there is one of that name.
    pub(super) fn ensure_scheme(&mut self, kind: Kind) -> Result<(), Error> {
        if self.graph().has_scheme(kind) {
            return Ok(());
        }
        self.describe_scheme(kind);
        for (collection, _) in self.graph().registers()? {
            self.read_column_as_labels(&collection, kind)?;
        }
        Ok(())
    }

    /// Works a collection's songs out again as if the scheme had been there when they came.
    fn read_column_as_labels(&mut self, name: &str, kind: Kind) -> Result<(), Error> {
        let graph = self.graph();
        let column = graph.id(&graph.iris().column(name, kind.name()));
        if !graph.is_a(column, fg::COLUMN) {
            return Ok(());
        }
        let field = Field::Label(kind);
        let as_labels = |role: &Role| {
            let is_the_column = role.field.is_none() && fold(&role.headers[0]) == kind.name();
            is_the_column.then(|| Arc::new(Role { headers: role.headers.clone(), ..Role::plain(field) }))
        };
        let mut register = graph.register(name)?;
        for role in register.tables.iter_mut().flat_map(|table| &mut table.roles) {
            *role = as_labels(role).unwrap_or_else(|| Arc::clone(role));
        }
        let collection = graph.id(&graph.iris().collection(name));
        let songs = graph.stored_songs(&register, graph.having(fg::IN_COLLECTION, collection))?;
        let mut drafts: Vec<_> =
            songs.into_iter().map(|song| Draft::new(song.id, Some(song.dossier))).collect();
        for draft in &mut drafts {
            draft.dossier.recast(as_labels);
        }

        let mut private = graph.private_columns(name);
        let is_private = private.has(kind.name());
        if is_private {
            private.add(kind.name(), Some(field));
            self.set_private_columns(name, &private);
        } else {
            self.return_to_field(collection, column, field);
            self.apply();
        }
        let mut report = Imported { collection: name.to_owned(), ..Imported::default() };
        let dossiers = self.write_songs(drafts, &private, &mut report);
        if !is_private {
            self.remove_matching(Pattern::ANY.subject(column));
        }
        self.put_dossiers(&mut register, dossiers)?;
        self.put_register(name, &register)
    }
}

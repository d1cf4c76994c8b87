//! Columns that become a scheme, and a scheme that becomes columns again. Either way the songs are worked out anew from
//! what their sources said, and curators' corrections go along.

use std::sync::Arc;

use super::Imported;
use super::draft::Draft;
use crate::graph::sources::Register;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error};
use crate::labels::Kind;
use crate::read::catalogue::{Entry, Field, Role};
use crate::store::Pattern;
use crate::text::fold;

impl Edit<'_> {
    /// Makes a scheme unless there is one of that name. It takes over the columns of its name.
    pub(super) fn ensure_scheme(&mut self, kind: Kind) -> Result<(), Error> {
        if self.graph().has_scheme(kind) {
            return Ok(());
        }
        self.describe_scheme(kind);
        for (collection, register) in self.graph().registers()? {
            self.read_column_as_labels(&collection, register, kind)?;
        }
        Ok(())
    }

    /// Takes one of the archive's own schemes away. The columns that filled it are kept as they were typed.
    pub fn drop_scheme(&mut self, kind: Kind) -> Result<(), Error> {
        for (collection, register) in self.graph().registers()? {
            self.read_labels_as_columns(&collection, register, kind)?;
        }
        self.drop_terms_of_scheme(kind);
        Ok(())
    }

    fn read_column_as_labels(&mut self, name: &str, mut register: Register, kind: Kind) -> Result<(), Error> {
        let graph = self.graph();
        let column = graph.id(&graph.iris().column(name, kind.name()));
        if !graph.is_a(column, fg::COLUMN) {
            return Ok(());
        }
        let field = Field::Label(kind);
        let collection = graph.id(&graph.iris().collection(name));
        let mut private = graph.private_columns(name);
        let is_private = private.has(kind.name());
        let as_labels = |role: &Role| {
            let is_the_column = role.field.is_none() && fold(&role.headers[0]) == kind.name();
            is_the_column.then(|| Arc::new(Role { headers: role.headers.clone(), ..Role::plain(field) }))
        };
        let drafts = self.recast_songs(name, &register, |entry| {
            Some(vec![Entry { role: as_labels(&entry.role)?, cells: entry.cells.clone() }])
        })?;
        for role in register.tables.iter_mut().flat_map(|table| &mut table.roles) {
            *role = as_labels(role).unwrap_or_else(|| Arc::clone(role));
        }

        if is_private {
            private.add(kind.name(), Some(field));
            self.set_private_columns(name, &private);
        } else {
            self.return_to_field(collection, column, field);
        }
        self.write_recast_songs(name, register, drafts)?;
        if !is_private {
            self.remove_matching(Pattern::ANY.subject(column));
        }
        Ok(())
    }

    fn read_labels_as_columns(
        &mut self,
        name: &str,
        mut register: Register,
        kind: Kind,
    ) -> Result<(), Error> {
        let field = Field::Label(kind);
        let is_its = |role: &Role| role.field == Some(field);
        let graph = self.graph();
        let collection = graph.id(&graph.iris().collection(name));
        let is_corrected = !graph.corrections(collection, graph.given(kind)).0.is_empty();
        let drafts = self.recast_songs(name, &register, |entry| {
            let filled = entry.columns().filter(|(_, cell)| !cell.is_empty());
            is_its(&entry.role)
                .then(|| filled.map(|(header, cell)| Entry::new(Role::kept(header), cell)).collect())
        })?;
        let first_role = register.tables.iter().flat_map(|table| &table.roles).find(|role| is_its(role));
        let header = first_role.map_or(kind.name(), |role| &role.headers[0]).to_owned();
        for table in &mut register.tables {
            let of_labels: Vec<_> = table.roles.extract_if(.., |role| is_its(role)).collect();
            table
                .roles
                .extend(of_labels.iter().flat_map(|role| &role.headers).map(|it| Arc::new(Role::kept(it))));
        }
        register.chosen.retain(|role| !is_its(role));

        if is_corrected {
            let column = self.declare_column(name, &header);
            self.withdraw_to_column(collection, field, column);
        }
        self.write_recast_songs(name, register, drafts)
    }

    /// Every song of a collection, with other entries in place of some.
    fn recast_songs(
        &mut self,
        name: &str,
        register: &Register,
        others: impl Fn(&Entry) -> Option<Vec<Entry>>,
    ) -> Result<Vec<Draft>, Error> {
        let graph = self.graph();
        let members = graph.having(fg::IN_COLLECTION, graph.id(&graph.iris().collection(name)));
        let songs = graph.stored_songs(register, members)?.into_iter();
        let mut drafts: Vec<_> = songs.map(|song| Draft::new(song.id, Some(song.dossier))).collect();
        for draft in &mut drafts {
            draft.dossier.recast(&others);
        }
        Ok(drafts)
    }

    fn write_recast_songs(
        &mut self,
        name: &str,
        mut register: Register,
        drafts: Vec<Draft>,
    ) -> Result<(), Error> {
        let private = self.graph().private_columns(name);
        let mut report = Imported { collection: name.to_owned(), ..Imported::default() };
        let dossiers = self.write_songs(drafts, &private, &mut report);
        self.put_dossiers(&mut register, dossiers)?;
        self.put_register(name, &register)
    }
}

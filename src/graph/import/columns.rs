//! Which columns are private after an import. A column's privacy follows its values, whatever its header says.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Doubt;
use super::draft::Draft;
use crate::graph::privacy::{PrivateColumns, restricts};
use crate::graph::sources::Register;
use crate::graph::vocab::fg;
use crate::graph::{Error, Graph};
use crate::intake::{Batch, Source, Table};
use crate::read;
use crate::read::catalogue::{Field, Role};
use crate::text::{fold, words};

/// The columns of an import, beside those that its collection had.
pub(super) struct Columns<'a, 'g> {
    pub graph: &'a Graph<'g>,
    pub source: &'a Source,
    pub batch: &'a Batch,
    /// The register as it was before the import.
    pub register: &'a Register,
    pub drafts: &'a [Draft],
}

/// What becomes of them.
#[derive(Default)]
pub(super) struct Verdict {
    pub before: PrivateColumns,
    pub private: PrivateColumns,
    /// The columns that become private although nobody named them.
    pub inherited: Vec<String>,
    pub doubts: Vec<Doubt>,
}

/// A column of a table, with the role that it is part of.
type Column<'a> = (&'a str, &'a Role);

fn columns_of<'a>(roles: impl IntoIterator<Item = &'a Arc<Role>>) -> impl Iterator<Item = Column<'a>> {
    roles.into_iter().flat_map(|role| role.headers.iter().map(move |header| (header.as_str(), &**role)))
}

/// The field whose every value a column holds, as against one translation of it.
fn field_of(role: &Role) -> Option<Field> {
    role.field.filter(|field| role.language.is_none() || matches!(field, Field::Label(_)))
}

fn is_like_access(word: &str) -> bool {
    word.starts_with('a') && strsim::osa_distance(word, "access") <= 2
}

fn is_most(part: usize, whole: usize) -> bool {
    part > 0 && 2 * part >= whole
}

impl Columns<'_, '_> {
    pub fn judge(&self) -> Result<Verdict, Error> {
        let before = self.graph.private_columns(&self.source.collection);
        let mut verdict = Verdict { private: before.clone(), before, ..Verdict::default() };
        let settings = &self.source.settings;
        for name in &settings.public {
            verdict.private.release(name);
        }
        let declared = self.batch.private.iter().filter(|name| !self.is_said_public(name));
        let kept_private: Vec<_> = verdict.private.iter().map(|(header, _)| header.to_owned()).collect();
        if !settings.private.is_empty() || !self.batch.private.is_empty() || !kept_private.is_empty() {
            let roles = self.roles();
            for name in &settings.private {
                self.make_private(name, &roles, &mut verdict.private)?;
            }
            for name in declared.chain(&kept_private) {
                let role = columns_of(roles.iter().copied()).find(|(header, _)| fold(header) == fold(name));
                verdict.private.add(name, role.and_then(|(_, role)| field_of(role)));
            }
        }
        for table in &self.batch.tables {
            self.follow_values(table, &mut verdict);
            verdict.doubts.extend(self.misnamed_access(table, &verdict.private));
        }
        Ok(verdict)
    }

    /// Every role that the import or the collection has, the import's first.
    fn roles(&self) -> Vec<&Arc<Role>> {
        let of_tables = self.batch.tables.iter().flat_map(|table| &table.roles);
        let of_files = self.drafts.iter().flat_map(|draft| &draft.dossier.header).map(|entry| &entry.role);
        let mut seen = FxHashSet::default();
        of_tables.chain(of_files).chain(&self.register.roles).filter(|role| seen.insert(*role)).collect()
    }

    fn is_said_public(&self, header: &str) -> bool {
        self.source.settings.public.iter().any(|name| fold(name) == fold(header))
    }

    /// Withholds the column of a name, or every column of the field of that name. A slip here would publish it, so
    /// a name that fits nothing is an error.
    fn make_private(
        &self,
        name: &str,
        roles: &[&Arc<Role>],
        private: &mut PrivateColumns,
    ) -> Result<(), Error> {
        let folded = fold(name);
        let field = self.graph.field_named(name).ok().filter(|field| field.name() == folded);
        let tables = self.batch.tables.iter().chain(&self.register.tables);
        let of_tables: FxHashSet<_> = tables.flat_map(|table| &table.roles).map(|role| &**role).collect();
        let is_of_field = |role: &Role| field.is_some() && role.field == field;
        let is_meant = |(header, role): &Column<'_>| {
            fold(header) == folded || is_of_field(role) && of_tables.contains(role)
        };
        let meant: Vec<_> = columns_of(roles.iter().copied())
            .filter(is_meant)
            .filter(|&it| !self.is_of_other_collections(it))
            .collect();
        if meant.iter().any(|(_, role)| role.field == Some(Field::Id)) {
            let why = "a private id, since it is part of the song's IRI; choose another id column";
            return Err(read::Error::unsupported(why).into());
        }
        for &(header, role) in &meant {
            private.add(header, if role.field == field { field } else { field_of(role) });
        }
        let is_in_use = |field| {
            matches!(field, Field::Title | Field::Lyrics)
                || self.has_values(field)
                || roles.iter().any(|role| is_of_field(role))
        };
        match field.filter(|&field| is_in_use(field)) {
            Some(field) if private.standing_for(field).is_none() => private.add(name, Some(field)),
            _ if !meant.is_empty() || private.has(name) || self.source.is_export => {}
            _ if self.known_headers().contains(&folded) => private.add(name, None),
            _ => return Err(self.batch.no_such_column(name).into()),
        }
        Ok(())
    }

    /// Whether a column is in an export only for the rows of other collections.
    fn is_of_other_collections(&self, (header, role): Column<'_>) -> bool {
        let column = self.graph.id(&self.graph.iris().column(&self.source.collection, header));
        self.source.is_export
            && role.field.is_none()
            && !self.graph.is_a(column, fg::COLUMN)
            && self.cells(header).is_empty()
    }

    fn has_values(&self, field: Field) -> bool {
        let (graph, collection) = (self.graph, self.graph.iris().collection(&self.source.collection));
        graph.property(field).is_some_and(|it| graph.predicates(Some(graph.id(&collection))).contains(&it))
    }

    /// The folded names of the columns that the collection has had.
    fn known_headers(&self) -> BTreeSet<String> {
        if !self.graph.has_collection(&self.source.collection) {
            return BTreeSet::new();
        }
        let of_tables = self.register.tables.iter().flat_map(|table| &table.headers).map(String::as_str);
        let stored =
            self.graph.columns_of(&self.source.collection).into_iter().map(|column| self.graph.name(column));
        of_tables.chain(stored).map(fold).collect()
    }

    /// The columns of a table that nobody has spoken of, each with whether the collection has had it.
    fn unsettled<'t>(&self, table: &'t Table, private: &PrivateColumns) -> Vec<(Column<'t>, bool)> {
        let known = self.known_headers();
        let is_unsettled = |&(header, role): &Column<'_>| {
            let is_said =
                self.is_said_public(header) || role.field.is_some_and(|it| self.is_said_public(it.name()));
            role.field.is_none_or(Field::is_descriptive)
                && !is_said
                && !private.has(header)
                && table.headers.iter().any(|it| it == header)
        };
        // Of a collection without a register, only its triples tell which fields it had.
        let is_known = |(header, role): Column<'_>| {
            known.contains(&fold(header))
                || self.register.catalogues().next().is_none()
                    && role.field.is_some_and(|it| self.has_values(it))
        };
        columns_of(&table.roles).filter(is_unsettled).map(|column| (column, is_known(column))).collect()
    }

    /// Withholds each new column that holds private values, and asks about any other that may.
    fn follow_values(&self, table: &Table, verdict: &mut Verdict) {
        let has_secrets = !verdict.before.is_empty()
            || self.graph.remembers_restrictions()
            || self.graph.has_private_columns();
        if !has_secrets {
            return;
        }
        let values = std::cell::LazyCell::new(|| self.graph.private_values());
        let (mut strangers, found_before) = (Vec::new(), verdict.inherited.len());
        for ((header, role), is_known) in self.unsettled(table, &verdict.private) {
            let cells = self.cells(header);
            let moved: Vec<_> = cells
                .iter()
                .filter_map(|(draft, cell)| draft.private_column_with(header, cell, &verdict.before))
                .collect();
            if is_known {
                if is_most(moved.len(), cells.len()) {
                    verdict
                        .doubts
                        .push(Doubt::Column { header: header.to_owned(), private: moved[0].to_owned() });
                }
                continue;
            }
            let is_of_private_field =
                field_of(role).is_some_and(|field| verdict.private.standing_for(field).is_some());
            let repeated = cells.iter().filter(|(_, cell)| values.contains(&words(cell))).count();
            // Songs that are new to the collection have nothing to compare.
            let stored = cells.iter().filter(|(draft, _)| draft.before.is_some()).count();
            let is_private = is_of_private_field && !(table.is_export && cells.is_empty())
                || self.graph.remembers_column(header)
                || is_most(moved.len(), stored)
                || is_most(repeated, cells.len());
            if is_private {
                verdict.private.add(header, field_of(role));
                verdict.inherited.push(header.to_owned());
            } else if !table.is_export {
                strangers.push((header, repeated > 0));
            }
        }
        let lost = verdict
            .private
            .iter()
            .filter(|(header, _)| verdict.before.has(header) && !table.has_column(header));
        let lost: Vec<_> = lost.collect();
        let unexplained = lost
            .iter()
            .filter(|&&column| self.was_in(table, column))
            .nth(verdict.inherited.len() - found_before);
        for (header, has_private_value) in strangers {
            let is_alike =
                |(private, _): &&(&str, _)| strsim::jaro_winkler(&fold(private), &fold(header)) > 0.88;
            if let Some((private, _)) =
                lost.iter().find(is_alike).or(unexplained).or(lost.first().filter(|_| has_private_value))
            {
                verdict
                    .doubts
                    .push(Doubt::Column { header: header.to_owned(), private: (*private).to_owned() });
            }
        }
    }

    /// Whether a table had a private column when it was last imported, as far as that is known.
    fn was_in(&self, table: &Table, (header, field): (&str, Option<Field>)) -> bool {
        match self.register.predecessor(table) {
            Some(number) => self.register.tables[number].has_column(header),
            None => {
                self.register.catalogues().next().is_none()
                    && !matches!(field, Some(Field::Title | Field::Lyrics))
            }
        }
    }

    /// The columns that may be the table's `access` under another name, which would otherwise withhold nothing.
    fn misnamed_access(&self, table: &Table, private: &PrivateColumns) -> Vec<Doubt> {
        if table.is_export {
            return Vec::new();
        }
        let had_access = self.has_values(Field::Access);
        let was_access = |(draft, cell): &(&Draft, &str)| {
            let mut words = draft.before.iter().flat_map(|before| before.access());
            words.any(|word| restricts(&word) && fold(&word) == fold(cell))
        };
        let is_suspect = |header: &str| {
            let is_so_named = words(header).iter().any(|word| is_like_access(word));
            if !table.covers(Field::Access) {
                return is_so_named || had_access && self.cells(header).iter().any(was_access);
            }
            // Another sheet may lack the column, and in JSON one object may misspell its key.
            let goes_unheard = |cell: &(&Draft, &str)| match cell.0.access_cell.as_deref() {
                None => is_so_named || was_access(cell),
                Some("") => is_like_access(&fold(header)),
                Some(_) => false,
            };
            (is_so_named || had_access) && self.cells(header).iter().any(goes_unheard)
        };
        let new = self
            .unsettled(table, private)
            .into_iter()
            .filter(|((_, role), is_known)| role.field.is_none() && !is_known);
        new.filter(|((header, _), _)| is_suspect(header))
            .map(|((header, _), _)| Doubt::Access { header: header.to_owned() })
            .collect()
    }

    /// The filled cells of a column, with their songs.
    fn cells(&self, header: &str) -> Vec<(&Draft, &str)> {
        let listed = self.drafts.iter().filter(|draft| draft.place.is_some());
        listed.filter_map(|draft| Some((draft, draft.dossier.cell(header)?))).collect()
    }
}

impl Draft {
    /// The private column in which the song had a text that now stands in another.
    fn private_column_with(&self, header: &str, cell: &str, private: &PrivateColumns) -> Option<&str> {
        let before = self.before.as_ref().filter(|before| before.cell(header) != Some(cell))?;
        let mut cells = before.row.iter().chain(&before.adopted).flat_map(|entry| entry.columns());
        cells.find(|&(name, old)| old == cell && private.has(name)).map(|(name, _)| name)
    }
}

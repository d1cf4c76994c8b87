//! What the songs of a collection share: where it came from, and how its columns are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::{earlier_folder_blob, register_blob};
use crate::graph::state::to_json;
use crate::graph::vocab::{fg, prov};
use crate::graph::{Edit, Error, Graph};
use crate::intake::{self, Settings, Table};
use crate::read::catalogue::Role;
use crate::store::Id;

/// The sources of one collection.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::graph) struct Register {
    /// The folder that it came from; empty if that is not known.
    #[serde(serialize_with = "intake::lossy")]
    pub folder: PathBuf,
    /// The catalogues that it came from. Dossiers give them by number.
    pub tables: Vec<Table>,
    /// The readings of columns that someone chose, the latest first.
    pub chosen: Vec<Arc<Role>>,
    /// The role of every entry in its dossiers, which give them by number.
    pub roles: Vec<Arc<Role>>,
    /// Whether some of its songs may have no dossier yet.
    pub is_partial: bool,
}

impl Register {
    /// The tables that the archive keeps itself.
    pub fn catalogues(&self) -> impl DoubleEndedIterator<Item = &Table> {
        self.tables.iter().filter(|table| !table.is_export)
    }

    /// Notes a table in place of the one that it is, or was before it was renamed, and returns its number.
    pub fn enter(&mut self, table: &Table) -> usize {
        let number = self.predecessor(table).unwrap_or(self.tables.len());
        match self.tables.get_mut(number) {
            Some(known) => known.clone_from(table),
            None => self.tables.push(table.clone()),
        }
        number
    }

    /// The number of the table that one is a later state of.
    pub fn predecessor(&self, table: &Table) -> Option<usize> {
        let is_gone = |known: &Table| !known.is_export && !table.is_export && !known.path.exists();
        let tables = || self.tables.iter();
        tables()
            .position(|known| known.path == table.path)
            .or_else(|| tables().position(|known| is_gone(known) && known.headers == table.headers))
            .or_else(|| tables().position(is_gone))
    }

    /// The columns that a catalogue had when it was last imported, and now lacks.
    pub fn columns_lost_by(&self, table: &Table) -> Vec<String> {
        let Some(number) = self.predecessor(table).filter(|_| !table.is_export) else { return Vec::new() };
        let is_lost = |header: &&String| !table.headers.contains(header) && !table.has_column(header);
        self.tables[number].headers.iter().filter(is_lost).cloned().collect()
    }

    /// Puts some readings of columns before those that were chosen earlier.
    pub fn choose(&mut self, roles: Vec<Role>) {
        let is_overruled =
            |old: &Role| roles.iter().any(|new| new.headers.iter().any(|it| old.headers.contains(it)));
        self.chosen.retain(|old| !is_overruled(old));
        self.chosen.splice(..0, roles.into_iter().map(Arc::new));
    }

    /// Whether nothing that it came from is where it was.
    pub fn has_moved(&self, collection: &str) -> bool {
        if self.catalogues().next().is_some() {
            return self.catalogues().all(|table| !table.path.exists());
        }
        let is_named_so = |path: &Path| intake::usual_collection(path, &self.folder) == collection;
        let is_there =
            || is_named_so(&self.folder) || intake::catalogues_in(&self.folder).any(|it| is_named_so(&it));
        !self.folder.is_dir() || self.is_partial && !is_there()
    }
}

impl Graph<'_> {
    /// A collection's register. One that has none yet gets what its provenance tells.
    pub(in crate::graph) fn register(&self, collection: &str) -> Result<Register, Error> {
        if let Some(register) = self.recalled(&register_blob(collection))? {
            return Ok(register);
        }
        let home = self.id(&self.iris().collection(collection));
        let folder = self.blob(&earlier_folder_blob(collection)).unwrap_or_default();
        Ok(Register {
            folder: String::from_utf8_lossy(folder).into_owned().into(),
            chosen: self.roles_in_provenance(home).into_iter().map(Arc::new).collect(),
            is_partial: self.has_collection(collection),
            ..Register::default()
        })
    }

    /// How a collection's columns are read, as its provenance tells. That is all that an export carries of it.
    pub(in crate::graph) fn settings_in_provenance(&self, collection: Id) -> Settings {
        let activity = self.value(collection, prov::WAS_GENERATED_BY);
        let parameters = activity.and_then(|activity| self.string(activity, fg::PARAMETERS));
        let Settings { column, levels, several, .. } =
            parameters.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        Settings { column, levels, several, schemes: self.own_schemes(), ..Settings::default() }
    }

    pub(in crate::graph) fn roles_in_provenance(&self, collection: Id) -> Vec<Role> {
        self.settings_in_provenance(collection).layout().map_or(Vec::new(), |layout| layout.chosen_roles())
    }

    pub(in crate::graph) fn has_collection(&self, name: &str) -> bool {
        self.is_a(self.id(&self.iris().collection(name)), fg::COLLECTION)
    }

    /// The name and register of every collection.
    pub(in crate::graph) fn registers(&self) -> Result<Vec<(String, Register)>, Error> {
        let names = self.instances(fg::COLLECTION).map(|collection| self.name(collection));
        names.map(|name| Ok((name.to_owned(), self.register(name)?))).collect()
    }
}

impl Edit<'_> {
    pub(in crate::graph) fn put_register(
        &mut self,
        collection: &str,
        register: &Register,
    ) -> Result<(), Error> {
        self.set_recorded_blob(&register_blob(collection), Some(&to_json(register)?));
        self.set_recorded_blob(&earlier_folder_blob(collection), None);
        Ok(())
    }
}

//! Which files an archive came from, so that nothing writes over one.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Register;
use super::names::rdf_file_blob;
use crate::graph::state::{from_json, to_json};
use crate::graph::{Edit, Error, Graph};
use crate::intake::{self, Digest};

/// A file as it was when it was imported.
#[derive(Serialize, Deserialize)]
struct ImportedFile {
    #[serde(serialize_with = "intake::lossy")]
    path: PathBuf,
    digest: Digest,
}

impl Graph<'_> {
    /// Whether songs or triples were imported from a file, there or where it lay before it was moved.
    pub fn was_imported_from(&self, path: &Path) -> Result<bool, Error> {
        if !path.is_file() {
            return Ok(false);
        }
        let (path, digest) = (intake::resolved(path), Digest::of_file(path).ok());
        let is_it = |known: &Path, held: Digest| known == path || Some(held) == digest && !known.exists();
        self.unveiled(|graph| {
            for (_, bytes) in graph.blobs("rdf/") {
                let file: ImportedFile = from_json(bytes)?;
                if is_it(&file.path, file.digest) {
                    return Ok(true);
                }
            }
            let is_catalogue = |(name, register): &(String, Register)| {
                register.tables.iter().any(|table| is_it(&table.path, table.digest))
                    || register.is_partial && may_be_source(&path, name, register)
            };
            Ok(graph.registers()?.iter().any(is_catalogue) || !graph.songs_from(&path)?.is_empty())
        })
    }

    /// Where the RDF file of a name was when it was last imported.
    pub(in crate::graph) fn rdf_file(&self, name: &str) -> Result<Option<PathBuf>, Error> {
        Ok(self.recalled::<ImportedFile>(&rdf_file_blob(name))?.map(|file| file.path))
    }
}

/// Of a collection that an earlier version imported only the folder is known, and of a restored one not even that.
fn may_be_source(path: &Path, collection: &str, register: &Register) -> bool {
    let folder = path.parent().unwrap_or(path);
    let is_folder_known = !register.folder.as_os_str().is_empty();
    if intake::is_music(path) {
        return is_folder_known && path.starts_with(&register.folder);
    }
    let name = intake::usual_collection(path, folder);
    let is_table = intake::catalogues_in(folder).any(|table| table == path);
    let is_called_catalogue = name == intake::usual_collection(folder, folder);
    is_table
        && if is_folder_known {
            folder == register.folder && (name == collection || is_called_catalogue)
        } else {
            name == collection
        }
}

impl Edit<'_> {
    pub(in crate::graph) fn note_rdf_file(&mut self, name: &str, path: &Path) -> Result<(), Error> {
        let file = ImportedFile { path: intake::resolved(path), digest: Digest::of_file(path)? };
        self.set_recorded_blob(&rdf_file_blob(name), Some(&to_json(&file)?));
        Ok(())
    }
}

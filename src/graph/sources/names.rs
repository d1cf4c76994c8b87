//! The names under which sources are kept in the store.

use xxhash_rust::xxh3::xxh3_128;

use crate::graph::Iris;

pub(super) fn hashed(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

/// The name of a song's dossier. `key` is its IRI without the base, which begins `song/COLLECTION/`.
pub(in crate::graph) fn dossier_blob(key: &str) -> String {
    let collection = key.split('/').nth(1).unwrap_or_default();
    format!("song/{}/{}", &hashed(collection)[..12], hashed(key))
}

pub(super) fn register_blob(collection: &str) -> String {
    format!("register/{}", hashed(collection))
}

/// Where formats 1 and 2 kept a collection's folder.
pub(super) fn earlier_folder_blob(collection: &str) -> String {
    format!("origin/{}", hashed(collection))
}

/// Where they kept the path of a song's sound file.
pub(super) fn earlier_audio_blob(key: &str) -> String {
    format!("audio/{}", hashed(key))
}

/// Where the RDF file of a name came from.
pub(super) fn rdf_file_blob(name: &str) -> String {
    format!("rdf/{}", hashed(name))
}

/// How the names of all the blobs of a collection, or of an RDF file, begin.
pub(in crate::graph) fn blobs_of_collection(iris: &Iris, name: &str) -> [String; 4] {
    let mut dossiers = dossier_blob(iris.key(iris.song(name, "x").as_str()));
    dossiers.truncate(dossiers.rfind('/').unwrap_or_default());
    [dossiers, register_blob(name), earlier_folder_blob(name), rdf_file_blob(name)]
}

//! The ontology, which every store holds so that queries and inference can use it.

use oxigraph::io::RdfFormat;
use xxhash_rust::xxh3::xxh3_64;

use super::{Edit, Error};
use crate::store::View;

/// The ontology, in Turtle.
pub const ONTOLOGY: &str = concat!(
    include_str!("../../ontology/folkgraph.ttl"),
    include_str!("../../ontology/findings.ttl"),
    include_str!("../../ontology/suggestions.ttl"),
    include_str!("../../ontology/recordings.ttl"),
    include_str!("../../ontology/form.ttl"),
);

/// The SHACL shapes that an export conforms to, in Turtle.
pub const SHAPES: &str = include_str!("../../ontology/shapes.ttl");

const BLOB: &str = "ontology";

fn digest() -> [u8; 8] {
    xxh3_64(ONTOLOGY.as_bytes()).to_be_bytes()
}

/// Whether the store is new, or was last written by a folkgraph with another ontology.
pub(super) fn is_outdated(view: &View<'_>) -> bool {
    view.blob(BLOB) != Some(&digest())
}

/// Puts the ontology in its graph, if it is outdated or the edit has tampered with it.
pub(super) fn restore(edit: &mut Edit<'_>) -> Result<(), Error> {
    let iri = edit.iris().ontology();
    let graph = edit.intern(&iri);
    if is_outdated(&edit.view()) || edit.changes().iter().any(|quad| quad.graph == graph) {
        edit.load_graph(ONTOLOGY.as_bytes(), RdfFormat::Turtle, &iri, true)?;
        edit.set_blob(BLOB, Some(&digest()));
    }
    Ok(())
}

//! Giving songs other ids. All that is said of a song goes with it.

use oxigraph::model::{LiteralRef, NamedNode};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::{dossier_blob, earlier_audio_blob};
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Edit, Error, Graph};
use crate::store::{Id, Pattern, Quad};

/// A song's change of id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Renaming {
    /// Its collection.
    pub collection: String,
    /// The id that it had.
    pub old: String,
    /// The one that it has now.
    pub new: String,
}

impl Graph<'_> {
    /// A song, with the parts of it and the places in it whose IRIs begin with its own.
    fn with_parts(&self, song: Id) -> Vec<Id> {
        let is_below = |&id: &Id| {
            let rest = self.text(id).strip_prefix(self.text(song));
            !self.term(id).is_literal() && rest.is_some_and(|rest| rest.starts_with(['/', '#']))
        };
        let parts = self.having(fg::OF_SONG, song).filter(is_below);
        let with_targets = |part| {
            self.quads(Pattern::ANY.subject(part)).map(|quad| quad.object).filter(is_below).chain([part])
        };
        parts.flat_map(with_targets).chain([song]).collect()
    }
}

impl Edit<'_> {
    /// Renames songs all at once, so that two may change places.
    pub(in crate::graph) fn rename_songs(&mut self, renamings: &[Renaming]) -> Result<(), Error> {
        if renamings.is_empty() {
            return Ok(());
        }
        let (iris, start) = (self.iris().clone(), self.position());
        let (mut terms, mut quads, mut blobs) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut identifiers = Vec::new();
        for Renaming { collection, old, new } in renamings {
            let [old_iri, new_iri] = [old, new].map(|id| iris.song(collection, id));
            let graph = self.graph_before();
            let (song, things) = (graph.id(&old_iri), graph.with_parts(graph.id(&old_iri)));
            quads.extend(things.iter().flat_map(|&thing| graph.mentions(thing)));
            for name in [dossier_blob, earlier_audio_blob] {
                let [from, to] = [&old_iri, &new_iri].map(|iri| name(iris.key(iri.as_str())));
                blobs.push((graph.blob(&from).map(<[u8]>::to_vec), from, to));
            }
            let moved = |thing| graph.text(thing).replacen(old_iri.as_str(), new_iri.as_str(), 1);
            let moved: Vec<_> =
                things.into_iter().map(|thing| (thing, NamedNode::new_unchecked(moved(thing)))).collect();
            identifiers.extend(
                graph.stated(song, graph.id(dcterms::IDENTIFIER)).into_iter().map(|quad| (quad, new)),
            );
            terms.extend(moved.iter().map(|(thing, iri)| (*thing, self.intern(iri))));
        }

        let identifier = self.intern(dcterms::IDENTIFIER);
        self.replace_terms(quads.into_iter().filter(|quad| quad.predicate != identifier), &terms);
        let songs: Vec<_> = identifiers.iter().map(|(quad, _)| terms[&quad.subject]).collect();
        for (quad, id) in identifiers {
            let object = self.intern(LiteralRef::from(id.as_str()));
            self.remove(quad);
            self.insert(Quad { subject: terms[&quad.subject], object, ..quad });
        }
        for (_, from, _) in &blobs {
            self.set_blob(from, None);
        }
        for (bytes, _, to) in &blobs {
            self.set_blob(to, bytes.as_deref());
        }
        self.index_files(songs)?;
        self.watch.follow(&terms);
        self.record_renamings(start, renamings, &terms);
        Ok(())
    }
}

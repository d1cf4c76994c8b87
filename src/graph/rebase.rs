//! Moving an archive to another base.

use oxigraph::model::{NamedNode, TermRef};
use rustc_hash::FxHashMap;

use super::vocab::{dcterms, fg};
use super::{Edit, Error, Graph, Iris, inference, lookup};
use crate::store::{Id, IdSet, Pattern};

impl Graph<'_> {
    /// The IRIs that are not the archive's to move, although they may begin with its base: those that only an
    /// imported graph describes, such as a thesaurus on the same site, and its licence and publisher.
    fn borrowed_iris(&self) -> IdSet {
        let iris = self.iris();
        let is_imported = |&graph: &Id| {
            iris.path_of(self.text(graph)).is_none() || iris.is_below("source", self.text(graph))
        };
        let imported: IdSet = self.graphs().into_iter().filter(is_imported).collect();
        let said_of_others = [iris.curation(), iris.inferred()].map(|iri| self.id(&iri));
        let archive = self.id(&iris.archive());

        let (mut mentioned, mut own) = (IdSet::default(), IdSet::from_iter([archive]));
        for quad in self.quads(Pattern::ANY) {
            if imported.contains(quad.graph) {
                mentioned.extend([quad.subject, quad.predicate, quad.object]);
            } else if !said_of_others.contains(&quad.graph) {
                own.extend([quad.subject, quad.graph]);
            }
        }
        let outside =
            [dcterms::LICENSE, dcterms::PUBLISHER].into_iter().flat_map(|it| self.values(archive, it));
        mentioned.extend(outside);
        // An earlier version left the songs of a restored export in the graph of its file.
        let is_ours =
            |iri| ["source", "song", "collection", "column"].iter().any(|kind| iris.is_below(kind, iri));
        mentioned.iter().filter(|&id| !own.contains(id) && !is_ours(self.text(id))).collect()
    }
}

impl Edit<'_> {
    /// Moves the archive's own IRIs to another base.
    pub fn rebase(&mut self, iris: Iris) -> Result<(), Error> {
        if iris == *self.iris() {
            return Ok(());
        }
        inference::update(self)?;
        let graph = self.graph();
        let borrowed = graph.borrowed_iris();
        let quads: Vec<_> = graph.quads(Pattern::ANY).collect();
        let used: IdSet = quads.iter().flat_map(|quad| quad.ids()).collect();
        let moved = |id| match graph.term(id) {
            TermRef::NamedNode(iri) => Some((
                id,
                NamedNode::new_unchecked(format!("{}{}", iris.base(), graph.iris().path_of(iri.as_str())?)),
            )),
            _ => None,
        };
        let moved: Vec<_> = used.iter().filter(|&id| !borrowed.contains(id)).filter_map(moved).collect();
        let terms: FxHashMap<Id, Id> = moved.iter().map(|(id, iri)| (*id, self.intern(iri))).collect();
        self.replace_terms(quads, &terms);

        // The inferences have moved with their premises, so only what goes by the numbers of terms is redone.
        self.discard_changes();
        let former = self.iris().clone();
        self.journal.note_rebase(&former, &terms);
        self.watch.follow(&terms);
        self.set_base(iris);
        let songs: IdSet = self.graph().instances(fg::SONG).collect();
        self.index_files(songs.iter())?;
        lookup::refresh(self, &songs)
    }
}

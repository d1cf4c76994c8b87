//! The graph as RDF files.

use std::io::Write;

use oxigraph::io::{RdfFormat, RdfSerializer};
use oxigraph::model::{GraphNameRef, NamedNodeRef, NamedOrBlankNodeRef, QuadRef, TermRef};

use super::vocab::{PREFIXES, fg};
use super::{Error, Graph};
use crate::store::{Id, IdSet, Pattern, Quad};

/// Which derived graphs go into an export.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parts {
    /// Broader labels, the patterns of each song, and the members of concepts.
    pub inferred: bool,
    /// What the analyses found.
    pub mined: bool,
}

impl Default for Parts {
    fn default() -> Self {
        Self { inferred: true, mined: true }
    }
}

impl<'a> Graph<'a> {
    /// A writer of RDF that abbreviates the usual vocabularies.
    pub fn serializer(format: RdfFormat) -> RdfSerializer {
        let prefixes = PREFIXES.into_iter().filter(|(prefix, _)| *prefix != "dct");
        prefixes.fold(RdfSerializer::from_format(format), |serializer, (prefix, iri)| {
            serializer.clone().with_prefix(prefix, iri).unwrap_or(serializer)
        })
    }

    /// The quads of some parts, by subject. Without the mined graphs, what is inferred from them goes too.
    pub fn exported(&self, parts: Parts) -> impl Iterator<Item = Quad> + use<'a> {
        let mut left_out = IdSet::default();
        if !parts.inferred {
            left_out.insert(self.id(&self.iris().inferred()));
        }
        if !parts.mined {
            left_out.extend(self.instances(fg::ANALYSIS));
            let is_stated_elsewhere = |&thing: &Id| {
                let inferred = self.id(&self.iris().inferred());
                self.quads(Pattern::ANY.subject(thing))
                    .any(|quad| quad.graph != inferred && !left_out.contains(quad.graph))
            };
            let in_analyses = left_out.iter().flat_map(|graph| self.quads(Pattern::ANY.graph(graph)));
            let described: IdSet = in_analyses.map(|quad| quad.subject).collect();
            let mined: Vec<_> = described.iter().filter(|thing| !is_stated_elsewhere(thing)).collect();
            left_out.extend(mined);
        }
        self.quads(Pattern::ANY).filter(move |quad| !quad.ids().into_iter().any(|id| left_out.contains(id)))
    }

    /// Some quads as [`write_rdf`](Self::write_rdf) writes them.
    pub fn rdf_bytes(
        &self,
        quads: Vec<Quad>,
        format: RdfFormat,
        keep_graphs: bool,
    ) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.write_rdf(quads.into_iter(), format, keep_graphs, &mut bytes)?;
        Ok(bytes)
    }

    /// Writes quads, which must be in order of subject. A syntax without graphs gets each triple once.
    pub fn write_rdf(
        &self,
        quads: impl Iterator<Item = Quad>,
        format: RdfFormat,
        keep_graphs: bool,
        out: impl Write,
    ) -> Result<(), Error> {
        let keep_graphs = keep_graphs && format.supports_datasets();
        let mut writer = Self::serializer(format).for_writer(out);
        let mut write = |quad: Quad| {
            let resource = |id| match self.term(id) {
                TermRef::BlankNode(node) => NamedOrBlankNodeRef::from(node),
                _ => NamedNodeRef::new_unchecked(self.text(id)).into(),
            };
            let graph = if keep_graphs { resource(quad.graph).into() } else { GraphNameRef::DefaultGraph };
            let predicate = NamedNodeRef::new_unchecked(self.text(quad.predicate));
            writer.serialize_quad(QuadRef::new(
                resource(quad.subject),
                predicate,
                self.term(quad.object),
                graph,
            ))
        };
        if keep_graphs && format != RdfFormat::NQuads {
            // These syntaxes write a block for each run of one graph.
            let mut quads: Vec<_> = quads.collect();
            quads.sort_by_key(|quad| quad.graph);
            quads.into_iter().try_for_each(write)?;
        } else {
            let mut previous = None;
            let mut is_new =
                |quad: &Quad| previous.replace([quad.subject, quad.predicate, quad.object]) != previous;
            quads.filter(|quad| keep_graphs || is_new(quad)).try_for_each(&mut write)?;
        }
        Ok(writer.finish()?.flush()?)
    }
}

//! RDF files into the graph: thesauri, gazetteers, exports and anything else.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use oxigraph::io::{JsonLdProfileSet, RdfFormat};
use oxigraph::model::{BlankNode, NamedNode};

use super::Doubt;
use super::parse::Document;
use crate::graph::vocab::{fg, prov, rdf, skos};
use crate::graph::{Edit, Error, Graph, Refusal};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};
use crate::{intake, read};

/// The RDF syntax of a file, by its extension or, for `.xml` and `.json`, its first lines.
pub fn rdf_format(path: &Path) -> Option<RdfFormat> {
    let starts_with = |marks: &[&str]| {
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(2048).read_to_end(&mut start)).is_ok();
        is_read && marks.iter().any(|mark| memchr::memmem::find(&start, mark.as_bytes()).is_some())
    };
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "xml" => (starts_with(&[":RDF"]) && !starts_with(&["<score-", "<mei"])).then_some(RdfFormat::RdfXml),
        "json" => starts_with(&["\"@context\"", "\"@id\""])
            .then_some(RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() }),
        "owl" | "rdfs" | "skos" => Some(RdfFormat::RdfXml),
        "txt" => None,
        extension => RdfFormat::from_extension(extension),
    }
}

impl Edit<'_> {
    /// Adds the triples of a document to a graph, in place of what it held if `replace` is set.
    pub(in crate::graph) fn load_graph(
        &mut self,
        input: impl Read + Send,
        format: RdfFormat,
        graph: &NamedNode,
        replace: bool,
    ) -> Result<(), Error> {
        // The blank nodes of a document that is added must not meet those of an earlier one.
        let name = self.iris().path_of(graph.as_str()).unwrap_or(graph.as_str());
        let document = if replace { name.to_owned() } else { BlankNode::default().into_string() };
        let quads = Document::new(self, graph, &document).parse(input, format)?;
        let graph = self.intern(graph);
        if replace {
            self.remove_matching(Pattern::ANY.graph(graph));
        }
        quads.into_iter().for_each(|quad| self.insert(Quad { graph, ..quad }));
        Ok(())
    }

    /// Imports an RDF file, and returns the name of its graph and the number of its statements. A file that fails
    /// changes nothing.
    ///
    /// Triples outside any graph replace those of the last import of that file, or under `name`; quads are added to
    /// their own graphs. With `scheme`, the file's SKOS concepts are of that scheme. An export is [restored](super::restore).
    pub fn import_rdf(
        &mut self,
        path: &Path,
        name: Option<&str>,
        scheme: Option<Kind>,
    ) -> Result<(String, usize), Error> {
        let format = rdf_format(path)
            .ok_or_else(|| read::Error::unsupported("this kind of file as RDF").in_file(path))?;
        let (name, mut quads) = self.parse_source(path, format, name)?;
        let (count, home) = (quads.len(), self.iris().source(&name));
        let [type_property, concept, song, archive, synthetic] =
            [rdf::TYPE, skos::CONCEPT, fg::SONG, fg::ARCHIVE, fg::SYNTHETIC].map(|term| self.intern(term));
        let typed = |quads: &[Quad], class: Id| -> Vec<Quad> {
            quads
                .iter()
                .filter(|quad| (quad.predicate, quad.object) == (type_property, class))
                .copied()
                .collect()
        };
        let concepts = typed(&quads, concept);
        if let Some(kind) = scheme {
            self.ensure_scheme(kind)?;
            let object = self.graph().label_class(kind);
            quads.extend(concepts.iter().map(|&quad| Quad { object, ..quad }));
        }
        let songs: Vec<_> = typed(&quads, song).into_iter().map(|quad| quad.subject).collect();
        if !songs.is_empty() {
            self.graph().admit_songs(quads.iter().any(|quad| quad.predicate == synthetic))?;
        }
        let remembers = self.graph().remembers_restrictions();
        let export = typed(&quads, archive).first().map(|quad| quad.subject);
        if let Some(archive) = export {
            self.receive_export(archive, &home, &mut quads)?;
        }

        let (start, home) = (self.position(), self.iris().source(&name));
        let home = self.intern(&home);
        let links = [self.intern(skos::BROADER), self.intern(skos::NARROWER)];
        let linked: Vec<_> =
            quads.iter().filter(|quad| links.contains(&quad.predicate)).map(|quad| quad.subject).collect();
        let uses_home = quads.iter().any(|quad| quad.graph == home);
        if export.is_some() {
            // It holds each decision beside the value that it gave.
            quads.into_iter().for_each(|quad| self.insert(quad));
        } else {
            for quad in self.graph_before().brought_by(home).collect::<Vec<_>>() {
                self.remove(quad);
            }
            self.state_all_unless_decided(quads);
        }
        if let Some(cycle) = self.graph().cycle(linked) {
            return Err(Refusal::CyclicThesaurus { file: path.to_owned(), cycle }.into());
        }
        if remembers {
            self.withhold_remembered(&songs)?;
        }
        if export.is_none() && !concepts.is_empty() {
            self.hand_over_to_thesauri();
        }
        let (added, removed) = self.changes_since(&start);
        if uses_home && added.len() + removed.len() > 0 {
            self.stamp(home, &serde_json::json!({ "scheme": scheme.map(Kind::name) }));
        }
        self.note_rdf_file(&name, path)?;
        self.journal.mention(home);
        Ok((name, count))
    }

    /// The name of a file's graph, and its quads. That is the file's own name, unless another file has that graph:
    /// then its folder's name goes before it.
    fn parse_source(
        &mut self,
        path: &Path,
        format: RdfFormat,
        chosen: Option<&str>,
    ) -> Result<(String, Vec<Quad>), Error> {
        let resolved = intake::resolved(path);
        let mut parts = resolved.iter().rev().map(|part| part.to_string_lossy());
        let mut name = chosen
            .map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into(), str::to_owned);
        parts.next();
        loop {
            let home = self.iris().source(&name);
            let quads = Document::new(self, &home, &name)
                .parse_file(path, format)
                .map_err(|error| error.in_file(path))?;
            let graph = self.graph();
            let other = graph.rdf_file(&name)?;
            let held: IdSet = graph.brought_by(graph.id(&home)).map(|quad| quad.subject).collect();
            if chosen.is_some() || held.is_empty() || other.as_ref() == Some(&resolved) {
                return Ok((name, quads));
            }
            let is_described_again =
                |quad: &Quad| held.contains(quad.subject) && !graph.term(quad.subject).is_blank_node();
            match (quads.iter().any(is_described_again), other.filter(|other| other.exists()), parts.next()) {
                (true, Some(other), _) => return Err(Error::Unclear(vec![Doubt::RdfFile { name, other }])),
                (false, _, Some(folder)) => name = format!("{folder}/{name}"),
                _ => return Ok((name, quads)),
            }
        }
    }
}

impl Graph<'_> {
    /// The quads in the graph of an RDF file, but for its provenance.
    fn brought_by(&self, home: Id) -> impl Iterator<Item = Quad> {
        let activity = self.value(home, prov::WAS_GENERATED_BY);
        self.quads(Pattern::ANY.graph(home))
            .filter(move |quad| quad.subject != home && Some(quad.subject) != activity)
    }
}

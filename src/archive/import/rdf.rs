//! RDF files into the graph: thesauri, gazetteers, exports and anything else.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use oxigraph::io::{JsonLdProfileSet, RdfFormat};
use oxigraph::model::{BlankNode, NamedNode};

use super::parse::Document;
use crate::archive::vocab::{SchemeTerms, fg, rdf, skos};
use crate::archive::{Edit, Error, Iris};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};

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
    pub fn load_graph(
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

    /// Imports an RDF file, and returns the number of its statements. A file that fails changes nothing.
    ///
    /// Triples outside any graph replace those of the last import under `name`; quads are added to their own
    /// graphs. With `scheme`, the file's SKOS concepts are of that scheme. A new archive that is given
    /// another's export takes over its base.
    pub fn import_rdf(
        &mut self,
        path: &Path,
        format: RdfFormat,
        name: &str,
        scheme: Option<Kind>,
    ) -> Result<usize, Error> {
        let home = self.iris().at(&["source", name]);
        let mut quads =
            Document::new(self, &home, name).parse_file(path, format).map_err(|error| error.in_file(path))?;
        let (count, home, type_property) = (quads.len(), self.intern(&home), self.intern(rdf::TYPE));
        let typed = |quads: &[Quad], class: Id| -> Vec<Quad> {
            quads
                .iter()
                .filter(|quad| (quad.predicate, quad.object) == (type_property, class))
                .copied()
                .collect()
        };
        if let Some(kind) = scheme {
            let object = self.intern(SchemeTerms::from(kind).class);
            quads.extend(
                typed(&quads, self.intern(skos::CONCEPT)).into_iter().map(|quad| Quad { object, ..quad }),
            );
        }
        let synthetic = self.intern(fg::SYNTHETIC);
        if !typed(&quads, self.intern(fg::SONG)).is_empty() {
            self.graph().admit_songs(quads.iter().any(|quad| quad.predicate == synthetic))?;
        }
        if let Some(archive) = typed(&quads, self.intern(fg::ARCHIVE)).first() {
            self.receive_export(archive.subject, &mut quads)?;
        }

        let changes_before = self.changes().iter().count();
        let activity = self.graph().values(home, crate::archive::vocab::prov::WAS_GENERATED_BY).next();
        let held = self.view().quads(Pattern::ANY.graph(home));
        let replaced: Vec<_> =
            held.filter(|quad| quad.subject != home && Some(quad.subject) != activity).collect();
        replaced.into_iter().for_each(|quad| self.remove(quad));
        let links = [self.intern(skos::BROADER), self.intern(skos::NARROWER)];
        let linked: Vec<_> =
            quads.iter().filter(|quad| links.contains(&quad.predicate)).map(|quad| quad.subject).collect();
        let uses_home = quads.iter().any(|quad| quad.graph == home);
        self.state_all_unless_decided(quads);
        if let Some(cycle) = self.graph().cycle(linked) {
            return Err(Error::Refused(format!("{}: {cycle}; nothing was imported", path.display())));
        }
        if uses_home && self.changes().iter().count() > changes_before {
            self.stamp(home, &serde_json::json!({ "scheme": scheme.map(Kind::name) }));
        }
        Ok(count)
    }

    /// Drops from an export what is inferred anew here, lest it outlive its premises.
    fn receive_export(&mut self, archive: Id, quads: &mut Vec<Quad>) -> Result<(), Error> {
        let graph = self.graph();
        let iris = Iris::new(graph.text(archive))?;
        let derived_graphs = [iris.inferred(), iris.ontology()].map(|iri| graph.id(&iri));
        let labels = Kind::ANNOTATED.map(|kind| SchemeTerms::from(kind).implied);
        let derived = labels.into_iter().chain([fg::CONTAINS_PATTERN, fg::SUBSUMES, fg::PATH]);
        let derived: IdSet = derived.map(|property| graph.id(property)).collect();
        let (conjunct, type_property) = (graph.id(fg::CONJUNCT), graph.id(rdf::TYPE));
        let concepts: IdSet =
            quads.iter().filter(|quad| quad.predicate == conjunct).map(|quad| quad.subject).collect();
        let is_membership = |quad: &Quad| quad.predicate == type_property && concepts.contains(quad.object);
        let is_flat = quads.iter().all(|quad| quad.graph == quads[0].graph);
        quads.retain(|quad| {
            !(derived_graphs.contains(&quad.graph)
                || is_flat && (derived.contains(quad.predicate) || is_membership(quad)))
        });
        if graph.instances(fg::SONG).next().is_none() && iris != *self.iris() {
            self.rebase(iris);
        }
        Ok(())
    }
}

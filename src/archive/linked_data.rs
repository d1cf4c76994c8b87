//! The archive as linked data: what it says of one resource and of itself, and its graphs one by one.

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::{BlankNode, Literal, NamedNode};
use serde::{Deserialize, Serialize};

use super::{Archive, Changed, Error, Refusal, Sought};
use crate::graph::vocab::{PREFIXES, fg};
use crate::graph::{Edit, Graph};
use crate::store::{IdSet, Pattern};

/// A graph of the Graph Store Protocol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphName {
    /// For reading, all the graphs merged. What is written to it goes to the curation graph.
    Default,
    /// The one with an IRI.
    Named(String),
    /// None in particular: for reading, every graph under its name, and for writing, a new one.
    Unnamed,
}

/// A graph that was written to.
#[derive(Debug, Clone, Serialize)]
pub struct WrittenGraph {
    /// Its IRI.
    pub iri: String,
    /// Whether it held nothing before.
    pub is_new: bool,
}

impl Archive {
    /// What the archive says of a [resource](Self::resource), with the blank nodes and pattern components that hang
    /// from it.
    pub fn describe(&self, resource: &str, format: RdfFormat) -> Result<Vec<u8>, Error> {
        self.read(|graph| {
            let (mut subjects, mut seen) = (vec![graph.find_resource(resource)?], IdSet::default());
            let (component, mut quads) = (graph.id(fg::COMPONENT), Vec::new());
            while let Some(subject) = subjects.pop() {
                for quad in graph.triples(Pattern::ANY.subject(subject)) {
                    let is_part = quad.predicate == component || graph.term(quad.object).is_blank_node();
                    if is_part && seen.insert(quad.object) {
                        subjects.push(quad.object);
                    }
                    quads.push(quad);
                }
            }
            graph.rdf_bytes(quads, format, false)
        })
    }

    /// The archive as a VoID dataset.
    pub fn describe_dataset(&self, format: RdfFormat) -> Result<Vec<u8>, Error> {
        let text = self.read(|graph| {
            let mut text = format!(
                "<> a void:Dataset ; void:sparqlEndpoint <sparql> ; void:dataDump <store> ; void:uriSpace {} ;
                    void:vocabulary fg:, skos:, dcterms:, prov:, owl: ; void:triples {} .",
                Literal::from(graph.iris().base()),
                graph.count(Pattern::ANY),
            );
            for quad in graph.triples(Pattern::ANY.subject(graph.id(&graph.iris().archive()))) {
                text += &format!("\n<> {} {} .", graph.term(quad.predicate), graph.term(quad.object));
            }
            let usual =
                [fg::SONG, fg::GENRE_CLASS, fg::PLACE_CLASS, fg::PATTERN, fg::CONJUNCTIVE_CONCEPT, fg::RULE];
            let own = graph.own_schemes().into_iter().map(|kind| graph.iri(graph.label_class(kind)));
            for class in usual.into_iter().map(NamedNode::from).chain(own) {
                let entities = graph.instances(class.as_ref()).count();
                text +=
                    &format!("\n<> void:classPartition [ void:class {class} ; void:entities {entities} ] .");
            }
            for collection in graph.instances(fg::COLLECTION) {
                text += &format!("\n<> void:subset {} .", graph.term(collection));
            }
            if let Some(song) = graph.instances(fg::SONG).next() {
                text += &format!("\n<> void:exampleResource {} .", graph.term(song));
            }
            Ok(text)
        })?;
        self.convert_turtle(&text, format)
    }

    /// The SPARQL 1.1 service description of an endpoint that serves the archive.
    pub fn describe_service(&self, allows_updates: bool, format: RdfFormat) -> Result<Vec<u8>, Error> {
        let languages =
            if allows_updates { "sd:SPARQL11Query, sd:SPARQL11Update" } else { "sd:SPARQL11Query" };
        let graphs: String = self.read(|graph| {
            let names =
                graph.graphs().into_iter().map(|name| graph.term(name)).filter(|name| name.is_named_node());
            Ok(names.map(|name| format!("; sd:namedGraph [ a sd:NamedGraph ; sd:name {name} ]")).collect())
        })?;
        let text = format!(
            "@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
             @prefix f: <http://www.w3.org/ns/formats/> .
             <sparql> a sd:Service ; sd:endpoint <sparql> ; sd:supportedLanguage {languages} ;
                sd:feature sd:UnionDefaultGraph ;
                sd:resultFormat f:SPARQL_Results_JSON, f:SPARQL_Results_XML, f:SPARQL_Results_CSV,
                    f:SPARQL_Results_TSV, f:Turtle, f:N-Triples, f:JSON-LD, f:RDF_XML ;
                sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph <> {graphs} ] .
             <> a sd:Graph, void:Dataset ; rdfs:seeAlso <void> ."
        );
        self.convert_turtle(&text, format)
    }

    /// A Turtle document, such as the [ontology](super::ONTOLOGY), in any syntax. It may use the common prefixes, and
    /// IRIs relative to the base.
    pub fn convert_turtle(&self, text: &str, format: RdfFormat) -> Result<Vec<u8>, Error> {
        let prefixes: String =
            PREFIXES.iter().map(|(prefix, iri)| format!("@prefix {prefix}: <{iri}> .\n")).collect();
        let parser = RdfParser::from_format(RdfFormat::Turtle).with_base_iri(self.base()?);
        let mut writer = Graph::serializer(format).for_writer(Vec::new());
        for quad in parser.map_err(std::io::Error::other)?.for_slice(&(prefixes + text)) {
            writer.serialize_quad(&quad.map_err(std::io::Error::other)?)?;
        }
        Ok(writer.finish()?)
    }

    /// The triples of a graph.
    pub fn get_graph(&self, name: &GraphName, format: RdfFormat) -> Result<Vec<u8>, Error> {
        self.read(|graph| {
            let pattern = match name {
                GraphName::Named(iri) => Pattern::ANY.graph(held_graph(graph, iri)?),
                GraphName::Default | GraphName::Unnamed => Pattern::ANY,
            };
            let mut quads: Vec<_> = graph.quads(pattern).collect();
            quads.sort_unstable();
            graph.rdf_bytes(quads, format, *name == GraphName::Unnamed)
        })
    }

    /// Adds a document's triples to a graph, in place of what it held if `replace` is set, with all that follows from
    /// an [update](Self::update).
    pub fn put_graph(
        &self,
        name: &GraphName,
        document: &[u8],
        format: RdfFormat,
        replace: bool,
    ) -> Result<Changed<WrittenGraph>, Error> {
        self.change("graph store", |edit| {
            let iri = match name {
                GraphName::Default => edit.iris().curation(),
                GraphName::Named(iri) => writable(edit, iri)?,
                GraphName::Unnamed => edit.iris().source(BlankNode::default().as_str()),
            };
            let is_new = held_graph(&edit.graph(), iri.as_str()).is_err();
            edit.put_graph(document, format, &iri, replace, &self.signature)?;
            Ok(WrittenGraph { iri: iri.into_string(), is_new })
        })
    }

    /// Empties a graph, likewise.
    pub fn drop_graph(&self, iri: &str) -> Result<Changed<()>, Error> {
        self.change("graph store", |edit| {
            let name = writable(edit, iri)?;
            held_graph(&edit.graph(), iri)?;
            edit.drop_graph(&name, &self.signature)
        })
    }
}

/// A graph that holds something.
fn held_graph(graph: &Graph<'_>, iri: &str) -> Result<crate::store::Id, Error> {
    let id = graph.id(&NamedNode::new_unchecked(iri));
    graph.has(Pattern::ANY.graph(id)).then_some(id).ok_or_else(|| Error::not_found(Sought::Resource, iri))
}

fn writable(edit: &Edit<'_>, iri: &str) -> Result<NamedNode, Error> {
    match NamedNode::new(iri) {
        Ok(name) if name == edit.iris().inferred() || name == edit.iris().ontology() => {
            Err(Refusal::DerivedGraph.into())
        }
        Ok(name) => Ok(name),
        Err(_) => Err(Error::not_found(Sought::Resource, iri)),
    }
}

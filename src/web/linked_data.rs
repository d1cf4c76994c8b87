//! The RDF that addresses answer with: a resource's own triples, the archive's VoID description, the
//! endpoint's service description, and the ontology.

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::Literal;

use super::http::{Outcome, Refusal, Reply};
use crate::archive::Graph;
use crate::archive::vocab::{PREFIXES, fg};
use crate::store::{Id, IdSet, Pattern};

/// What the graph says of a resource, with the blank nodes and pattern components that hang from it.
pub(super) fn resource(graph: &Graph<'_>, resource: Id, media_type: &str) -> Outcome {
    let (mut subjects, mut seen, mut quads) = (vec![resource], IdSet::default(), Vec::new());
    let component = graph.id(fg::COMPONENT);
    while let Some(subject) = subjects.pop() {
        for quad in graph.triples(Pattern::ANY.subject(subject)) {
            let is_part = quad.predicate == component || graph.term(quad.object).is_blank_node();
            subjects.extend(Some(quad.object).filter(|&part| is_part && seen.insert(part)));
            quads.push(quad);
        }
    }
    let mut out = Vec::new();
    graph.write_rdf(quads.into_iter(), format(media_type), false, &mut out)?;
    Ok(Reply::new(media_type, out))
}

/// The archive as a VoID dataset.
pub(super) fn void(graph: &Graph<'_>, media_type: &str) -> Outcome {
    let base = graph.iris().base();
    let mut text = format!(
        "<> a void:Dataset ; void:sparqlEndpoint <sparql> ; void:dataDump <store> ; void:uriSpace {} ;
            void:vocabulary fg:, skos:, dcterms:, prov:, owl: ; void:triples {} .",
        Literal::from(base),
        graph.count(Pattern::ANY),
    );
    for quad in graph.triples(Pattern::ANY.subject(graph.id(&graph.iris().archive()))) {
        text += &format!("\n<> {} {} .", graph.term(quad.predicate), graph.term(quad.object));
    }
    for class in [fg::SONG, fg::GENRE_CLASS, fg::PLACE_CLASS, fg::PATTERN, fg::CONJUNCTIVE_CONCEPT, fg::RULE]
    {
        text += &format!(
            "\n<> void:classPartition [ void:class {class} ; void:entities {} ] .",
            graph.instances(class).count()
        );
    }
    let examples = graph.instances(fg::SONG).take(1).map(|song| ("exampleResource", song));
    for (property, value) in
        graph.instances(fg::COLLECTION).map(|collection| ("subset", collection)).chain(examples)
    {
        text += &format!("\n<> void:{property} {} .", graph.term(value));
    }
    turtle(graph, &text, media_type)
}

/// The endpoint's SPARQL 1.1 service description.
pub(super) fn service(graph: &Graph<'_>, allows_updates: bool, media_type: &str) -> Outcome {
    let languages = if allows_updates { "sd:SPARQL11Query, sd:SPARQL11Update" } else { "sd:SPARQL11Query" };
    let names = graph.graphs().into_iter().map(|name| graph.term(name)).filter(|name| name.is_named_node());
    let graphs: String =
        names.map(|name| format!("; sd:namedGraph [ a sd:NamedGraph ; sd:name {name} ]")).collect();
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
    turtle(graph, &text, media_type)
}

/// A Turtle document in any syntax. It may use the common prefixes, and IRIs relative to the base.
pub(super) fn turtle(graph: &Graph<'_>, text: &str, media_type: &str) -> Outcome {
    let broken = |error: &dyn std::error::Error| {
        Refusal::new(axum::http::StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    };
    let prefixes: String =
        PREFIXES.iter().map(|(prefix, iri)| format!("@prefix {prefix}: <{iri}> .\n")).collect();
    let parser = RdfParser::from_format(RdfFormat::Turtle)
        .with_base_iri(graph.iris().base())
        .map_err(|error| broken(&error))?;
    let mut writer = Graph::serializer(format(media_type)).for_writer(Vec::new());
    for quad in parser.for_slice(&(prefixes + text)) {
        writer.serialize_quad(&quad.map_err(|error| broken(&error))?)?;
    }
    Ok(Reply::new(media_type, writer.finish()?))
}

fn format(media_type: &str) -> RdfFormat {
    RdfFormat::from_media_type(media_type).unwrap_or(RdfFormat::Turtle)
}

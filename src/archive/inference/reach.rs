//! Which subjects a change can affect.

use crate::archive::vocab::{Iri, SchemeTerms, dcterms, fg, rdf, rdfs, skos};
use crate::archive::{Graph, form, recording};
use crate::labels::Kind;
use crate::store::{Changes, Id, IdSet, Pattern};

fn ids(graph: &Graph<'_>, terms: impl IntoIterator<Item = Iri>) -> Vec<Id> {
    terms.into_iter().map(|term| graph.id(term)).collect()
}

/// The subjects whose inferences may differ after the changes.
pub(super) fn affected(graph: &Graph<'_>, changes: &Changes) -> IdSet {
    let properties: IdSet = changes.iter().map(|quad| quad.predicate).collect();
    let touches = |terms: &[Iri]| terms.iter().any(|&term| properties.contains(graph.id(term)));
    if touches(&[rdfs::SUB_CLASS_OF, rdfs::SUB_PROPERTY_OF, rdfs::DOMAIN]) {
        return every_subject(graph).iter().chain(changes.iter().map(|quad| quad.subject)).collect();
    }
    let mut affected: IdSet = changes.iter().map(|quad| quad.subject).collect();
    if touches(&[fg::EXPRESSION, fg::CONJUNCT]) {
        let definitions = graph.pairs(fg::EXPRESSION).map(|(pattern, _)| pattern);
        affected
            .extend(graph.instances(fg::SONG).chain(graph.instances(form::terms::PART)).chain(definitions));
    }

    let (links, names) =
        (ids(graph, [skos::BROADER, skos::NARROWER]), ids(graph, [skos::PREF_LABEL, rdfs::LABEL]));
    let relinked = changes.iter().filter(|quad| links.contains(&quad.predicate));
    let moved: IdSet =
        relinked.map(|quad| if quad.predicate == links[0] { quad.subject } else { quad.object }).collect();
    let renamed = changes.iter().filter(|quad| names.contains(&quad.predicate)).map(|quad| quad.subject);
    affected.extend(graph.descendants(moved.iter().chain(renamed)));
    for kind in Kind::ANNOTATED {
        affected.extend(moved.iter().flat_map(|class| graph.members(kind, class)));
    }
    affected
}

pub(super) fn every_subject(graph: &Graph<'_>) -> IdSet {
    let unstated = graph.pairs(skos::NARROWER).map(|(_, narrower)| narrower);
    let labels = Kind::ANNOTATED.into_iter().flat_map(|kind| graph.pairs(SchemeTerms::from(kind).implied));
    graph
        .quads(Pattern::ANY)
        .map(|quad| quad.subject)
        .chain(unstated)
        .chain(labels.map(|(_, class)| class))
        .collect()
}

/// The properties whose values an analysis reads, besides the titles of songs.
pub(in crate::archive) fn analysed_properties() -> impl Iterator<Item = Iri> {
    let labels =
        Kind::ANNOTATED.into_iter().map(SchemeTerms::from).flat_map(|terms| [terms.annotated, terms.implied]);
    labels.chain([
        fg::MELODY,
        form::terms::CHART,
        form::terms::PROGRESSION,
        form::terms::PART_CLASS,
        recording::terms::CONTOUR,
        fg::LYRICS,
        fg::TONIC,
        fg::COLLECTOR,
        fg::ACCESS,
        fg::RESTRICTED,
        dcterms::SOURCE,
        skos::BROADER,
        skos::NARROWER,
    ])
}

/// Whether the changes reach anything that an analysis reads.
pub(super) fn touches_input(graph: &Graph<'_>, changes: &Changes) -> bool {
    let read: IdSet = ids(graph, analysed_properties()).into_iter().collect();
    let [type_property, song, title] = [rdf::TYPE, fg::SONG, dcterms::TITLE].map(|term| graph.id(term));
    let (inferred, ontology) = (graph.id(&graph.iris().inferred()), graph.id(&graph.iris().ontology()));
    let digests = graph.id(&graph.iris().withheld());
    let analyses: IdSet = graph.instances(fg::ANALYSIS).collect();
    changes
        .iter()
        .filter(|quad| ![inferred, ontology, digests].contains(&quad.graph) && !analyses.contains(quad.graph))
        .any(|quad| {
            read.contains(quad.predicate)
                || (quad.predicate, quad.object) == (type_property, song)
                || quad.predicate == title && graph.is_a(quad.subject, fg::SONG)
        })
}

/// The songs whose melody came, went or changed.
pub(super) fn changed_melodies(graph: &Graph<'_>, changes: &Changes) -> IdSet {
    let melody = graph.id(fg::MELODY);
    changes.iter().filter(|quad| quad.predicate == melody).map(|quad| quad.subject).collect()
}

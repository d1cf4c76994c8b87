//! Which subjects a change can affect.

use crate::graph::Graph;
use crate::graph::vocab::{Iri, dcterms, fg, form, rdf, rdfs, recording, skos};
use crate::store::{Changes, Id, IdSet, Pattern};

fn ids(graph: &Graph<'_>, terms: impl IntoIterator<Item = Iri>) -> Vec<Id> {
    terms.into_iter().map(|term| graph.id(term)).collect()
}

/// The subjects whose inferences may differ after the changes.
pub(super) fn affected(graph: &Graph<'_>, changes: &Changes) -> IdSet {
    let properties: IdSet = changes.iter().map(|quad| quad.predicate).collect();
    let touches = |terms: &[Iri]| terms.iter().any(|&term| properties.contains(graph.id(term)));
    if touches(&[rdfs::SUB_CLASS_OF, rdfs::SUB_PROPERTY_OF, rdfs::DOMAIN, fg::SCHEME_NAME]) {
        return every_subject(graph).iter().chain(changes.iter().map(|quad| quad.subject)).collect();
    }
    let mut affected: IdSet = changes.iter().map(|quad| quad.subject).collect();
    if touches(&[fg::EXPRESSION, fg::CONJUNCT, fg::OF_COLUMN]) {
        let definitions = graph.pairs(fg::EXPRESSION).map(|(pattern, _)| pattern);
        affected.extend(graph.instances(fg::SONG).chain(graph.instances(form::PART)).chain(definitions));
    }

    // A column that is private sorts no song into a class.
    let restricted = graph.id(fg::RESTRICTED);
    let marked = changes.iter().filter(|quad| quad.predicate == restricted).map(|quad| quad.subject);
    let sorting = graph.properties_of_value_classes();
    for column in marked.filter(|column| sorting.contains(column)) {
        affected.extend(graph.links(column).map(|(song, _)| song));
    }

    let (links, names) =
        (ids(graph, [skos::BROADER, skos::NARROWER]), ids(graph, [skos::PREF_LABEL, rdfs::LABEL]));
    let relinked = changes.iter().filter(|quad| links.contains(&quad.predicate));
    let moved: IdSet =
        relinked.map(|quad| if quad.predicate == links[0] { quad.subject } else { quad.object }).collect();
    let renamed = changes.iter().filter(|quad| names.contains(&quad.predicate)).map(|quad| quad.subject);
    affected.extend(graph.descendants(moved.iter().chain(renamed)));
    for kind in graph.schemes() {
        affected.extend(moved.iter().flat_map(|class| graph.members(kind, class)));
    }
    affected
}

pub(super) fn every_subject(graph: &Graph<'_>) -> IdSet {
    let unstated = graph.pairs(skos::NARROWER).map(|(_, narrower)| narrower);
    let labels = graph.implied_properties().into_iter().flat_map(|property| graph.links(property));
    graph
        .quads(Pattern::ANY)
        .map(|quad| quad.subject)
        .chain(unstated)
        .chain(labels.map(|(_, class)| class))
        .collect()
}

impl Graph<'_> {
    /// The properties whose values an analysis reads, besides the titles of songs.
    pub(in crate::graph) fn analysed_properties(&self) -> IdSet {
        const ALWAYS: [Iri; 13] = [
            fg::MELODY,
            form::CHART,
            form::PROGRESSION,
            form::PART_CLASS,
            recording::CONTOUR,
            fg::LYRICS,
            fg::TONIC,
            fg::COLLECTOR,
            fg::ACCESS,
            fg::RESTRICTED,
            dcterms::SOURCE,
            skos::BROADER,
            skos::NARROWER,
        ];
        let labels = self.schemes().into_iter().flat_map(|kind| [self.given(kind), self.implied(kind)]);
        labels.chain(ids(self, ALWAYS)).chain(self.properties_of_value_classes()).collect()
    }
}

/// Whether the changes reach anything that an analysis reads.
pub(super) fn touches_input(graph: &Graph<'_>, changes: &Changes) -> bool {
    let read = graph.analysed_properties();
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

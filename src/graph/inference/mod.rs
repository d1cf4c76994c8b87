//! Keeping the inferred graph current.
//!
//! What follows about a subject depends on its own triples and on a few definitions. So after an edit, the
//! subjects that it could affect are worked out again from scratch, and only the difference is written.
//! A removal then needs no logic of its own.

mod reach;
mod rules;

use super::vocab::fg;
use super::{Edit, Error, Graph, lookup, ontology};
use crate::store::{Changes, Id, IdSet, Pattern, Quad};
use rules::Rules;

/// Subjects are worked out this many at a time, which bounds the memory of a large edit.
const BATCH: usize = 20_000;

/// Brings everything that is derived up to date with the edit so far.
pub(super) fn update(edit: &mut Edit<'_>) -> Result<(), Error> {
    ontology::restore(edit)?;
    let mut changes = edit.take_changes();
    if changes.is_empty() {
        return Ok(());
    }
    if reach::touches_input(&edit.graph(), &changes) {
        edit.note_new_input(&changes);
    }
    let changed_melodies = reach::changed_melodies(&edit.graph(), &changes);
    stamp_fixed_graphs(edit, &changes);
    let mut affected = reach::affected(&edit.graph(), &changes);
    // A label may have been made for a song that was then refused.
    let schemes = edit.graph_before().id(&edit.iris().schemes());
    let mut minted: Vec<_> =
        changes.added.iter().filter(|quad| quad.graph == schemes).map(|quad| quad.subject).collect();
    loop {
        // What is inferred of a label depends on whether any song has it, and it goes when none has.
        let labels = rework(edit, &affected);
        prune(
            edit,
            changes.removed.iter().map(|quad| quad.object).chain(labels.iter()).chain(minted.drain(..)),
        );
        changes = edit.take_changes();
        affected = changes.iter().map(|quad| quad.subject).chain(labels.iter()).collect();
        if affected.is_empty() {
            return lookup::refresh(edit, &changed_melodies);
        }
    }
}

/// The subjects whose inferences are not what they should be.
pub(super) fn check(graph: &Graph<'_>) -> Vec<Id> {
    let (rules, subjects) = (Rules::new(graph), reach::every_subject(graph).iter().collect::<Vec<_>>());
    let differences = subjects.chunks(BATCH).map(|batch| rules.differences(graph, batch));
    let wrong: IdSet =
        differences.flat_map(|differences| differences.subjects().collect::<Vec<_>>()).collect();
    wrong.iter().collect()
}

/// Rewrites the inferences about some subjects, and returns the labels that gained or lost a song.
fn rework(edit: &mut Edit<'_>, subjects: &IdSet) -> IdSet {
    let inferred = edit.iris().inferred();
    let inferred = edit.intern(&inferred);
    for term in rules::conclusion_terms() {
        edit.intern(term);
    }
    let graph = edit.graph();
    let rules = Rules::new(&graph);
    let label_properties = graph.implied_properties();
    let path = graph.id(fg::PATH);
    let mut labels = IdSet::default();
    for batch in subjects.iter().collect::<Vec<_>>().chunks(BATCH) {
        let differences = rules.differences(&edit.graph(), batch);
        for quad in differences.surplus {
            edit.remove(quad);
        }
        for quad in differences.missing {
            edit.insert(quad);
        }
        for (class, text) in differences.missing_paths {
            let text = edit.intern(oxigraph::model::LiteralRef::from(text.as_str()));
            edit.insert(Quad::new(class, path, text, inferred));
        }
        let changes = edit.take_changes();
        labels.extend(
            changes.iter().filter(|quad| label_properties.contains(&quad.predicate)).map(|quad| quad.object),
        );
    }
    labels
}

/// Drops those of some labels that a catalogue once brought and nothing mentions any more.
fn prune(edit: &mut Edit<'_>, candidates: impl Iterator<Item = Id>) {
    let graph = edit.graph();
    let schemes = graph.id(&graph.iris().schemes());
    let mut candidates: Vec<_> = candidates.collect::<IdSet>().iter().collect();
    candidates.retain(|&class| graph.has(Pattern::ANY.subject(class).graph(schemes)));
    let is_unused = |class: &Id| {
        !graph.has_songs(*class) && graph.kind_of(*class).is_some() && !graph.has(Pattern::ANY.object(*class))
    };
    for class in candidates.into_iter().filter(is_unused).collect::<Vec<_>>() {
        edit.remove_matching(Pattern::ANY.subject(class).graph(schemes));
    }
}

/// Records when the graphs that belong to no one import or analysis were last written.
fn stamp_fixed_graphs(edit: &mut Edit<'_>, changes: &Changes) {
    let iris = edit.iris().clone();
    let written: IdSet = changes.iter().map(|quad| quad.graph).collect();
    let [schemes, curation, inferred] =
        [iris.schemes(), iris.curation(), iris.inferred()].map(|iri| edit.intern(&iri));
    for graph in [schemes, curation, inferred]
        .into_iter()
        .filter(|&graph| graph == inferred || written.contains(graph))
    {
        edit.stamp(graph, &serde_json::json!({}));
    }
    edit.describe(curation, &iris.archive()).a(fg::ARCHIVE);
}

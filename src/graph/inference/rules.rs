//! What follows about a subject.
//!
//! - RDFS subclasses, subproperties and domains.
//! - Broader labels, and the scheme and path of each label.
//! - The patterns that a song or a part of one holds, and those that a pattern subsumes.
//! - Membership of the classes of a column's values, and of conjunctive concepts.
//! - Whether a song is restricted.

use oxigraph::model::TermRef;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::graph::state::truth;
use crate::graph::value_classes::ValueClasses;
use crate::graph::vocab::{Iri, fg, form, prov, rdf, rdfs, skos};
use crate::graph::{Graph, privacy};
use crate::music::chord::Progression;
use crate::music::{self, Matcher, Melody};
use crate::store::{Id, IdSet, Pattern, Quad, reachable};

/// A property and its value.
type Fact = (Id, Id);

/// The terms that a conclusion may need although no premise has them.
pub(super) fn conclusion_terms() -> impl Iterator<Item = TermRef<'static>> {
    [skos::BROADER.into(), truth().into()].into_iter()
}

/// The definitions that conclusions depend on.
pub(super) struct Rules {
    superclasses: FxHashMap<Id, Vec<Id>>,
    superproperties: FxHashMap<Id, Vec<Id>>,
    domains: FxHashMap<Id, Vec<Id>>,
    patterns: Vec<Id>,
    matcher: Matcher,
    /// For each pattern, the narrower ones.
    subsumed: FxHashMap<Id, Vec<Id>>,
    /// Each conjunctive concept with its conjuncts, filed under one of them.
    concepts: FxHashMap<Id, Vec<(Id, Vec<Id>)>>,
    /// The classes that a thesaurus links to with `skos:narrower`.
    narrower: IdSet,
    value_classes: ValueClasses,
    ids: Ids,
}

struct Ids {
    inferred: Id,
    type_property: Id,
    song: Id,
    melody: Id,
    progression: Id,
    part_class: Id,
    contains_pattern: Id,
    access: Id,
    path: Id,
    /// The implied property of each scheme, and the class of its labels.
    labels: Vec<Id>,
    label_classes: Vec<Id>,
    /// The properties whose values can be conjuncts.
    traits: Vec<Id>,
    /// The inferred graph's own provenance, which is not inferred.
    provenance: [Id; 2],
}

/// How the inferred graph differs from what it should be.
#[derive(Default)]
pub(super) struct Differences {
    pub(super) surplus: Vec<Quad>,
    pub(super) missing: Vec<Quad>,
    /// Kept apart, since a new path has no id yet.
    pub(super) missing_paths: Vec<(Id, String)>,
}

impl Differences {
    pub(super) fn subjects(&self) -> impl Iterator<Item = Id> {
        let quads = self.surplus.iter().chain(&self.missing);
        quads.map(|quad| quad.subject).chain(self.missing_paths.iter().map(|(class, _)| *class))
    }
}

/// One subject while it is worked out.
struct Case<'a> {
    subject: Id,
    stated: Vec<Fact>,
    /// What the inferred graph holds now.
    held: Vec<Fact>,
    /// What is true of it, stated or not.
    facts: Vec<Fact>,
    melody: Option<&'a str>,
    progression: Option<&'a str>,
}

impl Rules {
    pub(super) fn new(graph: &Graph<'_>) -> Self {
        let direct = |property: Iri| {
            let mut values = FxHashMap::<Id, Vec<Id>>::default();
            graph.pairs(property).for_each(|(subject, value)| values.entry(subject).or_default().push(value));
            values
        };
        let closed = |property: Iri| {
            let direct = direct(property);
            let above = |id| direct.get(&id).into_iter().flatten().copied();
            direct.keys().map(|&id| (id, reachable(above(id), above))).collect()
        };
        let definitions =
            graph.pairs(fg::EXPRESSION).filter_map(|(id, text)| Some((id, graph.text(text).parse().ok()?)));
        let (patterns, definitions): (Vec<Id>, Vec<music::Pattern>) = definitions.unzip();
        let matcher = Matcher::new(definitions.clone());
        let mut subsumed = FxHashMap::<Id, Vec<Id>>::default();
        for (definition, &narrow) in definitions.iter().zip(&patterns) {
            let broader = matcher.held_by(definition).into_iter().map(|index| patterns[index]);
            broader
                .filter(|&broad| broad != narrow)
                .for_each(|broad| subsumed.entry(broad).or_default().push(narrow));
        }
        let mut concepts = FxHashMap::<Id, Vec<_>>::default();
        for (concept, conjuncts) in direct(fg::CONJUNCT) {
            // Patterns are stored after labels, and fewer concepts share a pattern than a label.
            concepts.entry(conjuncts[conjuncts.len() - 1]).or_default().push((concept, conjuncts));
        }
        let ids = Ids::new(graph);
        Self {
            superclasses: closed(rdfs::SUB_CLASS_OF),
            superproperties: closed(rdfs::SUB_PROPERTY_OF),
            domains: direct(rdfs::DOMAIN),
            narrower: graph.pairs(skos::NARROWER).map(|(_, narrower)| narrower).collect(),
            value_classes: ValueClasses::of(graph),
            patterns,
            matcher,
            subsumed,
            concepts,
            ids,
        }
    }

    /// Works out some subjects, and compares the outcome with the inferred graph.
    pub(super) fn differences(&self, graph: &Graph<'_>, subjects: &[Id]) -> Differences {
        let mut ancestors = FxHashMap::default();
        let subjects = subjects.iter().filter(|subject| !self.ids.provenance.contains(subject));
        let mut cases: Vec<_> =
            subjects.map(|&subject| self.open_case(graph, subject, &mut ancestors)).collect();
        cases.par_iter_mut().for_each(|case| self.conclude(case));

        let mut differences = Differences::default();
        let class_types = [&self.ids.label_classes[..], &[graph.id(fg::VALUE_CLASS)]].concat();
        for Case { subject, stated, held, mut facts, .. } in cases {
            if class_types.iter().any(|&class| facts.binary_search(&(self.ids.type_property, class)).is_ok())
            {
                let path = graph.compose_path(subject);
                match graph.id(oxigraph::model::LiteralRef::from(path.as_str())) {
                    Id::ABSENT => differences.missing_paths.push((subject, path)),
                    known => facts.push((self.ids.path, known)),
                }
                facts.sort_unstable();
            }
            let quad = |&(property, value): &Fact| Quad::new(subject, property, value, self.ids.inferred);
            let has = |facts: &[Fact], fact: &Fact| facts.binary_search(fact).is_ok();
            differences
                .surplus
                .extend(held.iter().filter(|fact| !has(&facts, fact) || has(&stated, fact)).map(quad));
            differences
                .missing
                .extend(facts.iter().filter(|fact| !has(&held, fact) && !has(&stated, fact)).map(quad));
        }
        differences
    }

    /// Gathers a subject's triples, with the conclusions that need a look at the graph.
    fn open_case<'a>(
        &self,
        graph: &Graph<'a>,
        subject: Id,
        ancestors: &mut FxHashMap<Id, Vec<Id>>,
    ) -> Case<'a> {
        let (mut stated, mut held) = (Vec::new(), Vec::new());
        for quad in graph.quads(Pattern::ANY.subject(subject)) {
            if quad.graph == self.ids.inferred { &mut held } else { &mut stated }
                .push((quad.predicate, quad.object));
        }
        let mut facts = stated.clone();
        for &(property, value) in &stated {
            facts.extend(
                self.superproperties.get(&property).into_iter().flatten().map(|&broader| (broader, value)),
            );
        }
        for (property, class) in
            facts.iter().copied().filter(|fact| self.ids.labels.contains(&fact.0)).collect::<Vec<_>>()
        {
            let above = ancestors.entry(class).or_insert_with(|| graph.ancestors(class));
            facts.extend(above.iter().map(|&ancestor| (property, ancestor)));
        }
        let values = |wanted: Id| stated.iter().filter(move |fact| fact.0 == wanted).map(|fact| fact.1);
        if values(self.ids.access).any(|access| privacy::restricts(graph.text(access))) {
            facts.push((graph.id(fg::RESTRICTED), graph.id(truth())));
        }
        if !values(self.ids.type_property).any(|class| class == self.ids.song) {
            self.add_facts_of_class(graph, subject, &mut facts);
        } else {
            facts.extend(
                stated.iter().flat_map(|&(property, value)| self.value_classes.facts(graph, property, value)),
            );
        }
        let [melody, progression] = [self.ids.melody, self.ids.progression].map(|property| {
            values(property).next().filter(|_| !self.patterns.is_empty()).map(|text| graph.text(text))
        });
        Case { subject, stated, held, facts, melody, progression }
    }

    fn add_facts_of_class(&self, graph: &Graph<'_>, subject: Id, facts: &mut Vec<Fact>) {
        for (&class, &property) in self.ids.label_classes.iter().zip(&self.ids.labels) {
            if graph.has(Pattern::ANY.predicate(property).object(subject)) {
                facts.push((self.ids.type_property, class));
            }
        }
        if self.narrower.contains(subject) {
            facts.extend(graph.parents(subject).into_iter().map(|parent| (graph.id(skos::BROADER), parent)));
        }
        if let Some(narrower) = self.subsumed.get(&subject) {
            let subsumes = graph.id(fg::SUBSUMES);
            facts.extend(narrower.iter().map(|&pattern| (subsumes, pattern)));
        }
    }

    /// Draws the conclusions that need no look at the graph, and sorts the facts.
    fn conclude(&self, case: &mut Case<'_>) {
        let (facts, type_property) = (&mut case.facts, self.ids.type_property);
        let in_melody = case.melody.map(|text| self.matcher.held_by(&text.parse::<Melody>().ok()));
        let in_chords = case.progression.map(|text| self.matcher.held_by(&text.parse::<Progression>().ok()));
        let held = in_melody.into_iter().chain(in_chords).flatten();
        facts.extend(held.map(|index| (self.ids.contains_pattern, self.patterns[index])));
        // A part of a song is a member only where the concept names its class. The other concepts are of songs.
        let part_class = facts.iter().find(|fact| fact.0 == self.ids.part_class).map(|fact| fact.1);
        let mut traits: Vec<Id> =
            facts.iter().filter(|fact| self.ids.traits.contains(&fact.0)).map(|fact| fact.1).collect();
        traits.sort_unstable();
        let candidates = traits.iter().filter_map(|conjunct| self.concepts.get(conjunct)).flatten();
        let fitting = candidates
            .filter(|(_, conjuncts)| part_class.is_none_or(|class| conjuncts.contains(&class)))
            .filter(|(_, conjuncts)| conjuncts.iter().all(|conjunct| traits.binary_search(conjunct).is_ok()));

        let mut classes: Vec<Id> = fitting.map(|(concept, _)| *concept).collect();
        for same_property in facts.chunk_by(|a, b| a.0 == b.0) {
            classes.extend(self.domains.get(&same_property[0].0).into_iter().flatten());
            classes.extend(same_property.iter().filter(|fact| fact.0 == type_property).map(|fact| fact.1));
        }
        let broader = classes.iter().filter_map(|class| self.superclasses.get(class)).flatten();
        facts.extend(classes.iter().chain(broader).map(|&class| (type_property, class)));
        facts.sort_unstable();
        facts.dedup();
    }
}

impl Ids {
    fn new(graph: &Graph<'_>) -> Self {
        let inferred = graph.id(&graph.iris().inferred());
        let labels = graph.implied_properties();
        let others = [fg::CONTAINS_PATTERN, fg::IN_COLLECTION, fg::IN_VALUE_CLASS, form::PART_CLASS];
        Self {
            inferred,
            type_property: graph.id(rdf::TYPE),
            song: graph.id(fg::SONG),
            melody: graph.id(fg::MELODY),
            progression: graph.id(form::PROGRESSION),
            part_class: graph.id(form::PART_CLASS),
            contains_pattern: graph.id(fg::CONTAINS_PATTERN),
            access: graph.id(fg::ACCESS),
            path: graph.id(fg::PATH),
            label_classes: graph.schemes().into_iter().map(|kind| graph.label_class(kind)).collect(),
            traits: labels.iter().copied().chain(others.map(|term| graph.id(term))).collect(),
            labels,
            provenance: [
                inferred,
                graph.values(inferred, prov::WAS_GENERATED_BY).next().unwrap_or(Id::ABSENT),
            ],
        }
    }
}

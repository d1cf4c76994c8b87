//! From a label as a catalogue spells it to a class: one of a thesaurus, one that is known, or a new one.

use std::cmp::Reverse;

use oxigraph::model::NamedNode;
use rustc_hash::FxHashMap;

use crate::archive::iris::slug;
use crate::archive::vocab::{SchemeTerms, skos};
use crate::archive::{Edit, Error, Graph, Iris};
use crate::labels::{Kind, fold};
use crate::read::catalogue::{Field, Label, Text};
use crate::store::{Id, IdSet};

/// Finds or makes the classes for the labels of one edit.
pub(in crate::archive) struct Resolver {
    /// The thesauri's classes by each of their folded names.
    foreign: FxHashMap<String, Vec<Id>>,
    /// Our own classes by parent and folded name.
    minted: FxHashMap<(Kind, Option<Id>, String), Id>,
    /// Our own classes by IRI, each with the one that now stands for it.
    by_iri: FxHashMap<NamedNode, Id>,
    /// For each class to be, by folded path, how often each spelling of its name occurs.
    spellings: FxHashMap<Vec<String>, FxHashMap<Text, usize>>,
    /// The languages in which each class has its name.
    named: FxHashMap<Id, Vec<Option<String>>>,
    resolved: FxHashMap<Label, Id>,
}

fn folded_path(label: &Label, depth: usize) -> Vec<String> {
    let names = label.levels[..depth].iter().map(|names| fold(&names[0].value));
    [label.kind.name().to_owned()].into_iter().chain(names).collect()
}

impl Resolver {
    pub(in crate::archive) fn new<'l>(graph: &Graph<'_>, labels: impl Iterator<Item = &'l Label>) -> Self {
        let mut uses = FxHashMap::<&Label, usize>::default();
        labels.for_each(|label| *uses.entry(label).or_default() += 1);
        let mut spellings = FxHashMap::<_, FxHashMap<Text, usize>>::default();
        for (label, count) in uses {
            for (depth, names) in (1..).zip(&label.levels) {
                let known = spellings.entry(folded_path(label, depth)).or_default();
                names.iter().for_each(|name| *known.entry(name.clone()).or_default() += count);
            }
        }
        let (foreign, minted, by_iri, named, resolved) = Default::default();
        let mut resolver = Self { foreign, minted, by_iri, spellings, named, resolved };
        let labelled: IdSet = graph.pairs(skos::PREF_LABEL).map(|(class, _)| class).collect();
        // Classes that were merged away come first, so that a standing one of the same name prevails.
        let (standing, merged): (Vec<_>, Vec<_>) =
            labelled.iter().partition(|&class| graph.successor(class) == class);
        merged.into_iter().chain(standing).for_each(|class| resolver.learn(graph, class));
        resolver
    }

    fn learn(&mut self, graph: &Graph<'_>, class: Id) {
        let Some(kind) = graph.kind_of(class).filter(|_| graph.is_minted(class)) else {
            let names = graph.names(class).map(fold).chain([fold(graph.text(class))]);
            return names.for_each(|name| self.foreign.entry(name).or_default().push(class));
        };
        let (successor, parent) =
            (graph.successor(class), graph.parents(class).first().map(|&parent| graph.successor(parent)));
        self.minted.extend(graph.names(class).map(|name| ((kind, parent, fold(name)), successor)));
        self.by_iri.insert(graph.iri(class), successor);
        let languages =
            graph.values(class, skos::PREF_LABEL).map(|name| graph.ranked(name).0.map(str::to_owned));
        self.named.insert(class, languages.collect());
    }

    /// The class of a label, which is made if need be.
    pub(in crate::archive) fn resolve(&mut self, edit: &mut Edit<'_>, label: &Label) -> Result<Id, Error> {
        if let Some(&class) = self.resolved.get(label) {
            return Ok(class);
        }
        let (start, mut parent) = self.deepest_foreign(&edit.graph_before(), label)?;
        let names = |depth| label.levels[..depth].iter().map(|names: &Vec<Text>| names[0].value.as_str());
        let mut iri = edit.iris().class(label.kind, names(start));
        // Levels that are missing are made only below the last one found, since a class that a curator
        // moved no longer needs its old parents.
        let mut missing = Vec::new();
        for (depth, names) in (1..).zip(&label.levels).skip(start) {
            iri = Iris::below(&iri, &slug(&names[0].value));
            let by_name =
                names.iter().find_map(|name| self.minted.get(&(label.kind, parent, fold(&name.value))));
            match by_name.filter(|_| missing.is_empty()).or_else(|| self.by_iri.get(&iri)).copied() {
                Some(class) => {
                    missing.clear();
                    parent = Some(class);
                    iri = Some(edit.graph_before().iri(class))
                        .filter(|iri| self.by_iri.contains_key(iri))
                        .unwrap_or(iri);
                    self.name(edit, class, label, depth);
                }
                None => missing.push((depth, iri.clone())),
            }
        }
        for (depth, iri) in missing {
            parent = Some(self.mint(edit, label, depth, iri, parent));
        }
        let class = parent.ok_or_else(|| Error::not_found(label.kind.name(), ""))?;
        self.resolved.insert(label.clone(), class);
        Ok(class)
    }

    /// The longest start of a label that names a class of a thesaurus, and that class. The label may skip
    /// levels that the thesaurus has.
    fn deepest_foreign(&self, graph: &Graph<'_>, label: &Label) -> Result<(usize, Option<Id>), Error> {
        let is_named = |class: Id, names: &[Text]| self.candidates(names).any(|candidate| candidate == class);
        for depth in (1..=label.levels.len()).rev() {
            let fits = |&class: &Id| {
                let mut ancestors = graph.ancestors(class).into_iter().skip(1);
                let above = label.levels[..depth - 1]
                    .iter()
                    .rev()
                    .all(|names| ancestors.any(|ancestor| is_named(ancestor, names)));
                above && graph.kind_of(class).is_none_or(|kind| kind == label.kind)
            };
            let found: IdSet = self
                .candidates(&label.levels[depth - 1])
                .filter(fits)
                .map(|class| graph.successor(class))
                .collect();
            let found: Vec<_> = found.iter().collect();
            // A province and its capital of one name: the bare name can only be trusted for the province.
            let is_top = |&&class: &&Id| found.iter().all(|&other| graph.ancestors(other).contains(&class));
            match found.iter().find(is_top) {
                Some(&class) => return Ok((depth, Some(class))),
                None if found.is_empty() => {}
                None => {
                    let candidates = found.iter().map(|&class| graph.compose_path(class)).collect();
                    return Err(Error::Ambiguous {
                        kind: label.kind.name(),
                        name: label.to_string(),
                        candidates,
                    });
                }
            }
        }
        Ok((0, None))
    }

    fn candidates(&self, names: &[Text]) -> impl Iterator<Item = Id> {
        names.iter().filter_map(|name| self.foreign.get(&fold(&name.value))).flatten().copied()
    }

    fn mint(
        &mut self,
        edit: &mut Edit<'_>,
        label: &Label,
        depth: usize,
        iri: NamedNode,
        parent: Option<Id>,
    ) -> Id {
        let (terms, schemes) = (SchemeTerms::from(label.kind), edit.iris().schemes());
        let schemes = edit.intern(&schemes);
        let mut description = edit.describe(schemes, &iri);
        description.a(terms.class).add(skos::IN_SCHEME, terms.scheme);
        parent.into_iter().for_each(|parent| _ = description.link(skos::BROADER, parent));
        let class = description.subject;
        self.minted.extend(
            label.levels[depth - 1].iter().map(|name| ((label.kind, parent, fold(&name.value)), class)),
        );
        self.by_iri.insert(iri, class);
        self.named.insert(class, Vec::new());
        self.name(edit, class, label, depth);
        class
    }

    /// Gives one of our classes a name in each language in which it has none: the commonest spelling.
    fn name(&mut self, edit: &mut Edit<'_>, class: Id, label: &Label, depth: usize) {
        let (Some(named), Some(spellings)) =
            (self.named.get_mut(&class), self.spellings.get(&folded_path(label, depth)))
        else {
            return;
        };
        let mut spellings: Vec<_> = spellings.iter().collect();
        // Of spellings that are equally common, `Danza` beats `DANZA`, and `'` beats `’`.
        spellings.sort_unstable_by_key(|&(name, count)| {
            (Reverse(count), name.value == name.value.to_uppercase(), name)
        });
        let schemes = edit.iris().schemes();
        let schemes = edit.intern(&schemes);
        for (name, _) in spellings {
            if !named.contains(&name.language) {
                named.push(name.language.clone());
                edit.describe_id(schemes, class).add(skos::PREF_LABEL, &super::literal(Field::Title, name));
            }
        }
    }
}

//! From a label as a catalogue spells it to a class: one that it meant before, one of a thesaurus, one that is
//! known, or a new one.
//!
//! What a spelling meant is remembered, as a pair of digests. So it goes on meaning that class, or the one that took
//! its place, however curators rename, move and merge.

use std::cmp::Reverse;

use oxigraph::model::NamedNode;
use rustc_hash::FxHashMap;

use super::thesauri::Thesauri;
use crate::graph::iris::slug;
use crate::graph::vocab::skos;
use crate::graph::{Edit, Error, Graph, Iris, Sought};
use crate::intake::Digest;
use crate::labels::Kind;
use crate::read::catalogue::{Field, Label, Text};
use crate::store::{Id, IdSet};
use crate::text::fold;

/// How the names of the blobs begin that keep what each spelling meant.
pub(in crate::graph) const MEANINGS: &str = "label/";

/// Finds or makes the classes for the labels of one edit.
#[derive(Default)]
pub(in crate::graph) struct Resolver {
    thesauri: Thesauri,
    /// Every class by the digest of its IRI.
    by_digest: FxHashMap<String, Id>,
    /// Our own classes by parent and folded name.
    minted: FxHashMap<(Kind, Option<Id>, String), Id>,
    /// Our own classes by IRI, each with the one that now stands for it.
    by_iri: FxHashMap<NamedNode, Id>,
    /// For each class to be, by folded path, how often each spelling of its name occurs.
    spellings: FxHashMap<Vec<String>, FxHashMap<Text, usize>>,
    names: FxHashMap<Id, Names>,
    resolved: FxHashMap<Label, Id>,
}

/// What one of our classes is called.
#[derive(Default)]
struct Names {
    /// The languages in which it has its name.
    languages: Vec<Option<String>>,
    /// All its names, folded.
    folded: Vec<String>,
}

/// The name under which the meaning of a label's first levels is kept.
fn meaning_blob(label: &Label, depth: usize) -> String {
    format!("{MEANINGS}{}", Digest::of(folded_path(label, depth)))
}

/// A digest of a class's IRI that outlasts a change of base.
fn class_digest(graph: &Graph<'_>, class: Id, is_minted: bool) -> String {
    let iri = graph.text(class);
    Digest::of([if is_minted { graph.iris().key(iri) } else { iri }]).to_string()
}

fn folded_path(label: &Label, depth: usize) -> Vec<String> {
    let names = label.levels[..depth].iter().map(|names| fold(&names[0].value));
    [label.kind.name().to_owned()].into_iter().chain(names).collect()
}

impl Resolver {
    pub(in crate::graph) fn new<'l>(graph: &Graph<'_>, labels: impl Iterator<Item = &'l Label>) -> Self {
        let mut uses = FxHashMap::<&Label, usize>::default();
        labels.for_each(|label| *uses.entry(label).or_default() += 1);
        let mut spellings = FxHashMap::<_, FxHashMap<Text, usize>>::default();
        for (label, count) in uses {
            for (depth, names) in (1..).zip(&label.levels) {
                let known = spellings.entry(folded_path(label, depth)).or_default();
                names.iter().for_each(|name| *known.entry(name.clone()).or_default() += count);
            }
        }
        let mut resolver = Self { spellings, ..Self::default() };
        let labelled: IdSet = graph.pairs(skos::PREF_LABEL).map(|(class, _)| class).collect();
        // Classes that were merged away come first, so that a standing one of the same name prevails.
        let (standing, merged): (Vec<_>, Vec<_>) =
            labelled.iter().partition(|&class| graph.successor(class) == class);
        merged.into_iter().chain(standing).for_each(|class| resolver.learn(graph, class));
        resolver
    }

    fn learn(&mut self, graph: &Graph<'_>, class: Id) {
        let kind = graph.kind_of(class).filter(|_| graph.is_minted(class));
        self.by_digest.insert(class_digest(graph, class, kind.is_some()), class);
        let Some(kind) = kind else { return self.thesauri.learn(graph, class) };
        let successor = graph.successor(class);
        let parent = graph.parents(class).first().map(|&parent| graph.successor(parent));
        let folded: Vec<_> = graph.names(class).map(fold).collect();
        self.minted.extend(folded.iter().map(|name| ((kind, parent, name.clone()), successor)));
        self.by_iri.insert(graph.iri(class), successor);
        let languages =
            graph.values(class, skos::PREF_LABEL).map(|name| graph.ranked(name).0.map(str::to_owned));
        self.names.insert(class, Names { languages: languages.collect(), folded });
    }

    /// The class of a label, which is made if need be.
    pub(in crate::graph) fn resolve(&mut self, edit: &mut Edit<'_>, label: &Label) -> Result<Id, Error> {
        if let Some(&class) = self.resolved.get(label) {
            return Ok(class);
        }
        let (start, mut parent) = self.known_start(edit, label)?;
        let typed = |edit: &Edit<'_>, depth| {
            edit.iris().class(
                label.kind,
                label.levels[..depth].iter().map(|names: &Vec<Text>| names[0].value.as_str()),
            )
        };
        let mut iri = self.own_iri(edit, parent).unwrap_or_else(|| typed(edit, start));
        // Levels that are missing are made only below the last one found, since a class that a curator
        // moved no longer needs its old parents.
        let mut missing = Vec::new();
        for (depth, names) in (1..).zip(&label.levels).skip(start) {
            iri = Iris::below(&iri, &slug(&names[0].value));
            let by_name =
                names.iter().find_map(|name| self.minted.get(&(label.kind, parent, fold(&name.value))));
            let by_iri = || self.by_iri.get(&typed(edit, depth)).or_else(|| self.by_iri.get(&iri));
            match by_name.filter(|_| missing.is_empty()).or_else(by_iri).copied() {
                Some(class) => {
                    missing.clear();
                    parent = Some(class);
                    iri = self.own_iri(edit, parent).unwrap_or(iri);
                    self.settle(edit, class, label, depth);
                }
                None => missing.push((depth, iri.clone())),
            }
        }
        for (depth, iri) in missing {
            parent = Some(self.mint(edit, label, depth, iri, parent));
        }
        let class = parent.ok_or_else(|| Error::not_found(Sought::Label(Some(label.kind)), ""))?;
        self.resolved.insert(label.clone(), class);
        Ok(class)
    }

    fn own_iri(&self, edit: &Edit<'_>, class: Option<Id>) -> Option<NamedNode> {
        class.filter(|class| self.names.contains_key(class)).map(|class| edit.graph_before().iri(class))
    }

    /// The longest start of a label that meant a class before or names one of a thesaurus, and that class.
    fn known_start(&mut self, edit: &mut Edit<'_>, label: &Label) -> Result<(usize, Option<Id>), Error> {
        let graph = edit.graph_before();
        let meant: Vec<_> =
            (1..=label.levels.len()).filter_map(|it| Some((it, self.meaning(&graph, label, it)?))).collect();
        let depth = meant.last().map_or(0, |(depth, _)| *depth);
        let deeper = self.thesauri.deepest(&graph, label, depth)?;
        for &(depth, class) in meant.iter().chain(&deeper) {
            self.settle(edit, class, label, depth);
        }
        Ok(deeper.or(meant.last().copied()).map_or((0, None), |(depth, class)| (depth, Some(class))))
    }

    /// The class that a label's first levels meant before, unless a thesaurus has since given the name to another.
    fn meaning(&self, graph: &Graph<'_>, label: &Label, depth: usize) -> Option<Id> {
        let digest = str::from_utf8(graph.blob(&meaning_blob(label, depth))?).ok()?;
        let class = *self.by_digest.get(digest)?;
        let is_outdated = self.thesauri.has_given_away(graph, class, &label.levels[depth - 1]);
        (!is_outdated).then(|| graph.successor(class))
    }

    fn mint(
        &mut self,
        edit: &mut Edit<'_>,
        label: &Label,
        depth: usize,
        iri: NamedNode,
        parent: Option<Id>,
    ) -> Id {
        let class = edit.mint_class(label.kind, &iri, parent).subject;
        let folded: Vec<_> = label.levels[depth - 1].iter().map(|name| fold(&name.value)).collect();
        self.minted.extend(folded.iter().map(|name| ((label.kind, parent, name.clone()), class)));
        self.by_iri.insert(iri, class);
        self.by_digest.insert(class_digest(&edit.graph_before(), class, true), class);
        self.names.insert(class, Names { languages: Vec::new(), folded });
        self.settle(edit, class, label, depth);
        class
    }

    /// Notes that a label's first levels mean a class.
    fn settle(&mut self, edit: &mut Edit<'_>, class: Id, label: &Label, depth: usize) {
        let graph = edit.graph_before();
        if self.meaning(&graph, label, depth) != Some(class) {
            let digest = class_digest(&graph, class, self.names.contains_key(&class));
            edit.set_recorded_blob(&meaning_blob(label, depth), Some(&digest));
        }
        self.name(edit, class, label, depth);
    }

    /// Gives one of our classes a name in each language in which it has none: the commonest spelling.
    fn name(&mut self, edit: &mut Edit<'_>, class: Id, label: &Label, depth: usize) {
        let (Some(Names { languages, folded }), Some(spellings)) =
            (self.names.get_mut(&class), self.spellings.get(&folded_path(label, depth)))
        else {
            return;
        };
        // The names of a label that was merged into this one are not this one's.
        if !label.levels[depth - 1].iter().any(|name| folded.contains(&fold(&name.value))) {
            return;
        }
        let mut spellings: Vec<_> = spellings.iter().collect();
        // Of spellings that are equally common, `Danza` beats `DANZA`, and `'` beats `’`.
        spellings.sort_unstable_by_key(|&(name, count)| {
            (Reverse(count), name.value == name.value.to_uppercase(), name)
        });
        let schemes = edit.iris().schemes();
        let schemes = edit.intern(&schemes);
        for (name, _) in spellings {
            if !languages.contains(&name.language) {
                languages.push(name.language.clone());
                edit.describe_id(schemes, class).add(skos::PREF_LABEL, &super::literal(Field::Title, name));
            }
        }
    }
}

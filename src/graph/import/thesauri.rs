//! The classes of imported thesauri, by their names.

use rustc_hash::FxHashMap;

use crate::graph::{Error, Graph, Sought};
use crate::read::catalogue::{Label, Text};
use crate::store::{Id, IdSet};
use crate::text::fold;

/// How many of the classes that a label could mean are named.
const MOST_NAMED: usize = 9;

#[derive(Default)]
pub(super) struct Thesauri {
    by_name: FxHashMap<String, Vec<Id>>,
    /// The folded names of each class, with its IRI.
    names: FxHashMap<Id, Vec<String>>,
    /// For a name that was looked up, its classes by the names of those above them. Every county has a Newtown.
    within: FxHashMap<String, FxHashMap<String, Vec<Id>>>,
    /// What each ambiguous label could mean.
    ambiguous: FxHashMap<Label, Vec<String>>,
}

fn folded(names: &[Text]) -> Vec<String> {
    names.iter().map(|name| fold(&name.value)).collect()
}

impl Thesauri {
    pub fn learn(&mut self, graph: &Graph<'_>, class: Id) {
        let mut names: Vec<_> = graph.names(class).map(fold).chain([fold(graph.text(class))]).collect();
        names.sort_unstable();
        names.dedup();
        for name in &names {
            self.by_name.entry(name.clone()).or_default().push(class);
        }
        self.names.insert(class, names);
    }

    fn is_named(&self, class: Id, names: &[String]) -> bool {
        self.names.get(&class).is_some_and(|own| names.iter().any(|name| own.contains(name)))
    }

    /// Whether a class of a thesaurus no longer has a name that another has.
    pub fn has_given_away(&self, graph: &Graph<'_>, class: Id, names: &[Text]) -> bool {
        if !self.names.contains_key(&class) || self.is_named(class, &folded(names)) {
            return false;
        }
        let mut bearers =
            folded(names).into_iter().filter_map(|name| self.by_name.get(&name)).flatten().peekable();
        bearers.peek().is_some() && bearers.all(|&other| graph.successor(other) != graph.successor(class))
    }

    /// The longest start of a label that names a class and has more levels than `known`, with that class. The label
    /// may skip levels that the thesaurus has.
    pub fn deepest(
        &mut self,
        graph: &Graph<'_>,
        label: &Label,
        known: usize,
    ) -> Result<Option<(usize, Id)>, Error> {
        let ambiguous = |candidates| Error::Ambiguous {
            sought: Sought::Label(Some(label.kind)),
            name: label.to_string(),
            candidates,
        };
        if let Some(candidates) = self.ambiguous.get(label) {
            return Err(ambiguous(candidates.clone()));
        }
        let levels: Vec<_> = label.levels.iter().map(|names| folded(names)).collect();
        for depth in (known + 1..=levels.len()).rev() {
            let candidates = self.candidates(graph, &levels[..depth]);
            let fits = |&class: &Id| {
                let mut ancestors = graph.ancestors(class).into_iter().skip(1);
                let mut above = levels[..depth - 1].iter().rev();
                above.all(|names| ancestors.any(|ancestor| self.is_named(ancestor, names)))
                    && graph.kind_of(class).is_none_or(|kind| kind == label.kind)
            };
            let found: IdSet =
                candidates.into_iter().filter(fits).map(|class| graph.successor(class)).collect();
            let Some(highest) = found.iter().min_by_key(|&class| graph.ancestors(class).len()) else {
                continue;
            };
            // A province and its capital of one name: the bare name can only be trusted for the province.
            if found.iter().all(|other| graph.ancestors(other).contains(&highest)) {
                return Ok(Some((depth, highest)));
            }
            let paths: Vec<_> =
                found.iter().take(MOST_NAMED).map(|class| graph.compose_path(class)).collect();
            self.ambiguous.insert(label.clone(), paths.clone());
            return Err(ambiguous(paths));
        }
        Ok(None)
    }

    /// The classes with the last of some levels' names, or those of them that are below one of the others.
    fn candidates(&mut self, graph: &Graph<'_>, levels: &[Vec<String>]) -> Vec<Id> {
        let Some((last, above)) = levels.split_last() else { return Vec::new() };
        let mut found = Vec::new();
        for name in last {
            let Some(classes) = self.by_name.get(name) else { continue };
            if above.is_empty() || classes.len() == 1 {
                found.extend(classes);
                continue;
            }
            let within = self.within.entry(name.clone()).or_insert_with(|| {
                let mut within = FxHashMap::<String, Vec<Id>>::default();
                for &class in classes {
                    for name in
                        graph.ancestors(class).iter().skip(1).filter_map(|it| self.names.get(it)).flatten()
                    {
                        within.entry(name.clone()).or_default().push(class);
                    }
                }
                within
            });
            let below =
                |names: &Vec<String>| names.iter().filter_map(|name| within.get(name)).collect::<Vec<_>>();
            let fewest = above
                .iter()
                .map(below)
                .min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
            found.extend(fewest.into_iter().flatten().flatten());
        }
        found
    }
}

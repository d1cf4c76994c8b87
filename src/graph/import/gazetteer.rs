//! A thesaurus that comes after the songs takes over their labels, as if it had come first.

use rustc_hash::FxHashMap;

use super::thesauri::Thesauri;
use crate::graph::vocab::{dcterms, fg, skos};
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::read::catalogue::{Label, Text};
use crate::store::{Id, IdSet, Pattern, Quad};

impl Graph<'_> {
    /// Each of the archive's own labels that a thesaurus has too, with its scheme and the thesaurus's class.
    fn labels_in_thesauri(&self) -> Vec<(Kind, Id, Id)> {
        let mut thesauri = Thesauri::default();
        let named: IdSet = self.pairs(skos::PREF_LABEL).map(|(class, _)| class).collect();
        let (own, foreign): (Vec<_>, Vec<_>) = named.iter().partition(|&class| self.is_minted(class));
        for class in foreign.into_iter().filter(|_| !own.is_empty()) {
            thesauri.learn(self, class);
        }
        let mut counterpart = |class: Id| {
            let kind = self.kind_of(class).filter(|_| self.successor(class) == class)?;
            let levels = self
                .lineage(class)
                .into_iter()
                .map(|level| self.names(level).map(Text::from).collect::<Vec<_>>());
            let label = Label { kind, levels: levels.filter(|names| !names.is_empty()).collect() };
            // One that could be either of two stays the archive's own.
            let (_, found) = thesauri.deepest(self, &label, label.levels.len() - 1).ok()??;
            (!self.ancestors(found).contains(&class)).then_some((kind, class, found))
        };
        own.iter().filter_map(|&class| counterpart(class)).collect()
    }
}

impl Edit<'_> {
    /// Gives the songs of each such label, and the labels below it, to the thesaurus's class.
    pub(super) fn hand_over_to_thesauri(&mut self) {
        let graph = self.graph();
        let found = graph.labels_in_thesauri();
        let terms: FxHashMap<_, _> = found.iter().map(|&(_, own, foreign)| (own, foreign)).collect();
        let links = [skos::BROADER, fg::VALUE, dcterms::IS_REPLACED_BY].map(|link| graph.id(link));
        let mut uses = Vec::new();
        for &(kind, own, _) in &found {
            let linking =
                links.iter().flat_map(|&link| graph.quads(Pattern::ANY.predicate(link).object(own)));
            uses.extend(
                graph
                    .uses_of(kind, own)
                    .into_iter()
                    .chain(linking.filter(|it| !terms.contains_key(&it.subject))),
            );
        }
        let schemes = graph.id(&graph.iris().schemes());
        self.replace_terms(uses, &terms);
        // A finding or a decision may still mention it. Otherwise it goes.
        let replaced_by = self.intern(dcterms::IS_REPLACED_BY);
        for (own, foreign) in terms {
            self.insert(Quad::new(own, replaced_by, foreign, schemes));
        }
    }
}

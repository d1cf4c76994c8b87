//! Merging one label into another.

use rustc_hash::FxHashMap;

use super::Signature;
use crate::graph::vocab::{dcterms, fg, skos};
use crate::graph::{Edit, Error, Graph};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};
use crate::text::fold;

impl Graph<'_> {
    /// The quads by which songs have a label, or had it before a decision.
    pub(in crate::graph) fn uses_of(&self, kind: Kind, class: Id) -> Vec<Quad> {
        let uses = |property| self.quads(Pattern::ANY.predicate(property).object(class));
        let is_about_song =
            |quad: &Quad| self.values(quad.subject, fg::ABOUT).all(|it| self.is_a(it, fg::SONG));
        uses(self.given(kind)).chain(uses(self.id(fg::REPLACED)).filter(is_about_song)).collect()
    }
}

impl Edit<'_> {
    /// Merges one class into another: its songs and the classes below it go there, now and at later imports.
    pub fn merge_classes(&mut self, kind: Kind, class: Id, into: Id, by: &Signature) -> Result<(), Error> {
        let graph = self.graph();
        graph.refuse_cycle(class, into)?;
        let named = |child| graph.values(child, skos::PREF_LABEL).map(move |name| (name, child));
        let others = graph.children(into).into_iter().filter(|&other| other != class).flat_map(named);
        let twins: FxHashMap<_, _> = others.map(|(name, other)| (fold(graph.text(name)), other)).collect();
        let twin = |child| twins.get(&fold(graph.string(child, skos::PREF_LABEL)?)).copied();
        let children: Vec<_> = graph.children(class).into_iter().map(|child| (child, twin(child))).collect();

        let mut moved = IdSet::default();
        for (child, twin) in children {
            let graph = self.graph_before();
            let twin = match twin {
                Some(twin) if twin == child => None,
                None if graph.is_restricted(child) => {
                    let names: Vec<_> = graph.values(child, skos::PREF_LABEL).collect();
                    Some(self.mint_successor(kind, &names, Some(into)))
                }
                twin => twin,
            };
            match twin {
                Some(twin) => self.merge_classes(kind, child, twin, by)?,
                None => _ = moved.insert(child),
            }
        }

        self.apply();
        let [broader, replaced_by] = [skos::BROADER, dcterms::IS_REPLACED_BY].map(|it| self.intern(it));
        for child in moved.iter() {
            let parents = self.graph_before().parents(child).into_iter();
            let parents: Vec<_> = parents.map(|parent| if parent == class { into } else { parent }).collect();
            self.decide(child, broader, &parents, by);
        }
        self.drop_narrower_links(&[class], &moved, by);
        let uses = self.graph_before().uses_of(kind, class);
        self.replace_terms(uses, &FxHashMap::from_iter([(class, into)]));
        self.decide(class, replaced_by, &[into], by);
        Ok(())
    }
}

//! Renaming and moving genres, places and other labels.
//!
//! A label keeps its IRI, but for one that is withheld. Its IRI and old names would give it away if a public song
//! came to have it, so a new label takes its place, and it stays withheld.

use oxigraph::model::{Literal, NamedNode};

use super::Signature;
use crate::graph::vocab::{rdf, skos};
use crate::graph::{Description, Edit, Error, Graph, Refusal};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};
use crate::text::fold;

impl Graph<'_> {
    /// Another class of the scheme with this name, directly under `parent` or at the top.
    fn namesake(&self, kind: Kind, class: Id, name: &str, parent: Option<Id>) -> Option<Id> {
        let is_named = |&other: &Id| {
            self.values(other, skos::PREF_LABEL).any(|label| fold(self.text(label)) == fold(name))
        };
        let siblings = match parent {
            Some(parent) => self.children(parent),
            None => self.classes_in_any_state(kind).filter(|&it| self.parents(it).is_empty()).collect(),
        };
        siblings.into_iter().filter(is_named).find(|&other| other != class && self.successor(other) == other)
    }

    fn refuse_namesake(&self, kind: Kind, class: Id, name: &str, parent: Option<Id>) -> Result<(), Error> {
        self.namesake(kind, class, name, parent)
            .map_or(Ok(()), |other| Err(Refusal::NamesakeLabel(kind, self.name(other).to_owned()).into()))
    }

    pub(super) fn refuse_cycle(&self, class: Id, target: Id) -> Result<(), Error> {
        match self.ancestors(target).contains(&class) {
            true => Err(Refusal::Cycle {
                lower: self.name(target).to_owned(),
                upper: self.name(class).to_owned(),
            }
            .into()),
            false => Ok(()),
        }
    }
}

impl<'s> Edit<'s> {
    /// Gives a class another name: in one language, or in place of the one by which it is shown. The old
    /// name stays as an alternative, by which catalogues still find it.
    pub fn rename_class(
        &mut self,
        kind: Kind,
        class: Id,
        name: &str,
        language: Option<&str>,
        by: &Signature,
    ) -> Result<(), Error> {
        let name = name.trim();
        if name.is_empty() || name.contains(['>', '|']) {
            return Err(Refusal::NameOfSeveralLevels.into());
        }
        let (curation, graph) = (self.curation(), self.graph());
        graph.refuse_namesake(kind, class, name, graph.parents(class).first().copied())?;
        let labels: Vec<_> = graph.values(class, skos::PREF_LABEL).collect();
        let shown = labels.iter().map(|&label| graph.ranked(label).0).min().flatten();
        let new = match language.or(shown) {
            Some(language) => Literal::new_language_tagged_literal(name, language)
                .map_err(|_| Error::from(Refusal::UnknownLanguage(language.to_owned())))?,
            None => Literal::from(name),
        };
        let (old, mut kept): (Vec<_>, Vec<_>) =
            labels.iter().partition(|&&label| graph.ranked(label).0 == new.language());
        let (is_withheld, parent) = (graph.is_restricted(class), graph.parents(class).first().copied());
        let new = self.intern(&new);
        kept.push(new);
        if is_withheld {
            let successor = self.mint_successor(kind, &kept, parent);
            return self.merge_classes(kind, class, successor, by);
        }
        let [property, alternative] = [skos::PREF_LABEL, skos::ALT_LABEL].map(|it| self.intern(it));
        self.remove(Quad::new(class, alternative, new, curation));
        old.into_iter()
            .filter(|&label| label != new)
            .for_each(|label| self.insert(Quad::new(class, alternative, label, curation)));
        self.decide(class, property, &kept, by);
        Ok(())
    }

    /// Puts a class under another, or at the top.
    pub fn move_class(
        &mut self,
        kind: Kind,
        class: Id,
        parent: Option<Id>,
        by: &Signature,
    ) -> Result<(), Error> {
        let graph = self.graph();
        parent.into_iter().try_for_each(|parent| graph.refuse_cycle(class, parent))?;
        graph.refuse_namesake(
            kind,
            class,
            graph.string(class, skos::PREF_LABEL).unwrap_or_default(),
            parent,
        )?;
        if graph.is_restricted(class) {
            let names: Vec<_> = graph.values(class, skos::PREF_LABEL).collect();
            let successor = self.mint_successor(kind, &names, parent);
            return self.merge_classes(kind, class, successor, by);
        }
        let former = graph.parents(class);
        self.drop_narrower_links(&former, &[class].into_iter().collect(), by);
        let broader = self.intern(skos::BROADER);
        self.decide(class, broader, parent.as_slice(), by);
        Ok(())
    }

    /// Takes some classes out of what a thesaurus lists below their former parents.
    pub(super) fn drop_narrower_links(&mut self, parents: &[Id], children: &IdSet, by: &Signature) {
        let narrower = self.intern(skos::NARROWER);
        for &parent in parents {
            let (gone, others): (Vec<_>, Vec<_>) =
                self.graph_before().objects(parent, narrower).partition(|&child| children.contains(child));
            if !gone.is_empty() {
                self.decide(parent, narrower, &others, by);
            }
        }
    }

    /// Makes a label with some names, to take the place of one that is withheld.
    pub(super) fn mint_successor(&mut self, kind: Kind, names: &[Id], parent: Option<Id>) -> Id {
        let graph = self.graph();
        let name = names.iter().map(|&name| graph.ranked(name)).min().unwrap_or_default().1;
        let above = parent.map(|parent| graph.compose_path(parent)).unwrap_or_default();
        let usual =
            graph.iris().class(kind, above.split(" > ").filter(|name| !name.is_empty()).chain([name]));
        let numbered = (2..).map(|number| NamedNode::new_unchecked(format!("{}_{number}", usual.as_str())));
        let is_free = |iri: &NamedNode| !graph.has(Pattern::ANY.subject(graph.id(iri)));
        let iri = [usual.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(usual.clone());
        let mut label = self.mint_class(kind, &iri, parent);
        for &name in names {
            label.link(skos::PREF_LABEL, name);
        }
        label.subject
    }

    /// Makes one of the archive's own labels, as yet without a name.
    pub(in crate::graph) fn mint_class(
        &mut self,
        kind: Kind,
        iri: &NamedNode,
        parent: Option<Id>,
    ) -> Description<'_, 's> {
        let graph = self.graph_before();
        let (class, scheme) = (graph.label_class(kind), graph.scheme_resource(kind));
        let schemes = self.iris().schemes();
        let schemes = self.intern(&schemes);
        let mut label = self.describe(schemes, iri);
        label.link(rdf::TYPE, class);
        if let Some(scheme) = scheme {
            label.link(skos::IN_SCHEME, scheme);
        }
        if let Some(parent) = parent {
            label.link(skos::BROADER, parent);
        }
        label
    }
}

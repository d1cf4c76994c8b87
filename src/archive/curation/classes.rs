//! Renaming, moving and merging genres, places and other labels. A label keeps its IRI throughout.

use oxigraph::model::Literal;

use super::Signature;
use crate::archive::vocab::{SchemeTerms, dcterms, fg, skos};
use crate::archive::{Edit, Error, Graph};
use crate::labels::{Kind, fold};
use crate::store::{Id, Pattern, Quad};

impl Graph<'_> {
    /// Another class of the scheme with this name, directly under `parent` or at the top.
    fn namesake(&self, kind: Kind, class: Id, name: &str, parent: Option<Id>) -> Option<Id> {
        let is_named = |&other: &Id| {
            self.values(other, skos::PREF_LABEL).any(|label| fold(self.text(label)) == fold(name))
        };
        let is_placed = |&other: &Id| {
            parent.map_or_else(
                || self.parents(other).is_empty(),
                |parent| self.parents(other).contains(&parent),
            )
        };
        let others = self.instances(SchemeTerms::from(kind).class).filter(|&other| other != class);
        others.filter(is_named).filter(is_placed).find(|&other| self.successor(other) == other)
    }

    fn refuse_namesake(&self, kind: Kind, class: Id, name: &str, parent: Option<Id>) -> Result<(), Error> {
        self.namesake(kind, class, name, parent).map_or(Ok(()), |other| {
            Err(Error::Refused(format!(
                "there is already a {kind} `{}`; merge the two if they are one",
                self.name(other)
            )))
        })
    }

    fn refuse_cycle(&self, class: Id, target: Id) -> Result<(), Error> {
        match self.ancestors(target).contains(&class) {
            true => Err(Error::Refused(format!(
                "`{}` is `{}` or lies within it, which would make a cycle",
                self.name(target),
                self.name(class)
            ))),
            false => Ok(()),
        }
    }
}

impl Edit<'_> {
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
            return Err(Error::Refused(
                "a name is one level, without > or |; use `labels move` to change the parent".into(),
            ));
        }
        let (curation, graph) = (self.curation(), self.graph());
        graph.refuse_namesake(kind, class, name, graph.parents(class).first().copied())?;
        let labels: Vec<_> = graph.values(class, skos::PREF_LABEL).collect();
        let shown = labels.iter().map(|&label| graph.ranked(label).0).min().flatten();
        let new = match language.or(shown) {
            Some(language) => Literal::new_language_tagged_literal(name, language).map_err(|_| {
                Error::Refused(format!("`{language}` is not a language tag, such as eu or pt-BR"))
            })?,
            None => Literal::from(name),
        };
        let (old, mut kept): (Vec<_>, Vec<_>) =
            labels.iter().partition(|&&label| graph.ranked(label).0 == new.language());
        let (new, property, alternative) =
            (self.intern(&new), self.intern(skos::PREF_LABEL), self.intern(skos::ALT_LABEL));
        self.remove(Quad::new(class, alternative, new, curation));
        old.into_iter()
            .filter(|&label| label != new)
            .for_each(|label| self.insert(Quad::new(class, alternative, label, curation)));
        kept.push(new);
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
        self.set_parents(class, parent.as_slice(), by);
        Ok(())
    }

    fn set_parents(&mut self, class: Id, parents: &[Id], by: &Signature) {
        let (broader, narrower) = (self.intern(skos::BROADER), self.intern(skos::NARROWER));
        for former in self.graph().subjects(narrower, class).collect::<Vec<_>>() {
            let others: Vec<_> =
                self.graph_before().objects(former, narrower).filter(|&other| other != class).collect();
            self.decide(former, narrower, &others, by);
        }
        self.decide(class, broader, parents, by);
    }

    /// Merges one class into another: its songs and the classes below it go there, now and at later imports.
    pub fn merge_classes(&mut self, kind: Kind, class: Id, into: Id, by: &Signature) -> Result<(), Error> {
        let graph = self.graph();
        graph.refuse_cycle(class, into)?;
        let below = graph
            .descendants([class])
            .into_iter()
            .filter(|&child| graph.parents(child).contains(&class) && graph.successor(child) == child);
        for child in below.collect::<Vec<_>>() {
            let graph = self.graph();
            match graph
                .namesake(kind, child, graph.string(child, skos::PREF_LABEL).unwrap_or_default(), Some(into))
                .filter(|&twin| twin != class)
            {
                Some(twin) => self.merge_classes(kind, child, twin, by)?,
                None => {
                    let parents: Vec<_> = graph
                        .parents(child)
                        .into_iter()
                        .map(|parent| if parent == class { into } else { parent })
                        .collect();
                    self.set_parents(child, &parents, by);
                }
            }
        }
        let graph = self.graph();
        let mentions = [SchemeTerms::from(kind).annotated, fg::REPLACED]
            .map(|property| Pattern::ANY.predicate(graph.id(property)).object(class));
        let is_about_song =
            |quad: &Quad| graph.values(quad.subject, fg::ABOUT).all(|subject| graph.is_a(subject, fg::SONG));
        for quad in mentions
            .into_iter()
            .flat_map(|pattern| graph.quads(pattern))
            .filter(is_about_song)
            .collect::<Vec<_>>()
        {
            self.remove(quad);
            self.insert(Quad { object: into, ..quad });
        }
        let replaced_by = self.intern(dcterms::IS_REPLACED_BY);
        self.decide(class, replaced_by, &[into], by);
        Ok(())
    }
}

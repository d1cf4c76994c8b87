//! Restrictions that outlast their songs and columns, as digests from which nothing can be read back.
//!
//! They are triples, so that a private export carries them, and restricted ones, so that nothing else shows them.

use oxigraph::model::NamedNode;

use super::{Restriction, restricts};
use crate::graph::sources::Dossier;
use crate::graph::state::truth;
use crate::graph::vocab::{fg, rdf};
use crate::graph::{Edit, Graph, Iris};
use crate::intake::Digest;
use crate::music::contour::Span;
use crate::store::{Id, Pattern};
use crate::text::fold;

/// Whose word withholds a song, and so whose word can release it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::graph) enum Authority {
    /// A catalogue's, which a later cell can take back.
    Catalogue,
    /// A curator's, which only a curator can.
    Curator,
}

impl Authority {
    /// The stronger first.
    const ALL: [Self; 2] = [Self::Curator, Self::Catalogue];

    fn name(self) -> &'static str {
        match self {
            Self::Catalogue => "catalogue",
            Self::Curator => "curator",
        }
    }
}

impl Iris {
    fn remembrance(&self, digest: Digest, authority: Authority) -> NamedNode {
        self.at(&["withheld", &Digest::of([&digest.to_string(), authority.name()]).to_string()])
    }
}

fn column_digest(header: &str) -> Digest {
    Digest::of(["column", &fold(header)])
}

impl Graph<'_> {
    /// Whose word withholds a restricted song.
    pub(in crate::graph) fn authority_over(&self, song: Id, dossier: &Dossier) -> Authority {
        let curation = self.id(&self.iris().curation());
        let is_decided = self.has(Pattern::ANY.subject(song).predicate(self.id(fg::ACCESS)).graph(curation));
        let is_catalogues = dossier.inherited || dossier.access().any(|word| restricts(&word));
        if is_catalogues && !is_decided { Authority::Catalogue } else { Authority::Curator }
    }

    /// Whether any restriction is remembered.
    pub(in crate::graph) fn remembers_restrictions(&self) -> bool {
        !self.predicates(Some(self.id(&self.iris().withheld()))).is_empty()
    }

    /// The strongest word that withheld something known by any of these signs.
    pub(in crate::graph) fn remembered(&self, signs: &Restriction) -> Option<Authority> {
        Authority::ALL.into_iter().find(|&authority| {
            let is_known =
                |&digest: &Digest| self.is_restricted(self.id(&self.iris().remembrance(digest, authority)));
            let is_cut_from = |(tape, span): (Digest, Span)| {
                self.stretches(tape, authority).any(|it| it.coincides_with(span))
            };
            signs.digests.iter().any(is_known) || signs.stretch.is_some_and(is_cut_from)
        })
    }

    /// The stretches of a tape that belonged to restricted songs which are gone.
    pub(in crate::graph) fn remembered_stretches(&self, tape: Digest) -> impl Iterator<Item = Span> {
        Authority::ALL.into_iter().flat_map(move |authority| self.stretches(tape, authority))
    }

    fn stretches(&self, tape: Digest, authority: Authority) -> impl Iterator<Item = Span> {
        let values = self.values(self.id(&self.iris().remembrance(tape, authority)), rdf::VALUE);
        values.filter_map(|value| stretch(self.text(value)))
    }

    /// Whether a column of this name was private in a collection that is gone.
    pub(in crate::graph) fn remembers_column(&self, header: &str) -> bool {
        self.remembered(&Restriction { digests: vec![column_digest(header)], stretch: None }).is_some()
    }
}

fn stretch(text: &str) -> Option<Span> {
    let (start, end) = text.strip_prefix("t=")?.split_once(',')?;
    Some(Span::new(start.parse().ok()?, end.parse().ok()?))
}

impl Edit<'_> {
    pub(in crate::graph) fn remember(&mut self, restriction: &Restriction, authority: Authority) {
        let iris = self.iris().clone();
        let home = self.intern(&iris.withheld());
        for &digest in &restriction.digests {
            self.describe(home, &iris.remembrance(digest, authority)).add(fg::RESTRICTED, truth());
        }
        if let Some((tape, Span { start, end })) = restriction.stretch {
            self.describe(home, &iris.remembrance(tape, authority))
                .add(fg::RESTRICTED, truth())
                .literal(rdf::VALUE, format!("t={},{}", start.0, end.0));
        }
    }

    pub(in crate::graph) fn remember_column(&mut self, header: &str) {
        self.remember(
            &Restriction { digests: vec![column_digest(header)], stretch: None },
            Authority::Curator,
        );
    }

    /// Drops what is remembered under some signs, since a stored song carries that restriction again.
    pub(in crate::graph) fn forget(&mut self, signs: &Restriction) {
        for authority in Authority::ALL {
            for &digest in &signs.digests {
                let remembrance = self.graph_before().id(&self.iris().remembrance(digest, authority));
                self.watch.consent_to(remembrance);
                self.remove_matching(Pattern::ANY.subject(remembrance));
            }
            let Some((tape, span)) = signs.stretch else { continue };
            let graph = self.graph_before();
            let stretches = Pattern::ANY.subject(graph.id(&graph.iris().remembrance(tape, authority)));
            // What lies outside the song that took a stretch over stays withheld.
            let is_taken_over =
                |text| stretch(text).is_some_and(|old| old.overlap(span).0 > 0.9 * old.length().0);
            for quad in graph
                .quads(stretches)
                .filter(|quad| is_taken_over(graph.text(quad.object)))
                .collect::<Vec<_>>()
            {
                self.remove(quad);
            }
        }
    }
}

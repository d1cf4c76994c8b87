//! What the public may not see: restricted songs, private columns, and whatever would give them away.
//!
//! It is hidden beneath every query, page and export alike, by leaving out each quad that mentions it.

use super::Graph;
use super::graph::truth;
use super::vocab::{SchemeTerms, dcterms, fg, skos};
use crate::labels::{Kind, fold};
use crate::store::{Id, IdSet};

/// Who is looking.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Access {
    /// Anyone.
    #[default]
    Public,
    /// The archive's own staff, who see everything.
    Private,
}

impl Graph<'_> {
    /// Runs `read` on this graph as someone with this access sees it, within an edit too.
    pub fn seen_with<T>(&self, access: Access, read: impl FnOnce(&Graph<'_>) -> T) -> T {
        match access {
            Access::Private => read(self),
            Access::Public => read(&Graph::new(self.hiding(&withheld(self)))),
        }
    }
}

/// Whether a catalogue's `access` value withholds a song. Any word that is not known to open it does.
pub(super) fn restricts(access: &str) -> bool {
    !matches!(fold(access).as_str(), "" | "public" | "open" | "open access" | "free" | "unrestricted")
}

/// The resources and properties that the public may not see.
fn withheld(graph: &Graph<'_>) -> IdSet {
    let restricted: Vec<Id> = graph.having(fg::RESTRICTED, graph.id(truth())).collect();
    let mut hidden: IdSet = restricted.iter().copied().collect();
    if restricted.is_empty() {
        return hidden;
    }
    for kind in Kind::ANNOTATED {
        hide_secret_labels(graph, kind, &restricted, &mut hidden);
    }
    let links = [fg::OF_SONG, fg::ABOUT, fg::PROPERTY, fg::CONJUNCT, fg::CONCEPT, dcterms::IS_REPLACED_BY];
    let links = links.map(|property| graph.id(property));
    let mut waiting: Vec<Id> = hidden.iter().collect();
    while let Some(secret) = waiting.pop() {
        let dependants = links.iter().flat_map(|&link| graph.subjects(link, secret));
        waiting.extend(dependants.filter(|&dependant| hidden.insert(dependant)));
    }
    hidden
}

/// Hides the labels that only restricted songs have or had, such as the name of a sacred place.
fn hide_secret_labels(graph: &Graph<'_>, kind: Kind, restricted: &[Id], hidden: &mut IdSet) {
    let terms = SchemeTerms::from(kind);
    let [implied, about, replaced] =
        [terms.implied, fg::ABOUT, fg::REPLACED].map(|property| graph.id(property));
    let decisions = restricted.iter().flat_map(|&song| graph.subjects(about, song));
    let former = decisions
        .flat_map(|decision| graph.objects(decision, replaced))
        .flat_map(|class| graph.ancestors(class));
    let labels: IdSet =
        restricted.iter().flat_map(|&song| graph.objects(song, implied)).chain(former).collect();
    for label in labels.iter().filter(|&label| graph.states(label, skos::IN_SCHEME, terms.scheme)) {
        if graph.is_minted(label) && graph.subjects(implied, label).all(|song| hidden.contains(song)) {
            hidden.insert(label);
        }
    }
}

//! The labels and collections that only restricted songs have or had, such as the name of a sacred place.
//!
//! Such a name is marked `fg:restricted`, and stays so when its songs are gone. Only a public song releases it.

use rustc_hash::FxHashMap;

use crate::graph::state::truth;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};

impl Graph<'_> {
    /// Whether any song has a label, in any scheme.
    pub(in crate::graph) fn has_songs(&self, label: Id) -> bool {
        let has_members = |kind| self.members(kind, label).next().is_some();
        Kind::SHIPPED.into_iter().any(has_members) || self.own_schemes().into_iter().any(has_members)
    }

    /// Whether a public song has a label or is in a collection, or was among the last that did.
    pub(super) fn has_public_song(&self, name: Id, restricted: &IdSet) -> bool {
        let Some(kind) = self.kind_of(name) else { return false };
        let mut members = self.members(kind, name).peekable();
        if members.peek().is_some() {
            members.any(|song| !restricted.contains(song))
        } else {
            self.values(name, fg::FORMER_SONG).any(|song| !restricted.contains(song))
        }
    }

    /// The collections of some songs, and the archive's own labels that they have or had.
    pub(in crate::graph) fn names_of(&self, songs: &IdSet) -> IdSet {
        let implied = self.implied_properties();
        let [about, replaced, former, in_collection] =
            [fg::ABOUT, fg::REPLACED, fg::FORMER_SONG, fg::IN_COLLECTION].map(|property| self.id(property));
        let (mut labels, mut collections) = (IdSet::default(), IdSet::default());
        for song in songs.iter() {
            labels.extend(implied.iter().flat_map(|&property| self.objects(song, property)));
            labels.extend(self.subjects(former, song));
            let set_aside = self.subjects(about, song).flat_map(|decision| self.objects(decision, replaced));
            labels.extend(set_aside.flat_map(|label| self.ancestors(label)));
            collections.extend(self.objects(song, in_collection));
        }
        labels.iter().filter(|&label| self.is_minted(label)).chain(collections.iter()).collect()
    }
}

impl Edit<'_> {
    /// Marks the names that no public song has, and releases those that one has now.
    ///
    /// `departures` are the songs that lost a label in this edit, and `withdrawn` the collections and schemes whose
    /// column became private in it.
    pub(super) fn mark_secret_names(&mut self, departures: &[(Id, Id)], withdrawn: &[(Id, Kind)]) {
        self.note_former_songs(departures);
        let unlinked = self.forget_former_songs(withdrawn);
        let graph = self.graph();
        let restricted: IdSet = graph.restricted_songs().collect();
        let others = graph.restricted().filter(|&thing| !restricted.contains(thing));
        let marked: IdSet =
            others.filter(|&thing| graph.is_minted(thing) || graph.is_a(thing, fg::COLLECTION)).collect();
        let mut candidates = graph.names_of(&restricted);
        candidates.extend(marked.iter().chain(unlinked));
        let is_wrong = |&name: &Id| graph.has_public_song(name, &restricted) == marked.contains(name);
        for name in candidates.iter().filter(is_wrong).collect::<Vec<_>>() {
            if marked.contains(name) { self.clear(name, fg::RESTRICTED) } else { self.mark(name) }
        }
    }

    /// Withholds a label, or something that has a graph of its own.
    pub(super) fn mark(&mut self, thing: Id) {
        let graph = self.graph_before();
        let home = if graph.is_minted(thing) { graph.id(&graph.iris().schemes()) } else { thing };
        self.describe_id(home, thing).add(fg::RESTRICTED, truth());
    }

    /// A label that outlasts its songs, as when it is merged away, keeps the last of them. They may be restricted
    /// only later.
    fn note_former_songs(&mut self, departures: &[(Id, Id)]) {
        let graph = self.graph();
        let (schemes, mut is_bereft) = (graph.id(&graph.iris().schemes()), FxHashMap::default());
        let mut bereft = |label| {
            *is_bereft.entry(label).or_insert_with(|| {
                graph.is_minted(label)
                    && !graph.has_songs(label)
                    && graph.value(label, fg::FORMER_SONG).is_none()
            })
        };
        let links: Vec<_> =
            departures.iter().filter(|&&(song, label)| bereft(label) && graph.is_a(song, fg::SONG)).collect();
        let linked: IdSet = graph.pairs(fg::FORMER_SONG).map(|(label, _)| label).collect();
        for label in linked.iter().filter(|&label| graph.has_songs(label)).collect::<Vec<_>>() {
            self.clear(label, fg::FORMER_SONG);
        }
        for &(song, label) in links {
            self.describe_id(schemes, label).link(fg::FORMER_SONG, song);
        }
    }

    /// Unlinks songs from the labels that they had in a column which is now private, and returns those labels.
    fn forget_former_songs(&mut self, withdrawn: &[(Id, Kind)]) -> Vec<Id> {
        if withdrawn.is_empty() {
            return Vec::new();
        }
        let graph = self.graph();
        let is_withdrawn = |link: &Quad| {
            let column = graph.value(link.object, fg::IN_COLLECTION).zip(graph.kind_of(link.subject));
            column.is_some_and(|column| withdrawn.contains(&column))
        };
        let links: Vec<_> =
            graph.quads(Pattern::ANY.predicate(graph.id(fg::FORMER_SONG))).filter(is_withdrawn).collect();
        for &link in &links {
            self.remove(link);
        }
        links.into_iter().map(|link| link.subject).collect()
    }
}

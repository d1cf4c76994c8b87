//! Taking what is erased out of the history, which can then take back all the rest.

use oxigraph::model::NamedNode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::journal::Erasure;
use super::reversal::{Reversal, Written};
use super::{State, Step, reversal_blob};
use crate::graph::import::MEANINGS;
use crate::graph::sources::{Origin, blobs_of_collection, dossier_blob, origin_in};
use crate::graph::state::to_json;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph, Iris};
use crate::store::{IdSet, Pattern, Quad};

/// The song that a key is of, or is a part of.
fn song_of(key: &str) -> Option<&str> {
    let (collection, rest) = key.strip_prefix("song/")?.split_once('/')?;
    let id = rest.find(['/', '#']).unwrap_or(rest.len());
    Some(&key[.."song/".len() + collection.len() + 1 + id])
}

fn is_label(key: &str) -> bool {
    key.split_once('/').is_some_and(|(start, _)| Iris::is_start_of_labels(start))
}

impl Iris {
    /// The key of a term as a step writes it.
    fn key_of<'t>(&self, term: &'t str) -> &'t str {
        term.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).map_or(term, |iri| self.key(iri))
    }
}

impl Graph<'_> {
    fn has_key(&self, key: &str) -> bool {
        let iri = NamedNode::new_unchecked(format!("{}{key}", self.iris().base()));
        self.has(Pattern::ANY.subject(self.id(&iri)))
    }
}

impl Reversal {
    /// Whether nothing is left of it but what it noted of the labels of erased songs.
    fn is_only_about_labels(&self) -> Result<bool, Error> {
        let schemes = Iris::new(&self.base)?.schemes().to_string();
        Ok(self.made.is_empty()
            && self.renamings.is_empty()
            && self.former_base.is_none()
            && self.added.iter().chain(&self.removed).all(|[.., home]| *home == schemes)
            && self.blobs.keys().all(|name| name.starts_with(MEANINGS)))
    }

    /// Each song that the step took away, with its collection.
    fn departed(&self) -> impl Iterator<Item = (&str, &str)> {
        let in_collection = fg::IN_COLLECTION.to_string();
        let members = self.removed.iter().filter(move |[_, predicate, ..]| *predicate == in_collection);
        members.map(|[song, _, collection, _]| (song.as_str(), collection.as_str()))
    }
}

impl Erasure {
    pub(in crate::graph) fn add_origin(&mut self, origin: &Origin) {
        self.origins.extend([origin.content].into_iter().chain(origin.address()));
    }

    fn covers(&self, key: &str) -> bool {
        let is_of_collection = || {
            let mut segments = key.split('/');
            matches!(segments.next(), Some("song" | "collection" | "column" | "source"))
                && segments.next().is_some_and(|name| self.collections.contains(&Iris::last_segment(name)))
        };
        self.keys.contains(song_of(key).unwrap_or(key)) || !self.collections.is_empty() && is_of_collection()
    }

    /// Takes what is erased out of one step. Its songs then go by the ids that they had before that step.
    fn scrub(&mut self, reversal: &mut Reversal, graph: &Graph<'_>) -> Result<(), Error> {
        let iris = Iris::new(&reversal.base)?;
        self.add_earlier_selves(reversal, &iris);
        self.add_belongings(reversal, &iris, graph);

        let schemes = iris.schemes().to_string();
        let is_erased = |term: &String| self.covers(iris.key_of(term));
        let is_its_label = |term: &String| self.labels.contains(iris.key_of(term));
        let stays = |[subject, _, object, home]: &Written| {
            let names_song = song_of(iris.key_of(object)).is_some() && is_erased(object);
            !(is_erased(subject)
                || is_erased(home)
                || names_song
                || is_its_label(subject) && *home != schemes)
        };
        reversal.made.retain(|term| !is_erased(term) && !is_its_label(term));
        reversal.added.retain(stays);
        reversal.removed.retain(stays);
        drop_unneeded(reversal, &iris, graph);

        let songs = self.keys.iter().filter(|key| song_of(key).is_some());
        let dossiers: FxHashSet<_> = songs.map(|key| dossier_blob(key)).collect();
        let prefixes: Vec<_> =
            self.collections.iter().flat_map(|name| blobs_of_collection(&iris, name)).collect();
        reversal
            .blobs
            .retain(|name, _| !dossiers.contains(name) && !prefixes.iter().any(|it| name.starts_with(it)));
        self.follow_renamings(reversal, &iris);
        Ok(())
    }

    /// Adds the songs that a step took away and that came back as erased ones.
    fn add_earlier_selves(&mut self, reversal: &Reversal, iris: &Iris) {
        for key in reversal.departed().map(|(song, _)| iris.key_of(song)) {
            let dossier = reversal.blobs.get(&dossier_blob(key)).and_then(Option::as_deref);
            let Some(origin) = dossier.and_then(origin_in) else { continue };
            if [origin.content].into_iter().chain(origin.address()).any(|it| self.origins.contains(&it)) {
                self.keys.insert(key.to_owned());
                self.add_origin(&origin);
            }
        }
    }

    /// Adds the labels and decisions of erased songs that the store no longer has, but a step does.
    fn add_belongings(&mut self, reversal: &Reversal, iris: &Iris, graph: &Graph<'_>) {
        let quads = || {
            reversal
                .removed
                .iter()
                .map(|[subject, predicate, object, _]| (iris.key_of(subject), predicate, iris.key_of(object)))
        };
        for (subject, _, object) in quads() {
            let (label, song) = if is_label(subject) { (subject, object) } else { (object, subject) };
            if is_label(label) && self.covers(song) && !graph.has_key(label) {
                self.labels.insert(label.to_owned());
            }
        }
        let links = [fg::ABOUT, fg::OF_SONG, fg::LABEL].map(|link| link.to_string());
        for (subject, _, object) in quads().filter(|(_, predicate, _)| links.contains(predicate)) {
            let is_about_erased = self.covers(object) || self.labels.contains(object);
            if is_about_erased && !graph.has_key(subject) && !subject.starts_with("recording/") {
                self.keys.insert(subject.to_owned());
            }
        }
    }

    fn follow_renamings(&mut self, reversal: &mut Reversal, iris: &Iris) {
        let key = |collection: &str, id: &str| iris.key(iris.song(collection, id).as_str()).to_owned();
        let erased: Vec<_> =
            reversal.renamings.extract_if(.., |it| self.covers(&key(&it.collection, &it.new))).collect();
        for renaming in &erased {
            self.keys.remove(&key(&renaming.collection, &renaming.new));
        }
        for renaming in &reversal.renamings {
            self.keys.remove(&key(&renaming.collection, &renaming.old));
        }
        self.keys.extend(erased.iter().map(|it| key(&it.collection, &it.old)));
    }
}

/// Drops what a step says of labels and tapes that are gone from the store, unless the rest of it mentions them.
fn drop_unneeded(reversal: &mut Reversal, iris: &Iris, graph: &Graph<'_>) {
    let schemes = iris.schemes().to_string();
    let is_shared = |[subject, _, _, home]: &Written| {
        let subject = iris.key_of(subject);
        (*home == schemes || subject.starts_with("recording/")) && !graph.has_key(subject)
    };
    let (mut mentions, mut waiting) = (FxHashMap::<&str, Vec<&str>>::default(), Vec::new());
    for quad @ [subject, _, object, _] in &reversal.removed {
        if is_shared(quad) {
            mentions.entry(subject).or_default().push(object);
        } else {
            waiting.extend([subject.as_str(), object]);
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(term) = waiting.pop() {
        if let Some(more) = mentions.remove(term) {
            needed.insert(term.to_owned());
            waiting.extend(more);
        }
    }
    let stays = |quad: &Written| !is_shared(quad) || needed.contains(&quad[0]);
    reversal.added.retain(stays);
    reversal.removed.retain(stays);
}

impl Edit<'_> {
    /// Erases a song that was pruned or deleted, and so is only in the history. Tells whether there was one.
    pub(in crate::graph) fn remove_past_song(&mut self, name: &str) -> Result<bool, Error> {
        let (graph, mut found) = (self.graph(), FxHashSet::default());
        for step in graph.steps()? {
            let Some(reversal) = graph.recalled::<Reversal>(&reversal_blob(step.number))? else { continue };
            let iris = Iris::new(&reversal.base)?;
            for (song, collection) in reversal.departed() {
                let [id, collection] = [song, collection].map(|term| Iris::last_segment(iris.key_of(term)));
                let full_name = format!("{collection}/{id}");
                if id == name || full_name == name {
                    found.insert((iris.key_of(song).to_owned(), full_name));
                }
            }
        }
        let (keys, mut candidates): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        if keys.len() > 1 {
            candidates.sort_unstable();
            return Err(Error::Ambiguous {
                sought: crate::graph::Sought::Song,
                name: name.to_owned(),
                candidates,
            });
        }
        self.journal.erase_what_goes().keys.extend(keys);
        Ok(!candidates.is_empty())
    }

    /// Takes out of every step what `erasure` names, and whatever has no quad left after these were removed.
    pub(super) fn erase_from_history(&mut self, mut erasure: Erasure, removed: &[Quad]) -> Result<(), Error> {
        let graph = self.graph();
        let subjects: IdSet = removed.iter().map(|quad| quad.subject).collect();
        for thing in subjects.iter().filter(|&thing| !graph.has(Pattern::ANY.subject(thing))) {
            let key = graph.iris().key_of(&graph.term(thing).to_string()).to_owned();
            if is_label(&key) { &mut erasure.labels } else { &mut erasure.keys }.insert(key);
        }
        for mut step in graph.steps()?.into_iter().rev() {
            let graph = self.graph_before();
            step.about.retain(|key| !erasure.covers(key) && (!is_label(key) || graph.has_key(key)));
            if step.state == State::Standing {
                step = self.scrub_step(step, &mut erasure)?;
            }
            self.put_step(&step)?;
        }
        Ok(())
    }

    fn scrub_step(&mut self, step: Step, erasure: &mut Erasure) -> Result<Step, Error> {
        let (graph, name) = (self.graph(), reversal_blob(step.number));
        let Some(mut reversal) = graph.recalled::<Reversal>(&name)? else { return Ok(step) };
        erasure.scrub(&mut reversal, &graph)?;
        self.set_blob(&name, Some(to_json(&reversal)?.as_bytes()));
        Ok(if reversal.is_only_about_labels()? { Step { state: State::Final, ..step } } else { step })
    }
}

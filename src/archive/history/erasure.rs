//! Taking what is erased out of the history, which can then take back all the rest.

use oxigraph::model::NamedNode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reversal::{Reversal, Written};
use super::{State, Step, reversal_blob};
use crate::archive::graph::to_json;
use crate::archive::sources::{blobs_of_collection, dossier_blob};
use crate::archive::vocab::fg;
use crate::archive::{Edit, Error, Graph, Iris};
use crate::store::{IdSet, Pattern, Quad};

/// What is to be erased.
#[derive(Default)]
pub(in crate::archive) struct Erasure {
    /// Songs and other things, by their IRIs without the base.
    keys: FxHashSet<String>,
    /// Collections and RDF files, by name.
    pub(super) collections: Vec<String>,
}

/// A term of a step without its brackets and base.
fn key_of<'t>(term: &'t str, iris: &Iris) -> &'t str {
    term.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).map_or(term, |iri| iris.key(iri))
}

/// The song that a key is of, or is a part of.
fn song_of(key: &str) -> Option<&str> {
    let (collection, rest) = key.strip_prefix("song/")?.split_once('/')?;
    let id = rest.find(['/', '#']).unwrap_or(rest.len());
    Some(&key[.."song/".len() + collection.len() + 1 + id])
}

impl Erasure {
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
        let is_stored = |key: &str| {
            let iri = NamedNode::new_unchecked(format!("{}{key}", graph.iris().base()));
            graph.has(Pattern::ANY.subject(graph.id(&iri)))
        };
        let links = [fg::ABOUT, fg::OF_SONG, fg::LABEL].map(|link| link.to_string());
        for [subject, _, object, _] in
            reversal.removed.iter().filter(|[_, predicate, ..]| links.contains(predicate))
        {
            let subject = key_of(subject, &iris);
            if self.covers(key_of(object, &iris)) && !is_stored(subject) && !subject.starts_with("recording/")
            {
                self.keys.insert(subject.to_owned());
            }
        }

        let is_erased = |term: &String| self.covers(key_of(term, &iris));
        let names_song = |term: &String| song_of(key_of(term, &iris)).is_some();
        let stays = |[subject, _, object, home]: &Written| {
            !(is_erased(subject) || is_erased(home) || names_song(object) && is_erased(object))
        };
        reversal.made.retain(|term| !is_erased(term));
        reversal.added.retain(stays);
        reversal.removed.retain(stays);
        drop_unneeded(reversal, &iris, is_stored);

        let dossiers: FxHashSet<_> =
            self.keys.iter().filter(|key| song_of(key).is_some()).map(|key| dossier_blob(key)).collect();
        let prefixes: Vec<_> =
            self.collections.iter().flat_map(|name| blobs_of_collection(&iris, name)).collect();
        reversal
            .blobs
            .retain(|name, _| !dossiers.contains(name) && !prefixes.iter().any(|it| name.starts_with(it)));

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
        Ok(())
    }
}

/// Drops what a step says of labels and tapes that are gone from the store, unless the rest of it mentions them.
fn drop_unneeded(reversal: &mut Reversal, iris: &Iris, is_stored: impl Fn(&str) -> bool) {
    let schemes = iris.schemes().to_string();
    let is_shared = |[subject, _, _, home]: &Written| {
        let subject = key_of(subject, iris);
        (*home == schemes || subject.starts_with("recording/")) && !is_stored(subject)
    };
    let (mut mentions, mut waiting) = (FxHashMap::<&str, Vec<&str>>::default(), Vec::new());
    for quad @ [subject, _, object, _] in &reversal.removed {
        if is_shared(quad) {
            mentions.entry(subject).or_default().push(object)
        } else {
            waiting.extend([subject.as_str(), object])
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
    pub(in crate::archive) fn remove_past_song(&mut self, name: &str) -> Result<bool, Error> {
        let (graph, mut found) = (self.graph(), Vec::new());
        for step in graph.steps()? {
            let Some(reversal) = graph.recalled::<Reversal>(&reversal_blob(step.number))? else { continue };
            let iris = Iris::new(&reversal.base)?;
            let members = reversal
                .removed
                .iter()
                .filter(|[_, predicate, ..]| *predicate == fg::IN_COLLECTION.to_string());
            for [song, _, home, _] in members {
                let [song, home] = [song, home].map(|term| key_of(term, &iris));
                let [id, collection] = [song, home].map(Iris::last_segment);
                if id == name || format!("{collection}/{id}") == name {
                    found.push(song.to_owned());
                }
            }
        }
        let is_found = !found.is_empty();
        self.journal.erase_what_goes().keys.extend(found);
        Ok(is_found)
    }

    /// Takes out of every step what `erasure` names, and whatever has no quad left after these were removed.
    pub(super) fn erase_from_history(&mut self, mut erasure: Erasure, removed: &[Quad]) -> Result<(), Error> {
        let graph = self.graph();
        // Another song of the history may need a label, so each step sees to its own.
        let schemes = graph.id(&graph.iris().schemes());
        let subjects: IdSet =
            removed.iter().filter(|quad| quad.graph != schemes).map(|quad| quad.subject).collect();
        let gone = subjects.iter().filter(|&thing| !graph.has(Pattern::ANY.subject(thing)));
        erasure
            .keys
            .extend(gone.map(|thing| key_of(&graph.term(thing).to_string(), graph.iris()).to_owned()));
        let labels = removed.iter().filter(|quad| quad.graph == schemes && !graph.is_minted(quad.subject));
        let labels: FxHashSet<_> =
            labels.map(|quad| graph.iris().key(graph.text(quad.subject)).to_owned()).collect();

        for mut step in graph.steps()?.into_iter().rev() {
            step.about.retain(|key| !erasure.covers(key) && !labels.contains(key));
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
        Ok(if reversal.is_empty() { Step { state: State::Final, ..step } } else { step })
    }
}

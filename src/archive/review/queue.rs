//! The queue: one song at a time, with all that a curator needs to judge its suggestions.

use serde::Serialize;

use super::Suggestion;
use crate::archive::browse::{Link, Song, Trail};
use crate::archive::{Archive, Changed, Error, Refusal, Sought, Topic, Verdict};
use crate::graph::vocab::fg;
use crate::graph::{Graph, suggestion as stored};
use crate::store::Id;

/// Where a curator is in the queue. Songs and suggestions are given as [resources](Archive::resource).
#[derive(Debug, Clone, Copy, Default)]
pub struct QueuePlace<'a> {
    /// The topic; by default, the first that has suggestions.
    pub topic: Option<&'a str>,
    /// The song to go on from.
    pub song: Option<&'a str>,
    /// The suggestion that was decided last.
    pub last: Option<&'a str>,
}

/// The queue as it stands at one place.
#[derive(Debug, Clone, Serialize)]
pub struct Queue {
    /// The topics on which suggestions were made.
    pub topics: Vec<Topic>,
    /// The one that is under review.
    pub topic: Option<Topic>,
    /// The suggestion that was decided last, and how, if that still stands.
    pub last: Option<(Offer, Verdict)>,
    /// The first song from that place on whose suggestions wait.
    pub case: Option<Case>,
}

/// A song whose suggestions wait.
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// The song.
    pub song: Song,
    /// Its suggestions, the likeliest first.
    pub offers: Vec<Offer>,
    /// The song after it.
    pub next: Option<Link>,
}

/// A suggestion, with links to all that it names.
#[derive(Debug, Clone, Serialize)]
pub struct Offer {
    /// The suggestion.
    pub suggestion: Suggestion,
    /// Its IRI.
    pub iri: String,
    /// Its song.
    pub song: Link,
    /// Its label, unless that is a tune family which does not exist yet.
    pub label: Option<Trail>,
    /// The label that it would replace.
    pub instead_of: Option<Trail>,
    /// The songs with like melodies.
    pub nearest: Vec<Link>,
    /// Whether its probability is a score of alignment, which is not calibrated.
    pub is_score: bool,
}

/// What a curator does with one suggestion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is the act of that name")]
pub enum Decision {
    Accept,
    Reject,
    Undo,
}

impl Offer {
    fn of(graph: &Graph<'_>, stored: &stored::Suggestion) -> Self {
        let is_new = graph.term(stored.label).is_literal();
        Self {
            suggestion: Suggestion::of(graph, stored),
            iri: graph.text(stored.id).to_owned(),
            song: Link::of(graph, stored.song),
            label: (!is_new).then(|| Trail::of(graph, stored.label)),
            instead_of: stored.instead_of.map(|class| Trail::of(graph, class)),
            nearest: Link::all(graph, graph.witnesses(stored)),
            is_score: is_new || stored.topic == Topic::Duplicate,
        }
    }
}

impl Archive {
    /// The queue at a place. Only as many suggestions are read as it takes to find that song and the next.
    pub fn queue(&self, place: QueuePlace<'_>) -> Result<Queue, Error> {
        self.read(|graph| {
            let topics: Vec<_> =
                graph.topics().into_iter().filter(|&topic| graph.has_suggestions(topic)).collect();
            let topic =
                topics.iter().find(|topic| Some(topic.name()) == place.topic).or(topics.first()).copied();
            let is_wanted = |it: &stored::Suggestion| Some(it.topic) == topic;

            let start = place.song.map(|key| graph.find_resource(key)).transpose()?;
            let from_start = graph.pairs(fg::OF_SONG).filter(|&(_, song)| Some(song) >= start);
            let suggestions = from_start.filter_map(|(id, _)| graph.suggestion(id));
            let mut waiting =
                suggestions.filter(|it| is_wanted(it) && graph.is_pending(it)).map(|it| it.song);
            let first = waiting.next();
            let case = |song: Id| Case {
                song: Song::of(graph, song),
                offers: graph
                    .suggestions_for(song)
                    .iter()
                    .filter(|it| is_wanted(it))
                    .map(|it| Offer::of(graph, it))
                    .collect(),
                next: waiting.find(|&other| other != song).map(|other| Link::of(graph, other)),
            };

            let last = place.last.and_then(|key| find_suggestion(graph, key).ok());
            let last = last.and_then(|it| Some((Offer::of(graph, &it), graph.review_of(&it)?.verdict)));
            Ok(Queue { case: first.map(case), topics, topic, last })
        })
    }

    /// Decides on the suggestion that is a [resource](Self::resource), and gives its song.
    pub fn decide(&self, suggestion: &str, decision: Decision) -> Result<Changed<Link>, Error> {
        let action = match decision {
            Decision::Accept => "review accept",
            Decision::Reject => "review reject",
            Decision::Undo => "review undo",
        };
        self.review(
            action,
            |graph| find_suggestion(graph, suggestion),
            |edit, suggestion| {
                let graph = edit.graph();
                let (song, review) = (Link::of(&graph, suggestion.song), graph.review_of(&suggestion));
                let done = match decision {
                    Decision::Accept => edit.accept(&[suggestion], &self.signature)?,
                    Decision::Reject => edit.reject(&[suggestion], &self.signature),
                    Decision::Undo => {
                        edit.undo_reviews(review.as_slice()).map(|()| review.as_slice().len())?
                    }
                };
                if done == 0 { Err(Refusal::Overtaken.into()) } else { Ok(song) }
            },
        )
    }
}

fn find_suggestion(graph: &Graph<'_>, key: &str) -> Result<stored::Suggestion, Error> {
    graph.suggestion(graph.find_resource(key)?).ok_or_else(|| Error::not_found(Sought::Resource, key))
}

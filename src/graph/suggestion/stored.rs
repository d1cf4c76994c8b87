//! Reading suggestions back.

use super::{Clue, Topic, fg};
use crate::graph::Graph;
use crate::labels::Kind;
use crate::store::Id;

/// A suggestion in the graph.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    /// The suggestion itself.
    pub id: Id,
    /// The song.
    pub song: Id,
    /// What it is about.
    pub topic: Topic,
    /// A class, a song, or the name of a new family. [`Graph::label_name`] puts any of them into words.
    pub label: Id,
    /// How likely it is.
    pub probability: f64,
    /// For a correction, the label that it would replace.
    pub instead_of: Option<Id>,
}

impl Graph<'_> {
    /// The suggestions that wait for review, by song, and each song's in the order in which they were offered.
    pub fn suggestions(&self, topic: Topic) -> Vec<Suggestion> {
        self.pending(self.having(fg::SUGGESTS, self.suggested_property(topic)))
    }

    /// Whether any suggestion on a topic was made, reviewed or not.
    pub fn has_suggestions(&self, topic: Topic) -> bool {
        self.having(fg::SUGGESTS, self.suggested_property(topic)).next().is_some()
    }

    /// The suggestions about one song that wait for review.
    pub fn suggestions_for(&self, song: Id) -> Vec<Suggestion> {
        self.pending(self.having(fg::OF_SONG, song))
    }

    fn pending(&self, candidates: impl Iterator<Item = Id>) -> Vec<Suggestion> {
        let mut pending: Vec<_> =
            candidates.filter_map(|id| self.suggestion(id)).filter(|it| self.is_pending(it)).collect();
        pending.sort_by_cached_key(|it| {
            (self.text(it.song), it.topic, self.parsed::<u32>(it.id, fg::INDEX), self.text(it.id))
        });
        pending
    }

    /// The suggestion with an id, whether or not it has been reviewed.
    pub fn suggestion(&self, id: Id) -> Option<Suggestion> {
        let value = |property| self.values(id, property).next();
        let property = value(fg::SUGGESTS).filter(|_| self.is_a(id, fg::SUGGESTION))?;
        Some(Suggestion {
            id,
            song: value(fg::OF_SONG)?,
            topic: self.topic_with(|topic| self.suggested_property(topic) == property)?,
            label: self.successor(value(fg::LABEL)?),
            probability: self.parsed(id, fg::PROBABILITY)?,
            instead_of: value(fg::INSTEAD_OF).map(|class| self.successor(class)),
        })
    }

    /// The first topic that passes a test. The archive's own schemes are read only if it comes to them.
    fn topic_with(&self, test: impl Fn(Topic) -> bool) -> Option<Topic> {
        let mut built_in = Kind::SHIPPED.into_iter().map(Topic::Label).chain([Topic::Duplicate]);
        built_in.find(|&topic| test(topic)).or_else(|| self.topics().into_iter().find(|&topic| test(topic)))
    }

    /// Whether a suggestion still waits: it has not been reviewed, and nothing has overtaken it. A label
    /// that a catalogue or a curator has given since overtakes it, but one accepted from beside it does not.
    ///
    /// `queries/suggestions.rq` says the same in SPARQL, and a test holds the two equal.
    pub fn is_pending(&self, suggestion: &Suggestion) -> bool {
        let &Suggestion { song, topic, label, .. } = suggestion;
        let (reviews, present) = (self.reviews_of(song, topic), self.present_labels(song, topic));
        let is_implied = present.iter().any(|&class| self.ancestors(class).contains(&label));
        let is_gone = topic == Topic::Duplicate && !self.is_a(label, fg::SONG);
        let is_open = match suggestion.instead_of {
            Some(doubted) => present.contains(&doubted),
            None if self.term(label).is_literal() => present.is_empty(),
            None => present.iter().all(|&class| reviews.iter().any(|review| review.label == class)),
        };
        is_open && !is_implied && !is_gone && reviews.iter().all(|review| review.label != label)
    }

    /// The song's own labels on a topic.
    pub(super) fn present_labels(&self, song: Id, topic: Topic) -> Vec<Id> {
        self.objects(song, self.suggested_property(topic)).collect()
    }

    /// A suggested label in words.
    pub fn label_name(&self, label: Id) -> String {
        if self.is_a(label, fg::SONG) { self.song_name(label) } else { self.show(label).to_owned() }
    }

    /// The words and patterns that speak for a suggestion.
    pub fn evidence(&self, suggestion: &Suggestion) -> Vec<Clue> {
        let clues = self.string(suggestion.id, fg::CLUES).and_then(|text| serde_json::from_str(text).ok());
        let in_words =
            || self.string(suggestion.id, fg::EVIDENCE).map(|text| vec![Clue::Text(text.to_owned())]);
        clues.or_else(in_words).unwrap_or_default()
    }

    /// The songs with like melodies that speak for a suggestion.
    pub fn witnesses(&self, suggestion: &Suggestion) -> Vec<Id> {
        let mut songs: Vec<_> =
            self.values(suggestion.id, fg::NEIGHBOUR).filter(|&it| self.is_a(it, fg::SONG)).collect();
        songs.sort_by_key(|&song| self.text(song));
        songs
    }
}

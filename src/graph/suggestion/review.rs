//! Accepting and rejecting suggestions, and taking that back.
//!
//! Accepting is an ordinary [decision](crate::graph::curation) that also names the label and the model, so
//! the archive's own label stays readable on it. Rejecting changes no label, and leaves an `fg:Rejection`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Suggestion, Topic, fg};
use crate::graph::curation::Signature;
use crate::graph::import::Resolver;
use crate::graph::provenance::now;
use crate::graph::vocab::{Iri, prov};
use crate::graph::{Edit, Error, Graph};
use crate::read::catalogue::Label;
use crate::store::{Id, Pattern};

/// What a curator made of a suggestion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It became a label.
    Accepted,
    /// It is wrong, and is not offered again.
    Rejected,
}

/// A curator's word on a suggestion.
#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// The decision or rejection.
    pub id: Id,
    /// Which it is.
    pub verdict: Verdict,
    /// The song.
    pub song: Id,
    /// The label that was suggested.
    pub label: Id,
    /// The probability that it was given.
    pub probability: f64,
}

impl Graph<'_> {
    /// The reviews on a topic, by song.
    pub fn reviews(&self, topic: Topic) -> Vec<Review> {
        let property = self.suggested_property(topic);
        let decided =
            self.having(fg::PROPERTY, property).flat_map(|decision| self.values(decision, fg::ABOUT));
        let rejected =
            self.instances(fg::REJECTION).flat_map(|rejection| self.values(rejection, fg::OF_SONG));
        let mut songs: Vec<_> = decided.chain(rejected).map(|song| (self.text(song), song)).collect();
        songs.sort_unstable();
        songs.dedup();
        songs.into_iter().flat_map(|(_, song)| self.reviews_of(song, topic)).collect()
    }

    /// The reviews on one song's topic: its rejections, and then what was accepted, oldest first.
    pub fn reviews_of(&self, song: Id, topic: Topic) -> Vec<Review> {
        let property = self.suggested_property(topic);
        let is_rejection =
            |&id: &Id| self.is_a(id, fg::REJECTION) && self.value(id, fg::SUGGESTS) == Some(property);
        let rejections =
            self.having(fg::OF_SONG, song).filter(is_rejection).map(|id| (id, Verdict::Rejected));
        let decisions = self.decisions(song, property).into_iter().map(|id| (id, Verdict::Accepted));
        let review = |(id, verdict)| {
            let label = self.successor(self.values(id, fg::LABEL).next()?);
            Some(Review { id, verdict, song, label, probability: self.parsed(id, fg::PROBABILITY)? })
        };
        rejections.chain(decisions).filter_map(review).collect()
    }

    /// The review of a suggestion. It is sought by name, since accepting a new family makes its class.
    pub fn review_of(&self, suggestion: &Suggestion) -> Option<Review> {
        let name = self.label_name(suggestion.label);
        let mut reviews = self.reviews_of(suggestion.song, suggestion.topic).into_iter();
        reviews.rfind(|review| self.label_name(review.label) == name)
    }

    /// The probability and model of a suggestion, as a review records them.
    fn origin(&self, suggestion: &Suggestion) -> Vec<(Iri, Id)> {
        let models = self
            .values(suggestion.id, fg::FROM_ANALYSIS)
            .flat_map(|analysis| self.values(analysis, fg::MODEL));
        let probabilities = self.values(suggestion.id, fg::PROBABILITY).map(|value| (fg::PROBABILITY, value));
        probabilities.chain(models.map(|model| (fg::MODEL, model))).collect()
    }
}

impl Edit<'_> {
    /// Makes labels of those suggestions that still wait, in turn, and returns how many that was. Each takes
    /// the place of any broader label, and of the one that it corrects.
    pub fn accept(&mut self, suggestions: &[Suggestion], by: &Signature) -> Result<usize, Error> {
        let classes = self.make_proposed_classes(suggestions)?;
        let mut accepted = 0;
        let mut batch = Batch::begin(self);
        for suggestion in suggestions {
            batch.make_room_for(suggestion.song, self);
            let (graph, &Suggestion { song, topic, .. }) = (self.graph_before(), suggestion);
            if !graph.is_pending(suggestion) {
                continue;
            }
            let label = *classes.get(&suggestion.label).unwrap_or(&suggestion.label);
            let (origin, broader) = (graph.origin(suggestion), graph.ancestors(label));
            let mut labels = graph.present_labels(song, topic);
            labels.retain(|&class| !broader.contains(&class) && Some(class) != suggestion.instead_of);
            labels.push(label);

            let property = graph.suggested_property(topic);
            let curation = self.curation();
            let decision = self.decide(song, property, &labels, by);
            let mut decision = self.describe_id(curation, decision);
            for (property, value) in origin.into_iter().chain([(fg::LABEL, label)]) {
                decision.link(property, value);
            }
            accepted += 1;
        }
        Ok(accepted)
    }

    /// The class for each name of a new family among the suggestions that still wait.
    fn make_proposed_classes(&mut self, suggestions: &[Suggestion]) -> Result<FxHashMap<Id, Id>, Error> {
        let graph = self.graph();
        let proposed =
            suggestions.iter().filter(|it| graph.term(it.label).is_literal() && graph.is_pending(it));
        let label = |it: &Suggestion| Some((it.label, Label::parse(it.topic.kind()?, graph.text(it.label))?));
        let labels: Vec<_> = proposed.filter_map(label).collect();
        if labels.is_empty() {
            return Ok(FxHashMap::default());
        }
        let mut resolver = Resolver::new(&graph, labels.iter().map(|(_, label)| label));
        labels.iter().map(|(name, label)| Ok((*name, resolver.resolve(self, label)?))).collect()
    }

    /// Rejects those suggestions that still wait, and returns how many that was.
    pub fn reject(&mut self, suggestions: &[Suggestion], by: &Signature) -> usize {
        let (curation, graph) = (self.curation(), self.graph());
        let describe = |it: &Suggestion| {
            let content = [graph.text(it.song), it.topic.name(), graph.text(it.label)];
            (graph.unused_iri("rejection", &content), (it.clone(), graph.origin(it)))
        };
        let waiting: FxHashMap<_, _> =
            suggestions.iter().filter(|it| graph.is_pending(it)).map(describe).collect();
        for (iri, (Suggestion { song, topic, label, .. }, origin)) in &waiting {
            self.journal.mention(*song);
            let property = self.graph_before().suggested_property(*topic);
            let mut rejection = self.describe(curation, iri);
            rejection
                .a(fg::REJECTION)
                .link(fg::OF_SONG, *song)
                .link(fg::SUGGESTS, property)
                .link(fg::LABEL, *label);
            rejection.literal(fg::AUTHOR, by.author.as_str()).add(prov::GENERATED_AT_TIME, &now());
            if let Some(reason) = &by.reason {
                rejection.literal(fg::REASON, reason.as_str());
            }
            for &(property, value) in origin {
                rejection.link(property, value);
            }
        }
        waiting.len()
    }

    /// Takes reviews back, the last in the list first.
    pub fn undo_reviews(&mut self, reviews: &[Review]) -> Result<(), Error> {
        let mut batch = Batch::begin(self);
        for review in reviews.iter().rev() {
            batch.make_room_for(review.song, self);
            match review.verdict {
                Verdict::Accepted => self.undo(review.id)?,
                Verdict::Rejected => self.remove_matching(Pattern::ANY.subject(review.id)),
            }
        }
        Ok(())
    }
}

/// The songs that the edit's present batch has changed. A second change to one must see the first.
struct Batch(FxHashSet<Id>);

impl Batch {
    fn begin(edit: &mut Edit<'_>) -> Self {
        edit.apply();
        Self(FxHashSet::default())
    }

    fn make_room_for(&mut self, song: Id, edit: &mut Edit<'_>) {
        if self.0.contains(&song) {
            *self = Self::begin(edit);
        }
        self.0.insert(song);
    }
}

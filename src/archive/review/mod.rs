//! Reviewing suggestions: by name or by probability, from a sheet, or one at a time from a queue.
//!
//! An accepted label records who accepted it, when, and from which model. A rejected one is not offered again.
//!
//! ```
//! use folkgraph::archive::review::Choice;
//! use folkgraph::archive::{Archive, Import, Suggesting};
//!
//! let folder = tempfile::tempdir()?;
//! let catalogue = folder.path().join("songs.csv");
//! let rows = "1,Hush baby,lullaby\n2,Haul away,shanty\n3,Sleep baby,lullaby\n4,Haul boys,shanty\n5,Baby hush,";
//! std::fs::write(&catalogue, format!("id,title,genre\n{rows}"))?;
//! let archive = Archive::at(folder.path().join("store"));
//! archive.import(&Import { paths: vec![catalogue], ..Import::default() }, &())?;
//!
//! let suggested = archive.suggest(&Suggesting { scheme: "genre".into(), ..Suggesting::default() })?;
//! assert_eq!(suggested.list[0].label, "lullaby");
//! let first = Choice { topic: Some("genre".into()), song: Some("5".into()), ..Choice::default() };
//! assert_eq!(archive.accept(&first)?.outcome, 1);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod queue;
mod sheet;

use serde::Serialize;

pub use queue::{Case, Decision, Offer, Queue, QueuePlace};
pub use sheet::{RowFault, SheetOutcome};

use super::{Archive, Changed, Clue, Error, Refusal, Topic, Verdict};
use crate::graph::suggestion as stored;
use crate::graph::vocab::{dcterms, fg, prov};
use crate::graph::{Edit, Graph, Iris};
use crate::labels::Kind;
use crate::store::Id;
use crate::text::fold;

/// Starts each key, so that no spreadsheet takes one for a number. Rows are known by their keys, since
/// spreadsheets do turn the id `007` into 7.
const KEY_PREFIX: &str = "s-";

/// Which suggestions or reviews are meant.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// A scheme, or `duplicate`. Without one, a list has every topic. A decision then leaves out families and
    /// duplicates, since their scores are no calibrated probabilities.
    pub topic: Option<String>,
    /// One song, of which the first suggestion or the latest review is meant.
    pub song: Option<String>,
    /// Its label, where it has several.
    pub label: Option<String>,
    /// Only those with at least this probability.
    pub above: Option<f64>,
    /// Only those with less than this probability.
    pub below: Option<f64>,
    /// For a decision without a song: the corrections of present labels, in place of the labels for songs without.
    pub corrections: bool,
}

/// The suggestions that wait.
#[derive(Debug, Clone, Serialize)]
pub struct Waiting {
    /// They, by topic and song.
    pub list: Vec<Suggestion>,
    /// Whether others may be missing, since they rest on what is withheld.
    pub is_partly_withheld: bool,
}

/// A label that a model offers for a song.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    /// What a sheet knows it by.
    pub key: String,
    /// The song's id.
    pub song: String,
    /// Its title.
    pub title: Option<String>,
    /// What it is about.
    pub topic: Topic,
    /// The label, or for a duplicate the other song.
    pub label: String,
    /// How likely it is.
    pub probability: f64,
    /// For a correction, the label that it would replace.
    pub instead_of: Option<String>,
    /// The words and patterns that speak for it.
    pub evidence: Vec<Clue>,
    /// The songs with like melodies that speak for it.
    pub nearest: Vec<String>,
}

/// A curator's word on a suggestion.
#[derive(Debug, Clone, Serialize)]
pub struct Review {
    /// The song's id.
    pub song: String,
    /// What it was about.
    pub topic: Topic,
    /// The label that was suggested.
    pub label: String,
    /// The probability that it was given.
    pub probability: f64,
    /// What became of it.
    pub verdict: Verdict,
    /// Who decided.
    pub author: Option<String>,
    /// When, in UTC.
    pub time: Option<String>,
    /// The model that made it.
    pub model: Option<String>,
}

impl Suggestion {
    fn of(graph: &Graph<'_>, stored: &stored::Suggestion) -> Self {
        Self {
            key: format!("{KEY_PREFIX}{}", Iris::last_segment(graph.text(stored.id))),
            song: graph.song_name(stored.song),
            title: graph.string(stored.song, dcterms::TITLE).map(str::to_owned),
            topic: stored.topic,
            label: graph.label_name(stored.label),
            probability: stored.probability,
            instead_of: stored.instead_of.map(|class| graph.name(class).to_owned()),
            evidence: graph.evidence(stored),
            nearest: graph.witnesses(stored).into_iter().map(|song| graph.song_name(song)).collect(),
        }
    }
}

impl Review {
    fn of(graph: &Graph<'_>, topic: Topic, stored: &stored::Review) -> Self {
        let text = |property| graph.string(stored.id, property).map(str::to_owned);
        Self {
            song: graph.song_name(stored.song),
            topic,
            label: graph.label_name(stored.label),
            probability: stored.probability,
            verdict: stored.verdict,
            author: text(fg::AUTHOR),
            time: text(prov::GENERATED_AT_TIME),
            model: text(fg::MODEL),
        }
    }
}

impl Archive {
    /// The suggestions that wait, on a topic and in a range of probability.
    pub fn suggestions(&self, choice: &Choice) -> Result<Waiting, Error> {
        self.read(|graph| {
            let waiting = choice.listed_topics(graph)?.into_iter().flat_map(|topic| graph.suggestions(topic));
            let wanted = waiting.filter(|it| choice.fits(graph, it.label, it.probability));
            let list = wanted.map(|it| Suggestion::of(graph, &it)).collect();
            Ok(Waiting { list, is_partly_withheld: graph.withholds_findings() })
        })
    }

    /// What has been accepted or rejected, on a topic and in a range of probability.
    pub fn reviews(&self, choice: &Choice) -> Result<Vec<Review>, Error> {
        self.read(|graph| {
            let on_topic = |topic| {
                let wanted = graph
                    .reviews(topic)
                    .into_iter()
                    .filter(|it| choice.fits(graph, it.label, it.probability));
                wanted.map(move |it| Review::of(graph, topic, &it))
            };
            Ok(choice.listed_topics(graph)?.into_iter().flat_map(on_topic).collect())
        })
    }

    /// Makes labels of some suggestions, and tells how many. Each takes the place of any broader label, and of the one
    /// that it corrects.
    pub fn accept(&self, choice: &Choice) -> Result<Changed<usize>, Error> {
        self.review(
            "review accept",
            |graph| choice.waiting(graph),
            |edit, chosen| edit.accept(&chosen, &self.signature),
        )
    }

    /// Rejects some suggestions, and tells how many.
    pub fn reject(&self, choice: &Choice) -> Result<Changed<usize>, Error> {
        self.review(
            "review reject",
            |graph| choice.waiting(graph),
            |edit, chosen| Ok(edit.reject(&chosen, &self.signature)),
        )
    }

    /// Takes some reviews back, and tells how many.
    pub fn undo_reviews(&self, choice: &Choice) -> Result<Changed<usize>, Error> {
        let undo = |edit: &mut Edit<'_>, chosen: Vec<_>| edit.undo_reviews(&chosen).map(|()| chosen.len());
        self.review("review undo", |graph| choice.reviewed(graph), undo)
    }

    /// Chooses among what this handle sees and then acts on it, in one edit. Nobody decides in bulk on restricted
    /// songs that their list did not show.
    fn review<C, T>(
        &self,
        action: &str,
        choose: impl FnOnce(&Graph<'_>) -> Result<C, Error>,
        act: impl FnOnce(&mut Edit<'_>, C) -> Result<T, Error>,
    ) -> Result<Changed<T>, Error> {
        self.change(action, |edit| {
            let chosen = edit.graph().seen_with(self.access, choose)?;
            act(edit, chosen)
        })
    }
}

impl Choice {
    fn listed_topics(&self, graph: &Graph<'_>) -> Result<Vec<Topic>, Error> {
        self.topic.as_ref().map_or_else(|| Ok(graph.topics()), |name| Ok(vec![graph.find_topic(name)?]))
    }

    fn decided_topics(&self, graph: &Graph<'_>) -> Result<Vec<Topic>, Error> {
        let is_calibrated = |topic: &Topic| topic.kind().is_some_and(|kind| kind != Kind::FAMILY);
        Ok(self
            .listed_topics(graph)?
            .into_iter()
            .filter(|it| self.topic.is_some() || is_calibrated(it))
            .collect())
    }

    fn waiting(&self, graph: &Graph<'_>) -> Result<Vec<stored::Suggestion>, Error> {
        let topics = self.decided_topics(graph)?;
        let fits = |it: &stored::Suggestion| {
            topics.contains(&it.topic) && self.fits(graph, it.label, it.probability)
        };
        let Some(song) = &self.song else {
            let all = topics.iter().flat_map(|&topic| graph.suggestions(topic));
            return Ok(all.filter(|it| fits(it) && it.instead_of.is_some() == self.corrections).collect());
        };
        let first = graph.suggestions_for(graph.find_song(song)?).into_iter().find(fits);
        Ok(vec![first.ok_or_else(|| Refusal::NoSuggestion(song.clone()))?])
    }

    fn reviewed(&self, graph: &Graph<'_>) -> Result<Vec<stored::Review>, Error> {
        let topics = self.decided_topics(graph)?.into_iter();
        let fits = |it: &stored::Review| self.fits(graph, it.label, it.probability);
        let Some(name) = &self.song else {
            return Ok(topics.flat_map(|topic| graph.reviews(topic)).filter(fits).collect());
        };
        let song = graph.find_song(name)?;
        let reviews = topics.flat_map(|topic| graph.reviews_of(song, topic)).filter(fits);
        let latest = reviews.max_by_key(|review| graph.string(review.id, prov::GENERATED_AT_TIME));
        Ok(vec![latest.ok_or_else(|| Refusal::NoReview(name.clone()))?])
    }

    fn fits(&self, graph: &Graph<'_>, label: Id, probability: f64) -> bool {
        self.above.is_none_or(|least| probability >= least)
            && self.below.is_none_or(|most| probability < most)
            && self.label.as_ref().is_none_or(|name| is_named(graph, label, name))
    }
}

/// Whether a name is a label's whole path or the end of it.
fn is_named(graph: &Graph<'_>, label: Id, name: &str) -> bool {
    let levels = |path: &str| path.trim_start_matches('\'').split('>').map(fold).collect::<Vec<_>>();
    let own = graph.label_name(label);
    // A duplicate's label is a song's id, which a spreadsheet may have taken for a number.
    levels(&own).ends_with(&levels(name)) || own.parse::<f64>().is_ok_and(|number| name.parse() == Ok(number))
}

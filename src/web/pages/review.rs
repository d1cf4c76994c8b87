//! The review queue: hear a song, see the evidence, and accept or reject with one key.

use maud::{Markup, html};

use super::layout::{bar, capitalised};
use super::score::score;
use super::{Content, Page};
use crate::archive::curation::Signature;
use crate::archive::history::Act;
use crate::archive::suggestion::{Review, Suggestion, Topic, Verdict};
use crate::archive::vocab::fg;
use crate::archive::{Access, Edit};
use crate::store::Id;
use crate::web::Site;
use crate::web::http::{Outcome, Refusal, Reply, Request};

/// Accepts, rejects or undoes, and sends the curator back to the queue.
pub(super) fn decide(site: &Site, request: &Request) -> Outcome {
    request.require_token()?;
    let (verdict, author) = (request.parameter("verdict"), request.parameter("author").unwrap_or("curator"));
    let act = Act { action: format!("review {}", verdict.unwrap_or_default()), author: author.into() };
    let decided = site.archive.edit_as(&act, |edit| {
        let graph = edit.graph();
        let page = Page { graph: &graph, request, site, root: request.root() };
        let suggestion =
            page.chosen("suggestion")?.and_then(|id| graph.suggestion(id)).ok_or_else(Refusal::not_found)?;
        let review = page.review_of(&suggestion);
        let last = Some(("last", page.key(suggestion.id))).filter(|_| verdict != Some("undo"));
        let next = page.queue_at(suggestion.song, last);
        apply(edit, verdict, suggestion, review, author)?;
        Ok(Reply::see_other(next))
    });
    decided.map(|(reply, _)| reply)
}

fn apply(
    edit: &mut Edit<'_>,
    verdict: Option<&str>,
    suggestion: Suggestion,
    review: Option<Review>,
    author: &str,
) -> Outcome<()> {
    let by = Signature { author: author.to_owned(), reason: None };
    let done = match verdict {
        Some("accept") => edit.accept(&[suggestion], &by)?,
        Some("reject") => edit.reject(&[suggestion], &by),
        Some("undo") => edit.undo_reviews(review.as_slice()).map(|()| review.as_slice().len())?,
        _ => return Err(Refusal::bad("the verdict must be accept, reject or undo")),
    };
    let overtaken = || {
        Refusal::new(
            axum::http::StatusCode::CONFLICT,
            "that was decided meanwhile; go back and reload the page",
        )
    };
    (done > 0).then_some(()).ok_or_else(overtaken)
}

impl Page<'_, '_> {
    pub(super) fn review(&self) -> Outcome<Content> {
        if self.request.access == Access::Public {
            return Ok(self.login());
        }
        let (graph, start) = (self.graph, self.chosen("song")?);
        let topics: Vec<_> = Topic::ALL.into_iter().filter(|&topic| graph.has_suggestions(topic)).collect();
        let topic = topics
            .iter()
            .find(|topic| Some(topic.name()) == self.request.parameter("topic"))
            .or(topics.first())
            .copied();
        let is_wanted = |it: &Suggestion| topic == Some(it.topic);
        // Only as many suggestions are read as it takes to find this song and the next.
        let from_start = graph.pairs(fg::OF_SONG).filter(|&(_, song)| Some(song) >= start);
        let mut waiting = from_start
            .filter_map(|(id, _)| graph.suggestion(id))
            .filter(|it| is_wanted(it) && graph.is_pending(it))
            .map(|it| it.song);
        let song = waiting.next();
        let last = self
            .chosen("last")?
            .and_then(|id| graph.suggestion(id))
            .and_then(|it| self.review_of(&it).map(|review| (it, review)));
        let body = html! {
            form.controls {
                label { "Suggestions of" select name="topic" {
                    @for &choice in &topics { option selected[topic == Some(choice)] { (choice.name()) } }
                } }
                label { "Your name, for the record" input name="author" value=[self.request.parameter("author")] placeholder="curator"; }
                button { "Set" }
            }
            @if let Some((last, review)) = &last {
                p role="status" {
                    (if review.verdict == Verdict::Accepted { "Accepted" } else { "Rejected" })
                    " “" (graph.label_name(last.label)) "” for " (self.link(last.song)) "."
                }
                (self.verdicts(last, &[("undo", "U")], true))
            }
            @match song {
                None => p.lead { "No further suggestion waits. " a href=(self.to("review")) { "Start again" } ", or make more with " code { "folkgraph suggest" } "." },
                Some(song) => (self.case(song, graph.suggestions_for(song).into_iter().filter(is_wanted), waiting.find(|&other| other != song))),
            }
            (self.script("review.js"))
        };
        Ok(("Review".into(), body))
    }

    fn case(&self, song: Id, suggestions: impl Iterator<Item = Suggestion>, next: Option<Id>) -> Markup {
        html! {
            h2 { (self.link(song)) }
            (self.recording(song))
            @if let Some(melody) = self.graph.melody(song) { (score(&melody, &[])) (self.score_scripts()) }
            div.columns {
                div {
                    @for (index, suggestion) in suggestions.enumerate() { (self.suggestion(&suggestion, index == 0)) }
                    p.muted {
                        kbd { "P" } " plays. "
                        @if let Some(next) = next { a href=(self.queue_at(next, None)) aria-keyshortcuts="S" { "Skip this song" } " " kbd { "S" } }
                    }
                    @for lyrics in self.graph.values(song, fg::LYRICS) { p.lyrics dir="auto" { (self.graph.text(lyrics)) } }
                }
                aside { (self.facts(song)) }
            }
        }
    }

    fn suggestion(&self, suggestion: &Suggestion, has_keys: bool) -> Markup {
        let (graph, witnesses) = (self.graph, self.graph.witnesses(suggestion));
        // Duplicates and new families come from alignment, whose scores are not calibrated.
        let is_score = suggestion.topic == Topic::Duplicate || graph.term(suggestion.label).is_literal();
        html! {
            section.card {
                h3 { "Suggested " (suggestion.topic.name()) ": " @if graph.term(suggestion.label).is_literal() { (graph.label_name(suggestion.label)) } @else { (self.trail(suggestion.label)) } }
                @if let Some(doubted) = suggestion.instead_of { p { "In place of " (self.trail(doubted)) "." } }
                p.line { (bar(suggestion.probability)) (if is_score { "score " } else { "probability " }) (format!("{:.2}", suggestion.probability)) }
                @if let Some(evidence) = graph.evidence(suggestion) { p dir="auto" { (capitalised(evidence)) } }
                @if !witnesses.is_empty() { p { "Like " (self.links(witnesses.into_iter())) "." } }
                (self.verdicts(suggestion, &[("accept", "A"), ("reject", "R")], has_keys))
            }
        }
    }

    fn verdicts(&self, suggestion: &Suggestion, verdicts: &[(&str, &str)], has_keys: bool) -> Markup {
        html! {
            form.controls method="post" action=(self.to_with("review", self.preferences())) {
                input type="hidden" name="suggestion" value=(self.key(suggestion.id));
                @for &(verdict, key) in verdicts {
                    button.primary[has_keys && key == "A"] name="verdict" value=(verdict) aria-keyshortcuts=[has_keys.then_some(key)] {
                        (capitalised(verdict)) @if has_keys { " " kbd { (key) } }
                    }
                }
            }
        }
    }

    /// The review of a suggestion. It is sought by name, since accepting a new family makes its class.
    fn review_of(&self, suggestion: &Suggestion) -> Option<Review> {
        let name = self.graph.label_name(suggestion.label);
        self.graph
            .reviews_of(suggestion.song, suggestion.topic)
            .into_iter()
            .rfind(|review| self.graph.label_name(review.label) == name)
    }

    /// What the curator has chosen, which every link and form carries on.
    fn preferences(&self) -> impl Iterator<Item = (&str, &str)> {
        ["topic", "author"].into_iter().filter_map(|name| Some((name, self.request.parameter(name)?)))
    }

    fn queue_at(&self, song: Id, last: Option<(&str, &str)>) -> String {
        self.to_with("review", self.preferences().chain([("song", self.key(song))]).chain(last))
    }

    pub(super) fn login(&self) -> Content {
        let body = html! {
            @if self.site.settings.token.is_none() {
                p.lead { "This server is read-only. To review, start it with " code { "folkgraph serve --curate" } "." }
            } @else {
                @if self.request.all("wrong").next().is_some() { p role="alert" { small.caution { "That is not the token." } } }
                form.controls method="post" action=(self.to("login")) {
                    label.grow { "The curator's token" input type="password" name="token" required autofocus; }
                    button.primary { "Sign in" }
                }
            }
        };
        ("Sign in".into(), body)
    }
}

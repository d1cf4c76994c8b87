//! The review queue: hear a song, see the evidence, and accept or reject with one key.

use folkgraph::archive::browse::Link;
use folkgraph::archive::review::{Case, Decision, Offer, QueuePlace};
use folkgraph::archive::{Access, Clue, Signature, Verdict};
use folkgraph::text::capitalised;
use maud::{Markup, html};

use super::Page;
use super::layout::bar;
use super::score::score;
use crate::web::Site;
use crate::web::http::{Outcome, Refusal, Reply, Request};

/// Accepts, rejects or undoes, and sends the curator back to the queue.
pub(in crate::web) fn decide(site: &Site, request: &Request) -> Outcome {
    request.require_token()?;
    let decision = match request.parameter("verdict") {
        Some("accept") => Decision::Accept,
        Some("reject") => Decision::Reject,
        Some("undo") => Decision::Undo,
        _ => return Err(Refusal::bad("the verdict must be accept, reject or undo")),
    };
    let suggestion = request.parameter("suggestion").ok_or_else(Refusal::not_found)?;
    let author = request.parameter("author").unwrap_or("curator").to_owned();
    let page = Page::new(site, request)?;
    let song = page.archive.signed(Signature { author, reason: None }).decide(suggestion, decision)?.outcome;
    Ok(Reply::see_other(page.queue_at(&song, (decision != Decision::Undo).then_some(suggestion))))
}

impl Page<'_> {
    pub(in crate::web) fn review(&self) -> Outcome {
        if self.request.access == Access::Public {
            return self.login();
        }
        let [topic, song, last] = ["topic", "song", "last"].map(|name| self.request.parameter(name));
        let queue = self.archive.queue(QueuePlace { topic, song, last })?;
        let body = html! {
            form.controls {
                label { "Suggestions of" select name="topic" {
                    @for &choice in &queue.topics { option selected[queue.topic == Some(choice)] { (choice.name()) } }
                } }
                label { "Your name, for the record" input name="author" value=[self.request.parameter("author")] placeholder="curator"; }
                button { "Set" }
            }
            @if let Some((last, verdict)) = &queue.last {
                p role="status" {
                    (if *verdict == Verdict::Accepted { "Accepted" } else { "Rejected" })
                    " “" (last.suggestion.label) "” for " (self.link(&last.song)) "."
                }
                (self.verdicts(last, &[("undo", "U")], true))
            }
            @match &queue.case {
                None => p.lead { "No further suggestion waits. " a href=(self.to("review")) { "Start again" } ", or make more with " code { "folkgraph suggest" } "." },
                Some(case) => (self.case(case)),
            }
            (self.script("review.js"))
        };
        Ok(self.wrap(("Review".into(), body)))
    }

    fn case(&self, Case { song, offers, next }: &Case) -> Markup {
        html! {
            h2 { (self.link(&song.link)) }
            (self.recording(song))
            @if let Some(melody) = &song.melody { (score(melody, &[])) (self.score_scripts()) }
            div.columns {
                div {
                    @for (index, offer) in offers.iter().enumerate() { (self.offer(offer, index == 0)) }
                    p.muted {
                        kbd { "P" } " plays. "
                        @if let Some(next) = next { a href=(self.queue_at(next, None)) aria-keyshortcuts="S" { "Skip this song" } " " kbd { "S" } }
                    }
                    @for lyrics in &song.lyrics { p.lyrics dir="auto" { (lyrics) } }
                }
                aside { (self.facts(song)) }
            }
        }
    }

    fn offer(&self, offer: &Offer, has_keys: bool) -> Markup {
        let suggestion = &offer.suggestion;
        html! {
            section.card {
                h3 { "Suggested " (suggestion.topic.name()) ": " @if let Some(trail) = &offer.label { (self.trail(trail)) } @else { (suggestion.label) } }
                @if let Some(doubted) = &offer.instead_of { p { "In place of " (self.trail(doubted)) "." } }
                p.line { (bar(suggestion.probability)) (if offer.is_score { "score " } else { "probability " }) (format!("{:.2}", suggestion.probability)) }
                @if !suggestion.evidence.is_empty() { p dir="auto" { (capitalised(&Clue::listed(&suggestion.evidence))) } }
                @if !offer.nearest.is_empty() { p { "Like " (self.links(&offer.nearest)) "." } }
                (self.verdicts(offer, &[("accept", "A"), ("reject", "R")], has_keys))
            }
        }
    }

    fn verdicts(&self, offer: &Offer, verdicts: &[(&str, &str)], has_keys: bool) -> Markup {
        html! {
            form.controls method="post" action=(self.to_with("review", self.preferences())) {
                input type="hidden" name="suggestion" value=(self.key(&offer.iri));
                @for &(verdict, key) in verdicts {
                    button.primary[has_keys && key == "A"] name="verdict" value=(verdict) aria-keyshortcuts=[has_keys.then_some(key)] {
                        (capitalised(verdict)) @if has_keys { " " kbd { (key) } }
                    }
                }
            }
        }
    }

    /// What the curator has chosen, which every link and form carries on.
    fn preferences(&self) -> impl Iterator<Item = (&str, &str)> {
        ["topic", "author"].into_iter().filter_map(|name| Some((name, self.request.parameter(name)?)))
    }

    fn queue_at(&self, song: &Link, last: Option<&str>) -> String {
        let place = [("song", self.key(&song.iri))].into_iter().chain(last.map(|last| ("last", last)));
        self.to_with("review", self.preferences().chain(place))
    }

    pub(in crate::web) fn login(&self) -> Outcome {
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
        Ok(self.wrap(("Sign in".into(), body)))
    }
}

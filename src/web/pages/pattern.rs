//! A pattern: drawn in notes, with where it is and is not found.

use maud::{Markup, html};

use super::layout::{SCHEMES, bar, grouped, songs};
use super::score::{excerpt, score};
use super::{Content, Page};
use crate::archive::vocab::fg;
use crate::labels::Kind;
use crate::music::{Matcher, Pattern};
use crate::store::{Id, IdSet};

const CLASSES_SHOWN: usize = 14;

impl Page<'_, '_> {
    /// A pattern as the first song that holds it has it.
    pub(super) fn pattern_in_notes(&self, pattern: Id) -> Markup {
        let example = || {
            let song = self.graph.having(fg::CONTAINS_PATTERN, pattern).next()?;
            let (melody, matcher) = (
                self.graph.melody(song)?,
                Matcher::new(vec![self.graph.parsed::<Pattern>(pattern, fg::EXPRESSION)?]),
            );
            Some((song, excerpt(&melody, matcher.occurrences(&melody).into_iter().next()?.notes)?))
        };
        html! {
            @if let Some((song, notes)) = example() {
                div.excerpt {
                    (score(&notes, &[]))
                    p.muted { (self.link(pattern)) " as it stands in " a href=(self.href_with(song, "pattern", self.key(pattern))) { (self.graph.name(song)) } "." }
                }
            }
        }
    }

    pub(super) fn pattern(&self, pattern: Id) -> Content {
        let graph = self.graph;
        let holders: Vec<_> =
            graph.having(fg::CONTAINS_PATTERN, pattern).filter(|&song| graph.is_a(song, fg::SONG)).collect();
        let viewpoints = graph
            .parsed::<Pattern>(pattern, fg::EXPRESSION)
            .map(|pattern| pattern.viewpoints())
            .unwrap_or_default();
        let rules =
            |negated| self.rules_about(pattern).filter(move |&rule| graph.flag(rule, fg::NEGATED) == negated);
        let (wider, narrower): (Vec<_>, Vec<_>) = (
            graph.having(fg::SUBSUMES, pattern).collect(),
            graph.values(pattern, fg::SUBSUMES).take(40).collect(),
        );
        let body = html! {
            p.lead { "Held by " (songs(holders.len())) ". " @for viewpoint in viewpoints { (viewpoint.explanation()) " " } }
            (self.pattern_in_notes(pattern))
            (self.score_scripts())
            (self.findings("Where it is at home", rules(false)))
            (self.findings("Where it is avoided", rules(true)))
            div.cards { @for (kind, _, name) in SCHEMES.into_iter().filter(|(kind, ..)| self.uses(*kind)) { section { h3 { (name) } (self.shares(kind, &holders)) } } }
            @for (name, related) in [("It is a case of ", wider), ("Its own cases include ", narrower)] {
                @if !related.is_empty() { p { (name) (self.links(related.into_iter())) "." } }
            }
            h2 { "Songs" }
            (self.song_list("page", &holders))
            (self.data_links(pattern))
        };
        (format!("Pattern {}", graph.name(pattern)), body)
    }

    /// The share of each large class's songs that are among the holders.
    fn shares(&self, kind: Kind, holders: &[Id]) -> Markup {
        let holders: IdSet = holders.iter().copied().collect();
        let share = |class| {
            let (held, all) = self
                .graph
                .members(kind, class)
                .fold((0, 0), |(held, all), song| (held + usize::from(holders.contains(song)), all + 1));
            (class, held, all, held as f64 / all.max(1) as f64)
        };
        let mut shares: Vec<_> = self.axis(kind, None, CLASSES_SHOWN).into_iter().map(share).collect();
        shares.sort_by(|a, b| b.3.total_cmp(&a.3));
        html! {
            ul.tree {
                @for (class, held, all, share) in shares {
                    li { span.line { (self.link(class)) (bar(share)) span.count { (grouped(held)) " of " (grouped(all)) } } }
                }
            }
        }
    }
}

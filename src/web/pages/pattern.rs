//! A pattern: drawn in notes, with where it is and is not found.

use folkgraph::archive::browse::{Example, Pattern, Share};
use maud::{Markup, html};

use super::layout::{bar, grouped, scheme_title, songs};
use super::score::score;
use super::{Content, Page};

impl Page<'_> {
    pub(super) fn example(&self, Example { pattern, song, notes }: &Example) -> Markup {
        html! {
            div.excerpt {
                (score(notes, &[]))
                p.muted { (self.link(pattern)) " as it stands in " a href=(self.href_with(song, "pattern", self.key(&pattern.iri))) { (song.full_name) } "." }
            }
        }
    }

    pub(super) fn pattern(&self, pattern: &Pattern) -> Content {
        let viewpoints = pattern.pattern.iter().flat_map(|pattern| pattern.viewpoints());
        let body = html! {
            p.lead { "Held by " (songs(pattern.songs.page.total)) ". " @for viewpoint in viewpoints { (viewpoint.explanation()) " " } }
            @if let Some(example) = &pattern.example { (self.example(example)) }
            (self.score_scripts())
            (self.findings("Where it is at home", &pattern.at_home))
            (self.findings("Where it is avoided", &pattern.avoided))
            div.cards { @for (scheme, shares) in &pattern.shares { section { h3 { (scheme_title(*scheme)) } (self.shares(shares)) } } }
            @for (name, related) in [("It is a case of ", &pattern.wider), ("Its own cases include ", &pattern.narrower)] {
                @if !related.is_empty() { p { (name) (self.links(related)) "." } }
            }
            h2 { "Songs" }
            (self.song_list("page", &pattern.songs))
            (self.data_links(&pattern.link))
        };
        (format!("Pattern {}", pattern.link.full_name), body)
    }

    fn shares(&self, shares: &[Share]) -> Markup {
        html! {
            ul.tree {
                @for share in shares {
                    li { span.line { (self.link(&share.class)) (bar(share.fraction())) span.count { (grouped(share.holders)) " of " (grouped(share.songs)) } } }
                }
            }
        }
    }
}

//! A scheme as a tree, and the page of one genre, place, other label or collection.

use folkgraph::archive::SchemeCounts;
use folkgraph::archive::browse::{Branch, Class, SchemeTree, Tree};
use maud::{Markup, html};

use super::layout::{bar, grouped, scheme_title, songs};
use super::{Content, Page};
use crate::web::http::Outcome;

/// A branch starts open if that leaves about this many lines to take in.
const OPEN_LINES: usize = 40;

impl Page<'_> {
    pub(in crate::web) fn scheme(&self, name: &str) -> Outcome {
        Ok(self.wrap(self.tree(&self.archive.tree(name, self.request.page("branches"))?)))
    }

    pub(super) fn tree(&self, SchemeTree { counts, tree, map }: &SchemeTree) -> Content {
        let &SchemeCounts { scheme, songs_without, .. } = counts;
        let body = html! {
            p.lead {
                "Each count includes the songs below it."
                @if songs_without > 0 { " Without " (scheme.with_article()) ": " (songs(songs_without)) "." }
            }
            (self.map(map))
            (self.branches(tree))
        };
        (scheme_title(scheme), body)
    }

    pub(super) fn class(&self, class: &Class) -> Content {
        let body = html! {
            p.lead {
                (self.trail(&class.trail)) ": " (class.scheme.with_article()) " with " (songs(class.songs.page.total)) "."
                @if !class.other_names.is_empty() { " Also called " (class.other_names.join(", ")) "." }
                @if let Some(successor) = &class.merged_into { " It was merged into " (self.link(successor)) "." }
            }
            (self.map(&class.map))
            (self.branches(&class.tree))
            (self.findings("What it goes with", &class.associations))
            (self.findings("Patterns that it favours", &class.patterns))
            (self.findings("Patterns that it avoids", &class.antipatterns))
            h2 { "Songs" }
            (self.song_list("page", &class.songs))
            (self.data_links(&class.link))
        };
        (class.link.name.clone(), body)
    }

    fn branches(&self, tree: &Tree) -> Markup {
        self.paged("branches", &tree.branches, self.subtree(&tree.branches.items, tree.most_songs))
    }

    fn subtree(&self, branches: &[Branch], most_songs: usize) -> Markup {
        html! {
            ul.tree {
                @for Branch { link, songs, below } in branches {
                    @let line = html! { span.line { (self.link(link)) (bar(*songs as f64 / most_songs as f64)) span.count { (grouped(*songs)) } } };
                    li {
                        @if below.is_empty() { (line) } @else {
                            details open[branches.len() * below.len() <= OPEN_LINES] { summary { (line) } (self.subtree(below, most_songs)) }
                        }
                    }
                }
            }
        }
    }
}

//! A scheme as a tree, and the page of one genre, place, other label or collection.

use maud::{Markup, html};

use super::layout::{SCHEMES, bar, grouped, songs};
use super::{Content, Page};
use crate::archive::vocab::{SchemeTerms, fg, skos};
use crate::labels::Kind;
use crate::store::Id;

/// A tree shows about this many classes; the rest are on their parents' pages.
const TREE_SIZE: usize = 600;

impl Page<'_, '_> {
    /// The classes of a scheme that have a song.
    pub(super) fn used_classes(&self, kind: Kind) -> impl Iterator<Item = Id> {
        self.graph
            .instances(SchemeTerms::from(kind).class)
            .filter(move |&class| self.graph.members(kind, class).next().is_some())
    }

    /// The classes directly below one, or at the top, with their numbers of songs, the largest first.
    pub(super) fn branches(&self, kind: Kind, parent: Option<Id>) -> Vec<(Id, usize)> {
        let classes: Vec<_> = match parent {
            Some(parent) => self.graph.having(skos::BROADER, parent).collect(),
            None => self
                .used_classes(kind)
                .filter(|&class| self.graph.values(class, skos::BROADER).next().is_none())
                .collect(),
        };
        let counted = classes.into_iter().map(|class| (class, self.graph.members(kind, class).count()));
        let mut counted: Vec<_> = counted.filter(|&(_, songs)| songs > 0).collect();
        counted.sort_by_cached_key(|&(class, songs)| (std::cmp::Reverse(songs), self.graph.name(class)));
        counted
    }

    fn subtree(&self, kind: Kind, branches: &[(Id, usize)], most_songs: usize, depth: usize) -> Markup {
        html! {
            ul.tree {
                @for &(class, count) in branches {
                    @let below = if depth > 1 { self.branches(kind, Some(class)) } else { Vec::new() };
                    @let line = html! { span.line { (self.link(class)) (bar(count as f64 / most_songs as f64)) span.count { (grouped(count)) } } };
                    li {
                        @if below.is_empty() { (line) } @else {
                            details open[branches.len() * below.len() <= 40] { summary { (line) } (self.subtree(kind, &below, most_songs, depth - 1)) }
                        }
                    }
                }
            }
        }
    }

    fn tree_below(&self, kind: Kind, parent: Option<Id>) -> Markup {
        let branches = self.branches(kind, parent);
        let size = parent
            .map_or_else(|| self.used_classes(kind).count(), |parent| self.graph.descendants([parent]).len());
        let (most_songs, depth) =
            (branches.first().map_or(1, |first| first.1), if size <= TREE_SIZE { 5 } else { 2 });
        match branches.len() {
            0..=60 => self.subtree(kind, &branches, most_songs, depth),
            _ => {
                self.paged("branches", &branches, |branches| self.subtree(kind, branches, most_songs, depth))
            }
        }
    }

    pub(super) fn tree(&self, kind: Kind) -> Content {
        let labelled: crate::store::IdSet =
            self.graph.pairs(SchemeTerms::from(kind).annotated).map(|(song, _)| song).collect();
        let without = self.graph.instances(fg::SONG).filter(|&song| !labelled.contains(song)).count();
        let body = html! {
            p.lead { "Each count includes the songs below it." @if without > 0 { " Without a " (kind) ": " (songs(without)) "." } }
            @if kind == Kind::Place { (self.map(None)) }
            (self.tree_below(kind, None))
        };
        (SCHEMES[kind as usize].2.into(), body)
    }

    pub(super) fn class(&self, kind: Kind, class: Id) -> Content {
        let graph = self.graph;
        let members: Vec<_> = graph.members(kind, class).collect();
        let rules = |about_patterns: bool, negated: Option<bool>| {
            let is_about_pattern =
                |rule| graph.values(rule, fg::ANTECEDENT).any(|side| graph.is_a(side, fg::PATTERN));
            self.rules_about(class).filter(move |&rule| {
                is_about_pattern(rule) == about_patterns
                    && negated.is_none_or(|negated| graph.flag(rule, fg::NEGATED) == negated)
            })
        };
        let name = graph.string(class, skos::PREF_LABEL).unwrap_or_else(|| graph.name(class));
        let other_names: Vec<_> = graph.names(class).filter(|other| *other != name).collect();
        let body = html! {
            p.lead {
                (self.trail(class)) ": a " (kind) " with " (songs(members.len())) "."
                @if !other_names.is_empty() { " Also called " (other_names.join(", ")) "." }
                @if graph.successor(class) != class { " It was merged into " (self.link(graph.successor(class))) "." }
            }
            @if kind == Kind::Place { (self.map(Some(class))) }
            (self.tree_below(kind, Some(class)))
            (self.findings("What it goes with", rules(false, None)))
            (self.findings("Patterns that it favours", rules(true, Some(false))))
            (self.findings("Patterns that it avoids", rules(true, Some(true))))
            h2 { "Songs" }
            (self.song_list("page", &members))
            (self.data_links(class))
        };
        (name.to_owned(), body)
    }
}

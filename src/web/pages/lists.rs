//! Lists of songs and of rules, a page at a time.

use maud::{Markup, html};

use super::layout::{grouped, songs};
use super::{Content, Page};
use crate::archive::findings::StoredRule;
use crate::archive::vocab::{SchemeTerms, dcterms, fg};
use crate::labels::Kind;
use crate::store::{Id, IdSet};
use crate::web::http::Outcome;

const PAGE_LENGTH: usize = 30;

impl Page<'_, '_> {
    /// The part of some items that the parameter `name` asks for, with links to the other parts.
    pub(super) fn paged<T>(&self, name: &str, items: &[T], show: impl FnOnce(&[T]) -> Markup) -> Markup {
        let pages = items.len().div_ceil(PAGE_LENGTH).max(1);
        let number =
            self.request.parameter(name).and_then(|number| number.parse().ok()).unwrap_or(1).clamp(1, pages);
        let to = |number: usize| {
            let others = self
                .request
                .parameters
                .iter()
                .filter(|(key, _)| key != name)
                .map(|(key, value)| (key.as_str(), value.as_str()));
            format!(
                "{}#{name}",
                self.to_with(&self.request.path, others.chain([(name, number.to_string().as_str())]))
            )
        };
        html! {
            div id=(name) { (show(items.chunks(PAGE_LENGTH).nth(number - 1).unwrap_or_default())) }
            @if pages > 1 {
                nav.pages aria-label="Pages" {
                    @if number > 1 { a rel="prev" href=(to(number - 1)) { "← Previous" } }
                    span { "Page " (number) " of " (grouped(pages)) }
                    @if number < pages { a rel="next" href=(to(number + 1)) { "Next →" } }
                }
            }
        }
    }

    pub(super) fn song_list(&self, name: &str, songs: &[Id]) -> Markup {
        self.paged(name, songs, |songs| self.song_table(songs.iter().map(|&song| (song, self.href(song)))))
    }

    /// Songs, each with the address that its title leads to.
    pub(super) fn song_table(&self, songs: impl ExactSizeIterator<Item = (Id, String)>) -> Markup {
        let kinds: Vec<_> = Kind::ANNOTATED.into_iter().filter(|&kind| self.uses(kind)).take(2).collect();
        html! {
            @if songs.len() == 0 { p.muted { "None." } } @else {
                table.songs {
                    thead { tr { th { "Song" } @for kind in &kinds { th { (super::layout::capitalised(kind.name())) } } th.wide { "Id" } } }
                    tbody {
                        @for (song, href) in songs {
                            tr {
                                td { a href=(href) dir="auto" { (self.graph.name(song)) } }
                                @for &kind in &kinds { td { (self.links(self.graph.values(song, SchemeTerms::from(kind).annotated))) } }
                                td.wide.muted { (self.graph.string(song, dcterms::IDENTIFIER).unwrap_or_default()) }
                            }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn links(&self, things: impl Iterator<Item = Id>) -> Markup {
        html! { @for (index, thing) in things.enumerate() { @if index > 0 { ", " } (self.link(thing)) } }
    }

    /// The rules that have a class or pattern on either side.
    pub(super) fn rules_about(&self, thing: Id) -> impl Iterator<Item = Id> {
        self.graph.having(fg::ANTECEDENT, thing).chain(self.graph.having(fg::CONSEQUENT, thing))
    }

    pub(super) fn rule_list(&self, rules: &[StoredRule]) -> Markup {
        html! {
            ul.findings {
                @for rule in rules {
                    li.negated[rule.negated] {
                        a href=(self.href(rule.id)) { (self.graph.sentence(rule)) }
                        " " small { "p = " (format!("{:.0}", rule.p)) }
                        @if let Some(caution) = &rule.caution { " " small.caution { (caution) } }
                    }
                }
            }
        }
    }

    /// The strongest of some rules under a heading; nothing if there are none.
    pub(super) fn findings(&self, heading: &str, rules: impl Iterator<Item = Id>) -> Markup {
        let rules: Vec<_> = self.graph.ranked_rules(rules).take(4 * PAGE_LENGTH).collect();
        let (first, rest) = rules.split_at(rules.len().min(6));
        html! {
            @if !rules.is_empty() {
                section {
                    h2 { (heading) }
                    (self.rule_list(first))
                    @if !rest.is_empty() { details { summary { (rest.len()) " more" } (self.rule_list(rest)) } }
                }
            }
        }
    }

    /// The classes that the request's parameters narrow songs to.
    pub(super) fn filters(&self) -> Outcome<Vec<(Kind, Id)>> {
        let chosen =
            Kind::ANNOTATED.into_iter().map(|kind| Ok(self.chosen(kind.name())?.map(|class| (kind, class))));
        chosen.filter_map(Result::transpose).collect()
    }

    /// The songs that are in every one of some classes.
    pub(super) fn narrowed(&self, filters: &[(Kind, Id)]) -> Vec<Id> {
        let mut songs: Vec<_> = self.graph.instances(fg::SONG).collect();
        for &(kind, class) in filters {
            let members: IdSet = self.graph.members(kind, class).collect();
            songs.retain(|&song| members.contains(song));
        }
        songs
    }

    pub(super) fn songs(&self) -> Outcome<Content> {
        let filters = self.filters()?;
        let (members, classes) =
            (self.narrowed(&filters), filters.iter().map(|&(_, class)| class).collect::<Vec<_>>());
        let is_about_both = |&rule: &Id| {
            classes.get(1).is_some_and(|&other| self.rules_about(other).any(|shared| shared == rule))
        };
        let rules: Vec<_> = classes
            .iter()
            .take(1)
            .flat_map(|&class| self.rules_about(class))
            .filter(is_about_both)
            .filter_map(|rule| self.graph.rule(rule))
            .collect();
        let body = html! {
            p.lead { (songs(members.len())) @for (index, &class) in classes.iter().enumerate() { (if index == 0 { " in " } else { " and " }) (self.trail(class)) } "." }
            (self.rule_list(&rules))
            (self.song_list("page", &members))
        };
        Ok(("Songs".into(), body))
    }
}

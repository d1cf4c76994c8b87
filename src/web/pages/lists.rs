//! Lists of songs and of rules, a page at a time.

use folkgraph::archive::Condition;
use folkgraph::archive::browse::{self, Finder, Rule, SongList, SongRow};
use folkgraph::labels::Kind;
use folkgraph::text::capitalised;
use maud::{Markup, html};

use super::Page;
use super::layout::{grouped, songs};
use crate::web::http::Outcome;

/// A phone has room for this many columns of labels.
const NARROW_SCHEMES: usize = 2;
/// So many findings under a heading are shown before the rest are asked for.
const FIRST_FINDINGS: usize = 6;

impl Page<'_> {
    /// One page of a list, which the parameter `name` chooses, with links to the others.
    pub(super) fn paged<T>(
        &self,
        name: &str,
        &browse::Page { number, pages, .. }: &browse::Page<T>,
        items: Markup,
    ) -> Markup {
        let to = |number: usize| {
            let others = self.request.parameters.iter().filter(|(key, _)| key != name);
            let others = others.map(|(key, value)| (key.as_str(), value.as_str()));
            format!(
                "{}#{name}",
                self.to_with(&self.request.path, others.chain([(name, number.to_string().as_str())]))
            )
        };
        html! {
            div id=(name) { (items) }
            @if pages > 1 {
                nav.pages aria-label="Pages" {
                    @if number > 1 { a rel="prev" href=(to(number - 1)) { "← Previous" } }
                    span { "Page " (number) " of " (grouped(pages)) }
                    @if number < pages { a rel="next" href=(to(number + 1)) { "Next →" } }
                }
            }
        }
    }

    pub(super) fn song_list(&self, name: &str, SongList { schemes, page }: &SongList) -> Markup {
        let href = |song: &SongRow| match &song.notes {
            Some(notes) => self.href_with(&song.link, "notes", &format!("{}-{}", notes.start + 1, notes.end)),
            None => self.href(&song.link),
        };
        let table = html! {
            @if page.items.is_empty() { p.muted { "None." } } @else {
                table.songs {
                    thead { tr {
                        th { "Song" }
                        @for (index, scheme) in schemes.iter().enumerate() { th class=[wide(index)] { (capitalised(scheme.name())) } }
                        th.wide { "Id" }
                    } }
                    tbody {
                        @for song in &page.items {
                            tr {
                                td { a href=(href(song)) dir="auto" { (song.link.full_name) } }
                                @for (index, labels) in song.labels.iter().enumerate() { td class=[wide(index)] { (self.links(labels)) } }
                                td.wide.muted { (song.id) }
                            }
                        }
                    }
                }
            }
        };
        self.paged(name, page, table)
    }

    pub(super) fn rule_list(&self, rules: &[Rule]) -> Markup {
        html! {
            ul.findings {
                @for rule in rules {
                    li.negated[rule.negated] {
                        a href=(self.href(&rule.link)) { (rule.sentence()) }
                        " " small { "p = " (format!("{:.0}", rule.p)) }
                        @if let Some(caution) = &rule.caution { " " small.caution { (caution) } }
                    }
                }
            }
        }
    }

    /// Some rules under a heading; nothing if there are none.
    pub(super) fn findings(&self, heading: &str, rules: &[Rule]) -> Markup {
        let (first, rest) = rules.split_at(rules.len().min(FIRST_FINDINGS));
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
    pub(super) fn conditions(&self) -> Vec<Condition> {
        let names = Kind::SHIPPED.into_iter().map(Kind::name).chain(["label"]);
        let keys = names.flat_map(|name| self.request.all(name)).map(str::trim).filter(|key| !key.is_empty());
        keys.map(|key| Condition::Class(key.to_owned())).collect()
    }

    pub(in crate::web) fn songs(&self) -> Outcome {
        let finder =
            Finder { within: self.conditions(), page: self.request.page("page"), ..Finder::default() };
        let found = self.archive.find_songs(&finder)?;
        let body = html! {
            p.lead {
                (songs(found.songs.page.total))
                @for (index, trail) in found.within.iter().enumerate() { (if index == 0 { " in " } else { " and " }) (self.trail(trail)) }
                "."
            }
            (self.rule_list(&found.rules))
            (self.song_list("page", &found.songs))
        };
        Ok(self.wrap(("Songs".into(), body)))
    }
}

fn wide(column: usize) -> Option<&'static str> {
    (column >= NARROW_SCHEMES).then_some("wide")
}

//! Genres against places. Each cell opens onto its rules and songs, and each heading onto the level below.

use maud::{Markup, html};

use super::{Content, Page};
use crate::archive::vocab::{fg, skos};
use crate::labels::Kind;
use crate::stats::Table;
use crate::store::{Id, IdSet};
use crate::web::http::Outcome;

const MOST_GENRES: usize = 24;
const MOST_PLACES: usize = 16;

impl Page<'_, '_> {
    /// The largest classes below one: its children, each opened up in turn while there is room.
    pub(super) fn axis(&self, kind: Kind, parent: Option<Id>, room: usize) -> Vec<Id> {
        let children =
            |parent| self.branches(kind, parent).into_iter().map(|(class, _)| class).collect::<Vec<_>>();
        let mut classes = children(parent);
        if classes.is_empty() {
            classes.extend(parent);
        }
        let opened: Vec<_> = classes
            .iter()
            .take(room)
            .flat_map(|&class| {
                Some(children(Some(class))).filter(|below| !below.is_empty()).unwrap_or(vec![class])
            })
            .collect();
        if opened.len() <= room || classes.len() < 3 {
            classes = opened;
            classes.sort_by_cached_key(|&class| std::cmp::Reverse(self.graph.members(kind, class).count()));
        }
        classes.truncate(room);
        classes.sort_by_key(|&class| self.graph.name(class));
        classes
    }

    pub(super) fn heat_map(&self) -> Outcome<Content> {
        let graph = self.graph;
        let (top_genre, top_place) = (self.chosen("genre")?, self.chosen("place")?);
        let (genres, places) =
            (self.axis(Kind::Genre, top_genre, MOST_GENRES), self.axis(Kind::Place, top_place, MOST_PLACES));
        let with_genre: IdSet = graph.pairs(fg::GENRE).map(|(song, _)| song).collect();
        let labelled: IdSet =
            graph.pairs(fg::PLACE).map(|(song, _)| song).filter(|&song| with_genre.contains(song)).collect();
        let members = |kind, class| {
            graph.members(kind, class).filter(|&song| labelled.contains(song)).collect::<Vec<_>>()
        };
        let columns: Vec<_> = places
            .iter()
            .map(|&place| (place, members(Kind::Place, place), self.rules_about(place).collect::<IdSet>()))
            .collect();
        let total = labelled.iter().count() as u32;

        let heading = |class: Id, genre: Option<Id>, place: Option<Id>| {
            let has_level_below = graph.having(skos::BROADER, class).next().is_some();
            let parameters = [("genre", genre), ("place", place)]
                .into_iter()
                .filter_map(|(name, class)| Some((name, self.key(class?))));
            let name = graph.string(class, skos::PREF_LABEL).unwrap_or_default();
            html! { @if has_level_below { a href=(self.to_with("heatmap", parameters)) { (name) " ›" } } @else { (self.link(class)) } }
        };
        let row = |genre: Id| {
            let (songs, rules): (IdSet, Vec<_>) =
                (members(Kind::Genre, genre).into_iter().collect(), self.rules_about(genre).collect());
            let a = songs.iter().count() as u32;
            html! {
                @for (place, from_there, place_rules) in &columns {
                    @let both = from_there.iter().filter(|&&song| songs.contains(song)).count() as u32;
                    @let has_rule = rules.iter().any(|&rule| place_rules.contains(rule) && !graph.flag(rule, fg::EXPLORATORY));
                    (self.cell(genre, *place, Table { both, a, b: from_there.len() as u32, total }, has_rule))
                }
            }
        };
        let body = html! {
            p.lead {
                "The number of songs of each genre from each of the largest places"
                @for class in top_genre.into_iter().chain(top_place) { ", within " (self.trail(class)) }
                ". " @if top_genre.or(top_place).is_some() { a href=(self.to("heatmap")) { "Show all." } }
            }
            p.legend {
                span.more { "more than expected" } span.fewer { "fewer than expected" } span.rule { "beyond chance" }
            }
            div.scroll tabindex="0" {
                table.heat {
                    thead { tr { td {} @for &place in &places { th scope="col" { span { (heading(place, top_genre, Some(place))) } } } } }
                    tbody { @for &genre in &genres { tr { th scope="row" { (heading(genre, Some(genre), top_place)) } (row(genre)) } } }
                }
            }
        };
        Ok(("Genre by place".into(), body))
    }

    fn cell(&self, genre: Id, place: Id, table: Table, has_rule: bool) -> Markup {
        // The standardised residual, so that a cell of few songs cannot look dramatic.
        let strength =
            ((f64::from(table.both) - table.expected()).abs() / (table.expected() + 1.0).sqrt() / 5.0)
                .min(1.0);
        let title = format!(
            "{} and {}: {} where {:.1} are expected",
            self.graph.name(genre),
            self.graph.name(place),
            table.both,
            table.expected()
        );
        html! {
            td class=(if table.is_excess() { "more" } else { "fewer" }) style=(format!("--strength:{:.0}%", 70.0 * strength)) {
                a.rule[has_rule] href=(self.to_with("songs", [("genre", self.key(genre)), ("place", self.key(place))])) title=(title) { (table.both) }
            }
        }
    }
}

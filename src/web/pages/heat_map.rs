//! One scheme against another. Each cell opens onto its rules and songs, and each heading onto the level below.

use folkgraph::archive::browse::{Heading, HeatCell, HeatMap, HeatMapAxes, Link};
use folkgraph::labels::Kind;
use maud::{Markup, html};

use super::Page;
use super::layout::{class_parameter, heat_map_title};
use crate::web::http::Outcome;

/// The standardised residual at which a cell has its full colour.
const FULL_RESIDUAL: f64 = 5.0;

impl Page<'_> {
    pub(in crate::web) fn heat_map(&self) -> Outcome {
        let [rows, columns] = ["rows", "columns"].map(|name| self.request.parameter(name).map(str::to_owned));
        let map = self.archive.heat_map(&HeatMapAxes { rows, columns, within: self.conditions() })?;
        let within = map.within.each_ref().map(|trail| trail.as_ref().and_then(|trail| trail.0.last()));
        let body = html! {
            p.lead {
                "The number of songs of each " (map.schemes[0]) " in each " (map.schemes[1]) ", for the largest of both"
                @for trail in map.within.iter().flatten() { ", within " (self.trail(trail)) }
                ". " @if within != [None, None] { a href=(self.heat_map_href(map.schemes, [None, None])) { "Show all." } }
            }
            (self.other_heat_maps(map.schemes))
            p.legend {
                span.more { "more than expected" } span.fewer { "fewer than expected" } span.rule { "beyond chance" }
            }
            div.scroll tabindex="0" {
                table.heat {
                    thead { tr { td {} @for column in &map.columns {
                        th scope="col" { span { (self.heading(&map, column, [within[0], Some(&column.link)])) } }
                    } } }
                    tbody { @for (row, cells) in map.rows.iter().zip(&map.cells) { tr {
                        th scope="row" { (self.heading(&map, row, [Some(&row.link), within[1]])) }
                        @for (column, cell) in map.columns.iter().zip(cells) { (self.cell(map.schemes, [&row.link, &column.link], cell)) }
                    } } }
                }
            }
        };
        Ok(self.wrap((heat_map_title(map.schemes), body)))
    }

    fn other_heat_maps(&self, shown: [Kind; 2]) -> Markup {
        let kinds: Vec<_> = self.profile.schemes.iter().map(|scheme| scheme.kind).collect();
        let pairs =
            kinds.iter().enumerate().flat_map(|(index, &a)| kinds[index + 1..].iter().map(move |&b| [a, b]));
        let others: Vec<_> = pairs.filter(|&pair| pair != shown).collect();
        html! {
            @if !others.is_empty() {
                p { "Also: " @for (index, &pair) in others.iter().enumerate() {
                    @if index > 0 { ", " } a href=(self.heat_map_href(pair, [None, None])) { (pair[0]) " by " (pair[1]) }
                } "." }
            }
        }
    }

    fn heat_map_href(&self, schemes: [Kind; 2], within: [Option<&Link>; 2]) -> String {
        let axes = [("rows", schemes[0].name()), ("columns", schemes[1].name())];
        let axes = axes.into_iter().filter(|_| Some(schemes) != self.profile.heat_map);
        let classes =
            schemes.into_iter().zip(within).filter_map(|(scheme, link)| Some(self.narrowing(scheme, link?)));
        self.to_with("heatmap", axes.chain(classes))
    }

    fn narrowing<'l>(&self, scheme: Kind, class: &'l Link) -> (&'l str, &'l str) {
        (class_parameter(scheme), self.key(&class.iri))
    }

    fn heading(&self, map: &HeatMap, heading: &Heading, opened: [Option<&Link>; 2]) -> Markup {
        html! {
            @if heading.has_level_below { a href=(self.heat_map_href(map.schemes, opened)) { (heading.link.name) " ›" } }
            @else { (self.link(&heading.link)) }
        }
    }

    fn cell(
        &self,
        schemes: [Kind; 2],
        [row, column]: [&Link; 2],
        &HeatCell { table, has_rule }: &HeatCell,
    ) -> Markup {
        // Standardised, so that a cell of few songs cannot look dramatic.
        let residual = (f64::from(table.both) - table.expected()).abs() / (table.expected() + 1.0).sqrt();
        let strength = (residual / FULL_RESIDUAL).min(1.0);
        let title = format!(
            "{} and {}: {} where {:.1} are expected",
            row.full_name,
            column.full_name,
            table.both,
            table.expected()
        );
        let songs =
            self.to_with("songs", [self.narrowing(schemes[0], row), self.narrowing(schemes[1], column)]);
        html! {
            td class=(if table.is_excess() { "more" } else { "fewer" }) style=(format!("--strength:{:.0}%", 70.0 * strength)) {
                a.rule[has_rule] href=(songs) title=(title) { (table.both) }
            }
        }
    }
}

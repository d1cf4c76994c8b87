//! The first page, and the page of an analysis.

use maud::{Markup, html};

use super::layout::{SCHEMES, grouped};
use super::{Content, Page};
use crate::archive::vocab::{dcterms, fg};
use crate::store::Id;

const HEADLINES: usize = 3;

impl Page<'_, '_> {
    pub(super) fn overview(&self) -> Content {
        let graph = self.graph;
        // Associations and intervals are the easiest to read, so they lead.
        let rank = |&analysis: &Id| {
            let name = graph.text(analysis).rsplit('/').next().unwrap_or_default();
            let kind = ["associations", "patterns", "antipatterns", "pairs"]
                .iter()
                .position(|kind| name.starts_with(kind));
            (kind.is_none_or(|kind| kind > 0 && !name.ends_with("-interval")), kind, name)
        };
        let mut analyses: Vec<_> = graph.instances(fg::ANALYSIS).collect();
        analyses.sort_by_key(rank);
        let headlines: Vec<_> = analyses
            .iter()
            .map(|&analysis| (analysis, graph.headlines(analysis, HEADLINES)))
            .filter(|(_, rules)| !rules.is_empty())
            .collect();
        let body = html! {
            @if let Some(text) = graph.string(graph.id(&graph.iris().archive()), dcterms::DESCRIPTION) { p.lead { (text) } }
            ul.figures {
                li { a href=(self.to("songs")) { b { (grouped(graph.instances(fg::SONG).count())) } "Songs" } }
                @for (kind, path, name) in SCHEMES.into_iter().filter(|(kind, ..)| self.uses(*kind)) {
                    li { a href=(self.to(path)) { b { (grouped(self.used_classes(kind).count())) } (name) } }
                }
                li { span { b { (grouped(graph.instances(fg::RULE).count())) } "Findings" } }
            }
            h2 { "What stands out" }
            p.muted {
                @if headlines.is_empty() && graph.withholds_findings() { "The songs have changed, and the findings have yet to be made again." }
                @else if analyses.is_empty() { "Nothing has been analysed yet." }
                @else if headlines.is_empty() { "Nothing in these songs can be told from chance." }
                @else { "These findings are about the songs collected here. Who collected what, and where, shapes them as much as the tradition does." }
            }
            div.cards {
                @for (analysis, rules) in &headlines {
                    section {
                        h3 { (self.link(*analysis)) }
                        (self.staleness(*analysis))
                        (self.rule_list(rules))
                    }
                }
            }
            h2 { "Collections" }
            p { (self.links(graph.instances(fg::COLLECTION))) }
        };
        (self.archive_title().to_owned(), body)
    }

    pub(super) fn staleness(&self, analysis: Id) -> Markup {
        if self.graph.is_restricted(analysis) {
            return html! { p { small.caution { "Withheld: this rests on something that the public does not see." } } };
        }
        html! { @if self.graph.flag(analysis, fg::STALE) { p { small.caution { "Songs or labels have changed since this was found." } } } }
    }

    pub(super) fn analysis(&self, analysis: Id) -> Content {
        let rules: Vec<_> = self.graph.ranked_rules(self.graph.having(fg::FROM_ANALYSIS, analysis)).collect();
        let number = |property| grouped(self.graph.parsed(analysis, property).unwrap_or(0));
        let body = html! {
            p.lead {
                (grouped(rules.len())) " findings that no other explains, corrected for " (number(fg::HYPOTHESES))
                " hypotheses. Weaker findings that were not kept: " (number(fg::LEFT_OUT)) "."
            }
            (self.staleness(analysis))
            (self.paged("page", &rules, |rules| self.rule_list(rules)))
            (self.data_links(analysis))
        };
        (self.graph.name(analysis).to_owned(), body)
    }
}

//! The first page, and the page of an analysis.

use folkgraph::archive::browse::{Analysis, AnalysisFindings, Overview};
use maud::{Markup, html};

use super::layout::{grouped, scheme_title};
use super::{Content, Page};

impl Page<'_> {
    pub(super) fn overview(&self, overview: &Overview) -> Content {
        let body = html! {
            @if let Some(text) = &overview.description { p.lead { (text) } }
            ul.figures {
                li { a href=(self.to("songs")) { b { (grouped(overview.songs)) } "Songs" } }
                @for (scheme, labels) in &overview.schemes {
                    li { a href=(self.scheme_href(scheme)) { b { (grouped(*labels)) } (scheme_title(scheme.kind)) } }
                }
                li { span { b { (grouped(overview.findings)) } "Findings" } }
            }
            h2 { "What stands out" }
            p.muted {
                @if overview.headlines.is_empty() && overview.withholds_findings { "The songs have changed, and the findings have yet to be made again." }
                @else if !overview.is_analysed { "Nothing has been analysed yet." }
                @else if overview.headlines.is_empty() { "Nothing in these songs can be told from chance." }
                @else { "These findings are about the songs collected here. Who collected what, and where, shapes them as much as the tradition does." }
            }
            div.cards {
                @for (analysis, rules) in &overview.headlines {
                    section { h3 { (self.link(&analysis.link)) } (staleness(analysis)) (self.rule_list(rules)) }
                }
            }
            h2 { "Collections" }
            p { (self.links(&overview.collections)) }
        };
        (self.archive_title().to_owned(), body)
    }

    pub(super) fn analysis(
        &self,
        AnalysisFindings { analysis, hypotheses, left_out, rules }: &AnalysisFindings,
    ) -> Content {
        let body = html! {
            p.lead {
                (grouped(rules.total)) " findings that no other explains, corrected for " (grouped(*hypotheses))
                " hypotheses. Weaker findings that were not kept: " (grouped(*left_out)) "."
            }
            (staleness(analysis))
            (self.paged("page", rules, self.rule_list(&rules.items)))
            (self.data_links(&analysis.link))
        };
        (analysis.link.full_name.clone(), body)
    }
}

pub(super) fn staleness(analysis: &Analysis) -> Markup {
    html! {
        @if analysis.is_withheld { p { small.caution { "Withheld: this rests on something that the public does not see." } } }
        @else if analysis.is_stale { p { small.caution { "Songs or labels have changed since this was found." } } }
    }
}

//! A rule with its counterexamples, and a conjunctive concept with its members.

use folkgraph::archive::browse::{NamedConcept, Rule, RuleDetails};
use folkgraph::stats::Table;
use folkgraph::text::capitalised;
use maud::{Markup, html};

use super::layout::{grouped, songs};
use super::overview::staleness;
use super::{Content, Page};

impl Page<'_> {
    pub(super) fn rule(&self, details: &RuleDetails) -> Content {
        let RuleDetails { rule, examples, against, bearing_out, .. } = details;
        let body = html! {
            p.lead { (rule.sentence()) }
            @if let Some(caution) = &rule.caution { p { small.caution { "Take care: " (caution) "." } } }
            @if let Some(analysis) = &details.analysis { (staleness(analysis)) }
            @for example in examples { (self.example(example)) }
            @if !examples.is_empty() { (self.score_scripts()) }
            div.columns { div { h2 { "The counts" } (self.counts(rule)) } aside { h2 { "The test" } (self.test(details)) } }
            h2 { "Counterexamples (" (grouped(against.page.total)) ")" }
            (self.song_list("against", against))
            h2 { "Songs that bear it out (" (grouped(bearing_out.page.total)) ")" }
            (self.song_list("for", bearing_out))
            (self.data_links(&rule.link))
        };
        (rule.link.full_name.clone(), body)
    }

    fn counts(&self, rule: &Rule) -> Markup {
        let row = |table: Table| html! { @for count in [table.both, table.a - table.both, table.a] { td { (grouped(count as usize)) } } };
        html! {
            div.scroll { table.counts {
                thead { tr { td {} th scope="col" { (self.link(&rule.consequent.link)) } th scope="col" { "Not" } th scope="col" { "All" } } }
                tbody {
                    tr { th scope="row" { (self.link(&rule.antecedent.link)) } (row(rule.table)) }
                    tr { th scope="row" { "Other songs" } (row(rule.table.without_a())) }
                }
            } }
            p.muted { "By chance, about " (format!("{:.1}", rule.table.expected())) " songs would have both." }
        }
    }

    fn test(&self, details: &RuleDetails) -> Markup {
        let witnesses = [
            ("Distinct tunes", details.tunes),
            ("Collectors", details.collectors),
            ("Sources", details.sources),
        ];
        let related = [
            ("Concept", Some(&details.concept)),
            ("Explained by", details.explained_by.as_ref()),
            ("Found by", details.analysis.as_ref().map(|analysis| &analysis.link)),
        ];
        html! {
            dl {
                dt { "Confidence" } dd { (format!("{:.0}%", 100.0 * details.confidence)) }
                dt { "p" } dd { (format!("{:.1}", details.rule.p)) " (Fisher's exact test)" }
                dt { "q" } dd { (format!("{:.1e}", details.q)) " (corrected for the whole search)" }
                @for (name, count) in witnesses { @if let Some(count) = count { dt { (name) } dd { (count) " bear it out" } } }
                @for (name, link) in related { @if let Some(link) = link { dt { (name) } dd { (self.link(link)) } } }
            }
        }
    }

    pub(super) fn concept(&self, concept: &NamedConcept) -> Content {
        let body = html! {
            p.lead { "The " (songs(concept.songs.page.total)) " with each of " (self.links(&concept.conjuncts)) "." }
            (self.findings("Findings", &concept.rules))
            (self.song_list("page", &concept.songs))
            (self.data_links(&concept.link))
        };
        (capitalised(concept.title.as_ref().unwrap_or(&concept.link.full_name)), body)
    }
}

//! A rule with its counterexamples, and a conjunctive concept with its members.

use maud::{Markup, html};

use super::layout::{capitalised, grouped, songs};
use super::{Content, Page};
use crate::archive::findings::StoredRule;
use crate::archive::form::terms::PROGRESSION;
use crate::archive::vocab::{SchemeTerms, dcterms, fg, rdf};
use crate::store::{Id, IdSet};

impl Page<'_, '_> {
    pub(super) fn rule(&self, rule: &StoredRule) -> Content {
        let graph = self.graph;
        let members: Vec<_> = graph.having(rdf::TYPE, rule.concept).collect();
        let others = self.without_consequent(rule, &members);
        let (bearing_out, against) = if rule.negated { (others, members) } else { (members, others) };
        let patterns = [rule.antecedent, rule.consequent]
            .into_iter()
            .filter(|&side| graph.is_a(side, fg::PATTERN))
            .collect::<Vec<_>>();
        let body = html! {
            p.lead { (graph.sentence(rule)) }
            @if let Some(caution) = &rule.caution { p { small.caution { "Take care: " (caution) "." } } }
            @for analysis in graph.values(rule.id, fg::FROM_ANALYSIS) { (self.staleness(analysis)) }
            @for &pattern in &patterns { (self.pattern_in_notes(pattern)) }
            @if !patterns.is_empty() { (self.score_scripts()) }
            div.columns { div { h2 { "The counts" } (self.counts(rule)) } aside { h2 { "The test" } (self.test(rule)) } }
            h2 { "Counterexamples (" (grouped(against.len())) ")" }
            (self.song_list("against", &against))
            h2 { "Songs that bear it out (" (grouped(bearing_out.len())) ")" }
            (self.song_list("for", &bearing_out))
            (self.data_links(rule.id))
        };
        (graph.name(rule.id).to_owned(), body)
    }

    /// The songs with the antecedent of which it is known that they lack the consequent.
    fn without_consequent(&self, rule: &StoredRule, members: &[Id]) -> Vec<Id> {
        let graph = self.graph;
        let property = graph
            .kind_of(rule.antecedent)
            .map_or(fg::CONTAINS_PATTERN, |kind| SchemeTerms::from(kind).implied);
        let known: IdSet = match graph.kind_of(rule.consequent) {
            None => graph.pairs(fg::MELODY).chain(graph.pairs(PROGRESSION)).map(|(song, _)| song).collect(),
            Some(kind) => {
                let (annotated, broader) =
                    (SchemeTerms::from(kind).annotated, graph.ancestors(rule.consequent));
                let vague: IdSet =
                    broader.into_iter().flat_map(|class| graph.having(annotated, class)).collect();
                graph.pairs(annotated).map(|(song, _)| song).filter(|&song| !vague.contains(song)).collect()
            }
        };
        graph
            .having(property, rule.antecedent)
            .filter(|song| known.contains(*song) && members.binary_search(song).is_err())
            .collect()
    }

    fn counts(&self, rule: &StoredRule) -> Markup {
        let row = |table: crate::stats::Table| html! { @for count in [table.both, table.a - table.both, table.a] { td { (grouped(count as usize)) } } };
        html! {
            table.counts {
                thead { tr { td {} th scope="col" { (self.link(rule.consequent)) } th scope="col" { "Not" } th scope="col" { "All" } } }
                tbody {
                    tr { th scope="row" { (self.link(rule.antecedent)) } (row(rule.table)) }
                    tr { th scope="row" { "Other songs" } (row(rule.table.without_a())) }
                }
            }
            p.muted { "By chance, about " (format!("{:.1}", rule.table.expected())) " songs would have both." }
        }
    }

    fn test(&self, rule: &StoredRule) -> Markup {
        let graph = self.graph;
        let witnesses = [
            ("Distinct tunes", fg::VARIANT_GROUPS),
            ("Collectors", fg::COLLECTORS),
            ("Sources", fg::SOURCES),
        ];
        html! {
            dl {
                dt { "Confidence" } dd { (format!("{:.0}%", 100.0 * graph.parsed(rule.id, fg::CONFIDENCE).unwrap_or(0.0))) }
                dt { "p" } dd { (format!("{:.1}", rule.p)) " (Fisher's exact test)" }
                dt { "q" } dd { (format!("{:.1e}", graph.parsed(rule.id, fg::Q_VALUE).unwrap_or(1.0))) " (corrected for the whole search)" }
                @for (name, property) in witnesses { @if let Some(count) = graph.string(rule.id, property) { dt { (name) } dd { (count) " bear it out" } } }
                @for (name, property) in [("Concept", fg::CONCEPT), ("Explained by", fg::FOLDED_UNDER), ("Found by", fg::FROM_ANALYSIS)] {
                    @for value in graph.values(rule.id, property) { dt { (name) } dd { (self.link(value)) } }
                }
            }
        }
    }

    pub(super) fn concept(&self, concept: Id) -> Content {
        let graph = self.graph;
        let members: Vec<_> = graph.having(rdf::TYPE, concept).collect();
        let body = html! {
            p.lead { "The " (songs(members.len())) " with each of " (self.links(graph.values(concept, fg::CONJUNCT))) "." }
            (self.findings("Findings", graph.having(fg::CONCEPT, concept)))
            (self.song_list("page", &members))
            (self.data_links(concept))
        };
        (capitalised(graph.string(concept, dcterms::TITLE).unwrap_or_else(|| graph.name(concept))), body)
    }
}

//! A rule with its counterexamples, and a conjunctive concept with its members.

use serde::Serialize;

use super::{Analysis, Example, Focus, Link, Rule, SongList};
use crate::graph::Graph;
use crate::graph::findings::StoredRule;
use crate::graph::vocab::{dcterms, fg, rdf};
use crate::store::Id;

/// All that is known of a finding.
#[derive(Debug, Clone, Serialize)]
pub struct RuleDetails {
    /// The finding.
    pub rule: Rule,
    /// The analysis that made it.
    pub analysis: Option<Analysis>,
    /// Its patterns in notes.
    pub examples: Vec<Example>,
    /// The share of the antecedent's songs for which it holds.
    pub confidence: f64,
    /// The p-value, corrected for the whole search.
    pub q: f64,
    /// How many distinct tunes bear it out.
    pub tunes: Option<usize>,
    /// How many collectors do.
    pub collectors: Option<usize>,
    /// How many sources do.
    pub sources: Option<usize>,
    /// The songs with both traits.
    pub concept: Link,
    /// A rule that says the same, or explains it.
    pub explained_by: Option<Link>,
    /// The songs that break it, against the background that it was found with.
    pub against: SongList,
    /// The songs that bear it out.
    pub bearing_out: SongList,
}

/// A conjunctive concept in the graph.
#[derive(Debug, Clone, Serialize)]
pub struct NamedConcept {
    /// The concept.
    pub link: Link,
    /// The name that a user gave it, if one did.
    pub title: Option<String>,
    /// What every member has.
    pub conjuncts: Vec<Link>,
    /// The findings about it.
    pub rules: Vec<Rule>,
    /// Its members.
    pub songs: SongList,
}

impl RuleDetails {
    pub(super) fn of(graph: &Graph<'_>, rule: &StoredRule, focus: Focus<'_>) -> Self {
        let cases = graph.cases(rule);
        Self {
            rule: Rule::of(graph, rule),
            analysis: graph.value(rule.id, fg::FROM_ANALYSIS).map(|analysis| Analysis::of(graph, analysis)),
            examples: [rule.antecedent, rule.consequent]
                .into_iter()
                .filter_map(|it| Example::of(graph, it))
                .collect(),
            confidence: graph.parsed(rule.id, fg::CONFIDENCE).unwrap_or(0.0),
            q: graph.parsed(rule.id, fg::Q_VALUE).unwrap_or(1.0),
            tunes: graph.parsed(rule.id, fg::VARIANT_GROUPS),
            collectors: graph.parsed(rule.id, fg::COLLECTORS),
            sources: graph.parsed(rule.id, fg::SOURCES),
            concept: Link::of(graph, rule.concept),
            explained_by: graph.value(rule.id, fg::FOLDED_UNDER).map(|other| Link::of(graph, other)),
            against: SongList::of(graph, &cases.against, focus.against),
            bearing_out: SongList::of(graph, &cases.bearing_out, focus.bearing_out),
        }
    }
}

impl NamedConcept {
    pub(super) fn of(graph: &Graph<'_>, concept: Id, focus: Focus<'_>) -> Self {
        Self {
            link: Link::of(graph, concept),
            title: graph.string(concept, dcterms::TITLE).map(str::to_owned),
            conjuncts: Link::all(graph, graph.values(concept, fg::CONJUNCT)),
            rules: Rule::strongest(graph, graph.having(fg::CONCEPT, concept).collect()),
            songs: SongList::of(graph, &graph.having(rdf::TYPE, concept).collect::<Vec<_>>(), focus.page),
        }
    }
}

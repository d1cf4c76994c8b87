//! A report as rules in the graph of its analysis.

use oxigraph::model::{Literal, NamedNode};
use serde_json::json;

use super::study::room_for;
use super::{Conjunct, Question, Report, Statement};
use crate::graph::Edit;
use crate::graph::vocab::{fg, rdfs, xsd};
use crate::mine::Confounder;
use crate::stats::Probability;
use crate::store::{Id, Pattern};

impl Edit<'_> {
    /// Replaces the graph of an analysis with at most `keep` of each class's findings, and returns how many
    /// it wrote. A rule that another public analysis states already is left to it.
    pub fn record(&mut self, report: &Report, keep: usize) -> usize {
        let (question, settings) = (&report.question, &report.settings);
        let mut parameters =
            json!({ "background": settings.background, "alpha": settings.alpha, "keep": keep });
        if let Question::Patterns(_, language, _) | Question::Pairs(language, _) = question {
            parameters["viewpoint"] = language.to_string().into();
            parameters["min-support"] = settings.min_support.into();
            parameters["min-lift"] = settings.min_lift.into();
            parameters["max-length"] = settings.max_length.unwrap_or(language.usual_length()).into();
        }
        let analysis = self
            .replace_analysis(&question.name(), &question.title(), &parameters, report.input_version)
            .subject;

        if let Some(variants) = &report.variants {
            variants.store(self);
        }

        let (graph, mut has_room) = (self.graph_before(), room_for(keep));
        let exists = |conjunct: &&Conjunct| match conjunct {
            Conjunct::Class { iri, criterion: None, .. } => graph.has(Pattern::ANY.subject(graph.id(iri))),
            Conjunct::Class { .. } | Conjunct::Pattern(_) => true,
        };
        let (inferred, concept) = (graph.id(&graph.iris().inferred()), graph.id(fg::CONCEPT));
        let is_taken = |iri: &NamedNode| {
            let mut statements = graph.quads(Pattern::ANY.subject(graph.id(iri)).predicate(concept));
            statements.any(|quad| {
                quad.graph != analysis && quad.graph != inferred && !graph.is_restricted(quad.graph)
            })
        };
        let name = |statement: &Statement| {
            let is_kept = has_room(statement.finding.class) && report.sides(statement).iter().all(exists);
            is_kept.then(|| self.rule_iri(report, statement)).filter(|iri| !is_taken(iri))
        };
        let iris: Vec<_> = report.statements.iter().map(name).collect();
        let rules: Vec<_> = iris.iter().map(|iri| iri.as_ref().map(|iri| self.intern(iri))).collect();
        for (statement, rule) in
            report.statements.iter().zip(&rules).filter_map(|(statement, rule)| Some((statement, (*rule)?)))
        {
            // An analysis that is withheld may state it still, with older counts.
            self.remove_matching(Pattern::ANY.subject(rule));
            self.write_rule(analysis, rule, report, statement);
            if let Some(parent) = statement.fold.and_then(|fold| rules[fold.under()]) {
                self.describe_id(analysis, rule).link(fg::FOLDED_UNDER, parent);
            }
        }
        let written = rules.iter().flatten().count();
        self.describe_id(analysis, analysis)
            .literal(fg::HYPOTHESES, report.hypotheses)
            .literal(fg::LEFT_OUT, (report.found - written) as u64);
        written
    }

    fn oriented(&self, report: &Report, statement: &Statement) -> [NamedNode; 2] {
        let [a, b] = report.sides(statement).map(|side| side.iri(self.iris()));
        if statement.rule.from_a { [a, b] } else { [b, a] }
    }

    fn rule_iri(&self, report: &Report, statement: &Statement) -> NamedNode {
        let [antecedent, consequent] = self.oriented(report, statement);
        let sign = if statement.rule.negated { "not" } else { "then" };
        self.iris().derived("rule", &[antecedent.as_str(), sign, consequent.as_str()])
    }

    fn write_rule(&mut self, analysis: Id, id: Id, report: &Report, statement: &Statement) {
        let Statement { finding, rule, checks, .. } = statement;
        let concept = self.write_concept(analysis, &report.sides(statement));
        let ([antecedent, consequent], table) = (self.oriented(report, statement), finding.table);
        let (antecedent_songs, consequent_songs) =
            if rule.from_a { (table.a, table.b) } else { (table.b, table.a) };
        let double = |p: Probability| Literal::new_typed_literal(p.to_string(), xsd::DOUBLE);
        let mut description = self.describe_id(analysis, id);
        description
            .a(fg::RULE)
            .literal(rdfs::LABEL, report.rule(statement))
            .link(fg::FROM_ANALYSIS, analysis)
            .link(fg::CONCEPT, concept)
            .add(fg::ANTECEDENT, &antecedent)
            .add(fg::CONSEQUENT, &consequent)
            .literal(fg::NEGATED, rule.negated)
            .literal(fg::CATEGORY, report.category(statement))
            .literal(fg::SUPPORT, table.both)
            .literal(fg::ANTECEDENT_SONGS, antecedent_songs)
            .literal(fg::CONSEQUENT_SONGS, consequent_songs)
            .literal(fg::TOTAL_SONGS, table.total)
            .literal(fg::CONFIDENCE, (rule.confidence * 1e6).round() / 1e6)
            .literal(fg::P_VALUE, double(finding.p))
            .literal(fg::Q_VALUE, double(finding.q))
            .literal(fg::LOG_P, (finding.p.log10() * 1e6).round() / 1e6)
            .literal(fg::EXPLORATORY, statement.is_exploratory());
        for check in checks {
            let property = match check.confounder {
                Confounder::Variants => fg::VARIANT_GROUPS,
                Confounder::Collector => fg::COLLECTORS,
                Confounder::Source => fg::SOURCES,
            };
            description.literal(property, check.witnesses);
        }
        let cautions = statement.cautions();
        if !cautions.is_empty() {
            description.literal(fg::CAUTION, cautions.join("; "));
        }
    }
}

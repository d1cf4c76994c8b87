//! Rules read back from the graph.

use crate::graph::Graph;
use crate::graph::vocab::fg;
use crate::stats::{Probability, Table};
use crate::store::{Id, IdSet};

/// A rule as an analysis wrote it. In its table, `a` is the antecedent and `b` the consequent.
#[derive(Debug, Clone)]
pub struct StoredRule {
    pub id: Id,
    pub antecedent: Id,
    pub consequent: Id,
    pub concept: Id,
    pub negated: bool,
    pub table: Table,
    pub p: Probability,
    pub caution: Option<String>,
}

impl Graph<'_> {
    /// A rule, unless part of it is missing or withheld.
    pub fn rule(&self, id: Id) -> Option<StoredRule> {
        let (link, count) =
            (|property| self.values(id, property).next(), |property| self.parsed(id, property));
        Some(StoredRule {
            id,
            antecedent: link(fg::ANTECEDENT)?,
            consequent: link(fg::CONSEQUENT)?,
            concept: link(fg::CONCEPT)?,
            negated: self.flag(id, fg::NEGATED),
            table: Table {
                both: count(fg::SUPPORT)?,
                a: count(fg::ANTECEDENT_SONGS)?,
                b: count(fg::CONSEQUENT_SONGS)?,
                total: count(fg::TOTAL_SONGS)?,
            },
            p: Probability::from_ln(self.parsed::<f64>(id, fg::LOG_P)? * std::f64::consts::LN_10),
            caution: self.string(id, fg::CAUTION).map(str::to_owned),
        })
        .filter(|rule| rule.table.is_possible())
    }

    /// Some rules by ascending p-value, without those that are folded under another.
    pub fn ranked_rules(&self, rules: impl Iterator<Item = Id>) -> impl Iterator<Item = StoredRule> {
        let [log_p, folded] = [fg::LOG_P, fg::FOLDED_UNDER].map(|property| self.id(property));
        let strength = |rule| Some((self.text(self.objects(rule, log_p).next()?).parse::<f64>().ok()?, rule));
        let mut ranked: Vec<_> =
            rules.filter(|&rule| self.objects(rule, folded).next().is_none()).filter_map(strength).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| self.text(a.1).cmp(self.text(b.1))));
        ranked.into_iter().filter_map(|(_, rule)| self.rule(rule))
    }

    /// The strongest rules of an analysis that pass the correction, at most one for each class or pattern.
    /// Those without a caution come first.
    pub fn headlines(&self, analysis: Id, count: usize) -> Vec<StoredRule> {
        let rules = self.having(fg::FROM_ANALYSIS, analysis);
        let sound = self.ranked_rules(rules).filter(|rule| !self.flag(rule.id, fg::EXPLORATORY));
        let mut rules: Vec<_> = sound.take(40 * count).collect();
        rules.sort_by_key(|rule| rule.caution.is_some());
        let mut seen = IdSet::default();
        let is_fresh = |rule: &StoredRule| {
            let is_fresh = !seen.contains(rule.antecedent) && !seen.contains(rule.consequent);
            seen.extend([rule.antecedent, rule.consequent].into_iter().filter(|_| is_fresh));
            is_fresh
        };
        rules.into_iter().filter(is_fresh).take(count).collect()
    }

    /// The rules that have a class or pattern on either side.
    pub fn rules_about(&self, thing: Id) -> impl Iterator<Item = Id> {
        self.having(fg::ANTECEDENT, thing).chain(self.having(fg::CONSEQUENT, thing))
    }
}

//! Rules read back from the graph, and put into plain sentences.

use crate::archive::Graph;
use crate::archive::vocab::fg;
use crate::labels::Kind;
use crate::stats::{Probability, Table};
use crate::store::{Id, IdSet};

/// A rule as an analysis wrote it. In its table, `a` is the antecedent and `b` the consequent.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "each field is the property of that name")]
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

    /// A rule in a sentence that claims no more than the counts do.
    pub fn sentence(&self, rule: &StoredRule) -> String {
        let (mut first, mut second, mut table) = (rule.antecedent, rule.consequent, rule.table);
        // "Of the lullabies, so many hold the pattern" is easier to take in than the reverse.
        if self.kind_of(first).is_none() && self.kind_of(second).is_some() {
            (first, second, table) = (second, first, Table { a: table.b, b: table.a, ..table });
        }
        let name = |thing| {
            self.string(thing, crate::archive::vocab::skos::PREF_LABEL).unwrap_or_else(|| self.name(thing))
        };
        let (first_name, second_name) = (name(first), name(second));
        let songs = match self.kind_of(first) {
            Some(Kind::Genre) => format!("songs of the genre {first_name}"),
            Some(Kind::Place) => format!("songs from {first_name}"),
            Some(Kind::Section) => format!("{first_name} parts of songs"),
            Some(kind) => format!("songs in the {kind} {first_name}"),
            None => format!("songs that hold {first_name}"),
        };
        let (be, hold) = if table.both == 1 { ("is", "holds") } else { ("are", "hold") };
        let claim = match self.kind_of(second) {
            Some(Kind::Genre) => format!("{be} of the genre {second_name}"),
            Some(Kind::Place) => format!("{be} from {second_name}"),
            Some(kind) => format!("{be} in the {kind} {second_name}"),
            None => format!("{hold} {second_name}"),
        };
        let how_many = match (table.both, rule.negated) {
            (0, _) => "none".to_owned(),
            (both, true) => format!("only {both} ({})", percent(both, table.a)),
            (both, false) => format!("{both} ({})", percent(both, table.a)),
        };
        let others = table.without_a();
        format!(
            "Of the {} {songs}, {how_many} {claim}, against {} of the others.",
            table.a,
            percent(others.both, others.a)
        )
    }
}

fn percent(part: u32, whole: u32) -> String {
    match 100.0 * f64::from(part) / f64::from(whole.max(1)) {
        0.0 => "none".into(),
        ..0.1 => "under 0.1%".into(),
        share @ (..9.95 | 99.5..100.0) => format!("{share:.1}%"),
        share => format!("{share:.0}%"),
    }
}

//! A finding in short, and the analysis that made it.

use serde::Serialize;

use super::Link;
use crate::graph::Graph;
use crate::graph::findings::StoredRule;
use crate::graph::vocab::fg;
use crate::labels::Kind;
use crate::stats::{Probability, Table};
use crate::store::Id;

/// The most findings that are given about one thing.
const MOST_RULES: usize = 120;

/// One run of one analysis.
#[derive(Debug, Clone, Serialize)]
pub struct Analysis {
    /// The analysis.
    pub link: Link,
    /// Whether songs or labels have changed since.
    pub is_stale: bool,
    /// Whether it rests on something that the public does not see.
    pub is_withheld: bool,
}

/// A finding that songs with one trait tend to have, or to lack, another.
#[derive(Debug, Clone, Serialize)]
pub struct Rule {
    /// The rule.
    pub link: Link,
    /// The trait that it starts from.
    pub antecedent: Trait,
    /// The trait that it predicts or denies.
    pub consequent: Trait,
    /// Whether it denies that.
    pub negated: bool,
    /// The counts, with the antecedent as `a`.
    pub table: Table,
    /// The p-value.
    pub p: Probability,
    /// What else could account for it.
    pub caution: Option<String>,
}

/// One side of a rule.
#[derive(Debug, Clone, Serialize)]
pub struct Trait {
    /// The class or pattern.
    pub link: Link,
    /// The scheme or column of a class.
    pub scheme: Option<Kind>,
}

impl Analysis {
    pub(super) fn of(graph: &Graph<'_>, analysis: Id) -> Self {
        Self {
            link: Link::of(graph, analysis),
            is_stale: graph.flag(analysis, fg::STALE),
            is_withheld: graph.is_restricted(analysis),
        }
    }
}

impl Rule {
    pub(in crate::archive) fn of(graph: &Graph<'_>, rule: &StoredRule) -> Self {
        let side = |id| Trait { link: Link::of(graph, id), scheme: graph.kind_of(id) };
        Self {
            link: Link::of(graph, rule.id),
            antecedent: side(rule.antecedent),
            consequent: side(rule.consequent),
            negated: rule.negated,
            table: rule.table,
            p: rule.p,
            caution: rule.caution.clone(),
        }
    }

    /// The strongest of some rules, without those that another explains.
    pub(super) fn strongest(graph: &Graph<'_>, rules: Vec<Id>) -> Vec<Self> {
        graph.ranked_rules(rules.into_iter()).take(MOST_RULES).map(|rule| Self::of(graph, &rule)).collect()
    }

    /// The rule in a sentence that claims no more than the counts do.
    pub fn sentence(&self) -> String {
        // "Of the lullabies, so many hold the pattern" is easier to take in than the reverse.
        let (first, second, table) = match (self.antecedent.scheme, self.consequent.scheme) {
            (None, Some(_)) => {
                (&self.consequent, &self.antecedent, Table { a: self.table.b, b: self.table.a, ..self.table })
            }
            _ => (&self.antecedent, &self.consequent, self.table),
        };
        let how_many = match (table.both, self.negated) {
            (0, _) => "none".to_owned(),
            (both, true) => format!("only {both} ({})", percent(both, table.a)),
            (both, false) => format!("{both} ({})", percent(both, table.a)),
        };
        let others = table.without_a();
        format!(
            "Of the {} {}, {how_many} {}, against {} of the others.",
            table.a,
            first.as_subject(),
            second.as_claim(table.both == 1),
            percent(others.both, others.a)
        )
    }
}

impl Trait {
    fn as_subject(&self) -> String {
        let name = &self.link.name;
        match self.scheme {
            Some(Kind::GENRE) => format!("songs of the genre {name}"),
            Some(Kind::PLACE) => format!("songs from {name}"),
            Some(Kind::SECTION) => format!("{name} parts of songs"),
            Some(kind) if kind.is_built_in() => format!("songs in the {kind} {name}"),
            Some(kind) => format!("songs with the {kind} {name}"),
            None => format!("songs that hold {name}"),
        }
    }

    fn as_claim(&self, is_of_one: bool) -> String {
        let name = &self.link.name;
        let (are, have, hold) = if is_of_one { ("is", "has", "holds") } else { ("are", "have", "hold") };
        match self.scheme {
            Some(Kind::GENRE) => format!("{are} of the genre {name}"),
            Some(Kind::PLACE) => format!("{are} from {name}"),
            Some(kind) if kind.is_built_in() => format!("{are} in the {kind} {name}"),
            Some(kind) => format!("{have} the {kind} {name}"),
            None => format!("{hold} {name}"),
        }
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

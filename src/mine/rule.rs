//! Turning an association into a rule.

use crate::stats::Table;

/// Whether two traits meet more or less often than chance would have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// More often: a distinctive pattern, or a positive rule.
    Over,
    /// Less often: an antipattern, or a negative rule.
    Under,
}

/// One reading of a table: `a → b`, `b → a`, `a → not b` or `b → not a`.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Rule {
    /// Whether `a` is the antecedent.
    pub from_a: bool,
    /// Whether the consequent is denied.
    pub negated: bool,
    /// The share of the antecedent's songs for which the rule holds.
    pub confidence: f64,
}

impl Rule {
    /// The reading of a table from one side. Its sign follows the deviation.
    pub fn new(table: Table, from_a: bool) -> Self {
        let negated = !table.is_excess();
        let antecedent = if from_a { table.a } else { table.b };
        let holds = if negated { antecedent - table.both } else { table.both };
        Self { from_a, negated, confidence: f64::from(holds) / f64::from(antecedent) }
    }

    /// The more confident of a table's two readings, as the Basque study orients its rules.
    pub fn best(table: Table) -> Self {
        let (forward, backward) = (Self::new(table, true), Self::new(table, false));
        if backward.confidence > forward.confidence { backward } else { forward }
    }

    /// The rule in words, given those for `a` and `b`: `Araba → danza`, or `G → not R`.
    pub fn show(self, a: &str, b: &str) -> String {
        let (antecedent, consequent) = if self.from_a { (a, b) } else { (b, a) };
        format!("{antecedent} → {}{consequent}", if self.negated { "not " } else { "" })
    }

    /// How often the rule holds, in a word.
    pub fn strength(self) -> &'static str {
        match self.confidence {
            1.0 => "always",
            0.5.. => "mostly",
            _ => "often",
        }
    }
}

//! The answer to a question, as plain values that outlast the graph they were found in.

use std::sync::Arc;

use super::variants::Variants;
use super::{Conjunct, Question};
use crate::labels::Kind;
use crate::mine::{Check, Finding, Fold, Rule, Settings, Silence};

/// What one analysis found.
#[derive(Debug, Clone)]
pub struct Report {
    /// What was asked.
    pub question: Question,
    /// With what settings.
    pub settings: Settings,
    /// The classes and patterns that the statements refer to by index.
    pub conjuncts: Vec<Conjunct>,
    /// The findings, strongest first.
    pub statements: Vec<Statement>,
    /// How many findings there were, with any that were dropped to keep within the limit for each class.
    pub found: usize,
    /// How many hypotheses the correction counted.
    pub hypotheses: u64,
    /// The path of each class with no finding, and why.
    pub silent: Vec<(String, Silence)>,
    pub(super) input_version: u64,
    pub(super) variants: Option<Arc<Variants>>,
}

/// A finding with its second thoughts. Its `class` and `with` are indices of [`Report::conjuncts`].
#[derive(Debug, Clone)]
pub struct Statement {
    /// The counts and tests.
    pub finding: Finding<usize>,
    /// How it reads as a rule.
    pub rule: Rule,
    /// The tests within variants, collectors and sources, where the archive has them.
    pub checks: Vec<Check>,
    /// The statement that says the same, if there is one.
    pub fold: Option<Fold>,
}

impl Statement {
    /// What the reader should be warned of.
    pub fn cautions(&self) -> Vec<String> {
        let exploratory = self.is_exploratory().then(|| "exploratory".to_owned());
        exploratory.into_iter().chain(self.checks.iter().filter_map(Check::caution)).collect()
    }

    /// Whether it fails the usual correction, whatever level was asked for.
    pub fn is_exploratory(&self) -> bool {
        self.finding.exploratory || self.finding.q.to_f64() > Settings::default().alpha
    }
}

impl Report {
    /// The two sides of a statement: `a` and `b` of its table.
    pub fn sides(&self, statement: &Statement) -> [&Conjunct; 2] {
        [&self.conjuncts[statement.finding.class], &self.conjuncts[statement.finding.with]]
    }

    /// A statement as a rule in words, such as `Araba → danza`.
    pub fn rule(&self, statement: &Statement) -> String {
        let [a, b] = self.sides(statement);
        statement.rule.show(&a.to_string(), &b.to_string())
    }

    /// A statement's orientation, such as `G → not R`: G is a genre, R a region, M a mode, F a tune family,
    /// C a collection, S a section class, L a label of the archive's own schemes, V a class of a column's values and
    /// P a pattern.
    pub fn category(&self, statement: &Statement) -> String {
        let [a, b] = self.sides(statement).map(|side| match side {
            Conjunct::Class { criterion: Some(_), .. } => "V",
            Conjunct::Class { kind, .. } => match *kind {
                Kind::GENRE => "G",
                Kind::PLACE => "R",
                Kind::MODE => "M",
                Kind::FAMILY => "F",
                Kind::COLLECTION => "C",
                Kind::SECTION => "S",
                _ => "L",
            },
            Conjunct::Pattern(_) => "P",
        });
        statement.rule.show(a, b)
    }
}

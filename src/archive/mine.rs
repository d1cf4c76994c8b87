//! One analysis with settings of the user's own.

use serde::Serialize;

use super::{Access, Archive, Error, Refusal};
use crate::graph::Graph;
use crate::graph::findings::{self, Report, Statement, Study};
use crate::labels::Kind;
use crate::mine::{Check, Direction, Language, Rule, Settings, Silence};
use crate::music::Viewpoint;
use crate::stats::{Probability, Table};

/// What to look for. Wherever a scheme is named, any public column will do: its text sorts songs by value, and its
/// numbers by range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// Which classes of one scheme go with, or avoid, which of another?
    Associations(String, String),
    /// Which patterns are common in each class and rare elsewhere, or the reverse?
    Patterns {
        /// The scheme, or `section` for the parts of songs.
        scheme: String,
        /// What patterns are made of; by default intervals, or for sections chords.
        language: Option<Language>,
        /// Whether they are to be common in the class, or rare.
        direction: Direction,
    },
    /// Which of the commonest patterns go together?
    Pairs {
        /// What patterns are made of.
        language: Language,
        /// How many to pair.
        patterns: usize,
    },
}

/// How to mine.
#[derive(Debug, Clone, PartialEq)]
pub struct Mining {
    /// What counts as a finding.
    pub settings: Settings,
    /// At most this many findings of an analysis are written for each class.
    pub keep: usize,
    /// Only to list the findings. None is written either if they are not checked, or if the handle sees what is withheld.
    pub is_dry_run: bool,
}

impl Default for Mining {
    fn default() -> Self {
        Self { settings: Settings::default(), keep: 20, is_dry_run: false }
    }
}

/// What one analysis found.
#[derive(Debug, Clone, Serialize)]
pub struct Mined {
    /// The findings, the strongest first.
    pub findings: Vec<Finding>,
    /// How many hypotheses the correction counted.
    pub hypotheses: u64,
    /// The path of each class with no finding, and why.
    pub silent: Vec<(String, Silence)>,
    /// How many findings were written into the graph, if any were to be.
    pub written: Option<usize>,
}

/// Two traits that meet more or less often than by chance.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    /// The class, or the first pattern of a pair.
    pub a: String,
    /// The other class, or the pattern.
    pub b: String,
    /// The counts of songs.
    pub table: Table,
    /// The one-tailed p-value.
    pub p: Probability,
    /// That, corrected for all the hypotheses.
    pub q: Probability,
    /// How it reads as a rule.
    pub rule: Rule,
    /// That rule in words, such as `Araba → danza`.
    pub statement: String,
    /// Its orientation, such as `G → not R`.
    pub category: String,
    /// The tests within variants, collectors and sources, where the archive has them.
    pub checks: Vec<Check>,
    /// What the reader should be warned of.
    pub cautions: Vec<String>,
    /// The index of the finding that says the same, if there is one.
    pub folded_under: Option<usize>,
}

impl Finding {
    fn of(report: &Report, statement: &Statement) -> Self {
        let [a, b] = report.sides(statement).map(ToString::to_string);
        Self {
            a,
            b,
            table: statement.finding.table,
            p: statement.finding.p,
            q: statement.finding.q,
            rule: statement.rule,
            statement: report.rule(statement),
            category: report.category(statement),
            checks: statement.checks.clone(),
            cautions: statement.cautions(),
            folded_under: statement.fold.map(|fold| fold.under()),
        }
    }
}

impl Question {
    /// How many patterns are paired by default.
    pub const USUAL_PAIR_PATTERNS: usize = findings::Question::USUAL_PAIR_PATTERNS;

    fn resolve(&self, graph: &Graph<'_>) -> Result<findings::Question, Error> {
        Ok(match self {
            Self::Associations(a, b) => {
                match (graph.find_division_of_songs(a)?, graph.find_division_of_songs(b)?) {
                    (a, b) if a == b => return Err(Refusal::SameSchemeTwice.into()),
                    (a, b) => findings::Question::Associations(a, b),
                }
            }
            Self::Patterns { scheme, language, direction } => {
                let kind = graph.find_scheme_or_column(scheme)?;
                let usual = if kind == Kind::SECTION { Viewpoint::Chord.into() } else { Language::default() };
                findings::Question::Patterns(kind, language.clone().unwrap_or(usual), *direction)
            }
            Self::Pairs { language, patterns } => findings::Question::Pairs(language.clone(), *patterns),
        })
    }
}

impl Archive {
    /// Runs one analysis, and writes its findings into the graph in place of those of its last run. Other writers wait
    /// only for that last step.
    pub fn mine(&self, question: &Question, mining: &Mining) -> Result<Mined, Error> {
        let report = self.read(|graph| {
            let question = question.resolve(graph)?;
            let mut study = Study::new(graph);
            for kind in question.kinds() {
                study.sort_by(graph, kind)?;
            }
            study.answer(&question, &mining.settings, None)
        })?;
        let is_kept = !mining.is_dry_run && mining.settings.checks && self.access == Access::Public;
        let written = is_kept.then(|| self.change("mine", |edit| Ok(edit.record(&report, mining.keep))));
        Ok(Mined {
            written: written.transpose()?.map(|change| change.outcome),
            findings: report.statements.iter().map(|statement| Finding::of(&report, statement)).collect(),
            hypotheses: report.hypotheses,
            silent: report.silent,
        })
    }
}

//! `folkgraph mine`.

mod listing;
mod options;

use clap::value_parser;

pub(super) use options::{Keep, Selection};

use super::context::count;
use super::{Context, Outcome};
use crate::archive::Access;
use crate::archive::findings::{Question, Study};
use crate::labels::Kind;
use crate::mine::{Direction, Settings};
use listing::list;
use options::{ByClass, Search};

/// This many classes without a finding are named.
const SILENCES: usize = 12;

/// Run one analysis with settings of your own, list its findings, and write them into the graph
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph mine associations
  folkgraph mine patterns --scheme place --viewpoint interval+duration
  folkgraph mine patterns --viewpoint interval,contour,phrase --max-length 3
  folkgraph mine patterns --scheme section --viewpoint chord
  folkgraph mine antipatterns --exploratory 3 --dry-run")]
pub(super) struct Mine {
    #[command(subcommand)]
    kind: Kinds,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    keep: Keep,
    /// For a class with no finding, list this many of its best candidates, marked as exploratory
    #[arg(long, global = true, value_name = "N", default_value_t = 0, num_args = 0..=1, default_missing_value = "3")]
    exploratory: usize,
    /// List the findings and leave the graph as it is, as --private also does
    #[arg(long, global = true)]
    dry_run: bool,
    /// For a quick look: skip the tests within variants, collectors and sources, and write nothing
    #[arg(long, global = true)]
    no_checks: bool,
}

#[derive(clap::Subcommand)]
enum Kinds {
    /// Classes of one scheme (a) that go with, or avoid, classes of another (b), at every level
    #[command(after_help = "Examples:
  folkgraph mine associations
  folkgraph mine associations genre mode --alpha 0.01")]
    Associations {
        /// The first scheme
        #[arg(default_value = "genre")]
        a: Kind,
        /// The second scheme
        #[arg(default_value = "place")]
        b: Kind,
    },
    /// The most general patterns that are common in a class and rare elsewhere
    #[command(after_help = "Examples:
  folkgraph mine patterns --scheme place --viewpoint interval+duration
  folkgraph mine patterns --min-support 10 --min-lift 5")]
    Patterns(ByClass),
    /// The most general patterns that are common elsewhere and rare in a class
    #[command(after_help = "Examples:
  folkgraph mine antipatterns
  folkgraph mine antipatterns --scheme place --viewpoint contour")]
    Antipatterns(ByClass),
    /// Patterns that occur in the same songs, other than by overlapping
    #[command(after_help = "Examples:
  folkgraph mine pairs --patterns 100")]
    Pairs {
        /// How many of the commonest patterns to pair
        #[arg(long, value_name = "N", default_value_t = Question::USUAL_PAIR_PATTERNS as u16, value_parser = value_parser!(u16).range(2..=2000))]
        patterns: u16,
        #[command(flatten)]
        search: Search,
    },
}

impl Mine {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let mut settings =
            Settings { exploratory: self.exploratory, checks: !self.no_checks, ..self.selection.settings() };
        let question = match &self.kind {
            Kinds::Associations { a, b } if a == b => return Err("name two different schemes".into()),
            Kinds::Associations { a, b } => Question::Associations(*a, *b),
            Kinds::Patterns(by) => Question::Patterns(
                by.scheme,
                by.search.apply(Some(by.scheme), &mut settings)?,
                Direction::Over,
            ),
            Kinds::Antipatterns(by) => Question::Patterns(
                by.scheme,
                by.search.apply(Some(by.scheme), &mut settings)?,
                Direction::Under,
            ),
            Kinds::Pairs { patterns, search } => {
                Question::Pairs(search.apply(None, &mut settings)?, (*patterns).into())
            }
        };
        let report = context.read(|graph| Ok(Study::new(graph).answer(&question, &settings, None)?))?;
        let mut summary =
            format!("{} among {} hypotheses", count(report.found, "finding"), report.hypotheses);
        if !self.dry_run && !self.no_checks && context.access == Access::Public {
            let written = context.edit(&context.open()?, |edit| Ok(edit.record(&report, self.keep.keep)))?;
            summary += &format!("; {written} written to the graph and {} left out", report.found - written);
        }
        list(context, &report)?;
        for (class, why) in report.silent.iter().take(SILENCES) {
            context.note(format!("No finding for {class}: {why}."));
        }
        if report.silent.len() > SILENCES {
            context.note(format!("Nor for {} more.", report.silent.len() - SILENCES));
        }
        let hint = if report.silent.is_empty() || self.exploratory > 0 {
            ""
        } else {
            " --exploratory lists the best candidates of the other classes."
        };
        context.note(format!("{summary}.{hint}"));
        Ok(())
    }
}

//! `folkgraph mine`.

mod listing;
mod options;

use clap::value_parser;
use folkgraph::archive::Question;
use folkgraph::mine::{Direction, Settings};

pub(super) use options::Selection;

use super::context::count;
use super::{Context, Outcome};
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
  folkgraph mine associations genre mode --alpha 0.01
  folkgraph mine associations genre year")]
    Associations {
        /// The first scheme, or any public column
        #[arg(default_value = "genre")]
        a: String,
        /// The second scheme, or any public column
        #[arg(default_value = "place")]
        b: String,
    },
    /// The most general patterns that are common in a class and rare elsewhere
    #[command(after_help = "Examples:
  folkgraph mine patterns --scheme place --viewpoint interval+duration
  folkgraph mine patterns --scheme collector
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

impl Kinds {
    /// The question, once the settings have taken in its options.
    fn question(self, settings: &mut Settings) -> Outcome<Question> {
        let mut by_class = |by: ByClass, direction| {
            by.search.apply_to(settings);
            Ok(Question::Patterns { scheme: by.scheme, language: by.search.language()?, direction })
        };
        match self {
            Self::Associations { a, b } => Ok(Question::Associations(a, b)),
            Self::Patterns(by) => by_class(by, Direction::Over),
            Self::Antipatterns(by) => by_class(by, Direction::Under),
            Self::Pairs { patterns, search } => {
                search.apply_to(settings);
                Ok(Question::Pairs {
                    language: search.language()?.unwrap_or_default(),
                    patterns: patterns.into(),
                })
            }
        }
    }
}

impl Mine {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let mut mining = self.selection.mining();
        mining.is_dry_run = self.dry_run;
        mining.settings.exploratory = self.exploratory;
        mining.settings.checks = !self.no_checks;
        let question = self.kind.question(&mut mining.settings)?;
        let report = context.shown()?.mine(&question, &mining)?;

        let found = report.findings.len();
        let mut summary = format!("{} among {} hypotheses", count(found, "finding"), report.hypotheses);
        if let Some(written) = report.written {
            summary += &format!("; {written} written to the graph and {} left out", found - written);
        }
        list(context, &report.findings, matches!(question, Question::Patterns { .. }))?;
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

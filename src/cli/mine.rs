//! `folkgraph mine`.

use clap::value_parser;

use super::context::count;
use super::output::{Cell, row};
use super::{Context, Outcome};
use crate::archive::Access;
use crate::archive::findings::{Question, Report, Statement, Study};
use crate::labels::{Background, Kind};
use crate::mine::{Confounder, Direction, Language, Rule, Settings};
use crate::music::Viewpoint;

/// A terminal shows this many findings.
const ROWS_FOR_READING: usize = 40;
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
    Associations {
        /// The first scheme
        #[arg(default_value = "genre")]
        a: Kind,
        /// The second scheme
        #[arg(default_value = "place")]
        b: Kind,
    },
    /// The most general patterns that are common in a class and rare elsewhere
    Patterns(ByClass),
    /// The most general patterns that are common elsewhere and rare in a class
    Antipatterns(ByClass),
    /// Patterns that occur in the same songs, other than by overlapping
    Pairs {
        /// How many of the commonest patterns to pair
        #[arg(long, value_name = "N", default_value_t = Question::USUAL_PAIR_PATTERNS as u16, value_parser = value_parser!(u16).range(2..=2000))]
        patterns: u16,
        #[command(flatten)]
        search: Search,
    },
}

#[derive(clap::Args)]
struct ByClass {
    /// The scheme whose classes are compared: genre, place, mode, family, collection, or section (of a chart)
    #[arg(long, default_value = "genre", value_parser = scheme)]
    scheme: Kind,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
struct Search {
    /// What patterns are made of: one viewpoint, several linked by +, or a list to draw sets from
    /// [default: interval; chord for sections]
    #[arg(long, long_help = viewpoint_help())]
    viewpoint: Vec<String>,
    /// The fewest songs that must hold a pattern
    #[arg(long, value_name = "SONGS", default_value_t = Settings::default().min_support, value_parser = value_parser!(u32).range(1..))]
    min_support: u32,
    /// How many times commoner it must be on one side than on the other
    #[arg(long, value_name = "RATIO", default_value_t = Settings::default().min_lift, value_parser = within(1.0, 1e9))]
    min_lift: f64,
    /// The most components in a pattern [default: 32; 3 or 4 for a list of viewpoints]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    max_length: Option<u8>,
    /// Give up after this many candidate patterns
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget)]
    budget: u64,
}

/// Which songs are compared, and which findings count.
#[derive(clap::Args, Default)]
pub(super) struct Selection {
    /// Which songs a class is compared with
    #[arg(long, global = true, value_enum, default_value_t)]
    background: Background,
    /// The highest q-value to report; 1 lists everything [default: 0.05]
    #[arg(long, global = true, value_name = "Q", value_parser = within(f64::MIN_POSITIVE, 1.0))]
    alpha: Option<f64>,
}

/// How much is written back.
#[derive(clap::Args)]
pub(super) struct Keep {
    /// Write at most this many findings of an analysis for each class
    #[arg(long, global = true, value_name = "N", default_value_t = Self::default().keep)]
    pub(super) keep: usize,
}

impl Default for Keep {
    fn default() -> Self {
        Self { keep: 20 }
    }
}

impl Selection {
    pub(super) fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings { background: self.background, alpha: self.alpha.unwrap_or(usual.alpha), ..usual }
    }
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.replace(',', ".").parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| {
            if most > 1.0 {
                format!("give a number of at least {least}")
            } else {
                "give a number above 0 and at most 1".into()
            }
        })
    }
}

fn scheme(text: &str) -> Result<Kind, &'static str> {
    match text {
        "section" | "sections" => Ok(Kind::Section),
        _ => clap::ValueEnum::from_str(text, false)
            .or(Err("use genre, place, mode, family, collection or section")),
    }
}

fn viewpoint_help() -> String {
    let names = Viewpoint::ALL.map(Viewpoint::name).join(", ");
    format!(
        "What patterns are made of: {names}.\n\ninterval+duration links two, so that every component has both. \
         interval,contour,duration allows a component any set of the three.\n\n\
         [default: interval; chord for sections]"
    )
}

impl Search {
    fn apply(&self, scheme: Option<Kind>, settings: &mut Settings) -> Outcome<Language> {
        let Self { min_support, min_lift, budget, .. } = *self;
        *settings = Settings {
            min_support,
            min_lift,
            budget,
            max_length: self.max_length.map(usize::from),
            ..settings.clone()
        };
        Ok(match (&self.viewpoint[..], scheme) {
            ([], Some(Kind::Section)) => Viewpoint::Chord.into(),
            ([], _) => Language::default(),
            (named, _) => named.join(",").parse()?,
        })
    }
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
            context.note(format!("No finding for {} more classes.", report.silent.len() - SILENCES));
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

fn list(context: &Context, report: &Report) -> Outcome {
    let is_by_class = matches!(report.question, Question::Patterns(..));
    let own: &[&str] = match is_by_class {
        true => &[
            "class",
            "pattern",
            "in_class",
            "class_songs",
            "elsewhere",
            "other_songs",
            "lift",
            "p",
            "q",
            ".confidence",
        ],
        false => &[
            ".a",
            ".b",
            "both",
            "a_songs",
            "b_songs",
            ".total",
            "p",
            "q",
            "rule",
            "confidence",
            ".converse_confidence",
            "category",
            ".strength",
        ],
    };
    let shared = [
        ".variant_groups",
        ".collectors",
        ".sources",
        ".p_variants",
        ".p_collectors",
        ".p_sources",
        ".folded_under",
        "caution",
    ];
    let mut table = context.table(&[own, &shared].concat())?;
    let mut statements: Vec<_> = report.statements.iter().collect();
    if table.is_for_reading() {
        statements.retain(|statement| statement.fold.is_none());
        statements.truncate(ROWS_FOR_READING);
        if !is_by_class {
            statements.sort_by_key(|statement| (statement.rule.negated, !statement.rule.from_a));
        }
    }
    for statement in &statements {
        let own =
            if is_by_class { pattern_cells(report, statement) } else { association_cells(report, statement) };
        table.push([own, scrutiny_cells(report, statement)].concat())?;
    }
    table.finish()?;
    if statements.len() < report.statements.len() {
        context.note(format!(
            "Shown: the strongest {} that no other explains. --format csv lists all.",
            statements.len()
        ));
    }
    Ok(())
}

fn pattern_cells(report: &Report, statement: &Statement) -> Vec<Cell> {
    let ([class, pattern], finding) = (report.sides(statement), &statement.finding);
    let (inside, outside) = (finding.table, finding.table.without_a());
    let lift = if statement.rule.negated { outside.lift() } else { inside.lift() };
    row![
        class.to_string(),
        pattern.to_string(),
        inside.both,
        inside.a,
        outside.both,
        outside.a,
        lift,
        finding.p,
        finding.q,
        statement.rule.confidence
    ]
}

fn association_cells(report: &Report, statement: &Statement) -> Vec<Cell> {
    let ([a, b], Statement { finding, rule, .. }) = (report.sides(statement), statement);
    let (table, converse) = (finding.table, Rule::new(finding.table, !rule.from_a));
    let counts =
        row![a.to_string(), b.to_string(), table.both, table.a, table.b, table.total, finding.p, finding.q];
    [
        counts,
        row![
            report.rule(statement),
            rule.confidence,
            converse.confidence,
            report.category(statement),
            rule.strength()
        ],
    ]
    .concat()
}

fn scrutiny_cells(report: &Report, statement: &Statement) -> Vec<Cell> {
    let checks = [Confounder::Variants, Confounder::Collector, Confounder::Source]
        .map(|confounder| statement.check(confounder));
    let witnesses = checks.map(|check| check.map(|check| check.witnesses).into());
    let p_values = checks.map(|check| check.map(|check| check.p).into());
    let parent = statement.fold.map(|fold| report.rule(&report.statements[fold.under()]));
    witnesses.into_iter().chain(p_values).chain(row![parent, statement.cautions().join("; ")]).collect()
}

//! A report as a table.

use crate::archive::findings::{Question, Report, Statement};
use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};
use crate::mine::{Confounder, Rule};

/// A terminal shows this many findings.
const ROWS_FOR_READING: usize = 40;

pub(super) fn list(context: &Context, report: &Report) -> Outcome {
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

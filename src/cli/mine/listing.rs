//! Findings as a table.

use folkgraph::archive::Finding;
use folkgraph::mine::{Confounder, Rule};

use crate::cli::output::{Cell, row};
use crate::cli::{Context, Outcome};

/// A terminal shows this many findings.
const ROWS_FOR_READING: usize = 40;

pub(super) fn list(context: &Context, findings: &[Finding], is_by_class: bool) -> Outcome {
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
    let mut shown: Vec<_> = findings.iter().collect();
    if table.is_for_reading() {
        shown.retain(|finding| finding.folded_under.is_none());
        shown.truncate(ROWS_FOR_READING);
        if !is_by_class {
            shown.sort_by_key(|finding| (finding.rule.negated, !finding.rule.from_a));
        }
    }
    for finding in &shown {
        let own = if is_by_class { pattern_cells(finding) } else { association_cells(finding) };
        table.push([own, scrutiny_cells(finding, findings)].concat())?;
    }
    table.finish()?;
    if shown.len() < findings.len() {
        context.note(format!(
            "Shown: the strongest {} that no other explains. --format csv lists all.",
            shown.len()
        ));
    }
    Ok(())
}

fn pattern_cells(finding: &Finding) -> Vec<Cell> {
    let Finding { a: class, b: pattern, table: inside, p, q, rule, .. } = finding;
    let outside = inside.without_a();
    let lift = if rule.negated { outside.lift() } else { inside.lift() };
    row![class, pattern, inside.both, inside.a, outside.both, outside.a, lift, *p, *q, rule.confidence]
}

fn association_cells(finding: &Finding) -> Vec<Cell> {
    let Finding { a, b, table, p, q, rule, statement, category, .. } = finding;
    let converse = Rule::new(*table, !rule.from_a);
    let counts = row![a, b, table.both, table.a, table.b, table.total, *p, *q];
    [counts, row![statement, rule.confidence, converse.confidence, category, rule.strength()]].concat()
}

fn scrutiny_cells(finding: &Finding, all: &[Finding]) -> Vec<Cell> {
    let checks = [Confounder::Variants, Confounder::Collector, Confounder::Source]
        .map(|confounder| finding.checks.iter().find(|check| check.confounder == confounder));
    let witnesses = checks.map(|check| check.map(|check| check.witnesses).into());
    let p_values = checks.map(|check| check.map(|check| check.p).into());
    let parent = finding.folded_under.map(|index| &all[index].statement);
    witnesses.into_iter().chain(p_values).chain(row![parent, finding.cautions.join("; ")]).collect()
}

//! `folkgraph analyse`.

use std::io::Write;

use super::context::count;
use super::mine::{Keep, Selection};
use super::output::{Format, printable, row};
use super::{Context, Outcome, relabel};
use crate::archive::findings::{Report, Study};
use crate::archive::{Access, Graph};

/// How many findings of each analysis are put into words.
const HEADLINES: usize = 3;

/// Run every analysis that the data allows, and write the findings into the graph
///
/// It looks for associations between the schemes, and for the patterns of interval, rhythm and scale degree
/// that each genre, place or other class favours. Where songs have chords it looks for progressions too, and
/// it tags the sections of charts. It suggests labels for the songs that lack them.
/// Restricted songs take no part.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  folkgraph analyse
  folkgraph analyse --background all --keep 50")]
pub(super) struct Analyse {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    keep: Keep,
}

impl Analyse {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let (archive, settings, keep) = (context.open()?, self.selection.settings(), self.keep.keep);
        let (reports, suggestions, tagging) = archive.read(Access::Public, |graph| {
            let study = Study::new(graph);
            if study.songs.ids().is_empty() {
                return Err("the store has no songs to analyse; import some first".into());
            }
            let (questions, progress) = (study.usual_questions(), context.progress("Analysing"));
            progress.set_length(questions.len() as u64);
            let answers = progress
                .wrap_iter(questions.iter())
                .map(|question| study.answer(question, &settings, Some(keep)));
            let reports: Vec<_> =
                answers.filter_map(|answer| answer.map_err(|error| context.problem(error)).ok()).collect();
            let tagging =
                graph.tag_charts(&study.songs, Default::default()).map_err(|error| context.problem(error));
            Outcome::Ok((reports, relabel::analyse(context, graph, &study)?, tagging.ok().flatten()))
        })?;
        let written = context.edit(&archive, |edit| {
            suggestions(edit)?;
            tagging.iter().for_each(|tagging| edit.record_tagging(tagging));
            Ok(reports.iter().map(|report| edit.record(report, keep)).collect::<Vec<_>>())
        })?;
        if reports.is_empty() {
            context.note("There is nothing to mine: that needs melodies, or labels in two schemes.");
        }
        match context.format {
            None | Some(Format::Table) => {
                archive.read(Access::Public, |graph| describe(graph, &reports, &written, keep))
            }
            Some(_) => context.table(&["analysis", "hypotheses", "found", "written", "left_out"])?.rows(
                (reports.iter().zip(written)).map(|(report, written)| {
                    row![
                        report.question.name(),
                        report.hypotheses,
                        report.found,
                        written,
                        report.found - written
                    ]
                }),
            ),
        }
    }
}

fn describe(graph: &Graph<'_>, reports: &[Report], written: &[usize], keep: usize) -> Outcome {
    let mut out = std::io::stdout().lock();
    let scope = if graph.is_synthetic() {
        "these synthetic songs"
    } else {
        "this collection, and may not hold of the tradition"
    };
    writeln!(out, "These findings are about {scope}.")?;
    for (report, &written) in reports.iter().zip(written) {
        let left_out = match report.found - written {
            0 => String::new(),
            left_out => format!("; {left_out} beyond the strongest {keep} of a class were left out"),
        };
        writeln!(out, "\n{}: {}{left_out}", report.question.title(), count(report.found, "finding"))?;
        for rule in graph.headlines(graph.id(&graph.iris().analysis(&report.question.name())), HEADLINES) {
            let caution = rule.caution.as_ref().map_or(String::new(), |caution| format!("; {caution}"));
            writeln!(out, "  {} (p = {:.0}{caution})", printable(&graph.sentence(&rule)), rule.p)?;
        }
        match &report.silent[..] {
            [] => {}
            [(class, why)] => writeln!(out, "  None for {}: {why}.", printable(class))?,
            silent => writeln!(out, "  None for {} classes; `folkgraph mine` says why.", silent.len())?,
        }
    }
    Ok(())
}

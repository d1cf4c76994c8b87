//! `folkgraph analyse`.

use std::io::Write;

use folkgraph::archive::{Deferred, Summary};

use super::advice::{explained, quoted};
use super::context::count;
use super::mine::Selection;
use super::output::{Format, printable, row};
use super::{Context, Outcome};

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
}

impl Analyse {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let mining = self.selection.mining();
        let analysed = context.archive.analyse(&mining, &context.progress("Analysing"))?;
        for problem in &analysed.problems {
            context.problem(explained(problem));
        }
        for &Deferred { scheme, songs } in &analysed.deferred {
            let (songs, name) = (count(songs, "song"), quoted(scheme.name()));
            context.note(format!(
                "For {songs} without {}, run `folkgraph suggest {name}`.",
                scheme.with_article()
            ));
        }
        if analysed.suggestions > 0 {
            let made = count(analysed.suggestions, "suggestion");
            context.note(format!("Made {made}; `folkgraph review list` shows them."));
        }
        if analysed.searches.is_empty() {
            context.note("There is nothing to mine: that needs melodies, or labels in two schemes.");
        }
        let cells = |it: &Summary| row![&it.name, it.hypotheses, it.found, it.written, it.found - it.written];
        match context.format {
            None | Some(Format::Table) => {
                describe(&analysed.searches, context.archive.is_synthetic()?, mining.keep)
            }
            Some(_) => context
                .table(&["analysis", "hypotheses", "found", "written", "left_out"])?
                .rows(analysed.searches.iter().map(cells)),
        }
    }
}

fn describe(searches: &[Summary], is_synthetic: bool, keep: usize) -> Outcome {
    let mut out = std::io::stdout().lock();
    let scope = if is_synthetic {
        "these synthetic songs"
    } else {
        "this collection, and may not hold of the tradition"
    };
    writeln!(out, "These findings are about {scope}.")?;
    for search in searches {
        let left_out = match search.found - search.written {
            0 => String::new(),
            left_out => format!("; {left_out} beyond the strongest {keep} of a class were left out"),
        };
        writeln!(out, "\n{}: {}{left_out}", printable(&search.title), count(search.found, "finding"))?;
        for rule in &search.headlines {
            let caution = rule.caution.as_ref().map_or(String::new(), |caution| format!("; {caution}"));
            writeln!(out, "  {} (p = {:.0}{caution})", printable(&rule.sentence()), rule.p)?;
        }
        match &search.silent[..] {
            [] => {}
            [(class, why)] => writeln!(out, "  None for {}: {why}.", printable(class))?,
            silent => writeln!(out, "  None for {} classes; `folkgraph mine` says why.", silent.len())?,
        }
    }
    Ok(())
}

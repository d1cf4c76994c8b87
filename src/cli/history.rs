//! `folkgraph history` and `undo`.

use folkgraph::archive::{State, Step};

use super::context::Mood;
use super::output::row;
use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List each import, correction and review, the oldest first
    ///
    /// Where anything is withheld, the numbers of songs are shown only with --private.
    #[command(after_help = "Examples:
  folkgraph history
  folkgraph history --private --format json")]
    History,
    /// Take back the last import, prune, update, correction or review; run it again for the one before
    ///
    /// What `remove` has erased stays erased. Analyses are not taken back, and become stale.
    #[command(after_help = "Examples:
  folkgraph undo
  folkgraph undo --release")]
    Undo {
        /// Go ahead even if that makes a withheld song or column public
        #[arg(long)]
        release: bool,
    },
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::History => {
                let steps = context.shown()?.history()?;
                let columns =
                    ["step", "time", "author", "action", "about", "added", "changed", "removed", "state"];
                context.table(&columns)?.rows(steps.into_iter().map(cells))
            }
            Self::Undo { release } => undo(context, release),
        }
    }
}

fn cells(step: Step) -> Vec<super::output::Cell> {
    let state = match step.state {
        State::Standing => "stands",
        State::Undone => "undone",
        State::Final => "for good",
    };
    let [added, changed, removed] =
        step.songs.map_or([None; 3], |it| [it.added, it.changed, it.removed].map(Some));
    row![
        step.number,
        step.time,
        step.author,
        step.action,
        step.about.join(", "),
        added,
        changed,
        removed,
        state
    ]
}

fn undo(context: &Context, may_release: bool) -> Outcome {
    let undone = context.archive.undo(may_release)?;
    context.expose(&undone.exposure, Mood::Done);
    let Step { number, time, author, action, about, .. } = undone.step;
    let about = if about.is_empty() { String::new() } else { format!(" of {}", about.join(", ")) };
    context.note(format!("Took back step {number}: {action}{about}, by {author} at {time}."));
    if undone.is_past_erasure {
        context.note("What was removed since then stays removed.");
    }
    Ok(())
}

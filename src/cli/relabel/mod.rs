//! `folkgraph suggest`, `audit`, `evaluate` and `review`.

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _context: &Context) -> Outcome {
        match self {}
    }
}

/// The part of `folkgraph analyse` that suggests labels and tune families. It works on the snapshot, and
/// returns the step that writes its results.
pub(super) fn analyse(
    _context: &Context,
    _graph: &crate::archive::Graph<'_>,
    _study: &crate::archive::findings::Study,
) -> Outcome<impl FnOnce(&mut crate::archive::Edit<'_>) -> Outcome + use<>> {
    Ok(|_: &mut crate::archive::Edit<'_>| Ok(()))
}

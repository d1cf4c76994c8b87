//! `folkgraph search` and `similar`.

use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _context: &Context) -> Outcome {
        match self {}
    }
}

//! The command line: arguments in, library calls, tables out.
//!
//! Results go to standard output and everything else to standard error. The exit status is 0 on success, 1
//! if anything failed, even one file of many, and 2 for a mistake in the arguments.

mod admin;
mod advice;
mod analyse;
mod audio;
mod choices;
mod concept;
mod context;
mod curate;
mod demo;
mod export;
mod form;
mod history;
mod import;
#[cfg(unix)]
mod interrupt;
mod mine;
mod notes;
mod output;
mod query;
mod relabel;
mod search;
mod serve;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use context::Context;
use output::Format;

/// Why a command stopped. Each error's own text is meant for the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;
type Outcome<T = ()> = Result<T, Failure>;

/// A knowledge graph for folk-song archives: import songs, find what is typical, and serve it by SPARQL
#[derive(Parser)]
#[command(name = "folkgraph", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    /// The folder of the store; any command that writes creates it
    #[arg(long, global = true, env = "FOLKGRAPH_STORE", default_value = "folkgraph-store", value_name = "DIR", help_heading = GLOBAL)]
    store: PathBuf,
    /// How to write results [default: a table on a terminal, otherwise CSV]
    #[arg(long, global = true, ignore_case = true, help_heading = GLOBAL)]
    format: Option<Format>,
    /// Include restricted songs and private columns
    #[arg(long, global = true, help_heading = GLOBAL)]
    private: bool,
    #[command(subcommand)]
    command: Command,
}

#[cfg(unix)]
const INTERRUPTED: &str = "Interrupted. Nothing is half-written: the store holds a change whole or not at all. Run the command again to finish.";

const GLOBAL: &str = "Options of every command";

const EXAMPLES: &str = "Examples:
  folkgraph demo
  folkgraph import catalogue.csv
  folkgraph analyse
  folkgraph query distinctive-patterns
  folkgraph serve";

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    Import(import::Import),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Analyse),
    Query(query::Query),
    #[command(flatten)]
    Web(serve::Command),
    Mine(mine::Mine),
    #[command(flatten)]
    Concept(concept::Command),
    #[command(flatten)]
    Search(search::Command),
    #[command(flatten)]
    Relabel(relabel::Command),
    #[command(flatten)]
    Curate(curate::Command),
    #[command(flatten)]
    History(history::Command),
    Notes(notes::Notes),
    #[command(flatten)]
    Audio(audio::Command),
    #[command(flatten)]
    Form(form::Command),
    Export(export::Export),
    #[command(flatten)]
    Admin(admin::Command),
}

impl Command {
    fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Demo(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Analyse(command) => command.run(context),
            Self::Query(command) => command.run(context),
            Self::Web(command) => command.run(context),
            Self::Mine(command) => command.run(context),
            Self::Concept(command) => command.run(context),
            Self::Search(command) => command.run(context),
            Self::Relabel(command) => command.run(context),
            Self::Curate(command) => command.run(context),
            Self::History(command) => command.run(context),
            Self::Notes(command) => command.run(context),
            Self::Audio(command) => command.run(context),
            Self::Form(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Admin(command) => command.run(context),
        }
    }
}

/// Runs the command that the process was given.
pub(super) fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_store_named = matches.value_source("store") == Some(ValueSource::CommandLine);
    let context = Context::new(cli.store, is_store_named, cli.format, cli.private);
    #[cfg(unix)]
    if !matches!(cli.command, Command::Web(_) | Command::Query(_)) {
        _ = interrupt::say(INTERRUPTED);
    }
    match cli.command.run(&context) {
        Err(failure) if !is_closed_pipe(&failure) => match failure.downcast_ref() {
            Some(error) => {
                context.problem(advice::explained(error));
                if advice::is_mistake_in_arguments(error) { ExitCode::from(2) } else { ExitCode::FAILURE }
            }
            None => {
                context.problem(failure);
                ExitCode::FAILURE
            }
        },
        _ => context.status(),
    }
}

/// A reader such as `head` that has seen enough is no error.
fn is_closed_pipe(failure: &Failure) -> bool {
    let io_error = match failure.downcast_ref() {
        Some(folkgraph::archive::Error::Io(error)) => Some(error),
        _ => failure.downcast_ref::<std::io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help =
                command.get_after_help().map(ToString::to_string).unwrap_or_default().replace("\\\n", "");
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  folkgraph ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words =
                    shlex::split(example).unwrap().into_iter().take_while(|word| word != ">" && word != "|");
                Cli::try_parse_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
            }
            commands.extend(command.get_subcommands().filter(|it| !it.is_hide_set()).cloned());
        }
    }
}

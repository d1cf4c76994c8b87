//! Looking after a store, and the program's own manual.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use folkgraph::archive::{Configuration, SchemeCounts};

use super::context::cannot_write;
use super::output::row;
use super::{Cli, Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show or set the archive's base IRI, title, publisher and licence
    #[command(after_help = "Examples:
  folkgraph config
  folkgraph config --base https://songs.example.org/ --title 'Songs of the valley'
  folkgraph config --licence https://creativecommons.org/licenses/by/4.0/")]
    Config(Config),
    /// Count what the store holds
    #[command(after_help = "Examples:
  folkgraph stats --format json")]
    Stats,
    /// Verify the store's tables, inferences, melodies and hierarchies
    #[command(after_help = "Examples:
  folkgraph check
  folkgraph --store backups/monday check")]
    Check,
    /// Copy the store to a new folder, even while it is served; use the copy as a store to restore it
    #[command(after_help = "Examples:
  folkgraph backup backups/monday
  folkgraph --store backups/monday backup restored-store")]
    Backup {
        /// The folder to make
        folder: PathBuf,
    },
    /// Print completions for a shell
    #[command(
        after_help = "Examples:\n  folkgraph completions bash > ~/.local/share/bash-completion/completions/folkgraph"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or write one for each command to a folder
    #[command(after_help = "Examples:\n  folkgraph man ~/.local/share/man/man1")]
    Man {
        /// The folder
        folder: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub(super) struct Config {
    /// The start of the archive's own IRIs; those that exist move to it
    #[arg(long, value_name = "IRI")]
    base: Option<String>,
    /// The archive's name
    #[arg(long)]
    title: Option<String>,
    /// A sentence or two about it
    #[arg(long)]
    description: Option<String>,
    /// Who publishes it
    #[arg(long)]
    publisher: Option<String>,
    /// The terms on which it is published, best given as an IRI
    #[arg(long, visible_alias = "license")]
    licence: Option<String>,
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Config(config) => return config.run(context),
            Self::Stats => return stats(context),
            Self::Check => {
                let faults = context.archive.check()?;
                faults.iter().take(100).for_each(|fault| context.problem(fault));
                context.note(if faults.is_empty() {
                    "The store is sound.".into()
                } else {
                    format!("{} faults.", faults.len())
                });
            }
            Self::Backup { folder } => {
                context.archive.back_up(&folder)?;
                context.note(format!("Copied the store, withheld parts included, to {}.", folder.display()));
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "folkgraph", &mut script);
                io::stdout().write_all(&script)?;
            }
            Self::Man { folder: None } => clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?,
            Self::Man { folder: Some(folder) } => {
                let written = std::fs::create_dir_all(&folder)
                    .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
                written.map_err(|error| cannot_write(&folder, error))?;
            }
        }
        Ok(())
    }
}

impl Config {
    fn run(self, context: &Context) -> Outcome {
        let Self { base, title, description, publisher, licence } = self;
        let changes = Configuration { base, title, description, publisher, licence };
        if changes != Configuration::default() {
            context.reported(context.archive.configure(&changes)?);
        }
        let now = context.shown()?.configuration()?;
        context.table(&["setting", "value"])?.rows([
            row!["base", now.base],
            row!["title", now.title],
            row!["description", now.description],
            row!["publisher", now.publisher],
            row!["licence", now.licence],
        ])
    }
}

fn stats(context: &Context) -> Outcome {
    let counts = context.shown()?.statistics()?;
    let mut rows = vec![
        row!["collections", counts.collections],
        row!["songs", counts.songs],
        row!["songs with a melody", counts.songs_with_melody],
    ];
    for SchemeCounts { scheme, labels, songs_without } in counts.schemes {
        rows.push(row![format!("{scheme} labels"), labels]);
        rows.push(row![format!("songs without {}", scheme.with_article()), songs_without]);
    }
    rows.extend([
        row!["patterns", counts.patterns],
        row!["concepts", counts.concepts],
        row!["rules", counts.rules],
        row!["decisions", counts.decisions],
        row!["analyses", counts.analyses],
        row!["stale analyses", counts.stale_analyses],
        row!["triples", counts.triples],
        row!["bytes on disk", counts.bytes_on_disk],
        row!["format version", counts.format_version],
    ]);
    context.table(&["measure", "value"])?.rows(rows)
}

//! Looking after a store, and the program's own manual.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use oxigraph::model::{Literal, NamedNode, Term};

use super::context::cannot_write;
use super::output::row;
use super::{Cli, Context, Outcome};
use crate::archive::vocab::{Iri, dcterms, fg};
use crate::archive::{Access, Graph, Iris};
use crate::labels::Kind;
use crate::store::{FORMAT_VERSION, Pattern};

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
    #[arg(long, value_name = "IRI", value_parser = Iris::new)]
    base: Option<Iris>,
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
                let faults = context.open()?.read(Access::Private, |graph| Outcome::Ok(graph.faults()))?;
                faults.iter().take(100).for_each(|fault| context.problem(fault));
                context.note(if faults.is_empty() {
                    "The store is sound.".into()
                } else {
                    format!("{} faults.", faults.len())
                });
            }
            Self::Backup { folder } => {
                context.open()?.store().back_up(&folder)?;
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
                written.map_err(|error| cannot_write(&folder, &error))?;
            }
        }
        Ok(())
    }
}

impl Config {
    fn run(self, context: &Context) -> Outcome {
        let settings: [(&str, Iri, Option<String>); 4] = [
            ("title", dcterms::TITLE, self.title),
            ("description", dcterms::DESCRIPTION, self.description),
            ("publisher", dcterms::PUBLISHER, self.publisher),
            ("licence", dcterms::LICENSE, self.licence),
        ];
        if self.base.is_some() || settings.iter().any(|(.., value)| value.is_some()) {
            context.edit(&context.create()?, |edit| {
                if let Some(base) = self.base {
                    edit.rebase(base)?;
                }
                for (property, text) in
                    settings.iter().filter_map(|(_, property, text)| Some((*property, text.as_deref()?)))
                {
                    let iri = NamedNode::new(text).ok().filter(|_| text.starts_with("http"));
                    let value = iri.map_or_else(|| Term::from(Literal::from(text)), Term::from);
                    edit.describe_archive(property, Some(value.as_ref()).filter(|_| !text.is_empty()));
                }
                Ok(())
            })?;
        }
        context.read(|graph| {
            let archive = graph.id(&graph.iris().archive());
            let rows =
                settings.iter().map(|(name, property, _)| row![*name, graph.string(archive, *property)]);
            context
                .table(&["setting", "value"])?
                .rows([row!["base", graph.iris().base()]].into_iter().chain(rows))
        })
    }
}

fn stats(context: &Context) -> Outcome {
    let bytes = context.open()?.store().size()?;
    context.read(|graph| {
        let mut rows: Vec<_> = counts(graph).into_iter().map(|(name, count)| row![name, count]).collect();
        rows.extend([row!["bytes on disk", bytes], row!["format version", FORMAT_VERSION]]);
        context.table(&["measure", "value"])?.rows(rows)
    })
}

fn counts(graph: &Graph<'_>) -> Vec<(String, usize)> {
    let songs = graph.songs();
    let instances = |name: &str, class| (name.to_owned(), graph.instances(class).count());
    let mut counts = vec![instances("collections", fg::COLLECTION), instances("songs", fg::SONG)];
    counts.push(("songs with a melody".into(), graph.pairs(fg::MELODY).count()));
    for labelling in Kind::ANNOTATED
        .map(|kind| graph.labelling(&songs, kind))
        .iter()
        .filter(|labelling| !labelling.iris.is_empty())
    {
        let unlabelled =
            (0..songs.ids().len()).filter(|&song| labelling.scheme.labels(song).is_empty()).count();
        counts.push((format!("{} labels", labelling.kind), labelling.iris.len()));
        counts.push((format!("songs without a {}", labelling.kind), unlabelled));
    }
    counts.extend([
        instances("patterns", fg::PATTERN),
        instances("concepts", fg::CONJUNCTIVE_CONCEPT),
        instances("rules", fg::RULE),
    ]);
    counts.extend([instances("decisions", fg::DECISION), instances("analyses", fg::ANALYSIS)]);
    counts.push(("stale analyses".into(), graph.stale_analyses().count()));
    counts.push(("triples".into(), graph.count(Pattern::ANY)));
    counts
}

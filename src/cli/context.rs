//! What every command needs: the store, the output format, and a voice on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Format, Table, printable};
use crate::archive::curation::Signature;
use crate::archive::history::Act;
use crate::archive::{Access, Archive, Edit, Exposure, Graph, Release};

/// Why a command stopped. Each error's own text is meant for the user.
pub(super) type Failure = Box<dyn std::error::Error + Send + Sync>;
pub(super) type Outcome<T = ()> = Result<T, Failure>;

pub(super) struct Context {
    pub(super) store: PathBuf,
    /// Whether the store was named on this command line, and not by default or by the environment.
    pub(super) is_store_named: bool,
    pub(super) format: Option<Format>,
    pub(super) access: Access,
    /// What the history calls this command's change.
    pub(super) act: Act,
    has_failed: AtomicBool,
}

impl Context {
    pub(super) fn new(
        store: PathBuf,
        is_store_named: bool,
        format: Option<Format>,
        private: bool,
        act: Act,
    ) -> Self {
        let access = if private { Access::Private } else { Access::Public };
        Self { store, is_store_named, format, access, act, has_failed: AtomicBool::new(false) }
    }

    /// Opens the store, which must exist.
    pub(super) fn open(&self) -> Outcome<Archive> {
        Ok(Archive::open(&self.store)?)
    }

    /// Opens the store, making it if need be.
    pub(super) fn create(&self) -> Outcome<Archive> {
        Ok(Archive::create(&self.store)?)
    }

    /// Reads the store, with the access that was asked for.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Graph<'_>) -> Outcome<T>) -> Outcome<T> {
        self.open()?.read(self.access, |graph| {
            if graph.is_synthetic() {
                self.note("This store is the synthetic demo: its songs were generated, and show nothing about real music.");
            }
            read(graph)
        })
    }

    /// Changes an archive, and says what that meant for the public.
    pub(super) fn edit<T>(
        &self,
        archive: &Archive,
        change: impl FnOnce(&mut Edit<'_>) -> Outcome<T>,
    ) -> Outcome<T> {
        self.announce_wait(archive);
        let (outcome, exposure) = archive.edit_as(&self.act, change)?;
        self.expose(&exposure, Mood::Done);
        Ok(outcome)
    }

    /// Says so if another writer must finish first.
    pub(super) fn announce_wait(&self, archive: &Archive) {
        if archive.store().is_being_written() {
            self.note("Waiting for another folkgraph to finish writing to the store…");
        }
    }

    /// Names all that a change released, and says what it withheld.
    pub(super) fn expose(&self, exposure: &Exposure, mood: Mood) {
        if !exposure.released.is_empty() {
            let verb = mood.choose("Released", "Would release");
            self.note(format!("{verb} to the public: {}.", Release::listed(&exposure.released)));
        }
        if !exposure.upheld.is_empty() {
            self.note(format!(
                "Still withheld, since nobody said otherwise: {}. `folkgraph set SONG access public` releases one.",
                some_of(&exposure.upheld, 50)
            ));
        }
        if !exposure.twins.is_empty() {
            let pairs: Vec<_> =
                exposure.twins.iter().map(|(song, twin)| format!("{twin} (like {song})")).collect();
            self.warn(format!(
                "still public, but much like a song that is now withheld: {}",
                some_of(&pairs, 50)
            ));
        }
        if exposure.derived > 0 {
            self.note(format!(
                "Findings, suggestions and models that rest on what is now withheld {} withheld too, until they are \
                 made again; `folkgraph analyse` does that.",
                mood.choose("are", "would be")
            ));
        }
    }

    /// Says so if findings are missing because they are withheld, and tells whether they are.
    pub(super) fn note_withheld_findings(&self, graph: &Graph<'_>) -> bool {
        let withholds = graph.withholds_findings();
        if withholds {
            self.note(
                "Some findings or suggestions rest on what is withheld; `folkgraph analyse` makes them anew, and \
                 --private shows them as they are.",
            );
        }
        withholds
    }

    /// Starts the table of results. A column whose name starts with `.` is left out on a terminal.
    pub(super) fn table(&self, columns: &[&str]) -> io::Result<Table> {
        Table::new(self.format(), columns, Box::new(io::stdout().lock()))
    }

    pub(super) fn format(&self) -> Format {
        self.format.unwrap_or_else(Format::usual)
    }

    /// A progress bar, which shows only on a terminal. Its length starts at zero.
    pub(super) fn progress(&self, doing: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(0)
            .with_style(style)
            .with_message(doing.to_owned())
            .with_finish(indicatif::ProgressFinish::AndClear)
    }

    pub(super) fn note(&self, message: impl Display) {
        _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
    }

    pub(super) fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Reports a failure that the command goes on after. The exit status will say so.
    pub(super) fn problem(&self, message: impl Display) {
        self.has_failed.store(true, Relaxed);
        self.note(format_args!("error: {message}"));
    }

    pub(super) fn status(&self) -> ExitCode {
        if self.has_failed.load(Relaxed) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Whether a message tells what happened, or what would.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    Done,
    Rehearsed,
}

impl Mood {
    pub(super) fn choose<T>(self, done: T, rehearsed: T) -> T {
        match self {
            Self::Done => done,
            Self::Rehearsed => rehearsed,
        }
    }
}

/// Who is at work, unless an option says.
pub(super) fn usual_author() -> String {
    let names = ["FOLKGRAPH_AUTHOR", "USER", "USERNAME"].into_iter();
    names.filter_map(|name| std::env::var(name).ok()).next().unwrap_or_else(|| "curator".into())
}

/// The options by which a curator signs a decision.
#[derive(clap::Args)]
pub(super) struct Signing {
    /// Who decides [default: your login name]
    #[arg(long, visible_alias = "by", env = "FOLKGRAPH_AUTHOR", value_name = "NAME", global = true)]
    author: Option<String>,
    /// Why
    #[arg(long, value_name = "TEXT", global = true)]
    reason: Option<String>,
}

impl Signing {
    pub(super) fn signature(&self) -> Signature {
        Signature { author: self.author.clone().unwrap_or_else(usual_author), reason: self.reason.clone() }
    }
}

/// The message for a file or folder that could not be made.
pub(super) fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}; choose another place or name", path.display())
}

/// `1 song`, `2 songs`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of some names, and how many more there are.
pub(super) fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}

/// Splits an argument of the form `NAME=VALUE`.
pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

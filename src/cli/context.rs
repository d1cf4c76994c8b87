//! What every command needs: the store, the output format, and a voice on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use folkgraph::archive::{Access, Archive, Changed, Error, Exposure, Release, Signature};
use folkgraph::intake;
use folkgraph::progress::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::output::{Format, Table, printable};

pub(super) struct Context {
    /// The archive, with the access that was asked for.
    pub(super) archive: Archive,
    /// Whether the store was named on this command line, and not by default or by the environment.
    pub(super) is_store_named: bool,
    pub(super) format: Option<Format>,
    has_failed: AtomicBool,
}

impl Context {
    pub(super) fn new(store: PathBuf, is_store_named: bool, format: Option<Format>, private: bool) -> Self {
        let archive = Archive::at(store)
            .with_access(if private { Access::Private } else { Access::Public })
            .signed(Signature { author: usual_author(), reason: None })
            .on_wait(|| {
                _ = writeln!(io::stderr(), "Waiting for another folkgraph to finish writing to the store…")
            });
        Self { archive, is_store_named, format, has_failed: AtomicBool::new(false) }
    }

    /// The archive for a command that shows what is in it, once the user has been told if that is synthetic.
    pub(super) fn shown(&self) -> Outcome<&Archive> {
        if self.archive.is_synthetic()? {
            self.note("This store is the synthetic demo: its songs were generated, and show nothing about real music.");
        }
        Ok(&self.archive)
    }

    /// Says what a change meant for the public, and gives its outcome.
    pub(super) fn reported<T>(&self, change: Changed<T>) -> T {
        self.expose(&change.exposure, Mood::Done);
        change.outcome
    }

    /// Reads songs that are not to be stored, and says what is wrong with any.
    pub(super) fn read_songs(&self, paths: &[PathBuf], voice: Option<String>) -> Outcome<Vec<intake::Song>> {
        let batch = intake::read_apart(paths, voice, &self.progress("Reading"))?;
        self.report_reading(&batch.warnings, &batch.problems);
        Ok(batch.songs)
    }

    pub(super) fn report_reading(&self, warnings: &[String], problems: &[folkgraph::read::Error]) {
        for warning in warnings {
            self.warn(warning);
        }
        for problem in problems {
            self.problem(problem);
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

    pub(super) fn note_withheld_findings(&self) {
        self.note(
            "Some findings or suggestions rest on what is withheld; `folkgraph analyse` makes them anew, and \
             --private shows them as they are.",
        );
    }

    /// Starts the table of results. A column whose name starts with `.` is left out on a terminal.
    pub(super) fn table(&self, columns: &[&str]) -> io::Result<Table> {
        Table::new(self.format(), columns, Box::new(io::stdout().lock()))
    }

    pub(super) fn format(&self) -> Format {
        self.format.unwrap_or_else(Format::usual)
    }

    /// A progress bar, which shows only on a terminal. Its length starts at zero.
    pub(super) fn progress(&self, doing: &str) -> Bar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Bar(ProgressBar::new(0)
            .with_style(style)
            .with_message(doing.to_owned())
            .with_finish(indicatif::ProgressFinish::AndClear))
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

/// A progress bar. It goes when it is dropped.
pub(super) struct Bar(ProgressBar);

impl Progress for Bar {
    fn expect(&self, steps: usize) {
        self.0.inc_length(steps as u64);
    }

    fn advance(&self) {
        self.0.inc(1);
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
fn usual_author() -> String {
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
    /// The archive, for changes under this signature.
    pub(super) fn sign(self, context: &Context) -> Archive {
        context
            .archive
            .signed(Signature { author: self.author.unwrap_or_else(usual_author), reason: self.reason })
    }
}

/// The error for a file or folder that could not be made.
pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::Unwritable(path.to_owned(), error)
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

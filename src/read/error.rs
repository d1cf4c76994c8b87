//! What can go wrong in reading a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file, or one tune in it, could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The file could not be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// The file may be valid, but uses something that folkgraph does not read.
    #[error("not supported: {0}")]
    Unsupported(String),
    /// The file passes a stated limit.
    #[error("too large: {0}")]
    OverLimit(String),
}

/// A [`Cause`] with its place.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file, once known.
    pub path: Option<PathBuf>,
    /// The line or table row, counted from one.
    pub line: Option<usize>,
    /// What went wrong.
    pub cause: Cause,
}

impl Error {
    pub(crate) fn malformed(message: impl fmt::Display) -> Self {
        Cause::Malformed(message.to_string()).into()
    }

    pub(crate) fn unsupported(message: impl fmt::Display) -> Self {
        Cause::Unsupported(message.to_string()).into()
    }

    pub(crate) fn over_limit(message: impl fmt::Display) -> Self {
        Cause::OverLimit(message.to_string()).into()
    }

    /// Sets the line, unless a more exact one is already known.
    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    /// Names the file, unless one is already named.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: self.path.or_else(|| Some(path.to_owned())), ..self }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { path: None, line: None, cause }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Cause::Io(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.cause.fmt(f)
    }
}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

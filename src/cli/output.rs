//! Results as a table for a terminal, or as CSV, TSV or JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::read::catalogue::spreadsheet_text;
use crate::stats::Probability;

/// The widest cell of a terminal table.
const CELL_WIDTH: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Tsv,
    Json,
}

impl Format {
    pub(super) fn usual() -> Self {
        if io::stdout().is_terminal() { Self::Table } else { Self::Csv }
    }
}

/// One value of a row.
#[derive(Debug, Clone)]
pub(super) enum Cell {
    Empty,
    Text(String),
    Integer(i64),
    Number(f64),
    Probability(Probability),
    Truth(bool),
}

/// Makes a row of cells from values of any of their types.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::cli::output::Cell::from($value)),*] };
}
pub(super) use row;

macro_rules! cell_from {
    ($($from:ty => |$value:ident| $cell:expr),* $(,)?) => {
        $(impl From<$from> for Cell {
            fn from($value: $from) -> Self {
                $cell
            }
        })*
    };
}

cell_from! {
    &str => |text| Self::Text(text.to_owned()),
    &String => |text| Self::Text(text.clone()),
    String => |text| Self::Text(text),
    i32 => |number| Self::Integer(number.into()),
    u32 => |number| Self::Integer(number.into()),
    u64 => |number| Self::Integer(number as i64),
    usize => |number| Self::Integer(number as i64),
    f32 => |number| Self::Number(number.to_string().parse().unwrap_or(number.into())),
    f64 => |number| Self::Number(number),
    Probability => |p| Self::Probability(p),
    bool => |truth| Self::Truth(truth),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    fn exact(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => spreadsheet_text(text),
            Self::Integer(number) => number.to_string().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Probability(p) => p.to_string().into(),
            Self::Truth(truth) => truth.to_string().into(),
        }
    }

    fn json(&self) -> String {
        match self {
            Self::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
            Self::Empty => "null".into(),
            Self::Number(number) if !number.is_finite() => "null".into(),
            other => other.exact().into_owned(),
        }
    }

    fn brief(&self) -> String {
        match self {
            Self::Text(text) => shorten(&printable(text).replace(['\n', '\t'], " ")),
            Self::Number(number) if *number != 0.0 && number.abs() < 0.001 => format!("{number:.1e}"),
            Self::Number(number) if number.fract() != 0.0 && number.is_finite() => format!("{number:.3}"),
            Self::Probability(p) if p.to_f64() >= 0.001 => format!("{:.3}", p.to_f64()),
            Self::Probability(p) => format!("{p:.1}"),
            other => other.exact().into_owned(),
        }
    }
}

/// Text without the control characters by which a title could command a terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Keeps both ends of a long text, since the end of a path or an IRI says most.
fn shorten(text: &str) -> String {
    if text.width() <= CELL_WIDTH {
        return text.to_owned();
    }
    let fits = |room: usize| {
        let mut width = 0;
        move |c: &char| {
            width += c.width().unwrap_or(0);
            width <= room
        }
    };
    let start: String = text.chars().take_while(fits(CELL_WIDTH / 3)).collect();
    let end: Vec<_> = text.chars().rev().take_while(fits(CELL_WIDTH - CELL_WIDTH / 3 - 1)).collect();
    format!("{start}…{}", end.iter().rev().collect::<String>())
}

/// A table on its way out. Nothing is certain to be written before [`finish`](Self::finish).
pub(super) struct Table {
    columns: Vec<String>,
    sink: Sink,
}

enum Sink {
    Terminal(Box<dyn Write>, Vec<Vec<Cell>>),
    Delimited(Box<csv::Writer<Box<dyn Write>>>),
    Json(BufWriter<Box<dyn Write>>, usize),
}

impl Table {
    pub(super) fn new(format: Format, columns: &[&str], out: Box<dyn Write>) -> io::Result<Self> {
        let sink = match format {
            Format::Table => Sink::Terminal(out, Vec::new()),
            Format::Json => Sink::Json(BufWriter::new(out), 0),
            Format::Csv | Format::Tsv => {
                let separator = if format == Format::Csv { b',' } else { b'\t' };
                let mut writer =
                    csv::WriterBuilder::new().delimiter(separator).buffer_capacity(1 << 16).from_writer(out);
                writer
                    .write_record(
                        columns
                            .iter()
                            .map(|name| spreadsheet_text(name.trim_start_matches('.')).into_owned()),
                    )
                    .map_err(io_error)?;
                Sink::Delimited(Box::new(writer))
            }
        };
        Ok(Self { columns: columns.iter().map(|&name| name.to_owned()).collect(), sink })
    }

    /// Whether a person reads it, so that it may fold and shorten.
    pub(super) fn is_for_reading(&self) -> bool {
        matches!(self.sink, Sink::Terminal(..))
    }

    pub(super) fn push(&mut self, cells: Vec<Cell>) -> io::Result<()> {
        match &mut self.sink {
            Sink::Terminal(_, rows) => rows.push(cells),
            Sink::Delimited(writer) => {
                cells
                    .iter()
                    .try_for_each(|cell| writer.write_field(cell.exact().as_bytes()))
                    .map_err(io_error)?;
                writer.write_record(None::<&[u8]>).map_err(io_error)?;
            }
            Sink::Json(out, written) => {
                let member = |(name, cell): (&String, &Cell)| {
                    format!("{}: {}", Cell::from(name.trim_start_matches('.')).json(), cell.json())
                };
                let members: Vec<_> = self.columns.iter().zip(&cells).map(member).collect();
                write!(out, "{}\n  {{{}}}", if *written == 0 { "[" } else { "," }, members.join(", "))?;
                *written += 1;
            }
        }
        Ok(())
    }

    /// Adds rows and finishes.
    pub(super) fn rows(mut self, rows: impl IntoIterator<Item = Vec<Cell>>) -> super::Outcome {
        rows.into_iter().try_for_each(|cells| self.push(cells))?;
        Ok(self.finish()?)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Terminal(out, rows) => align(&self.columns, &rows, BufWriter::new(out)),
            Sink::Delimited(mut writer) => writer.flush(),
            Sink::Json(mut out, written) => {
                writeln!(out, "{}", if written == 0 { "[]" } else { "\n]" }).and_then(|()| out.flush())
            }
        }
    }
}

/// The library's own conversion hides a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn align(names: &[String], rows: &[Vec<Cell>], mut out: impl Write) -> io::Result<()> {
    let mut lines = vec![String::new(); rows.len() + 2];
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.starts_with('.')) {
        let is_text = rows.iter().any(|row| matches!(row[index], Cell::Text(_) | Cell::Truth(_)));
        let mut texts = vec![printable(name), String::new()];
        texts.extend(rows.iter().map(|row| row[index].brief()));
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        texts[1] = "─".repeat(width);
        for (line, text) in lines.iter_mut().zip(texts) {
            let padding = " ".repeat(width - text.width());
            line.extend(if is_text { [&text, &padding, "  "] } else { [&padding, &text, "  "] });
        }
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
    out.flush()
}

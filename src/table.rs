//! Tables as CSV, TSV or JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use crate::read::catalogue::spreadsheet_text;
use crate::stats::Probability;

/// A way to write a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    /// With commas between the cells.
    Csv,
    /// With tabs between them.
    Tsv,
    /// As an array with an object for each row.
    Json,
}

/// One value of a row.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "each variant is a value of that kind")]
pub enum Cell {
    Empty,
    Text(String),
    Integer(i64),
    Number(f64),
    Probability(Probability),
    Truth(bool),
}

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
    /// The value in full. Text that a spreadsheet would take for a formula is marked as text.
    pub fn exact(&self) -> Cow<'_, str> {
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
}

/// A table on its way out. Nothing is certain to be written before [`finish`](Self::finish).
pub struct TableWriter<W: Write>(Sink<W>);

enum Sink<W: Write> {
    Delimited(Box<csv::Writer<W>>),
    Json { out: BufWriter<W>, keys: Vec<String>, is_empty: bool },
}

impl<W: Write> TableWriter<W> {
    /// Starts a table with these columns.
    pub fn new(format: TableFormat, columns: Vec<String>, out: W) -> io::Result<Self> {
        let header: Vec<_> = columns.into_iter().map(Cell::Text).collect();
        let separator = match format {
            TableFormat::Csv => b',',
            TableFormat::Tsv => b'\t',
            TableFormat::Json => {
                let keys = header.iter().map(Cell::json).collect();
                return Ok(Self(Sink::Json { out: BufWriter::new(out), keys, is_empty: true }));
            }
        };
        let writer = csv::WriterBuilder::new().delimiter(separator).buffer_capacity(1 << 16).from_writer(out);
        let mut table = Self(Sink::Delimited(Box::new(writer)));
        table.push(&header)?;
        Ok(table)
    }

    /// Adds a row.
    pub fn push(&mut self, cells: &[Cell]) -> io::Result<()> {
        match &mut self.0 {
            Sink::Delimited(writer) => {
                for cell in cells {
                    writer.write_field(cell.exact().as_bytes()).map_err(io_error)?;
                }
                writer.write_record(None::<&[u8]>).map_err(io_error)
            }
            Sink::Json { out, keys, is_empty } => {
                let members: Vec<_> =
                    keys.iter().zip(cells).map(|(key, cell)| format!("{key}: {}", cell.json())).collect();
                let before = if std::mem::take(is_empty) { "[" } else { "," };
                write!(out, "{before}\n  {{{}}}", members.join(", "))
            }
        }
    }

    /// Ends the table.
    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Sink::Delimited(mut writer) => writer.flush(),
            Sink::Json { mut out, is_empty, .. } => {
                writeln!(out, "{}", if is_empty { "[]" } else { "\n]" })?;
                out.flush()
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

//! Results as a table for a terminal, or as CSV, TSV or JSON.

use std::io::{self, BufWriter, IsTerminal, Write};

pub(super) use folkgraph::table::Cell;
use folkgraph::table::{TableFormat, TableWriter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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

    /// The same for programs; none for a terminal.
    pub(super) fn for_programs(self) -> Option<TableFormat> {
        match self {
            Self::Table => None,
            Self::Csv => Some(TableFormat::Csv),
            Self::Tsv => Some(TableFormat::Tsv),
            Self::Json => Some(TableFormat::Json),
        }
    }
}

/// Makes a row of cells from values of any of their types.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::cli::output::Cell::from($value)),*] };
}
pub(super) use row;

/// A cell as a terminal shows it.
fn brief(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => shorten(&printable(text).replace(['\n', '\t'], " ")),
        Cell::Number(number) if *number != 0.0 && number.abs() < 0.001 => format!("{number:.1e}"),
        Cell::Number(number) if number.fract() != 0.0 && number.is_finite() => format!("{number:.3}"),
        Cell::Probability(p) if p.to_f64() >= 0.001 => format!("{:.3}", p.to_f64()),
        Cell::Probability(p) => format!("{p:.1}"),
        other => other.exact().into_owned(),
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
pub(super) enum Table {
    Terminal { out: Box<dyn Write>, columns: Vec<String>, rows: Vec<Vec<Cell>> },
    Exact(TableWriter<Box<dyn Write>>),
}

impl Table {
    pub(super) fn new(format: Format, columns: &[&str], out: Box<dyn Write>) -> io::Result<Self> {
        let Some(format) = format.for_programs() else {
            return Ok(Self::Terminal {
                out,
                columns: columns.iter().map(|&it| it.to_owned()).collect(),
                rows: Vec::new(),
            });
        };
        let columns = columns.iter().map(|name| name.trim_start_matches('.').to_owned()).collect();
        TableWriter::new(format, columns, out).map(Self::Exact)
    }

    /// Whether a person reads it, so that it may fold and shorten.
    pub(super) fn is_for_reading(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    pub(super) fn push(&mut self, cells: Vec<Cell>) -> io::Result<()> {
        match self {
            Self::Terminal { rows, .. } => rows.push(cells),
            Self::Exact(writer) => writer.push(&cells)?,
        }
        Ok(())
    }

    /// Adds rows and finishes.
    pub(super) fn rows(mut self, rows: impl IntoIterator<Item = Vec<Cell>>) -> super::Outcome {
        rows.into_iter().try_for_each(|cells| self.push(cells))?;
        Ok(self.finish()?)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        match self {
            Self::Terminal { out, columns, rows } => align(&columns, &rows, BufWriter::new(out)),
            Self::Exact(writer) => writer.finish(),
        }
    }
}

fn align(names: &[String], rows: &[Vec<Cell>], mut out: impl Write) -> io::Result<()> {
    let mut lines = vec![String::new(); rows.len() + 2];
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.starts_with('.')) {
        let is_text = rows.iter().any(|row| matches!(row[index], Cell::Text(_) | Cell::Truth(_)));
        let mut texts = vec![printable(name), String::new()];
        texts.extend(rows.iter().map(|row| brief(&row[index])));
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

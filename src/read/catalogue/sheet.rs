//! A table as a header and rows of text, whatever its format.

use std::borrow::Cow;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::{delimited, json, workbook};
use crate::read::{Error, text};

/// The largest table, on disk or unpacked.
pub(super) const MAX_MEGABYTES: u64 = 512;
/// The header must be among this many first rows that are not empty.
pub(super) const HEADER_SEARCH: usize = 30;
pub(super) const MAX_COLUMNS: usize = 2000;

/// Rows of cells with their line numbers, or why a row could not be split into cells.
pub(super) type Grid = Vec<(usize, Result<Vec<String>, Error>)>;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Delimited,
    Workbook,
    Json,
}

impl Format {
    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" | "tsv" | "tab" => Some(Self::Delimited),
            "xlsx" | "xlsm" | "xls" | "ods" => Some(Self::Workbook),
            "json" | "jsonl" | "ndjson" => Some(Self::Json),
            _ => None,
        }
    }
}

/// A table without its title, empty rows and stray spaces.
#[derive(Debug)]
pub struct Sheet {
    /// The sheet's name in a workbook.
    pub name: String,
    /// The names of the columns.
    pub header: Vec<String>,
    /// The line number and cells of each row, which is as wide as the header.
    pub rows: Vec<(usize, Result<Vec<String>, Error>)>,
}

/// The tables in a file, which is taken for CSV unless its name says otherwise. The header is the row with
/// most cells that `is_header` accepts.
pub fn sheets(path: &Path, is_header: impl Fn(&str) -> bool) -> Result<Vec<Sheet>, Error> {
    let read = || -> Result<Vec<Sheet>, Error> {
        let bytes = text::bytes(path, MAX_MEGABYTES)?;
        let grids = match Format::of(path).unwrap_or(Format::Delimited) {
            Format::Delimited => vec![(String::new(), delimited::grid(&text::decode(&bytes), &is_header))],
            Format::Json => vec![(String::new(), json::grid(&text::decode(&bytes))?)],
            Format::Workbook => workbook::grids(&bytes)?,
        };
        grids.into_iter().filter_map(|(name, grid)| Sheet::new(name, grid, &is_header).transpose()).collect()
    };
    read().map_err(|error| error.in_file(path))
}

/// How much a row looks like the header: the names that it knows, and then its width.
pub(super) fn header_score(cells: &[String], is_header: impl Fn(&str) -> bool) -> (usize, usize) {
    (
        cells.iter().filter(|cell| is_header(cell)).count(),
        cells.iter().filter(|cell| !cell.is_empty()).count(),
    )
}

/// A text as a cell of CSV: with an apostrophe before it if a spreadsheet would take it for a formula.
/// Reading a table takes the apostrophe off again.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '+', '-', '@']) && text.len() > 1 && text.parse::<f64>().is_err()
}

pub(super) fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let cell = cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell);
    if cell.is_ascii() && !cell.contains('\r') {
        cell.to_owned()
    } else {
        cell.replace("\r\n", "\n").nfc().collect()
    }
}

impl Sheet {
    fn new(name: String, mut grid: Grid, is_header: impl Fn(&str) -> bool) -> Result<Option<Self>, Error> {
        grid.retain(|(_, cells)| !cells.as_ref().is_ok_and(|cells| cells.iter().all(String::is_empty)));
        let first_rows = grid.iter().take(HEADER_SEARCH).enumerate();
        let candidates = first_rows.filter_map(|(index, (_, cells))| Some((index, cells.as_ref().ok()?)));
        let Some((index, header)) = candidates.rev().max_by_key(|(_, cells)| header_score(cells, &is_header))
        else {
            return grid.into_iter().find_map(|(_, cells)| cells.err()).map_or(Ok(None), Err);
        };
        if header.len() > MAX_COLUMNS {
            return Err(Error::over_limit(format!("a table may have {MAX_COLUMNS} columns")));
        }
        let header = header.clone();
        let fit = |mut cells: Vec<String>| {
            if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
                let (found, expected) = (cells.len(), header.len());
                return Err(Error::malformed(format!(
                    "the row has {found} cells and the header {expected}; put quotes round a cell that holds \
                     the separator"
                )));
            }
            cells.resize(header.len(), String::new());
            Ok(cells)
        };
        let rows = grid.drain(index + 1..).map(|(line, cells)| (line, cells.and_then(fit)));
        // Tables that were pasted together repeat their header.
        let rows = rows.filter(|(_, cells)| !cells.as_ref().is_ok_and(|cells| *cells == header)).collect();
        Ok(Some(Self { name, header, rows }))
    }
}

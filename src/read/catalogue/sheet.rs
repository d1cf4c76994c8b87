//! A table as a header and rows of text, whatever its format.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::grid::{Grid, MAX_COLUMNS, MAX_MEGABYTES, header_score, too_wide};
use super::{Cells, delimited, json, workbook};
use crate::read::{Error, text};
use crate::text::fold;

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
    /// The line number and cells of each row, which is no wider than the header.
    pub rows: Vec<(usize, Result<Cells, Error>)>,
}

/// The tables in a file, which is taken for CSV unless its name says otherwise. The header is the row with
/// most cells that `is_header` accepts. Tables that were pasted together are each read under their own.
pub fn sheets(path: &Path, is_header: impl Fn(&str) -> bool) -> Result<Vec<Sheet>, Error> {
    let read = || -> Result<Vec<Sheet>, Error> {
        let bytes = text::bytes(path, MAX_MEGABYTES)?;
        let grids = match Format::of(path).unwrap_or(Format::Delimited) {
            Format::Delimited => vec![delimited::grid(&text::decode(&bytes), &is_header)],
            Format::Json => vec![json::grid(&text::decode(&bytes))?],
            Format::Workbook => workbook::grids(&bytes)?,
        };
        let mut sheets = Vec::new();
        for grid in grids {
            sheets.extend(grid.into_sheets(&is_header)?);
        }
        Ok(sheets)
    };
    read().map_err(|error| error.in_file(path))
}

impl Grid {
    fn into_sheets(self, is_header: impl Fn(&str) -> bool) -> Result<Vec<Sheet>, Error> {
        let first_rows = self.rows.iter().zip(&self.widths);
        let candidates = first_rows.filter_map(|((_, cells), width)| Some((cells.as_ref().ok()?, *width)));
        let Some((best, width)) = candidates.rev().max_by_key(|(cells, _)| header_score(cells, &is_header))
        else {
            return self.rows.into_iter().find_map(|(_, cells)| cells.err()).map_or(Ok(Vec::new()), Err);
        };
        let best = Header::new(best.clone());

        let mut sheets = Vec::<Sheet>::new();
        for (line, cells) in self.rows {
            match (cells, sheets.last_mut()) {
                (Ok(cells), last) if best.is_restated_by(&cells) => {
                    let width = if cells.is_like(&best.cells) { width } else { cells.width() };
                    if width > MAX_COLUMNS {
                        return Err(too_wide());
                    }
                    let header: Vec<_> = (0..width).map(|column| cells.get(column).to_owned()).collect();
                    if last.is_none_or(|last| last.header != header) {
                        sheets.push(Sheet { name: self.name.clone(), header, rows: Vec::new() });
                    }
                }
                (cells, Some(sheet)) => sheet.push(line, cells),
                (_, None) => {}
            }
        }
        Ok(sheets)
    }
}

/// The row that looks most like a header.
struct Header {
    cells: Cells,
    names: FxHashSet<String>,
    longest: usize,
}

impl Header {
    fn new(cells: Cells) -> Self {
        let names = cells.filled().map(|(_, name)| fold(name)).collect();
        let longest = cells.filled().map(|(_, name)| name.len()).max().unwrap_or(0);
        Self { cells, names, longest }
    }

    /// Whether a row is this header again, or one with most of its names in another order or number.
    fn is_restated_by(&self, row: &Cells) -> bool {
        // Folding is slow, and lyrics are long.
        let is_name = |cell: &str| cell.len() <= self.longest + 2 && self.names.contains(&fold(cell));
        let filled = row.filled().len();
        let mut others = row.filled().filter(|(_, cell)| !is_name(cell));
        let is_mostly_names = others.nth((filled - 1) / 2).is_none();
        row.is_like(&self.cells) || filled >= 2 && is_mostly_names
    }
}

impl Sheet {
    fn push(&mut self, line: usize, cells: Result<Cells, Error>) {
        let expected = self.header.len();
        let fitted = cells.and_then(|cells| match cells.width() {
            found if found > expected => Err(Error::malformed(format!(
                "the row has {found} cells and the header {expected}; put quotes round a cell that holds \
                 the separator"
            ))),
            _ => Ok(cells),
        });
        self.rows.push((line, fitted));
    }
}

//! Rows of cells as every format of table gives them, and the most that a table may hold.

use super::Cells;
use crate::read::Error;

/// The largest table, on disk or unpacked.
pub(super) const MAX_MEGABYTES: u64 = 512;
/// The header must be among this many first rows that are not empty.
pub(super) const HEADER_SEARCH: usize = 30;
pub(super) const MAX_COLUMNS: usize = 2000;

/// Rows of cells with their line numbers, or why a row could not be split into cells.
pub(super) type Rows = Vec<(usize, Result<Cells, Error>)>;

/// The rows of a file or of one sheet, before any is known to be the header.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) name: String,
    pub(super) rows: Rows,
    /// How many cells each of the first rows has, empty ones included: a column needs no name.
    pub(super) widths: Vec<usize>,
}

impl Grid {
    pub(super) fn push(&mut self, line: usize, cells: Result<Cells, Error>, width: usize) {
        if cells.as_ref().is_ok_and(Cells::is_empty) {
            return;
        }
        if self.rows.len() < HEADER_SEARCH {
            self.widths.push(width);
        }
        self.rows.push((line, cells));
    }
}

/// How much a row looks like the header: the names that it knows, and then its width.
pub(super) fn header_score(cells: &Cells, is_header: impl Fn(&str) -> bool) -> (usize, usize) {
    (cells.filled().filter(|(_, cell)| is_header(cell)).count(), cells.filled().len())
}

pub(super) fn too_wide() -> Error {
    Error::over_limit(format!("a table may have {MAX_COLUMNS} columns"))
}

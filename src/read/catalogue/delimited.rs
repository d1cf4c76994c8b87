//! Tables as text, with commas, semicolons, tabs or bars between the cells.

use super::Cells;
use super::cells::tidy;
use super::grid::{Grid, HEADER_SEARCH, header_score};
use crate::read::Error;

/// Splits the text at whichever separator gives the best header.
pub(super) fn grid(text: &str, is_header: impl Fn(&str) -> bool) -> Grid {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let score = |&separator: &u8| {
        let filled =
            rows(&text, separator).filter_map(|(_, cells, _)| cells.ok()).filter(|cells| !cells.is_empty());
        filled.take(HEADER_SEARCH).map(|cells| header_score(&cells, &is_header)).max()
    };
    let separator = b"|\t;,".iter().copied().max_by_key(score).unwrap_or(b',');
    let mut grid = Grid::default();
    for (line, cells, width) in rows(&text, separator) {
        grid.push(line, cells, width);
    }
    grid
}

/// Each row's line number, cells and width.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Result<Cells, Error>, usize)> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        // The input is valid UTF-8 in memory, and rows may be ragged, so reading cannot fail.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let source = &text[start.byte() as usize..reader.position().byte() as usize];
        let written = source.trim_start_matches('\n');
        let line = start.line() as usize + source.len() - written.len();
        if record.iter().any(|cell| {
            cell.contains('\n') && !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        }) {
            let error = Error::malformed("a quotation mark is never closed, and swallows the rows after it");
            return Some((line, Err(error), 0));
        }
        // After `, ` the library takes a quotation mark for text.
        let unquoted = |cell: &str| {
            let inside = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
            tidy(inside.filter(|inside| !inside.contains('"')).unwrap_or(cell))
        };
        let mut cells: Cells = record.iter().map(unquoted).collect();
        cells.typed = Some(record.len());
        Some((line, Ok(cells), record.len()))
    })
}

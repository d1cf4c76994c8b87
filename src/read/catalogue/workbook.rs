//! Tables in Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Reader, Sheets, Xlsx, XlsxError};

use super::sheet::{Grid, HEADER_SEARCH, MAX_COLUMNS, MAX_MEGABYTES, tidy};
use crate::read::Error;

/// Each sheet's name and cells.
pub(super) fn grids(bytes: &[u8]) -> Result<Vec<(String, Grid)>, Error> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|zip| zip.decompressed_size());
    if unpacked.is_some_and(|size| size > u128::from(MAX_MEGABYTES) << 20) {
        return Err(Error::over_limit(format!("a workbook may unpack to {MAX_MEGABYTES} MB")));
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::malformed("not a workbook that can be opened; save it again as xlsx, ods or CSV")
    })?;
    let mut grids = Vec::new();
    for name in workbook.sheet_names() {
        let grid = match &mut workbook {
            Sheets::Xlsx(workbook) => filled_cells(workbook, &name)?,
            other => {
                let range = other.worksheet_range(&name).map_err(Error::malformed)?;
                let rows = range.rows().zip(range.start().map_or(0, |(row, _)| row as usize) + 1..);
                rows.map(|(cells, row)| (row, Ok(cells.iter().map(text).collect()))).collect()
            }
        };
        grids.push((name, grid));
    }
    Ok(grids)
}

/// Read cell by cell, since as a rectangle one stray cell in a far corner would take gigabytes.
fn filled_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Grid, Error> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Grid::new()),
        cells => cells.map_err(Error::malformed)?,
    };
    let mut rows = std::collections::BTreeMap::<usize, Vec<String>>::new();
    while let Some(cell) = cells.next_cell().map_err(Error::malformed)? {
        let ((row, column), text) = (cell.get_position(), text(&cell.get_value().clone().into()));
        let (row, column) = (row as usize + 1, column as usize);
        if text.is_empty() {
            continue;
        }
        if column >= MAX_COLUMNS {
            return Err(Error::over_limit(format!("a table may have {MAX_COLUMNS} columns")).at_line(row));
        }
        let cells = rows.entry(row).or_default();
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    // A column without a header is still a column, so the first rows are made as wide as any.
    let width = rows.values().map(Vec::len).max().unwrap_or(0);
    rows.values_mut().take(HEADER_SEARCH).for_each(|cells| cells.resize(width, String::new()));
    Ok(rows.into_iter().map(|(row, cells)| (row, Ok(cells))).collect())
}

fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        other => tidy(&other.to_string()),
    }
}

//! Tables in Excel and OpenDocument workbooks.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Sheets, Xlsx, XlsxError};

use super::Cells;
use super::cells::tidy;
use super::grid::{Grid, MAX_COLUMNS, MAX_MEGABYTES, too_wide};
use crate::read::Error;

/// Each sheet's name and cells.
pub(super) fn grids(bytes: &[u8]) -> Result<Vec<Grid>, Error> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|zip| zip.decompressed_size());
    if unpacked.is_some_and(|size| size > u128::from(MAX_MEGABYTES) << 20) {
        return Err(Error::over_limit(format!("a workbook may unpack to {MAX_MEGABYTES} MB")));
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::malformed("not a workbook that can be opened; save it again as xlsx, ods or CSV")
    })?;
    let mut grids = Vec::new();
    for name in workbook.sheet_names() {
        let rows = match &mut workbook {
            Sheets::Xlsx(workbook) => filled_cells(workbook, &name)?,
            other => {
                let range = other.worksheet_range(&name).map_err(Error::malformed)?;
                let rows = range.rows().zip(range.start().map_or(0, |(row, _)| row as usize) + 1..);
                rows.map(|(cells, row)| (row, cells.iter().map(text).collect())).collect()
            }
        };
        // A column without a header is still a column, so every row counts as wide as any.
        let width = rows.values().map(Cells::width).max().unwrap_or(0);
        let mut grid = Grid { name, ..Grid::default() };
        for (row, cells) in rows {
            grid.push(row, Ok(cells), width);
        }
        grids.push(grid);
    }
    Ok(grids)
}

/// Read cell by cell, since as a rectangle one stray cell in a far corner would take gigabytes.
fn filled_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<BTreeMap<usize, Cells>, Error> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(BTreeMap::new()),
        cells => cells.map_err(Error::malformed)?,
    };
    let mut rows = BTreeMap::<usize, Cells>::new();
    while let Some(cell) = cells.next_cell().map_err(Error::malformed)? {
        let ((row, column), text) = (cell.get_position(), text(&cell.get_value().clone().into()));
        let (row, column) = (row as usize + 1, column as usize);
        if text.is_empty() {
            continue;
        }
        if column >= MAX_COLUMNS {
            return Err(too_wide().at_line(row));
        }
        rows.entry(row).or_default().set(column, text);
    }
    Ok(rows)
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

//! Tables in Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Reader};

use super::sheet::{Grid, MAX_MEGABYTES, tidy};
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
        let range = workbook.worksheet_range(&name).map_err(Error::malformed)?;
        let first_row = range.start().map_or(0, |(row, _)| row as usize) + 1;
        let rows =
            range.rows().zip(first_row..).map(|(cells, row)| (row, Ok(cells.iter().map(text).collect())));
        grids.push((name, rows.collect()));
    }
    Ok(grids)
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

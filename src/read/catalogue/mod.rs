//! Catalogues: tables with a row for each song, as CSV, TSV, a spreadsheet or JSON.
//!
//! [`read`] finds the header and the rows, and a [`Layout`] turns the cells into a [`Record`].
//!
//! ```
//! use folkgraph::read::catalogue::{self, Layout};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("songs.csv");
//! std::fs::write(&path, "Songs of the valley\n\nID;Territorio;Municipio\n007;Araba;Agurain\n")?;
//! let mut layout = Layout::default();
//! layout.map("place", ["territorio", "municipio"])?;
//!
//! let rows = catalogue::read(&path, &layout)?.rows;
//! let record = rows[0].record.as_ref().expect("a sound row");
//! assert_eq!((rows[0].line, record.id.as_deref()), (4, Some("007")));
//! assert_eq!(record.labels[0].to_string(), "Araba > Agurain");
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod conventions;
mod delimited;
mod field;
mod json;
mod layout;
mod record;
mod sheet;
mod workbook;

use std::path::Path;

pub use field::Field;
pub use layout::{Column, Layout, Reading};
pub use record::{Label, Record, Text};
pub use sheet::{Sheet, sheets, spreadsheet_text};

use super::Error;

/// A catalogue as understood.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// What became of each column.
    pub columns: Vec<Column>,
    /// The rows that are not empty.
    pub rows: Vec<Row>,
    /// What was passed over.
    pub warnings: Vec<String>,
}

/// One row of a catalogue.
#[derive(Debug)]
pub struct Row {
    /// Its line or row number, as an editor shows it.
    pub line: usize,
    /// What it says, or why it cannot be understood.
    pub record: Result<Record, Error>,
}

/// Whether a file's name marks it as a table.
pub fn is_table(path: &Path) -> bool {
    sheet::Format::of(path).is_some()
}

/// Reads a catalogue. Every sheet of a workbook that lists songs is read.
pub fn read(path: &Path, layout: &Layout) -> Result<Catalogue, Error> {
    let (mut catalogue, mut refusals) = (Catalogue::default(), Vec::new());
    for sheet in sheets(path, |header| layout.knows(header))? {
        let reading = match layout.for_table(&sheet.header) {
            Ok(reading) => reading,
            Err(error) => {
                refusals.push((sheet.name, error.in_file(path)));
                continue;
            }
        };
        let new_columns: Vec<_> =
            reading.columns().filter(|column| !catalogue.columns.contains(column)).collect();
        catalogue.columns.extend(new_columns);
        for (line, cells) in sheet.rows {
            let record = cells.and_then(|cells| reading.record(&cells));
            catalogue
                .rows
                .push(Row { line, record: record.map_err(|error| error.at_line(line).in_file(path)) });
        }
    }
    if catalogue.columns.is_empty() {
        let first = refusals.into_iter().next().map(|(_, error)| error);
        return Err(first.unwrap_or_else(|| Error::malformed("the table is empty").in_file(path)));
    }
    let warning = |(name, error): (String, Error)| format!("{error} (sheet {name}, which was passed over)");
    Ok(Catalogue { warnings: refusals.into_iter().map(warning).collect(), ..catalogue })
}

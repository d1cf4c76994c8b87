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

mod cells;
mod conventions;
mod delimited;
mod field;
mod grid;
mod json;
mod layout;
mod reading;
mod record;
mod sheet;
mod testimony;
mod workbook;

use std::path::Path;
use std::sync::Arc;

pub use cells::{Cells, spreadsheet_text, tidy};
pub use field::Field;
pub use layout::Layout;
pub use reading::Column;
pub use record::{Label, Record, Text, values_in};
pub use sheet::{Sheet, sheets};
pub use testimony::{Entry, Role, Separators, Testimony, layered};

use super::Error;

/// A catalogue as understood.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// What became of each column.
    pub columns: Vec<Column>,
    /// What the columns hold.
    pub roles: Vec<Arc<Role>>,
    /// The rows that are not empty.
    pub rows: Vec<Row>,
    /// The sheets that could not be read as lists of songs.
    pub refused: Vec<Refused>,
}

/// One row of a catalogue.
#[derive(Debug)]
pub struct Row {
    /// Its line or row number, as an editor shows it.
    pub line: usize,
    /// What it says, or why it cannot be understood.
    pub record: Result<Record, Error>,
    /// Its cells, unless it could not be split into them.
    pub testimony: Option<Testimony>,
}

/// A sheet whose header cannot be used.
#[derive(Debug)]
pub struct Refused {
    /// The sheet.
    pub sheet: Sheet,
    /// What is wrong with its header.
    pub error: Error,
    /// Whether it has a column that names or restricts songs, and so is no mere page of notes.
    pub is_about_songs: bool,
}

/// Whether a file's name marks it as a table.
pub fn is_table(path: &Path) -> bool {
    sheet::Format::of(path).is_some()
}

/// Reads a catalogue. Every sheet of a workbook that lists songs is read.
pub fn read(path: &Path, layout: &Layout) -> Result<Catalogue, Error> {
    let mut catalogue = Catalogue::default();
    for mut sheet in sheets(path, |header| layout.knows(header))? {
        let reading = layout.for_table(&sheet.header);
        if let Err(error) = reading.check() {
            let is_about_songs = reading.is_about_songs();
            catalogue.refused.push(Refused { sheet, error: error.in_file(path), is_about_songs });
            continue;
        }
        catalogue.columns.extend(reading.columns());
        catalogue.roles.extend(reading.roles().cloned());
        reading.refuse_slipped_access(&mut sheet.rows);
        let names = reading.names();
        for (line, cells) in sheet.rows {
            let located = |error: Error| error.at_line(line).in_file(path);
            catalogue.rows.push(match cells {
                Err(error) => Row { line, record: Err(located(error)), testimony: None },
                Ok(cells) => {
                    let testimony =
                        Testimony { entries: reading.entries(&cells), columns: Arc::clone(&names) };
                    Row {
                        line,
                        record: Record::of(&testimony.entries).map_err(located),
                        testimony: Some(testimony),
                    }
                }
            });
        }
    }
    Ok(catalogue)
}

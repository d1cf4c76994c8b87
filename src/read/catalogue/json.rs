//! Tables as JSON: an array of objects, alone or within an object, or one object to a line.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Cells;
use super::cells::tidy;
use super::grid::{Grid, MAX_COLUMNS, too_wide};
use crate::read::Error;

/// A header of every key, and a row for each object. Rows are numbered from one.
pub(super) fn grid(text: &str) -> Result<Grid, Error> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    let values = values.map_err(|error| Error::malformed(&error).at_line(error.line()))?;
    let is_rows =
        |value: &&Value| value.as_array().is_some_and(|rows| rows.first().is_some_and(Value::is_object));
    let objects = match &values[..] {
        [Value::Array(rows)] => rows,
        [Value::Object(wrapper)] => {
            wrapper.values().find(is_rows).and_then(Value::as_array).unwrap_or(&values)
        }
        _ => &values,
    };

    let mut columns = FxHashMap::default();
    let mut header = Cells::default();
    let mut rows = Vec::new();
    for (object, number) in objects.iter().zip(1..) {
        let Some(object) = object.as_object() else {
            rows.push((number, Err(Error::malformed("each song must be a JSON object"))));
            continue;
        };
        let mut cells = Cells::default();
        for (name, cell) in object.iter().flat_map(|(key, value)| named_cells(key, value)) {
            let next = columns.len();
            let column = *columns.entry(name).or_insert_with_key(|name| {
                header.set(next, tidy(name));
                next
            });
            if column >= MAX_COLUMNS {
                return Err(too_wide());
            }
            cells.set(column, cell);
        }
        rows.push((number, Ok(cells)));
    }
    let mut grid = Grid::default();
    for (number, cells) in [(0, Ok(header))].into_iter().chain(rows) {
        grid.push(number, cells, columns.len());
    }
    Ok(grid)
}

/// One cell, or one for each language of an object such as `{"eu": "dantza", "es": "danza"}`.
fn named_cells(key: &str, value: &Value) -> Vec<(String, String)> {
    match value {
        Value::Object(parts) if parts.keys().all(|part| part.len() == 2 && part != "id") => {
            parts.iter().map(|(language, value)| (format!("{key}@{language}"), cell(value, "|"))).collect()
        }
        other => vec![(key.to_owned(), cell(other, "|"))],
    }
}

/// An array holds several values, and an array within it the levels of one.
fn cell(value: &Value, separator: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => tidy(text),
        Value::Array(items) => items.iter().map(|item| cell(item, ">")).collect::<Vec<_>>().join(separator),
        other => other.to_string(),
    }
}

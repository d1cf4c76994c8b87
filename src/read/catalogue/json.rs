//! Tables as JSON: an array of objects, alone or within an object, or one object to a line.

use serde_json::{Map, Value};

use super::sheet::{Grid, tidy};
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

    let mut columns = Map::new();
    let mut rows = Vec::new();
    for (object, number) in objects.iter().zip(1..) {
        let object = object.as_object().ok_or_else(|| Error::malformed("each song must be a JSON object"));
        let cells = object.map(|object| {
            let mut cells = vec![String::new(); columns.len()];
            for (name, cell) in object.iter().flat_map(|(key, value)| named_cells(key, value)) {
                let next = columns.len();
                let index = columns.entry(name).or_insert(next.into()).as_u64().unwrap_or(0) as usize;
                cells.resize(columns.len(), String::new());
                cells[index] = cell;
            }
            cells
        });
        rows.push((number, cells));
    }
    rows.insert(0, (0, Ok(columns.keys().map(|key| tidy(key)).collect())));
    Ok(rows)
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

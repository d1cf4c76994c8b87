//! The cells of one row.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The cells of a row that hold something, so that an empty column costs nothing.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    filled: Vec<(usize, String)>,
    /// How many cells were typed, empty ones included, where the format tells.
    pub(super) typed: Option<usize>,
}

impl Cells {
    /// The text in a column, counted from zero.
    pub fn get(&self, column: usize) -> &str {
        self.filled.binary_search_by_key(&column, |(index, _)| *index).map_or("", |at| &self.filled[at].1)
    }

    /// Each column that holds something, with its text, from left to right.
    pub fn filled(&self) -> impl ExactSizeIterator<Item = (usize, &str)> {
        self.filled.iter().map(|(column, text)| (*column, text.as_str()))
    }

    /// Whether another row holds the same.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.filled == other.filled
    }

    pub(super) fn is_empty(&self) -> bool {
        self.filled.is_empty()
    }

    /// The number of columns up to the last that holds something.
    pub(super) fn width(&self) -> usize {
        self.filled.last().map_or(0, |(column, _)| column + 1)
    }

    pub(super) fn set(&mut self, column: usize, text: String) {
        match self.filled.binary_search_by_key(&column, |(index, _)| *index) {
            _ if text.is_empty() => {}
            Ok(at) => self.filled[at].1 = text,
            Err(at) => self.filled.insert(at, (column, text)),
        }
    }
}

impl FromIterator<String> for Cells {
    fn from_iter<I: IntoIterator<Item = String>>(texts: I) -> Self {
        Self {
            filled: texts.into_iter().enumerate().filter(|(_, text)| !text.is_empty()).collect(),
            typed: None,
        }
    }
}

/// A text as a cell of CSV: with an apostrophe before it if a spreadsheet would take it for a formula.
/// Reading a table takes the apostrophe off again.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '+', '-', '@']) && text.len() > 1 && text.parse::<f64>().is_err()
}

/// A cell as it is read: without stray spaces, and with one kind of line break and of accent.
pub fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let cell = cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell);
    if cell.is_ascii() && !cell.contains('\r') {
        cell.to_owned()
    } else {
        cell.replace("\r\n", "\n").nfc().collect()
    }
}

//! What one row says about a song.

use std::fmt;

use super::{Entry, Field, Role};
use crate::labels::Kind;
use crate::read::Error;
use crate::text::fold;

/// Text, with its language where that is known.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text {
    /// The text as written.
    pub value: String,
    /// A language tag in lower case.
    pub language: Option<String>,
}

impl From<&str> for Text {
    fn from(value: &str) -> Self {
        Self { value: value.to_owned(), language: None }
    }
}

/// A genre, place or other label, by its path from the top of its scheme.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    /// Its scheme.
    pub kind: Kind,
    /// The names of each level, one for each language; never empty.
    pub levels: Vec<Vec<Text>>,
}

impl Label {
    /// A label from a path such as `Araba > Agurain`; `None` if that names nothing.
    pub fn parse(kind: Kind, path: &str) -> Option<Self> {
        let levels: Vec<_> =
            path.split('>').filter_map(name).map(|name| vec![name.as_str().into()]).collect();
        (!levels.is_empty()).then_some(Self { kind, levels })
    }
}

/// The values in a cell of any column, as labels would be read from it.
pub fn values_in(cell: &str) -> impl Iterator<Item = String> {
    cell.split('|').filter_map(name)
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.levels.iter().map(|names| names[0].value.as_str()).collect::<Vec<_>>().join(" > "))
    }
}

/// What a catalogue or a file's header says about a song.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The catalogue's id.
    pub id: Option<String>,
    /// The file, as written.
    pub file: Option<String>,
    /// The labels, of every scheme.
    pub labels: Vec<Label>,
    /// The other fields that are understood.
    pub values: Vec<(Field, Text)>,
    /// The columns that are not, by name.
    pub kept: Vec<(String, String)>,
}

impl Record {
    /// What some entries come to.
    pub fn of<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Result<Self, Error> {
        let mut record = Self::default();
        for entry in entries.into_iter().filter(|entry| !entry.is_empty()) {
            let role = &*entry.role;
            match role.field {
                None => record.kept.push((role.headers[0].clone(), entry.text())),
                Some(Field::File) => record.file = Some(entry.text()),
                Some(Field::Id) => record.id = Some(entry.text()),
                Some(Field::Label(kind)) => {
                    add_labels(&mut record.labels, kind, role, &entry.filled().collect::<Vec<_>>())?;
                }
                Some(field) => {
                    record
                        .values
                        .push((field, Text { value: entry.text(), language: role.language.clone() }));
                }
            }
        }
        Ok(record)
    }
}

/// The deepest hierarchy.
const MAX_LEVELS: usize = 32;

/// A level's name without stray spaces, quotes or brackets, unless it is a way of writing "not known".
fn name(text: &str) -> Option<String> {
    let text = text.trim();
    let text = text.strip_suffix(']').filter(|_| !text.contains('[')).unwrap_or(text);
    let text = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(text);
    let is_known = text.chars().any(char::is_alphanumeric)
        && !matches!(fold(text).as_str(), "n/a" | "#n/a" | "null" | "unknown");
    is_known.then(|| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Splits at any of the separators, but not within parentheses: `Suzhou (Jiangsu, south)` is one name.
fn split<'a>(text: &'a str, separators: &[String]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let is_balanced = text.matches('(').count() == text.matches(')').count();
    for (at, c) in text.char_indices() {
        depth = (depth + usize::from(c == '(' && is_balanced)).saturating_sub((c == ')').into());
        if let Some(separator) = separators
            .iter()
            .find(|separator| text[at..].starts_with(*separator))
            .filter(|_| depth == 0 && at >= start)
        {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Adds the labels in a role's cells, or their names if they translate labels already there.
fn add_labels(labels: &mut Vec<Label>, kind: Kind, role: &Role, cells: &[&str]) -> Result<(), Error> {
    let paths = paths(kind, role, cells)?;
    let in_other_language = |label: &&mut Label| {
        label.kind == kind && label.levels.iter().flatten().all(|name| name.language != role.language)
    };
    let mut originals: Vec<_> = labels.iter_mut().filter(in_other_language).collect();
    let text = |value| Text { value, language: role.language.clone() };
    if originals.is_empty() || paths.is_empty() {
        let label = |path: Vec<String>| Label {
            kind,
            levels: path.into_iter().map(|name| vec![text(name)]).collect(),
        };
        labels.extend(paths.into_iter().map(label));
    } else if originals.len() == paths.len()
        && originals.iter().zip(&paths).all(|(label, path)| label.levels.len() == path.len())
    {
        for (label, path) in originals.iter_mut().zip(paths) {
            label.levels.iter_mut().zip(path).for_each(|(names, name)| names.push(text(name)));
        }
    } else {
        return Err(Error::malformed(format!(
            "the {kind} has different numbers of labels or levels in its languages"
        )));
    }
    Ok(())
}

/// The paths in the cells of a label's levels. A cell with one label serves all those of another cell.
fn paths(kind: Kind, role: &Role, cells: &[&str]) -> Result<Vec<Vec<String>>, Error> {
    let choices: Vec<_> = cells.iter().map(|cell| split(cell, &role.separators.labels)).collect();
    let count = choices.iter().map(Vec::len).max().unwrap_or(0);
    if choices.iter().any(|choice| choice.len() != 1 && choice.len() != count) {
        return Err(Error::malformed(format!("the levels of the {kind} list different numbers of labels")));
    }
    let path = |index: usize| -> Vec<String> {
        let levels =
            choices.iter().flat_map(|choice| split(choice[index % choice.len()], &role.separators.levels));
        levels.filter_map(name).collect()
    };
    let paths: Vec<_> = (0..count).map(path).filter(|path| !path.is_empty()).collect();
    if paths.iter().any(|path| path.len() > MAX_LEVELS) {
        return Err(Error::over_limit(format!("a {kind} may have {MAX_LEVELS} levels")));
    }
    Ok(paths)
}

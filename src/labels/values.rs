//! The classes that the values of any column make: text by value, and numbers by range.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::text::fold;

/// A column with more different values than this names songs, and does not sort them.
const MOST_CLASSES: usize = 5000;
/// Up to this many different numbers are each a class, and more are put into about this many ranges.
const MOST_RANGES: usize = 12;
/// A column is of numbers if this share of its cells are. The others, such as `c. 1912`, count as unknown.
const LEAST_SHARE_OF_NUMBERS: f64 = 0.8;

/// Which values are in a class.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub enum Criterion {
    /// This text, however it is typed.
    Text(String),
    /// The numbers from the first up to, but without, the second.
    Range(f64, f64),
}

/// A column has too many different values to be compared class by class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it has {0} different values, and at most {MOST_CLASSES} can be compared")]
pub struct TooManyValues(pub usize);

/// The number that a cell holds, with a decimal point or comma.
pub fn number_in(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Criterion {
    /// The class of a [name](Self::name).
    pub fn named(name: &str) -> Self {
        let range = || match name.split_once("..<") {
            Some((start, end)) => Some(Self::Range(number_in(start)?, number_in(end)?)),
            None => {
                let (first, last) = name.split_once("..")?;
                let whole = |text| number_in(text).filter(|number| number.fract() == 0.0);
                Some(Self::Range(whole(first)?, whole(last)? + 1.0))
            }
        };
        range().unwrap_or_else(|| Self::Text(name.trim().to_owned()))
    }

    /// Whether a value is in the class.
    pub fn admits(&self, value: &str) -> bool {
        match self {
            Self::Text(text) => fold(text) == fold(value),
            Self::Range(start, end) => {
                number_in(value).is_some_and(|number| (*start..*end).contains(&number))
            }
        }
    }

    /// What the class is called: its text, `1900..1909` for whole numbers, or `0.5..<1`.
    pub fn name(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Range(start, end) if end - start >= 2.0 && start.fract() == 0.0 && end.fract() == 0.0 => {
                format!("{start}..{}", end - 1.0)
            }
            Self::Range(start, end) => format!("{start}..<{end}"),
        }
    }
}

/// The classes of a column in order, given each of its values with the number of songs that have it. Each class comes
/// with the indices of its values.
pub fn classes_of_values(values: &[(&str, usize)]) -> Result<Vec<(Criterion, Vec<usize>)>, TooManyValues> {
    let classes = by_range(values).unwrap_or_else(|| by_text(values));
    if classes.len() > MOST_CLASSES { Err(TooManyValues(classes.len())) } else { Ok(classes) }
}

/// Each class is called by its commonest spelling.
fn by_text(values: &[(&str, usize)]) -> Vec<(Criterion, Vec<usize>)> {
    let mut spellings = BTreeMap::<String, Vec<usize>>::new();
    for (index, (text, _)) in values.iter().enumerate() {
        spellings.entry(fold(text)).or_default().push(index);
    }
    let class = |mut indices: Vec<usize>| {
        indices.sort_by_key(|&index| (Reverse(values[index].1), values[index].0));
        (Criterion::Text(values[indices[0]].0.to_owned()), indices)
    };
    spellings.into_values().map(class).collect()
}

fn by_range(values: &[(&str, usize)]) -> Option<Vec<(Criterion, Vec<usize>)>> {
    let numbered = values.iter().enumerate().filter_map(|(index, (text, _))| Some((number_in(text)?, index)));
    let mut numbers: Vec<_> = numbered.collect();
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let cells: Vec<f64> =
        numbers.iter().flat_map(|&(number, index)| std::iter::repeat_n(number, values[index].1)).collect();
    let all_cells: usize = values.iter().map(|(_, songs)| songs).sum();
    let distinct: BTreeSet<_> = numbers.iter().map(|(number, _)| number.to_bits()).collect();
    if distinct.len() <= MOST_RANGES || (cells.len() as f64) < LEAST_SHARE_OF_NUMBERS * all_cells as f64 {
        return None;
    }

    // The outer fiftieths are left out of the extent, so that one mistyped year does not widen every range.
    let margin = cells.len() / 50;
    let extent = Some(cells[cells.len() - 1 - margin] - cells[margin]).filter(|&extent| extent > 0.0);
    let width = round_width(extent.unwrap_or(cells[cells.len() - 1] - cells[0]) / MOST_RANGES as f64);
    let is_whole = numbers.iter().all(|(number, _)| number.fract() == 0.0);
    let width = if is_whole { width.max(2.0) } else { width };
    // Rounded, so that three tenths is 0.3.
    let edge = |step: f64| (step * width * 1e9).round() / 1e9 + 0.0;
    let step_of = |number: f64| {
        let step = (number / width).round();
        if edge(step) <= number { step } else { step - 1.0 }
    };
    let class = |members: &[(f64, usize)]| {
        let step = step_of(members[0].0);
        (Criterion::Range(edge(step), edge(step + 1.0)), members.iter().map(|&(_, index)| index).collect())
    };
    Some(numbers.chunk_by(|a, b| step_of(a.0) == step_of(b.0)).map(class).collect())
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `width`.
fn round_width(width: f64) -> f64 {
    let unit = 10_f64.powf(width.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * unit)
        .find(|&round| round >= width)
        .unwrap_or(10.0 * unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(values: &[(&str, usize)]) -> Vec<String> {
        classes_of_values(values).unwrap().iter().map(|(criterion, _)| criterion.name()).collect()
    }

    #[test]
    fn text_is_sorted_by_value_under_its_commonest_spelling() {
        assert_eq!(names(&[("AZKUE", 1), ("Donostia", 2), ("Azkue", 5)]), ["Azkue", "Donostia"]);
        assert_eq!(names(&[("3", 9), ("2", 9)]), ["2", "3"]);
    }

    #[test]
    fn a_mistyped_year_does_not_widen_the_ranges() {
        let years: Vec<_> =
            (1903..1975).map(|year| year.to_string()).chain(["19120".into(), "?".into()]).collect();
        let found = names(&years.iter().map(|year| (year.as_str(), 1)).collect::<Vec<_>>());
        assert_eq!((found.len(), &*found[0], &*found[8]), (9, "1900..1909", "19120..19129"));
    }

    #[test]
    fn each_number_is_in_the_one_range_that_admits_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for scale in [0.001, 0.1, 1.0, 70.0] {
            let texts: Vec<_> =
                (0..200).map(|_| format!("{:.3}", f64::from(random.i32(-50..50)) * scale)).collect();
            let values: Vec<_> = texts.iter().map(|text| (text.as_str(), 1)).collect();
            for (criterion, members) in classes_of_values(&values).unwrap() {
                for (index, text) in texts.iter().enumerate() {
                    assert_eq!(criterion.admits(text), members.contains(&index), "{text} in {criterion:?}");
                }
            }
        }
    }
}

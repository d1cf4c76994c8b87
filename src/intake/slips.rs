//! Labels that may be one label typed in two ways.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::text::{bare, fold};

/// Two names that differ by a slip share their start or their end, so they sort close together, read forwards
/// or backwards. Each is compared with this many others, which keeps the time in proportion.
const NEIGHBOURS: usize = 32;

/// Pairs of paths that may be one label typed in two ways: their last names nearly agree under one parent,
/// or agree where one path is the end of the other.
pub fn near_duplicates<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    let paths: Vec<_> = paths.into_iter().collect();
    let mut siblings = BTreeMap::<_, Vec<_>>::new();
    for &path in &paths {
        let (parent, name) = path.rsplit_once(" > ").unwrap_or(("", path));
        siblings.entry(parent).or_default().push(Name::new(path, name));
    }
    siblings.into_values().flat_map(misspelt).chain(shortened(&paths)).collect()
}

/// A label's last name, without case, accents or punctuation.
struct Name<'a> {
    path: &'a str,
    letters: Vec<char>,
    digits: String,
}

impl<'a> Name<'a> {
    fn new(path: &'a str, name: &str) -> Self {
        let letters: Vec<_> = bare(name).chars().filter(|c| c.is_alphanumeric()).collect();
        Self { path, digits: letters.iter().filter(|c| c.is_numeric()).collect(), letters }
    }

    fn is_slip_for(&self, other: &Self) -> bool {
        let allowed = match self.letters.len().min(other.letters.len()) {
            ..5 => 0,
            5..20 => 1,
            _ => 2,
        };
        let text = |name: &Self| name.letters.iter().collect::<String>();
        self.digits == other.digits
            && self.letters.len().abs_diff(other.letters.len()) <= allowed
            && strsim::osa_distance(&text(self), &text(other)) <= allowed
    }
}

fn misspelt(mut names: Vec<Name<'_>>) -> BTreeSet<(&str, &str)> {
    let mut pairs = BTreeSet::new();
    for _direction in ["forwards", "backwards"] {
        names.sort_unstable_by(|a, b| (&a.digits, &a.letters).cmp(&(&b.digits, &b.letters)));
        for (index, name) in names.iter().enumerate() {
            let slips = names[index + 1..].iter().take(NEIGHBOURS).filter(|other| name.is_slip_for(other));
            pairs.extend(slips.map(|other| (name.path.min(other.path), name.path.max(other.path))));
        }
        for name in &mut names {
            name.letters.reverse();
        }
    }
    pairs
}

/// Each path that is the end of a longer one, with that one.
fn shortened<'a>(paths: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let by_folded: FxHashMap<_, _> = paths.iter().map(|&path| (fold(path), path)).collect();
    let mut pairs = Vec::new();
    for &long in paths {
        let endings = long.match_indices(" > ").map(|(at, separator)| fold(&long[at + separator.len()..]));
        let shorter =
            endings.filter_map(|ending| by_folded.get(&ending)).filter(|short| !long.starts_with(**short));
        pairs.extend(shorter.map(|&short| (short, long)));
    }
    pairs
}

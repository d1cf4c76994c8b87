//! What looks wrong across the songs of a batch: shared ids, circular hierarchies and slips of typing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::song::Place;
use super::{Batch, Song};
use crate::labels::{Kind, fold};
use crate::read::Error;

/// Some places in words: `rows 2 and 7`, or the files if they are not all rows of one table.
fn in_words(places: &[&Place]) -> String {
    let is_one_table = places.iter().all(|place| place.row.is_some() && place.path == places[0].path);
    let name = |place: &&Place| match place.row {
        Some(row) if is_one_table => row.to_string(),
        Some(row) => format!("{}:{row}", place.path.display()),
        None => place.path.display().to_string(),
    };
    let names: Vec<_> = places.iter().take(20).map(name).collect();
    match names.split_last() {
        Some((only, [])) => format!("{}{only}", if is_one_table { "row " } else { "" }),
        Some((last, others)) => {
            format!("{}{} and {last}", if is_one_table { "rows " } else { "" }, others.join(", "))
        }
        None => String::new(),
    }
}

/// Takes out all the songs that share an id, since there is no telling which is meant.
pub(super) fn refuse_shared_ids(batch: &mut Batch) {
    let mut places = BTreeMap::<&str, Vec<&Place>>::new();
    for song in &batch.songs {
        places.entry(&song.id).or_default().push(&song.place);
    }
    let mut shared = BTreeSet::new();
    for (id, places) in places.into_iter().filter(|(_, places)| places.len() > 1) {
        let message = format!("{} have the same id, `{id}`, so none of them was imported", in_words(&places));
        batch.problems.push(places[0].blame(Error::malformed(message)));
        shared.insert(id.to_owned());
    }
    batch.songs.retain(|song| !shared.contains(&song.id));
    batch.failed.extend(shared);
}

/// Names the rows that put top-level labels beneath one another in a circle.
///
/// A name may recur lower down, as when a town is called after its province, so only the top counts.
pub(super) fn cycles(songs: &[Song]) -> Vec<Error> {
    let mut beneath = BTreeMap::<(Kind, String), BTreeMap<String, (&Place, String)>>::new();
    let mut seen = FxHashMap::default();
    for (song, label) in
        songs.iter().flat_map(|song| song.record.labels.iter().map(move |label| (song, label)))
    {
        if seen.insert(label, ()).is_none() {
            let mut names: Vec<_> = label.levels.iter().map(|names| fold(&names[0].value)).collect();
            names.dedup();
            let lower = beneath.entry((label.kind, names.remove(0))).or_default();
            names
                .into_iter()
                .for_each(|name| _ = lower.entry(name).or_insert((&song.place, label.to_string())));
        }
    }
    let mut errors = Vec::new();
    for (kind, top) in beneath.keys() {
        // Searching only through later names reports each circle once, from its first.
        let (mut routes, mut visited) = (vec![(top, Vec::new())], BTreeSet::new());
        while let Some((name, route)) = routes.pop() {
            for (lower, step) in beneath.get(&(*kind, name.clone())).into_iter().flatten() {
                let route = [&route[..], &[step]].concat();
                if lower == top {
                    let (places, paths): (Vec<_>, Vec<_>) =
                        route.iter().map(|(place, path)| (*place, format!("`{path}`"))).unzip();
                    errors.push(places[0].blame(Error::malformed(format!(
                        "the {kind} hierarchy has a cycle in {}: {}; each path was kept apart, as written",
                        in_words(&places),
                        paths.join(", ")
                    ))));
                } else if lower > top && visited.insert(lower) {
                    routes.push((lower, route));
                }
            }
        }
    }
    errors
}

/// Pairs of paths that may be one label typed in two ways: their last names nearly agree under one parent,
/// or agree where one path is the end of the other.
pub fn near_duplicates<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    let bare = |name: &str| {
        fold(name).nfd().filter(|&c| !is_combining_mark(c) && c.is_alphanumeric()).collect::<String>()
    };
    let (mut siblings, mut namesakes) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for path in paths {
        let (parent, name) = path.rsplit_once(" > ").unwrap_or(("", path));
        siblings.entry(parent).or_default().push((path, bare(name)));
        namesakes.entry(fold(name)).or_default().push(path);
    }
    let digits = |name: &str| name.chars().filter(|c| c.is_numeric()).collect::<String>();
    let is_slip = |a: &str, b: &str| {
        let lengths = [a, b].map(|name| name.chars().count());
        let allowed =
            usize::from(lengths[0].min(lengths[1]) >= 5) + usize::from(lengths[0].min(lengths[1]) >= 20);
        lengths[0].abs_diff(lengths[1]) <= allowed
            && strsim::osa_distance(a, b) <= allowed
            && digits(a) == digits(b)
    };
    let mut pairs = Vec::new();
    for group in siblings.values() {
        for (index, (path, name)) in group.iter().enumerate() {
            pairs.extend(
                group[..index]
                    .iter()
                    .filter(|(_, other)| is_slip(name, other))
                    .map(|(other, _)| (*other, *path)),
            );
        }
    }
    for group in namesakes.values() {
        for short in group {
            let is_longer = |long: &&&str| {
                fold(long).ends_with(&format!(" > {}", fold(short))) && !long.starts_with(short)
            };
            pairs.extend(group.iter().filter(is_longer).map(|long| (*short, *long)));
        }
    }
    pairs
}

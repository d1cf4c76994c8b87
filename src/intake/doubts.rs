//! What looks wrong across the songs of a batch: shared ids and circular hierarchies.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::song::Place;
use super::{Batch, Song};
use crate::labels::Kind;
use crate::read::Error;
use crate::read::catalogue::{Field, Record};
use crate::text::fold;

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
    let refused: Vec<_> = batch.songs.extract_if(.., |song| shared.contains(&song.id)).collect();
    batch.failed.extend(refused.iter().map(Song::failure));
}

/// Names the rows that put top-level labels beneath one another in a circle.
///
/// A name may recur lower down, as when a town is called after its province, so only the top counts.
pub(super) fn cycles(songs: &[Song]) -> Vec<Error> {
    let mut beneath = BTreeMap::<(Kind, String), BTreeMap<String, (&Place, String)>>::new();
    let mut seen = FxHashSet::default();
    for song in songs {
        let labels = song.entries().filter(|entry| matches!(entry.role.field, Some(Field::Label(_))));
        let unseen = labels.filter(|entry| seen.insert((&entry.role, &entry.cells)));
        for label in unseen.flat_map(|entry| Record::of([entry])).flat_map(|record| record.labels) {
            let mut names: Vec<_> = label.levels.iter().map(|names| fold(&names[0].value)).collect();
            names.dedup();
            let lower = beneath.entry((label.kind, names.remove(0))).or_default();
            for name in names {
                lower.entry(name).or_insert_with(|| (&song.place, label.to_string()));
            }
        }
    }
    let mut errors = Vec::new();
    for (kind, top) in beneath.keys() {
        // Searching only through later names reports each circle once, from its first.
        let mut routes = vec![(top, Vec::new())];
        let mut visited = BTreeSet::new();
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

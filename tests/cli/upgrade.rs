//! A store of format 2 with decisions, restricted songs and private columns, and the files that it came from.

use crate::support::{Scratch, tune};

fn archive() -> Scratch {
    let scratch = Scratch::new();
    scratch.unzip("format-2-restricted.zip");
    scratch
}

const COLUMNS: [&str; 5] = ["id", "title", "genre", "informant", "access"];

#[test]
fn it_opens_whole_and_an_unchanged_import_changes_no_song() {
    let scratch = archive();
    let stored = scratch.triples("folkgraph-store");
    let missing: Vec<_> = scratch
        .read("export.nq")
        .lines()
        .filter(|line| !line.contains("/activity> <") && !stored.contains(&(*line).to_owned()))
        .map(String::from)
        .collect();
    assert_eq!(missing, [""; 0]);
    let before = scratch.songs(&COLUMNS);
    scratch.ok(&["import", "songs"]);
    assert_eq!(scratch.songs(&COLUMNS), before);
    assert!(scratch.says(&["import", "songs"]).contains("0 songs added, 0 updated"));
    scratch.assert_safe();
}

#[test]
fn it_is_safe_from_its_first_import_on() {
    let scratch = archive();
    let before = scratch.songs(&COLUMNS);
    let table = scratch
        .read("songs/catalogue.csv")
        .replace("informant", "informants")
        .replace("3,c.abc", "003,moved/c.abc");
    let without_access: Vec<_> = table.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    scratch
        .delete("songs/catalogue.csv")
        .write("songs/list.csv", without_access.join("\n"))
        .rename("songs/c.abc", "songs/moved/c.abc");
    scratch.rename("songs", "archive").ok(&["import", "archive", "--prune"]);
    scratch.assert_safe();
    let mut expected: Vec<_> = before.iter().map(|song| song.replace("3,Secret", "003,Secret")).collect();
    expected.sort();
    assert_eq!(scratch.songs(&COLUMNS), expected);
    scratch.ok(&["undo", "--release"]);
    assert_eq!(scratch.songs(&COLUMNS), before);
}

#[test]
fn a_file_that_comes_alone_leaves_what_its_row_said() {
    let scratch = archive();
    let before = scratch.songs(&COLUMNS);
    scratch.write("songs/b.abc", tune("Secret two\nR:jig", "GABc")).ok(&["import", "songs/b.abc"]);
    assert_eq!(scratch.songs(&COLUMNS), before);
    scratch.assert_safe();
}

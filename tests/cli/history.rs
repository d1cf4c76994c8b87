//! The history, taking changes back, and erasing for good.

use crate::findings::mined;
use crate::support::{Scratch, tune};

#[test]
fn every_kind_of_change_is_listed_and_taken_back_in_turn() {
    let scratch = mined();
    scratch.ok(&["set", "2", "genre", "--clear"]);
    let catalogue = scratch.read("songs.csv");
    let (kept, _) = catalogue.trim_end().rsplit_once('\n').unwrap();
    scratch
        .write("songs.csv", kept.replace("Araba", "Álava").replace("#1,1,", "#1,001,"))
        .ok(&["suggest", "genre"]);
    scratch.write("more.ttl", "<http://e/a> <http://e/b> [ <http://e/c> 'd\\n\"'@eu ] .");
    let commands: [&[&str]; 7] = [
        &["review", "accept", "--above", "0"],
        &["import", "songs.csv"],
        &["import", "songs.csv", "--prune"],
        &["config", "--base", "https://songs.example.org/"],
        &["labels", "merge", "place", "Bizkaia", "Álava", "--by", "another"],
        &["import", "more.ttl"],
        &["update", "-e", "DELETE WHERE { ?song fg:annotatedPlace ?place }"],
    ];
    let stated = || {
        let export = scratch.ok(&["export", "--private", "--as", "nquads", "--no-mined", "--no-inferred"]);
        let lines =
            export.lines().filter(|line| !line.contains("/activity> <") && !line.contains("#formerSong"));
        lines.map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    let states = commands.map(|command| {
        let before = stated();
        scratch.ok(command);
        scratch.ok(&["import", "more.ttl", "--dry-run"]);
        before
    });
    let history = scratch.rows(&["history"]);
    let lines: Vec<_> = history
        .iter()
        .map(|row| ["action", "author", "added", "removed"].map(|it| &*row[it]).join(","))
        .collect();
    assert_eq!(lines[0], "import,tester,60,0");
    assert_eq!(lines[4..7], ["import --prune,tester,0,1", "config,tester,0,0", "labels merge,another,0,0"]);

    for (state, command) in states.iter().zip(commands).rev() {
        scratch.ok(&["undo"]);
        assert_eq!(stated().symmetric_difference(state).collect::<Vec<_>>(), [""; 0], "{command:?}");
        scratch.ok(&["check"]);
    }
    assert_eq!(scratch.column(&["search", "E C D E", "--top", "1"], "song").len(), 1);
    scratch.ok(&["undo"]);
    scratch.ok(&["undo"]);
    assert_eq!(scratch.songs(&["id"]), [""; 0]);
    assert!(scratch.fails(&["undo"]).contains("no change to take back"));
    assert!(scratch.column(&["history"], "state").iter().all(|state| state == "undone"));
}

#[test]
fn taking_a_restriction_back_needs_a_word() {
    let scratch = Scratch::new();
    scratch.import("id,title,singer\n1,Secret,\n2,Open,Secret one\n").ok(&["set", "1", "access", "sacred"]);
    scratch.ok(&["import", "songs.csv", "--private-column", "singer"]);
    assert_eq!(scratch.column(&["history"], "added"), [""; 3]);
    for release in ["column singer", "song 1"] {
        assert!(scratch.fails(&["undo"]).contains(&format!("{release}; `folkgraph undo --release`")));
        assert!(
            scratch.says(&["undo", "--release"]).starts_with(&format!("Released to the public: {release}."))
        );
    }
    assert_eq!(scratch.select("?song fg:singer ?x"), ["Secret one"]);
}

#[test]
fn what_is_removed_is_gone_from_the_history_and_from_backups() {
    let scratch = Scratch::new();
    scratch.write("secret.abc", tune("Secret one", "CDEF"));
    scratch.import("id,file,place,notes,access\nsecret-1,secret.abc,Secret hill,Secret note,sacred\nopen,,Town,a,\nsecret-3,,Secret cave,,\n");
    scratch.ok(&["labels", "rename", "place", "Secret hill", "Secret mount"]);
    scratch.ok(&["set", "secret-1", "title", "Secret two", "--reason", "A secret reason"]);
    scratch.write(
        "songs.csv",
        "id,file,place,notes,access\nsecret-2,secret.abc,Secret isle,,sacred\nopen,,Town,b,\n",
    );
    scratch.ok(&["import", "songs.csv", "--prune"]);
    scratch.ok(&["remove", "secret-2", "secret-3"]);
    scratch.ok(&["backup", "copy"]);
    assert!(!scratch.read("copy/data.mdb").to_lowercase().contains("secret"));

    assert!(scratch.says(&["undo"]).contains("stays removed"));
    assert_eq!(scratch.songs(&["id", "place", "notes"]), ["open,Town,a"]);
    scratch.ok(&["check"]);
    scratch.ok(&["remove", "--collection", "songs"]);
    scratch.ok(&["backup", "last"]);
    assert!(!scratch.read("last/data.mdb").contains("Town"));
    assert!(scratch.fails(&["undo"]).contains("no change to take back"));
}

//! A source changes only what it speaks of.

use crate::support::{Scratch, tune};

const COLUMNS: [&str; 4] = ["id", "title", "genre", "access"];

/// A folder with an open and a restricted song, imported.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("songs/a.abc", tune("Open", "CDEF")).write("songs/b.abc", tune("Secret", "GABc"));
    scratch.write("songs/list.csv", "id,file,genre,access\n1,a.abc,dance,\n2,b.abc,secret rite,sacred\n");
    scratch.ok(&["import", "songs"]);
    scratch
}

const AS_IMPORTED: [&str; 2] = ["1,Open,dance,", "2,Secret,secret rite,sacred"];

#[test]
fn an_absent_column_says_nothing_and_an_empty_cell_says_none() {
    let scratch = folder();
    let report = scratch.write("songs/list.csv", "id,year\n1,1912\n2,\n").says(&["import", "songs"]);
    assert!(report.contains("no longer has: file, genre, access."), "{report}");
    assert_eq!(scratch.songs(&COLUMNS), AS_IMPORTED);
    assert_eq!(scratch.select("?s fg:melody [] ; fg:year ?x"), ["1912"]);

    let report = scratch
        .write("songs/list.csv", "id,title,genre\n1,,\n2,Secret too,secret rite\n")
        .says(&["import", "songs"]);
    assert!(report.starts_with("The annotated genre of 1 song is now empty: 1."), "{report}");
    assert_eq!(scratch.songs(&COLUMNS), ["1,Open,,", "2,Secret too,secret rite,sacred"]);
    scratch.assert_safe();
}

#[test]
fn a_file_that_comes_alone_changes_only_its_own_part() {
    let scratch = folder();
    scratch.write("songs/b.abc", tune("Secret, corrected\nR:jig", "GABB")).ok(&["import", "songs/b.abc"]);
    assert_eq!(scratch.songs(&COLUMNS)[1], "2,Secret, corrected,secret rite,sacred");

    // The row stands for the whole file, and so for a tune that joins it.
    let book = tune("Secret, corrected", "GABB") + "\n" + &tune("Secret two", "EEEE").replace("X:1", "X:2");
    scratch.write("songs/b.abc", book).ok(&["import", "songs/b.abc"]);
    assert_eq!(scratch.songs(&["id", "access"]), ["1,", "2,sacred", "2#2,sacred"]);
    scratch.assert_safe();
}

#[test]
fn a_new_file_waits_for_the_catalogue_that_may_restrict_it() {
    let scratch = folder();
    scratch.write("songs/c.abc", tune("Secret three", "DDDD"));
    scratch.write("songs/list.csv", scratch.read("songs/list.csv") + "3,c.abc,,sacred\n");
    assert!(scratch.fails(&["import", "songs/c.abc"]).contains("list.csv has changed and may restrict it"));
    scratch.assert_safe();
}

#[test]
fn what_cannot_be_read_says_nothing_and_its_files_are_not_loose() {
    let tables = [
        "id,file,genre,access\n1,a.abc,dance,\n2,b.abc,a, b,sacred\n3,c.abc,x, y,sacred\n",
        "id,file,genre,access\n1,a.abc,\"dance,\n2,b.abc,,\n3,c.abc,,sacred\n",
        "id,file,access,Access\n1,a.abc,,\n3,c.abc,sacred,\n",
        "número,archivo,acceso\n1,a.abc,\n3,c.abc,sagrado\n",
        "",
    ];
    for table in tables {
        let scratch = folder();
        scratch.write("songs/c.abc", tune("Secret three", "DDDD")).write("songs/list.csv", table);
        for options in [&[][..], &["--prune"]] {
            scratch.fails(&[&["import", "songs"], options].concat());
            assert_eq!(scratch.songs(&COLUMNS), AS_IMPORTED, "{table}");
        }
    }
}

#[test]
fn a_restriction_takes_effect_whatever_else_is_wrong_with_its_row() {
    let rows = [
        "1,gone.abc,dance,,sacred",
        "1,a.abc,a > b,c,sacred",
        "1,a.abc,dance,,sacred\n1,a.abc,jig,,",
        "1,bad.abc,dance,,sacred",
    ];
    for row in rows {
        let scratch = folder();
        scratch
            .write("songs/bad.abc", "")
            .write("songs/list.csv", format!("id,file,genre,genre@eu,access\n{row}\n"));
        assert!(
            scratch.fails(&["import", "songs/list.csv"]).contains("withheld as their rows say: 1."),
            "{row}"
        );
        assert_eq!(scratch.songs(&COLUMNS)[0], "1,Open,dance,sacred", "{row}");
    }
}

#[test]
fn a_restriction_waits_for_a_file_that_is_missing() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,file,access\n1,late.abc,sacred\n").fails(&["import", "songs.csv"]);
    scratch.write("late.abc", tune("Secret", "CDEF")).ok(&["import", "late.abc"]);
    scratch.assert_safe();
}

#[test]
fn how_columns_are_read_is_remembered() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "num,land,town,permiso\n1,Araba,Agurain;Oion,\n");
    let mappings = ["--column", "id=num", "--column", "place=land,town", "--column", "access=permiso"];
    scratch.ok(&[&["import", "songs.csv", "--several", "place=;"], &mappings[..]].concat());
    scratch.import("num,land,permiso\n1,Álava,\n2,Secret land,no\n");
    assert_eq!(
        scratch.songs(&["id", "place", "access"]),
        ["1,Álava > Agurain | Álava > Oion,", "2,Secret land,no"]
    );
    scratch.assert_safe();
}

#[test]
fn tables_that_were_pasted_together_are_each_read_under_their_own_header() {
    let scratch = Scratch::new();
    scratch.import("id,title,notes\n1,Open,x\n\nID,Access,Notes,Title\n2,sacred,y,Secret\n");
    assert_eq!(scratch.songs(&["id", "title", "notes", "access"]), ["1,Open,x,", "2,Secret,y,sacred"]);
}

#[test]
fn a_prune_that_would_take_everything_takes_nothing() {
    let scratch = Scratch::new();
    scratch.import("id\n1\n2\n").write("songs.csv", "id\n");
    assert!(scratch.fails(&["import", "songs.csv", "--prune"]).contains("would take them all"));
    assert_eq!(scratch.songs(&["id"]), ["1", "2"]);
}

#[test]
fn a_dry_run_leads_with_releases_losses_and_doubts() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,genre,access,singer\n1,jig,sacred,Ana\n2,jig,,Bo\n3,jig,,\n");
    scratch.ok(&["import", "songs.csv", "--private-column", "singer"]);
    let before = scratch.triples("folkgraph-store");
    let output = scratch.write("songs.csv", "id,genre,access,voice\n1,jig,,Cy\n2,,,Di\n4,jig,,\n").run(&[
        "import",
        "songs.csv",
        "--dry-run",
    ]);
    let table = String::from_utf8(output.stdout).unwrap();
    let starts: Vec<_> = table.lines().skip(1).take(5).map(|line| &line[..line.len().min(16)]).collect();
    assert_eq!(
        starts,
        ["song,1,released,", "song,3,vanished,", "song,2,loses its", "doubt,voice,does", "column,id,id,son"]
    );
    assert!(output.stderr.starts_with(b"Would release to the public: song 1.") && !output.status.success());
    assert_eq!(scratch.triples("folkgraph-store"), before);
}

#[test]
fn wide_and_empty_tables_cost_only_what_they_hold() {
    let scratch = Scratch::new();
    let keys: String = (0..2001).map(|key| format!("{{\"id\": {key}, \"k{key}\": 1}}\n")).collect();
    assert!(scratch.write("wide.json", keys).fails(&["import", "wide.json"]).contains("2000 columns"));
    scratch.import(&format!("id,genre{}\n1,jig\n2,reel{}late\n", ",".repeat(1900), ",".repeat(1900)));
    assert_eq!(scratch.songs(&["id", "column 1902"]), ["1,", "2,late"]);
}

#[test]
fn a_row_whose_cells_have_slipped_releases_nothing() {
    let header = "id,title,year,access,notes\n1,Open\n2,Secret,,sacred,\n";
    for row in ["3,Secret, too,,sacred,", "3,Secret too,sacred,", "3,Secret too,restricted"] {
        let scratch = Scratch::new();
        assert!(
            scratch
                .write("songs.csv", format!("{header}{row}\n"))
                .fails(&["import", "songs.csv"])
                .contains("songs.csv:4: ")
        );
        assert_eq!(scratch.songs(&["id"]), ["1", "2"]);
    }
    let scratch = Scratch::new();
    scratch.import(header).write("songs.csv", header.replace(",,sacred,", ",,,sacred"));
    assert!(scratch.fails(&["import", "songs.csv"]).contains("stands in `notes`"));
    assert_eq!(scratch.songs(&["id", "access"]), ["1,", "2,sacred"]);
}

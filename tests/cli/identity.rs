//! A song keeps its id, its decisions and its restriction, wherever its files go.

use crate::support::{Scratch, tune};

const COLUMNS: [&str; 4] = ["collection", "id", "title", "access"];

fn loose_files() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("songs/1950/01.abc", tune("Secret", "CDEF")).write("songs/open.abc", tune("Open", "CDEF"));
    scratch.ok(&["import", "songs"]);
    scratch.ok(&["set", "01", "access", "sacred"]);
    scratch
}

const LOOSE: [&str; 2] = ["songs,01,Secret,sacred", "songs,open,Open,"];

#[test]
fn a_file_is_known_when_it_is_moved_renamed_or_joined_by_others() {
    let scratch = loose_files();
    scratch.rename("songs/1950/01.abc", "songs/old/first.abc").ok(&["import", "songs", "--prune"]);
    scratch.rename("songs", "archive").ok(&["import", "archive", "--prune"]);
    scratch
        .rename("archive/old/first.abc", "archive/x.abc")
        .rename("archive/open.abc", "archive/old/first.abc");
    scratch.rename("archive/x.abc", "archive/open.abc").ok(&["import", "archive", "--prune"]);
    assert_eq!(scratch.songs(&COLUMNS), LOOSE);

    let book = tune("Second", "GGGG") + "\n" + &tune("Secret", "CDEE").replace("X:1", "X:2");
    scratch.write("archive/open.abc", book).write("archive/1960/01.abc", tune("Third", "AAAA"));
    scratch.ok(&["import", "archive", "--prune"]);
    assert_eq!(
        scratch.songs(&["id", "title", "access"]),
        ["01,Secret,sacred", "1960/01,Third,", "open,Open,", "open#1,Second,"]
    );
    assert!(scratch.says(&["import", "archive"]).contains("0 songs added, 0 updated, 4 unchanged"));
    scratch.assert_safe();
}

#[test]
fn a_file_of_a_subfolder_goes_to_its_own_collection() {
    let scratch = loose_files();
    scratch.write("songs/1950/01.abc", tune("Secret", "CDEE"));
    for path in ["songs/1950/01.abc", "songs/1950"] {
        scratch.ok(&["import", path]);
        assert_eq!(scratch.songs(&COLUMNS), LOOSE);
    }
}

#[test]
fn a_copy_of_a_withheld_song_is_withheld() {
    let scratch = loose_files();
    scratch.write("songs/copy.abc", tune("Secret", "CDEF")).write("other/x.abc", tune("Secret", "CDEF"));
    assert!(scratch.says(&["import", "songs"]).contains("withheld before: copy."));
    scratch.ok(&["import", "other", "--collection", "other"]);
    scratch.assert_safe();
    assert!(
        scratch
            .says(&["set", "x", "access", "public"])
            .starts_with("Released to the public: song x; collection other.")
    );
}

#[test]
fn decisions_follow_a_song_to_its_new_id() {
    let scratch = Scratch::new();
    scratch
        .write("a.abc", tune("Secret", "CDEF"))
        .write("b.abc", tune("Open", "GABc"))
        .import("id,file\n1,a.abc\n2,b.abc\n");
    scratch.ok(&["set", "1", "access", "sacred"]);
    scratch.ok(&["set", "2", "genre", "jig"]);
    assert!(
        scratch
            .write("songs.csv", "id,file\n2,a.abc\n3,b.abc\n")
            .says(&["import", "songs.csv"])
            .contains("1 is now 2, 2 is now 3")
    );
    scratch
        .write("c.abc", tune("New", "EEEE"))
        .import("id,file\n1,c.abc\n2,a.abc\n3,b.abc\n")
        .ok(&["set", "1", "access", "open"]);
    assert_eq!(
        scratch.songs(&["id", "title", "genre", "access"]),
        ["1,New,,open", "2,Secret,,sacred", "3,Open,jig,"]
    );
    assert_eq!(scratch.column(&["query", "decisions", "--private"], "subject").len(), 3);
    scratch.assert_safe();
}

#[test]
fn files_that_change_rows_take_no_decision_along_but_stay_withheld() {
    let scratch = Scratch::new();
    scratch.write("a.abc", tune("Secret", "CDEF")).write("b.abc", tune("Open", "GABc"));
    scratch
        .import("id,file,year,access\n1,a.abc,1901,sacred\n2,b.abc,1902,\n")
        .ok(&["set", "2", "genre", "jig"]);
    scratch.import("id,file,year,access\n1,b.abc,1901,sacred\n2,a.abc,1902,\n");
    assert_eq!(
        scratch.songs(&["id", "title", "genre", "access"]),
        ["1,Open,,sacred", "2,Secret,jig,restricted"]
    );
}

#[test]
fn rows_without_files_are_known_by_what_they_say() {
    let scratch = Scratch::new();
    scratch.import("id,title\n007,Secret\n008,Open\n").ok(&["set", "007", "access", "sacred"]);
    scratch.import("id,title\n7,First\n8,Secret\n9,Open\n").rename("songs.csv", "songs-2027.csv");
    assert!(scratch.says(&["import", "songs-2027.csv"]).contains("the songs of the collection `songs`"));
    assert_eq!(scratch.songs(&COLUMNS), ["songs,7,First,", "songs,8,Secret,sacred", "songs,9,Open,"]);
}

#[test]
fn where_the_meaning_is_unclear_the_import_asks() {
    for (answer, songs) in [
        (["--same", "01=new"], &["01,sacred", "open,"][..]),
        (["--new", "new"], &["01,sacred", "new,", "open,"]),
    ] {
        let scratch = loose_files();
        scratch.delete("songs/1950/01.abc").write("songs/new.abc", tune("Another title", "CDEF"));
        let question = scratch.fails(&["import", "songs"]);
        assert!(question.contains("--same 01=new") && question.contains("--new new"), "{question}");
        assert_eq!(scratch.songs(&COLUMNS), LOOSE);
        for options in [&answer[..], &answer, &[]] {
            scratch.ok(&[&["import", "songs"], options].concat());
            assert_eq!(scratch.songs(&["id", "access"]), songs);
        }
    }
}

#[test]
fn a_label_goes_on_meaning_what_it_meant() {
    let scratch = Scratch::new();
    let table = "id,genre\n1,Dansa > Jota\n2,Danza\n3,Baile\n4,Canto\n";
    scratch.import(table).ok(&["labels", "merge", "genre", "Dansa", "Danza"]);
    scratch.ok(&["labels", "move", "genre", "Jota", "Baile"]);
    for (old, new) in [("Baile", "Spare"), ("Canto", "Baile"), ("Spare", "Canto")] {
        scratch.ok(&["labels", "rename", "genre", old, new]);
    }
    let report =
        scratch.write("songs.csv", format!("{table}5,Dansa > Jota > Lenta\n")).says(&["import", "songs.csv"]);
    assert!(report.contains("1 song added, 0 updated, 4 unchanged"), "{report}");
    assert_eq!(
        scratch.songs(&["genre"]),
        ["Canto > Jota", "Danza", "Canto", "Baile", "Canto > Jota > Lenta"]
    );
}

#[test]
fn a_file_that_comes_alone_does_not_take_back_an_id_that_has_gone_to_another_song() {
    let scratch = Scratch::new();
    scratch.write("a.abc", tune("A", "CDEF")).write("b.abc", tune("B", "GABc"));
    scratch.import("id,file\n1,a.abc\n2,b.abc\n").import("id,file\n1,b.abc\n");
    scratch.ok(&["import", "a.abc"]);
    assert_eq!(scratch.songs(&["id", "title"]), ["1,B", "1 (former),A"]);
}

//! Nothing becomes public unless someone says so, and what is made from something withheld is withheld too.

use crate::findings::mined;
use crate::support::{Scratch, tune};

fn with_private(column: &str, catalogue: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("songs.csv", catalogue).ok(&["import", "songs.csv", "--private-column", column]);
    scratch
}

#[test]
fn a_misnamed_access_column_stops_the_import() {
    let scratch = Scratch::new();
    for header in ["acess", "Access level"] {
        scratch.write("songs.csv", format!("id,title,{header}\n1,Secret,sacred\n"));
        assert!(scratch.fails(&["import", "songs.csv"]).contains("say who may see each song?"), "{header}");
    }
    scratch
        .import("id,title,access\n1,Secret,sacred\n")
        .write("songs.csv", "id,title,who\n1,Secret,sacred\n2,Secret too,sacred\n");
    assert!(scratch.fails(&["import", "songs.csv"]).contains("--column access=who"));
    scratch.ok(&["import", "songs.csv", "--column", "access=who"]);
    scratch.assert_safe();
    let report = scratch
        .write("songs.csv", "id,title,who\n1,Secret,\n2,Secret too,sacred\n")
        .says(&["import", "songs.csv"]);
    assert!(report.starts_with("Released to the public: song 1; collection songs."), "{report}");
}

#[test]
fn a_misnamed_access_column_stops_the_import_beside_a_right_one() {
    let pasted = "id,title,access\n1,Open,\n\nid,title,acess\n2,Secret,sacred\n";
    let json = r#"[{"id": 1, "access": "public"}, {"id": 2, "title": "Secret", "acess": "sacred"}]"#;
    for (name, table) in [("songs.csv", pasted), ("songs.json", json)] {
        let message = Scratch::new().write(name, table).fails(&["import", name]);
        assert!(message.contains("--column access=acess"), "{message}");
    }
    Scratch::new().import("id,access,access notes\n1,,Asked in 1999\n");
}

#[test]
fn findings_are_withheld_when_a_song_that_left_in_public_comes_back_restricted() {
    let scratch = mined();
    let rules = || scratch.select("?x a fg:Rule").len();
    let bring = |id: &str| {
        let table = format!("id,title,access\n{id},Song {id},sacred\n");
        scratch.write("late.csv", table).ok(&["import", "late.csv"]);
    };
    bring("x1");
    scratch.ok(&["remove", "1"]);
    assert!(rules() > 0);
    bring("1");
    assert_eq!(rules(), 0);

    scratch.ok(&["analyse"]);
    bring("x2");
    assert!(rules() > 0);
}

#[test]
fn a_restriction_outlasts_every_way_of_leaving() {
    let ways: [&[&str]; 5] = [
        &["remove", "1"],
        &["remove", "--collection", "songs"],
        &["update", "-e", "DELETE WHERE { <song/songs/1> ?property ?value }"],
        &["update", "-e", "DROP GRAPH <collection/songs>"],
        &["update", "-e", "CLEAR ALL"],
    ];
    for way in ways {
        let table =
            "id,title,place,informant,access\n1,Secret,Secret hill,,public\n2,Open,Town,Secret one,\n";
        let scratch = with_private("informant", table);
        scratch.ok(&["set", "1", "access", "sacred", "--reason", "A secret rite"]);
        scratch.ok(&["set", "1", "genre", "Secret rite"]);
        scratch.ok(way);
        scratch.assert_safe();
        scratch.ok(&["update", "-e", "DROP GRAPH <graph/withheld>"]);
        scratch.import(table).assert_safe();
        assert_eq!(scratch.select("?song a fg:Song ; dcterms:title ?x"), ["Open"], "{way:?}");
    }
}

#[test]
fn clearing_the_decisions_brings_the_catalogue_back_and_keeps_the_restrictions() {
    let scratch = Scratch::new();
    scratch.import("id,title,genre,access\n1,Secret,jig,sacred\n2,Secret too,dansa,\n3,Open,danza,\n");
    for [song, field, value] in [["1", "access", "public"], ["1", "genre", "reel"], ["2", "access", "elders"]]
    {
        scratch.ok(&["set", song, field, value]);
    }
    scratch.ok(&["labels", "merge", "genre", "dansa", "danza"]);
    assert!(
        scratch
            .says(&["update", "-e", "CLEAR DEFAULT"])
            .contains("Still withheld, since nobody said otherwise: 2.")
    );
    assert_eq!(scratch.songs(&["genre", "access"]), ["jig,sacred", "dansa,elders", "danza,"]);
    scratch.ok(&["update", "-e", "DELETE WHERE { ?thing fg:restricted ?flag }"]);
    scratch.assert_safe();
}

#[test]
fn a_private_column_is_followed_by_its_values() {
    let table = "id,informant,notes\n1,Secret one,a\n2,Secret two,b\n";
    let scratch = with_private("informant", table);
    scratch.write("songs.csv", table.replace("informant", "singer"));
    assert!(scratch.says(&["import", "songs.csv"]).contains("private before: singer."));
    scratch.write("copy.csv", table.replace("informant", "who")).ok(&[
        "import",
        "copy.csv",
        "--collection",
        "copy",
    ]);
    scratch.ok(&["set", "songs/1", "singer", "Secret three"]);
    scratch.ok(&["update", "-e", "INSERT DATA { <song/songs/2> fg:singer 'Secret four' }"]);
    scratch.assert_safe();

    for unclear in
        ["id,notes,singer\n1,Secret one,a\n2,Secret two,b\n", "id,voice,notes\n1,Secret 1,a\n2,Secret 2,b\n"]
    {
        assert!(
            scratch
                .write("songs.csv", unclear)
                .fails(&["import", "songs.csv"])
                .contains("hold what the private column")
        );
    }
    scratch.ok(&["import", "songs.csv", "--private-column", "voice"]);
    scratch.assert_safe();
}

#[test]
fn a_private_column_is_private_in_files_corrections_and_songs_that_are_not_imported() {
    let scratch = Scratch::new();
    scratch.write(
        "a.abc",
        tune(
            "Secret title\nT:Secret in translation\nN:Sung by Secret, Ana\nO:Secret land\nZ:Typed in 1999",
            "CDEF",
        ),
    );
    scratch.write("b.abc", tune("Secret too\nO:Secret isle", "GABc"));
    scratch.import(
        "id,file,titulo,informant,place\n1,a.abc,,Ana Secret,Secret hill\n2,,Secret row,,Secret cave\n",
    );
    scratch.ok(&["import", "b.abc", "--collection", "songs"]);
    scratch.ok(&["set", "2", "place", "Secret grove"]);
    scratch.ok(&["labels", "rename", "place", "Secret hill", "Secret mount"]);
    let all = ["title", "titulo", "informant", "place"];
    let options = |option| all.into_iter().flat_map(move |name| [option, name]);
    scratch.write("songs.csv", "id,titulo,informant,place\n1,,Ana Secret,Secret hill\n");
    scratch.ok(&["import", "songs.csv"].into_iter().chain(options("--private-column")).collect::<Vec<_>>());
    scratch.ok(&["set", "b", "title", "Secret correction"]);
    scratch.assert_safe();
    assert_eq!(scratch.select("?song <column/songs/z> ?x"), ["Typed in 1999"]);

    let report = scratch
        .says(&["import", "songs.csv"].into_iter().chain(options("--public-column")).collect::<Vec<_>>());
    assert!(
        report.starts_with("Released to the public: column informant, place, title, titulo; place Secret"),
        "{report}"
    );
    let songs = scratch.songs(&["title", "place"]);
    assert_eq!(songs, ["Secret title,Secret mount", ",Secret grove", "Secret correction,Secret isle"]);
}

#[test]
fn one_level_of_a_label_can_be_private() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,land,farm\n1,Araba,Secret farm\n").ok(&[
        "import",
        "songs.csv",
        "--column",
        "place=land,farm",
    ]);
    scratch.ok(&["import", "songs.csv", "--private-column", "farm"]);
    assert_eq!(scratch.labels("1", "place"), ["Araba"]);
    assert_eq!(scratch.ok(&["export", "--collection", "songs", "--as", "csv"]), "id,land\n1,Araba\n");
    scratch.assert_safe();
}

#[test]
fn private_values_in_a_public_column_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.write(
        "songs.csv",
        "id,singer,notes\n1,Ana Etxe,\n2,Bo Larre,\"Learnt from ANA ETXE, her aunt\"\n3,,Banana etxean\n",
    );
    let report = scratch.says(&["import", "songs.csv", "--private-column", "singer"]);
    assert!(report.contains("`singer` also stand in the public `notes`, in 1 song: 2;"), "{report}");
}

#[test]
fn findings_are_withheld_with_what_they_rest_on_until_they_are_made_again() {
    let changes: [&[&str]; 2] =
        [&["set", "1", "access", "sacred"], &["import", "songs.csv", "--private-column", "place"]];
    for change in changes {
        let scratch = mined();
        let derived = "{ ?x a fg:Analysis } UNION { ?x a fg:Pattern } UNION { ?x a fg:Rule } UNION { ?x fg:containsPattern [] }";
        scratch.write("more.csv", "id,singer,access\nnew,Ana,sacred\n").ok(&[
            "import",
            "more.csv",
            "--private-column",
            "singer",
        ]);
        assert!(!scratch.select(derived).is_empty());
        assert!(scratch.says(change).contains("withheld too, until they are made again"));
        assert_eq!(scratch.select(derived), [""; 0]);
        assert!(scratch.says(&["query", "distinctive-patterns"]).contains("rest on what is withheld"));
        assert!(!scratch.rows(&["query", "distinctive-patterns", "--private"]).is_empty());
        scratch.ok(&["analyse"]);
        assert!(!scratch.rows(&["query", "distinctive-patterns"]).is_empty(), "{change:?}");
        scratch.ok(&["check"]);
    }
}

#[test]
fn a_name_that_only_restricted_songs_had_stays_withheld() {
    let table = "id,place,access\n1,Valley > Town,\n2,Secret hill > Cave,sacred\n";
    let histories: [&[&[&str]]; 5] = [
        &[&["labels", "merge", "place", "Secret hill", "Valley"], &["set", "1", "place", "Valley > Cave"]],
        &[
            &["labels", "rename", "place", "Secret hill", "North hill"],
            &["set", "1", "place", "North hill > Cave"],
        ],
        &[&["labels", "move", "place", "Cave", "Valley"], &["set", "1", "place", "Cave"]],
        &[&["labels", "move", "place", "Cave", "Secret range"], &["remove", "2"]],
        &[
            &["set", "2", "place", "Valley"],
            &["concept", "--private", "place=Valley", "[+2]", "--name", "Ours"],
        ],
    ];
    for history in histories {
        let scratch = Scratch::new();
        scratch.import(table);
        for command in history {
            scratch.ok(command);
            scratch.assert_safe();
        }
        scratch.import(table).assert_safe();
    }
}

#[test]
fn a_name_is_withheld_when_its_last_songs_are_restricted_later() {
    let scratch = Scratch::new();
    scratch.import("id,place\n1,Valley\n2,Secret hill\n").ok(&[
        "labels",
        "merge",
        "place",
        "Secret hill",
        "Valley",
    ]);
    scratch.write("secret rites.csv", "id,rite\nx,rain\n").ok(&["import", "secret rites.csv"]);
    for song in ["2", "x"] {
        scratch.ok(&["set", song, "access", "sacred"]);
    }
    scratch.assert_safe();
    scratch.ok(&["remove", "2", "x"]);
    scratch.assert_safe();
}

#[test]
fn a_restriction_that_misses_its_song_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.import("id,title\n1,Rain\n").write("closed.csv", "id,access\n1,sacred\n");
    assert!(
        scratch
            .says(&["import", "closed.csv"])
            .contains("still public, but much like a song that is now withheld: songs/1")
    );
    scratch.ok(&["set", "songs/1", "access", "public"]);
    let report = scratch.says(&["import", "closed.csv", "--collection", "songs"]);
    assert!(
        report.contains("still public by a curator's decision: 1.") && !report.contains("Withheld from"),
        "{report}"
    );
}

//! Decisions, updates and removals, and the inferences that follow them.

use crate::support::Scratch;

const SONGS: &str = "id,title,genre,place\n1,One,dance > jig,Araba > Aramaio > Ibarra\n2,Two,dansa > jig,Gipuzkoa\n3,Three,,Araba\n";

#[test]
fn a_decision_outlasts_imports_and_can_be_undone() {
    let scratch = Scratch::new();
    scratch.import(SONGS).ok(&["set", "1", "genre", "lullaby", "--reason", "So the singer says"]);
    scratch.write("songs.csv", SONGS.replace("One,dance > jig", "Uno,dance > reel"));
    assert!(scratch.says(&["import", "songs.csv"]).contains("a curator's decision on it stands"));
    assert_eq!(scratch.labels("1", "genre"), ["lullaby"]);
    let decision = &scratch.rows(&["query", "decisions"])[0];
    assert_eq!(
        ["author", "before", "after", "reason"].map(|name| &decision[name]),
        ["tester", "dance > reel", "lullaby", "So the singer says"]
    );

    scratch.ok(&["set", "1", "genre", "--clear"]);
    assert!(scratch.labels("1", "genre").is_empty());
    for expected in [&["lullaby"][..], &["dance", "dance > reel"]] {
        scratch.ok(&["set", "1", "genre", "--undo"]);
        assert_eq!(scratch.labels("1", "genre"), expected);
    }
    assert!(scratch.says(&["import", "songs.csv"]).contains("3 unchanged"));
    scratch.ok(&["check"]);
}

#[test]
fn renaming_moving_and_merging_outlast_imports() {
    let scratch = Scratch::new();
    scratch.import(SONGS);
    let iri = scratch.select("?x skos:prefLabel 'Ibarra'");
    scratch.ok(&["labels", "rename", "place", "Araba", "Álava"]);
    scratch.ok(&["labels", "move", "place", "Aramaio", "Gipuzkoa"]);
    scratch.ok(&["labels", "merge", "genre", "dansa", "dance"]);
    assert!(scratch.fails(&["labels", "move", "place", "Gipuzkoa", "Ibarra"]).contains("cycle"));
    assert!(scratch.fails(&["labels", "rename", "place", "Gipuzkoa", "álava"]).contains("merge"));
    for catalogue in [SONGS.to_owned(), SONGS.replace("Araba > ", "Gipuzkoa > ").replace("Araba", "Álava")] {
        assert!(scratch.write("songs.csv", catalogue).says(&["import", "songs.csv"]).contains("3 unchanged"));
        assert_eq!(
            scratch.labels("1", "place"),
            ["Gipuzkoa", "Gipuzkoa > Aramaio", "Gipuzkoa > Aramaio > Ibarra"]
        );
        assert_eq!(scratch.labels("3", "place"), ["Álava"]);
        assert_eq!(scratch.column(&["labels", "list", "genre"], "songs"), ["2", "2"]);
    }
    assert_eq!(scratch.select("?x skos:prefLabel 'Ibarra'"), iri);
    scratch.ok(&["check"]);
}

#[test]
fn an_update_is_followed_by_inference_and_outlasts_imports() {
    let scratch = Scratch::new();
    scratch.import(SONGS).ok(&[
        "update",
        "-e",
        "INSERT DATA { <place/araba> skos:broader <place/eh> . <place/eh> skos:prefLabel 'Euskal Herria' }",
    ]);
    assert_eq!(scratch.labels("3", "place"), ["Euskal Herria", "Euskal Herria > Araba"]);
    scratch.ok(&["update", "-e", "DELETE WHERE { <song/songs/1> fg:annotatedGenre ?genre }"]);
    scratch.ok(&["update", "-e", "DELETE WHERE { ?song fg:place ?place }; DROP GRAPH <graph/ontology>"]);
    scratch.ok(&["import", "songs.csv"]);
    assert_eq!(scratch.column(&["query", "songs-without-genre"], "id"), ["1", "3"]);
    assert_eq!(scratch.column(&["query", "songs-of-region", "Euskal Herria"], "id"), ["1", "3"]);
    assert!(
        scratch
            .fails(&["update", "-e", "INSERT DATA { <a> <b> <c> }; LOAD <file:///nothing>"])
            .contains("LOAD is off")
    );
    assert!(scratch.select("<a> <b> ?x").is_empty());
    scratch.ok(&["check"]);
}

#[test]
fn inferences_stay_current_through_random_edits() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(3));
    let tunes = (0..12).map(|song| {
        (["a > b", "a > c", "d"][song % 3], ["x > y", "z"][song % 2], ["E C D E|", "C G E C|"][song / 6])
    });
    scratch.import_tunes(tunes).ok(&["concept", "a", "x", "[-4,+2]", "--name", "Ours"]);
    for _ in 0..25 {
        let (song, [one, other]) =
            (random.u8(1..13).to_string(), [(); 2].map(|()| ["a", "b", "c", "d"][random.usize(..4)]));
        let update = format!("DELETE WHERE {{ <song/songs/{song}> fg:melody ?melody }}");
        scratch.run(&match random.u8(..7) {
            0 => vec!["remove", &song],
            1 => vec!["labels", "move", "genre", one, other],
            2 => vec!["labels", "merge", "genre", one, other],
            3 => vec!["update", "-e", &update],
            4 => vec!["import", "songs.csv"],
            _ => vec!["set", &song, "genre", one],
        });
        scratch.ok(&["check"]);
        assert_eq!(
            scratch.select("?x fg:genre ?genre"),
            scratch.select("{ SELECT DISTINCT ?x ?genre { ?x fg:annotatedGenre/skos:broader* ?genre } }")
        );
        let by_definition =
            "?x fg:genre <genre/a> ; fg:place <place/x> ; fg:melody ?melody FILTER STRSTARTS(?melody, 'E4')";
        assert_eq!(scratch.select("?x a [ dcterms:title 'Ours' ]"), scratch.select(by_definition));
    }
}

#[test]
fn removing_a_collection_leaves_nothing_of_it() {
    let scratch = Scratch::new();
    scratch.import(SONGS).ok(&["set", "1", "title", "Bat"]);
    scratch.ok(&["remove", "--collection", "songs"]);
    let left: Vec<_> = scratch
        .triples("folkgraph-store")
        .into_iter()
        .filter(|line| ["/song/", "/place/", "/genre/"].iter().any(|part| line.contains(part)))
        .collect();
    assert_eq!(left, [""; 0]);
    scratch.ok(&["check"]);
}

#[test]
fn a_mistyped_label_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.import("id,genre\n1,lullaby\n2,lullaby\n");
    assert!(
        scratch.fails(&["query", "distinctive-patterns", "class=lulaby"]).contains("did you mean `lullaby`?")
    );
    assert!(scratch.fails(&["query", "songs-of-genre", "reel"]).contains("folkgraph labels list genre"));
    assert!(scratch.says(&["set", "1", "genre", "lulaby"]).contains("is a new genre, much like lullaby"));
    assert!(!scratch.says(&["set", "1", "genre", "reel"]).contains("warning"));
}

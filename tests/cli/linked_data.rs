//! RDF in and out.

use crate::findings::mined;
use crate::support::Scratch;

const GAZETTEER: &str = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
    :araba a skos:Concept ; skos:prefLabel 'Araba'@eu, 'Álava'@es ; skos:narrower :aramaio .
    :aramaio a skos:Concept ; skos:prefLabel 'Aramaio' .
    :gipuzkoa a skos:Concept ; skos:prefLabel 'Gipuzkoa' .
    :ibarra1 a skos:Concept ; skos:prefLabel 'Ibarra' ; skos:broader :aramaio ; skos:note [ skos:note 'a hamlet' ] .
    :ibarra2 a skos:Concept ; skos:prefLabel 'Ibarra' ; skos:broader :gipuzkoa .";

#[test]
fn songs_use_the_iris_of_a_thesaurus() {
    let scratch = Scratch::new();
    scratch.write("places.ttl", GAZETTEER).write(
        "songs.csv",
        "id,place\n1,álava > Ibarra\n2,Ibarra\n3,Gipuzkoa > Tolosa\n4,http://example.org/ibarra2\n",
    );
    assert!(
        scratch
            .fails(&["import", "songs.csv", "places.ttl", "--scheme", "place"])
            .contains("songs.csv:3: the place `Ibarra` is ambiguous")
    );
    assert_eq!(
        scratch.select("<song/songs/1> fg:place ?x"),
        ["araba", "aramaio", "ibarra1"].map(|name| format!("http://example.org/{name}"))
    );
    assert_eq!(scratch.labels("3", "place"), ["Gipuzkoa", "Gipuzkoa > Tolosa"]);
    assert_eq!(scratch.labels("4", "place"), ["Gipuzkoa", "Gipuzkoa > Ibarra"]);

    scratch.ok(&["labels", "move", "place", "Aramaio", "Gipuzkoa"]);
    let before = scratch.triples("folkgraph-store");
    scratch.ok(&["import", "places.ttl", "--scheme", "place"]);
    assert_eq!(scratch.triples("folkgraph-store"), before);
    assert_eq!(scratch.labels("1", "place")[0], "Gipuzkoa");
    scratch.ok(&["check"]);
}

#[test]
fn broken_rdf_is_named_and_changes_nothing() {
    let scratch = Scratch::new();
    assert!(
        scratch
            .write("bad.ttl", "<a:a> <a:b> <a:c> .\n<a:a> <a:b> .")
            .fails(&["import", "bad.ttl"])
            .contains("bad.ttl:2: ")
    );
    assert!(scratch.select("<a:a> ?p ?x").is_empty());
    let cycle = GAZETTEER.to_owned() + ":araba skos:broader :ibarra1 .";
    assert!(scratch.write("cycle.ttl", cycle).fails(&["import", "cycle.ttl"]).contains("cycle through"));
}

#[test]
fn a_private_export_restores_the_whole_archive() {
    let scratch = mined();
    scratch.ok(&["set", "1", "access", "sacred"]);
    scratch.ok(&["set", "2", "genre", "dance", "--reason", "A <b>slip</b>"]);
    scratch.ok(&[
        "config",
        "--base",
        "https://songs.example.org/folk",
        "--licence",
        "https://example.org/terms",
    ]);
    let grounded = |store: &str| {
        scratch
            .triples(store)
            .into_iter()
            .map(|line| {
                line.split(' ')
                    .map(|term| if term.starts_with("_:") { "_" } else { term })
                    .collect::<String>()
            })
            .collect::<std::collections::BTreeSet<_>>()
    };
    for file in ["all.trig", "all.nq", "all.jsonld"] {
        scratch.ok(&["export", "--private", file]);
        scratch.ok(&["--store", &format!("{file}-store"), "import", file]);
        assert_eq!(
            grounded(&format!("{file}-store"))
                .symmetric_difference(&grounded("folkgraph-store"))
                .take(3)
                .collect::<Vec<_>>(),
            [""; 0],
            "{file}"
        );
    }
    assert!(!scratch.ok(&["export"]).contains("localhost"));
    scratch.ok(&["check"]);
}

#[test]
fn a_flat_export_imports_with_its_inferences_made_anew() {
    let scratch = mined();
    for file in ["all.ttl", "all.nt", "all.rdf", "all.n3"] {
        let store = format!("{file}-store");
        scratch.ok(&["export", file]);
        scratch.ok(&["--store", &store, "import", file]);
        scratch.ok(&["--store", &store, "set", "1", "genre", "dance"]);
        assert_eq!(
            scratch.column(&["--store", &store, "query", "genres"], "songs"),
            ["31", "29", "29"],
            "{file}"
        );
    }
}

#[test]
fn an_export_can_leave_derived_graphs_out() {
    let scratch = mined();
    let has = |option: &str, text: &str| scratch.ok(&["export", "--as", "ntriples", option]).contains(text);
    let (broader, rule) = ("/song/songs/1> <https://w3id.org/folkgraph#genre>", "/rule/");
    assert_eq!([has("--no-inferred", broader), has("--no-inferred", rule)], [false, true]);
    assert_eq!(
        [
            has("--no-mined", broader),
            has("--no-mined", rule),
            has("--no-mined", "/concept/"),
            has("--no-mined", "/pattern/")
        ],
        [true, false, false, false]
    );
}

#[test]
fn melodies_export_as_they_were_read() {
    let scratch = mined();
    scratch.ok(&["export", "tunes.abc"]);
    scratch.ok(&["export", "--as", "midi", "midi"]);
    assert_eq!(scratch.column(&["notes", "midi/1.mid"], "pitch"), ["60", "62", "64", "60", "62", "64"]);
    assert_eq!(scratch.rows(&["notes", "tunes.abc"]).len(), 360);
    assert!(scratch.fails(&["export", "--as", "midi", "midi"]).contains("empty folder"));
}

#[test]
fn every_term_that_is_written_is_declared() {
    let scratch = mined();
    scratch.write("more.csv", "id,title,lyrics,mode,family,tonic,latitude,longitude,year,collector,singer,source,rights,access,extra\nx,t,l,m,f,D,1,2,1900,c,s,s,r,open,e\n");
    scratch.ok(&["import", "more.csv"]);
    scratch.ok(&["set", "x", "title", "u", "--reason", "r"]);
    scratch.ok(&["labels", "merge", "place", "Bizkaia", "Araba"]);
    scratch.ok(&["analyse"]);
    let undeclared = "{ SELECT DISTINCT ?x { { ?s ?x ?o } UNION { ?s a ?x FILTER STRSTARTS(STR(?x), STR(fg:)) } } }
        FILTER (!STRSTARTS(STR(?x), 'http://www.w3.org/') || CONTAINS(STR(?x), 'skos') || CONTAINS(STR(?x), 'prov'))
        FILTER NOT EXISTS { ?x a ?kind }";
    assert_eq!(scratch.select(undeclared), [""; 0]);
}

#[test]
fn an_invalid_term_in_n_triples_is_found_with_its_line() {
    let scratch = Scratch::new();
    for object in ["<http://e/a b>", "<relative>", "\"x\"@abcdefghij", "\"x\"^^<no type>"] {
        scratch.write("bad.nt", format!("<e:s> <e:p> <e:o> .\n<e:s> <e:p> {object} .\n"));
        let message = scratch.fails(&["import", "bad.nt"]);
        assert!(message.contains("bad.nt:2") || message.contains("line 2"), "{message}");
    }
    assert_eq!(scratch.select("<e:s> ?p ?x"), [""; 0]);
}

#[test]
fn a_mistake_in_sparql_is_put_in_plain_words() {
    let scratch = Scratch::new();
    scratch.import("id\n1\n");
    for (command, text, advice) in [
        (
            "query",
            "SELECT ?x {\n ?x a fg:Song",
            "line 2, column 14, near `?x a fg:Song`: check that each { has its }",
        ),
        ("query", "SELECT ?x { ?x foo:bar ?y }", "declare it with PREFIX"),
        ("query", "SELECT ?y { ?x ?p ?y } GROUP BY ?x", "a variable that is unbound"),
        ("query", "INSERT DATA { <a> <b> <c> }", "folkgraph update"),
        ("update", "SELECT * {}", "folkgraph query"),
    ] {
        let message = scratch.fails(&[command, "-e", text]);
        assert!(message.contains(advice) && message.lines().count() == 1, "{message}");
    }
}

#[test]
fn a_gazetteer_may_come_after_the_songs() {
    let table =
        "id,place\n1,Álava\n2,Álava > Aramaio > Ibarra\n3,Álava > Aramaio > Untzilla > Goikoa\n4,Bizkaia\n";
    let [first, late] = [["places.ttl", "songs.csv"], ["songs.csv", "places.ttl"]].map(|files| {
        let scratch = Scratch::new();
        scratch.write("places.ttl", GAZETTEER).write("songs.csv", table);
        for file in files {
            scratch.ok(&["import", file, "--scheme", "place"]);
        }
        scratch.ok(&["check"]);
        assert!(scratch.says(&["import", "songs.csv"]).contains("4 unchanged"));
        scratch.triples("folkgraph-store")
    });
    assert_eq!(first, late);
}

#[test]
fn two_rdf_files_of_one_name_are_both_kept() {
    let scratch = Scratch::new();
    let statement = |subject: &str, value: &str| format!("<http://e/{subject}> <http://e/says> '{value}' .");
    scratch.write("a/scheme.ttl", statement("a", "one")).write("b/scheme.ttl", statement("b", "two"));
    scratch.ok(&["import", "a/scheme.ttl", "b/scheme.ttl"]);
    scratch.write("b/scheme.ttl", statement("b", "three")).ok(&["import", "b/scheme.ttl"]);
    scratch
        .rename("a", "moved")
        .write("moved/scheme.ttl", statement("a", "four"))
        .ok(&["import", "moved/scheme.ttl"]);
    assert_eq!(scratch.select("?s <http://e/says> ?x"), ["four", "three"]);

    scratch.write("c/scheme.ttl", statement("a", "five"));
    assert!(scratch.fails(&["import", "c/scheme.ttl"]).contains("--collection scheme.ttl"));
    scratch.ok(&["import", "c/scheme.ttl", "--collection", "scheme.ttl"]);
    scratch.ok(&["remove", "--collection", "b/scheme.ttl"]);
    assert_eq!(scratch.select("?s <http://e/says> ?x"), ["five"]);
}

#[test]
fn a_new_base_moves_only_the_archives_own_iris() {
    let scratch = Scratch::new();
    scratch.ok(&["config", "--base", "http://example.org/", "--licence", "http://example.org/terms"]);
    scratch.write("places.ttl", GAZETTEER).ok(&["import", "places.ttl", "--scheme", "place"]);
    scratch
        .import("id,place,access\n1,Araba > Oion,\n2,Secret hill,sacred\n")
        .ok(&["labels", "rename", "place", "Araba", "Alava"]);
    assert!(!scratch.says(&["config", "--base", "http://example.org/songs/"]).contains("Released"));
    assert_eq!(
        scratch.select("?song fg:place ?x"),
        ["http://example.org/araba", "http://example.org/songs/place/araba/oion"]
    );
    assert_eq!(scratch.select("<> dcterms:license ?x"), ["http://example.org/terms"]);
    assert!(scratch.says(&["import", "songs.csv"]).contains("2 unchanged"));
    scratch.assert_safe();
}

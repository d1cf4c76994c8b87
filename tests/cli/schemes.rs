//! Schemes of the archive's own, and columns that serve as schemes.

use crate::server::Served;
use crate::support::Scratch;

/// The catalogue of a small synthetic archive, with its genres in a column of this name.
fn demo(header: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&["demo", "demo", "--songs", "250", "--files-only"]);
    let catalogue = scratch.read("demo/catalogue.csv");
    let (names, rows) = catalogue.split_once('\n').unwrap();
    scratch.write("demo/catalogue.csv", format!("{}\n{rows}", names.replace("genre", header)));
    scratch
}

const RITES: &str = "id,title,occasion\n1,One,Rite > Wedding\n2,Two,Rite > Funeral\n3,Three,work\n";

fn labels(scratch: &Scratch, scheme: &str) -> Vec<String> {
    let line = |row: crate::support::Row| format!("{}: {}", row["label"], row["songs"]);
    scratch.rows(&["labels", "list", scheme]).into_iter().map(line).collect()
}

#[test]
fn an_own_scheme_gives_the_findings_and_suggestions_that_genre_does() {
    let outputs = ["genre", "occasion"].map(|scheme| {
        let scratch = demo(scheme);
        scratch.ok(&["import", "demo/catalogue.csv", "--label-column", scheme]);
        scratch.ok(&["analyse"]);
        let commands: [&[&str]; 9] = [
            &["query", "distinctive-patterns"],
            &["query", "associations"],
            &["query", "suggestions"],
            &["mine", "associations", scheme, "place"],
            &["mine", "antipatterns", "--scheme", scheme],
            &["suggest", scheme],
            &["audit", scheme],
            &["evaluate", scheme, "--method", "svm"],
            &["concept", &format!("{scheme}=danza"), "Araba"],
        ];
        let outputs = commands.map(|command| scratch.ok(command));
        scratch.ok(&["check"]);
        outputs.map(|text| text.replace("occasion", "genre").replace(",L → ", ",G → ").replace(" L,", " G,"))
    });
    for (as_genre, as_own) in outputs[0].iter().zip(&outputs[1]) {
        assert_eq!(as_genre, as_own);
    }
    assert!(outputs[0][0].lines().count() > 1 && outputs[0][5].lines().count() > 1);
}

#[test]
fn a_scheme_is_made_by_an_option_a_setting_or_a_thesaurus_before_or_after_the_songs() {
    let thesaurus = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://e/> .
        :rite a skos:Concept ; skos:prefLabel 'Rite' .
        :wedding a skos:Concept ; skos:prefLabel 'Wedding' ; skos:broader :rite .";
    let songs: &[&str] = &["import", "songs.csv"];
    let ways: [&[&[&str]]; 5] = [
        &[&["import", "songs.csv", "--label-column", "Occasion"]],
        &[&["import", "songs.csv", "--settings", "settings.toml"]],
        &[songs, &["import", "songs.csv", "--label-column", "occasion"]],
        &[&["import", "rites.ttl", "--scheme", "occasion"], songs],
        &[songs, &["import", "rites.ttl", "--scheme", "occasion"]],
    ];
    for way in ways {
        let scratch = Scratch::new();
        scratch.write("songs.csv", RITES).write("rites.ttl", thesaurus);
        scratch.write("settings.toml", "label-column = ['occasion']");
        for command in way {
            scratch.ok(command);
        }
        let expected = ["Rite: 2", "Rite > Funeral: 1", "Rite > Wedding: 1", "work: 1"];
        assert_eq!(labels(&scratch, "occasion"), expected, "{way:?}");
        assert_eq!(scratch.column(&["query", "songs-of-class", "Rite"], "id"), ["1", "2"]);

        let before = scratch.triples("folkgraph-store");
        scratch.ok(songs);
        scratch.ok(&["export", "exported.csv"]);
        scratch.ok(&["import", "exported.csv"]);
        assert_eq!(scratch.triples("folkgraph-store"), before, "{way:?}");
        assert_eq!(scratch.select("?x a fg:Column"), [""; 0]);
        scratch.ok(&["check"]);
    }
}

#[test]
fn a_correction_to_a_column_follows_it_into_its_scheme_and_back() {
    let scratch = Scratch::new();
    scratch.import(RITES).ok(&["set", "3", "occasion", "Rite > Wedding"]);
    let before = scratch.triples("folkgraph-store");
    assert!(
        scratch
            .says(&["import", "songs.csv", "--label-column", "occasion"])
            .contains("New scheme: occasion.")
    );
    assert_eq!(scratch.column(&["query", "songs-of-class", "occasion=Wedding"], "id"), ["1", "3"]);
    scratch.ok(&["mine", "associations", "occasion", "title", "--alpha", "1"]);

    scratch.ok(&["undo"]);
    scratch.ok(&["remove", "--analysis", "associations-occasion-title"]);
    let is_stated = |line: &String| !line.starts_with("<http://localhost:8390/graph/");
    let stated = |lines: Vec<String>| lines.into_iter().filter(is_stated).collect::<Vec<_>>();
    assert_eq!(stated(scratch.triples("folkgraph-store")), stated(before));
    assert!(scratch.fails(&["labels", "list", "occasion"]).contains("there is no scheme `occasion`"));
}

#[test]
fn a_scheme_can_be_dropped_and_its_columns_stay_as_they_were_typed() {
    let table = "id,title,rite,step\n1,One,Wedding,Bread\n2,Two,Wedding,\n3,Three,work,\n";
    let scratch = Scratch::new();
    scratch.write("songs.csv", table);
    scratch.ok(&["import", "songs.csv", "--label-column", "occasion", "--column", "occasion=rite,step"]);
    scratch.ok(&["set", "3", "occasion", "Harvest"]);
    scratch.ok(&["labels", "rename", "occasion", "Bread", "Loaf"]);
    scratch.ok(&["mine", "associations", "occasion", "title", "--alpha", "1"]);
    let before = labels(&scratch, "occasion");

    scratch.ok(&["labels", "drop", "occasion"]);
    assert_eq!(scratch.songs(&["rite", "step", "occasion"]), ["Wedding,Bread,", "Wedding,,", "Harvest,,"]);
    let remains = |line: &&String| line.contains("/occasion") || line.contains("Loaf");
    assert_eq!(scratch.triples("folkgraph-store").iter().find(remains), None);
    assert!(scratch.says(&["import", "songs.csv"]).contains("0 updated, 3 unchanged"));
    scratch.ok(&["check"]);

    while scratch.run(&["labels", "list", "occasion"]).status.code() == Some(2) {
        scratch.ok(&["undo"]);
    }
    assert_eq!(labels(&scratch, "occasion"), before);
    assert!(scratch.says(&["import", "songs.csv"]).contains("0 updated, 3 unchanged"));
    assert!(scratch.fails(&["labels", "drop", "genre"]).contains("cannot be dropped"));
    scratch.ok(&["check"]);
}

#[test]
fn a_name_that_cannot_be_a_scheme_is_refused() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,occasion,collector,section\n1,a,b,c\n");
    let refusal = |name| scratch.fails(&["import", "songs.csv", "--label-column", name]);
    assert!(refusal("ocasion").contains("no column or header field is named `ocasion`"));
    assert!(refusal("collector").contains("is not a name that a scheme can have"));
    assert!(refusal("section").contains("is not a name that a scheme can have"));
    assert!(scratch.fails(&["import", "songs.csv", "--scheme", "occasion"]).contains("--label-column"));
    scratch.ok(&["import", "songs.csv", "--label-column", "part", "--column", "part=section"]);
    assert_eq!(labels(&scratch, "part"), ["c: 1"]);
}

#[test]
fn a_scheme_survives_a_new_base_and_an_export_in_any_syntax() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", RITES).ok(&["import", "songs.csv", "--label-column", "occasion"]);
    scratch.ok(&["config", "--base", "https://songs.example.org/"]);
    scratch.ok(&["labels", "merge", "occasion", "work", "Funeral"]);
    scratch.ok(&["concept", "occasion=Rite", "title=two", "--name", "Ours"]);
    for file in ["all.trig", "all.ttl"] {
        let store = format!("{file}-store");
        scratch.ok(&["export", "--private", file]);
        scratch.ok(&["--store", &store, "import", file]);
        scratch.ok(&["--store", &store, "import", "songs.csv"]);
        scratch.ok(&["--store", &store, "check"]);
        assert_eq!(
            scratch.column(&["--store", &store, "query", "songs-of-class", "Funeral"], "id"),
            ["2", "3"]
        );
        assert_eq!(scratch.column(&["--store", &store, "query", "concept-members"], "id"), ["2"]);
    }

    scratch.write("other/songs2.csv", "id,occasion\n9,Rite\n");
    scratch.ok(&["--store", "used", "import", "other/songs2.csv", "--label-column", "occasion"]);
    scratch.ok(&["--store", "used", "import", "all.trig"]);
    let schemes = scratch.rows(&["--store", "used", "query", "schemes"]);
    let songs: Vec<_> =
        schemes.iter().filter(|row| row["name"] == "occasion").map(|row| &row["songs"]).collect();
    assert_eq!(songs, ["4"]);
}

#[test]
fn a_scheme_that_only_secrets_are_in_is_withheld_with_its_name() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,secret rite,secret clan,access\n1,Secret rain,,sacred\n2,,Secret elk,\n");
    let schemes = ["--label-column", "secret rite", "--label-column", "secret clan"];
    scratch.ok(&[&["import", "songs.csv", "--private-column", "secret clan"][..], &schemes].concat());
    scratch.ok(&["set", "2", "secret clan", "Secret owl"]);
    scratch.assert_safe();
    assert_eq!(scratch.column(&["labels", "list", "secret rite", "--private"], "label"), ["Secret rain"]);
    let served = Served::start(&scratch, &[]);
    assert_eq!(served.get("/scheme/secret_rite", &[]).status, 404);
    assert!(!served.get("/", &[]).body.to_lowercase().contains("secret"));

    scratch.ok(&["import", "songs.csv", "--public-column", "secret clan"]);
    assert_eq!(scratch.column(&["query", "songs-of-class", "Secret owl"], "id"), ["2"]);
}

#[test]
fn an_own_scheme_has_the_pages_that_genre_has() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,title,search,place\n1,One,<b>Rite > Wedding,Hill\n2,Two,work,Hill\n");
    scratch.ok(&["import", "songs.csv", "--label-column", "search"]);
    let served = Served::start(&scratch, &[]);
    let page = |path: &str| Some(served.get(path, &[])).filter(|it| it.status == 200).expect(path).body;
    assert!(page("/").contains(r#"href="./scheme/search""#));
    assert!(page("/scheme/search").contains("&lt;b"));
    assert!(page("/label/search/work").contains("a search with 1 song"));
    assert!(page("/song/songs/2").contains("<dt>Search</dt>"));
    assert!(page("/heatmap").contains("Search by place"));
    assert!(page("/songs?label=label/search/work&place=place/hill").contains("1 song in"));
    assert!(page("/search?words=two&label=label/search/work").contains("<h2>1 song</h2>"));
}

/// Sixty songs, of which one collector took down the dances, and early.
fn collected() -> Scratch {
    let row = |song: usize| match song {
        0..30 => {
            format!("{song},dance,{},{},hall\n", ["Secret Ana", "SECRET ANA"][song % 7 / 6], 1900 + song)
        }
        30..58 => format!("{song},lullaby,Ben,{},home\n", 1930 + song),
        _ => format!("{song},lullaby,unknown,c. 1900,\n"),
    };
    let scratch = Scratch::new();
    scratch.import(&format!("id,genre,collector,year,Where Sung\n{}", (0..60).map(row).collect::<String>()));
    scratch
}

#[test]
fn any_public_column_sorts_songs_by_value_or_by_range() {
    let scratch = collected();
    let found = |column| {
        let rows = scratch.rows(&["mine", "associations", "genre", column]).into_iter();
        let line = |row: crate::support::Row| {
            ["a", "b", "both", "total", "caution"].map(|it| row[it].clone()).join(",")
        };
        rows.map(line).collect::<Vec<_>>()
    };
    assert!(found("collector").contains(&"dance,Secret Ana,30,58,".into()));
    assert!(found("where_sung").iter().any(|line| line.starts_with("lullaby,home,28,58")));
    assert!(found("year").iter().any(|line| line.starts_with("dance,1900..1909,10,58")));
    assert_eq!(scratch.rows(&["query", "songs-of-class", "year=1900..1909"]).len(), 10);
    assert_eq!(scratch.rows(&["concept", "collector=secret ana", "year=1925..1999"]).len(), 5);

    scratch.ok(&["set", "40", "year", "1901"]);
    assert_eq!(scratch.rows(&["query", "songs-of-class", "1900..1909"]).len(), 11);
    assert!(scratch.says(&["query", "associations"]).contains("have changed"));
    scratch.ok(&["check"]);
    assert!(scratch.fails(&["mine", "patterns", "--scheme", "colector"]).contains("`collector`"));
}

#[test]
fn the_classes_of_a_column_go_with_its_privacy_and_with_its_songs() {
    let thirty: Vec<_> = (0..30).map(|song| song.to_string()).collect();
    let remove: Vec<_> = ["remove"].into_iter().chain(thirty.iter().map(String::as_str)).collect();
    let restrict = "INSERT { ?song fg:access 'sacred' } WHERE { ?song fg:genre/fg:path 'dance' }";
    for change in
        [&["import", "songs.csv", "--private-column", "collector"][..], &remove, &["update", "-e", restrict]]
    {
        let scratch = collected();
        scratch.ok(&["mine", "associations", "genre", "collector"]);
        scratch.ok(&["concept", "collector=Secret Ana", "dance", "--name", "Hers"]);
        scratch.ok(change);
        scratch.assert_safe();
    }

    let scratch = collected();
    scratch.ok(&["mine", "associations", "genre", "where sung"]);
    scratch.ok(&["import", "songs.csv", "--private-column", "where sung"]);
    assert_eq!(scratch.select("?x a fg:Rule"), [""; 0]);
    assert!(
        scratch
            .fails(&["--private", "mine", "associations", "genre", "where sung"])
            .contains("no scheme or public column")
    );
    scratch.ok(&["check"]);
}

#[test]
fn the_heat_map_starts_from_the_own_scheme_that_labels_most_songs() {
    let scratch = Scratch::new();
    scratch.write("songs.csv", "id,language,occasion,place\n1,Basque,Work,Araba\n2,,Wedding,Bizkaia\n");
    scratch.ok(&["import", "songs.csv", "--label-column", "language", "--label-column", "occasion"]);
    let archive = folkgraph::archive::Archive::open(scratch.path("folkgraph-store")).unwrap();
    let schemes = archive.heat_map(&Default::default()).unwrap().schemes;
    assert_eq!(schemes.map(|scheme| scheme.name()), ["occasion", "place"]);
}

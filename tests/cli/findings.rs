//! Mining, and its findings in the graph.

use crate::support::Scratch;

/// Thirty songs of each of two genres, which differ in one figure.
pub fn mined() -> Scratch {
    let scratch = Scratch::new();
    let song = |song| match song {
        0..28 => ("life > lullaby", "Araba > Aramaio", "C D|E C D E|"),
        28..30 => ("life > lullaby", "Bizkaia", "C D|E F G A|"),
        30 => ("dance", "Araba > Aramaio", "C D|E C D E|"),
        _ => ("dance", "Bizkaia", "C D|E F G A|"),
    };
    scratch.import_tunes((0..60).map(song)).ok(&["analyse"]);
    scratch
}

#[test]
fn the_basque_studys_table_follows_from_its_counts() {
    let cells = [
        ("artaxuriketak", "Nafarroa", 30),
        ("artaxuriketak", "Lapurdi", 1),
        ("artaxuriketak", "Bizkaia", 7),
        ("danza", "Araba", 24),
        ("danza", "Zuberoa > Atharratze", 1),
        ("danza", "Bizkaia", 470),
        ("amorosa", "Araba", 3),
        ("amorosa", "Zuberoa > Atharratze", 22),
        ("amorosa", "Lapurdi", 300),
        ("amorosa", "Nafarroa", 703),
        ("", "Nafarroa", 156),
        ("", "Bizkaia", 185),
    ];
    let songs = cells.iter().flat_map(|&(genre, place, count)| std::iter::repeat_n((genre, place), count));
    let rows: String = songs.zip(1..).map(|((genre, place), id)| format!("{id},{genre},{place}\n")).collect();
    let scratch = Scratch::new();
    let found = scratch.import(&format!("id,genre,place\n{rows}")).rows(&[
        "mine",
        "associations",
        "--background",
        "all",
        "--alpha",
        "1",
    ]);
    let published = [
        ("artaxuriketak → Nafarroa", "G → R", 4.3e-5, 0.79),
        ("Araba → danza", "R → G", 7.8e-12, 0.89),
        ("danza → not Zuberoa > Atharratze", "G → not R", 0.00857, 0.99),
        ("Lapurdi → not artaxuriketak", "R → not G", 0.01112, 0.99),
    ];
    for (rule, category, p, confidence) in published {
        let row = found.iter().find(|row| row["rule"] == rule).unwrap();
        let number = |name: &str| row[name].parse::<f64>().unwrap();
        assert_eq!((row["category"].as_str(), row["total"].as_str()), (category, "1902"));
        assert!(
            (number("p") / p - 1.0).abs() < 0.012 && (number("confidence") - confidence).abs() < 0.01,
            "{row:?}"
        );
    }
    assert_eq!(scratch.column(&["mine", "associations"], "total")[0], "1561");
}

#[test]
fn findings_are_concepts_whose_members_stay_current() {
    let scratch = mined();
    let miscounted = "?x fg:support ?n ; fg:concept ?c OPTIONAL { SELECT ?c (COUNT(*) AS ?m) { ?song a ?c } GROUP BY ?c } FILTER (COALESCE(?m, 0) != ?n)";
    assert!(scratch.select(miscounted).is_empty());
    let found = scratch.rows(&["query", "distinctive-patterns", "class=lullaby", "pattern=[-4]"]);
    assert_eq!(
        ["in_class", "class_songs", "elsewhere", "other_songs"].map(|name| &found[0][name]),
        ["28", "30", "1", "30"]
    );
    for rule in ["[-4] → life > lullaby", "[-4] → not dance"] {
        assert_eq!(scratch.column(&["query", "counterexamples", &format!("rule={rule}")], "id"), ["31"]);
    }

    let rules = scratch.select("?x a fg:Rule");
    scratch.ok(&["remove", "31"]);
    assert!(scratch.rows(&["query", "concept-members", "concept=dance and [-4]"]).is_empty());
    assert!(scratch.says(&["query", "associations"]).contains("have changed since"));
    scratch.ok(&["import", "songs.csv"]);
    scratch.ok(&["analyse"]);
    assert_eq!(scratch.select("?x a fg:Rule"), rules);
    assert!(scratch.select("?x fg:stale true").is_empty());
    scratch.ok(&["check"]);
}

#[test]
fn reports_fold_flag_and_count_what_they_leave_out() {
    let scratch = mined();
    let associations = scratch.rows(&["mine", "associations"]);
    assert_eq!(
        (associations.len(), associations.iter().filter(|row| row["folded_under"].is_empty()).count()),
        (9, 1)
    );
    assert!(associations.iter().all(|row| row["caution"] == "explained by variants of few tunes"));
    assert_eq!(scratch.column(&["mine", "associations", "--no-checks"], "caution"), [""; 9]);
    assert!(scratch.says(&["mine", "patterns", "--keep", "0"]).contains("0 written to the graph"));
    assert!(
        scratch
            .says(&["mine", "patterns", "--min-support", "31"])
            .contains("No finding for dance: it has 30 of the 31 songs")
    );
    assert!(
        scratch.column(&["mine", "patterns", "--alpha", "1e-30", "--exploratory"], "caution")[0]
            .starts_with("exploratory")
    );
    assert!(scratch.fails(&["mine", "patterns", "--budget", "3"]).contains("--max-length"));
    assert!(scratch.fails(&["mine", "patterns", "--viewpoint", "colour"]).contains("use pitch, interval"));
}

#[test]
fn a_pattern_is_located_and_a_concept_tested() {
    let scratch = mined();
    let found = &scratch.rows(&["locate", "[-4,+2,+2]", "1"])[0];
    assert_eq!(
        ["bar", "first_note", "last_note", "notes"].map(|name| &found[name]),
        ["1", "3", "6", "E4 C4 D4 E4"]
    );
    assert_eq!(scratch.column(&["concept", "dance", "Araba", "[-4,+2,+2]"], "song"), ["31"]);
    let test = &scratch.rows(&["concept", "lullaby", "[-4,+2,+2]", "--statistics"])[1];
    assert_eq!(
        ["members", "with_the_others", "conjunct_songs", "total"].map(|name| &test[name]),
        ["28", "30", "29", "60"]
    );
}

#[test]
fn every_built_in_query_answers() {
    let scratch = mined();
    scratch.ok(&["set", "1", "collector", "unknown hand"]);
    scratch.ok(&["set", "2", "genre", "--clear"]);
    scratch.ok(&["analyse"]);
    let names = scratch.column(&["query"], "name");
    assert_eq!(
        names.len(),
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/queries")).unwrap().count()
    );
    for name in names {
        assert!(!scratch.rows(&["query", &name]).is_empty(), "{name}");
    }
    assert!(scratch.fails(&["query", "songs-of-region", "place=Arabba"]).contains("did you mean `Araba`"));
}

#[test]
fn the_demo_finds_what_was_planted_and_keeps_to_itself() {
    let scratch = Scratch::new();
    let output = scratch
        .import("id\n1\n")
        .command(&["demo"])
        .env("FOLKGRAPH_STORE", "folkgraph-store")
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(scratch.select("?x a fg:Song").len(), 1);
    assert!(scratch.fails(&["--store", "folkgraph-store", "demo"]).contains("real songs"));
    assert!(scratch.fails(&["--store", "folkgraph-demo/store", "import", "songs.csv"]).contains("synthetic"));

    let rules = "SELECT * { ?r fg:negated ?negated ; fg:exploratory false ; fg:concept/fg:conjunct ?a, ?b . ?a skos:prefLabel ?class . ?b skos:prefLabel|fg:expression ?with }";
    let rules = scratch.rows(&["--store", "folkgraph-demo/store", "query", "-e", rules]);
    for planted in folkgraph::demo::planted() {
        let (class, (verb, with)) =
            planted.split_once(' ').map(|(class, rest)| (class, rest.rsplit_once(' ').unwrap())).unwrap();
        // The most general distinctive part of a planted figure is what is reported.
        let is_part = |found: &str| {
            found == with || found.contains(',') && with.contains(found.trim_matches(['[', ']']))
        };
        let is_found = rules.iter().any(|rule| {
            rule["class"] == class
                && is_part(&rule["with"])
                && (rule["negated"] == "true") == (verb == "avoids")
        });
        assert!(is_found, "{planted}");
    }
}

#[test]
fn kept_groups_of_variants_follow_the_melodies() {
    let scratch = mined();
    let mine = |store| scratch.ok(&["--store", store, "mine", "patterns"]);
    let (first, again) = (mine("folkgraph-store"), mine("folkgraph-store"));
    assert_eq!(first, again);

    scratch.ok(&["remove", "1", "2", "3"]);
    scratch.ok(&["export", "rest.nq"]);
    scratch.ok(&["--store", "fresh", "import", "rest.nq"]);
    assert_eq!(mine("folkgraph-store"), mine("fresh"));
}

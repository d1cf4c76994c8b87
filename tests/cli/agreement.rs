//! A command, a page and a built-in query give the same values, on random archives. The songs are synthetic.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use folkgraph::archive::browse::{Focus, HeatMapAxes, Resource};
use folkgraph::archive::review::{Choice, QueuePlace};
use folkgraph::archive::{Archive, Suggesting};

use crate::server::Served;
use crate::support::{Row, Scratch};

const OCCASIONS: [&str; 7] =
    ["", "rite", "rite > wedding", "rite > funeral", "work", "work > sea", "work | rite > wedding"];
const PLACES: [&str; 6] = ["", "north", "north > hill", "north > lake", "south", "south > bay"];

/// Songs whose labels are often missing, vague or several, and whose titles hint at their occasions.
fn archive(seed: u64) -> Scratch {
    let mut random = Rng::with_seed(seed);
    let mut row = |id: usize| {
        let occasion = random.usize(..OCCASIONS.len());
        let place = if random.bool() { occasion % PLACES.len() } else { random.usize(..PLACES.len()) };
        let hint =
            OCCASIONS[if occasion == 0 || random.u8(..8) == 0 { random.usize(1..7) } else { occasion }];
        let year = if random.u8(..9) == 0 {
            "c. 1900".into()
        } else {
            (1900 + 5 * occasion + random.usize(..9)).to_string()
        };
        format!("{id},{hint},{},{},{year}\n", OCCASIONS[occasion], PLACES[place])
    };
    let scratch = Scratch::new();
    scratch.write(
        "songs.csv",
        format!("id,title,occasion,place,year\n{}", (0..90).map(&mut row).collect::<String>()),
    );
    scratch.ok(&["import", "songs.csv", "--label-column", "occasion"]);
    scratch
}

fn lines(rows: Vec<Row>, columns: &[&str]) -> BTreeSet<String> {
    rows.iter().map(|row| columns.iter().map(|&it| row[it].as_str()).collect::<Vec<_>>().join(",")).collect()
}

/// The songs that the queue offers, from its start to its end, each with each of its labels.
fn queued(archive: &Archive, topic: &str) -> BTreeSet<String> {
    let (mut offered, mut song) = (BTreeSet::new(), None::<String>);
    loop {
        let queue =
            archive.queue(QueuePlace { topic: Some(topic), song: song.as_deref(), last: None }).unwrap();
        let Some(case) = queue.case else { return offered };
        offered
            .extend(case.offers.iter().map(|it| format!("{},{}", it.suggestion.song, it.suggestion.label)));
        let Some(next) = case.next else { return offered };
        song = Some(next.iri);
    }
}

#[test]
fn the_same_suggestions_wait_in_the_list_the_queue_and_the_query() {
    for seed in 0..3 {
        let (scratch, mut random) = (archive(seed), Rng::with_seed(seed));
        let archive = Archive::open(scratch.path("folkgraph-store")).unwrap();
        let request = Suggesting { scheme: "occasion".into(), ..Suggesting::default() };
        archive.suggest(&request).unwrap();
        archive.audit(&request, None).unwrap();
        for step in 0..14 {
            let waiting = archive.suggestions(&Choice::default()).unwrap().list;
            let one = &waiting[random.usize(..waiting.len())];
            let (song, label) = (Some(one.song.clone()), Some(one.label.clone()));
            let choice = Choice { topic: Some("occasion".into()), song, label, ..Choice::default() };
            match (step, random.u8(..5)) {
                (7, _) => drop(archive.merge_labels("occasion", "funeral", "wedding").unwrap()),
                (10, _) => drop(archive.merge_labels("occasion", "wedding", "sea").unwrap()),
                (_, 0) => drop(archive.reject(&choice).unwrap()),
                (_, 1) => drop(archive.set(&one.song, "occasion", &["rite".into()]).unwrap()),
                _ => drop(archive.accept(&choice).unwrap()),
            }
            let listed =
                lines(scratch.rows(&["review", "list"]), &["song", "label", "instead_of", "probability"]);
            let queried =
                lines(scratch.rows(&["query", "suggestions"]), &["id", "label", "instead_of", "probability"]);
            assert_eq!(listed, queried, "seed {seed}, step {step}");
            assert_eq!(
                queued(&archive, "occasion"),
                lines(scratch.rows(&["review", "list"]), &["song", "label"])
            );
        }
    }
}

#[test]
fn a_rule_has_the_counterexamples_that_its_counts_say_on_its_page_and_in_the_query() {
    for (seed, background) in [(1, "known"), (2, "all"), (3, "known")] {
        let scratch = archive(seed);
        for other in ["place", "year"] {
            scratch.ok(&[
                "mine",
                "associations",
                "occasion",
                other,
                "--alpha",
                "1",
                "--background",
                background,
            ]);
        }
        let mut queried = BTreeMap::<_, BTreeSet<_>>::new();
        for mut row in scratch.rows(&["query", "counterexamples"]) {
            queried.entry(row.remove("statement").unwrap()).or_default().insert(row.remove("id").unwrap());
        }
        let (archive, served) =
            (Archive::open(scratch.path("folkgraph-store")).unwrap(), Served::start(&scratch, &[]));
        let rules = scratch.select("?x a fg:Rule");
        assert!(rules.len() > 30);
        for iri in rules {
            let Resource::Rule(details) = archive.resource(&iri, Focus::default()).unwrap() else {
                panic!("{iri}")
            };
            let (rule, against) = (&details.rule, &details.against.page);
            let counted = if rule.negated { rule.table.both } else { rule.table.a - rule.table.both };
            let in_query = queried.remove(&rule.link.full_name).unwrap_or_default();
            assert_eq!(
                [against.total, in_query.len()],
                [counted as usize; 2],
                "{} of seed {seed}",
                rule.link.full_name
            );
            assert_eq!(against.total + details.bearing_out.page.total, rule.table.a as usize);
            assert!(against.items.iter().all(|song| in_query.contains(&song.id)));
            let page = served.get(iri.trim_start_matches("http://localhost:8390"), &[]).body;
            assert!(page.contains(&format!("Counterexamples ({counted})")));
        }
    }
}

#[test]
fn the_heat_map_counts_as_the_miner_does() {
    let scratch = archive(4);
    let rows = scratch.rows(&["mine", "associations", "occasion", "place", "--alpha", "1", "--dry-run"]);
    let mined = lines(rows, &["a", "b", "both", "a_songs", "b_songs", "total"]);
    let map =
        Archive::open(scratch.path("folkgraph-store")).unwrap().heat_map(&HeatMapAxes::default()).unwrap();
    assert_eq!((map.rows.len(), map.columns.len()), (3, 3));
    for (row, cells) in map.rows.iter().zip(&map.cells) {
        for (column, cell) in map.columns.iter().zip(cells) {
            let (names, table) = ([&row.link.full_name, &column.link.full_name], cell.table);
            let line =
                format!("{},{},{},{},{},{}", names[0], names[1], table.both, table.a, table.b, table.total);
            assert!(mined.contains(&line), "{line} is not among {mined:#?}");
        }
    }
}

#[test]
fn a_class_has_the_same_songs_in_the_list_the_concept_the_pages_and_the_queries() {
    let scratch = archive(5);
    let served = Served::start(&scratch, &[]);
    let labels = scratch.rows(&["labels", "list", "occasion"]);
    assert_eq!(
        lines(labels.clone(), &["label", "songs"]),
        lines(scratch.rows(&["query", "labels", "occasion"]), &["label", "songs"])
    );
    let ids = |class: &str| lines(scratch.rows(&["query", "songs-of-class", class]), &["id"]);
    for label in labels {
        let key = label["iri"].trim_start_matches("http://localhost:8390/");
        assert!(served.get(&format!("/{key}"), &[]).body.contains(&format!("with {} songs", label["songs"])));
        let both = lines(scratch.rows(&["concept", &label["label"], "north"]), &["song"]);
        assert_eq!(both, &ids(&label["label"]) & &ids("north"));
        let page = served.get(&format!("/songs?label={key}&place=place/north"), &[]).body;
        assert!(page.contains(&format!(r#""lead">{} song"#, both.len())));
    }
    let without = scratch.rows(&["query", "songs-without-label", "occasion"]).len();
    assert!(scratch.ok(&["stats"]).contains(&format!("songs without an occasion,{without}\n")));
    assert!(
        served.get("/scheme/occasion", &[]).body.contains(&format!("Without an occasion: {without} songs"))
    );
}

#[test]
fn results_are_plain_values() {
    let scratch = archive(6);
    let archive = Archive::open(scratch.path("folkgraph-store")).unwrap();
    archive.suggest(&Suggesting { scheme: "occasion".into(), ..Suggesting::default() }).unwrap();
    let waiting = serde_json::json!(archive.suggestions(&Choice::default()).unwrap());
    let mut clues =
        waiting["list"].as_array().unwrap().iter().flat_map(|it| it["evidence"].as_array().unwrap());
    assert!(clues.any(|clue| clue["word"]["word"] == "wedding" && clue["word"]["songs"].as_u64() > Some(5)));
    let song = serde_json::json!(archive.resource("song/songs/1", Focus::default()).unwrap());
    assert_eq!(song["Song"]["song"]["link"]["iri"], "http://localhost:8390/song/songs/1");
}

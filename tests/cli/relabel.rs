//! `suggest`, `audit`, `evaluate` and `review`.

use crate::support::Scratch;

const SUGGEST: [&str; 2] = ["suggest", "genre"];
const WAITING: [&str; 3] = ["review", "list", "genre"];

/// Forty songs whose titles tell their genre, then `007` and `new` without one, and `slip` with a wrong one.
fn catalogue() -> String {
    let mut text = String::from("id,title,genre,access\n");
    for (number, letter) in (1..=20).zip('a'..) {
        text += &format!(
            "L{number},Hush baby sleep {letter},Song > Lullaby,\nS{number},Haul away boys {letter},Work > Shanty,\n"
        );
    }
    text + "007,Sleep my baby,,\nnew,Haul boys haul,,\nslip,Hush baby sleep now,Work > Shanty,\n"
}

fn archive() -> Scratch {
    let scratch = Scratch::new();
    scratch.import(&catalogue());
    scratch
}

fn genres(scratch: &Scratch, id: &str) -> Vec<String> {
    scratch.select(&format!("?song dcterms:identifier '{id}' ; fg:genre/fg:path ?x"))
}

#[test]
fn a_suggestion_is_no_label_until_accepted_and_can_be_taken_back() {
    let scratch = archive();
    let first = &scratch.rows(&SUGGEST)[0];
    assert_eq!([&first["song"], &first["label"]], ["007", "Song > Lullaby"]);
    assert!(first["evidence"].contains("“baby” (20 of 21 songs)"), "{first:?}");
    assert!(genres(&scratch, "007").is_empty());
    assert!(scratch.column(&["query", "suggestions"], "id").contains(&"007".into()));

    scratch.ok(&["review", "accept", "genre", "007", "--author", "archivist"]);
    scratch.import(&catalogue());
    assert_eq!(genres(&scratch, "007"), ["Song", "Song > Lullaby"]);
    let review = &scratch.rows(&["review", "list", "--reviewed"])[0];
    assert_eq!([&review["author"], &review["probability"]], ["archivist", &first["probability"]]);
    assert!(review["model"].starts_with("combined on words") && !review["time"].is_empty());

    scratch.ok(&["review", "undo", "genre", "007"]);
    assert!(genres(&scratch, "007").is_empty());
    assert_eq!(scratch.column(&WAITING, "song")[0], "007");
    scratch.ok(&["check"]);
}

#[test]
fn a_rejected_suggestion_does_not_return() {
    let scratch = archive();
    scratch.ok(&SUGGEST);
    scratch.ok(&["review", "reject", "genre", "007", "lullaby"]);
    let offers = |command: &[&str]| {
        scratch.rows(command).iter().any(|row| row["song"] == "007" && row["label"] == "Song > Lullaby")
    };
    assert!(!offers(&WAITING) && !offers(&SUGGEST));
    scratch.ok(&["review", "undo", "genre", "007"]);
    assert!(offers(&SUGGEST));
}

#[test]
fn accepting_in_bulk_spares_corrections_and_labels_given_since() {
    let scratch = archive();
    scratch.ok(&SUGGEST);
    assert_eq!(scratch.column(&["audit", "genre"], "song"), ["slip"]);
    scratch.ok(&["set", "new", "genre", "Hymn"]);
    assert!(scratch.says(&["review", "accept", "genre", "--above", "0.6"]).contains("Accepted 1 "));
    assert_eq!(genres(&scratch, "new"), ["Hymn"]);
    assert_eq!(genres(&scratch, "slip"), ["Work", "Work > Shanty"]);

    scratch.ok(&["review", "accept", "genre", "slip"]);
    assert_eq!(genres(&scratch, "slip"), ["Song", "Song > Lullaby"]);
    assert_eq!(scratch.select("?decision fg:replaced/fg:path ?x"), ["Work > Shanty"]);
    scratch.ok(&["review", "undo", "genre", "--above", "0"]);
    assert_eq!((genres(&scratch, "007").len(), genres(&scratch, "slip")[1].as_str()), (0, "Work > Shanty"));
}

#[test]
fn a_sheet_comes_back_as_a_spreadsheet_saves_it() {
    let scratch = archive();
    scratch.ok(&SUGGEST);
    scratch.ok(&["review", "export", "sheet.csv"]);
    assert!(scratch.fails(&["review", "export", "sheet.csv"]).contains("sheet.csv"));
    let mut saved = String::from("Song;Label;Decision;Suggestion\r\n");
    for row in csv::Reader::from_path(scratch.path("sheet.csv")).unwrap().records().map(Result::unwrap) {
        let decision = match (&row[0], &row[2]) {
            ("007", "Song > Lullaby") => "Yes ",
            ("new", "Work > Shanty") => "reject",
            _ => "",
        };
        saved += &format!("{};{};{decision};{}\r\n", row[0].trim_start_matches('0'), &row[2], &row[9]);
    }
    scratch.write("back.csv", &saved);
    assert!(scratch.says(&["review", "import", "back.csv"]).contains("Accepted 1 suggestion and rejected 1"));
    assert!(
        scratch.says(&["review", "import", "back.csv"]).contains("Accepted 0 suggestions and rejected 0")
    );
    assert_eq!(genres(&scratch, "007").len(), 2);
    scratch.write("back.csv", saved.replace("Yes", "perhaps"));
    assert!(scratch.fails(&["review", "import", "back.csv"]).contains("back.csv:2: `perhaps`"));
}

#[test]
fn new_files_are_classified_without_being_imported() {
    let scratch = archive();
    scratch.write("visitor.abc", "X:1\nT:Haul away\nK:C\nCDEF\n");
    let first = &scratch.rows(&["suggest", "genre", "visitor.abc"])[0];
    assert_eq!([&first["song"], &first["label"]], ["visitor", "Work > Shanty"]);
    assert_eq!((scratch.select("?x a fg:Song").len(), scratch.rows(&WAITING).len()), (43, 0));
}

#[test]
fn nothing_learnt_from_restricted_songs_reaches_the_public() {
    let scratch = Scratch::new();
    scratch.import(&(catalogue() + "secret,Hush baby,,restricted\n"));
    assert!(!scratch.ok(&SUGGEST).contains("secret"));
    let public = scratch.ok(&WAITING);
    assert!(scratch.ok(&["suggest", "genre", "--private"]).contains("secret"));
    assert_eq!(scratch.ok(&WAITING), public);
    scratch.ok(&["review", "accept", "genre", "--above", "0"]);
    assert_eq!(scratch.column(&["review", "list", "--private"], "song")[0], "secret");
}

#[test]
fn evaluation_gives_both_kinds_of_fold_and_says_what_it_lacks() {
    let scratch = archive();
    let rows = scratch.rows(&["evaluate", "genre"]);
    let figures = |measure: &str| -> Vec<f64> {
        let rows = rows.iter().filter(|row| row["measure"] == measure);
        rows.map(|row| row["value"].parse().unwrap()).collect()
    };
    assert_eq!(
        (figures("accuracy"), figures("majority_baseline")),
        (vec![40.0 / 41.0; 2], vec![21.0 / 41.0; 2])
    );
    assert_eq!(figures("confusion")[..3], [20.0, 1.0, 20.0]);
    assert!(scratch.fails(&["evaluate", "genre", "--evidence", "melody"]).contains("no song has evidence"));
    assert!(scratch.fails(&["suggest", "place"]).contains("at least two different labels"));
}

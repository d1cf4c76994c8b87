//! `search`, `similar`, `families` and `duplicates`, and search within SPARQL.

use crate::support::Scratch;

/// Songs 1 to 3 are one tune: in two keys, and with a note changed.
fn archive() -> Scratch {
    let scratch = Scratch::new();
    scratch.import_tunes([
        ("Dance > Jig", "North", "C D E C | G2 A G | F E D C | D2 C2 |"),
        ("Lullaby", "South", "G A B G | d2 e d | c B A G | A2 G2 |"),
        ("Dance > Reel", "South", "C D E C | G2 c G | E E D C | D2 C2 |"),
        ("Lullaby", "North", "c'3 F | B/ B/ ^F3 | a C a3/2 ^C/ | c d e c |"),
    ]);
    scratch
}

#[test]
fn fragments_are_found_in_any_key_and_located() {
    let scratch = archive();
    let songs = |arguments: &[&str]| scratch.column(&[&["search"], arguments].concat(), "song").join(" ");
    assert_eq!(songs(&["+2 +2 -4"]), "1 2 3 4");
    assert_eq!(songs(&["FGAF", "--start"]), "1 2 3");
    assert_eq!(songs(&["UUD", "--genre", "dance", "--place", "South"]), "3");
    assert_eq!(songs(&["6 2 1 1", "--by", "rhythm"]), "4");
    assert_eq!(songs(&["-4 +7 +2 -2"]), "1 2");
    assert_eq!(songs(&["-4 +7 +2 -2", "--errors", "2"]), "1 2 3");
    let hit = &scratch.rows(&["search", "+2 +2 -4"])[3];
    assert_eq!([&hit["bar"], &hit["first_note"], &hit["notes"]], ["4", "10", "C5 D5 E5 C5"]);
    assert!(scratch.fails(&["search", "+2 +2", "--errors", "2"]).contains("fewer than 2 errors"));
}

#[test]
fn the_nearest_songs_come_with_their_aligned_notes() {
    let scratch = archive();
    let nearest = scratch.rows(&["similar", "1"]);
    assert_eq!(nearest.iter().map(|row| &*row["other"]).collect::<Vec<_>>(), ["2", "3", "4"]);
    assert_eq!([&nearest[0]["score"], &nearest[0]["aligned"]], ["1", "1-13=1-13"]);
    assert_eq!(scratch.column(&["similar", "1", "--top", "1", "--notes"], "other_pitch")[..2], ["G4", "A4"]);
    assert_eq!(scratch.rows(&["similar", "--top", "2"]).len(), 8);
    scratch.write("hummed.abc", "X:1\nK:C\nCDEC G2cG EEDC D2C2");
    assert_eq!(scratch.column(&["similar", "hummed.abc", "--top", "1"], "other"), ["3"]);
}

#[test]
fn sparql_reaches_the_index() {
    let scratch = archive();
    assert_eq!(
        scratch.select("?song fg:matches '^ CDEC' ; fg:place/fg:path 'South' ; dcterms:identifier ?x"),
        ["2", "3"]
    );
    let nearest = "?song dcterms:identifier '1' ; fg:nearest ?other . ?other dcterms:identifier ?x";
    assert_eq!(scratch.select(&format!("{nearest} FILTER (fg:similarity(?song, ?other) > 0.5)")), ["2", "3"]);
    assert!(scratch.fails(&["query", "-e", "SELECT * { ?a fg:nearest ?b }"]).contains("starts from ?a"));
}

#[test]
fn the_index_follows_removals_restrictions_and_additions_at_any_size() {
    for filler in [0, 3100] {
        let scratch = archive();
        let book: String = (1..=filler).map(|number| format!("X:{number}\nK:C\nCc\n\n")).collect();
        scratch.write("more/book.abc", book + "X:9999\nK:C\ncC\n").ok(&["import", "more"]);
        scratch.ok(&["remove", "1"]);
        scratch.ok(&["set", "2", "access", "restricted"]);
        scratch.write("late/late.abc", "X:1\nK:D\nDEFD A2BA").ok(&["import", "late"]);
        assert_eq!(scratch.column(&["search", "^ CDEC"], "song").len(), 2);
        assert_eq!(scratch.column(&["search", "CDECGA"], "song"), ["late"]);
        assert_eq!(scratch.column(&["search", "CDECGA", "--private"], "song").len(), 2);
        assert_eq!(scratch.column(&["similar", "3", "--top", "1"], "other"), ["late"]);
    }
}

#[test]
fn families_and_duplicates_wait_for_review() {
    let scratch = archive();
    assert_eq!(scratch.column(&["duplicates"], "other"), ["1"]);
    scratch.ok(&["review", "accept", "duplicate", "2"]);
    assert_eq!(scratch.select("?song fg:duplicateOf/dcterms:identifier ?x"), ["1"]);

    assert_eq!(scratch.rows(&["families"]).len(), 3);
    assert!(scratch.select("?x a fg:TuneFamily").is_empty());
    scratch.ok(&["review", "reject", "family", "3"]);
    scratch.ok(&["review", "accept", "family", "--above", "0"]);
    assert_eq!(scratch.select("?song fg:tuneFamily [] ; dcterms:identifier ?x"), ["1", "2"]);
    assert!(scratch.rows(&["review", "list"]).is_empty() && scratch.rows(&["families"]).is_empty());
}

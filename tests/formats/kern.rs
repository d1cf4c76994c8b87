use folkgraph::read::{Format::Kern, Options, Tune, tunes_from_bytes};

use crate::{bars, header, letters, notes, refusal, try_voice, tune};

/// A file in which `/` ends a line and `&` is a tab.
fn file(records: &str) -> String {
    records.replace(" / ", "\n").replace(" & ", "\t")
}

fn kern(records: &str) -> Tune {
    tune(Kern, file(&format!("**kern / {records} / *-")))
}

#[test]
fn tokens_give_exact_notes() {
    for (records, expected) in [
        ("8qd / 4c / 16eQ", "C4:1"),
        ("4c 4e 4g", "G4:1"),
        ("[2c / =2 / 4c_ / 2c] / 4c", "C4:5 C4:1"),
        ("12c / 3%2c / 4..c / 0c / 00c", "C4:1/3 C4:8/3 C4:7/4 C4:8 C4:16"),
        ("(8CC#L / 8BB--J) / 4cccn / 4ddr", "C#2:1/2 Bbb2:1/2 C6:1 r:1"),
        ("*k[f#] / {4f / 4g} / 4a;", "F4:1 G4:1, A4:1,"),
    ] {
        assert_eq!(notes(&kern(records).melody), expected, "{records}");
    }
    assert_eq!(
        bars(&kern("*k[f#] / *e: / *M3/4 / *MM90 / 4e / *M2/4 / =1 / 2g").melody),
        "M3/4 K1:minor 1 M2/4 2"
    );
}

#[test]
fn sections_follow_their_list_and_repeat_signs_count_without_one() {
    let sections = "*>norep[A,B] / *>A / 4c / =1 / 4d / =2:|! / *>B / 4e / ==";
    assert_eq!(letters(&kern(&format!("*>[A,A,B] / {sections}")).melody), "CDCDE");
    assert_eq!(letters(&kern(&format!("*>[B,A,B] / {sections}")).melody), "ECDE");
    assert_eq!(letters(&kern("4c / =1!|: / 4d / =2:|!|: / 4e / ==:|!").melody), "CDDEE");
    assert!(kern(&format!("*>[A,C] / {sections}")).warnings[0].contains("no section C"));
}

#[test]
fn no_note_is_lost_where_spines_split_join_and_change_places() {
    let records =
        "4c / *^ / 2e & 4c / . & 4g / *v & *v / 4d / =1 / *^ / 4f & 4a / *x & *x / 4b & 4e / *v & *v / 4c";
    assert_eq!(notes(&kern(records).melody), "C4:1 E4:1 G4:1 D4:1 A4:1 B4:1 C4:1");
    let second = try_voice(Kern, file(&format!("**kern / {records} / *-")), Some("2")).unwrap();
    assert_eq!(letters(&second.melody), "CGAB");
}

#[test]
fn words_and_records_are_kept_in_any_encoding() {
    let read = tune(Kern, b"!!!OTL@@DE: Sch\xf6ne M\xe4dchen\n!!!REG: A\n!! f\xfcr\n**text\t**kern\nGr\xfc-\t4c\n-ne\t4d\nAu\t4e\n*-\t*-\n!!!REG: B\n");
    assert_eq!(header(&read, "REG"), ["A", "B"]);
    assert_eq!((read.title.unwrap(), read.lyrics.unwrap()), ("Schöne Mädchen".into(), "Grüne Au".into()));
}

#[test]
fn a_drum_on_an_ordinary_staff_is_not_the_tune() {
    let read = tune(Kern, file("**kern & **kern / 8g & 4C / 8g & . / 8g & 4D / 8g & . / *- & *-"));
    assert_eq!(
        (letters(&read.melody), read.voice),
        ("CD".into(), "spine 2, the only one that is not percussion".into())
    );
}

#[test]
fn scores_that_follow_one_another_are_separate_tunes() {
    let text = file("!!!OTL: One / **kern / 4c / *- / !!!OTL: Two / **kern / 4d / *-");
    let tunes = tunes_from_bytes(text.as_bytes(), Kern, &Options::default()).unwrap();
    let names: Vec<_> =
        tunes.into_iter().flatten().map(|tune| tune.number.unwrap() + &tune.title.unwrap()).collect();
    assert_eq!(names, ["1One", "2Two"]);
}

#[test]
fn a_damaged_file_is_refused_or_flagged() {
    assert!(refusal(Kern, "**kern\n4c\n4d\t4e\n*-").starts_with("line 3: this line has 2 fields"));
    assert!(refusal(Kern, "4c\n").contains("not Humdrum"));
    assert!(tune(Kern, "**kern\n4c\n").warnings[0].contains("cut short"));
}

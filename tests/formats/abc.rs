use folkgraph::read::{Format::Abc, Options, Tune, abc_fragment, tunes_from_bytes};

use crate::{bars, chords, header, letters, notes, try_voice, tune};

/// A tune in quarter notes, from its key on.
fn abc(from_key: &str) -> Tune {
    tune(Abc, format!("X:1\nL:1/4\nK:{from_key}\n"))
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let read = abc(source);
        assert_eq!((notes(&read.melody).as_str(), read.warnings), (*expected, vec![]), "{source}");
    }
}

#[test]
fn accidentals_last_to_the_bar_line_and_through_a_tie() {
    check(&[
        ("F\n^c d c e | c", "C#5:1 D5:1 C#5:1 E5:1 C5:1"),
        ("C\n^F2- | F2 F2", "F#4:4 F4:2"),
        ("C\n^F- | F- | F F", "F#4:3 F4:1"),
        ("C\n|: ^F- |1 F :|2 F |]", "F#4:2 F#4:2"),
        ("C\n^F- | =F", "F#4:1 F4:1"),
        ("G\n=F f ^^C __B", "F4:1 F5:1 C##4:1 Bbb4:1"),
        ("C\n%%propagate-accidentals octave\n^F f F", "F#4:1 F5:1 F#4:1"),
        ("C\nI:propagate-accidentals not\n^F F", "F#4:1 F4:1"),
    ]);
}

#[test]
fn lengths_follow_ties_tuplets_and_broken_rhythm() {
    check(&[
        ("C\nE-E-E", "E4:3"),
        ("C\nE -E [CE]-[CE] D-C", "E4:2 E4:2 D4:1 C4:1"),
        ("C\n(3CDE (FG)", "C4:2/3 D4:2/3 E4:2/3 F4:1 G4:1"),
        ("C\n(3::2C2z (2DE", "C4:4/3 r:2/3 D4:3/2 E4:3/2"),
        ("C\n(5:4:1C [M:6/8] (5::1D", "C4:4/5 D4:3/5"),
        ("C\nA>B A<<B (A>.B) z>{g}A", "A4:3/2 B4:1/2 A4:1/4 B4:7/4 A4:3/2 B4:1/2 r:3/2 A4:1/2"),
        ("C\nC/ C// C3/ C3/4 [C2E]3 [L:1/8] C,, c''", "C4:1/2 C4:1/4 C4:3/2 C4:3/4 E4:6 C2:1/2 C7:1/2"),
        ("C\nM:3/4\nZ2 | x y C", "r:7 C4:1"),
    ]);
    assert_eq!(notes(&tune(Abc, "X:1\nM:2/4\nK:C\nC").melody), "C4:1/4");
    assert_eq!(notes(&tune(Abc, "X:1\nM:C|\nK:C\nC[M:2/4]C").melody), "C4:1/2 C4:1/2");
}

#[test]
fn keys_give_the_notes_of_the_standard() {
    check(&[
        ("Ador\nF c", "F#4:1 C5:1"),
        ("D mix\nF c", "F#4:1 C5:1"),
        ("Bb Minor\nG c", "Gb4:1 C5:1"),
        ("HP\nF c g", "F#4:1 C#5:1 G5:1"),
        ("Hp\nF c g", "F#4:1 C#5:1 G5:1"),
        ("none\nF B", "F4:1 B4:1"),
        ("C\nF [K:G] F\nK:clef=bass\nF|", "F4:1 F#4:1 F#4:1"),
        ("D Phr ^f\nF E", "F#4:1 Eb4:1"),
        ("D exp _b _e ^f\nc B", "C5:1 Bb4:1"),
        ("Dmix=f\nF", "F4:1"),
        ("G treble-8\nF", "F#3:1"),
        ("C transpose=-2 octave=1\nC", "Bb4:1"),
    ]);
    assert_eq!(bars(&tune(Abc, "X:1\nM:none\nK:none\nC4").melody), "2");
    assert_eq!(bars(&abc("Edor\nM:(2+3)/8\nE").melody), "M5/8 K2:dorian 1");
}

#[test]
fn a_bare_key_letter_is_major_only_if_the_tune_ends_there() {
    assert_eq!(bars(&abc("G\nE G").melody), "K1:major 2");
    assert_eq!(bars(&abc("G\nG E").melody), "K1 2");
    assert_eq!(bars(&abc("Gmaj\nG E").melody), "K1:major 2");
}

#[test]
fn ornaments_and_text_are_not_notes() {
    check(&[(
        "C\n\"Am\"A {g}A !trill!A +fff+A ~A TA \"^Cafe\"A {/ag}[r:cab]A ! A % B",
        &["A4:1"; 9].join(" "),
    )]);
    check(&[("C\n+CEG+ [ce]", "G4:1 E5:1")]);
    assert_eq!(chords(&abc("C\n|: \"Am\"A \"3\"B \"Fade\"c :| \"D7/F#\"d")), "Am@0 Am@3 D7/F#@6");
}

#[test]
fn repeats_endings_and_jumps_are_unfolded() {
    for (source, expected) in [
        ("|: C |1,3 D :|2 E :|4 F |]", "CDCECDCF"),
        ("|: C [1-3 D :| [4 E || F", "CDCDCDCEF"),
        ("C :| D :| E", "CCDDE"),
        ("C |: D :: E :|: F :||: G :|", "CDDEEFFGG"),
        ("|:: C ::| D", "CCCD"),
        ("C || D :|", "CDD"),
        ("|: C || D :|", "CDCD"),
        ("|: C |1 D :| E", "CDCE"),
        ("C |1 D :|2 E | F |1 G :|2 A |]", "CDCEFGFA"),
        ("C |1 D :|2 E || F | G :|", "CDCEFGFG"),
        ("C |1 D :|2 E :| F", "CDCEF"),
        ("|: C :| D !fine!|| E !D.C.!|]", "CCDECD"),
        ("C | S D \"Fine\"| E | \"_D.S. al Fine\" F |]", "CDEFD"),
        ("C |1 D :|2 E !fine!|| F || !D.C.!", "CDCEFCE"),
        ("C | !segno!D O| E !D.S.!|| O F |]", "CDEDF"),
        ("C !dacoda!| D !D.C.!|| !coda!E |]", "CDCE"),
        ("C | D \"D.C.\"|]", "CD"),
    ] {
        assert_eq!(letters(&abc(&format!("C\n{source}")).melody), expected, "{source}");
    }
}

#[test]
fn parts_are_played_in_the_order_of_the_header() {
    let with = |order| tune(Abc, format!("X:1\nP:{order}\nK:C\nG|\nP:A\nA:|\n[P:B]B|]"));
    assert_eq!(letters(&with("B(AB)2").melody), "GBAABAAB");
    assert_eq!(letters(&with("As often as wanted").melody), "GAAB");
    assert!(with("AC").warnings[0].contains("part C"));
}

#[test]
fn a_book_has_defaults_unique_numbers_and_any_line_ends() {
    let book =
        "%abc-2.1\nL:1/2\nO:Here\n\nX:01\nT:One\nK:C\nC\n\nA fine gade.\n\nX:1\nO:There\nK:C\nD\nX:7\nK:C\nE";
    for end in ["\n", "\r\n", "\r"] {
        let tunes = tunes_from_bytes(book.replace('\n', end).as_bytes(), Abc, &Options::default()).unwrap();
        let summary = |tune: Tune| {
            format!(
                "{} {} {}",
                tune.number.as_ref().unwrap(),
                header(&tune, "O").join("+"),
                notes(&tune.melody)
            )
        };
        let summaries: Vec<_> = tunes.into_iter().map(|tune| summary(tune.unwrap())).collect();
        assert_eq!(summaries, ["1 Here C4:2", "1-2 There D4:2", "7 Here E4:2"]);
    }
    assert_eq!(tune(Abc, "\u{feff}T:No number\nK:C\nC").title.unwrap(), "No number");
}

#[test]
fn text_is_unescaped_and_syllables_are_joined() {
    let read = tune(
        Abc,
        b"X:1\nT:Caf\\'e &ntilde; \\u00e5 50\\% B\xe4r % no\nN:a\n+:b\nK:C\nCDEF|\nw:1.~Sun-ny day_ a-\nw:Rain - y * night\n\
          GA|\nw:gain\nW:3. Last verse",
    );
    assert_eq!(read.title.as_deref(), Some("Café ñ å 50% Bär"));
    assert_eq!(header(&read, "N"), ["a b"]);
    assert_eq!(read.lyrics.unwrap(), "Sunny day again\nRainy night\nLast verse");
}

#[test]
fn the_highest_voice_is_taken_unless_another_is_asked_for() {
    let duet =
        "X:1\nL:1/4\nV:B name=\"Low part\"\nV:T\nK:G\n[V:B] D,F, |\n[V:T] df & B2|\nV:B\nG,2|\nV:T\ng2|";
    let read = |voice| try_voice(Abc, duet, voice);
    assert_eq!(notes(&read(None).unwrap().melody), "D5:1 F#5:1 G5:2");
    assert!(read(None).unwrap().voice.starts_with("the top line of 2 voices in voice 2 (T)"));
    assert_eq!(notes(&read(Some("low part")).unwrap().melody), "D3:1 F#3:1 G3:2");
    assert_eq!(notes(&read(Some("T.2")).unwrap().melody), "B4:2 r:2");
    assert!(read(Some("alto")).unwrap_err().contains("no voice `alto`, only voice 1 (Low part)"));
}

#[test]
fn lines_are_phrases_only_where_none_ends_at_a_bar_line() {
    check(&[
        ("C\nC | D z\nE | F", "C4:1 D4:1, r:1 E4:1 F4:1,"),
        ("C\nC | D\nE | F |]", "C4:1 D4:1 E4:1 F4:1"),
        ("C\nHC (D E) !breath!F G", "C4:1, D4:1 E4:1 F4:1, G4:1"),
    ]);
}

#[test]
fn doubtful_input_is_read_with_a_warning_that_names_the_line() {
    for (source, expected) in [
        ("C\nC 4D|", "line 4: `4` means nothing"),
        ("C\nC|\nPlay this slowly\nD|", "line 5: this is neither a field nor music"),
        ("C\nC|\n\nD|E|", "line 6 looks like music"),
    ] {
        assert!(abc(source).warnings[0].starts_with(expected), "{source}");
    }
}

#[test]
fn a_fragment_needs_no_header_but_must_be_music() {
    assert_eq!(notes(&abc_fragment("GAB c2").unwrap()), "G4:1/2 A4:1/2 B4:1/2 C5:1");
    assert_eq!(notes(&abc_fragment("[K:D][L:1/4] F").unwrap()), "F#4:1");
    for text in ["", "z4", "hello world", "60 62 64", "C D {"] {
        assert!(abc_fragment(text).is_err(), "{text}");
    }
}

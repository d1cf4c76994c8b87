use folkgraph::read::Format::{Mei, MusicXml};
use folkgraph::read::Tune;

use crate::{air, bars, header, letters, notes, refusal, tune};

fn file(definition: &str, section: &str) -> String {
    format!(
        "<mei><music><body><mdiv><score><scoreDef {definition}><staffGrp><staffDef n='1'/></staffGrp></scoreDef>\
         <section>{section}</section></score></mdiv></body></music></mei>"
    )
}

fn mei(definition: &str, section: &str) -> Tune {
    tune(Mei, file(definition, section))
}

fn measure(attributes: &str, layer: &str, signs: &str) -> String {
    format!("<measure {attributes}><staff n='1'><layer>{layer}</layer></staff>{signs}</measure>")
}

/// A quarter note above middle C.
fn note(letter: char, attributes: &str) -> String {
    format!("<note pname='{letter}' oct='4' dur='4' {attributes}/>")
}

#[test]
fn pitches_sound_as_signature_accidentals_and_ties_say() {
    let first =
        [note('f', ""), note('b', "accid.ges='f'"), note('f', "accid='n'"), note('f', "xml:id='a'")].concat();
    let second =
        note('f', "xml:id='b'") + &note('f', "") + "<note pname='c' oct='5'><accid accid='s'/></note>";
    let section = measure("", &first, "<tie startid='#a' endid='#b'/>") + &measure("", &second, "");
    for definition in ["key.sig='1s'", "keysig='1s'"] {
        assert_eq!(notes(&mei(definition, &section).melody), "F#4:1 Bb4:1 F4:1 F4:2 F#4:1 C#5:1");
    }
    let change =
        "<scoreDef><keySig sig='2f'/><meterSig sym='cut'/></scoreDef><staffDef n='1' trans.semi='-12'/>";
    assert_eq!(
        mei("", &(change.to_owned() + &measure("", &note('e', ""), ""))).melody.to_string(),
        "Eb3:1 | M2/2 K-2 1"
    );
}

#[test]
fn lengths_follow_tuplets_in_either_form() {
    let three = [note('c', "xml:id='a'"), note('d', ""), note('e', "xml:id='b'")].concat();
    let spanned = measure(
        "",
        &(three.clone() + &note('f', "")),
        "<tupletSpan startid='#a' endid='#b' num='3' numbase='2'/>",
    );
    let nested = measure(
        "",
        &format!("<tuplet num='3' numbase='2'><beam>{three}</beam></tuplet>{}", note('f', "")),
        "",
    );
    for section in [spanned, nested] {
        assert_eq!(notes(&mei("", &section).melody), "C4:2/3 D4:2/3 E4:2/3 F4:1");
    }
}

#[test]
fn graces_chords_rests_copies_and_editorial_choices_are_resolved() {
    let layer = format!(
        "{}<chord dur='2' dots='1'><note pname='c' oct='4'/><note pname='g' oct='4'/></chord>\
         <choice><sic>{}</sic><corr>{}</corr></choice><del>{}</del>",
        note('a', "grace='acc'"),
        note('d', ""),
        note('e', "xml:id='e'"),
        note('f', "")
    );
    let section = measure("xml:id='m'", &layer, "<phrase endid='#e'/>")
        + &measure("", "<mRest/>", "")
        + "<measure copyof='#m'/>"
        + &measure("", "<mRpt/>", "");
    let read = mei("meter.count='4' meter.unit='4'", &section);
    assert_eq!(notes(&read.melody), "G4:3 E4:1, r:4 G4:3 E4:1, G4:3 E4:1,");
    assert_eq!(bars(&read.melody), "M4/4 4 4 4 4");
}

#[test]
fn expansions_repeats_and_jumps_are_unfolded() {
    let bar = |letter, attributes, signs| measure(attributes, &note(letter, ""), signs);
    let named = |right| {
        format!(
            "<section xml:id='A'>{}</section><section xml:id='B'>{}</section>",
            bar('c', "", ""),
            bar('d', right, "")
        )
    };
    for (section, expected) in [
        (format!("<expansion plist='#A #B #A'/>{}", named("")), "CDC"),
        (format!("<expansion plist='#A #B'/>{}", named("left='rptstart' right='rptend'")), "CDD"),
        (format!("<expansion plist='#A #B #B'/>{}", named("left='rptstart' right='rptend'")), "CDD"),
        (
            format!(
                "{}<ending n='1, 2'>{}</ending><ending n='3'>{}</ending>",
                bar('c', "", ""),
                bar('d', "right='rptend'", ""),
                bar('e', "", "")
            ),
            "CDCDCE",
        ),
        (bar('c', "", "<dir>Fine</dir>") + &bar('d', "", "<repeatMark func='daCapo'/>"), "CDC"),
    ] {
        assert_eq!(letters(&mei("", &section).melody), expected, "{section}");
    }
}

#[test]
fn terms_are_headers_and_the_extension_may_be_xml() {
    assert_eq!(header(&tune(MusicXml, std::fs::read(air("mei")).unwrap()), "genre"), ["waltz"]);
}

#[test]
fn a_bad_note_is_refused_with_its_line() {
    let section = measure("", "\n\n<note pname='h' oct='4' dur='4'/>", "");
    assert!(refusal(Mei, file("", &section)).starts_with("line 3: h in octave 4"));
}

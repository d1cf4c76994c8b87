use std::io::{Cursor, Write};

use folkgraph::read::{Format::MusicXml, Tune};

use crate::{air, bars, header, letters, notes, refusal, try_voice, tune};

/// A score of one part, in which `|` stands between measures.
fn file(head: &str, measures: &str) -> String {
    let measures = measures.replace('|', "</measure><measure>");
    format!("<score-partwise>{head}<part id='P1'><measure>{measures}</measure></part></score-partwise>")
}

fn score(measures: &str) -> Tune {
    tune(MusicXml, file("", measures))
}

fn note(step: char, duration: u32, more: &str) -> String {
    format!(
        "<note><pitch><step>{step}</step><octave>4</octave></pitch><duration>{duration}</duration>{more}</note>"
    )
}

fn divisions(count: u32) -> String {
    format!("<attributes><divisions>{count}</divisions></attributes>")
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_encoding_and_wrapping_gives_the_same_tune() {
    let text =
        std::fs::read_to_string(air("musicxml")).unwrap().replace("Made-up", "Façade &amp;<![CDATA[ <]]>");
    let wide = "\u{feff}".to_owned() + &text.replace("UTF-8", "UTF-16");
    let container = b"<container><rootfiles><rootfile full-path='b/tune.xml'/></rootfiles></container>";
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        wide.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace("UTF-8", "ISO-8859-1").chars().map(|c| c as u8).collect(),
        zipped(&[
            ("a.xml", b"<other/>"),
            ("META-INF/container.xml", container),
            ("b/tune.xml", text.as_bytes()),
        ]),
        zipped(&[("tune.musicxml", text.as_bytes())]),
    ] {
        let read = tune(MusicXml, bytes);
        assert_eq!(header(&read, "composer"), ["Anon."]);
        assert_eq!(read.title.unwrap(), "A Façade & < Air");
        assert_eq!(read.melody, tune(MusicXml, &text).melody);
    }
}

#[test]
fn entities_are_never_fetched() {
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, "secret").unwrap();
    let doctype =
        format!("<!DOCTYPE score-partwise [<!ENTITY x SYSTEM 'file://{}'>]>", secret.path().display());
    let text = doctype + &file("<movement-title>Air&x;</movement-title>", &note('C', 1, ""));
    assert_eq!(tune(MusicXml, text).title.unwrap(), "Air");
}

#[test]
fn voices_give_their_top_line_or_the_one_asked_for() {
    let upper = note('G', 2, "<voice>1</voice>")
        + &note('E', 1, "<voice>1</voice>")
        + &note('B', 1, "<chord/><voice>1</voice>");
    let lower = note('C', 1, "<voice>2</voice>")
        + &note('A', 1, "<voice>2</voice>")
        + &note('D', 2, "<voice>2</voice>");
    let text =
        file("", &format!("{upper}<backup><duration>3</duration></backup>{lower}|{}", note('F', 1, "")));
    assert_eq!(notes(&tune(MusicXml, &text).melody), "G4:1 A4:1 B4:1 r:1 F4:1");
    assert_eq!(notes(&try_voice(MusicXml, &text, Some("2")).unwrap().melody), "C4:1 A4:1 D4:2 r:1");
}

#[test]
fn lengths_are_exact_whatever_the_divisions() {
    let triplet = "<type>eighth</type><time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>";
    let grace = "<note><grace/><pitch><step>B</step><octave>5</octave></pitch></note>";
    let measures = [
        divisions(2),
        note('C', 3, ""),
        grace.into(),
        "|".into(),
        divisions(256),
        note('D', 85, triplet),
        note('E', 171, &triplet.replace("eighth", "quarter")),
        note('F', 256, "<cue/>"),
    ];
    assert_eq!(notes(&score(&measures.concat()).melody), "C4:3/2 D4:1/3 E4:2/3 r:1");
}

#[test]
fn a_transposing_part_is_read_as_it_sounds() {
    let attributes = "<attributes><key><fifths>2</fifths><mode>major</mode></key><transpose><chromatic>-2</chromatic></transpose></attributes>";
    let read = score(&(attributes.to_owned() + &note('E', 1, "")));
    assert_eq!((notes(&read.melody), bars(&read.melody)), ("D4:1".into(), "K0 1".into()));
}

#[test]
fn jumps_are_followed_from_sounds_signs_or_words() {
    let [c, d, e, f] = ['C', 'D', 'E', 'F'].map(|step| note(step, 1, ""));
    let sign = |inside| format!("<direction><direction-type>{inside}</direction-type></direction>");
    for (measures, expected) in [
        (format!("{c}<sound fine='yes'/>|{d}<sound dacapo='yes'/>"), "CDC"),
        (format!("{c}{}|{d}{}", sign("<words>Fine</words>"), sign("<words>D.C. al Fine</words>")), "CDC"),
        (
            format!(
                "{c}|{}{d}<sound tocoda='c'/>|{e}<sound dalsegno='s'/>|{}{f}",
                sign("<segno/>"),
                sign("<coda/>")
            ),
            "CDEDF",
        ),
        (
            format!(
                "{c}|<barline location='left'><repeat direction='forward'/></barline>{d}<barline><repeat direction='backward' times='3'/></barline>"
            ),
            "CDDD",
        ),
    ] {
        assert_eq!(letters(&score(&measures).melody), expected, "{measures}");
    }
}

#[test]
fn a_time_wise_score_is_read_part_by_part() {
    let measure = |low, high| {
        format!(
            "<measure><part id='B'>{}</part><part id='S'>{}</part></measure>",
            note(low, 1, ""),
            note(high, 1, "")
        )
    };
    let read = tune(
        MusicXml,
        format!("<score-timewise>{}{}</score-timewise>", measure('C', 'A'), measure('D', 'B')),
    );
    assert_eq!((letters(&read.melody), read.voice), ("AB".into(), "part 2 (S), the highest".into()));
}

#[test]
fn printed_stanzas_are_lyrics_but_headings_and_notes_are_not() {
    let credits = [
        "3. Third verse here\nAnd its end (2)",
        "12. A wedding song (WD-04)",
        "Sung at weddings in the hills,\nrecorded 1971 by A. Nonymous",
        "Wedding song\nfrom the hills",
        "* Wedding guests sing this twice\nand then dance",
        "2. Second verse here*\n|: And its refrain :|",
    ];
    let head = credits.map(|text| format!("<credit><credit-words>{text}</credit-words></credit>")).concat();
    let first = "<lyric><text>1.</text><elision/><syllabic>begin</syllabic><text>Mor</text></lyric>";
    let measure =
        note('C', 1, first) + &note('D', 1, "<lyric><syllabic>end</syllabic><text>ning</text></lyric>");
    let lyrics = tune(MusicXml, file(&head, &measure)).lyrics.unwrap();
    assert_eq!(lyrics, "Morning\nSecond verse here\nAnd its refrain\nThird verse here\nAnd its end");
}

#[test]
fn damage_is_named_with_its_line() {
    let whole = file("", &format!("\n{}\n", note('C', 1, "")));
    assert!(
        refusal(MusicXml, whole.replace(">4<", ">four<")).starts_with("line 2: <octave> cannot hold `four`")
    );
    assert!(refusal(MusicXml, whole.replace("</note>", "")).starts_with("line 3: bad XML"));
    assert!(refusal(MusicXml, whole.replace("</score-partwise>", "")).contains("cut short"));
    assert!(refusal(MusicXml, "<html/>").contains("not a score"));
}

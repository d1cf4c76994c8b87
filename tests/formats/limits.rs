use folkgraph::read::{Format, Options, tunes};

use crate::{musicxml::zipped, refusal};

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let copies = "<mei><music><mdiv><score><measure><staff><layer><beam xml:id='a'><beam copyof='#a'/></beam></layer></staff></measure></score></mdiv></music></mei>";
    let repeats = format!("X:1\nP:A999\nK:C\nP:A\n{}|", "C".repeat(1000));
    let long_midi = b"MThd\0\0\0\x06\0\0\0\x01\0\x01MTrk\0\0\0\x11\0\xff\x58\x04\x01\x02\0\0\0\x90\x3c\x40\x8f\xff\x7f\x3c\0";
    for (format, file, expected) in [
        (Format::MusicXml, "<a>".repeat(101).into_bytes(), "100 levels of XML"),
        (Format::MusicXml, zipped(&[("a.xml", &vec![b' '; 65 << 20])]), "once unpacked"),
        (Format::Mei, copies.into(), "100 levels of copies"),
        (Format::Abc, repeats.into(), "200000 notes after unfolding"),
        (Format::Abc, "X:1\nP:((A999)999)999\nK:C\nC".into(), "parts in a playing order"),
        (Format::Abc, "X:1\nK:C\nZ99999999999".into(), "50000 bars"),
        (Format::Abc, "X:1\nK:C\nC99999999999999999999".into(), "a million quarter notes"),
        (Format::Kern, format!("**kern{}", "\t**kern".repeat(300)).into(), "256 spines"),
        (Format::Midi, long_midi.into(), "50000 bars"),
    ] {
        let message = refusal(format, file);
        assert!(message.contains("too large") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".abc").tempfile().unwrap();
    file.as_file().set_len(65 << 20).unwrap();
    assert!(tunes(file.path(), &Options::default()).unwrap_err().to_string().contains("64 MB"));
}

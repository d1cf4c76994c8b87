use folkgraph::read::{Format::Midi, Tune};

use crate::{bars, notes, refusal, try_voice, tune};

/// A file with 480 ticks to the quarter note.
fn file(tracks: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [b"MThd\0\0\0\x06\0\x01\0", &[tracks.len() as u8, 1, 0xe0][..]].concat();
    for track in tracks {
        bytes
            .extend([b"MTrk", &(track.len() as u32 + 4).to_be_bytes(), &track[..], b"\0\xff\x2f\0"].concat());
    }
    bytes
}

/// The events of notes given by their first tick, last tick and pitch.
fn track(channel: u8, notes: impl IntoIterator<Item = (u16, u16, u8)>) -> Vec<u8> {
    let mut events: Vec<_> =
        notes.into_iter().flat_map(|(on, off, pitch)| [(on, 0x90, pitch), (off, 0x80, pitch)]).collect();
    events.sort();
    let mut now = 0;
    let bytes = |(tick, status, pitch): (u16, u8, u8)| {
        let delta = tick - std::mem::replace(&mut now, tick);
        [0x80 | (delta >> 7) as u8, delta as u8 & 0x7f, status | channel, pitch, 64]
    };
    events.into_iter().flat_map(bytes).collect()
}

fn midi(tracks: &[Vec<u8>]) -> Tune {
    tune(Midi, file(tracks))
}

#[test]
fn running_status_goes_on_after_meta_and_sysex_events() {
    let events = b"\0\x90\x3c\x40\x83\x60\x3c\0\0\xff\x01\x01x\0\x3e\x40\x83\x60\x3e\0\0\xf0\x02\x01\xf7\0\x40\x40\x83\x60\x40\0";
    assert_eq!(notes(&midi(&[events.to_vec()]).melody), "60:1 62:1 64:1");
}

#[test]
fn wrappers_padding_and_latin_1_do_no_harm() {
    let plain = file(&[[b"\0\xff\x03\x0fCanci\xf3n de ni\xf1o".to_vec(), track(0, [(0, 480, 60)])].concat()]);
    for bytes in
        [[&plain[..], b"\0\x1a\x1ajunk"].concat(), [b"RIFF\0\0\0\0RMIDdata\0\0\0\0", &plain[..]].concat()]
    {
        let read = tune(Midi, bytes);
        assert_eq!((read.title.unwrap(), notes(&read.melody)), ("Canción de niño".into(), "60:1".into()));
    }
}

#[test]
fn part_of_a_song_never_passes_for_the_whole() {
    let whole = file(&[track(0, [(0, 480, 60), (480, 960, 62)]), track(1, [(0, 480, 48)])]);
    for length in 4..whole.len() {
        assert!(refusal(Midi, &whole[..length]).contains("cut short"), "{length}");
    }
}

#[test]
fn the_written_rhythm_is_recovered_however_notes_are_released() {
    let written = [
        (0, 480),
        (480, 720),
        (720, 780),
        (780, 840),
        (840, 960),
        (960, 1120),
        (1120, 1280),
        (1280, 1440),
        (1440, 2160),
        (2400, 2640),
        (2880, 4800),
        (4800, 5280),
    ];
    let expected =
        "60:1 61:1/2 62:1/8 63:1/8 64:1/4 65:1/3 66:1/3 67:1/3 68:3/2 r:1/2 69:1/2 r:1/2 70:4 71:1";
    type Exporter = fn(u16, u16) -> (u16, u16);
    let exporters: [Exporter; 8] = [
        |on, off| (on, off),
        |on, off| (on + 1, off),
        |on, off| (on, off - 1),
        |on, off| (on, off - 10),
        |on, off| (on, off + 6),
        |on, off| (on, on + (off - on) * 19 / 20 - 1),
        |on, off| (on, on + (off - on) * 4 / 5),
        |on, off| (on, on + (off - on) * 3 / 4),
    ];
    for (index, export) in exporters.into_iter().enumerate() {
        let played =
            written.iter().zip(60..).map(|(&(on, off), pitch)| (export(on, off).0, export(on, off).1, pitch));
        assert_eq!(notes(&midi(&[track(0, played)]).melody), expected, "exporter {index}");
    }
}

#[test]
fn playing_off_the_grid_is_rounded_with_a_warning() {
    let read =
        midi(&[track(0, [(9, 455, 60), (466, 700, 62), (735, 930, 64), (949, 1890, 65), (1934, 2380, 67)])]);
    assert_eq!(notes(&read.melody), "60:1 62:1/2 64:1/2 65:2 67:1");
    assert!(read.warnings[0].contains("not on a grid"));
}

#[test]
fn a_note_released_as_it_starts_still_has_a_length() {
    let events = b"\0\x90\x3c\x40\0\x3c\0\x83\x60\x3e\x40\x83\x60\x3e\0";
    assert_eq!(midi(&[events.to_vec()]).melody.notes().len(), 2);
}

#[test]
fn chords_drums_and_bass_are_passed_over_and_the_choice_is_recorded() {
    let line = |low: u8| (0..4).map(move |beat| (480 * beat, 480 * beat + 480, low + beat as u8));
    let triads = [67, 71, 74].into_iter().flat_map(line);
    let tracks = [track(9, line(80)), track(1, triads), track(0, line(65)), track(2, line(40))];
    let read = midi(&tracks);
    assert_eq!(notes(&read.melody), "65:1 66:1 67:1 68:1");
    assert_eq!(read.voice, "track 3, since the others are chords or lie far below");
    assert_eq!(notes(&try_voice(Midi, file(&tracks), Some("2")).unwrap().melody), "74:1 75:1 76:1 77:1");
    let one_track = [track(0, line(65)), track(9, line(80))].concat();
    assert_eq!(midi(&[one_track]).voice, "channel 1, the only one that is not percussion");
}

#[test]
fn a_pick_up_is_found_whether_signed_padded_or_only_implied() {
    let waltz = |from: u16| {
        let pair = move |bar: u16| [(from + 1440 * bar, 480, 60), (from + 1440 * bar + 480, 960, 64)];
        track(0, (0..4).flat_map(pair).map(|(on, length, pitch)| (on, on + length, pitch)))
    };
    let three = b"\0\xff\x58\x04\x03\x02\x18\x08".to_vec();
    let signed = [b"\0\xff\x58\x04\x01\x02\x18\x08\x83\x60", &three[1..]].concat();
    assert_eq!(bars(&midi(&[signed, waltz(0)]).melody), "M3/4 1 3 3 3 2");
    assert_eq!(bars(&midi(&[three.clone(), waltz(0)]).melody), "M3/4 1 3 3 3 2");
    assert_eq!(bars(&midi(&[three, waltz(960)]).melody), "M3/4 3 3 3 3 2");
}

#[test]
fn lyric_events_are_joined_by_hyphens_or_spaces() {
    for syllables in [["Mor-", "ning", "sun"], ["Mor", "ning ", "sun"]] {
        let events = syllables.map(|text| [&[0, 0xff, 5, text.len() as u8], text.as_bytes()].concat());
        assert_eq!(midi(&[events.concat(), track(0, [(0, 480, 60)])]).lyrics.unwrap(), "Morning sun");
    }
}

use folkgraph::music::{Bar, Key, Melody, Metre, Mode, Note, Pitch, Quarters};
use folkgraph::read::Format::{Abc, Midi};
use folkgraph::write;

use crate::{sound, tune};

/// A melody of random beats, plain or in tuplets, with rests, long notes and changing signatures.
fn random_melody(seed: u64) -> Melody {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut notes, mut bars, mut now) = (Vec::<Note>::new(), Vec::new(), Quarters::ZERO);
    for _ in 0..random.usize(4..12) {
        let metre = Metre { beats: random.u16(3..6), unit: 4 };
        let key = Key { fifths: random.i8(-7..=7), mode: Some(Mode::ALL[random.usize(..7)]) };
        bars.push(Bar { onset: now, metre: Some(metre), key: Some(key) });
        for _ in 0..metre.beats {
            let parts = [1, 1, 2, 2, 3, 4, 5, 6, 8][random.usize(..9)];
            let duration = Quarters::new(1, parts).unwrap();
            for _ in 0..parts {
                let pitch =
                    Pitch::spelled(random.char('A'..='G'), random.i32(-2..=2), random.i32(2..7)).unwrap();
                match (random.u8(..8), notes.last_mut()) {
                    (0, _) => {}
                    (1 | 2, Some(last)) if last.end() == now => last.duration += duration,
                    _ => notes.push(Note { onset: now, duration, pitch, ends_phrase: random.u8(..9) == 0 }),
                }
                now += duration;
            }
        }
    }
    Melody::new(notes, bars, now).unwrap()
}

#[test]
fn abc_gives_back_the_whole_melody() {
    for melody in (0..500).map(random_melody) {
        let text = write::abc(&melody, "");
        let read = tune(Abc, &text);
        assert_eq!((read.melody.to_string(), read.warnings), (melody.to_string(), vec![]), "{text}");
    }
}

#[test]
fn midi_gives_back_the_notes_and_their_places_in_the_bar() {
    for melody in (0..500).map(random_melody) {
        let read = tune(Midi, write::midi(&melody, "")).melody;
        assert_eq!(sound(&read), sound(&melody));
        assert_eq!(read.metric_positions(), melody.metric_positions());
    }
}

#[test]
fn titles_stay_text() {
    let melody = "C4:1".parse().unwrap();
    for title in ["100% \\'e &amp; <script>", "=1+1", "\"} DROP ALL", "Ой, ну"] {
        assert_eq!(tune(Abc, write::abc(&melody, title)).title.unwrap(), title);
        assert_eq!(tune(Midi, write::midi(&melody, title)).title.unwrap(), title);
    }
    assert_eq!(tune(Abc, write::abc(&melody, "a\n\nX:2\nK:D")).title.unwrap(), "a X:2 K:D");
}

#[test]
fn abc_is_beamed_by_beat_spelled_by_key_and_knows_its_notes() {
    let melody =
        "65:1/2 70:1/2 69:1/2 67:1/2 66:1/2 67:1/2 63:1/2 62:7/2 | M6/8 K-1 1/2 3 3 1/2".parse().unwrap();
    let write::Abc { text, notes } = write::abc_with_ranges(&melody, "");
    assert!(text.ends_with("K:F\nF | BAG ^FG_E | D6- | D |]\n"), "{text}");
    let written = |note: usize| notes[note].iter().map(|range| &text[range.clone()]).collect::<Vec<_>>();
    assert_eq!((written(4), written(7)), (vec!["^F"], vec!["D6", "D"]));
}

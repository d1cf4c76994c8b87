//! The melody readers and writers, through the library's public interface.
#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod abc;
mod kern;
mod limits;
mod mei;
mod midi;
mod musicxml;
mod round_trip;

use std::path::{Path, PathBuf};

use folkgraph::music::Melody;
use folkgraph::read::{self, Format, Options, Tune};

/// The first tune of a file in the given voice, or the message of its error.
fn try_voice(format: Format, file: impl AsRef<[u8]>, voice: Option<&str>) -> Result<Tune, String> {
    let options = Options { voice: voice.map(str::to_owned) };
    let tunes = read::tunes_from_bytes(file.as_ref(), format, &options);
    tunes.and_then(|mut tunes| tunes.remove(0)).map_err(|error| error.to_string())
}

fn tune(format: Format, file: impl AsRef<[u8]>) -> Tune {
    try_voice(format, file, None).unwrap()
}

fn refusal(format: Format, file: impl AsRef<[u8]>) -> String {
    try_voice(format, file, None).unwrap_err()
}

/// The notes and rests in the graph's text form, such as `C4:1 r:1/2`.
fn notes(melody: &Melody) -> String {
    melody.to_string().split(" |").next().unwrap().to_owned()
}

/// The bars in the graph's text form, such as `M3/4 K1 1 3`.
fn bars(melody: &Melody) -> String {
    melody.to_string().split("| ").nth(1).unwrap().to_owned()
}

/// The letter of each note, for following the order of bars.
fn letters(melody: &Melody) -> String {
    melody.notes().iter().map(|note| note.pitch.spelling().unwrap().0).collect()
}

fn chords(tune: &Tune) -> String {
    tune.chords.iter().map(|chord| format!("{}@{}", chord.text, chord.onset)).collect::<Vec<_>>().join(" ")
}

fn header<'t>(tune: &'t Tune, name: &str) -> Vec<&'t str> {
    tune.headers.iter().filter(|(known, _)| known == name).map(|(_, value)| value.as_str()).collect()
}

fn air(extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/tunes/air").with_extension(extension)
}

#[test]
fn one_tune_gives_one_melody_in_all_five_formats() {
    let read = |extension| read::tunes(&air(extension), &Options::default()).unwrap().remove(0).unwrap();
    let expected = "A4:1 D5:3/2 C#5:1/2 D5:1 E5:1/3 F5:1/3 E5:1/3 C#5:1 A4:1 D5:3/2 C#5:1/2 D5:1 \
                    Bb4:1 r:1 A4:2 D4:2, | M3/4 K-1:minor 1 3 2 1 3 3 3";
    let expected: Melody = expected.parse().unwrap();
    for extension in ["abc", "krn", "musicxml", "mei"] {
        assert_eq!(read(extension).melody, expected, "{extension}");
    }
    for extension in ["abc", "musicxml", "mei"] {
        assert_eq!(chords(&read(extension)), "Dm@1 A7@4 Dm@7 Gm@10", "{extension}");
    }
    // abc2midi made this one from air.abc. MIDI has no spelling and no phrase marks.
    assert_eq!(sound(&read("mid").melody), sound(&expected));
    assert_eq!(read("mid").melody.metric_positions(), expected.metric_positions());
    for extension in ["abc", "krn", "musicxml", "mei", "mid"] {
        let Tune { title, lyrics, number, warnings, .. } = read(extension);
        assert_eq!(
            (title.as_deref(), number, warnings),
            (Some("A Made-up Air"), None, vec![]),
            "{extension}"
        );
        assert!(lyrics.unwrap().starts_with("O morning light on the hill"), "{extension}");
    }
}

/// What is left of a melody without spelling, phrases and bars.
fn sound(melody: &Melody) -> Vec<String> {
    melody
        .notes()
        .iter()
        .map(|note| format!("{}+{}:{}", note.onset, note.duration, note.pitch.midi()))
        .collect()
}

#[test]
fn extensions_name_formats_in_any_case() {
    assert_eq!(Format::of(Path::new("a/B.MID")), Some(Format::Midi));
    assert_eq!(Format::of(Path::new("b.Mxl")), Some(Format::MusicXml));
    assert_eq!(Format::of(Path::new("abc")), None);
}

#[test]
fn an_error_names_the_file_and_line_and_spares_the_rest_of_the_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.abc");
    std::fs::write(&path, "X:1\nK:C\nC\n\nX:2\nK:Z\nD\n\nX:3\nK:C\nE\n").unwrap();
    let tunes = read::tunes(&path, &Options::default()).unwrap();
    assert_eq!(tunes.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    assert!(tunes[1].as_ref().unwrap_err().to_string().contains("book.abc:6: `K:Z` is not a key"));
}

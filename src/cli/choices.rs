//! The library's choices as the values of options: what each is called, and a line of help.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use folkgraph::archive::Basis;
use folkgraph::classify::{Evidence, Method};
use folkgraph::form;
use folkgraph::labels::Background;
use folkgraph::recording::encoder::Recipe;
use folkgraph::similar::Notation;

/// A value with its name and any aliases, and its help.
type Choice<T> = (T, &'static [&'static str], &'static str);

fn one_of<T: Copy + Send + Sync + 'static>(choices: &'static [Choice<T>]) -> ValueParser {
    let possible =
        choices.iter().map(|(_, names, help)| PossibleValue::new(names[0]).aliases(&names[1..]).help(help));
    let chosen = move |name: String| {
        choices
            .iter()
            .find(|(_, names, _)| names.contains(&name.as_str()))
            .map(|(value, ..)| *value)
            .ok_or("no such value")
    };
    PossibleValuesParser::new(possible).try_map(chosen).into()
}

pub(super) fn background() -> ValueParser {
    one_of(&[
        (Background::Known, &["known"], "Only songs whose labels settle whether they are in the class"),
        (Background::All, &["all"], "Every song, taking an unknown label as \"no\""),
    ])
}

pub(super) fn method() -> ValueParser {
    one_of(&[
        (
            Method::Combined,
            &["combined", "default"],
            "A blend of models of melody, words and recording, which learns from unlabelled songs too",
        ),
        (
            Method::Viewpoints,
            &["viewpoints", "ensemble"],
            "An n-gram model for each class and each of twelve viewpoints",
        ),
        (Method::Svm, &["svm"], "A support vector machine on global features of the melody"),
        (Method::Rules, &["rules"], "Class association rules over mined patterns"),
    ])
}

pub(super) fn evidence() -> ValueParser {
    one_of(&[
        (Evidence::Melody, &["melody"], "The notes"),
        (Evidence::Words, &["words"], "The title and lyrics"),
        (Evidence::Recording, &["recording", "contour", "audio"], "The pitch contour of a recording"),
    ])
}

pub(super) fn basis() -> ValueParser {
    one_of(&[
        (Basis::Melody, &["melody"], "The notes, by alignment"),
        (
            Basis::Recording,
            &["recording", "contour"],
            "The use of pitch in a recording, which tells the mode",
        ),
    ])
}

pub(super) fn notation() -> ValueParser {
    one_of(&[
        (Notation::Interval, &["interval", "intervals"], "Semitones from note to note: +2 +2 -4"),
        (Notation::Contour, &["contour"], "Up, down or repeat: UUDR, or up up down same"),
        (Notation::Rhythm, &["rhythm", "duration"], "Lengths of notes, at any speed: 1 1/2 1/2 2"),
        (Notation::Abc, &["abc"], "Notes in ABC, of which the intervals must match: GAB c2"),
        (Notation::Melody, &["melody"], "Notes in ABC, of which the rhythm must match too"),
    ])
}

pub(super) fn recipe() -> ValueParser {
    one_of(&[
        (
            Recipe::PitchClass,
            &["pitch-class"],
            "Pitch classes above the tonic, and the InfoNCE loss on two slices of each song",
        ),
        (
            Recipe::Paper,
            &["paper"],
            "The paper's: pitch and confidence, and a cosine hinge loss on two slices of each song",
        ),
        (
            Recipe::Region,
            &["region"],
            "The paper's supervised variant, which learns to name each song's region",
        ),
    ])
}

pub(super) fn form_method() -> ValueParser {
    use form::Method::{AlwaysVerse, PhraseHmm, RootHmm, SemiMarkov};
    one_of(&[
        (SemiMarkov, &["semi-markov"], "Repetition, length, position, order and harmony"),
        (RootHmm, &["root-hmm"], "The study's first model: chord roots, with the section as hidden state"),
        (
            PhraseHmm,
            &["phrase-hmm"],
            "The study's second model: the hidden state is the section with the bar of the phrase",
        ),
        (AlwaysVerse, &["always-verse"], "The baseline: everything is a verse"),
    ])
}

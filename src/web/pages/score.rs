//! Staff notation. The server writes ABC, and a script draws, highlights and plays it.

use std::ops::Range;

use maud::{Markup, html};
use serde_json::json;

use super::Page;
use folkgraph::music::{Melody, Note};
use folkgraph::write;

impl Page<'_> {
    pub(super) fn score_scripts(&self) -> Markup {
        html! { (self.script("vendor/abcjs/abcjs-basic-min.js")) (self.script("score.js")) }
    }
}

/// A melody with a button to play it, and with some stretches of notes marked.
pub(super) fn score(melody: &Melody, marked: &[Range<usize>]) -> Markup {
    let abc = write::abc_with_ranges(melody, "");
    let note = |(note, heads): (&Note, &Vec<Range<usize>>)| json!({ "onset": note.onset.to_f64(), "length": note.duration.to_f64(), "pitch": note.pitch.midi(), "heads": heads.iter().map(|head| head.end).collect::<Vec<_>>() });
    let notes: Vec<_> = melody.notes().iter().zip(&abc.notes).map(note).collect();
    html! {
        figure.score data-notes=(json!(notes).to_string()) data-marked=(indices(marked)) {
            pre.abc { (abc.text) }
            button.play hidden { "Play" }
        }
    }
}

/// The notes of some stretches, as the script takes them.
pub(super) fn indices(stretches: &[Range<usize>]) -> String {
    json!(stretches.iter().cloned().flatten().collect::<Vec<_>>()).to_string()
}

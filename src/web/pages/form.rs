//! The form of a song, as timelines: an annotator's sections, predicted ones, and the strains of the melody.

use std::ops::Range;
use std::time::Duration;

use folkgraph::archive::TimedSection;
use folkgraph::archive::browse::SongDetails;
use folkgraph::form::{Lettering, Strain};
use maud::{Markup, html};

/// The hue of each class of section, and of each letter in turn.
const HUES: [u16; 8] = [95, 205, 45, 12, 285, 165, 330, 245];

/// Nothing, for a song without a melody or a chart.
pub(super) fn form(details: &SongDetails) -> Markup {
    let rows = [
        ("As annotated", &details.annotated_sections),
        ("Predicted from the chords", &details.predicted_sections),
    ];
    let end = rows.iter().flat_map(|&(_, sections)| sections).map(|section| section.time.end).max();
    let lettering = details.song.melody.as_ref().map(|melody| (Lettering::of(melody), melody.end().to_f64()));
    html! {
        @if end.is_some() || lettering.is_some() { h2 { "Form" } }
        @for (caption, sections) in rows.iter().filter(|(_, sections)| !sections.is_empty()) {
            @let end = end.unwrap_or_default();
            figure.form {
                figcaption { span { (caption) } span { (clock(end)) } }
                ol { @for one in *sections { (section(one, end)) } }
            }
        }
        @if let Some((lettering, end)) = lettering {
            figure.form {
                figcaption { span { b { (lettering) } ", from the melody's repetitions" } }
                ol { @for one in &lettering.0 { (strain(one, end)) } }
            }
        }
    }
}

fn section(section: &TimedSection, end: Duration) -> Markup {
    let name = section.name.as_deref().unwrap_or(section.class.name());
    let title = format!("{name}, {} to {}", clock(section.time.start), clock(section.time.end));
    let share = |time: Duration| time.as_secs_f64() / end.as_secs_f64();
    block(share(section.time.start)..share(section.time.end), section.class as usize, name, &title)
}

fn strain(strain: &Strain, end: f64) -> Markup {
    let (letter, time) = (strain.letter.to_string(), &strain.time);
    let title = format!("{letter}, {} to {} quarter notes", time.start.to_f64(), time.end.to_f64());
    block(time.start.to_f64() / end..time.end.to_f64() / end, strain.letter.0, &letter, &title)
}

/// A stretch of a timeline, given in shares of the whole.
fn block(shares: Range<f64>, colour: usize, text: &str, title: &str) -> Markup {
    let (left, width) = (100.0 * shares.start, 100.0 * (shares.end - shares.start));
    let style = format!("left:{left:.2}%;width:{width:.2}%;--hue:{}", HUES[colour % HUES.len()]);
    html! { li style=(style) title=(title) { (text) } }
}

fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

//! A song: its notation, words, labels, patterns and variants.

use std::ops::Range;

use folkgraph::archive::browse::{HeldPattern, Link, Song, SongDetails};
use folkgraph::music::Melody;
use folkgraph::text::capitalised;
use folkgraph::write;
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::form::form;
use super::score::{indices, score};
use super::{Content, Page};
use crate::web::http::{Outcome, Refusal, Reply};

impl Page<'_> {
    pub(super) fn song(&self, details: &SongDetails) -> Content {
        let SongDetails { song, patterns, variants, .. } = details;
        let found = song.melody.as_ref().and_then(|melody| self.asked_notes(melody));
        let marked = match (&found, patterns.first()) {
            (None, Some(first)) => &first.notes,
            _ => found.as_slice(),
        };
        let body = html! {
            @if song.is_restricted { p { small.caution { "Restricted: the public does not see this song." } } }
            (self.recording(song))
            @if let Some(melody) = &song.melody { (score(melody, marked)) (self.score_scripts()) }
            (form(details))
            div.columns {
                div {
                    (self.held_patterns(patterns, found.is_none()))
                    @for lyrics in &song.lyrics { h2 { "Words" } p.lyrics dir="auto" { (lyrics) } }
                    (self.variants(variants))
                }
                aside { h2 { "Catalogue" } (self.facts(song)) }
            }
            @if song.melody.is_some() {
                p.data { "The melody as " @for (name, format) in [("MIDI", "mid"), ("ABC", "abc")] {
                    a href=(self.href_with(&song.link, "format", format)) download { (name) } " "
                } }
            }
            (self.data_links(&song.link))
        };
        (song.link.full_name.clone(), body)
    }

    fn held_patterns(&self, patterns: &[HeldPattern], is_first_marked: bool) -> Markup {
        html! {
            @if !patterns.is_empty() {
                h2 { "Patterns" }
                ul.patterns {
                    @for (index, held) in patterns.iter().enumerate() {
                        li {
                            button data-mark=(indices(&held.notes)) aria-pressed=(index == 0 && is_first_marked) title="Mark it in the notation" { (held.pattern.full_name) }
                            " " a href=(self.href(&held.pattern)) {
                                @if let Some(class) = &held.typical_of { "typical of " (class.full_name) } @else { "about this pattern" }
                            }
                        }
                    }
                }
            }
        }
    }

    fn variants(&self, nearest: &[(Link, f32)]) -> Markup {
        html! {
            @if !nearest.is_empty() {
                h2 { "Nearest melodies" }
                p.muted { "Possible variants, by a program's alignment of the notes." }
                ul.tree {
                    @for (other, score) in nearest { li { span.line { (self.link(other)) span.count { (format!("{score:.2}")) } } } }
                }
            }
        }
    }

    pub(super) fn facts(&self, song: &Song) -> Markup {
        html! {
            dl {
                @for title in &song.other_titles { dt { "Also titled" } dd { (title) } }
                @for (scheme, trail) in &song.labels { dt { (capitalised(scheme.name())) } dd { (self.trail(trail)) } }
                @for (name, value) in &song.fields { dt { (capitalised(name)) } dd dir="auto" { (value) } }
                @if let Some(voice) = &song.voice { dt { "Melody from" } dd dir="auto" { (voice) } }
                @for (name, value) in &song.columns { dt { (name) } dd dir="auto" { (value) } }
            }
        }
    }

    /// The notes that a search found, given from one as `first-last`.
    fn asked_notes(&self, melody: &Melody) -> Option<Range<usize>> {
        let (first, last) = self.request.parameter("notes")?.split_once('-')?;
        Some(first.parse::<usize>().ok()?.checked_sub(1)?..melody.notes().len().min(last.parse().ok()?))
    }

    /// The melody or the sound of a song as a file, if that is the format asked for.
    pub(super) fn download(&self, song: &str, format: &str) -> Option<Outcome> {
        Some(match format {
            "audio" => self.sound(song),
            "mid" => self.melody_file(song, format, "audio/midi", write::midi),
            "abc" => self.melody_file(song, format, "text/vnd.abc", |melody, title| {
                write::abc(melody, title).into_bytes()
            }),
            _ => return None,
        })
    }

    fn sound(&self, song: &str) -> Outcome {
        let audio = self.archive.audio(song)?.ok_or_else(Refusal::not_found)?;
        self.site.excerpts.serve(self.request, &audio)
    }

    fn melody_file(
        &self,
        song: &str,
        extension: &str,
        media_type: &str,
        write: fn(&Melody, &str) -> Vec<u8>,
    ) -> Outcome {
        let tune = self.archive.tune(song)?.ok_or_else(Refusal::not_found)?;
        let name = utf8_percent_encode(&tune.id, NON_ALPHANUMERIC);
        let disposition = format!("attachment; filename*=UTF-8''{name}.{extension}");
        Ok(Reply::new(media_type, write(&tune.melody, &tune.title)).with("content-disposition", disposition))
    }
}

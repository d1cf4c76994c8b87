//! Recordings: a player with the contour and its histogram, a tape's timeline, and a map of them all.

use std::fmt::Write;

use folkgraph::archive::browse::{Link, Recording, Song, Stretch};
use folkgraph::music::contour::{Cents, Contour, Hertz, Span};
use folkgraph::recording::mode::Bins;
use maud::{Markup, html};

use super::Page;
use crate::web::http::Outcome;

const WIDTH: f32 = 960.0;
const HEIGHT: f32 = 240.0;
/// The histogram stands to the right of the contour, on the same scale of pitch.
const HISTOGRAM_WIDTH: f32 = 110.0;
/// How far above and below the tonic is drawn.
const REACH: f32 = 1240.0;
const MOST_POINTS: usize = 6000;
/// Okabe and Ito's colours, which stay apart for the colour-blind, and some darker ones.
const COLOURS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7b3294", "#8c6d31",
    "#b8b000",
];
const UNLABELLED: &str = "#c9c0b0";

fn clock(span: Span) -> String {
    let time = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
    format!("{}–{}", time(span.start.0), time(span.end.0))
}

impl Page<'_> {
    pub(super) fn recording(&self, song: &Song) -> Markup {
        let Some(Recording {
            span,
            contour,
            texture,
            tonic,
            is_tonic_stated,
            is_audible,
            is_transcribed,
            tape,
        }) = &song.recording
        else {
            return html! {};
        };
        html! {
            figure.card.recording data-length=(span.length().0) {
                @if let (Some(contour), Some(tonic)) = (contour, tonic) { (plot(contour, *tonic)) }
                @if *is_audible {
                    audio controls preload="none" src=(self.href_with(&song.link, "format", "audio")) {}
                    (self.script("recording.js"))
                }
                figcaption.muted {
                    "The pitch over " (clock(*span)) " as a program tracked it, and how long it stays at each height."
                    @if let Some(tonic) = tonic { " The " (if *is_tonic_stated { "catalogue's" } else { "estimated" }) " tonic is " (format!("{:.0}", tonic.0)) " Hz." }
                    @if let Some(texture) = texture { " Texture: " (texture.name()) "." }
                }
                (self.timeline(tape, Some(&song.link)))
            }
            @if *is_transcribed { p { small.caution { "A program transcribed these notes from the recording." } } }
        }
    }

    /// The songs of a tape along its length; nothing for a recording of one song.
    pub(super) fn timeline(&self, tape: &[Stretch], current: Option<&Link>) -> Markup {
        let length = tape.last().map_or(1.0, |last| last.span.end.0);
        html! {
            @if tape.len() > 1 {
                nav.tape aria-label="The songs on this tape" {
                    @for (Stretch { song, span }, number) in tape.iter().zip(1..) {
                        a href=(self.href(song)) aria-current=[(Some(song) == current).then_some("page")]
                            title=(format!("{}, {}", song.full_name, clock(*span)))
                            style=(format!("left:{:.2}%;width:{:.2}%", 100.0 * span.start.0 / length, 100.0 * span.length().0 / length)) { (number) }
                    }
                }
            }
        }
    }

    pub(in crate::web) fn recordings(&self) -> Outcome {
        let map = self.archive.recording_map(self.request.parameter("by"))?;
        // Past the number of colours, the marks are rings.
        let style = |index: Option<usize>| match index {
            Some(index) if index >= COLOURS.len() => {
                format!("fill:#fff;stroke:{}", COLOURS[index % COLOURS.len()])
            }
            _ => format!("fill:{0};stroke:{0}", index.map_or(UNLABELLED, |index| COLOURS[index])),
        };
        let body = html! {
            p.lead { "Recordings lie close together when their pitches move alike. Directions mean nothing." }
            p { "Colour by " @for (index, &choice) in map.schemes.iter().enumerate() {
                @if index > 0 { ", " }
                a href=(self.to_with("recordings", [("by", choice.name())])) aria-current=[(choice == map.scheme).then_some("true")] { (choice) }
            } }
            svg.map.scatter viewBox="0 0 960 600" role="group" aria-label="The recordings by likeness of mode" {
                @for recording in &map.recordings {
                    @let [x, y] = recording.position;
                    a href=(self.href(&recording.song)) tabindex="-1" {
                        circle cx=(format!("{:.0}", 20.0 + 920.0 * x)) cy=(format!("{:.0}", 20.0 + 560.0 * y)) r="4" style=(style(recording.class)) { title { (recording.song.full_name) } }
                    }
                }
            }
            p.legend {
                @for (index, class) in map.classes.iter().enumerate() {
                    span { svg width="14" height="12" aria-hidden="true" { circle cx="6" cy="6" r="4" stroke-width="2" style=(style(Some(index))) {} } (self.link(class)) }
                }
            }
        };
        Ok(self.wrap(("Recordings".into(), body)))
    }
}

fn plot(contour: &Contour, tonic: Hertz) -> Markup {
    // The tonic's octave is the one with most of the melody within reach.
    let within_reach = |centre: f32| {
        contour.voiced().filter(|pitch| (-0.6 * REACH..REACH).contains(&(pitch.0 - centre))).count()
    };
    let centre = (-3..=3)
        .map(|octave| Cents::from(tonic).0 + Cents::OCTAVE * octave as f32)
        .max_by_key(|&centre| within_reach(centre))
        .unwrap_or(0.0);
    let (width, height_of) = (WIDTH - HISTOGRAM_WIDTH, |cents: f32| HEIGHT / 2.0 * (1.0 - cents / REACH));
    let (frames, mut line, mut pen) = (contour.frames(), String::new(), 'M');
    for (index, frame) in frames.iter().enumerate().step_by(frames.len().div_ceil(MOST_POINTS).max(1)) {
        if let Some(pitch) = frame.pitch {
            _ = write!(
                line,
                "{pen}{:.1} {:.0}",
                width * index as f32 / frames.len() as f32,
                height_of(pitch.0 - centre)
            );
        }
        pen = if frame.pitch.is_some() { 'L' } else { 'M' };
    }
    let mut bins = [0_u32; Bins::Fine as usize];
    let bin_width = 2.0 * REACH / bins.len() as f32;
    for bin in contour
        .voiced()
        .map(|pitch| ((pitch.0 - centre + REACH) / bin_width).round())
        .filter(|bin| *bin >= 0.0)
    {
        if let Some(count) = bins.get_mut(bin as usize) {
            *count += 1;
        }
    }
    let most = bins.into_iter().max().unwrap_or(0).max(1) as f32;
    let bar = |(bin, count): (usize, u32)| {
        format!(
            "M{} {:.1}h{:.1}",
            width + 8.0,
            height_of(bin as f32 * bin_width - REACH),
            (HISTOGRAM_WIDTH - 8.0) * count as f32 / most
        )
    };
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="img" aria-label="The pitch contour and its histogram" data-width=(width) {
            @for (cents, name) in [(-500.0, "fifth"), (0.0, "tonic"), (700.0, "fifth"), (1200.0, "octave")] {
                path.guide d=(format!("M0 {}H{WIDTH}", height_of(cents))) {}
                text x="2" y=(height_of(cents) + 12.0) { (name) }
            }
            path.contour d=(line) {}
            path.histogram d=(bins.into_iter().enumerate().map(bar).collect::<String>()) {}
            path.cursor d=(format!("M0 0V{HEIGHT}")) {}
        }
    }
}

//! Recordings: a player with the contour and its histogram, a tape's timeline, and a map of them all.

use std::fmt::Write;

use maud::{Markup, html};

use super::{Content, Page};
use crate::archive::recording::{Segment, terms};
use crate::archive::vocab::SchemeTerms;
use crate::labels::Kind;
use crate::music::contour::{Cents, Contour, Span};
use crate::recording::mode::Bins;
use crate::store::Id;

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

/// The places of the recordings on the map, for one version of the archive's input and one kind of visitor.
pub(in crate::web) type Layout = (u64, Vec<(String, [f32; 2])>);

fn clock(span: Span) -> String {
    let time = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
    format!("{}–{}", time(span.start.0), time(span.end.0))
}

impl Page<'_, '_> {
    pub(super) fn has_recordings(&self) -> bool {
        self.graph.pairs(terms::CONTOUR).next().is_some()
    }

    pub(super) fn recording(&self, song: Id) -> Markup {
        let Some(segment) = self.graph.segment(song) else { return html! {} };
        let tonic = segment.stated_tonic.or(segment.estimated_tonic);
        html! {
            figure.card.recording data-length=(segment.span.length().0) {
                @if let Some(contour) = self.graph.contour(song) { (plot(&contour, &segment)) }
                @if self.graph.audio(song).is_ok_and(|audio| audio.is_some_and(|audio| audio.is_there())) {
                    audio controls preload="none" src=(self.href_as(song, "audio")) {}
                    (self.script("recording.js"))
                }
                figcaption.muted {
                    "The pitch over " (clock(segment.span)) " as a program tracked it, and how long it stays at each height."
                    @if let Some(tonic) = tonic { " The " (if segment.stated_tonic.is_some() { "catalogue's" } else { "estimated" }) " tonic is " (format!("{:.0}", tonic.0)) " Hz." }
                    @if let Some(texture) = segment.texture { " Texture: " (texture.name()) "." }
                }
                @if let Some(tape) = segment.recording { (self.timeline(tape, Some(song))) }
            }
            @if self.graph.flag(song, terms::MACHINE_TRANSCRIBED) { p { small.caution { "A program transcribed these notes from the recording." } } }
        }
    }

    /// The songs of a tape along its length; nothing for a recording of one song.
    pub(super) fn timeline(&self, tape: Id, current: Option<Id>) -> Markup {
        let segments = self.graph.timeline(tape);
        let length = segments.last().map_or(1.0, |last| last.span.end.0);
        html! {
            @if segments.len() > 1 {
                nav.tape aria-label="The songs on this tape" {
                    @for (segment, number) in segments.iter().zip(1..) {
                        a href=(self.href(segment.song)) aria-current=[(Some(segment.song) == current).then_some("page")]
                            title=(format!("{}, {}", self.graph.name(segment.song), clock(segment.span)))
                            style=(format!("left:{:.2}%;width:{:.2}%", 100.0 * segment.span.start.0 / length, 100.0 * segment.span.length().0 / length)) { (number) }
                    }
                }
            }
        }
    }

    /// It takes seconds to lay the recordings out, so that is done once for each state of the songs.
    fn layout(&self) -> Vec<(Id, [f32; 2])> {
        let graph = self.graph;
        let Ok(mut layout) = self.site.layouts[self.request.access as usize].lock() else {
            return Vec::new();
        };
        if layout.as_ref().is_none_or(|(version, _)| *version != graph.input_version()) {
            let songs = graph.songs();
            let places = graph
                .similar_recordings(&songs)
                .map()
                .into_iter()
                .map(|(index, place)| (self.key(songs.ids()[index]).to_owned(), place));
            *layout = Some((graph.input_version(), places.collect()));
        }
        layout
            .iter()
            .flat_map(|(_, places)| places)
            .filter_map(|(key, place)| Some((self.by_key(key).ok()?, *place)))
            .collect()
    }

    pub(super) fn recordings(&self) -> Content {
        let kinds: Vec<_> =
            [Kind::Mode, Kind::Place, Kind::Genre].into_iter().filter(|&kind| self.uses(kind)).collect();
        let kind = kinds
            .iter()
            .find(|kind| Some(kind.name()) == self.request.parameter("by"))
            .or(kinds.first())
            .copied()
            .unwrap_or(Kind::Mode);
        let classes = self.axis(kind, None, 2 * COLOURS.len());
        let class_of = |song| {
            self.graph
                .values(song, SchemeTerms::from(kind).implied)
                .find_map(|class| classes.iter().position(|&shown| shown == class))
        };
        // Past the number of colours, the marks are rings.
        let style = |index: Option<usize>| match index {
            Some(index) if index >= COLOURS.len() => {
                format!("fill:#fff;stroke:{}", COLOURS[index % COLOURS.len()])
            }
            _ => format!("fill:{0};stroke:{0}", index.map_or(UNLABELLED, |index| COLOURS[index])),
        };
        let body = html! {
            p.lead { "Recordings lie close together when their pitches move alike. Directions mean nothing." }
            p { "Colour by " @for &choice in &kinds { a href=(self.to_with("recordings", [("by", choice.name())])) aria-current=[(choice == kind).then_some("true")] { (choice) } " " } }
            svg.map.scatter viewBox="0 0 960 600" role="group" aria-label="The recordings by likeness of mode" {
                @for (song, [x, y]) in self.layout() {
                    a href=(self.href(song)) tabindex="-1" {
                        circle cx=(format!("{:.0}", 20.0 + 920.0 * x)) cy=(format!("{:.0}", 20.0 + 560.0 * y)) r="4" style=(style(class_of(song))) { title { (self.graph.name(song)) } }
                    }
                }
            }
            p.legend {
                @for (index, &class) in classes.iter().enumerate() {
                    span { svg width="14" height="12" aria-hidden="true" { circle cx="6" cy="6" r="4" stroke-width="2" style=(style(Some(index))) {} } (self.link(class)) }
                }
            }
        };
        ("Recordings".into(), body)
    }
}

fn plot(contour: &Contour, segment: &Segment) -> Markup {
    let Some(tonic) = segment.stated_tonic.or(segment.estimated_tonic) else { return html! {} };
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
        bins.get_mut(bin as usize).into_iter().for_each(|count| *count += 1);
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

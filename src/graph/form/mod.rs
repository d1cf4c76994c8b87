//! Chords and form in the graph.
//!
//! An import stores each melody's lettered form, each song's progression, and a chart with the sections that
//! its annotator gave. Predicted sections are an analysis, in a graph of their own.

mod parts;
mod tagging;

use std::ops::Range;
use std::time::Duration;

use oxigraph::model::NamedNode;
use rayon::prelude::*;

pub use parts::Parts;

use super::recording::decimal;
use super::vocab::recording::{END, START};
use super::vocab::{Iri, fg, form as terms};
use super::{Description, Graph, Iris, Songs};
use crate::intake::Song;
use crate::music::chart::{Chart, Section, SectionClass};
use crate::music::chord::Progression;
use crate::store::Id;

/// A section as the graph holds it.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct TimedSection {
    /// When it is heard.
    pub time: Range<Duration>,
    /// Its class.
    pub class: SectionClass,
    /// What the annotator called it, unless it is predicted.
    pub name: Option<String>,
}

impl TimedSection {
    /// A section of a chart, by its time.
    pub fn new(chart: &Chart, section: &Section) -> Self {
        Self { time: chart.time(&section.lines), class: section.class, name: section.name.clone() }
    }
}

fn class_iri(class: SectionClass) -> NamedNode {
    NamedNode::new_unchecked(format!("{}{}Section", fg::NAMESPACE, class.name()))
}

/// Adds to a song that is being imported. Every further resource must point to it with `fg:song`, by which
/// it is replaced, withheld and removed along with the song.
pub(super) fn describe(
    description: &mut Description<'_, '_>,
    song: &Song,
    lettering: Option<&str>,
    id: &str,
) {
    if let Some(lettering) = lettering {
        description.literal(terms::LETTERED_FORM, lettering);
    }
    let mut progression = Progression::default();
    if let Some(melody) = &song.melody {
        progression = Progression::of_symbols(&song.chords, melody);
    }
    if let Some(stored) = &song.chart {
        let (chart, sections) = (&stored.annotated.chart, &stored.annotated.sections);
        description.literal(terms::CHART, stored.bare.as_str());
        progression = chart.progression(std::iter::once(0..chart.lines.len()));
        let timed: Vec<_> = sections.iter().map(|section| TimedSection::new(chart, section)).collect();
        describe_sections(description, terms::ANNOTATED_SECTION, "section", &timed);
        parts::describe(description, id, &stored.annotated);
    }
    if !progression.is_empty() {
        description.literal(terms::PROGRESSION, progression.to_string());
    }
}

/// Writes a song's sections as web annotations, each of a media fragment of the song.
fn describe_sections(song: &mut Description<'_, '_>, kind: Iri, stem: &str, sections: &[TimedSection]) {
    let iri = song.edit.graph_before().iri(song.subject);
    for (section, number) in sections.iter().zip(1_i64..) {
        let [start, end] = [section.time.start, section.time.end].map(|time| decimal(time.as_secs_f64()));
        let target =
            NamedNode::new_unchecked(format!("{}#t={},{}", iri.as_str(), start.value(), end.value()));
        let mut description = song.edit.describe(song.graph, &Iris::below(&iri, &format!("{stem}-{number}")));
        description
            .a(kind)
            .link(fg::OF_SONG, song.subject)
            .add(terms::SECTION_CLASS, &class_iri(section.class))
            .add(terms::HAS_TARGET, &target)
            .literal(START, start)
            .literal(END, end);
        if let Some(name) = &section.name {
            description.literal(terms::SECTION_NAME, name.as_str());
        }
    }
}

impl Graph<'_> {
    /// The progression of each song that has chords.
    pub fn progressions(&self, songs: &Songs) -> Vec<Option<Progression>> {
        self.column(songs, terms::PROGRESSION).into_par_iter().map(|text| text?.parse().ok()).collect()
    }

    /// A song's [annotated](terms::ANNOTATED_SECTION) or [predicted](terms::PREDICTED_SECTION) sections, in order.
    pub fn sections(&self, song: Id, kind: Iri) -> Vec<TimedSection> {
        let read = |section: Id| {
            let time = |property| Duration::try_from_secs_f64(self.parsed(section, property)?).ok();
            let is_its =
                |&class: &SectionClass| self.states(section, terms::SECTION_CLASS, &class_iri(class));
            Some(TimedSection {
                time: time(START)?..time(END)?,
                class: SectionClass::KNOWN.into_iter().find(is_its).unwrap_or(SectionClass::Other),
                name: self.string(section, terms::SECTION_NAME).map(str::to_owned),
            })
        };
        let sections = self.having(fg::OF_SONG, song).filter(|&section| self.is_a(section, kind));
        let mut sections: Vec<_> = sections.filter_map(read).collect();
        sections.sort_by_key(|section| (section.time.start, section.time.end));
        sections
    }
}

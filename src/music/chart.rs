//! Chord charts: timed lines of bars, and the sections that the lines fall into.
//!
//! A [`Chart`] holds times, bars and chords only. Its [`Section`]s are kept apart, so that whatever tags a
//! chart cannot see the answer.
//!
//! ```
//! use folkgraph::music::chart::SectionClass;
//!
//! assert_eq!(SectionClass::of_name("Pre-chorus"), SectionClass::Prechorus);
//! assert_eq!(SectionClass::of_name("guitar solo").name(), "instrumental");
//! ```

use std::ops::Range;
use std::time::Duration;

use super::Metre;
use super::chord::{Chord, Numeral, Progression};

/// The lines of a song that bear chords, in order of time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chart {
    /// The lines. Between two there may be silence.
    pub lines: Vec<Line>,
}

/// One phrase.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// When it is heard in the recording, with all its passes.
    pub time: Range<Duration>,
    /// The pitch class of the tonic in force.
    pub tonic: u8,
    /// The bars of one pass; never empty.
    pub bars: Vec<ChordBar>,
    /// How many times the bars are played.
    pub passes: usize,
}

/// A bar of chords.
#[derive(Debug, Clone, PartialEq)]
pub struct ChordBar {
    /// The time signature in force.
    pub metre: Metre,
    /// What sounds in each of some equal parts of the bar; never empty.
    pub chords: Vec<Option<Chord>>,
}

impl Line {
    /// The bars as played.
    pub fn played(&self) -> impl Iterator<Item = &ChordBar> {
        std::iter::repeat_n(&self.bars, self.passes).flatten()
    }

    /// How many bars are played.
    pub fn bar_count(&self) -> usize {
        self.bars.len() * self.passes
    }

    /// How long it lasts, in seconds.
    pub fn seconds(&self) -> f64 {
        (self.time.end - self.time.start).as_secs_f64()
    }

    /// The numeral of each chord as played.
    pub fn numerals(&self) -> impl Iterator<Item = Option<Numeral>> {
        self.played().flat_map(|bar| &bar.chords).map(|chord| Some((*chord)?.numeral(self.tonic)))
    }
}

impl Chart {
    /// The time from the start of some lines to their end.
    pub fn time(&self, lines: &Range<usize>) -> Range<Duration> {
        self.lines[lines.start].time.start..self.lines[lines.end - 1].time.end
    }

    /// The changes of chord in some stretches of lines, with a break after each stretch.
    pub fn progression(&self, stretches: impl IntoIterator<Item = Range<usize>>) -> Progression {
        let numerals = |lines: Range<usize>| self.lines[lines].iter().flat_map(Line::numerals).chain([None]);
        stretches.into_iter().flat_map(numerals).collect()
    }
}

/// What a section does in a song.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[expect(missing_docs, reason = "ontology/form.ttl defines each")]
pub enum SectionClass {
    Intro,
    Verse,
    Prechorus,
    Chorus,
    Bridge,
    Instrumental,
    Outro,
    Other,
}

impl SectionClass {
    /// The classes that are learnt, predicted and scored: all but [`Other`](Self::Other).
    pub const KNOWN: [Self; 7] = [
        Self::Intro,
        Self::Verse,
        Self::Prechorus,
        Self::Chorus,
        Self::Bridge,
        Self::Instrumental,
        Self::Outro,
    ];

    /// The name that users see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Intro => "intro",
            Self::Verse => "verse",
            Self::Prechorus => "prechorus",
            Self::Chorus => "chorus",
            Self::Bridge => "bridge",
            Self::Instrumental => "instrumental",
            Self::Outro => "outro",
            Self::Other => "other",
        }
    }

    /// The class of a name that an annotator gave. The first of these words that it contains decides.
    pub fn of_name(name: &str) -> Self {
        let words: [(Self, &[&str]); 8] = [
            (Self::Other, &["preverse"]),
            (Self::Prechorus, &["prechorus"]),
            (Self::Intro, &["intro", "fadein"]),
            (Self::Chorus, &["chorus", "refrain"]),
            (Self::Verse, &["verse", "strophe"]),
            (Self::Bridge, &["bridge"]),
            (Self::Outro, &["outro", "fadeout", "coda", "ending"]),
            (Self::Instrumental, &["solo", "instrumental", "interlude", "trans", "theme"]),
        ];
        let name = name.to_lowercase().replace(['-', ' '], "");
        let fitting = words.into_iter().find(|(_, words)| words.iter().any(|word| name.contains(word)));
        fitting.map_or(Self::Other, |(class, _)| class)
    }
}

/// Some consecutive lines of a chart, and what they do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    /// The lines; never empty.
    pub lines: Range<usize>,
    /// Its class.
    pub class: SectionClass,
    /// What the annotator called it, unless it is predicted.
    pub name: Option<String>,
}

/// A chart with what its annotator says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AnnotatedChart {
    /// The song's title.
    pub title: Option<String>,
    /// Who performs it.
    pub artist: Option<String>,
    /// The times, bars and chords.
    pub chart: Chart,
    /// The sections in order. Lines before the first name are in none.
    pub sections: Vec<Section>,
}

impl AnnotatedChart {
    /// Whether any section is of a [known](SectionClass::KNOWN) class.
    pub fn has_known_sections(&self) -> bool {
        self.sections.iter().any(|section| section.class != SectionClass::Other)
    }

    /// The class of each line, where it is one of the [known](SectionClass::KNOWN) ones.
    pub fn classes(&self) -> Vec<Option<SectionClass>> {
        let mut classes = vec![None; self.chart.lines.len()];
        for section in self.sections.iter().filter(|section| section.class != SectionClass::Other) {
            classes[section.lines.clone()].fill(Some(section.class));
        }
        classes
    }
}

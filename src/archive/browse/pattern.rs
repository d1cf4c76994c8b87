//! A pattern: in notes, and where it is and is not found.

use std::ops::Range;

use serde::Serialize;

use super::tree::Hierarchy;
use super::{Focus, Link, Rule, SongList};
use crate::graph::Graph;
use crate::graph::vocab::fg;
use crate::labels::Kind;
use crate::music::{self, Bar, Matcher, Melody, Note, Quarters};
use crate::store::{Id, IdSet};

const MOST_CLASSES: usize = 14;
const MOST_CASES: usize = 40;

/// A pattern that some finding or concept speaks of.
#[derive(Debug, Clone, Serialize)]
pub struct Pattern {
    /// The pattern as a resource.
    pub link: Link,
    /// The pattern itself.
    pub pattern: Option<music::Pattern>,
    /// It in notes.
    pub example: Option<Example>,
    /// The findings that it is common somewhere.
    pub at_home: Vec<Rule>,
    /// The findings that it is rare somewhere.
    pub avoided: Vec<Rule>,
    /// For each scheme in use, how common it is in the largest classes, the highest share first.
    pub shares: Vec<(Kind, Vec<Share>)>,
    /// The patterns that it is a case of.
    pub wider: Vec<Link>,
    /// Some of its own cases.
    pub narrower: Vec<Link>,
    /// The songs that hold it.
    pub songs: SongList,
}

/// A pattern as the first song that holds it has it.
#[derive(Debug, Clone, Serialize)]
pub struct Example {
    /// The pattern.
    pub pattern: Link,
    /// The song.
    pub song: Link,
    /// The notes on their own, in the song's key but without bars.
    pub notes: Melody,
}

/// How many songs of a class hold a pattern.
#[derive(Debug, Clone, Serialize)]
pub struct Share {
    /// The class.
    pub class: Link,
    /// How many of its songs hold the pattern.
    pub holders: usize,
    /// How many songs it has.
    pub songs: usize,
}

impl Share {
    /// The one as a fraction of the other.
    pub fn fraction(&self) -> f64 {
        self.holders as f64 / self.songs.max(1) as f64
    }
}

impl Pattern {
    pub(super) fn of(graph: &Graph<'_>, pattern: Id, focus: Focus<'_>) -> Self {
        let holders: Vec<_> =
            graph.having(fg::CONTAINS_PATTERN, pattern).filter(|&it| graph.is_a(it, fg::SONG)).collect();
        let is_holder: IdSet = holders.iter().copied().collect();
        let (avoided, at_home) = graph.rules_about(pattern).partition(|&rule| graph.flag(rule, fg::NEGATED));
        let in_scheme = |kind| (kind, shares(Hierarchy { graph, kind }, &is_holder));
        Self {
            link: Link::of(graph, pattern),
            pattern: graph.parsed(pattern, fg::EXPRESSION),
            example: Example::of(graph, pattern),
            at_home: Rule::strongest(graph, at_home),
            avoided: Rule::strongest(graph, avoided),
            shares: graph.schemes_in_use().into_iter().map(in_scheme).collect(),
            wider: Link::all(graph, graph.having(fg::SUBSUMES, pattern)),
            narrower: Link::all(graph, graph.values(pattern, fg::SUBSUMES).take(MOST_CASES)),
            songs: SongList::of(graph, &holders, focus.page),
        }
    }
}

fn shares(hierarchy: Hierarchy<'_, '_>, holders: &IdSet) -> Vec<Share> {
    let share = |class| {
        let members: Vec<_> = hierarchy.graph.members(hierarchy.kind, class).collect();
        let holders = members.iter().filter(|&&song| holders.contains(song)).count();
        Share { class: Link::of(hierarchy.graph, class), holders, songs: members.len() }
    };
    let mut shares: Vec<_> = hierarchy.axis(None, MOST_CLASSES).into_iter().map(share).collect();
    shares.sort_by(|a, b| b.fraction().total_cmp(&a.fraction()));
    shares
}

impl Example {
    /// `None` unless it is a pattern of notes that some song holds.
    pub(super) fn of(graph: &Graph<'_>, pattern: Id) -> Option<Self> {
        let matcher = Matcher::new(vec![graph.parsed(pattern, fg::EXPRESSION)?]);
        let song = graph.having(fg::CONTAINS_PATTERN, pattern).next()?;
        let melody = graph.melody(song)?;
        let notes = excerpt(&melody, matcher.occurrences(&melody).into_iter().next()?.notes)?;
        Some(Self { pattern: Link::of(graph, pattern), song: Link::of(graph, song), notes })
    }
}

fn excerpt(melody: &Melody, notes: Range<usize>) -> Option<Melody> {
    let notes = melody.notes().get(notes)?;
    let start = notes.first()?.onset;
    let key = melody.bar_at(start).and_then(|bar| melody.bars()[bar].key);
    let shifted = notes.iter().map(|note| Note { onset: note.onset - start, ends_phrase: false, ..*note });
    Melody::new(
        shifted.collect(),
        vec![Bar { onset: Quarters::ZERO, metre: None, key }],
        notes.last()?.end() - start,
    )
}

//! A song: its melody, words, labels, patterns and variants.

use std::ops::Range;

use serde::Serialize;

use super::{Link, Recording, Trail};
use crate::archive::{Archive, Error, TimedSection};
use crate::graph::Graph;
use crate::graph::vocab::{dcterms, fg, form};
use crate::labels::Kind;
use crate::music::{Matcher, Melody};
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern};

const MOST_PATTERNS: usize = 10;
const MOST_VARIANTS: usize = 5;

/// What the archive holds of a song.
#[derive(Debug, Clone, Serialize)]
pub struct Song {
    /// The song.
    pub link: Link,
    /// Whether it is withheld from the public.
    pub is_restricted: bool,
    /// Its melody.
    pub melody: Option<Melody>,
    /// Its recording.
    pub recording: Option<Recording>,
    /// Its words, in each language.
    pub lyrics: Vec<String>,
    /// Its titles besides the one that it is called by.
    pub other_titles: Vec<String>,
    /// The labels that it was given, and its collection.
    pub labels: Vec<(Kind, Trail)>,
    /// Its other fields, each value with the field's name.
    pub fields: Vec<(String, String)>,
    /// Which track or voice the melody was taken from, and why.
    pub voice: Option<String>,
    /// The columns that are kept as they are, likewise.
    pub columns: Vec<(String, String)>,
}

/// A song, with what has been found in it.
#[derive(Debug, Clone, Serialize)]
pub struct SongDetails {
    /// The song.
    pub song: Song,
    /// The pattern that was asked for, and then the strongest of the song's own classes.
    pub patterns: Vec<HeldPattern>,
    /// The nearest melodies by a quick look, with their scores.
    pub variants: Vec<(Link, f32)>,
    /// The sections that an annotator gave.
    pub annotated_sections: Vec<TimedSection>,
    /// Those that were predicted from its chords.
    pub predicted_sections: Vec<TimedSection>,
}

/// A pattern in a song.
#[derive(Debug, Clone, Serialize)]
pub struct HeldPattern {
    /// The pattern.
    pub pattern: Link,
    /// The class of the song that favours it.
    pub typical_of: Option<Link>,
    /// The indices of the notes of each occurrence.
    pub notes: Vec<Range<usize>>,
}

/// A song's melody, to be written as a file.
#[derive(Debug, Clone, Serialize)]
pub struct Tune {
    /// The song's id in its collection.
    pub id: String,
    /// What it is called.
    pub title: String,
    /// The melody.
    pub melody: Melody,
}

impl Archive {
    /// The melody of the song that is a [resource](Self::resource), if it has one.
    pub fn tune(&self, resource: &str) -> Result<Option<Tune>, Error> {
        self.read(|graph| {
            let song = graph.find_resource(resource)?;
            let tune = |(id, melody): (&str, _)| Tune {
                id: id.to_owned(),
                title: graph.name(song).to_owned(),
                melody,
            };
            Ok(graph.string(song, dcterms::IDENTIFIER).zip(graph.melody(song)).map(tune))
        })
    }
}

impl Song {
    pub(in crate::archive) fn of(graph: &Graph<'_>, song: Id) -> Self {
        let link = Link::of(graph, song);
        let texts = |property| graph.objects(song, property).map(|value| graph.text(value).to_owned());
        let named = |(name, property): (String, Id)| texts(property).map(move |text| (name.clone(), text));
        let in_scheme =
            |kind| graph.objects(song, graph.given(kind)).map(move |class| (kind, Trail::of(graph, class)));

        let is_plain =
            |(field, _): &(Field, Id)| !matches!(field, Field::Label(_) | Field::Lyrics | Field::Title);
        let fields = graph.fields().into_iter().filter(is_plain);
        let mut columns: Vec<_> =
            graph.triples(Pattern::ANY.subject(song)).map(|quad| quad.predicate).collect();
        columns.dedup();
        columns.retain(|&column| graph.is_a(column, fg::COLUMN));
        Self {
            is_restricted: graph.is_restricted(song),
            melody: graph.melody(song),
            recording: Recording::of(graph, song),
            lyrics: texts(graph.id(fg::LYRICS)).collect(),
            other_titles: texts(graph.id(dcterms::TITLE)).filter(|title| *title != link.full_name).collect(),
            labels: graph.schemes().into_iter().chain([Kind::COLLECTION]).flat_map(in_scheme).collect(),
            fields: fields.map(|(field, property)| (field.to_string(), property)).flat_map(named).collect(),
            voice: graph.string(song, fg::VOICE).map(str::to_owned),
            columns: columns.into_iter().map(|it| (graph.name(it).to_owned(), it)).flat_map(named).collect(),
            link,
        }
    }
}

impl SongDetails {
    pub(super) fn of(graph: &Graph<'_>, id: Id, asked_pattern: Option<Id>) -> Self {
        let song = Song::of(graph, id);
        let nearest = song.melody.iter().flat_map(|melody| graph.lookup().glance(id, melody, MOST_VARIANTS));
        Self {
            patterns: song
                .melody
                .iter()
                .flat_map(|melody| patterns_in(graph, id, melody, asked_pattern))
                .collect(),
            variants: nearest.map(|(other, score)| (Link::of(graph, other), score)).collect(),
            annotated_sections: graph.sections(id, form::ANNOTATED_SECTION),
            predicted_sections: graph.sections(id, form::PREDICTED_SECTION),
            song,
        }
    }
}

fn patterns_in(graph: &Graph<'_>, song: Id, melody: &Melody, asked: Option<Id>) -> Vec<HeldPattern> {
    let held: IdSet = graph.values(song, fg::CONTAINS_PATTERN).collect();
    let of_classes = graph.implied_properties().into_iter().chain([graph.id(fg::IN_VALUE_CLASS)]);
    let classes = of_classes.flat_map(|property| graph.objects(song, property));
    let applies = |&rule: &Id| {
        graph.values(rule, fg::ANTECEDENT).any(|pattern| held.contains(pattern))
            && !graph.flag(rule, fg::NEGATED)
            && !graph.flag(rule, fg::EXPLORATORY)
    };
    let rules = classes.flat_map(|class| graph.having(fg::CONSEQUENT, class)).filter(applies);
    let typical = graph.ranked_rules(rules).map(|rule| (rule.antecedent, Some(rule.consequent)));

    let mut seen = IdSet::default();
    let wanted =
        asked.map(|pattern| (pattern, None)).into_iter().chain(typical).filter(|&(it, _)| seen.insert(it));
    let locate = |(pattern, class): (Id, Option<Id>)| {
        let found = Matcher::new(vec![graph.parsed(pattern, fg::EXPRESSION)?]).occurrences(melody);
        Some(HeldPattern {
            pattern: Link::of(graph, pattern),
            typical_of: class.map(|class| Link::of(graph, class)),
            notes: found.into_iter().map(|occurrence| occurrence.notes).collect(),
        })
    };
    wanted.take(MOST_PATTERNS).filter_map(locate).collect()
}

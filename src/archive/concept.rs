//! Patterns and concepts of the user's own.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::{Archive, Changed, Error, Refusal};
use crate::graph::findings::{Conjunct, Study};
use crate::graph::vocab::dcterms;
use crate::graph::{Graph, Songs};
use crate::labels::Background;
use crate::mine::Side;
use crate::music::{Matcher, Melody, Pattern};
use crate::stats::{Fisher, Probability, Table};

/// The songs that have each of some traits.
#[derive(Debug, Clone, Serialize)]
pub struct Concept {
    /// Those songs.
    pub members: Vec<Member>,
    /// How many songs there are in all.
    pub songs: usize,
    /// Each conjunct, tested against the others together.
    pub tests: Vec<ConjunctTest>,
}

/// A song in a concept.
#[derive(Debug, Clone, Serialize)]
pub struct Member {
    /// Its id.
    pub song: String,
    /// Its title.
    pub title: Option<String>,
}

/// Whether one conjunct goes with the others.
#[derive(Debug, Clone, Serialize)]
pub struct ConjunctTest {
    /// The conjunct.
    pub conjunct: String,
    /// The counts, with the other conjuncts as `a` and this one as `b`.
    pub table: Table,
    /// The p-value. It is not corrected, and so holds only for a concept that was chosen before seeing the data.
    pub p: Probability,
}

/// Where a pattern occurs.
#[derive(Debug, Clone, Serialize)]
pub enum Occurrences {
    /// In melodies.
    Notes(Vec<NoteOccurrence>),
    /// In progressions.
    Chords(Vec<ChordOccurrence>),
}

/// Some consecutive notes of a song.
#[derive(Debug, Clone, Serialize)]
pub struct NoteOccurrence {
    /// The song's id.
    pub song: String,
    /// The number of the bar in which they start.
    pub bar: Option<usize>,
    /// Their indices.
    pub notes: Range<usize>,
    /// When they start, in quarter notes.
    pub onset: f64,
    /// Their pitches, with spaces between them.
    pub pitches: String,
}

impl NoteOccurrence {
    pub(super) fn of(song: &str, melody: &Melody, indices: Range<usize>) -> Option<Self> {
        let notes = melody.notes().get(indices.clone())?;
        let onset = notes.first()?.onset;
        Some(Self {
            song: song.to_owned(),
            bar: melody.bar_number(onset),
            notes: indices,
            onset: onset.to_f64(),
            pitches: notes.iter().map(|note| note.pitch.to_string()).collect::<Vec<_>>().join(" "),
        })
    }
}

/// Some consecutive chords of a song.
#[derive(Debug, Clone, Serialize)]
pub struct ChordOccurrence {
    /// The song's id.
    pub song: String,
    /// Their indices.
    pub chords: Range<usize>,
}

impl Archive {
    /// The songs that have every conjunct. Each is a pattern, a label, `scheme=label`, or `column=value`, where the value
    /// may be a range such as `1900..1949`.
    pub fn concept(&self, conjuncts: &[String], background: Background) -> Result<Concept, Error> {
        self.read(|graph| {
            let conjuncts = find_conjuncts(graph, conjuncts)?;
            let study = Study::new(graph);
            let side = |conjunct: &Conjunct| {
                let side = study.side(graph, conjunct, background);
                let is_possible =
                    |side: &Side| matches!(conjunct, Conjunct::Pattern(_)) || side.songs().next().is_some();
                side.filter(is_possible).ok_or_else(|| Refusal::EmptyConjunct(conjunct.to_string()))
            };
            let sides = conjuncts.iter().map(side).collect::<Result<Vec<_>, _>>()?;
            let all_but = |left_out: Option<usize>| {
                let kept = sides.iter().enumerate().filter(|&(index, _)| Some(index) != left_out);
                kept.map(|(_, side)| side.clone()).reduce(|a, b| a.and(&b))
            };
            let member = |song: usize| Member {
                song: study.songs.names()[song].clone(),
                title: graph.string(study.songs.ids()[song], dcterms::TITLE).map(str::to_owned),
            };
            let fisher = Fisher::up_to(study.songs.ids().len());
            let test = |(index, conjunct): (usize, &Conjunct)| {
                let table = all_but(Some(index))?.cross(&sides[index]);
                Some(ConjunctTest { conjunct: conjunct.to_string(), table, p: fisher.p(table) })
            };
            Ok(Concept {
                members: all_but(None).iter().flat_map(Side::songs).map(member).collect(),
                songs: study.songs.ids().len(),
                tests: conjuncts.iter().enumerate().filter_map(test).collect(),
            })
        })
    }

    /// Keeps a [concept](Self::concept) in the graph under a name, where its members stay current, and gives its IRI.
    pub fn name_concept(&self, name: &str, conjuncts: &[String]) -> Result<Changed<String>, Error> {
        self.change("concept", |edit| {
            let conjuncts = find_conjuncts(&edit.graph(), conjuncts)?;
            Ok(edit.name_concept(name, &conjuncts).into_string())
        })
    }

    /// Each occurrence of a pattern, mined or not, in some songs or, if none is named, in all.
    pub fn locate(&self, pattern: &Pattern, names: &[String]) -> Result<Occurrences, Error> {
        self.read(|graph| {
            let songs = graph.songs();
            let named = names.iter().map(|name| graph.find_song(name)).collect::<Result<Vec<_>, _>>()?;
            let is_wanted = |&song: &usize| named.is_empty() || named.contains(&songs.ids()[song]);
            let wanted: Vec<_> = (0..songs.ids().len()).filter(is_wanted).collect();
            let matcher = Matcher::new(vec![pattern.clone()]);
            Ok(match pattern.viewpoints().iter().any(|viewpoint| viewpoint.is_harmonic()) {
                true => Occurrences::Chords(in_chords(graph, &songs, &wanted, &matcher)),
                false => Occurrences::Notes(in_notes(graph, &songs, &wanted, &matcher)),
            })
        })
    }
}

fn find_conjuncts(graph: &Graph<'_>, texts: &[String]) -> Result<Vec<Conjunct>, Error> {
    texts.iter().map(|text| graph.find_conjunct(text)).collect()
}

fn in_chords(graph: &Graph<'_>, songs: &Songs, wanted: &[usize], matcher: &Matcher) -> Vec<ChordOccurrence> {
    let progressions = graph.progressions(songs);
    let in_song = |&song: &usize| {
        let found = matcher.occurrences(&progressions[song]).into_iter();
        found.map(move |found| ChordOccurrence { song: songs.names()[song].clone(), chords: found.notes })
    };
    wanted.iter().flat_map(in_song).collect()
}

fn in_notes(graph: &Graph<'_>, songs: &Songs, wanted: &[usize], matcher: &Matcher) -> Vec<NoteOccurrence> {
    let melodies = graph.melodies(songs);
    let in_song = |&song: &usize| {
        let melody = melodies[song].as_ref()?;
        let found = matcher.occurrences(melody).into_iter();
        Some(found.filter_map(move |found| NoteOccurrence::of(&songs.names()[song], melody, found.notes)))
    };
    wanted.par_iter().filter_map(in_song).flatten_iter().collect()
}

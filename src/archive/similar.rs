//! The songs that are nearest to a song, by their melodies or their recordings.

use std::cell::OnceCell;
use std::path::Path;

use serde::Serialize;

use super::{Archive, Condition, Error, Refusal};
use crate::graph::lookup::Lookup;
use crate::graph::recording::Neighbourhood;
use crate::graph::vocab::dcterms;
use crate::graph::{Graph, Songs};
use crate::music::Melody;
use crate::read;
use crate::similar::{Alignment, Sketch};
use crate::store::{Id, IdSet};

/// Which songs to compare, and how.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Ids of songs, or files with melodies. With none, every song is taken in turn.
    pub songs: Vec<String>,
    /// How many songs to find for each.
    pub top: usize,
    /// Among which.
    pub within: Vec<Condition>,
    /// By default, the recording of a song with a pitch contour, and otherwise the melody.
    pub basis: Option<Basis>,
    /// Whether to give the aligned notes, a pair at a time.
    pub lists_notes: bool,
    /// Whether to align every song, however large the archive.
    pub is_exhaustive: bool,
}

impl Default for Comparison {
    fn default() -> Self {
        Self {
            songs: Vec::new(),
            top: 10,
            within: Vec::new(),
            basis: None,
            lists_notes: false,
            is_exhaustive: false,
        }
    }
}

/// What is compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The notes, by alignment.
    Melody,
    /// The use of pitch in a recording, which tells the mode.
    Recording,
}

/// The songs that are nearest to one.
#[derive(Debug, Clone, Serialize)]
pub struct Nearest {
    /// Its id, or its file.
    pub song: String,
    /// The nearest first; `None` if it has nothing of the kind to compare.
    pub neighbours: Option<Vec<Neighbour>>,
}

/// A song that is near another.
#[derive(Debug, Clone, Serialize)]
pub struct Neighbour {
    /// Its id.
    pub song: String,
    /// Its title.
    pub title: Option<String>,
    /// One for the same melody, and about zero for an unrelated one.
    pub score: f32,
    /// The indices of the notes that are paired, the other song's first. For a whole archive they are not traced,
    /// since that would take far longer than finding the songs.
    pub pairs: Option<Vec<(usize, usize)>>,
    /// Those pairs and the notes between them, if they were asked for.
    pub notes: Vec<[Option<AlignedNote>; 2]>,
}

/// A note in an alignment.
#[derive(Debug, Clone, Serialize)]
pub struct AlignedNote {
    /// Its index in its melody.
    pub index: usize,
    /// Its pitch, such as `F#4`.
    pub pitch: String,
    /// Its length in quarter notes.
    pub length: f64,
}

/// A song, or a melody from a file, whose nearest songs are wanted.
struct Subject {
    name: String,
    melody: Option<Melody>,
    song: Option<Id>,
}

struct Search<'a, 'g> {
    graph: &'a Graph<'g>,
    request: &'a Comparison,
    allowed: Option<IdSet>,
    lookup: Lookup<'g>,
    recordings: OnceCell<(Neighbourhood, Songs)>,
}

impl Archive {
    /// Finds the songs whose melodies align best with each of some, in any key, or whose recordings are most alike.
    pub fn similar(&self, request: &Comparison) -> Result<Vec<Nearest>, Error> {
        if request.lists_notes && request.basis == Some(Basis::Recording) {
            return Err(Refusal::AligningRecordings.into());
        }
        self.read(|graph| {
            let search = Search {
                graph,
                request,
                allowed: graph.songs_in_all(&Condition::classes(graph, &request.within)?),
                lookup: graph.lookup().exhaustive(request.is_exhaustive),
                recordings: OnceCell::new(),
            };
            if request.songs.is_empty() {
                return Ok(graph
                    .songs()
                    .ids()
                    .iter()
                    .map(|&song| search.nearest(Subject::stored(graph, song)))
                    .collect());
            }
            let named = request
                .songs
                .iter()
                .map(|name| Subject::named(graph, name))
                .collect::<Result<Vec<_>, _>>()?;
            Ok(named.into_iter().flatten().map(|subject| search.nearest(subject)).collect())
        })
    }
}

impl Subject {
    fn stored(graph: &Graph<'_>, song: Id) -> Self {
        Self { name: graph.song_name(song), melody: graph.melody(song), song: Some(song) }
    }

    /// The song of a name, or else each tune in the file of that name.
    fn named(graph: &Graph<'_>, name: &str) -> Result<Vec<Self>, Error> {
        let of_tune = |tune: read::Tune| Self {
            name: tune.number.map_or(name.to_owned(), |number| format!("{name}#{number}")),
            melody: Some(tune.melody),
            song: None,
        };
        match graph.find_song(name) {
            Err(_) if Path::new(name).is_file() => {
                let tunes = read::tunes(name.as_ref(), &read::Options::default())?;
                tunes.into_iter().map(|tune| Ok(of_tune(tune?))).collect()
            }
            song => Ok(vec![Self::stored(graph, song?)]),
        }
    }
}

impl Search<'_, '_> {
    fn nearest(&self, subject: Subject) -> Nearest {
        let request = self.request;
        let listens = request.basis.map_or(!request.lists_notes, |basis| basis == Basis::Recording);
        let by_recording = subject.song.filter(|_| listens).and_then(|song| self.alike_in_mode(song));
        let melody =
            subject.melody.filter(|_| by_recording.is_none() && request.basis != Some(Basis::Recording));
        let by_melody = melody.as_ref().map(|melody| match subject.song {
            Some(song) => self.lookup.similar(song, request.top, self.allowed.as_ref()),
            None => self.lookup.similar_to_melody(melody, request.top, self.allowed.as_ref()),
        });
        let traced = melody.as_ref().filter(|_| request.lists_notes || !request.songs.is_empty());
        let describe = |found: Vec<_>| {
            found.into_iter().map(|(song, score)| self.neighbour(song, score, traced)).collect()
        };
        Nearest { song: subject.name, neighbours: by_recording.or(by_melody).map(describe) }
    }

    fn alike_in_mode(&self, song: Id) -> Option<Vec<(Id, f32)>> {
        self.graph.segment(song)?;
        let (space, songs) = self.recordings.get_or_init(|| {
            let songs = self.graph.songs();
            (self.graph.similar_recordings(&songs), songs)
        });
        let count = if self.allowed.is_some() { songs.ids().len() } else { self.request.top };
        let nearest = space.nearest(songs.index(song)?, count)?.into_iter();
        let nearest = nearest.map(|(other, score)| (songs.ids()[other], score));
        let is_allowed =
            |&(other, _): &(Id, f32)| self.allowed.as_ref().is_none_or(|set| set.contains(other));
        Some(nearest.filter(is_allowed).take(self.request.top).collect())
    }

    fn neighbour(&self, song: Id, score: f32, traced: Option<&Melody>) -> Neighbour {
        let title = self.graph.string(song, dcterms::TITLE).map(str::to_owned);
        let mut neighbour =
            Neighbour { song: self.graph.song_name(song), title, score, pairs: None, notes: Vec::new() };
        let Some((first, second)) = traced.and_then(|first| Some((first, self.graph.melody(song)?))) else {
            return neighbour;
        };
        let alignment = Alignment::of(&Sketch::of(first).line(), &Sketch::of(&second).line());
        if self.request.lists_notes {
            let note = |melody: &Melody, index: usize| {
                let note = melody.notes()[index];
                AlignedNote { index, pitch: note.pitch.to_string(), length: note.duration.to_f64() }
            };
            let column = |(a, b): (Option<usize>, Option<usize>)| {
                [a.map(|a| note(first, a)), b.map(|b| note(&second, b))]
            };
            neighbour.notes = alignment.columns().into_iter().map(column).collect();
        }
        neighbour.pairs = Some(alignment.pairs);
        neighbour
    }
}

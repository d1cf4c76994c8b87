//! `folkgraph similar`.

use std::cell::LazyCell;
use std::path::Path;

use super::Within;
use crate::archive::recording::Neighbourhood;
use crate::archive::vocab::dcterms;
use crate::archive::{Graph, Songs};
use crate::cli::output::{Table, row};
use crate::cli::{Context, Outcome};
use crate::music::Melody;
use crate::read;
use crate::similar::{Alignment, Sketch};
use crate::store::{Id, IdSet};

/// List the songs whose melodies align best with a song's, in any key
///
/// The score is one for the same melody, and about zero for an unrelated one. Variants mostly score above 0.4.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph similar P0001 --top 5
  folkgraph similar P0001 --top 1 --notes
  folkgraph similar new-song.musicxml --place 'Vinnytsia Oblast'
  folkgraph similar --top 3 > neighbours.csv")]
pub(in crate::cli) struct Similar {
    /// Ids of songs, or files with melodies [default: every song]
    #[arg(value_name = "SONG")]
    songs: Vec<String>,
    /// How many songs to list for each
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Show the aligned notes, a pair to a row
    #[arg(long, visible_alias = "align")]
    notes: bool,
    /// Align every song, however large the archive
    #[arg(long)]
    exhaustive: bool,
    /// What to compare [default: the recording for a song with a pitch contour, otherwise the melody]
    #[arg(long, value_name = "KIND")]
    evidence: Option<Basis>,
    #[command(flatten)]
    within: Within,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Basis {
    /// The notes, by alignment
    Melody,
    /// The use of pitch in a recording, which tells the mode
    #[value(alias = "contour")]
    Recording,
}

/// A song, or a melody from a file, whose nearest songs are wanted.
struct Subject {
    name: String,
    melody: Option<Melody>,
    song: Option<Id>,
}

impl Similar {
    pub(super) fn run(self, context: &Context) -> Outcome {
        context.read(|graph| {
            let (within, lookup) = (self.within.songs(graph)?, graph.lookup().exhaustive(self.exhaustive));
            let named = self.songs.iter().map(|name| subjects(graph, name)).collect::<Outcome<Vec<_>>>()?;
            let every = if named.is_empty() { graph.songs().ids().to_vec() } else { Vec::new() };
            let mut table = context.table(match self.notes {
                true => &[
                    "song",
                    "other",
                    "score",
                    "note",
                    "pitch",
                    "length",
                    "other_note",
                    "other_pitch",
                    "other_length",
                ],
                false => &["song", "other", "score", "title", "aligned"],
            })?;
            let recordings = LazyCell::new(|| {
                let songs = graph.songs();
                (graph.similar_recordings(&songs), songs)
            });
            let listens = self.evidence.map_or(!self.notes, |basis| basis == Basis::Recording);
            for mut subject in
                named.into_iter().flatten().chain(every.into_iter().map(|song| stored(graph, song)))
            {
                let recorded = subject.song.filter(|&song| listens && graph.segment(song).is_some());
                let by_recording =
                    recorded.and_then(|song| self.alike_in_mode(&recordings, song, within.as_ref()));
                subject.melody.take_if(|_| by_recording.is_some() || self.evidence == Some(Basis::Recording));
                let by_melody = subject.melody.as_ref().map(|melody| match subject.song {
                    Some(song) => lookup.similar(song, self.top, within.as_ref()),
                    None => lookup.similar_to_melody(melody, self.top, within.as_ref()),
                });
                let nearest = by_recording.or(by_melody);
                if nearest.is_none() && !self.songs.is_empty() {
                    context.problem(format!(
                        "`{}` has no melody or recording of the kind to compare",
                        subject.name
                    ));
                }
                for (other, score) in nearest.into_iter().flatten() {
                    self.show(&mut table, graph, &subject, other, score)?;
                }
            }
            Ok(table.finish()?)
        })
    }

    fn alike_in_mode(
        &self,
        (space, songs): &(Neighbourhood, Songs),
        song: Id,
        within: Option<&IdSet>,
    ) -> Option<Vec<(Id, f32)>> {
        let nearest = space.nearest(songs.index(song)?, within.map_or(self.top, |_| songs.ids().len()))?;
        let nearest = nearest.into_iter().map(|(other, score)| (songs.ids()[other], score));
        Some(
            nearest
                .filter(|&(other, _)| within.is_none_or(|set| set.contains(other)))
                .take(self.top)
                .collect(),
        )
    }

    fn show(
        &self,
        table: &mut Table,
        graph: &Graph<'_>,
        subject: &Subject,
        other: Id,
        score: f32,
    ) -> Outcome {
        let start = row![&subject.name, graph.song_name(other), score];
        // For a whole archive, tracing the paths would take far longer than finding the songs.
        let traced = subject.melody.as_ref().filter(|_| self.notes || !self.songs.is_empty());
        let melodies = traced.and_then(|own| Some((own, graph.melody(other)?)));
        let alignment =
            melodies.as_ref().map(|(a, b)| Alignment::of(&Sketch::of(a).line(), &Sketch::of(b).line()));
        if !self.notes {
            let aligned = alignment.map(|alignment| stretches(&alignment.pairs));
            return Ok(table.push([start, row![graph.string(other, dcterms::TITLE), aligned]].concat())?);
        }
        let Some(((own, others), alignment)) = melodies.zip(alignment) else {
            return Err("--notes shows aligned melodies, so it cannot go with --evidence recording".into());
        };
        let note = |melody: &Melody, at: Option<usize>| {
            let note = at.map(|at| melody.notes()[at]);
            row![
                at.map(|at| at + 1),
                note.map(|it| it.pitch.to_string()),
                note.map(|it| it.duration.to_f64())
            ]
        };
        for (a, b) in alignment.columns() {
            table.push([start.clone(), note(own, a), note(&others, b)].concat())?;
        }
        Ok(())
    }
}

fn stored(graph: &Graph<'_>, song: Id) -> Subject {
    Subject { name: graph.song_name(song), melody: graph.melody(song), song: Some(song) }
}

fn subjects(graph: &Graph<'_>, name: &str) -> Outcome<Vec<Subject>> {
    match graph.find_song(name) {
        Err(_) if Path::new(name).is_file() => {
            let subject = |tune: read::Tune| {
                let name = tune.number.map_or(name.to_owned(), |number| format!("{name}#{number}"));
                Subject { name, melody: Some(tune.melody), song: None }
            };
            read::tunes(name.as_ref(), &read::Options::default())?
                .into_iter()
                .map(|tune| Ok(subject(tune?)))
                .collect()
        }
        song => Ok(vec![stored(graph, song?)]),
    }
}

/// The runs of paired notes, counted from one: `1-8=1-8 9-20=11-22`.
fn stretches(pairs: &[(usize, usize)]) -> String {
    let stretch = |run: &[(usize, usize)]| {
        let (own, other) = run[0];
        format!("{}-{}={}-{}", own + 1, own + run.len(), other + 1, other + run.len())
    };
    pairs.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b).map(stretch).collect::<Vec<_>>().join(" ")
}

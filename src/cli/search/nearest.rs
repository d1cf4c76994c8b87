//! `folkgraph similar`.

use std::path::Path;

use super::Within;
use crate::archive::Graph;
use crate::archive::vocab::dcterms;
use crate::cli::output::{Table, row};
use crate::cli::{Context, Outcome};
use crate::music::Melody;
use crate::read;
use crate::similar::{Alignment, Sketch};
use crate::store::Id;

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
    #[command(flatten)]
    within: Within,
}

/// A melody whose nearest songs are wanted. One from a file has no song.
struct Subject {
    name: String,
    melody: Melody,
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
            for subject in
                named.into_iter().flatten().chain(every.into_iter().filter_map(|song| stored(graph, song)))
            {
                let nearest = match subject.song {
                    Some(song) => lookup.similar(song, self.top, within.as_ref()),
                    None => lookup.similar_to_melody(&subject.melody, self.top, within.as_ref()),
                };
                nearest
                    .into_iter()
                    .try_for_each(|(other, score)| self.show(&mut table, graph, &subject, other, score))?;
            }
            Ok(table.finish()?)
        })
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
        let melody = Some(other)
            .filter(|_| self.notes || !self.songs.is_empty())
            .and_then(|other| graph.melody(other));
        let alignment = melody
            .as_ref()
            .map(|it| Alignment::of(&Sketch::of(&subject.melody).line(), &Sketch::of(it).line()));
        let (Some(melody), Some(alignment), true) = (&melody, &alignment, self.notes) else {
            let aligned = alignment.map(|alignment| stretches(&alignment.pairs));
            return Ok(table.push([start, row![graph.string(other, dcterms::TITLE), aligned]].concat())?);
        };
        let note = |melody: &Melody, at: Option<usize>| {
            let note = at.map(|at| melody.notes()[at]);
            row![
                at.map(|at| at + 1),
                note.map(|it| it.pitch.to_string()),
                note.map(|it| it.duration.to_f64())
            ]
        };
        for (own, others) in alignment.columns() {
            table.push([start.clone(), note(&subject.melody, own), note(melody, others)].concat())?;
        }
        Ok(())
    }
}

fn stored(graph: &Graph<'_>, song: Id) -> Option<Subject> {
    Some(Subject { name: graph.song_name(song), melody: graph.melody(song)?, song: Some(song) })
}

fn subjects(graph: &Graph<'_>, name: &str) -> Outcome<Vec<Subject>> {
    match graph.find_song(name) {
        Err(_) if Path::new(name).is_file() => {
            let subject = |tune: read::Tune| {
                let name = tune.number.map_or(name.to_owned(), |number| format!("{name}#{number}"));
                Subject { name, melody: tune.melody, song: None }
            };
            read::tunes(name.as_ref(), &read::Options::default())?
                .into_iter()
                .map(|tune| Ok(subject(tune?)))
                .collect()
        }
        song => Ok(vec![stored(graph, song?).ok_or_else(|| format!("the song `{name}` has no melody"))?]),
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

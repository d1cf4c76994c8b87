//! `folkgraph concept` and `folkgraph locate`: patterns and concepts of the user's own.

use rayon::prelude::*;

use super::context::count;
use super::output::row;
use super::{Context, Outcome};
use crate::archive::findings::{Conjunct, Study};
use crate::archive::vocab::dcterms;
use crate::labels::Background;
use crate::mine::Side;
use crate::music::{Matcher, Pattern};
use crate::stats::Fisher;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the songs that have each of some labels and patterns, and name that class in the graph
    #[command(after_help = "Examples:
  folkgraph concept danza Araba '[-4,+2,+2]'
  folkgraph concept genre=danza place=Araba --statistics
  folkgraph concept danza Araba '[-4,+2,+2]' --name 'Araban dances with the wedding figure'")]
    Concept(Concept),
    /// Find each occurrence of a pattern, mined or not: song, bar and notes
    #[command(after_help = "Examples:
  folkgraph locate '[-4,+2,+2]'
  folkgraph locate 'duration[3/2,1/2]' P0001 P0002")]
    Locate(Locate),
}

#[derive(clap::Args)]
pub(super) struct Concept {
    /// Labels, as NAME or SCHEME=NAME, and patterns
    #[arg(required = true, num_args = 2.., value_name = "CONJUNCT")]
    conjuncts: Vec<String>,
    /// Keep the concept in the graph under this name; its members then stay current
    #[arg(long)]
    name: Option<String>,
    /// In place of the members, test each conjunct against the others
    #[arg(long)]
    statistics: bool,
    /// Which songs the statistics compare with
    #[arg(long, value_enum, default_value_t)]
    background: Background,
}

#[derive(clap::Args)]
pub(super) struct Locate {
    /// The pattern
    pattern: Pattern,
    /// The songs to look in [default: all]
    #[arg(value_name = "SONG")]
    songs: Vec<String>,
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Concept(command) => command.run(context),
            Self::Locate(command) => command.run(context),
        }
    }
}

impl Concept {
    fn run(self, context: &Context) -> Outcome {
        if let Some(name) = &self.name {
            let iri = context.edit(&context.open()?, |edit| {
                let conjuncts = self
                    .conjuncts
                    .iter()
                    .map(|text| edit.graph().find_conjunct(text))
                    .collect::<Result<Vec<_>, _>>()?;
                Ok(edit.name_concept(name, &conjuncts))
            })?;
            context.note(format!("The concept is {iri}."));
        }
        context.read(|graph| {
            let study = Study::new(graph);
            let conjuncts =
                self.conjuncts.iter().map(|text| graph.find_conjunct(text)).collect::<Result<Vec<_>, _>>()?;
            let side = |conjunct: &Conjunct| {
                study.side(conjunct, self.background).ok_or_else(|| format!("no song has {conjunct}"))
            };
            let sides = conjuncts.iter().map(side).collect::<Result<Vec<_>, _>>()?;
            let all_but = |left_out| {
                sides
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| *index != left_out)
                    .map(|(_, side)| side.clone())
                    .reduce(|a, b| a.and(&b))
            };
            let members: Vec<_> = all_but(usize::MAX).iter().flat_map(Side::songs).collect();
            context.note(format!(
                "{} of {}.",
                count(members.len(), "member"),
                count(study.songs.ids().len(), "song")
            ));
            if !self.statistics {
                let title = |song: usize| graph.string(study.songs.ids()[song], dcterms::TITLE);
                return context
                    .table(&["song", "title"])?
                    .rows(members.into_iter().map(|song| row![&study.songs.names()[song], title(song)]));
            }
            context.note(
                "The p-values are not corrected: they hold only for a concept chosen before seeing the data.",
            );
            let fisher = Fisher::up_to(study.songs.ids().len());
            let test = |(index, conjunct): (usize, &Conjunct)| {
                let table = all_but(index)?.cross(&sides[index]);
                let confidence = f64::from(table.both) / f64::from(table.a);
                Some(row![
                    conjunct.to_string(),
                    table.both,
                    table.a,
                    table.b,
                    table.total,
                    table.expected(),
                    confidence,
                    fisher.p(table)
                ])
            };
            let columns = [
                "conjunct",
                "members",
                "with_the_others",
                "conjunct_songs",
                "total",
                "expected",
                "confidence",
                "p",
            ];
            context.table(&columns)?.rows(conjuncts.iter().enumerate().filter_map(test))
        })
    }
}

impl Locate {
    fn run(self, context: &Context) -> Outcome {
        context.read(|graph| {
            let songs = graph.songs();
            let chosen =
                self.songs.iter().map(|name| graph.find_song(name)).collect::<Result<Vec<_>, _>>()?;
            let matcher = Matcher::new(vec![self.pattern.clone()]);
            if self.pattern.viewpoints().iter().any(|viewpoint| viewpoint.is_harmonic()) {
                let all = graph.progressions(&songs).into_iter().zip(songs.ids()).zip(songs.names());
                let wanted = all.filter(|((_, song), _)| chosen.is_empty() || chosen.contains(song));
                let rows = wanted.flat_map(|((chords, _), name)| {
                    matcher
                        .occurrences(&chords)
                        .into_iter()
                        .map(move |at| row![name, at.notes.start + 1, at.notes.end])
                });
                return context.table(&["song", "first_chord", "last_chord"])?.rows(rows);
            }
            let melodies = graph.melodies(&songs);
            let in_song = |index: usize| {
                let melody = melodies[index]
                    .as_ref()
                    .filter(|_| chosen.is_empty() || chosen.contains(&songs.ids()[index]))?;
                let name = &songs.names()[index];
                Some(matcher.occurrences(melody).into_iter().map(move |found| {
                    let notes = &melody.notes()[found.notes.clone()];
                    let (bar, pitches) =
                        (melody.bar_number(notes[0].onset), notes.iter().map(|note| note.pitch.to_string()));
                    row![
                        name,
                        bar,
                        found.notes.start + 1,
                        found.notes.end,
                        notes[0].onset.to_f64(),
                        pitches.collect::<Vec<_>>().join(" ")
                    ]
                }))
            };
            let rows: Vec<_> =
                (0..melodies.len()).into_par_iter().filter_map(in_song).flatten_iter().collect();
            context.table(&["song", "bar", "first_note", "last_note", "onset", "notes"])?.rows(rows)
        })
    }
}

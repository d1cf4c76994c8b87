//! `folkgraph concept` and `folkgraph locate`: patterns and concepts of the user's own.

use folkgraph::archive::{ChordOccurrence, ConjunctTest, NoteOccurrence, Occurrences};
use folkgraph::labels::Background;
use folkgraph::music::Pattern;

use super::context::count;
use super::output::row;
use super::{Context, Outcome, choices};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the songs that have each of some labels and patterns, and name that class in the graph
    #[command(after_help = "Examples:
  folkgraph concept danza Araba '[-4,+2,+2]'
  folkgraph concept genre=danza place=Araba --statistics
  folkgraph concept danza year=1900..1949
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
    /// Labels, as NAME or SCHEME=NAME; values, as COLUMN=TEXT or COLUMN=FROM..TO; and patterns
    #[arg(required = true, num_args = 2.., value_name = "CONJUNCT")]
    conjuncts: Vec<String>,
    /// Keep the concept in the graph under this name; its members then stay current
    #[arg(long)]
    name: Option<String>,
    /// In place of the members, test each conjunct against the others
    #[arg(long)]
    statistics: bool,
    /// Which songs the statistics compare with
    #[arg(long, default_value = "known", value_parser = choices::background())]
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
            let iri = context.reported(context.archive.name_concept(name, &self.conjuncts)?);
            context.note(format!("The concept is <{iri}>."));
        }
        let concept = context.shown()?.concept(&self.conjuncts, self.background)?;
        context.note(format!(
            "{} of {}.",
            count(concept.members.len(), "member"),
            count(concept.songs, "song")
        ));
        if !self.statistics {
            return context
                .table(&["song", "title"])?
                .rows(concept.members.into_iter().map(|it| row![it.song, it.title]));
        }
        context.note(
            "The p-values are not corrected: they hold only for a concept chosen before seeing the data.",
        );
        let cells = |ConjunctTest { conjunct, table, p }| {
            let confidence = f64::from(table.both) / f64::from(table.a);
            row![conjunct, table.both, table.a, table.b, table.total, table.expected(), confidence, p]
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
        context.table(&columns)?.rows(concept.tests.into_iter().map(cells))
    }
}

impl Locate {
    fn run(self, context: &Context) -> Outcome {
        match context.shown()?.locate(&self.pattern, &self.songs)? {
            Occurrences::Chords(found) => {
                let cells = |it: ChordOccurrence| row![it.song, it.chords.start + 1, it.chords.end];
                context.table(&["song", "first_chord", "last_chord"])?.rows(found.into_iter().map(cells))
            }
            Occurrences::Notes(found) => {
                let cells = |it: NoteOccurrence| {
                    row![it.song, it.bar, it.notes.start + 1, it.notes.end, it.onset, it.pitches]
                };
                let columns = ["song", "bar", "first_note", "last_note", "onset", "notes"];
                context.table(&columns)?.rows(found.into_iter().map(cells))
            }
        }
    }
}

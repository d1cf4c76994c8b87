//! `folkgraph set`, `labels`, `update` and `remove`: a curator's changes.

use std::path::PathBuf;

use folkgraph::archive::{Archive, Changed, Dataset, Error, FieldChange, LabelChange, NewLabel, Removal};

use super::context::{Signing, count, some_of};
use super::output::row;
use super::query::read_sparql;
use super::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Set a label or field of a song; the catalogue's value stays on record, and no import undoes it
    #[command(after_help = "Examples:
  folkgraph set P0001 genre Lullaby --reason 'The singer calls it one'
  folkgraph set P0001 access restricted
  folkgraph set P0001 genre --undo
  folkgraph query decisions")]
    Set {
        /// The song's id
        song: String,
        /// A field, such as genre, place or title, or a column of the catalogue
        field: String,
        /// The new values; a label that is not known is made
        #[arg(value_name = "VALUE", required_unless_present_any = ["clear", "undo"])]
        values: Vec<String>,
        /// Leave the field empty
        #[arg(long, conflicts_with = "values")]
        clear: bool,
        /// Take back the latest decision on the field
        #[arg(long, conflicts_with_all = ["values", "clear"])]
        undo: bool,
        #[command(flatten)]
        signing: Signing,
    },
    /// List, rename, move or merge genres, places and other labels
    #[command(after_help = "Examples:
  folkgraph labels list place
  folkgraph labels rename place Vitoria Gasteiz
  folkgraph labels move genre Romance Non-ritual
  folkgraph labels merge genre dansa danza --reason 'A slip of typing'")]
    Labels {
        #[command(subcommand)]
        action: Labels,
        #[command(flatten)]
        signing: Signing,
    },
    /// Change the graph with SPARQL Update; the inferences follow
    #[command(after_help = "Examples:
  folkgraph update corrections.ru
  folkgraph update -e 'INSERT { ?song dcterms:rights \"CC0\" } WHERE { ?song a fg:Song }'")]
    Update {
        /// A file with the update, or - for standard input
        #[arg(required_unless_present = "expression")]
        file: Option<PathBuf>,
        /// The text of the update
        #[arg(short = 'e', long, value_name = "TEXT", conflicts_with = "file")]
        expression: Option<String>,
        #[command(flatten)]
        signing: Signing,
    },
    /// Erase songs, a collection or an analysis for good; the inferences follow
    ///
    /// `undo` cannot bring them back, and no later backup holds them. A restricted song that is imported again is
    /// restricted again.
    #[command(after_help = "Examples:
  folkgraph remove P0001 P0002
  folkgraph remove --collection podillia")]
    Remove {
        /// The ids of songs
        #[arg(value_name = "SONG", required_unless_present_any = ["collection", "analysis"])]
        songs: Vec<String>,
        /// A whole collection, or the triples of an RDF file by its name; with songs, the collection they are in
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
        /// The results of an analysis, such as patterns-genre-interval
        #[arg(long, value_name = "NAME")]
        analysis: Option<String>,
    },
}

#[derive(clap::Subcommand)]
pub(super) enum Labels {
    /// List the labels of a scheme with their numbers of songs
    #[command(after_help = "Examples:
  folkgraph labels list place")]
    List {
        /// The scheme; `folkgraph query schemes` lists them
        scheme: String,
    },
    #[command(flatten)]
    Change(Change),
    /// Turn one of the archive's own schemes back into a plain column
    #[command(after_help = "Examples:
  folkgraph labels drop occasion")]
    Drop {
        /// The scheme
        scheme: String,
    },
}

#[derive(clap::Subcommand)]
pub(super) enum Change {
    /// Give a label another name; catalogues may go on using the old one
    #[command(after_help = "Examples:
  folkgraph labels rename place Vitoria Gasteiz
  folkgraph labels rename genre Lullaby Lo-kanta --language eu")]
    Rename {
        #[command(flatten)]
        target: Target,
        /// The new name
        name: String,
        /// The language of the name, such as eu
        #[arg(long, value_name = "TAG")]
        language: Option<String>,
    },
    /// Put a label under another
    #[command(after_help = "Examples:
  folkgraph labels move genre Romance Non-ritual
  folkgraph labels move genre Romance")]
    Move {
        #[command(flatten)]
        target: Target,
        /// The new parent, which is made if it is not known [default: none, at the top]
        parent: Option<String>,
    },
    /// Merge a label into another, now and at later imports
    #[command(after_help = "Examples:
  folkgraph labels merge genre dansa danza --reason 'A slip of typing'")]
    Merge {
        #[command(flatten)]
        target: Target,
        /// The label that stays
        into: String,
    },
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// The scheme
    scheme: String,
    /// The label: its path, or as much of the end as sets it apart
    label: String,
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let done = match self {
            Self::Labels { action: Labels::List { scheme }, .. } => return list(context, &scheme),
            Self::Labels { action: Labels::Change(change), signing } => {
                let LabelChange { before, after } = context.reported(change.apply(&signing.sign(context))?);
                format!("{before} is now {after}.")
            }
            Self::Labels { action: Labels::Drop { scheme }, signing } => {
                let scheme = context.reported(signing.sign(context).drop_scheme(&scheme)?);
                format!("The {scheme} is a plain column again. `folkgraph undo` brings the scheme back.")
            }
            Self::Set { song, field, values, undo, signing, .. } => {
                let archive = signing.sign(context);
                let change =
                    if undo { archive.undo_set(&song, &field) } else { archive.set(&song, &field, &values) };
                let FieldChange { values, doubtful } = context.reported(change?);
                for NewLabel { scheme, name, like } in doubtful {
                    context.warn(format!(
                        "`{name}` is a new {scheme}, much like {}; --undo takes it back",
                        some_of(&like, 3)
                    ));
                }
                let values = if values.is_empty() { "empty".into() } else { values.join(" | ") };
                format!("The {field} of {song} is now {values}.")
            }
            Self::Update { file, expression, signing } => {
                let text = file.map_or(Ok(expression.unwrap_or_default()), |file| read_sparql(&file))?;
                let updated = context.reported(signing.sign(context).update(&text, &Dataset::default())?);
                format!("{} added, {} removed.", count(updated.added, "statement"), updated.removed)
            }
            Self::Remove { songs, collection, analysis } => {
                let is_only_analysis = songs.is_empty() && collection.is_none();
                let removed =
                    context.reported(context.archive.remove(&Removal { songs, collection, analysis })?);
                if is_only_analysis {
                    "Removed the analysis.".into()
                } else {
                    format!("Removed {}.", count(removed, "song"))
                }
            }
        };
        context.note(done);
        Ok(())
    }
}

fn list(context: &Context, scheme: &str) -> Outcome {
    let labels = context.shown()?.labels(scheme)?;
    context
        .table(&["label", "songs", ".iri"])?
        .rows(labels.into_iter().map(|it| row![it.path, it.songs, it.iri]))
}

impl Change {
    fn apply(&self, archive: &Archive) -> Result<Changed<LabelChange>, Error> {
        match self {
            Self::Rename { target, name, language } => {
                archive.rename_label(&target.scheme, &target.label, name, language.as_deref())
            }
            Self::Move { target, parent } => {
                archive.move_label(&target.scheme, &target.label, parent.as_deref())
            }
            Self::Merge { target, into } => archive.merge_labels(&target.scheme, &target.label, into),
        }
    }
}

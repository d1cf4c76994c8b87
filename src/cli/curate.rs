//! `folkgraph set`, `labels`, `update` and `remove`: a curator's changes.

use std::path::PathBuf;

use super::context::{Signing, count, some_of};
use super::output::row;
use super::query::read_sparql;
use super::{Context, Outcome};
use crate::archive::curation::Signature;
use crate::archive::{Edit, Error, Graph};
use crate::labels::Kind;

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
        /// The scheme
        scheme: Kind,
    },
    #[command(flatten)]
    Change(Change),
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
    scheme: Kind,
    /// The label: its path, or as much of the end as sets it apart
    label: String,
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let done = match self {
            Self::Labels { action: Labels::List { scheme }, .. } => return list(context, scheme),
            Self::Labels { action: Labels::Change(change), signing } => {
                context.edit(&context.open()?, |edit| change.apply(edit, &signing.signature()))?
            }
            Self::Set { song, field, values, undo, signing, .. } => {
                context.edit(&context.open()?, |edit| {
                    let id = edit.graph().find_song(&song)?;
                    warn_of_new_labels(context, &edit.graph(), &field, &values);
                    if undo {
                        edit.undo_field(id, &field)?
                    } else {
                        edit.set_field(id, &field, &values, &signing.signature())?
                    }
                    Ok(format!("The {field} of {song} is now {}.", edit.graph().show_field(id, &field)?))
                })?
            }
            Self::Update { file, expression, signing } => {
                let text = file.map_or(Ok(expression.unwrap_or_default()), |file| read_sparql(&file))?;
                let (added, removed) = context.edit(&context.create()?, |edit| {
                    let update = edit.graph().parse_update(&text)?;
                    Ok(edit.update(update, &signing.signature())?)
                })?;
                format!("{} added, {removed} removed.", count(added, "statement"))
            }
            Self::Remove { songs, collection, analysis } => context.edit(&context.open()?, |edit| {
                remove(edit, &songs, collection.as_deref(), analysis.as_deref())
            })?,
        };
        context.note(done);
        Ok(())
    }
}

/// A label that is not known is made, which is seldom meant where it is all but another's name.
fn warn_of_new_labels(context: &Context, graph: &Graph<'_>, field: &str, values: &[String]) {
    let Some(kind) = Kind::named(field) else { return };
    for label in values.iter().flat_map(|value| value.split('|')) {
        if let Err(Error::NotFound { nearest, .. }) = graph.find_class(kind, label.trim())
            && !nearest.is_empty()
        {
            context.warn(format!(
                "`{label}` is a new {kind}, much like {}; --undo takes it back",
                some_of(&nearest, 3)
            ));
        }
    }
}

fn list(context: &Context, kind: Kind) -> Outcome {
    context.read(|graph| {
        let describe = |(path, class)| row![path, graph.members(kind, class).count(), graph.text(class)];
        context.table(&["label", "songs", ".iri"])?.rows(graph.classes(kind).into_iter().map(describe))
    })
}

impl Change {
    fn apply(&self, edit: &mut Edit<'_>, by: &Signature) -> Outcome<String> {
        let (Self::Rename { target, .. } | Self::Move { target, .. } | Self::Merge { target, .. }) = self;
        if target.scheme == Kind::Collection {
            return Err(
                "a collection's name is part of its songs' IRIs; import it under another with --collection"
                    .into(),
            );
        }
        let (kind, class) = (target.scheme, edit.graph().find_class(target.scheme, &target.label)?);
        match self {
            Self::Rename { name, language, .. } => {
                edit.rename_class(kind, class, name, language.as_deref(), by)?
            }
            Self::Move { parent, .. } => {
                let parent = parent.as_ref().map(|parent| edit.class_named(kind, parent)).transpose()?;
                edit.move_class(kind, class, parent, by)?;
            }
            Self::Merge { into, .. } => {
                let into = edit.graph().find_class(kind, into)?;
                edit.merge_classes(kind, class, into, by)?;
            }
        }
        let graph = edit.graph();
        Ok(format!("{} is now {}.", graph.name(class), graph.compose_path(graph.successor(class))))
    }
}

fn remove(
    edit: &mut Edit<'_>,
    songs: &[String],
    collection: Option<&str>,
    analysis: Option<&str>,
) -> Outcome<String> {
    analysis.into_iter().try_for_each(|name| edit.remove_analysis(name))?;
    let removed = match (collection, songs) {
        (None, []) => return Ok("Removed the analysis.".into()),
        (Some(name), []) => edit.remove_collection(name)?,
        _ => edit.remove_named_songs(collection, songs)?,
    };
    Ok(format!("Removed {}.", count(removed, "song")))
}

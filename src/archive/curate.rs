//! A curator's changes to songs and labels. No import undoes one, and each can be taken back.

use serde::Serialize;

use super::{Archive, Changed, Error, Refusal};
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::read::catalogue::Field;
use crate::store::Id;

/// A song's field after a change.
#[derive(Debug, Clone, Serialize)]
pub struct FieldChange {
    /// Its values: texts, or the paths of labels.
    pub values: Vec<String>,
    /// The labels that the change made although others are much like them, which is seldom meant.
    pub doubtful: Vec<NewLabel>,
}

/// A new label that may be a slip.
#[derive(Debug, Clone, Serialize)]
pub struct NewLabel {
    /// Its scheme.
    pub scheme: Kind,
    /// Its name as given.
    pub name: String,
    /// The labels that are much like it.
    pub like: Vec<String>,
}

/// A label, with its number of songs.
#[derive(Debug, Clone, Serialize)]
pub struct LabelCount {
    /// Its name after those above it.
    pub path: String,
    /// How many songs have it, or one below it.
    pub songs: usize,
    /// Its IRI.
    pub iri: String,
}

/// The path of a label before and after a change.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each field is the path of that name")]
pub struct LabelChange {
    pub before: String,
    pub after: String,
}

/// What to erase.
#[derive(Debug, Clone, Default)]
pub struct Removal {
    /// Songs, by their ids.
    pub songs: Vec<String>,
    /// The collection that those are in or, without any, a whole collection or the triples of an RDF file.
    pub collection: Option<String>,
    /// The results of an analysis.
    pub analysis: Option<String>,
}

impl Archive {
    /// Gives a field or column of a song these values and no others. A label that is not known is made.
    pub fn set(&self, song: &str, field: &str, values: &[String]) -> Result<Changed<FieldChange>, Error> {
        self.change("set", |edit| {
            let graph = edit.graph();
            let song = graph.find_song(song)?;
            let doubtful = match graph.property_named(song, field)? {
                (Some(Field::Label(scheme)), _) => doubtful_labels(&graph, scheme, values),
                _ => Vec::new(),
            };
            edit.set_field(song, field, values, &self.signature)?;
            Ok(FieldChange { values: edit.graph().field_values(song, field)?, doubtful })
        })
    }

    /// Takes back the latest decision on a field or column of a song.
    pub fn undo_set(&self, song: &str, field: &str) -> Result<Changed<FieldChange>, Error> {
        self.change("set", |edit| {
            let song = edit.graph().find_song(song)?;
            edit.undo_field(song, field)?;
            Ok(FieldChange { values: edit.graph().field_values(song, field)?, doubtful: Vec::new() })
        })
    }

    /// The schemes that songs can be labelled in.
    pub fn schemes(&self) -> Result<Vec<Kind>, Error> {
        self.read(|graph| Ok(graph.schemes()))
    }

    /// Turns one of the archive's own schemes back into plain columns, which hold what the catalogues and curators
    /// said of each song. Its hierarchy, findings and suggestions go.
    pub fn drop_scheme(&self, scheme: &str) -> Result<Changed<Kind>, Error> {
        self.change("labels drop", |edit| match edit.graph().find_scheme(scheme)? {
            kind if kind.is_built_in() => Err(Refusal::DroppingShippedScheme(kind).into()),
            kind => edit.drop_scheme(kind).map(|()| kind),
        })
    }

    /// The labels of a scheme, in order of path.
    pub fn labels(&self, scheme: &str) -> Result<Vec<LabelCount>, Error> {
        self.read(|graph| {
            let kind = graph.find_scheme(scheme)?;
            let count = |(path, class): (&str, Id)| LabelCount {
                path: path.to_owned(),
                songs: graph.members(kind, class).count(),
                iri: graph.text(class).to_owned(),
            };
            Ok(graph.classes(kind).into_iter().map(count).collect())
        })
    }

    /// Gives a label another name, in one language or in place of the one by which it is shown. Catalogues may go on
    /// using the old one.
    pub fn rename_label(
        &self,
        scheme: &str,
        label: &str,
        name: &str,
        language: Option<&str>,
    ) -> Result<Changed<LabelChange>, Error> {
        self.change_label("labels rename", scheme, label, &|edit, kind, class| {
            edit.rename_class(kind, class, name, language, &self.signature)
        })
    }

    /// Puts a label at the top, or under another, which is made if it is not known.
    pub fn move_label(
        &self,
        scheme: &str,
        label: &str,
        parent: Option<&str>,
    ) -> Result<Changed<LabelChange>, Error> {
        self.change_label("labels move", scheme, label, &|edit, kind, class| {
            let parent = parent.map(|parent| edit.class_named(kind, parent)).transpose()?;
            edit.move_class(kind, class, parent, &self.signature)
        })
    }

    /// Merges a label into another, now and at later imports.
    pub fn merge_labels(&self, scheme: &str, label: &str, into: &str) -> Result<Changed<LabelChange>, Error> {
        self.change_label("labels merge", scheme, label, &|edit, kind, class| {
            let into = edit.graph().find_class(kind, into)?;
            edit.merge_classes(kind, class, into, &self.signature)
        })
    }

    fn change_label(
        &self,
        action: &str,
        scheme: &str,
        label: &str,
        apply: LabelEdit<'_>,
    ) -> Result<Changed<LabelChange>, Error> {
        self.change(action, |edit| {
            let graph = edit.graph();
            let kind = match graph.find_scheme(scheme)? {
                Kind::COLLECTION => return Err(Refusal::RenamingCollection.into()),
                Kind::SECTION => return Err(Refusal::NotAnnotated(Kind::SECTION).into()),
                kind => kind,
            };
            let class = graph.find_class(kind, label)?;
            let before = graph.name(class).to_owned();
            apply(edit, kind, class)?;
            let graph = edit.graph();
            Ok(LabelChange { before, after: graph.compose_path(graph.successor(class)) })
        })
    }

    /// Erases songs, a collection or an analysis for good, from the history and from later backups too, and tells how
    /// many songs went. A restricted song that is imported again is restricted again.
    pub fn remove(&self, removal: &Removal) -> Result<Changed<usize>, Error> {
        self.change("remove", |edit| {
            if let Some(analysis) = &removal.analysis {
                edit.remove_analysis(analysis)?;
            }
            match (removal.collection.as_deref(), &removal.songs[..]) {
                (None, []) => Ok(0),
                (Some(collection), []) => edit.remove_collection(collection),
                (collection, songs) => edit.remove_named_songs(collection, songs),
            }
        })
    }
}

type LabelEdit<'a> = &'a dyn Fn(&mut Edit<'_>, Kind, Id) -> Result<(), Error>;

fn doubtful_labels(graph: &Graph<'_>, scheme: Kind, values: &[String]) -> Vec<NewLabel> {
    let doubtful = |name: &str| match graph.find_class(scheme, name) {
        Err(Error::NotFound { nearest, .. }) if !nearest.is_empty() => {
            Some(NewLabel { scheme, name: name.to_owned(), like: nearest })
        }
        _ => None,
    };
    values.iter().flat_map(|value| value.split('|')).map(str::trim).filter_map(doubtful).collect()
}

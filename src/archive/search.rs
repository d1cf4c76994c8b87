//! Finding songs by a fragment of melody, and narrowing any search to some classes.

use serde::Serialize;

use super::{Archive, Error, NoteOccurrence, Sought};
use crate::graph::Graph;
use crate::graph::vocab::dcterms;
use crate::labels::Kind;
use crate::similar::{Hit, Query};
use crate::store::Id;

/// A class that songs must be in, themselves or by a label below it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Condition {
    /// By the name of its scheme, which may be `collection`, and its own name or path.
    Label(String, String),
    /// As a [resource](Archive::resource).
    Class(String),
}

impl Condition {
    /// The classes that some conditions name.
    pub(super) fn classes(graph: &Graph<'_>, conditions: &[Self]) -> Result<Vec<(Kind, Id)>, Error> {
        let class = |condition: &Self| match condition {
            Self::Label(scheme, label) => {
                let kind = graph.find_scheme(scheme)?;
                Ok((kind, graph.find_class(kind, label)?))
            }
            Self::Class(key) => {
                let class = graph.find_resource(key)?;
                Ok((graph.kind_of(class).ok_or_else(|| Error::not_found(Sought::Resource, key))?, class))
            }
        };
        conditions.iter().map(class).collect()
    }
}

/// The songs that hold a fragment.
#[derive(Debug, Clone, Serialize)]
pub struct Matches {
    /// How many do.
    pub songs: usize,
    /// The first of them, those with fewest errors first.
    pub list: Vec<Match>,
}

/// A song's best match for a fragment.
#[derive(Debug, Clone, Serialize)]
pub struct Match {
    /// The song, and the notes that match.
    pub place: NoteOccurrence,
    /// Its title.
    pub title: Option<String>,
    /// How many steps are wrong, missing or extra.
    pub errors: usize,
}

impl Archive {
    /// Finds the songs that hold a fragment, in any key, and lists the `top` best or all.
    pub fn search(
        &self,
        fragment: &Query,
        within: &[Condition],
        top: Option<usize>,
    ) -> Result<Matches, Error> {
        self.read(|graph| {
            let allowed = graph.songs_in_all(&Condition::classes(graph, within)?);
            let hits = graph.lookup().search(fragment, allowed.as_ref());
            let describe = |(song, hit): &(Id, Hit)| {
                Some(Match {
                    place: NoteOccurrence::of(
                        &graph.song_name(*song),
                        &graph.melody(*song)?,
                        hit.notes.clone(),
                    )?,
                    title: graph.string(*song, dcterms::TITLE).map(str::to_owned),
                    errors: hit.errors,
                })
            };
            let list = hits.iter().take(top.unwrap_or(usize::MAX)).filter_map(describe).collect();
            Ok(Matches { songs: hits.len(), list })
        })
    }
}

//! Lists of songs, and finding them by class, words and melody together.

use std::ops::Range;

use serde::Serialize;

use super::tree::Hierarchy;
use super::{Link, Page, Rule, Trail};
use crate::archive::{Archive, Condition, Error};
use crate::graph::Graph;
use crate::graph::vocab::{dcterms, fg};
use crate::labels::Kind;
use crate::similar::Query;
use crate::store::{Id, IdSet};

/// How many schemes a list shows the labels of.
const MOST_SCHEMES: usize = 3;
/// How many classes of a scheme are offered to narrow a search.
const MOST_CHOICES: usize = 60;

/// A page of songs.
#[derive(Debug, Clone, Serialize)]
pub struct SongList {
    /// The schemes whose labels the rows have.
    pub schemes: Vec<Kind>,
    /// The rows.
    pub page: Page<SongRow>,
}

/// A song in a list.
#[derive(Debug, Clone, Serialize)]
pub struct SongRow {
    /// The song.
    pub link: Link,
    /// Its id in its collection.
    pub id: String,
    /// Its labels in each of the list's schemes.
    pub labels: Vec<Vec<Link>>,
    /// The indices of the notes that match a fragment.
    pub notes: Option<Range<usize>>,
}

/// Which songs to list. Everything that is given must hold.
#[derive(Debug, Clone, Default)]
pub struct Finder {
    /// Classes that they are in.
    pub within: Vec<Condition>,
    /// Words that their id, title or lyrics hold.
    pub words: Option<String>,
    /// A fragment that their melody holds.
    pub fragment: Option<Query>,
    /// The page, from one.
    pub page: usize,
}

/// The songs that were found.
#[derive(Debug, Clone, Serialize)]
pub struct Found {
    /// They.
    pub songs: SongList,
    /// The classes that they are within.
    pub within: Vec<Trail>,
    /// The findings about the first two of those together.
    pub rules: Vec<Rule>,
}

impl SongList {
    pub(super) fn of(graph: &Graph<'_>, songs: &[Id], page: usize) -> Self {
        Self::with_notes(graph, songs, page, |&song| (song, None))
    }

    fn with_notes<T>(
        graph: &Graph<'_>,
        list: &[T],
        page: usize,
        parts: fn(&T) -> (Id, Option<Range<usize>>),
    ) -> Self {
        let schemes: Vec<_> = graph.schemes_in_use().into_iter().take(MOST_SCHEMES).collect();
        let properties: Vec<_> = schemes.iter().map(|&kind| graph.given(kind)).collect();
        let row = |item: &T| {
            let (song, notes) = parts(item);
            SongRow {
                link: Link::of(graph, song),
                id: graph.string(song, dcterms::IDENTIFIER).unwrap_or_default().to_owned(),
                labels: properties
                    .iter()
                    .map(|&property| Link::all(graph, graph.objects(song, property)))
                    .collect(),
                notes,
            }
        };
        Self { page: Page::of(list, page, row), schemes }
    }
}

impl Archive {
    /// Finds songs: those that match a fragment best first, or else those with the words in their id or title.
    pub fn find_songs(&self, finder: &Finder) -> Result<Found, Error> {
        self.read(|graph| {
            let classes = Condition::classes(graph, &finder.within)?;
            let allowed = graph.songs_in_all(&classes);
            let mut songs = match &finder.words {
                Some(words) => graph.songs_with_words(words),
                None => graph.instances(fg::SONG).collect(),
            };
            songs.retain(|&song| allowed.as_ref().is_none_or(|allowed| allowed.contains(song)));
            let songs = match &finder.fragment {
                Some(fragment) => {
                    let hits = graph.lookup().search(fragment, Some(&songs.into_iter().collect()));
                    SongList::with_notes(graph, &hits, finder.page, |(song, hit)| {
                        (*song, Some(hit.notes.clone()))
                    })
                }
                None => SongList::of(graph, &songs, finder.page),
            };
            let rules = match classes[..] {
                [(_, first), (_, second), ..] => rules_about_both(graph, first, second),
                _ => Vec::new(),
            };
            Ok(Found {
                songs,
                within: classes.iter().map(|&(_, class)| Trail::of(graph, class)).collect(),
                rules,
            })
        })
    }

    /// For each scheme in use but tune families, the classes by which a search is best narrowed: those at the top and,
    /// as far as there is room, those below them.
    pub fn facets(&self) -> Result<Vec<(Kind, Vec<Link>)>, Error> {
        self.read(|graph| {
            let choices = |kind| {
                let hierarchy = Hierarchy { graph, kind };
                let top = hierarchy.branches(None).into_iter().take(MOST_CHOICES).map(|(class, _)| class);
                let mut classes: Vec<_> = top.chain(hierarchy.axis(None, MOST_CHOICES)).collect();
                classes.sort_by_key(|&class| graph.name(class));
                classes.dedup();
                (kind, Link::all(graph, classes))
            };
            Ok(graph.schemes_in_use().into_iter().filter(|&kind| kind != Kind::FAMILY).map(choices).collect())
        })
    }
}

fn rules_about_both(graph: &Graph<'_>, first: Id, second: Id) -> Vec<Rule> {
    let of_second: IdSet = graph.rules_about(second).collect();
    let shared = graph.rules_about(first).filter(|&rule| of_second.contains(rule));
    shared.filter_map(|rule| graph.rule(rule)).map(|rule| Rule::of(graph, &rule)).collect()
}

//! The id that each song has after an import. Only a person's word changes one.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Renaming;
use super::arrival::Arrival;
use crate::graph::Graph;
use crate::graph::sources::StoredSong;

/// The ids after an import, for each arrival and for each stored song.
pub(super) struct Ids {
    pub arrivals: Vec<String>,
    pub stored: Vec<String>,
}

impl Ids {
    pub fn new(
        graph: &Graph<'_>,
        collection: &str,
        arrivals: &[Arrival],
        stored: &[StoredSong],
        partners: &[Option<usize>],
    ) -> Self {
        let paired = || arrivals.iter().zip(partners);
        let named: FxHashSet<&str> =
            arrivals.iter().filter(|it| it.song.is_named).map(|it| it.song.id.as_str()).collect();
        let (is_stored, mut given) = (graph.has_collection(collection), FxHashSet::default());
        let mut first_free = |choices: &mut dyn Iterator<Item = String>| {
            let is_used = |id: &str| is_stored && graph.has_song(collection, id);
            let mut free = choices.filter(|id| !named.contains(id.as_str()) && !is_used(id));
            free.find(|id| given.insert(id.clone())).unwrap_or_default()
        };

        let mut of_stored = vec![None; stored.len()];
        for (arrival, partner) in paired().filter(|(arrival, _)| arrival.song.is_named) {
            if let Some(partner) = partner {
                of_stored[*partner] = Some(arrival.song.id.clone());
            }
        }
        // A song whose id has gone to another steps aside.
        let mut unlisted = |song: &StoredSong| match named.contains(song.id.as_str()) {
            true => first_free(&mut numbered(format!("{} (former)", song.id))),
            false => song.id.clone(),
        };
        let stored: Vec<_> =
            stored.iter().zip(of_stored).map(|(song, id)| id.unwrap_or_else(|| unlisted(song))).collect();

        // Each new song has the first choice of its own name.
        let mut arriving = |(arrival, partner): (&Arrival, &Option<usize>)| match partner {
            Some(partner) => stored[*partner].clone(),
            None if arrival.song.is_named => arrival.song.id.clone(),
            None => first_free(&mut [arrival.song.id.clone()].into_iter()),
        };
        let mut ids: Vec<_> = paired().map(&mut arriving).collect();
        for (id, arrival) in ids.iter_mut().zip(arrivals).filter(|(id, _)| id.is_empty()) {
            *id = first_free(&mut other_names(&arrival.song.id, arrival.song.file.as_deref()));
        }
        Self { arrivals: ids, stored }
    }

    pub fn renamings(&self, collection: &str, stored: &[StoredSong]) -> Vec<Renaming> {
        let changed = stored.iter().zip(&self.stored).filter(|(song, id)| song.id != **id);
        changed
            .map(|(song, id)| Renaming {
                collection: collection.to_owned(),
                old: song.id.clone(),
                new: id.clone(),
            })
            .collect()
    }
}

/// What else a song that is named after its file could be called.
fn other_names(id: &str, file: Option<&Path>) -> Box<dyn Iterator<Item = String>> {
    if let Some((book, Ok(number))) =
        id.rsplit_once('#').map(|(book, number)| (book.to_owned(), number.parse::<u64>()))
    {
        return Box::new((number..).map(move |number| format!("{book}#{number}")));
    }
    let folder = file.and_then(Path::parent).and_then(Path::file_name);
    let in_folder =
        folder.filter(|_| !id.contains('/')).map(|folder| format!("{}/{id}", folder.to_string_lossy()));
    Box::new(in_folder.into_iter().chain(numbered(id.to_owned())))
}

fn numbered(name: String) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { name.clone() } else { format!("{name} ({number})") })
}

//! Removing songs, collections and whole graphs.

use crate::archive::import::origin_blob;
use crate::archive::vocab::fg;
use crate::archive::{Edit, Error};
use crate::store::{Id, IdSet, Pattern};

impl Edit<'_> {
    /// Removes songs, with their parts and the suggestions and decisions about them.
    pub fn remove_songs(&mut self, songs: impl IntoIterator<Item = Id>) {
        let graph = self.graph();
        let (songs, of_song): (IdSet, _) = (songs.into_iter().collect(), graph.id(fg::OF_SONG));
        // A tape is part of each of its songs, and stays while any of them does.
        let is_orphan = |&part: &Id| graph.objects(part, of_song).all(|song| songs.contains(song));
        let dependants =
            |song| graph.subjects(of_song, song).filter(is_orphan).chain(graph.having(fg::ABOUT, song));
        let gone: IdSet = songs.iter().chain(songs.iter().flat_map(dependants)).collect();
        songs.iter().for_each(|song| self.forget_audio(song));
        gone.iter().for_each(|subject| self.remove_matching(Pattern::ANY.subject(subject)));
        songs.iter().for_each(|song| self.remove_matching(Pattern::ANY.predicate(of_song).object(song)));
    }

    /// Removes a collection, or the triples that an RDF file brought under this name. Returns the number of
    /// songs that went.
    pub fn remove_collection(&mut self, name: &str) -> Result<usize, Error> {
        let graph = self.graph();
        let homes =
            [graph.iris().collection(name), graph.iris().at(&["source", name])].map(|iri| graph.id(&iri));
        if !homes.iter().any(|&home| graph.has(Pattern::ANY.graph(home))) {
            let nearest =
                graph.instances(fg::COLLECTION).map(|collection| graph.name(collection).to_owned()).collect();
            return Err(Error::NotFound { kind: "collection", name: name.to_owned(), nearest });
        }
        let songs: Vec<_> = graph.having(fg::IN_COLLECTION, homes[0]).collect();
        self.remove_songs(songs.iter().copied());
        homes.into_iter().for_each(|home| self.remove_matching(Pattern::ANY.graph(home)));
        self.set_blob(&origin_blob(name), None);
        Ok(songs.len())
    }

    /// Removes the results of an analysis.
    pub fn remove_analysis(&mut self, name: &str) -> Result<(), Error> {
        let graph = self.graph();
        let analysis = graph.id(&graph.iris().analysis(name));
        if !graph.is_a(analysis, fg::ANALYSIS) {
            let names =
                graph.instances(fg::ANALYSIS).filter_map(|analysis| graph.text(analysis).rsplit('/').next());
            return Err(Error::NotFound {
                kind: "analysis",
                name: name.to_owned(),
                nearest: names.map(str::to_owned).collect(),
            });
        }
        self.remove_matching(Pattern::ANY.graph(analysis));
        Ok(())
    }
}

//! Removing songs, collections and whole graphs.
//!
//! What is pruned or deleted by an update is dropped, and the history can bring it back. What is removed by name is
//! erased, from the history too. Either way its restriction is remembered.

use crate::graph::sources::blobs_of_collection;
use crate::graph::vocab::{dcterms, fg, rdfs, skos};
use crate::graph::{Edit, Error, Graph, Iris, Sought};
use crate::store::{Id, IdSet, Pattern, Quad, reachable};

impl Graph<'_> {
    /// Some songs, with their parts and the suggestions and decisions about them or about their being duplicates.
    fn belongings(&self, songs: &IdSet) -> IdSet {
        let [of_song, about, label] = [fg::OF_SONG, fg::ABOUT, fg::LABEL].map(|it| self.id(it));
        // A tape is part of each of its songs, and stays while any of them does.
        let is_orphan = |&part: &Id| self.objects(part, of_song).all(|song| songs.contains(song));
        let of = |song| {
            self.subjects(of_song, song)
                .filter(is_orphan)
                .chain(self.subjects(about, song))
                .chain(self.subjects(label, song))
        };
        songs.iter().chain(songs.iter().flat_map(of)).collect()
    }

    /// The archive's own labels and the classes of values that some songs have or had, and no others do.
    fn labels_left_by(&self, songs: &IdSet) -> Vec<Id> {
        let is_theirs = |&label: &Id| {
            let Some(kind) = self.kind_of(label).filter(|_| self.is_minted(label)) else { return false };
            let decided = self.having(fg::REPLACED, label).chain(self.having(fg::VALUE, label));
            let decided = decided
                .flat_map(|decision| self.values(decision, fg::ABOUT))
                .filter(|&it| self.is_a(it, fg::SONG));
            self.members(kind, label)
                .chain(self.values(label, fg::FORMER_SONG))
                .chain(decided)
                .all(|song| songs.contains(song))
        };
        let theirs: IdSet = self.names_of(songs).iter().filter(is_theirs).collect();
        let is_needed = |label| {
            let mut users =
                self.having(skos::BROADER, label).chain(self.having(dcterms::IS_REPLACED_BY, label));
            users.any(|user| !theirs.contains(user))
        };
        let needed: Vec<_> = theirs.iter().filter(|&label| is_needed(label)).collect();
        let needed: IdSet =
            reachable(needed, |label| self.parents(label).into_iter().chain([self.successor(label)]))
                .into_iter()
                .collect();
        theirs
            .iter()
            .filter(|&label| !needed.contains(label))
            .chain(self.value_classes_within(songs))
            .collect()
    }

    /// What analyses say of those labels.
    pub(in crate::graph) fn findings_left_by(&self, songs: &IdSet) -> Vec<Quad> {
        let analyses: IdSet = self.instances(fg::ANALYSIS).collect();
        let mut quads =
            if analyses.is_empty() { Vec::new() } else { self.remains_of(self.labels_left_by(songs)) };
        quads.retain(|quad| analyses.contains(quad.graph));
        quads
    }

    /// What goes with those labels: all that is said of one that is withheld, and the findings about any.
    fn remains_of(&self, labels: Vec<Id>) -> Vec<Quad> {
        let (secret, public): (Vec<_>, Vec<_>) =
            labels.into_iter().partition(|&label| self.is_restricted(label));
        let with_blanks = |things| {
            let objects = |thing| self.quads(Pattern::ANY.subject(thing)).map(|quad| quad.object);
            reachable(self.with_dependants(things), |thing| {
                objects(thing).filter(|&it| self.term(it).is_blank_node())
            })
        };
        let mentions = |thing| self.mentions(thing);
        let analyses: IdSet = self.instances(fg::ANALYSIS).collect();
        let findings =
            with_blanks(public).into_iter().flat_map(mentions).filter(|quad| analyses.contains(quad.graph));
        with_blanks(secret).into_iter().flat_map(mentions).chain(findings).collect()
    }
}

impl Edit<'_> {
    /// Erases songs, with their parts and the suggestions and decisions about them.
    pub fn remove_songs(&mut self, songs: impl IntoIterator<Item = Id>) -> Result<(), Error> {
        let songs: IdSet = songs.into_iter().collect();
        let graph = self.graph();
        let remains = graph.remains_of(graph.labels_left_by(&songs));
        let stored = graph.stored_anywhere(songs.iter())?;
        let erasure = self.journal.erase_what_goes();
        for origin in stored.iter().filter_map(|(_, song)| song.dossier.origin.as_ref()) {
            erasure.add_origin(origin);
        }
        self.drop_songs(&songs)?;
        for quad in remains {
            self.remove(quad);
        }
        Ok(())
    }

    /// The same for songs by name, which may be ones that only the history holds since they were pruned. Returns
    /// how many there were.
    pub fn remove_named_songs(&mut self, collection: Option<&str>, names: &[String]) -> Result<usize, Error> {
        let (mut songs, mut past) = (IdSet::default(), 0);
        for name in names {
            let full_name = collection.map_or(name.clone(), |collection| format!("{collection}/{name}"));
            match self.graph().find_song(&full_name) {
                Err(Error::NotFound { .. }) if self.remove_past_song(&full_name)? => past += 1,
                found => _ = songs.insert(found?),
            }
        }
        self.remove_songs(songs.iter())?;
        Ok(songs.iter().count() + past)
    }

    /// Takes songs out of the archive, and remembers those that are withheld.
    pub(in crate::graph) fn drop_songs(&mut self, songs: &IdSet) -> Result<(), Error> {
        for (collection, song) in self.graph().stored_anywhere(songs.iter())? {
            let graph = self.graph_before();
            if self.watch.was_restricted(song.node) || graph.has_restricting_access(song.node) {
                let authority = graph.authority_over(song.node, &song.dossier);
                self.remember(&song.dossier.signs_with_address(&collection, &song.id), authority);
            }
            self.drop_dossier(&song);
        }
        self.drop_triples_of(songs);
        Ok(())
    }

    pub(in crate::graph) fn drop_triples_of(&mut self, songs: &IdSet) {
        let graph = self.graph();
        let quads: Vec<_> = graph.belongings(songs).iter().flat_map(|thing| graph.mentions(thing)).collect();
        for quad in quads {
            self.remove(quad);
        }
    }

    /// Removes the labels that a scheme made, and the findings about any of its labels, once the scheme has gone.
    pub(in crate::graph) fn drop_labels_of_lost_scheme(&mut self, labels: Vec<Id>) {
        let graph = self.graph();
        let schemes = graph.id(&graph.iris().schemes());
        let descriptions =
            labels.iter().flat_map(|&label| graph.quads(Pattern::ANY.subject(label).graph(schemes)));
        let quads: Vec<_> = descriptions.chain(graph.remains_of(labels.clone())).collect();
        for quad in quads {
            self.remove(quad);
        }
    }

    /// Takes a private column's description away, unless songs still have values in it.
    pub(super) fn drop_column_unless_used(&mut self, column: Id) {
        let graph = self.graph();
        if !graph.has(Pattern::ANY.predicate(column)) {
            let header = graph.string(column, rdfs::LABEL).unwrap_or_default().to_owned();
            self.remember_column(&header);
            self.remove_matching(Pattern::ANY.subject(column));
        }
    }

    /// Erases a collection, or the triples that an RDF file brought under this name. Returns the number of songs
    /// that went.
    pub fn remove_collection(&mut self, name: &str) -> Result<usize, Error> {
        let graph = self.graph();
        let homes = [graph.iris().collection(name), graph.iris().source(name)].map(|iri| graph.id(&iri));
        if !homes.iter().any(|&home| graph.has(Pattern::ANY.graph(home))) {
            let nearest =
                graph.instances(fg::COLLECTION).map(|collection| graph.name(collection).to_owned()).collect();
            return Err(Error::NotFound { sought: Sought::Collection, name: name.to_owned(), nearest });
        }
        let brought = graph.quads(Pattern::ANY.predicate(graph.id(fg::IN_COLLECTION)).graph(homes[1]));
        let songs: IdSet =
            graph.having(fg::IN_COLLECTION, homes[0]).chain(brought.map(|quad| quad.subject)).collect();
        let private: Vec<_> =
            graph.columns_of(name).into_iter().filter(|&it| graph.is_restricted(it)).collect();
        let prefixes = blobs_of_collection(graph.iris(), name);
        let blobs = prefixes.iter().flat_map(|prefix| graph.blobs(prefix));
        let blobs: Vec<_> = blobs.map(|(name, _)| name.to_owned()).collect();
        let findings = graph.remains_of(vec![homes[0]]);

        self.remove_songs(songs.iter())?;
        for column in private {
            self.drop_column_unless_used(column);
        }
        for home in homes {
            self.remove_matching(Pattern::ANY.graph(home));
        }
        for quad in findings {
            self.remove(quad);
        }
        for name in blobs {
            self.set_blob(&name, None);
        }
        self.journal.erase_collection(name);
        Ok(songs.iter().count())
    }

    /// Removes the results of an analysis.
    pub fn remove_analysis(&mut self, name: &str) -> Result<(), Error> {
        let graph = self.graph();
        let analysis = graph.id(&graph.iris().analysis(name));
        if !graph.is_a(analysis, fg::ANALYSIS) {
            let names =
                graph.instances(fg::ANALYSIS).map(|analysis| Iris::last_segment(graph.text(analysis)));
            return Err(Error::NotFound {
                sought: Sought::Analysis,
                name: name.to_owned(),
                nearest: names.collect(),
            });
        }
        self.remove_matching(Pattern::ANY.graph(analysis));
        Ok(())
    }
}

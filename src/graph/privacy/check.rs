//! The one check that every edit passes: nothing is released unless someone said so, every release is named, and
//! what was made from something newly withheld is withheld with it.

use std::mem::take;

use oxigraph::model::LiteralRef;

use super::{Exposure, RESTRICTED, Release, restricts};
use crate::graph::curation::Signature;
use crate::graph::vocab::recording::SEGMENT;
use crate::graph::vocab::{dcterms, fg};
use crate::graph::{Edit, Graph};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, Quad};

/// The input version at which something that analyses read was last withheld.
const WITHHELD_AT_BLOB: &str = "withheld-at";

fn on_no_ones_word() -> Signature {
    let reason = Some("It was withheld, and nobody has said that it may be released".into());
    Signature { author: "folkgraph".into(), reason }
}

impl Graph<'_> {
    /// Whether something that analyses read has been withheld since an [input version](Self::input_version).
    pub(in crate::graph) fn has_withheld_since(&self, input_version: u64) -> bool {
        let at = self.blob(WITHHELD_AT_BLOB).and_then(|bytes| bytes.try_into().ok());
        at.is_some_and(|at| u64::from_be_bytes(at) > input_version)
    }
}

impl Edit<'_> {
    /// Puts back each restriction that the edit took away without anyone saying so.
    pub(in crate::graph) fn uphold_restrictions(&mut self) {
        if self.watch.has_consent_to_all || self.watch.restricted.is_empty() {
            return;
        }
        let graph = self.graph();
        let [access, restricted, stands_for] =
            [fg::ACCESS, fg::RESTRICTED, fg::STANDS_FOR].map(|it| graph.id(it));
        let inferred = graph.id(&graph.iris().inferred());
        let is_about_access = |quad: &&Quad| [access, restricted, stands_for].contains(&quad.predicate);
        let mut removed: Vec<Quad> = self.changes().removed.iter().filter(is_about_access).copied().collect();
        removed.retain(|quad| {
            quad.graph != inferred
                && self.watch.restricted.contains(quad.subject)
                && !self.watch.consented.contains(quad.subject)
        });
        removed.sort_unstable();
        for of_thing in removed.chunk_by(|a, b| a.subject == b.subject) {
            let (words, marks): (Vec<Quad>, Vec<Quad>) =
                of_thing.iter().partition(|quad| quad.predicate == access);
            self.uphold_access(&words);
            self.uphold_marks(&marks);
        }
    }

    /// Restores a song's access as a decision, if it is open now or a curator's restriction on it is gone.
    fn uphold_access(&mut self, removed: &[Quad]) {
        let graph = self.graph_before();
        let restricting: Vec<_> = removed.iter().filter(|quad| restricts(graph.text(quad.object))).collect();
        let Some(&&Quad { subject: song, predicate: access, .. }) = restricting.first() else { return };
        let curation = graph.id(&graph.iris().curation());
        let is_curators = |quad: &Quad| quad.graph == curation && restricts(graph.text(quad.object));
        let is_weakened =
            removed.iter().any(is_curators) && !graph.stated(song, access).iter().any(is_curators);
        if graph.statements(song).next().is_some() && (is_weakened || !graph.has_restricting_access(song)) {
            let values: Vec<_> = restricting.iter().map(|quad| quad.object).collect();
            self.decide(song, access, &values, &on_no_ones_word());
            self.watch.report_upheld(song);
        }
    }

    /// Restricts a song that was withheld before, by a decision, which only a curator can take back.
    pub(in crate::graph) fn restrict_again(&mut self, song: Id) {
        let (access, word) = (self.intern(fg::ACCESS), self.intern(LiteralRef::from(RESTRICTED)));
        self.decide(song, access, &[word], &on_no_ones_word());
    }

    /// Restores the marks on something that is still spoken of, or that is a digest.
    fn uphold_marks(&mut self, removed: &[Quad]) {
        for &quad in removed {
            let (graph, thing) = (self.graph_before(), quad.subject);
            let is_used =
                graph.has(Pattern::ANY.predicate(thing)) || graph.statements(thing).next().is_some();
            if is_used || quad.graph == graph.id(&graph.iris().withheld()) {
                self.insert(quad);
            }
        }
    }

    /// Withholds what follows from the restrictions as they now stand, and tells what has changed for the public.
    pub(in crate::graph) fn settle_privacy(&mut self) -> Exposure {
        self.apply();
        let (departures, mut withdrawals) =
            (take(&mut self.watch.departures), take(&mut self.watch.withdrawals));
        let has_new_private_field = withdrawals.extract_if(.., |quad| self.is_new(quad.graph)).count() > 0;
        let graph = self.graph_before();
        let songs: Vec<_> = graph
            .restricted()
            .filter(|&it| !self.watch.was_restricted(it) && graph.is_a(it, fg::SONG))
            .collect();
        let scheme_of = |quad: &Quad| {
            let is_its = |kind: &Kind| graph.given(*kind) == quad.object;
            Some((quad.graph, graph.schemes().into_iter().find(is_its)?))
        };
        let schemes: Vec<_> = withdrawals.iter().filter_map(scheme_of).collect();

        self.note_departures();
        let mut derived = self.withhold_derived(&songs, &withdrawals);
        if has_new_private_field || !songs.is_empty() {
            derived += self.withhold_what_outlived_its_songs();
        }
        self.mark_secret_names(&departures, &schemes);
        self.refresh_hidden_set();

        let graph = self.graph_before();
        let restricted: IdSet = graph.restricted().collect();
        let released = self.watch.restricted.iter().filter(|&thing| !restricted.contains(thing));
        let mut released: Vec<_> = released.filter_map(|thing| graph.release_of(thing)).collect();
        // A column that is gone has been released if its values are back in their field.
        let is_back = |Quad { subject, object, graph: collection, .. }| {
            !graph.is_a(subject, fg::COLUMN) && graph.has(Pattern::ANY.predicate(object).graph(collection))
        };
        let returned = self.watch.stand_ins.iter().filter(|(_, quad)| is_back(*quad));
        released.extend(returned.map(|(name, _)| Release::Column(name.clone())));
        released.sort_unstable();
        let twin = |&song: &Id| Some((graph.public_twin(song, &restricted)?, song));
        let twins =
            songs.iter().filter_map(twin).map(|(twin, song)| (graph.song_name(song), graph.song_name(twin)));
        let upheld = self.watch.upheld.iter().map(|&song| graph.song_name(song));
        Exposure { released, upheld: upheld.collect(), twins: twins.collect(), derived }
    }

    /// Withholds the analyses and models that may have read some newly restricted songs or newly private columns,
    /// and returns how many those were.
    fn withhold_derived(&mut self, songs: &[Id], withdrawals: &[Quad]) -> usize {
        let graph = self.graph_before();
        let mut analysed = graph.analysed_properties();
        analysed.insert(graph.id(dcterms::TITLE));
        let is_newly_private = |column| !self.watch.was_restricted(column) && !self.is_new(column);
        let private_columns: Vec<_> =
            graph.instances(fg::COLUMN).filter(|&it| graph.is_restricted(it)).collect();
        let has_lost_column = withdrawals.iter().any(|quad| analysed.contains(quad.object))
            || private_columns
                .into_iter()
                .any(|column| analysed.contains(column) && is_newly_private(column));
        let were_public =
            || songs.iter().filter(|&&song| !self.is_new(song) || self.watch.renamed.contains(song));
        let has_lost_song = were_public().next().is_some();
        let has_lost_recording = were_public().any(|&song| graph.value(song, SEGMENT).is_some());

        let analyses = if has_lost_column || has_lost_song { self.withhold_analyses() } else { 0 };
        let models = if has_lost_column || has_lost_recording { self.withhold_encoders() } else { 0 };
        analyses + models
    }

    /// Marks the analyses and models that may have read a public song which has now left.
    fn note_departures(&mut self) {
        let (graph, watch) = (self.graph_before(), &self.watch);
        let has_left = |song| !graph.is_a(song, fg::SONG) && !watch.renamed.contains(song);
        if !watch.dropped.iter().any(|song| has_left(song) && !watch.was_restricted(song)) {
            return;
        }
        for analysis in self.earlier_public_analyses() {
            self.describe_id(analysis, analysis).literal(fg::OUTLIVED_SONGS, true);
        }
        self.note_encoders_outlived_songs();
        self.apply();
    }

    /// What arrives withheld may be a song that has left, and nothing is kept of a public one to tell that by.
    fn withhold_what_outlived_its_songs(&mut self) -> usize {
        self.apply();
        let mut analyses = self.earlier_public_analyses();
        analyses.retain(|&analysis| self.graph_before().flag(analysis, fg::OUTLIVED_SONGS));
        for &analysis in &analyses {
            self.mark(analysis);
        }
        analyses.len() + self.withhold_encoders_that_outlived_songs()
    }

    fn earlier_public_analyses(&self) -> Vec<Id> {
        let graph = self.graph_before();
        graph.instances(fg::ANALYSIS).filter(|&it| !graph.is_restricted(it) && !self.is_new(it)).collect()
    }

    /// Withholds every analysis that was there before the edit, and any that is still running.
    fn withhold_analyses(&mut self) -> usize {
        let analyses = self.earlier_public_analyses();
        let version = self.graph_before().input_version();
        self.set_blob(WITHHELD_AT_BLOB, Some(&version.to_be_bytes()));
        for &analysis in &analyses {
            self.mark(analysis);
        }
        analyses.len()
    }
}

//! What takes one step back.

use std::collections::BTreeMap;

use oxigraph::model::Term;
use serde::{Deserialize, Serialize};

use super::reversal_blob;
use crate::graph::sources::Renaming;
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Iris};
use crate::store::{self, Id, IdSet, Pattern, Quad};

/// A quad whose terms are written as in N-Triples, since the store drops the numbers of those that it has no use for.
pub(super) type Written = [String; 4];

/// The difference that a step made, in the IRIs that things had after it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Reversal {
    pub base: String,
    /// The things that it brought into being. Naming them is enough, which keeps a first import's step small.
    pub made: Vec<String>,
    /// The analyses that came with them, as from an export.
    pub analyses: Vec<String>,
    /// The other quads that it added.
    pub added: Vec<Written>,
    pub removed: Vec<Written>,
    /// What each blob held before.
    pub blobs: BTreeMap<String, Option<String>>,
    pub renamings: Vec<Renaming>,
    pub former_base: Option<String>,
}

impl Reversal {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self { base: self.base.clone(), ..Self::default() }
    }
}

impl Edit<'_> {
    pub(super) fn take_back(&mut self, number: u64) -> Result<(), Error> {
        let reversal: Reversal = self.graph().recalled(&reversal_blob(number))?.unwrap_or_default();
        self.journal.is_taking_back = true;
        self.watch.consent_to_all();
        let graph = self.graph();
        let labels_of = |kind| (kind, graph.classes_in_any_state(kind).collect::<Vec<_>>());
        let schemes: Vec<_> = graph.own_schemes().into_iter().map(labels_of).collect();

        let made = reversal.made.iter().map(|term| self.parse_term(term)).collect::<Result<IdSet, _>>()?;
        self.unmake(&made)?;
        for analysis in &reversal.analyses {
            let analysis = self.parse_term(analysis)?;
            self.remove_matching(Pattern::ANY.graph(analysis));
        }
        for quad in &reversal.added {
            let quad = self.parse_quad(quad)?;
            self.remove(quad);
        }
        let in_collection = self.intern(fg::IN_COLLECTION);
        let mut returning = Vec::new();
        for quad in &reversal.removed {
            let quad = self.parse_quad(quad)?;
            returning.extend((quad.predicate == in_collection).then_some(quad.subject));
            self.insert(quad);
        }
        for (name, text) in &reversal.blobs {
            self.set_blob(name, text.as_deref().map(str::as_bytes));
        }
        self.index_files(returning)?;
        for (kind, labels) in schemes {
            if !self.graph().has_scheme(kind) {
                self.drop_labels_of_lost_scheme(labels);
            }
        }

        let opposite = |it: &Renaming| Renaming {
            collection: it.collection.clone(),
            old: it.new.clone(),
            new: it.old.clone(),
        };
        self.rename_songs(&reversal.renamings.iter().map(opposite).collect::<Vec<_>>())?;
        reversal.former_base.map_or(Ok(()), |base| self.rebase(Iris::new(&base)?))
    }

    /// Takes things away as if they had never come, so no restriction of theirs is remembered.
    fn unmake(&mut self, things: &IdSet) -> Result<(), Error> {
        let graph = self.graph();
        let songs: IdSet = things.iter().filter(|&thing| graph.is_a(thing, fg::SONG)).collect();
        let analyses: IdSet = graph.instances(fg::ANALYSIS).collect();
        let statements = things.iter().flat_map(|thing| graph.statements(thing));
        let mut quads: Vec<_> = statements.filter(|quad| !analyses.contains(quad.graph)).collect();
        quads.extend(graph.findings_left_by(&songs));
        for (_, song) in graph.stored_anywhere(songs.iter())? {
            self.drop_dossier(&song);
        }
        self.drop_triples_of(&songs);
        for quad in quads {
            self.remove(quad);
        }
        Ok(())
    }

    fn parse_term(&mut self, text: &str) -> Result<Id, Error> {
        let term: Term =
            text.parse().map_err(|error| store::Error::Damaged(format!("its history has {error}")))?;
        Ok(self.intern(&term))
    }

    fn parse_quad(&mut self, [subject, predicate, object, graph]: &Written) -> Result<Quad, Error> {
        Ok(Quad::new(
            self.parse_term(subject)?,
            self.parse_term(predicate)?,
            self.parse_term(object)?,
            self.parse_term(graph)?,
        ))
    }
}

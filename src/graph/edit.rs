//! Changing an archive.

use std::ops::{Deref, DerefMut};

use oxigraph::model::{Literal, NamedNodeRef, TermRef};

use super::history::Journal;
use super::iris::BASE_BLOB;
use super::privacy::Watch;
use super::vocab::rdf;
use super::{Graph, Iris};
use crate::store::{Changes, Id, Pattern, Quad, Transaction};

/// A change to an archive in the making. It is a [`Transaction`] too, and batches its steps in the same way.
///
/// Until it is committed it is only a plan. Whatever made it, one check then looks at what it would release.
pub struct Edit<'s> {
    transaction: Transaction<'s>,
    iris: Iris,
    pub(super) journal: Journal,
    pub(super) watch: Watch,
}

impl<'s> Deref for Edit<'s> {
    type Target = Transaction<'s>;

    fn deref(&self) -> &Transaction<'s> {
        &self.transaction
    }
}

impl DerefMut for Edit<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.transaction
    }
}

impl<'s> Edit<'s> {
    pub(super) fn new(transaction: Transaction<'s>) -> Self {
        let iris = Iris::of(&transaction.before_batch());
        Self { transaction, iris, journal: Journal::default(), watch: Watch::default() }
    }

    pub(super) fn into_transaction(self) -> Transaction<'s> {
        self.transaction
    }

    /// Applies the batch, and hands over what changed since the last call.
    pub fn take_changes(&mut self) -> Changes {
        let changes = self.transaction.take_changes();
        let graph = Graph::new(self.transaction.before_batch());
        self.journal.note(&graph, &changes);
        self.watch.note(&graph, &changes);
        changes
    }

    /// Applies the batch, and lets nothing follow from what changed since [`take_changes`](Self::take_changes).
    pub(super) fn discard_changes(&mut self) {
        self.transaction.take_changes();
    }

    /// The maker of this archive's IRIs.
    pub fn iris(&self) -> &Iris {
        &self.iris
    }

    /// Applies the batch, and shows the state so far, withheld parts included. Its inferences are still
    /// those from before the edit.
    pub fn graph(&mut self) -> Graph<'_> {
        Graph::new(self.transaction.view())
    }

    /// Shows the state before the present batch, which costs nothing.
    pub fn graph_before(&self) -> Graph<'_> {
        Graph::new(self.transaction.before_batch())
    }

    pub(super) fn set_base(&mut self, iris: Iris) {
        self.transaction.set_blob(BASE_BLOB, Some(iris.base().as_bytes()));
        self.iris = iris;
    }

    /// Starts to say things about a subject, in a graph.
    pub fn describe<'t>(&mut self, graph: Id, subject: impl Into<TermRef<'t>>) -> Description<'_, 's> {
        let subject = self.intern(subject);
        self.describe_id(graph, subject)
    }

    /// The same, for a subject that has its id already.
    pub fn describe_id(&mut self, graph: Id, subject: Id) -> Description<'_, 's> {
        Description { edit: self, graph, subject }
    }

    /// Sets or clears a property of the archive itself, such as its title or licence.
    pub fn describe_archive(&mut self, property: NamedNodeRef<'_>, value: Option<TermRef<'_>>) {
        let (curation, archive) = (self.curation(), self.iris.archive());
        let archive = self.intern(&archive);
        self.apply();
        self.clear(archive, property);
        if let Some(value) = value {
            self.describe_id(curation, archive).add(property, value);
        }
    }

    /// Removes the values of a property from every graph.
    pub fn clear(&mut self, subject: Id, property: NamedNodeRef<'_>) {
        let property = self.intern(property);
        self.remove_matching(Pattern::ANY.subject(subject).predicate(property));
    }
}

/// Adds triples with one subject to one graph.
pub struct Description<'e, 's> {
    /// The edit that they are part of.
    pub edit: &'e mut Edit<'s>,
    /// The graph.
    pub graph: Id,
    /// The subject.
    pub subject: Id,
}

impl Description<'_, '_> {
    /// Adds a value that has its id already.
    pub fn link(&mut self, property: NamedNodeRef<'_>, value: Id) -> &mut Self {
        let quad = Quad::new(self.subject, self.edit.intern(property), value, self.graph);
        self.edit.insert(quad);
        self
    }

    /// Adds any term as a value.
    pub fn add<'t>(&mut self, property: NamedNodeRef<'_>, value: impl Into<TermRef<'t>>) -> &mut Self {
        let value = self.edit.intern(value);
        self.link(property, value)
    }

    /// Adds a string, number or truth value.
    pub fn literal(&mut self, property: NamedNodeRef<'_>, value: impl Into<Literal>) -> &mut Self {
        self.add(property, &value.into())
    }

    /// Adds a class.
    pub fn a(&mut self, class: NamedNodeRef<'_>) -> &mut Self {
        self.add(rdf::TYPE, class)
    }
}

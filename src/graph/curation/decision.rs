//! Making, undoing and respecting decisions.

use oxigraph::model::NamedNode;
use rustc_hash::FxHashMap;

use super::Signature;
use crate::graph::provenance::now;
use crate::graph::vocab::{fg, prov};
use crate::graph::{Edit, Error, Graph, Refusal, Sought};
use crate::store::{Id, Pattern, Quad};

impl Graph<'_> {
    /// The decisions on a property of a subject, oldest first.
    pub fn decisions(&self, subject: Id, property: Id) -> Vec<Id> {
        let mut left: Vec<_> = self
            .having(fg::ABOUT, subject)
            .filter(|&decision| self.property_of(decision) == Some(property))
            .collect();
        let mut chain = Vec::new();
        while let Some(next) = left
            .iter()
            .position(|&next| self.values(next, prov::WAS_REVISION_OF).next() == chain.last().copied())
        {
            chain.push(left.swap_remove(next));
        }
        chain
    }

    /// An IRI named after some content, unless a song that once had the same id took that one along.
    pub(in crate::graph) fn unused_iri(&self, kind: &str, content: &[&str]) -> NamedNode {
        let mut iri = self.iris().derived(kind, content);
        while self.has(Pattern::ANY.subject(self.id(&iri))) {
            iri = self.iris().derived(kind, &[iri.as_str()]);
        }
        iri
    }

    /// The first decision on each property of a subject that curators have taken over, with that property.
    pub(in crate::graph) fn first_decisions(&self, subject: Id) -> impl Iterator<Item = (Id, Id)> {
        let first =
            self.having(fg::ABOUT, subject).filter(|&it| self.value(it, prov::WAS_REVISION_OF).is_none());
        first.filter_map(|decision| Some((decision, self.property_of(decision)?)))
    }

    fn property_of(&self, decision: Id) -> Option<Id> {
        self.values(decision, fg::PROPERTY).next()
    }

    /// The quads that state a property of a subject, as against those that infer it.
    pub(in crate::graph) fn stated(&self, subject: Id, property: Id) -> Vec<Quad> {
        let inferred = self.id(&self.iris().inferred());
        self.quads(Pattern::ANY.subject(subject).predicate(property))
            .filter(|quad| quad.graph != inferred)
            .collect()
    }
}

impl Edit<'_> {
    /// The curation graph.
    pub fn curation(&mut self) -> Id {
        let graph = self.iris().curation();
        self.intern(&graph)
    }

    /// Sets the values of a property on a curator's word, and returns the decision.
    ///
    /// It reads the state before the present batch, so many decisions cost one write; but apply the batch
    /// before deciding the same property of the same subject again.
    pub fn decide(&mut self, subject: Id, property: Id, values: &[Id], by: &Signature) -> Id {
        let replaced = self.graph_before().stated(subject, property);
        self.decide_instead_of(&replaced, subject, property, values, by)
    }

    pub(super) fn decide_instead_of(
        &mut self,
        replaced: &[Quad],
        subject: Id,
        property: Id,
        values: &[Id],
        by: &Signature,
    ) -> Id {
        let (curation, graph) = (self.curation(), self.graph_before());
        let earlier = graph.decisions(subject, property);
        let iri = graph
            .unused_iri("decision", &[graph.text(subject), graph.text(property), &earlier.len().to_string()]);
        self.journal.mention(subject);
        self.remove_matching(Pattern::ANY.subject(subject).predicate(property));
        values.iter().for_each(|&value| self.insert(Quad::new(subject, property, value, curation)));

        let mut decision = self.describe(curation, &iri);
        decision.a(fg::DECISION).link(fg::ABOUT, subject).link(fg::PROPERTY, property);
        decision.literal(fg::AUTHOR, by.author.as_str()).add(prov::GENERATED_AT_TIME, &now());
        by.reason.iter().for_each(|reason| _ = decision.literal(fg::REASON, reason.as_str()));
        earlier.last().into_iter().for_each(|&last| _ = decision.link(prov::WAS_REVISION_OF, last));
        values.iter().for_each(|&value| _ = decision.link(fg::VALUE, value));
        replaced.iter().for_each(|quad| _ = decision.link(fg::REPLACED, quad.object));
        replaced.first().into_iter().for_each(|quad| _ = decision.link(fg::REPLACED_IN, quad.graph));
        decision.subject
    }

    /// Takes a decision back, and restores what it replaced. It must be the latest on its property.
    pub fn undo(&mut self, decision: Id) -> Result<(), Error> {
        let (curation, graph) = (self.curation(), self.graph_before());
        let (Some(subject), Some(property)) =
            (graph.values(decision, fg::ABOUT).next(), graph.property_of(decision))
        else {
            return Err(Error::not_found(Sought::Decision, graph.text(decision)));
        };
        if graph.having(prov::WAS_REVISION_OF, decision).next().is_some() {
            return Err(Refusal::LaterDecision(graph.name(subject).to_owned()).into());
        }
        let home = graph.values(decision, fg::REPLACED_IN).next().unwrap_or(curation);
        let restored: Vec<_> =
            graph.values(decision, fg::REPLACED).map(|value| graph.successor(value)).collect();
        self.remove_matching(Pattern::ANY.subject(subject).predicate(property));
        self.remove_matching(Pattern::ANY.subject(decision));
        self.journal.mention(subject);
        restored.into_iter().for_each(|value| self.insert(Quad::new(subject, property, value, home)));
        Ok(())
    }

    /// States a source's facts about a subject, but for properties that a curator has taken over. Returns
    /// those on which the source has changed its word.
    pub(in crate::graph) fn state_unless_decided(
        &mut self,
        source: Id,
        subject: Id,
        mut facts: Vec<(Id, Id)>,
        speaks_of: impl Fn(Id) -> bool,
    ) -> Vec<Id> {
        let graph = self.graph_before();
        let (mut rewritten, mut overruled) = (Vec::new(), Vec::new());
        for (decision, property) in graph.first_decisions(subject).filter(|&(_, it)| speaks_of(it)) {
            let mut values: Vec<_> =
                facts.extract_if(.., |fact| fact.0 == property).map(|fact| fact.1).collect();
            values.sort_unstable();
            values.dedup();
            let is_ours = graph.values(decision, fg::REPLACED_IN).all(|home| home == source);
            if (is_ours || !values.is_empty())
                && !graph.values(decision, fg::REPLACED).eq(values.iter().copied())
            {
                overruled.extend(
                    (!graph.objects(subject, property).eq(values.iter().copied())).then_some(property),
                );
                rewritten.push((decision, values));
            }
        }
        for (decision, values) in rewritten {
            self.clear(decision, fg::REPLACED);
            self.clear(decision, fg::REPLACED_IN);
            let curation = self.curation();
            let mut description = self.describe_id(curation, decision);
            values
                .into_iter()
                .for_each(|value| _ = description.link(fg::REPLACED, value).link(fg::REPLACED_IN, source));
        }
        facts
            .into_iter()
            .for_each(|(property, value)| self.insert(Quad::new(subject, property, value, source)));
        overruled
    }

    /// The same, for any quads.
    pub(in crate::graph) fn state_all_unless_decided(&mut self, quads: Vec<Quad>) {
        let curation = self.curation();
        let decided: crate::store::IdSet =
            self.graph_before().pairs(fg::ABOUT).map(|(_, subject)| subject).collect();
        let mut contested = FxHashMap::<(Id, Id), Vec<(Id, Id)>>::default();
        for quad in quads {
            if decided.contains(quad.subject) && quad.graph != curation {
                contested.entry((quad.graph, quad.subject)).or_default().push((quad.predicate, quad.object));
            } else {
                self.insert(quad);
            }
        }
        contested.into_iter().for_each(|((source, subject), facts)| {
            _ = self.state_unless_decided(source, subject, facts, |_| true)
        });
    }
}

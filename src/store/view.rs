//! Reading one state of the store.

mod scan;

use std::cell::{Cell, OnceCell, RefCell};

use heed::RoTxn;
use oxigraph::model::{LiteralRef, TermRef};
use rustc_hash::FxHashMap;

use super::block::{Block, SPAN};
use super::index::{self, Index, Run};
use super::quad::Order;
use super::{Error, Failure, Id, IdSet, Pattern, Quad, Tables, dictionary};
pub use scan::Quads;

/// One unchanging state of the store.
#[derive(Clone)]
pub struct View<'a> {
    pub(super) txn: &'a RoTxn<'a>,
    tables: &'a Tables,
    pub(super) failure: &'a Failure,
    pub(super) hidden: Option<&'a IdSet>,
    /// The newest terms of a transaction, which are not in the tables yet.
    draft: Block<'a>,
    recent: Recent<'a>,
}

/// What was last read, which spares searching for it again. Joins mostly probe in order.
#[derive(Default)]
struct Recent<'a> {
    /// A few runs of each index, the latest first.
    runs: [[Cell<Run<'a>>; 4]; 2],
    /// A block of terms for each span of ids.
    blocks: RefCell<FxHashMap<u32, Block<'a>>>,
    /// Each predicate, with some ids that are none of its objects.
    gaps: OnceCell<Vec<(Id, Gap)>>,
}

/// From one id up to, but without, another.
type Gap = Cell<(u32, u32)>;

impl Clone for Recent<'_> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<'a> View<'a> {
    pub(super) fn new(txn: &'a RoTxn<'a>, tables: &'a Tables, failure: &'a Failure) -> Self {
        Self { txn, tables, failure, hidden: None, draft: Block::default(), recent: Recent::default() }
    }

    pub(super) fn with_draft(self, draft: Block<'a>) -> Self {
        Self { draft, ..self }
    }

    /// The same state without any quad that mentions one of `hidden`.
    pub fn hiding<'b>(&self, hidden: &'b IdSet) -> View<'b>
    where
        'a: 'b,
    {
        View {
            hidden: Some(hidden).filter(|ids| !ids.is_empty()),
            ..View::new(self.txn, self.tables, self.failure).with_draft(self.draft)
        }
    }

    /// Whether quads that mention this id are [hidden](Self::hiding).
    pub fn hides(&self, id: Id) -> bool {
        self.hidden.is_some_and(|hidden| hidden.contains(id))
    }

    /// The number of a term, or [`Id::ABSENT`].
    pub fn id<'t>(&self, term: impl Into<TermRef<'t>>) -> Id {
        let hash = dictionary::encode(term.into(), &mut Vec::with_capacity(128));
        self.failure.keep(self.tables.dictionary.id(self.txn, &hash)).flatten().unwrap_or(Id::ABSENT)
    }

    /// The term behind a number that this view gave.
    #[inline]
    pub fn term(&self, id: Id) -> TermRef<'a> {
        let known = self.recent.blocks.borrow().get(&(id.0 / SPAN)).and_then(|block| block.get(id));
        known.or_else(|| self.find_term(id)).and_then(dictionary::decode).unwrap_or_else(|| {
            self.failure.keep(Err::<(), _>(Error::Damaged(format!("term {} is missing", id.0))));
            LiteralRef::new_simple_literal("").into()
        })
    }

    fn find_term(&self, id: Id) -> Option<&'a [u8]> {
        self.draft.get(id).or_else(|| {
            let block = self.failure.keep(self.tables.dictionary.block(self.txn, id))?;
            self.recent.blocks.borrow_mut().insert(id.0 / SPAN, block);
            block.get(id)
        })
    }

    /// The highest number in use.
    pub(super) fn last_id(&self) -> Id {
        self.failure
            .keep(self.tables.dictionary.last_id(self.txn))
            .unwrap_or(Id::ABSENT)
            .max(self.draft.last())
    }

    /// The number of every term, in ascending order.
    pub(super) fn all_ids(&self) -> Vec<Id> {
        let stored = self.failure.keep(self.tables.dictionary.all_ids(self.txn));
        stored.into_iter().flatten().chain(self.draft.ids()).collect()
    }

    /// The IRI, blank node label or lexical form of a term.
    pub fn text(&self, id: Id) -> &'a str {
        match self.term(id) {
            TermRef::NamedNode(iri) => iri.as_str(),
            TermRef::BlankNode(node) => node.as_str(),
            TermRef::Literal(literal) => literal.value(),
        }
    }

    /// What [`Transaction::set_blob`](super::Transaction::set_blob) stored under a name.
    pub fn blob(&self, name: &str) -> Option<&'a [u8]> {
        self.failure.keep(self.tables.blobs.get(self.txn, name.as_bytes())).flatten()
    }

    /// The blobs whose names begin with `prefix`, in order of name.
    pub fn blobs(&self, prefix: &str) -> Vec<(&'a str, &'a [u8])> {
        let rows = self.tables.blobs.prefix_iter(self.txn, prefix.as_bytes()).and_then(Iterator::collect);
        let rows: Vec<(&[u8], &[u8])> = self.failure.keep(rows).unwrap_or_default();
        rows.into_iter().filter_map(|(name, bytes)| Some((str::from_utf8(name).ok()?, bytes))).collect()
    }

    /// The last of their names.
    pub fn last_blob(&self, prefix: &str) -> Option<&'a str> {
        let last = self
            .tables
            .blobs
            .rev_prefix_iter(self.txn, prefix.as_bytes())
            .and_then(|mut rows| rows.next().transpose());
        str::from_utf8(self.failure.keep(last)??.0).ok()
    }

    /// The quads that match: by predicate and object within a subject, and otherwise by object and subject
    /// within a predicate.
    pub fn quads(&self, pattern: Pattern) -> Quads<'a> {
        Quads::new(self, pattern, false)
    }

    /// The quads that match, but one only for a triple that several graphs hold.
    pub fn triples(&self, pattern: Pattern) -> Quads<'a> {
        Quads::new(self, pattern, true)
    }

    /// The values of a property, in any graph.
    pub fn objects(&self, subject: Id, predicate: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.triples(Pattern::ANY.subject(subject).predicate(predicate)).map(|quad| quad.object)
    }

    /// The things with a value of a property, in any graph.
    pub fn subjects(&self, predicate: Id, object: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.triples(Pattern::ANY.predicate(predicate).object(object)).map(|quad| quad.subject)
    }

    /// Whether any quad matches.
    pub fn has(&self, pattern: Pattern) -> bool {
        self.quads(pattern).next().is_some()
    }

    /// An upper bound on the matches, found without visiting them. It is exact unless quads are hidden, or
    /// the pattern names a graph, or a subject and an object without a predicate.
    pub fn estimate(&self, pattern: Pattern) -> usize {
        let count = |order, pattern: Pattern| {
            let range = pattern.range(order);
            match index::skip_to(self.run_from(order, *range.start()), *range.start()) {
                run @ [.., last] if index::key(last) > *range.end() => index::count_to(run, *range.end()),
                _ => self.failure.keep(self.index(order).count(self.txn, range)).unwrap_or(0),
            }
        };
        match (pattern.subject, pattern.predicate, pattern.object) {
            (Some(_), ..) => count(Order::Spog, pattern),
            (None, Some(_), Some(_)) => count(Order::Posg, pattern),
            (None, None, Some(object)) => self
                .predicates_to(object)
                .into_iter()
                .map(|id| count(Order::Posg, pattern.predicate(id)))
                .sum(),
            (None, predicate, None) => self.counts(predicate).into_iter().map(|(.., count)| count).sum(),
        }
    }

    /// A quad about this far into the [estimated](Self::estimate) matches. It may be hidden or of another graph.
    pub(super) fn sample(&self, pattern: Pattern, position: usize) -> Option<Quad> {
        if pattern.subject.is_none() && pattern.predicate.is_none() && pattern.object.is_some() {
            return self.quads(pattern).next();
        }
        let order = pattern.order();
        let low = *pattern.range(pattern.order()).start();
        let near = index::skip_to(self.run_from(order, low), low).get(position).map(index::key);
        let key =
            near.or_else(|| self.failure.keep(self.index(order).key_after(self.txn, low, position))?)?;
        Some(Quad::from_key(key, order))
    }

    /// The number of [triples](Self::triples) that match. Those of a predicate that one graph alone uses
    /// are not visited.
    pub fn count(&self, pattern: Pattern) -> usize {
        if self.hidden.is_some() || pattern.subject.is_some() || pattern.graph.is_some() {
            return self.triples(pattern).count();
        }
        let count = |graphs: &[(Id, Id, usize)]| match graphs {
            [(predicate, ..)] => self.estimate(pattern.predicate(*predicate)),
            _ => self.triples(pattern.predicate(graphs[0].0)).count(),
        };
        self.counts(pattern.predicate).chunk_by(|a, b| a.0 == b.0).map(count).sum()
    }

    /// The predicates in use, in one graph or in all, in ascending order.
    pub fn predicates(&self, graph: Option<Id>) -> Vec<Id> {
        let counts = self.counts(None).into_iter().filter(|count| graph.is_none_or(|graph| graph == count.1));
        let mut predicates: Vec<_> = counts.map(|(predicate, ..)| predicate).collect();
        predicates.dedup();
        predicates
    }

    /// The predicates that have an object, in ascending order. No index starts with the object, so each is asked;
    /// but one that lacks it lacks a whole stretch of ids, and need not be asked about those again.
    pub(super) fn predicates_to(&self, object: Id) -> Vec<Id> {
        let each = || self.predicates(None).into_iter().map(|id| (id, Cell::new((0, 0)))).collect();
        let has_object = |(predicate, gap): &&(Id, Gap)| {
            if (gap.get().0..gap.get().1).contains(&object.0) {
                return false;
            }
            let low = *Pattern::ANY.predicate(*predicate).object(object).range(Order::Posg).start();
            let run = self.run_from(Order::Posg, low);
            let (before, after) = run.split_at(run.len() - index::skip_to(run, low).len());
            let object_of = |bytes| {
                let quad = Quad::from_key(index::key(bytes), Order::Posg);
                (quad.predicate == *predicate).then_some(quad.object.0)
            };
            let start = before.last().map_or(object.0, |bytes| object_of(bytes).map_or(0, |last| last + 1));
            gap.set((start, after.first().and_then(object_of).unwrap_or(u32::MAX)));
            gap.get().1 == object.0
        };
        self.recent
            .gaps
            .get_or_init(each)
            .iter()
            .filter(has_object)
            .map(|(predicate, _)| *predicate)
            .collect()
    }

    /// The graphs that hold a quad.
    pub fn graphs(&self) -> Vec<Id> {
        let graphs: IdSet = self.counts(None).into_iter().map(|(_, graph, _)| graph).collect();
        graphs.iter().filter(|&graph| self.hidden.is_none() || self.has(Pattern::ANY.graph(graph))).collect()
    }

    /// Each predicate and graph with its number of quads, hidden ones included.
    pub(super) fn counts(&self, predicate: Option<Id>) -> Vec<(Id, Id, usize)> {
        let number = |bytes: &[u8]| bytes.try_into().map_or(0, u64::from_be_bytes);
        let row = |row: heed::Result<(&[u8], &[u8])>| {
            row.map(|(key, count)| {
                (Id((number(key) >> 32) as u32), Id(number(key) as u32), number(count) as usize)
            })
        };
        let rows: heed::Result<Vec<_>> = match predicate {
            Some(id) => self
                .tables
                .counts
                .prefix_iter(self.txn, &id.0.to_be_bytes())
                .and_then(|rows| rows.map(row).collect()),
            None => self.tables.counts.iter(self.txn).and_then(|rows| rows.map(row).collect()),
        };
        self.failure.keep(rows).unwrap_or_default()
    }

    pub(super) fn index(&self, order: Order) -> Index {
        match order {
            Order::Spog => self.tables.spog,
            Order::Posg => self.tables.posg,
        }
    }

    pub(super) fn run_from(&self, order: Order, low: u128) -> Run<'a> {
        let recent = &self.recent.runs[order as usize];
        let holds = |run: &Cell<Run<'_>>| matches!(run.get(), [first, .., last] if (index::key(first)..=index::key(last)).contains(&low));
        let (at, run) = match recent.iter().position(holds) {
            Some(at) => (at, recent[at].get()),
            None => (
                recent.len() - 1,
                self.failure.keep(self.index(order).run_from(self.txn, low)).unwrap_or_default(),
            ),
        };
        recent[..=at].iter().fold(run, |run, place| place.replace(run));
        run
    }
}

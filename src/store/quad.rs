//! Quads of term numbers, and the keys that they sort by.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

/// The number of a term. It means nothing outside the transaction or view that gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) u32);

impl Id {
    /// Stands for any term that the store does not hold, and matches nothing.
    pub const ABSENT: Self = Self(0);

    /// The id as a blob keeps it. Its term must stay in the store for as long as the blob relies on it.
    pub(crate) fn to_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(bytes))
    }
}

/// A set of [`Id`]s.
#[derive(Debug, Clone, Default)]
pub struct IdSet(FixedBitSet);

impl IdSet {
    /// Adds an id, and tells whether it was new.
    pub fn insert(&mut self, id: Id) -> bool {
        let bit = id.0 as usize;
        if bit >= self.0.len() {
            self.0.grow((bit + 1).next_power_of_two());
        }
        !self.0.put(bit)
    }

    /// Takes an id out.
    pub fn remove(&mut self, id: Id) {
        if self.contains(id) {
            self.0.remove(id.0 as usize);
        }
    }

    /// Whether the id is in the set.
    pub fn contains(&self, id: Id) -> bool {
        self.0.contains(id.0 as usize)
    }

    /// Whether the set holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// The ids in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        self.0.ones().map(|bit| Id(bit as u32))
    }
}

impl Extend<Id> for IdSet {
    fn extend<I: IntoIterator<Item = Id>>(&mut self, ids: I) {
        for id in ids {
            self.insert(id);
        }
    }
}

impl FromIterator<Id> for IdSet {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}

/// Everything that can be reached from `starts`, breadth first and each once, so a cycle does no harm.
pub fn reachable<I: IntoIterator<Item = Id>>(
    starts: impl IntoIterator<Item = Id>,
    next: impl Fn(Id) -> I,
) -> Vec<Id> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut found = starts.into_iter().filter(|&id| seen.insert(id)).collect::<Vec<_>>();
    let mut done = 0;
    while let Some(&id) = found.get(done) {
        found.extend(next(id).into_iter().filter(|&id| seen.insert(id)));
        done += 1;
    }
    found
}

/// A triple in a named graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quad {
    pub subject: Id,
    pub predicate: Id,
    pub object: Id,
    pub graph: Id,
}

impl Quad {
    /// A quad from its parts.
    pub fn new(subject: Id, predicate: Id, object: Id, graph: Id) -> Self {
        Self { subject, predicate, object, graph }
    }

    /// The subject, predicate, object and graph.
    pub fn ids(self) -> [Id; 4] {
        [self.subject, self.predicate, self.object, self.graph]
    }

    /// The same with other terms in place of some.
    pub fn with_terms(self, terms: &rustc_hash::FxHashMap<Id, Id>) -> Self {
        let [subject, predicate, object, graph] = self.ids().map(|id| *terms.get(&id).unwrap_or(&id));
        Self::new(subject, predicate, object, graph)
    }

    pub(super) fn key(self, order: Order) -> u128 {
        let ids = match order {
            Order::Spog => self.ids(),
            Order::Posg => [self.predicate, self.object, self.subject, self.graph],
        };
        ids.into_iter().fold(0, |key, id| key << 32 | u128::from(id.0))
    }

    pub(super) fn from_key(key: u128, order: Order) -> Self {
        let [first, second, third, graph] = [96, 64, 32, 0].map(|shift| Id((key >> shift) as u32));
        match order {
            Order::Spog => Self::new(first, second, third, graph),
            Order::Posg => Self::new(third, first, second, graph),
        }
    }
}

/// The order of an index. The graph comes last, so that copies of a triple are neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Spog,
    Posg,
}

/// A quad with gaps, each of which matches anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pattern {
    pub subject: Option<Id>,
    pub predicate: Option<Id>,
    pub object: Option<Id>,
    pub graph: Option<Id>,
}

impl Pattern {
    /// Matches every quad.
    pub const ANY: Self = Self { subject: None, predicate: None, object: None, graph: None };

    /// Narrows to one subject.
    pub fn subject(self, id: Id) -> Self {
        Self { subject: Some(id), ..self }
    }

    /// Narrows to one predicate.
    pub fn predicate(self, id: Id) -> Self {
        Self { predicate: Some(id), ..self }
    }

    /// Narrows to one object.
    pub fn object(self, id: Id) -> Self {
        Self { object: Some(id), ..self }
    }

    /// Narrows to one graph.
    pub fn graph(self, id: Id) -> Self {
        Self { graph: Some(id), ..self }
    }

    /// The index that serves it.
    pub(super) fn order(self) -> Order {
        if self.subject.is_some() || self == Self::ANY { Order::Spog } else { Order::Posg }
    }

    /// The keys that start with what the pattern fixes.
    pub(super) fn range(self, order: Order) -> RangeInclusive<u128> {
        let columns = match order {
            Order::Spog => [self.subject, self.predicate, self.object],
            Order::Posg => [self.predicate, self.object, self.subject],
        };
        let mut low = 0;
        let mut free = u128::MAX;
        for (id, shift) in columns.into_iter().map_while(|id| id).zip([96, 64, 32]) {
            low |= u128::from(id.0) << shift;
            free >>= 32;
        }
        low..=low | free
    }
}

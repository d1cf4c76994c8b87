//! Encoded terms with consecutive ids, kept as one LMDB value under the last of those ids.
//!
//! A search of the tree then serves many terms. A value is [`SEVERAL`], the number of terms, where each ends and
//! their bytes; or else a lone term. One that was removed is empty.

use super::Id;

/// No block spans a multiple of this, so an id tells which block it would share with others.
pub(super) const SPAN: u32 = 128;

/// A block takes no more terms beyond this size, since removing one writes them all again.
const FULL_BYTES: usize = 32 << 10;

/// No encoded term starts with this.
const SEVERAL: u8 = 0xff;

#[derive(Clone, Copy, Default)]
pub(super) struct Block<'a> {
    first: u32,
    /// Where each term but the last ends.
    ends: &'a [[u8; 4]],
    bytes: &'a [u8],
}

impl<'a> Block<'a> {
    pub(super) fn open(last: Id, value: &'a [u8]) -> Option<Self> {
        let [SEVERAL, others, rest @ ..] = value else {
            return Some(Self { first: last.0, ends: &[], bytes: value });
        };
        let (ends, bytes) = rest.split_at_checked(4 * usize::from(*others))?;
        Some(Self { first: last.0.checked_sub((*others).into())?, ends: ends.as_chunks().0, bytes })
    }

    #[inline]
    pub(super) fn get(&self, id: Id) -> Option<&'a [u8]> {
        let at = Some(id.0.checked_sub(self.first)? as usize).filter(|&at| at <= self.ends.len())?;
        let end =
            |at: usize| self.ends.get(at).map_or(self.bytes.len(), |&end| u32::from_le_bytes(end) as usize);
        self.bytes.get(at.checked_sub(1).map_or(0, end)..end(at)).filter(|term| !term.is_empty())
    }

    pub(super) fn last(&self) -> Id {
        Id(self.first + self.ends.len() as u32)
    }

    /// The ids that it has terms for.
    pub(super) fn ids(self) -> impl Iterator<Item = Id> + use<'a> {
        (self.first..=self.last().0).map(Id).filter(move |&id| self.get(id).is_some())
    }
}

/// A block in the making.
#[derive(Default)]
pub(super) struct Draft {
    first: u32,
    ends: Vec<[u8; 4]>,
    bytes: Vec<u8>,
}

impl Draft {
    /// Adds a term, whose id is above those before and within their span.
    pub(super) fn push(&mut self, id: Id, term: &[u8]) {
        if self.is_empty() {
            self.first = id.0;
        }
        self.ends.resize((id.0 - self.first) as usize, (self.bytes.len() as u32).to_le_bytes());
        self.bytes.extend(term);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes.len() >= FULL_BYTES || self.block().last().0 % SPAN == SPAN - 1
    }

    pub(super) fn block(&self) -> Block<'_> {
        Block { first: self.first, ends: &self.ends, bytes: &self.bytes }
    }

    /// What to store.
    pub(super) fn into_value(self) -> Vec<u8> {
        match self.ends.len() {
            0 => self.bytes,
            others => [&[SEVERAL, others as u8], self.ends.as_flattened(), &self.bytes].concat(),
        }
    }
}

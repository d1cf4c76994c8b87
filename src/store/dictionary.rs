//! Terms to numbers and back. A literal is kept exactly as it was written.

use heed::{RoTxn, RwTxn};
use oxigraph::model::vocab::xsd;
use oxigraph::model::{BlankNodeRef, LiteralRef, NamedNodeRef, TermRef};
use xxhash_rust::xxh3::xxh3_128;

use super::block::{Block, Draft};
use super::{Id, Table};

const IRI: u8 = 0;
const BLANK: u8 = 1;
const TAGGED: u8 = 2;
const TYPED: u8 = 3;
/// Literals of these types are tagged from here on, and need not spell their type out.
const COMMON: u8 = 16;
const COMMON_TYPES: [NamedNodeRef<'_>; 6] =
    [xsd::STRING, xsd::INTEGER, xsd::DECIMAL, xsd::DOUBLE, xsd::BOOLEAN, xsd::DATE_TIME];

/// Stands for a term in a key, since LMDB's keys hold at most 511 bytes.
pub(super) type Hash = [u8; 16];

#[derive(Clone, Copy)]
pub(super) struct Dictionary {
    pub(super) terms: Table,
    pub(super) ids: Table,
}

/// Writes a term into `bytes`, in place of what they held.
pub(super) fn encode(term: TermRef<'_>, bytes: &mut Vec<u8>) -> Hash {
    let (tag, qualifier, text) = match term {
        TermRef::NamedNode(iri) => (IRI, None, iri.as_str()),
        TermRef::BlankNode(node) => (BLANK, None, node.as_str()),
        TermRef::Literal(literal) => {
            match (literal.language(), COMMON_TYPES.iter().position(|&common| common == literal.datatype())) {
                (Some(language), _) => (TAGGED, Some(language), literal.value()),
                (None, Some(index)) => (COMMON + index as u8, None, literal.value()),
                (None, None) => (TYPED, Some(literal.datatype().as_str()), literal.value()),
            }
        }
    };
    bytes.clear();
    bytes.push(tag);
    if let Some(qualifier) = qualifier {
        bytes.extend(qualifier.as_bytes());
        bytes.push(0);
    }
    bytes.extend(text.as_bytes());
    hash(bytes)
}

pub(super) fn hash(encoded: &[u8]) -> Hash {
    xxh3_128(encoded).to_be_bytes()
}

#[inline]
pub(super) fn decode(bytes: &[u8]) -> Option<TermRef<'_>> {
    let (&tag, text) = bytes.split_first()?;
    let text = std::str::from_utf8(text).ok()?;
    Some(match tag {
        IRI => NamedNodeRef::new_unchecked(text).into(),
        BLANK => BlankNodeRef::new_unchecked(text).into(),
        TAGGED => {
            let (language, value) = text.split_once('\0')?;
            LiteralRef::new_language_tagged_literal_unchecked(value, language).into()
        }
        TYPED => {
            let (datatype, value) = text.split_once('\0')?;
            LiteralRef::new_typed_literal(value, NamedNodeRef::new_unchecked(datatype)).into()
        }
        _ => LiteralRef::new_typed_literal(text, *COMMON_TYPES.get(usize::from(tag.checked_sub(COMMON)?))?)
            .into(),
    })
}

fn id_from(bytes: &[u8]) -> Option<Id> {
    Some(Id(u32::from_be_bytes(bytes.try_into().ok()?)))
}

fn block<'a>((last, value): (&[u8], &'a [u8])) -> Block<'a> {
    id_from(last).and_then(|last| Block::open(last, value)).unwrap_or_default()
}

impl Dictionary {
    pub(super) fn id(self, txn: &RoTxn<'_>, hash: &Hash) -> heed::Result<Option<Id>> {
        Ok(self.ids.get(txn, hash)?.and_then(id_from))
    }

    /// The block that holds an id, if any does.
    pub(super) fn block<'a>(self, txn: &'a RoTxn<'_>, id: Id) -> heed::Result<Block<'a>> {
        Ok(self.terms.get_greater_than_or_equal_to(txn, &id.0.to_be_bytes())?.map(block).unwrap_or_default())
    }

    pub(super) fn last_id(self, txn: &RoTxn<'_>) -> heed::Result<Id> {
        Ok(self.terms.last(txn)?.and_then(|(id, _)| id_from(id)).unwrap_or(Id::ABSENT))
    }

    pub(super) fn all_ids(self, txn: &RoTxn<'_>) -> heed::Result<Vec<Id>> {
        let blocks: Vec<_> = self.terms.iter(txn)?.map(|row| row.map(block)).collect::<Result<_, _>>()?;
        Ok(blocks.into_iter().flat_map(Block::ids).collect())
    }

    /// Stores terms. Their ids cannot be looked up until [`Self::register`].
    pub(super) fn store(self, txn: &mut RwTxn<'_>, draft: Draft) -> heed::Result<()> {
        if draft.is_empty() {
            return Ok(());
        }
        self.terms.put(txn, &draft.block().last().0.to_be_bytes(), &draft.into_value())
    }

    pub(super) fn register(self, txn: &mut RwTxn<'_>, hash: &Hash, id: Id) -> heed::Result<()> {
        self.ids.put(txn, hash, &id.0.to_be_bytes())
    }

    /// Removes terms, whose ids are in ascending order.
    pub(super) fn remove(self, txn: &mut RwTxn<'_>, mut ids: &[Id]) -> heed::Result<()> {
        while let Some(&first) = ids.first() {
            let block = self.block(txn, first)?;
            let mut kept = Draft::default();
            let mut hashes = Vec::new();
            let last = block.last();
            let (removed, rest) = ids.split_at(ids.partition_point(|&id| id <= last).max(1));
            ids = rest;
            for (id, term) in block.ids().filter_map(|id| Some((id, block.get(id)?))) {
                if removed.contains(&id) { hashes.push(hash(term)) } else { kept.push(id, term) }
            }
            hashes.iter().try_for_each(|hash| self.ids.delete(txn, hash).map(drop))?;
            self.terms.delete(txn, &last.0.to_be_bytes())?;
            self.store(txn, kept)?;
        }
        Ok(())
    }
}

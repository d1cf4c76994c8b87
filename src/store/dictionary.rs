//! Terms to numbers and back. A literal is kept exactly as it was written.

use heed::{PutFlags, RoTxn, RwTxn};
use oxigraph::model::vocab::xsd;
use oxigraph::model::{BlankNodeRef, LiteralRef, NamedNodeRef, TermRef};
use xxhash_rust::xxh3::xxh3_128;

use super::tables::Table;
use super::{Error, Id};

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

fn decode(bytes: &[u8]) -> Option<TermRef<'_>> {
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

impl Dictionary {
    pub(super) fn id(self, txn: &RoTxn<'_>, hash: &Hash) -> heed::Result<Option<Id>> {
        Ok(self.ids.get(txn, hash)?.and_then(id_from))
    }

    pub(super) fn term<'a>(self, txn: &'a RoTxn<'_>, id: Id) -> Result<TermRef<'a>, Error> {
        let term = self.terms.get(txn, &id.0.to_be_bytes())?.and_then(decode);
        term.ok_or_else(|| Error::Damaged(format!("term {} is missing", id.0)))
    }

    pub(super) fn last_id(self, txn: &RoTxn<'_>) -> heed::Result<Id> {
        Ok(self.terms.last(txn)?.and_then(|(id, _)| id_from(id)).unwrap_or(Id::ABSENT))
    }

    pub(super) fn all_ids(self, txn: &RoTxn<'_>) -> heed::Result<Vec<Id>> {
        self.terms.iter(txn)?.filter_map(|row| row.map(|(id, _)| id_from(id)).transpose()).collect()
    }

    /// Stores a term under an id above all others. It cannot be looked up until [`Self::register`].
    pub(super) fn append(self, txn: &mut RwTxn<'_>, id: Id, encoded: &[u8]) -> heed::Result<()> {
        self.terms.put_with_flags(txn, PutFlags::APPEND, &id.0.to_be_bytes(), encoded)
    }

    pub(super) fn register(self, txn: &mut RwTxn<'_>, hash: &Hash, id: Id) -> heed::Result<()> {
        self.ids.put(txn, hash, &id.0.to_be_bytes())
    }

    pub(super) fn remove(self, txn: &mut RwTxn<'_>, id: Id) -> heed::Result<()> {
        if let Some(hash) = self.terms.get(txn, &id.0.to_be_bytes())?.map(hash) {
            self.ids.delete(txn, &hash)?;
            self.terms.delete(txn, &id.0.to_be_bytes())?;
        }
        Ok(())
    }
}

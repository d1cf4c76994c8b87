//! What a song's dossier comes to, once its layers are laid together and its private columns are set apart.

use crate::graph::privacy::{PrivateColumns, RESTRICTED, Secrets, restricts};
use crate::graph::sources::Dossier;
use crate::read;
use crate::read::catalogue::{Entry, Field, Record};

/// What the public and the staff are to see of a song's sources.
pub(super) struct Reading {
    pub record: Record,
    pub secrets: Secrets,
    /// Why its labels could not be made out, if they could not.
    pub fault: Option<read::Error>,
}

impl Reading {
    pub fn of(dossier: &Dossier, private: &PrivateColumns) -> Self {
        let (own, secrets) = if private.is_empty() { Default::default() } else { private.apply(dossier) };
        let entries: Vec<&Entry> = if private.is_empty() {
            dossier.entries().map(|(entry, _)| entry).collect()
        } else {
            own.iter().collect()
        };
        let is_label = |entry: &&Entry| matches!(entry.role.field, Some(Field::Label(_)));
        let (mut record, fault) = match Record::of(entries.iter().copied()) {
            Ok(record) => (record, None),
            Err(fault) => {
                (Record::of(entries.into_iter().filter(|it| !is_label(it))).unwrap_or_default(), Some(fault))
            }
        };
        if dossier.inherited && !dossier.access().any(|word| restricts(&word)) {
            record.values.retain(|(field, _)| *field != Field::Access);
            record.values.push((Field::Access, RESTRICTED.into()));
        }
        Self { record, secrets, fault }
    }
}

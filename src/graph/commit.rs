//! The life of an edit: it begins, every consequence of it is drawn, and it becomes durable.

use super::history::{Act, Journal};
use super::privacy::{Exposure, Watch};
use super::{Edit, Error, inference, ontology};
use crate::store::Store;

impl<'s> Edit<'s> {
    /// Makes a change and its inferences durable together, as one step of the history, and tells what it meant for
    /// the public. If `change` fails, the store stays as it was.
    pub fn perform<T>(
        store: &'s Store,
        act: &Act,
        change: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<(T, Exposure), Error> {
        let mut edit = Self::begin(store)?;
        let outcome = change(&mut edit)?;
        let exposure = edit.settle()?;
        edit.commit(act)?;
        Ok((outcome, exposure))
    }

    /// Starts an edit, after bringing what an earlier version wrote up to date.
    pub fn begin(store: &'s Store) -> Result<Self, Error> {
        let mut edit = Self::new(store.write()?);
        edit.set_base(edit.iris().clone());
        if ontology::is_outdated(&edit.before_batch()) {
            inference::update(&mut edit)?;
        }
        edit.intern_fields();
        edit.upgrade_privacy();
        edit.take_changes();
        edit.journal = Journal::default();
        edit.watch = Watch::of(&edit.graph());
        Ok(edit)
    }

    /// Draws every consequence of the change, and tells what it means for the public.
    pub fn settle(&mut self) -> Result<Exposure, Error> {
        if !self.is_modified() {
            return Ok(Exposure::default());
        }
        self.uphold_restrictions();
        inference::update(self)?;
        Ok(self.settle_privacy())
    }

    /// Makes a [settled](Self::settle) change durable.
    pub fn commit(mut self, act: &Act) -> Result<(), Error> {
        self.write_history(act)?;
        self.into_transaction().commit()?;
        Ok(())
    }
}

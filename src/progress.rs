//! How long work tells how far it has come.

/// Hears of the steps of some work. `()` hears nothing.
pub trait Progress: Sync {
    /// This many more steps are to come.
    fn expect(&self, _steps: usize) {}

    /// One step is done.
    fn advance(&self) {}
}

impl Progress for () {}

//! Classification.

pub(crate) mod words;

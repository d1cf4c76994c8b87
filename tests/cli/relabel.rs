//! The relabel commands.

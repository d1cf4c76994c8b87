//! The search commands.

//! The audio commands.

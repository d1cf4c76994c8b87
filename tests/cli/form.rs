//! The form commands.

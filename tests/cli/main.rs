//! The real binary, run in a scratch folder.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod agreement;
mod audio;
mod catalogues;
mod curation;
mod exports;
mod faults;
mod findings;
mod form;
mod history;
mod identity;
mod layers;
mod linked_data;
mod privacy;
mod relabel;
mod schemes;
mod search;
mod server;
mod support;
mod upgrade;
mod withholding;

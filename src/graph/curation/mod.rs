//! What curators decide: a song's labels and fields, and the names and places of labels.
//!
//! A decision takes over one property of one subject. Its values go into the curation graph; what the
//! source said leaves the merged graph but stays readable on the decision, where later imports keep it
//! current. So no import undoes a decision, and a decision can always be undone.

mod classes;
mod decision;
mod merging;
mod removal;
mod songs;
mod update;

/// Who decides, and why.
#[derive(Debug, Clone, Default)]
pub struct Signature {
    /// The curator's name.
    pub author: String,
    /// The reason, if one was given.
    pub reason: Option<String>,
}

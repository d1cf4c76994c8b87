//! What curators decide: a song's labels and fields, and the names and places of labels.
//!
//! A decision takes over one property of one subject. Its values go into the curation graph; what the
//! source said leaves the merged graph but stays readable on the decision, where later imports keep it
//! current. So no import undoes a decision, and a decision can always be undone.
//!
//! ```
//! use folkgraph::archive::curation::Signature;
//! use folkgraph::archive::{Access, Archive, Error, ImportOptions};
//! # use folkgraph::intake;
//! # let folder = tempfile::tempdir()?;
//! # let catalogue = folder.path().join("songs.csv");
//! # std::fs::write(&catalogue, "id,genre\n1,dance\n")?;
//! # let source = intake::sources(&[catalogue], &Default::default())?.remove(0);
//! # let batch = source.read(&indicatif::ProgressBar::hidden())?;
//! # let archive = Archive::create(&folder.path().join("store"))?;
//! # archive.edit(|edit| edit.import(&source, batch, ImportOptions::default()))?;
//!
//! let genre = || archive.read(Access::Public, |graph| graph.show_field(graph.find_song("1")?, "genre"));
//! let by = Signature { author: "curator".into(), reason: Some("The singer calls it one".into()) };
//! archive.edit(|edit| {
//!     let song = edit.graph().find_song("1")?;
//!     edit.set_field(song, "genre", &["lullaby".into()], &by)
//! })?;
//! assert_eq!(genre()?, "lullaby");
//!
//! archive.edit(|edit| {
//!     let song = edit.graph().find_song("1")?;
//!     edit.undo_field(song, "genre")
//! })?;
//! assert_eq!(genre()?, "dance");
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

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

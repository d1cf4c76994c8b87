//! What the public may not see: restricted songs, private columns, and whatever would give them away.
//!
//! All of it is `fg:restricted`, and is [hidden] beneath every query, page and export alike, by leaving out each
//! quad that mentions it. A song is restricted by its access, and a [column](columns) on the archive's word. At the
//! end of every edit the [check] then sees to the rest: the [names] that only restricted songs had, and the
//! findings that rest on something newly withheld. What is gone from the store is [remembered] by its digests.

mod check;
mod columns;
mod exposure;
mod hidden;
mod names;
mod remembered;
mod restriction;
mod upgrade;
mod watch;

pub(super) use columns::{PrivateColumns, Secrets, is_telling};
pub use exposure::{Exposure, Release};
pub(super) use remembered::Authority;
pub(super) use restriction::Restriction;
pub(super) use watch::Watch;

use super::state::truth;
use super::vocab::fg;
use super::{Access, Graph};
use crate::store::Id;
use crate::text::fold;

/// The access of a song that folkgraph itself withholds.
pub(super) const RESTRICTED: &str = "restricted";

impl Graph<'_> {
    /// Runs `read` on this graph as someone with this access sees it. Within an edit, what is withheld is still
    /// what was before it.
    pub fn seen_with<T>(&self, access: Access, read: impl FnOnce(&Graph<'_>) -> T) -> T {
        match access {
            Access::Private => read(self),
            Access::Public => read(&Graph::public(self.hiding(&self.hidden_set()))),
        }
    }

    /// Runs `read` on all of the graph, whoever is looking. What it finds must not be shown.
    pub(super) fn unveiled<T>(&self, read: impl FnOnce(&Graph<'_>) -> T) -> T {
        read(&Graph::new(self.hiding(&Default::default())))
    }

    /// Whether something is withheld in its own right.
    pub fn is_restricted(&self, thing: Id) -> bool {
        self.flag(thing, fg::RESTRICTED)
    }

    /// Everything that is.
    fn restricted(&self) -> impl Iterator<Item = Id> {
        self.having(fg::RESTRICTED, self.id(truth()))
    }

    pub fn restricted_songs(&self) -> impl Iterator<Item = Id> {
        let (of_type, song) = (self.id(super::vocab::rdf::TYPE), self.id(fg::SONG));
        self.restricted().filter(move |&thing| self.objects(thing, of_type).any(|class| class == song))
    }

    /// Whether a song's present access withholds it, which within an edit its inferences may not show yet.
    pub(super) fn has_restricting_access(&self, song: Id) -> bool {
        self.values(song, fg::ACCESS).any(|access| restricts(self.text(access)))
    }

    /// Whether there are findings that this view withholds until they are made again.
    pub fn withholds_findings(&self) -> bool {
        self.unveiled(|whole| whole.instances(fg::ANALYSIS).any(|analysis| self.hides(analysis)))
    }

    /// Whether this view leaves out any song or column.
    pub fn withholds_songs_or_columns(&self) -> bool {
        self.unveiled(|whole| {
            let is_data = |thing| whole.is_a(thing, fg::SONG) || whole.is_a(thing, fg::COLUMN);
            whole.restricted().any(|thing| self.hides(thing) && is_data(thing))
        })
    }
}

/// Whether a catalogue's `access` value withholds a song. Any word that is not known to open it does.
pub(super) fn restricts(access: &str) -> bool {
    !matches!(fold(access).as_str(), "" | "public" | "open" | "open access" | "free" | "unrestricted")
}

//! What two songs may have in common.

use crate::graph::sources::Dossier;
use crate::intake::Digest;
use crate::text::fold;

/// A digest of something about a song, given its id and dossier, unless it has no such thing.
pub(super) type Sign = fn(&str, &Dossier) -> Option<Digest>;

/// Whether two songs have different files and titles, and so may share no more than a melody.
pub(super) fn is_only_same_tune(new: &Dossier, old: &Dossier) -> bool {
    let differ = |sign: Sign| sign("", new).zip(sign("", old)).is_some_and(|(new, old)| new != old);
    differ(title) && (differ(file) || differ(notes))
}

/// An id as a spreadsheet or a tidy mind may leave it.
pub(super) fn plain(id: &str) -> String {
    fold(id).replace(|c: char| !c.is_alphanumeric(), "").trim_start_matches('0').to_owned()
}

pub(super) fn with_id(id: &str, sign: Digest) -> Option<Digest> {
    Some(Digest::of([id]).and(sign))
}

pub(super) fn id(id: &str, _: &Dossier) -> Option<Digest> {
    Some(Digest::of([id]))
}

pub(super) fn content(_: &str, dossier: &Dossier) -> Option<Digest> {
    Some(dossier.origin.as_ref()?.content)
}

pub(super) fn notes(_: &str, dossier: &Dossier) -> Option<Digest> {
    Some(dossier.origin.as_ref()?.notes)
}

pub(super) fn title(_: &str, dossier: &Dossier) -> Option<Digest> {
    dossier.title_digest()
}

pub(super) fn file(_: &str, dossier: &Dossier) -> Option<Digest> {
    Some(Digest::of([dossier.origin.as_ref()?.path.as_ref()?]))
}

/// A song's file and its place there. The only tune of a file is its first.
pub(super) fn place(_: &str, dossier: &Dossier) -> Option<Digest> {
    let origin = dossier.origin.as_ref()?;
    let start = origin.stretch.as_ref().map(|stretch| stretch.span.start.0.to_string());
    Some(Digest::of([origin.path.as_deref()?, origin.number.as_deref().or(start.as_deref()).unwrap_or("1")]))
}

//! Withholding stays with the content. What was withheld is withheld again, under whatever name it comes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use crate::graph::privacy::{Authority, Restriction, restricts};
use crate::graph::sources::{Dossier, Origin};
use crate::graph::{Edit, Error, Graph};
use crate::intake::{Digest, Failed};
use crate::music::contour::Span;
use crate::store::Id;

/// A restricted song that is known by some sign.
#[derive(Clone, Copy)]
struct Holder<'a> {
    /// Its id, if it is of the collection that is being imported.
    id: Option<&'a str>,
    authority: Authority,
    /// Whether it still has that content after the import.
    is_current: bool,
    /// Its stretch, if the sign is that of a tape.
    span: Option<Span>,
}

/// The restricted songs of the archive and of the import, by their signs.
#[derive(Default)]
struct Holders<'a>(FxHashMap<Digest, Vec<Holder<'a>>>);

impl<'a> Holders<'a> {
    fn add(&mut self, signs: Restriction, holder: Holder<'a>) {
        let stretch = signs.stretch.map(|(tape, span)| (tape, Some(span)));
        for (sign, span) in signs.digests.into_iter().map(|sign| (sign, None)).chain(stretch) {
            self.0.entry(sign).or_default().push(Holder { span, ..holder });
        }
    }

    /// The other songs that have a draft's content.
    fn of(&self, draft: &Draft, signs: &Restriction) -> Vec<Holder<'a>> {
        let origin = draft.dossier.origin.as_ref();
        let stretch = origin.and_then(|origin| origin.stretch.as_ref());
        let tapes = stretch.into_iter().flat_map(|it| it.tape.into_iter().chain([it.name_digest()]));
        let known = signs.digests.iter().copied().chain(tapes).chain(origin.map(notes_sign));
        let coincides = |holder: &Holder<'_>| {
            holder.span.zip(stretch).is_none_or(|(span, it)| span.coincides_with(it.span))
        };
        // So many alike are a default that a program wrote, and no one song.
        let holders = known
            .filter_map(|sign| self.0.get(&sign))
            .flat_map(|all| all.iter().copied().filter(coincides).take(100));
        holders.filter(|holder| holder.id != Some(&draft.id)).collect()
    }
}

/// All that is sure of a song which has only its triples.
fn notes_sign(origin: &Origin) -> Digest {
    Digest::of(["notes"]).and(origin.notes)
}

/// The sign of whatever songs a file holds.
fn any_song_in(file: &std::path::Path) -> Digest {
    Restriction::file_sign(file, Some("*"))
}

impl Draft {
    /// What it would be known by, had it been withheld before.
    fn signs(&self, collection: &str) -> Restriction {
        if self.before.is_some() {
            return self.dossier.signs(&self.id);
        }
        let mut signs = self.dossier.signs_with_address(collection, &self.id);
        let file = self.dossier.file();
        signs.digests.extend(file.filter(|_| self.dossier.row.is_empty()).map(any_song_in));
        signs
    }
}

/// What becomes of a song whose content is or was withheld.
pub(super) enum Inheritance {
    /// It is withheld too.
    Withheld,
    /// A word in its row opens it.
    Opened,
    /// The catalogue lists it as public beside the song that it restricts.
    ListedBeside(String),
}

impl Graph<'_> {
    /// Withholds each draft that has the content of a withheld song, unless its row says otherwise and may. Returns
    /// the drafts that it found, by their numbers.
    pub(super) fn inherit(
        &self,
        collection: &str,
        drafts: &mut [Draft],
    ) -> Result<Vec<(usize, Inheritance)>, Error> {
        for draft in
            drafts.iter_mut().filter(|draft| draft.access_cell.as_ref().is_some_and(|it| !it.is_empty()))
        {
            draft.dossier.inherited = false;
        }
        let remembers = self.remembers_restrictions();
        let has_secrets = remembers
            || self.restricted_songs().next().is_some()
            || drafts.iter().any(Draft::is_restricted_by_sources);
        if !has_secrets || !drafts.iter().any(Draft::has_new_content) {
            return Ok(Vec::new());
        }
        let stored = self.stored_anywhere(self.restricted_songs())?;
        let changed: FxHashSet<_> =
            drafts.iter().filter(|it| it.has_new_content()).map(|it| it.id.as_str()).collect();
        let read: FxHashSet<_> =
            drafts.iter().filter(|it| it.music.is_some()).map(|it| it.id.as_str()).collect();
        let (mut holders, mut authorities) = (Holders::default(), FxHashMap::default());
        for (home, song) in &stored {
            let (id, authority) = (
                Some(song.id.as_str()).filter(|_| home == collection),
                self.authority_over(song.node, &song.dossier),
            );
            let (mut signs, origin) = (song.dossier.signs(&song.id), song.dossier.origin.as_ref());
            signs.digests.extend(origin.filter(|_| id.is_none()).and_then(Origin::address));
            let is_vague = song.dossier.is_adopted() && id.is_none_or(|id| !read.contains(id));
            signs.digests.extend(origin.filter(|_| is_vague).map(notes_sign));
            authorities.extend(id.map(|id| (id, authority)));
            holders.add(
                signs,
                Holder { id, authority, is_current: id.is_none_or(|id| !changed.contains(id)), span: None },
            );
        }
        for draft in drafts.iter() {
            let by_curator =
                authorities.get(draft.id.as_str()).filter(|it| **it == Authority::Curator).copied();
            if let Some(authority) =
                by_curator.or(draft.is_restricted_by_sources().then_some(Authority::Catalogue))
            {
                holders.add(
                    draft.dossier.signs(&draft.id),
                    Holder { id: Some(&draft.id), authority, is_current: true, span: None },
                );
            }
        }

        let judge = |(number, draft): (usize, &Draft)| {
            let signs = draft.signs(collection);
            let remembered = Some(&signs).filter(|_| remembers).and_then(|signs| self.remembered(signs));
            let (authority, fate) = judge(draft, &holders.of(draft, &signs), remembered)?;
            Some((number, authority, fate))
        };
        let found: Vec<_> =
            drafts.iter().enumerate().filter(|(_, it)| it.has_new_content()).filter_map(judge).collect();
        for (number, authority, _) in found.iter().filter(|(.., fate)| matches!(fate, Inheritance::Withheld))
        {
            match authority {
                Authority::Catalogue => drafts[*number].dossier.inherited = true,
                Authority::Curator => drafts[*number].inherits_decision = true,
            }
        }
        Ok(found.into_iter().map(|(number, _, fate)| (number, fate)).collect())
    }
}

/// What becomes of a draft, given the songs that have its content and what is remembered of it.
fn judge(
    draft: &Draft,
    holders: &[Holder<'_>],
    remembered: Option<Authority>,
) -> Option<(Authority, Inheritance)> {
    let authority = holders.iter().map(|holder| holder.authority).chain(remembered).max()?;
    let is_beside = |holder: &Holder<'_>| holder.id.is_some() && holder.is_current;
    let fate = match draft.access_cell.as_deref() {
        _ if authority == Authority::Curator => Inheritance::Withheld,
        _ if draft.is_restricted_by_sources() => return None,
        Some(_) if remembered.is_none() && holders.iter().all(is_beside) => {
            Inheritance::ListedBeside(holders[0].id?.to_owned())
        }
        Some(word) if !word.is_empty() && !restricts(word) => Inheritance::Opened,
        _ => Inheritance::Withheld,
    };
    Some((authority, fate))
}

impl Edit<'_> {
    /// Remembers the restriction in a row that was left out, for whenever its song comes.
    pub(super) fn remember_row(&mut self, collection: &str, row: &Failed) {
        let digests = match &row.file {
            Some(file) => vec![Restriction::file_sign(file, row.number.as_deref()), any_song_in(file)],
            None => vec![Restriction::id_sign(collection, &row.id)],
        };
        self.remember(&Restriction { digests, stretch: None }, Authority::Catalogue);
    }

    /// Withholds those of some songs that came as RDF whose restriction is remembered.
    pub(super) fn withhold_remembered(&mut self, songs: &[Id]) -> Result<(), Error> {
        let graph = self.graph();
        let open = songs.iter().copied().filter(|&song| !graph.has_restricting_access(song));
        let mut found = graph.stored_anywhere(open)?;
        found.retain(|(home, song)| {
            graph.remembered(&song.dossier.signs_with_address(home, &song.id)).is_some()
        });
        for (_, song) in found {
            self.restrict_again(song.node);
            self.watch.report_upheld(song.node);
        }
        Ok(())
    }

    /// Keeps what is remembered in step with a draft that is written: it now carries any restriction on its content,
    /// and content that it gives up stays withheld.
    pub(super) fn pass_on_restriction(&mut self, collection: &str, draft: &Draft, song: Id) {
        if !draft.has_new_content() {
            return;
        }
        let mut signs = draft.signs(collection);
        signs.digests.extend(draft.dossier.file().filter(|_| !draft.dossier.row.is_empty()).map(any_song_in));
        self.forget(&signs);
        let given_up = draft.before.as_ref().filter(|_| self.watch.was_restricted(song));
        if let Some(before @ Dossier { origin: Some(origin @ Origin { stretch: None, .. }), .. }) = given_up {
            let authority = self.graph_before().authority_over(song, before);
            self.remember(&Restriction { digests: vec![origin.content], stretch: None }, authority);
        }
    }
}

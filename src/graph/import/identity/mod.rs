//! Which stored song each song of a source is.
//!
//! The surest signs are tried first, and each song is paired once. A song with an id of its own goes by that, unless
//! its content shows that the ids have changed. One that is named after its file goes by its content, or its stretch
//! of tape, before its name. What stays unclear is a [`Doubt`] if a restriction or decision hangs on it, and is
//! otherwise taken at face value.

mod pairing;
mod signs;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Doubt;
use super::arrival::Arrival;
use crate::graph::sources::{Dossier, Origin, StoredSong, Stretch};
use crate::intake::{Digest, Settings};
use pairing::{Pair, Pairing};
use signs::{Sign, content, file, id, is_only_same_tune, notes, place, plain, title, with_id};

/// What is known of the stored songs, besides their dossiers.
pub(super) struct Standing<'a> {
    /// Whether one is withheld or has decisions.
    pub has_stakes: &'a dyn Fn(&StoredSong) -> bool,
    /// Whether the source would have listed one under its id, had that not changed.
    pub is_expected: &'a dyn Fn(&StoredSong) -> bool,
}

/// The stored song that each arrival is, and what is unclear.
pub(super) fn pair<'a>(
    arrivals: &'a [Arrival],
    stored: &'a [StoredSong],
    standing: Standing<'a>,
    answers: &Settings,
    is_export: bool,
) -> (Vec<Option<usize>>, Vec<Doubt>) {
    let mut pairing = Pairing::new(arrivals, stored, standing);
    if is_export {
        pairing.join_by(id, |_| true);
    } else if !stored.is_empty() {
        pairing.pair_unchanged();
        pairing.take_answers(answers);
        pairing.pair_named();
        pairing.pair_unnamed();
        pairing.doubt_the_rest();
    }
    (pairing.partners, pairing.doubts)
}

impl Pairing<'_> {
    fn pair_unchanged(&mut self) {
        self.join_by(|id, it| with_id(id, content(id, it)?), |it| it.song.is_named);
        self.join_by(|id, it| Some(content(id, it)?.and(place(id, it)?)), |it| !it.song.is_named);
        self.join_by(
            |id, it| with_id(id, it.row_digest()?),
            |it| it.song.is_named && it.dossier.origin.is_none(),
        );
    }

    fn take_answers(&mut self, answers: &Settings) {
        let arrival = |id: &str| self.arrivals.binary_search_by(|it| it.song.id.as_str().cmp(id)).ok();
        let (new, same) = (answers.new.iter().filter_map(|id| arrival(id)), answers.same.iter());
        let stored = |id: &String| self.stored.iter().position(|song| song.id == *id);
        let same: Vec<_> = same.filter_map(|(old, new)| Some((arrival(new)?, stored(old)?))).collect();
        for arrival in new.collect::<Vec<_>>() {
            self.is_settled[arrival] = true;
        }
        self.join(same);
    }

    fn pair_named(&mut self) {
        let is_named = |arrival: &Arrival| arrival.song.is_named;
        let titled_row: Sign = |_, it| it.title_digest().and(it.row_digest());
        let respelt_id: Sign = |id, it| with_id(&plain(id), it.row_digest().unwrap_or_default());
        for sign in [content, titled_row, respelt_id] {
            self.follow_changed_ids(self.sole_pairs(sign, is_named));
        }
        self.doubt_shifted_titles();
        self.join_by(id, is_named);
        self.follow_changed_ids(self.sole_pairs(place, is_named));

        // A row that names no file leaves its song free for the file that is its own.
        for (arrival, partner) in self.arrivals.iter().zip(&self.partners) {
            if let (None, Some(partner)) = (&arrival.dossier.origin, partner) {
                self.is_taken[*partner] = false;
            }
        }
    }

    /// Pairs songs that are alike but for their ids, unless the rest shows that the ids are right.
    fn follow_changed_ids(&mut self, pairs: Vec<Pair>) {
        let (stored_by_id, arrivals_by_id) = self.open_by_id();
        let mut followed = Vec::new();
        for (arrival, stored) in pairs {
            let (new, old) = (&self.arrivals[arrival], &self.stored[stored]);
            if new.song.id == old.id || !(self.standing.is_expected)(old) {
                continue;
            }
            let namesake = stored_by_id.get(new.song.id.as_str()).map(|&it| &self.stored[it]);
            let successor = arrivals_by_id.get(old.id.as_str()).map(|&it| &self.arrivals[it].dossier);
            let verdict = [Dossier::row_digest, Dossier::title_digest].into_iter().find_map(|sign| {
                let is_alike = |a: &Dossier, b: &Dossier| sign(a).is_some() && sign(a) == sign(b);
                let ids_hold = namesake.is_some_and(|it| is_alike(&new.dossier, &it.dossier))
                    || successor.is_some_and(|it| is_alike(it, &old.dossier));
                let ids_changed = is_alike(&new.dossier, &old.dossier);
                (ids_hold != ids_changed).then_some(ids_changed)
            });
            let is_contested = namesake.is_some() || successor.is_some();
            let has_stakes =
                (self.standing.has_stakes)(old) || namesake.is_some_and(self.standing.has_stakes);
            match verdict {
                Some(true) => followed.push((arrival, stored)),
                None if !is_contested && !is_only_same_tune(&new.dossier, &old.dossier) => {
                    followed.push((arrival, stored))
                }
                None if is_contested && has_stakes => self.doubt((arrival, stored), namesake.is_some()),
                _ => {}
            }
        }
        self.join(followed);
    }

    /// Of rows without files, a title under another id may be a correction, or a table that was numbered anew.
    fn doubt_shifted_titles(&mut self) {
        let (stored_by_id, _) = self.open_by_id();
        for (arrival, stored) in self.sole_pairs(title, |it| it.song.is_named && it.dossier.origin.is_none())
        {
            let (id, old) = (self.arrivals[arrival].song.id.as_str(), &self.stored[stored]);
            if id != old.id && (self.standing.is_expected)(old) && (self.standing.has_stakes)(old) {
                self.doubt((arrival, stored), stored_by_id.contains_key(id));
            }
        }
    }

    fn pair_unnamed(&mut self) {
        let is_score = |it: &Arrival| !it.song.is_named && it.song.recording.is_none();
        let is_unnamed = |it: &Arrival| !it.song.is_named;
        self.pair_stretches(|_, stretch| stretch.tape);
        self.join_by(|id, it| Some(content(id, it)?.and(file(id, it)?)), is_score);
        self.join_by(|id, it| with_id(id, content(id, it)?), is_score);
        self.join_where_vacated(self.all_pairs(content, is_score));

        self.pair_stretches(|origin, _| origin.path.as_ref().map(|path| Digest::of([path])));
        let own_title: Sign = |id, it| Some(file(id, it)?.and(it.own_title_digest()?));
        self.join(self.sole_pairs(own_title, is_unnamed));
        self.join_by(place, is_score);

        // What is left are songs whose files are not known, and those that have both moved and changed.
        self.pair_stretches(|_, stretch| Some(Digest::of([&stretch.name])));
        let notes_and_title: Sign = |id, it| Some(notes(id, it)?.and(title(id, it).unwrap_or_default()));
        self.join_where_vacated(self.sole_pairs(notes_and_title, is_unnamed));
        self.join_by(|id, it| with_id(id, notes(id, it)?), |it| is_score(it) && it.song.number.is_none());
        self.pair_by_name();
        let listed: FxHashSet<_> = self.partners.iter().flatten().copied().collect();
        let mut titled = self.sole_pairs(title, is_score);
        titled.retain(|(_, stored)| listed.contains(stored) && self.stored[*stored].dossier.is_adopted());
        self.join(titled);
    }

    /// Pairs the songs of a tape whose stretches coincide best. A number that a person gave tips the balance.
    fn pair_stretches(&mut self, tape: fn(&Origin, &Stretch) -> Option<Digest>) {
        let stretch = |dossier: &Dossier| {
            let origin = dossier.origin.as_ref()?;
            Some((tape(origin, origin.stretch.as_ref()?)?, origin.stretch.as_ref()?.span))
        };
        let mut by_tape = FxHashMap::<_, Vec<_>>::default();
        for (number, song) in self.open_stored() {
            if let Some((tape, span)) = stretch(&song.dossier).filter(|_| self.is_vacated(song)) {
                by_tape.entry(tape).or_default().push((number, span));
            }
        }
        let mut scored = Vec::new();
        for (number, arrival) in self.open_arrivals().filter(|(_, it)| !it.song.is_named) {
            let Some((tape, span)) = stretch(&arrival.dossier) else { continue };
            let is_numbered = arrival.song.recording.as_ref().is_some_and(|it| it.is_numbered);
            for &(stored, old) in
                by_tape.get(&tape).into_iter().flatten().filter(|(_, old)| old.coincides_with(span))
            {
                let shared = span.overlap(old).0;
                let bonus = if is_numbered && self.stored[stored].id == arrival.song.id { 0.5 } else { 0.0 };
                scored.push((shared / (span.length().0 + old.length().0 - shared) + bonus, (number, stored)));
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.join(scored.into_iter().map(|(_, pair)| pair));
    }

    /// Pairs songs of one name, unless the stored one's own file is still there and is plainly another song.
    fn pair_by_name(&mut self) {
        // A song that is merely the third on a tape is not thereby the one that was the third before.
        let is_meant = |it: &Arrival| {
            !it.song.is_named
                && it.song.recording.as_ref().is_none_or(|cut| cut.is_numbered || !it.song.id.contains('#'))
        };
        for (arrival, stored) in self.all_pairs(id, is_meant) {
            let (new, old) = (&self.arrivals[arrival].dossier, &self.stored[stored]);
            if self.is_vacated(old)
                || new.own_title_digest().is_some_and(|it| Some(it) == old.dossier.own_title_digest())
            {
                self.join([(arrival, stored)]);
            } else if (self.standing.has_stakes)(old) && new.own_title_digest().is_none() {
                self.doubt((arrival, stored), false);
            }
        }
    }

    /// Asks about each new song that has much in common with one that has vanished.
    fn doubt_the_rest(&mut self) {
        let mut is_paired = vec![false; self.stored.len()];
        for &stored in self.partners.iter().flatten() {
            is_paired[stored] = true;
        }
        let has_gone = |song: &StoredSong| {
            (self.standing.is_expected)(song) && (self.is_vacated(song) || song.dossier.table.is_some())
        };
        let vanished = self.stored.iter().enumerate().filter(|&(number, _)| !is_paired[number]);
        let vanished: Vec<_> =
            vanished.filter(|(_, song)| (self.standing.has_stakes)(song) && has_gone(song)).collect();
        let bare_row: Sign = |_, it| it.row_digest().filter(|_| it.origin.is_none());
        let own_title: Sign = |_, it| it.own_title_digest();
        let plain_id: Sign = |id, _| Some(Digest::of([plain(id)]));
        for sign in [notes, place, own_title, bare_row, plain_id] {
            let known: FxHashMap<_, _> = vanished
                .iter()
                .filter_map(|&(number, it)| Some((sign(&it.id, &it.dossier)?, number)))
                .collect();
            let twin = |(number, it): (usize, &Arrival)| {
                Some((number, *known.get(&sign(&it.song.id, &it.dossier)?)?))
            };
            for pair in
                self.open_arrivals().filter(|_| !known.is_empty()).filter_map(twin).collect::<Vec<_>>()
            {
                self.doubt(pair, false);
            }
        }
    }
}

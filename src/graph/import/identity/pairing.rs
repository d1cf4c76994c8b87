//! Pairing arriving songs with stored ones, each at most once.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Standing;
use super::signs::Sign;
use crate::graph::import::Doubt;
use crate::graph::import::arrival::Arrival;
use crate::graph::sources::StoredSong;

/// An arriving song and a stored one, by their numbers.
pub(super) type Pair = (usize, usize);

pub(super) struct Pairing<'a> {
    pub arrivals: &'a [Arrival],
    pub stored: &'a [StoredSong],
    pub standing: Standing<'a>,
    /// The files that the source has now.
    files: FxHashSet<&'a Path>,
    /// For each arrival, the stored song that it is.
    pub partners: Vec<Option<usize>>,
    pub is_settled: Vec<bool>,
    is_doubted: Vec<bool>,
    pub is_taken: Vec<bool>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Pairing<'a> {
    pub fn new(arrivals: &'a [Arrival], stored: &'a [StoredSong], standing: Standing<'a>) -> Self {
        Self {
            files: arrivals
                .iter()
                .filter(|_| !stored.is_empty())
                .filter_map(|it| it.song.file.as_deref())
                .collect(),
            partners: vec![None; arrivals.len()],
            is_settled: vec![false; arrivals.len()],
            is_doubted: vec![false; arrivals.len()],
            is_taken: vec![false; stored.len()],
            doubts: Vec::new(),
            arrivals,
            stored,
            standing,
        }
    }

    /// Whether a stored song's file no longer accounts for it: it is gone, is not known, or has just been read.
    pub fn is_vacated(&self, song: &StoredSong) -> bool {
        song.dossier.file().is_none_or(|file| self.files.contains(file) || !file.exists())
    }

    pub fn open_arrivals(&self) -> impl Iterator<Item = (usize, &Arrival)> {
        self.arrivals.iter().enumerate().filter(|&(number, _)| !self.is_settled[number])
    }

    pub fn open_stored(&self) -> impl Iterator<Item = (usize, &StoredSong)> {
        self.stored.iter().enumerate().filter(|&(number, _)| !self.is_taken[number])
    }

    /// The stored songs and the named arrivals that are not paired yet, each by id.
    pub fn open_by_id(&self) -> (FxHashMap<String, usize>, FxHashMap<String, usize>) {
        let named = self.open_arrivals().filter(|(_, it)| it.song.is_named);
        (
            self.open_stored().map(|(number, song)| (song.id.clone(), number)).collect(),
            named.map(|(number, it)| (it.song.id.clone(), number)).collect(),
        )
    }

    /// The arrivals and stored songs that are not paired yet, for each sign that some of both have.
    fn groups(&self, sign: Sign, is_meant: impl Fn(&Arrival) -> bool) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
        for (number, arrival) in self.open_arrivals().filter(|(_, arrival)| is_meant(arrival)) {
            if let Some(sign) = sign(&arrival.song.id, &arrival.dossier) {
                groups.entry(sign).or_default().0.push(number);
            }
        }
        if groups.is_empty() {
            return Vec::new();
        }
        for (number, song) in self.open_stored() {
            if let Some((_, stored)) = sign(&song.id, &song.dossier).and_then(|sign| groups.get_mut(&sign)) {
                stored.push(number);
            }
        }
        let mut groups: Vec<_> = groups.into_values().filter(|(_, stored)| !stored.is_empty()).collect();
        groups.sort_unstable();
        groups
    }

    /// The songs that share a sign, in order where several do. Those whose files are gone come first.
    pub fn all_pairs(&self, sign: Sign, is_meant: impl Fn(&Arrival) -> bool) -> Vec<Pair> {
        let pairs = |(arrivals, mut stored): (Vec<usize>, Vec<usize>)| {
            if stored.len() > 1 {
                stored.sort_by_cached_key(|&it| (!self.is_vacated(&self.stored[it]), &self.stored[it].id));
            }
            arrivals.into_iter().zip(stored)
        };
        self.groups(sign, is_meant).into_iter().flat_map(pairs).collect()
    }

    /// The songs that share a sign with no others.
    pub fn sole_pairs(&self, sign: Sign, is_meant: impl Fn(&Arrival) -> bool) -> Vec<Pair> {
        let groups = self.groups(sign, is_meant).into_iter();
        groups
            .filter(|(arrivals, stored)| arrivals.len() + stored.len() == 2)
            .map(|(new, old)| (new[0], old[0]))
            .collect()
    }

    pub fn join_by(&mut self, sign: Sign, is_meant: impl Fn(&Arrival) -> bool) {
        self.join(self.all_pairs(sign, is_meant));
    }

    /// A song whose own file is still there has been copied, and not moved.
    pub fn join_where_vacated(&mut self, mut pairs: Vec<Pair>) {
        pairs.retain(|&(_, stored)| self.is_vacated(&self.stored[stored]));
        self.join(pairs);
    }

    pub fn join(&mut self, pairs: impl IntoIterator<Item = Pair>) {
        for (arrival, stored) in pairs {
            if !self.is_settled[arrival] && !self.is_taken[stored] {
                self.partners[arrival] = Some(stored);
                self.is_settled[arrival] = true;
                self.is_taken[stored] = true;
            }
        }
    }

    pub fn doubt(&mut self, (arrival, stored): Pair, is_id_taken: bool) {
        let (arriving, stored) = (self.arrivals[arrival].song.id.clone(), self.stored[stored].id.clone());
        if !self.is_doubted[arrival] {
            self.is_doubted[arrival] = true;
            self.doubts.push(Doubt::Song { arriving, stored, is_id_taken });
        }
    }
}

//! A scheme or a column as the analyses take it.

use oxigraph::model::NamedNode;
use rustc_hash::FxHashMap;

use super::{Error, Graph, Numbering, Refusal};
use crate::labels::{Background, Class, Criterion, Kind, Scheme, classes_of_values, number_in};
use crate::mine::Side;
use crate::read::catalogue::values_in;
use crate::store::{Id, IdSet};

/// The classes that some songs are in, with the way back to the graph.
#[derive(Debug, Clone)]
pub struct Labelling {
    /// Which scheme or column it is.
    pub kind: Kind,
    /// The classes that have songs, in order, and each song's labels.
    pub scheme: Scheme,
    /// The IRI of each class.
    pub iris: Vec<NamedNode>,
    /// For a column, the values in each class.
    pub criteria: Option<Vec<Criterion>>,
}

impl Labelling {
    /// The number of a class, if any song is in it.
    pub fn position(&self, iri: &NamedNode) -> Option<usize> {
        self.iris.iter().position(|known| known == iri)
    }
}

impl Graph<'_> {
    /// The labels that the songs have in one scheme.
    pub fn labelling(&self, songs: &Numbering, kind: Kind) -> Labelling {
        self.labelling_beside(songs, kind, Vec::new())
    }

    /// The same, with some further classes that none of the songs need be in.
    fn labelling_beside(&self, songs: &Numbering, kind: Kind, further: Vec<Id>) -> Labelling {
        let pairs = self.links(self.implied(kind));
        let pairs: Vec<_> = pairs.filter_map(|(song, class)| Some((songs.index(song)?, class))).collect();
        let used: IdSet = pairs.iter().map(|&(_, class)| class).chain(further).collect();
        let mut used: Vec<_> = used.iter().collect();
        used.sort_by_cached_key(|&class| (self.name(class), self.text(class)));
        let numbers: FxHashMap<Id, usize> = used.iter().copied().zip(0..).collect();

        let mut labels = vec![Vec::new(); songs.ids().len()];
        for (song, class) in pairs {
            labels[song].push(numbers[&class]);
        }
        let class = |&class: &Id| Class {
            path: self.name(class).to_owned(),
            parents: self.parents(class).iter().filter_map(|parent| numbers.get(parent).copied()).collect(),
        };
        Labelling {
            kind,
            scheme: Scheme::new(used.iter().map(class).collect(), labels),
            iris: used.iter().map(|&class| self.iri(class)).collect(),
            criteria: None,
        }
    }

    /// The same for a scheme or for a column, whose values then make the classes.
    pub fn labelling_or_column(&self, songs: &Numbering, kind: Kind) -> Result<Labelling, Error> {
        if self.has_scheme(kind) {
            return Ok(self.labelling(songs, kind));
        }
        let values = self.songs_by_value(songs, kind);
        let counted: Vec<_> = values.iter().map(|(text, songs)| (text.as_str(), songs.len())).collect();
        let classes = classes_of_values(&counted).map_err(|cause| Refusal::UnfitColumn(kind, cause))?;

        let mut labels = vec![Vec::new(); songs.ids().len()];
        for (class, (_, members)) in classes.iter().enumerate() {
            for &song in members.iter().flat_map(|&value| &values[value].1) {
                labels[song].push(class);
            }
        }
        let criteria: Vec<_> = classes.into_iter().map(|(criterion, _)| criterion).collect();
        let class = |criterion: &Criterion| Class { path: criterion.name(), parents: Vec::new() };
        Ok(Labelling {
            kind,
            scheme: Scheme::new(criteria.iter().map(class).collect(), labels),
            iris: criteria.iter().map(|criterion| self.iris().value_class(kind, criterion)).collect(),
            criteria: Some(criteria),
        })
    }

    /// Which of some songs are in one class, and of which that is known.
    pub fn side_of_class(&self, songs: &Numbering, kind: Kind, class: Id, background: Background) -> Side {
        if let Some(criterion) = self.criterion(class).filter(|_| !self.has_scheme(kind)) {
            return self.side_of_values(songs, kind, &criterion, background);
        }
        let labelling = self.labelling_beside(songs, kind, self.ancestors(class));
        Side::of_class(
            &labelling.scheme,
            labelling.position(&self.iri(class)).unwrap_or_default(),
            background,
        )
    }

    /// The same for some values of a column. A value that is no number settles nothing about a range.
    pub fn side_of_values(
        &self,
        songs: &Numbering,
        column: Kind,
        criterion: &Criterion,
        background: Background,
    ) -> Side {
        const INSIDE: usize = 0;
        const OUTSIDE: usize = 1;
        let mut labels = vec![Vec::new(); songs.ids().len()];
        for (value, holders) in self.songs_by_value(songs, column) {
            if matches!(criterion, Criterion::Range(..)) && number_in(&value).is_none() {
                continue;
            }
            let class = if criterion.admits(&value) { INSIDE } else { OUTSIDE };
            for song in holders {
                labels[song].push(class);
            }
        }
        let classes = vec![Class { path: String::new(), parents: Vec::new() }; 2];
        Side::of_class(&Scheme::new(classes, labels), INSIDE, background)
    }

    /// Each value in a column, with the songs that have it.
    pub(super) fn songs_by_value(&self, songs: &Numbering, column: Kind) -> Vec<(String, Vec<usize>)> {
        let mut by_cell = FxHashMap::<Id, Vec<usize>>::default();
        for (song, cell) in
            self.public_properties_named(column.name()).into_iter().flat_map(|it| self.links(it))
        {
            by_cell.entry(cell).or_default().extend(songs.index(song));
        }
        let mut by_value = FxHashMap::<String, Vec<usize>>::default();
        for (cell, songs) in by_cell {
            for value in values_in(self.text(cell)) {
                by_value.entry(value).or_default().extend(&songs);
            }
        }
        by_value.into_iter().collect()
    }
}

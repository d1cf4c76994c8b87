//! The classes and patterns that some findings are about.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Conjunct;
use crate::graph::Labelling;
use crate::labels::Background;
use crate::mine::{Corpus, Side};
use crate::music::{Pattern, Sequence};

/// The melody or the chords of each thing that is counted.
pub(super) type Sequences<'a> = Vec<Option<&'a dyn Sequence>>;

/// Findings whose `class` and `with` are indices of conjuncts, each with its side and those broader than it.
#[derive(Default)]
pub(super) struct Traits {
    pub(super) conjuncts: Vec<Conjunct>,
    pub(super) sides: Vec<Side>,
    pub(super) above: Vec<Vec<usize>>,
}

impl Traits {
    /// Adds the classes at some indices of a scheme, and changes each index to that of its conjunct.
    pub(super) fn add_classes<'i>(
        &mut self,
        labelling: &Labelling,
        background: Background,
        indices: impl Iterator<Item = &'i mut usize>,
    ) {
        let (start, mut used, mut number_of) = (self.conjuncts.len(), Vec::new(), FxHashMap::default());
        for index in indices {
            *index = *number_of.entry(*index).or_insert_with(|| {
                used.push(*index);
                start + used.len() - 1
            });
        }
        let scheme = &labelling.scheme;
        self.sides.par_extend(used.par_iter().map(|&class| Side::of_class(scheme, class, background)));
        for class in used {
            self.above.push(
                scheme.ancestors(class)[1..]
                    .iter()
                    .filter_map(|above| number_of.get(above).copied())
                    .collect(),
            );
            let path = scheme.classes()[class].path.clone();
            self.conjuncts.push(Conjunct::Class {
                kind: labelling.kind,
                iri: labelling.iris[class].clone(),
                path,
                criterion: labelling.criteria.as_ref().map(|criteria| criteria[class].clone()),
            });
        }
    }

    /// Adds patterns, which must come first so that they keep their indices.
    pub(super) fn add_patterns(
        &mut self,
        patterns: Vec<Pattern>,
        sequences: &Sequences<'_>,
        corpus: &Corpus,
    ) {
        self.above = vec![Vec::new(); patterns.len()];
        self.conjuncts = patterns.iter().cloned().map(Conjunct::Pattern).collect();
        self.sides = Side::of_patterns(patterns, sequences, corpus.songs());
    }
}

//! Proposing tune families and duplicates, which needs no labels.

use std::collections::BTreeMap;

use oxigraph::model::{Literal, Term};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{Clue, Material, Proposal, Proposals, Topic};
use crate::graph::Labelling;
use crate::labels::Kind;
use crate::similar::{self, Family, Neighbour};

impl Material<'_, '_> {
    /// The nearest melodies of every song, for [`families`](Self::families) and [`duplicates`](Self::duplicates).
    pub fn neighbours(&self) -> Vec<Vec<Neighbour>> {
        similar::neighbours(&self.evidence.iter().map(|song| song.melody).collect::<Vec<_>>())
    }

    /// A family for each song that has variants and no family: that of its variants, or else a new one.
    pub fn families(&self, neighbours: &[Vec<Neighbour>]) -> Proposals {
        let (labelling, rejected) =
            (self.graph.labelling(self.songs, Kind::FAMILY), self.rejected(Topic::Label(Kind::FAMILY)));
        let mut list = Vec::new();
        for family in similar::families(neighbours) {
            let members: FxHashSet<_> = family.members.iter().map(|member| member.song).collect();
            let (name, label) = self.name_family(&family, &labelling);
            // A rejection under the family's first name holds when other members have made it a label.
            let names = [label.clone(), Literal::from(name.as_str()).into()];
            let is_rejected = |song| names.iter().any(|name| rejected.contains(&(song, name.clone())));
            for member in family
                .members
                .iter()
                .filter(|it| labelling.scheme.labels(it.song).is_empty() && !is_rejected(it.song))
            {
                let kin = neighbours[member.song].iter().filter(|near| members.contains(&near.song));
                list.push(aligned(member.song, name.clone(), label.clone(), member.score, kin.take(3)));
            }
        }
        self.proposals("cluster", Topic::Label(Kind::FAMILY), "alignment", json!({}), list)
    }

    /// For each song that all but repeats the melody of an earlier one, the closest such song.
    pub fn duplicates(&self, neighbours: &[Vec<Neighbour>]) -> Proposals {
        let (rejected, mut closest) = (self.rejected(Topic::Duplicate), BTreeMap::new());
        for (original, copy) in similar::near_duplicates(neighbours) {
            let label = Term::from(self.graph.iri(self.songs.ids()[original]));
            if !rejected.contains(&(copy.song, label.clone())) {
                let (name, other) =
                    (self.songs.names()[original].clone(), Neighbour { song: original, ..copy });
                closest
                    .entry(copy.song)
                    .or_insert_with(|| aligned(copy.song, name, label, copy.score, [other].iter()));
            }
        }
        self.proposals("cluster", Topic::Duplicate, "alignment", json!({}), closest.into_values().collect())
    }

    /// The commonest label among the members. A new family is numbered after its most central song, in a way
    /// that does not give that song away if it is restricted later.
    fn name_family(&self, family: &Family, labelling: &Labelling) -> (String, Term) {
        let mut counts = BTreeMap::<usize, usize>::new();
        for &class in family.members.iter().flat_map(|member| labelling.scheme.labels(member.song)) {
            *counts.entry(class).or_default() += 1;
        }
        if let Some((class, _)) = counts.into_iter().max_by_key(|&(_, count)| count) {
            return (labelling.scheme.classes()[class].path.clone(), labelling.iris[class].clone().into());
        }
        let centre =
            self.graph.iris().derived("family", &[self.graph.text(self.songs.ids()[family.members[0].song])]);
        let name = format!("Family {}", &centre.as_str()[centre.as_str().len() - 8..]);
        (name.clone(), Literal::from(name).into())
    }
}

fn aligned<'a>(
    song: usize,
    name: String,
    label: Term,
    score: f32,
    kin: impl Iterator<Item = &'a Neighbour>,
) -> Proposal {
    let (evidence, neighbours) =
        (vec![Clue::Alignment { score }], kin.map(|it| (it.song, it.score)).collect());
    Proposal { song, name, probability: score, instead_of: None, evidence, neighbours, label }
}

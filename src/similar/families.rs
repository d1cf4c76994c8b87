//! Songs that belong together: near-duplicates, tune families, and groups of variants.

use std::collections::BTreeMap;

use super::Neighbour;
use super::graph::KEPT;
use crate::music::words::of_title;

/// The score from which two melodies are the same but for a note or two in twenty.
pub const NEAR_DUPLICATE: f32 = 0.9;

/// The score from which one link is enough to put two songs in a group.
const VARIANT: f32 = 0.5;

/// The score from which a link counts towards a family. Chosen on thirteen Meertens families.
const RELATED: f32 = 0.33;

/// The more songs there are, the better the best of their chance likenesses. So a link must also score this much
/// above the last neighbour of the usual song, though never more than a close variant does.
const ABOVE_CHANCE: f32 = 0.28;
const SURELY_RELATED: f32 = 0.65;

/// How many of a song's neighbours it can be linked to.
const LINKS: usize = 10;

/// A title that more songs share, such as "Reel" or "Untitled", names no tune. Nor do looser links than
/// duplication grow a group beyond this size, since a chain of them can run through a whole archive.
const LARGEST_GROUP: usize = 60;

/// Songs whose melodies seem to be variants of one tune.
#[derive(Debug, Clone, PartialEq)]
pub struct Family {
    /// Each song with its best score against another member, the most central first.
    pub members: Vec<Neighbour>,
}

/// The pairs of all but identical melodies among [`neighbours`](super::neighbours), each once, closest first.
pub fn near_duplicates(neighbours: &[Vec<Neighbour>]) -> Vec<(usize, Neighbour)> {
    links(neighbours, NEAR_DUPLICATE)
}

/// The families of two songs or more among [`neighbours`](super::neighbours), largest first.
///
/// Each song joins the family to which its links weigh most, until none moves (Biemann's Chinese whispers,
/// in a fixed order). Unlike connected components, one chance likeness does not join two families.
pub fn families(neighbours: &[Vec<Neighbour>]) -> Vec<Family> {
    let mut linked = vec![Vec::new(); neighbours.len()];
    for (song, other) in links(neighbours, (chance(neighbours) + ABOVE_CHANCE).clamp(RELATED, SURELY_RELATED))
    {
        linked[song].push(other);
        linked[other.song].push(Neighbour { song, ..other });
    }
    let mut family_of: Vec<_> = (0..linked.len()).collect();
    for _ in 0..20 {
        let before = family_of.clone();
        for (song, others) in linked.iter().enumerate() {
            let mut weights = BTreeMap::<usize, f32>::new();
            others.iter().for_each(|other| *weights.entry(family_of[other.song]).or_default() += other.score);
            let heaviest = weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
            family_of[song] = heaviest.map_or(song, |(family, _)| family);
        }
        if family_of == before {
            break;
        }
    }

    let mut members = BTreeMap::<usize, Vec<(f32, Neighbour)>>::new();
    for (song, others) in linked.iter().enumerate() {
        let kin = others.iter().filter(|other| family_of[other.song] == family_of[song]).map(|kin| kin.score);
        if let Some(score) = kin.clone().reduce(f32::max) {
            members.entry(family_of[song]).or_default().push((kin.sum(), Neighbour { song, score }));
        }
    }
    let family = |mut members: Vec<(f32, Neighbour)>| {
        members.sort_by(|a, b| b.0.total_cmp(&a.0));
        Family { members: members.into_iter().map(|(_, member)| member).collect() }
    };
    let mut families: Vec<_> = members.into_values().map(family).collect();
    families.sort_by_key(|family| std::cmp::Reverse(family.members.len()));
    families
}

/// The median score of the last neighbour.
fn chance(neighbours: &[Vec<Neighbour>]) -> f32 {
    let mut scores: Vec<_> =
        neighbours.iter().filter_map(|others| Some(others.get(KEPT - 1)?.score)).collect();
    scores.sort_unstable_by(f32::total_cmp);
    scores.get(scores.len() / 2).copied().unwrap_or(0.0)
}

/// For each song, a number that it shares with its variants: the songs of the same title, if `titles` are given,
/// and those of its [`neighbours`](super::neighbours) that are closely related. The numbers count up from zero.
pub fn variant_groups(neighbours: &[Vec<Neighbour>], titles: &[&str]) -> Vec<usize> {
    let mut groups = Groups { parent: (0..neighbours.len()).collect(), size: vec![1; neighbours.len()] };
    let mut titled = BTreeMap::<String, Vec<usize>>::new();
    for (song, title) in titles.iter().enumerate() {
        titled.entry(of_title(title)).or_default().push(song);
    }
    for (_, same) in titled.iter().filter(|(title, same)| !title.is_empty() && same.len() <= LARGEST_GROUP) {
        same.iter().for_each(|&song| groups.join(same[0], song, usize::MAX));
    }

    for (song, other) in links(neighbours, VARIANT) {
        groups.join(song, other.song, if other.score >= NEAR_DUPLICATE { usize::MAX } else { LARGEST_GROUP });
    }

    let mut numbers = BTreeMap::new();
    let number = |song| {
        let next = numbers.len();
        *numbers.entry(groups.root(song)).or_insert(next)
    };
    (0..neighbours.len()).map(number).collect()
}

/// Each pair that scores at least `least`, once, closest first.
fn links(neighbours: &[Vec<Neighbour>], least: f32) -> Vec<(usize, Neighbour)> {
    let mut pairs = BTreeMap::new();
    for (song, others) in neighbours.iter().enumerate() {
        for other in others.iter().take(LINKS).filter(|other| other.score >= least) {
            pairs.entry((song.min(other.song), song.max(other.song))).or_insert(other.score);
        }
    }
    let mut links: Vec<_> =
        pairs.into_iter().map(|((a, song), score)| (a, Neighbour { song, score })).collect();
    links.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    links
}

/// Disjoint sets, joined by size.
struct Groups {
    parent: Vec<usize>,
    size: Vec<usize>,
}

impl Groups {
    fn root(&self, mut song: usize) -> usize {
        while self.parent[song] != song {
            song = self.parent[song];
        }
        song
    }

    fn join(&mut self, a: usize, b: usize, limit: usize) {
        let mut roots = [self.root(a), self.root(b)];
        roots.sort_by_key(|&root| self.size[root]);
        let [small, large] = roots;
        if small != large && self.size[small] + self.size[large] <= limit {
            self.parent[small] = large;
            self.size[large] += self.size[small];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::music::Melody;
    use crate::similar::neighbours;
    use crate::similar::samples::{melody, variant, walk};

    /// Song `n` is a variant of tune `n % tunes`.
    fn archive(tunes: usize, songs: usize, one_in: u32) -> Vec<Melody> {
        let mut random = fastrand::Rng::with_seed(1);
        let tunes: Vec<_> = (0..tunes).map(|_| walk(&mut random, 32)).collect();
        tunes.iter().cycle().take(songs).map(|tune| melody(&variant(&mut random, tune, one_in))).collect()
    }

    fn near(melodies: &[Melody]) -> Vec<Vec<Neighbour>> {
        neighbours(&melodies.iter().map(Some).collect::<Vec<_>>())
    }

    #[test]
    fn planted_families_are_found() {
        let found = families(&near(&archive(20, 100, 8)));
        assert_eq!(found.len(), 20);
        for Family { members } in found {
            assert_eq!(members.iter().filter(|member| member.song % 20 == members[0].song % 20).count(), 5);
        }
    }

    #[test]
    fn duplicates_are_found_in_an_archive_of_several_leaves() {
        let found = near_duplicates(&near(&archive(2000, 2100, u32::MAX)));
        let pairs: Vec<_> = found.iter().map(|(song, other)| (*song, other.song)).collect();
        assert_eq!(pairs, (0..100).map(|song| (song, song + 2000)).collect::<Vec<_>>());
    }

    #[test]
    fn variants_share_a_title_or_a_tune() {
        let tunes = archive(3, 4, 16);
        let near = neighbours(&tunes.iter().map(Some).chain([None]).collect::<Vec<_>>());
        assert_eq!(variant_groups(&near, &["", "Ой, у полі", "", "Another", "ой у полі!"]), [0, 1, 2, 0, 1]);
        assert_eq!(variant_groups(&neighbours(&[None; 100]), &["Reel"; 100]), (0..100).collect::<Vec<_>>());
    }

    #[test]
    fn a_link_must_stand_out_from_the_crowd() {
        let archive = |crowd: f32| {
            let other = |song: usize, rank: usize| Neighbour { song: (song + rank) % 100, score: crowd };
            let mut near: Vec<Vec<_>> =
                (0..100).map(|song| (1..=KEPT).map(|it| other(song, it)).collect()).collect();
            near[0][0].score = 0.45;
            families(&near).len()
        };
        assert_eq!([archive(0.05), archive(0.35)], [1, 0]);
    }
}

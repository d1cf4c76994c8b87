//! Finding many patterns in a song at once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Feature, Pattern, Sequence, Value, Viewpoint};

/// A trie of patterns.
#[derive(Default)]
pub struct Matcher {
    patterns: Vec<Pattern>,
    viewpoints: Vec<Viewpoint>,
    nodes: Vec<Node>,
    /// From a node and the first feature of a component to the nodes that follow.
    edges: FxHashMap<(usize, Feature), Vec<usize>>,
}

#[derive(Default)]
struct Node {
    /// The features of the component that leads here, besides its first.
    other_features: Vec<Feature>,
    /// The viewpoints of the first features that lead on.
    branches: Vec<Viewpoint>,
    /// The patterns that end here.
    ends: Vec<usize>,
}

/// Where a song holds a pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occurrence {
    /// The pattern's index among those given to [`Matcher::new`].
    pub pattern: usize,
    /// The indices of the notes.
    pub notes: Range<usize>,
}

impl Matcher {
    /// A matcher for these patterns.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        let mut matcher = Self { nodes: vec![Node::default()], ..Self::default() };
        for (index, pattern) in patterns.iter().enumerate() {
            let end = pattern
                .components()
                .iter()
                .fold(0, |node, component| matcher.child(node, component.features()));
            matcher.nodes[end].ends.push(index);
            matcher.viewpoints.extend(pattern.viewpoints());
        }
        matcher.viewpoints.sort_unstable();
        matcher.viewpoints.dedup();
        Self { patterns, ..matcher }
    }

    fn child(&mut self, node: usize, features: &[Feature]) -> usize {
        let first = features[0];
        let others = &features[1..];
        let children = self.edges.entry((node, first)).or_default();
        if let Some(&child) = children.iter().find(|&&child| self.nodes[child].other_features == others) {
            return child;
        }
        children.push(self.nodes.len());
        if !self.nodes[node].branches.contains(&first.0) {
            self.nodes[node].branches.push(first.0);
        }
        self.nodes.push(Node { other_features: others.to_vec(), ..Node::default() });
        self.nodes.len() - 1
    }

    /// Every occurrence in a song, by starting note.
    pub fn occurrences(&self, song: &impl Sequence) -> Vec<Occurrence> {
        let mut values: [Vec<Option<Value>>; Viewpoint::ALL.len()] = Default::default();
        for &viewpoint in &self.viewpoints {
            values[viewpoint as usize] = song.values(viewpoint);
        }
        let value = |viewpoint: Viewpoint, at: usize| values[viewpoint as usize].get(at).copied().flatten();
        let mut found = Vec::new();
        let mut reached = Vec::new();
        for start in 0..values.iter().map(Vec::len).max().unwrap_or(0) {
            reached.push((0, start));
            while let Some((node, at)) = reached.pop() {
                let Node { branches, ends, .. } = &self.nodes[node];
                let occurrence = |&pattern: &usize| Occurrence {
                    pattern,
                    notes: self.patterns[pattern].notes_from(start),
                };
                found.extend(ends.iter().map(occurrence));
                let features =
                    branches.iter().filter_map(|&viewpoint| Some((viewpoint, value(viewpoint, at)?)));
                for &child in features.filter_map(|feature| self.edges.get(&(node, feature))).flatten() {
                    let others = &self.nodes[child].other_features;
                    if others.iter().all(|&(viewpoint, wanted)| value(viewpoint, at) == Some(wanted)) {
                        reached.push((child, at + 1));
                    }
                }
            }
        }
        found
    }

    /// The indices of the patterns that a song holds, in ascending order.
    pub fn held_by(&self, song: &impl Sequence) -> Vec<usize> {
        let mut held: Vec<_> =
            self.occurrences(song).into_iter().map(|occurrence| occurrence.pattern).collect();
        held.sort_unstable();
        held.dedup();
        held
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::music::Melody;

    #[test]
    fn locates_overlapping_patterns_of_mixed_viewpoints() {
        let melody: Melody = "E4:1 C4:1 D4:1 E4:2".parse().unwrap();
        let patterns = ["[-4,+2,+2]", "[+2]", "[+2&duration:2]", "[+2,-4]", "duration[1,2]"];
        let matcher = Matcher::new(patterns.map(|text| text.parse().unwrap()).into());
        let mut found: Vec<_> = matcher
            .occurrences(&melody)
            .into_iter()
            .map(|o| (o.pattern, o.notes.start, o.notes.end))
            .collect();
        found.sort_unstable();
        assert_eq!(found, [(0, 0, 4), (1, 1, 3), (1, 2, 4), (2, 2, 4), (4, 2, 4)]);
    }
}

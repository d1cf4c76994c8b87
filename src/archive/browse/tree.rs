//! The classes of a scheme as a tree, and the largest of them as the axis of a chart.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Link, Page};
use crate::graph::Graph;
use crate::graph::vocab::skos;
use crate::labels::Kind;
use crate::store::Id;

/// A tree holds about this many classes; the rest are in the trees of their parents.
const TREE_SIZE: usize = 600;
/// The levels of a tree within that size, and of a larger one.
const FULL_DEPTH: usize = 5;
const SHALLOW_DEPTH: usize = 2;
/// A tree of up to this many branches is not divided into pages.
const UNDIVIDED: usize = 60;

/// The classes below one, or at the top of a scheme.
#[derive(Debug, Clone, Serialize)]
pub struct Tree {
    /// They, the largest first.
    pub branches: Page<Branch>,
    /// The number of songs in the largest.
    pub most_songs: usize,
}

/// A class in a tree.
#[derive(Debug, Clone, Serialize)]
pub struct Branch {
    /// The class.
    pub link: Link,
    /// How many songs are in it or below it.
    pub songs: usize,
    /// The classes directly below it, as far as the tree goes.
    pub below: Vec<Branch>,
}

/// One scheme of one state of the archive.
#[derive(Clone, Copy)]
pub(super) struct Hierarchy<'a, 'g> {
    pub graph: &'a Graph<'g>,
    pub kind: Kind,
}

impl Hierarchy<'_, '_> {
    /// The classes that have a song.
    pub fn used_classes(self) -> impl Iterator<Item = Id> {
        let Self { graph, kind } = self;
        graph.classes_in_any_state(kind).filter(move |&class| graph.members(kind, class).next().is_some())
    }

    /// The classes directly below one, or at the top, with their numbers of songs, the largest first.
    pub fn branches(self, parent: Option<Id>) -> Vec<(Id, usize)> {
        let Self { graph, kind } = self;
        let classes: Vec<_> = match parent {
            Some(parent) => graph.having(skos::BROADER, parent).collect(),
            None => {
                self.used_classes().filter(|&class| graph.value(class, skos::BROADER).is_none()).collect()
            }
        };
        let counted = classes.into_iter().map(|class| (class, graph.members(kind, class).count()));
        let mut counted: Vec<_> = counted.filter(|&(_, songs)| songs > 0).collect();
        counted.sort_by_cached_key(|&(class, songs)| (Reverse(songs), graph.name(class)));
        counted
    }

    pub fn tree(self, parent: Option<Id>, page: usize) -> Tree {
        let branches = self.branches(parent);
        let size =
            parent.map_or_else(|| self.used_classes().count(), |it| self.graph.descendants([it]).len());
        let depth = if size <= TREE_SIZE { FULL_DEPTH } else { SHALLOW_DEPTH };
        let branch = |&counted: &(Id, usize)| self.branch(counted, depth);
        Tree {
            most_songs: branches.first().map_or(1, |&(_, songs)| songs),
            branches: match branches.len() {
                ..=UNDIVIDED => Page::of_length(UNDIVIDED, &branches, 1, branch),
                _ => Page::of(&branches, page, branch),
            },
        }
    }

    fn branch(self, (class, songs): (Id, usize), depth: usize) -> Branch {
        let below = if depth > 1 { self.branches(Some(class)) } else { Vec::new() };
        Branch {
            link: Link::of(self.graph, class),
            songs,
            below: below.into_iter().map(|it| self.branch(it, depth - 1)).collect(),
        }
    }

    /// The largest classes below one, in order of name: its children, each opened up in turn if there is room.
    pub fn axis(self, parent: Option<Id>, room: usize) -> Vec<Id> {
        let children_or_itself = |class: Option<Id>| {
            let children: Vec<_> = self.branches(class).into_iter().map(|(child, _)| child).collect();
            if children.is_empty() { Vec::from_iter(class) } else { children }
        };
        let mut classes = children_or_itself(parent);
        let opened: Vec<_> =
            classes.iter().take(room).flat_map(|&class| children_or_itself(Some(class))).collect();
        if opened.len() <= room || classes.len() < 3 {
            classes = opened;
            classes.sort_by_cached_key(|&class| Reverse(self.graph.members(self.kind, class).count()));
        }
        classes.truncate(room);
        classes.sort_by_key(|&class| self.graph.name(class));
        classes
    }
}

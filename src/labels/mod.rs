//! Labels as the analyses see them: a hierarchy of classes, and what each song's annotation settles.
//!
//! Songs and classes are plain indices. A scheme may be of genres, places, modes or anything else.
//!
//! ```
//! use folkgraph::labels::{Background, Class, Scheme};
//!
//! let class = |path: &str, parents: &[usize]| Class { path: path.into(), parents: parents.into() };
//! let classes = vec![class("dance", &[]), class("dance > jig", &[0]), class("lullaby", &[])];
//! let scheme = Scheme::new(classes, [vec![1], vec![0], vec![2], vec![]]);
//! // Is each song a jig? Of a mere dance, as of a song with no label, nobody has said.
//! let answers: Vec<_> = (0..4).map(|song| scheme.is_in(song, 1, Background::Known)).collect();
//! assert_eq!(answers, [Some(true), None, Some(false), None]);
//! ```

mod kind;
mod values;

use rustc_hash::FxHashMap;

pub use kind::Kind;
pub use values::{Criterion, TooManyValues, classes_of_values, number_in};

/// Which songs a class is compared with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Background {
    /// Only songs whose labels settle whether they are in the class.
    #[default]
    Known,
    /// Every song, taking an unknown label as "no".
    All,
}

/// A genre, place or other label.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Class {
    /// Its name after those of the classes above it, such as `Calendar-ritual > Spring`.
    pub path: String,
    /// The classes directly above it.
    pub parents: Vec<usize>,
}

/// A hierarchy of classes, with the labels of every song.
#[derive(Debug, Clone)]
pub struct Scheme {
    classes: Vec<Class>,
    ancestors: Vec<Vec<usize>>,
    /// The distinct annotations, since most songs share theirs with many others.
    annotations: Vec<Annotation>,
    annotation_of: Vec<u32>,
}

#[derive(Debug, Clone)]
struct Annotation {
    labels: Vec<usize>,
    implied: Vec<usize>,
    /// The classes below its labels, on which it is silent.
    unsettled: Vec<usize>,
}

impl Annotation {
    fn is_in(&self, class: usize, background: Background) -> Option<bool> {
        let is_open = || self.labels.is_empty() || self.unsettled.binary_search(&class).is_ok();
        (background == Background::All || !is_open()).then(|| self.implied.contains(&class))
    }
}

impl Scheme {
    /// A scheme from its classes and each song's labels. A label that another implies is dropped.
    pub fn new(classes: Vec<Class>, labels: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let ancestors: Vec<_> = (0..classes.len()).map(|class| ancestors_of(&classes, class)).collect();
        let mut descendants = vec![Vec::new(); classes.len()];
        for (class, above) in ancestors.iter().enumerate() {
            above.iter().for_each(|&ancestor| descendants[ancestor].push(class));
        }
        let annotate = |given: &[usize]| {
            let is_above = |a: usize, b: usize| ancestors[b].contains(&a) && !ancestors[a].contains(&b);
            let labels = set(given.iter().filter(|&&a| !given.iter().any(|&b| is_above(a, b))));
            let implied = set(labels.iter().flat_map(|&label| &ancestors[label]));
            let below = labels.iter().flat_map(|&label| &descendants[label]);
            Annotation { unsettled: set(below.filter(|class| !implied.contains(class))), labels, implied }
        };
        let (mut annotations, mut known) = (Vec::new(), FxHashMap::default());
        let number = |given: Vec<usize>| {
            *known.entry(given).or_insert_with_key(|given| {
                annotations.push(annotate(given));
                annotations.len() as u32 - 1
            })
        };
        let annotation_of = labels.into_iter().map(number).collect();
        Self { classes, ancestors, annotations, annotation_of }
    }

    /// The same hierarchy with other songs or labels.
    pub fn relabelled(&self, labels: impl IntoIterator<Item = Vec<usize>>) -> Self {
        Self::new(self.classes.clone(), labels)
    }

    /// The classes.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The number of songs, labelled or not.
    pub fn song_count(&self) -> usize {
        self.annotation_of.len()
    }

    /// A class and every class above it, nearest first.
    pub fn ancestors(&self, class: usize) -> &[usize] {
        &self.ancestors[class]
    }

    /// A song's most specific labels, in ascending order.
    pub fn labels(&self, song: usize) -> &[usize] {
        &self.annotation(song).labels
    }

    /// Every class that a song is in, in ascending order.
    pub fn implied(&self, song: usize) -> &[usize] {
        &self.annotation(song).implied
    }

    /// Whether a song is in a class; `None` if its labels leave that open. Unknown is not no, unless the background
    /// says so.
    pub fn is_in(&self, song: usize, class: usize, background: Background) -> Option<bool> {
        self.annotation(song).is_in(class, background)
    }

    /// The same for each song in turn.
    pub fn are_in(&self, class: usize, background: Background) -> impl Iterator<Item = Option<bool>> {
        let answers: Vec<_> = self.annotations.iter().map(|it| it.is_in(class, background)).collect();
        self.annotation_of.iter().map(move |&annotation| answers[annotation as usize])
    }

    /// An empty count of songs by class.
    pub fn tally(&self, background: Background) -> Tally<'_> {
        Tally {
            scheme: self,
            background,
            by_annotation: vec![0; self.annotations.len()],
            seen: Vec::new(),
            by_class: vec![(0, 0); self.classes.len()],
            taking_part: 0,
        }
    }

    fn annotation(&self, song: usize) -> &Annotation {
        &self.annotations[self.annotation_of[song] as usize]
    }
}

/// How some songs fall among the classes of a scheme. One tally can count many sets in turn.
pub struct Tally<'a> {
    scheme: &'a Scheme,
    background: Background,
    by_annotation: Vec<u32>,
    seen: Vec<usize>,
    /// For each class, the songs in it and those left open.
    by_class: Vec<(u32, u32)>,
    taking_part: u32,
}

impl Tally<'_> {
    /// Counts these songs, in place of any counted before.
    pub fn count(&mut self, songs: impl IntoIterator<Item = usize>) -> &Self {
        let Scheme { annotations, annotation_of, .. } = self.scheme;
        self.by_class.fill((0, 0));
        self.taking_part = 0;
        for index in songs.into_iter().map(|song| annotation_of[song] as usize) {
            if self.by_annotation[index] == 0 {
                self.seen.push(index);
            }
            self.by_annotation[index] += 1;
        }
        for index in self.seen.drain(..) {
            let (annotation, songs) = (&annotations[index], std::mem::take(&mut self.by_annotation[index]));
            annotation.implied.iter().for_each(|&class| self.by_class[class].0 += songs);
            if self.background == Background::Known {
                annotation.unsettled.iter().for_each(|&class| self.by_class[class].1 += songs);
            }
            if self.background == Background::All || !annotation.labels.is_empty() {
                self.taking_part += songs;
            }
        }
        self
    }

    /// How many are in the class.
    pub fn inside(&self, class: usize) -> u32 {
        self.by_class[class].0
    }

    /// How many take part in a test of the class, on either side.
    pub fn settled(&self, class: usize) -> u32 {
        self.taking_part - self.by_class[class].1
    }
}

fn ancestors_of(classes: &[Class], class: usize) -> Vec<usize> {
    let (mut found, mut next) = (vec![class], 0);
    while let Some(&class) = found.get(next) {
        for parent in &classes[class].parents {
            if !found.contains(parent) {
                found.push(*parent);
            }
        }
        next += 1;
    }
    found
}

fn set<'a>(classes: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut classes: Vec<usize> = classes.copied().collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

//! Genres, places and other labels: their hierarchy, their names, and which songs have them.

use super::vocab::{dcterms, fg, rdf, rdfs, skos};
use super::{Error, Graph, Refusal, Sought};
use crate::labels::Kind;
use crate::store::{Id, IdSet, Pattern, reachable};
use crate::text::fold;

impl<'a> Graph<'a> {
    /// The songs of a class and of those below it.
    pub fn members(&self, kind: Kind, class: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.subjects(self.implied(kind), class)
    }

    /// The songs that are in every one of some classes; `None`, which stands for all songs, if there are none.
    pub fn songs_in_all(&self, classes: &[(Kind, Id)]) -> Option<IdSet> {
        let narrow = |songs: Option<IdSet>, &(kind, class): &(Kind, Id)| {
            let is_left = |&song: &Id| songs.as_ref().is_none_or(|songs| songs.contains(song));
            Some(self.members(kind, class).filter(is_left).collect())
        };
        classes.iter().fold(None, narrow)
    }

    /// The scheme that a class is of, or the column that it is a class of values of.
    pub fn kind_of(&self, class: Id) -> Option<Kind> {
        let types: Vec<_> = self.values(class, rdf::TYPE).collect();
        if types.is_empty() {
            return None;
        }
        let is_its = |kind: &Kind| types.contains(&self.label_class(*kind));
        let mut built_in = Kind::SHIPPED.into_iter().chain([Kind::COLLECTION, Kind::SECTION]);
        let of_column = || self.string(class, fg::OF_COLUMN).map(Kind::new);
        built_in.find(is_its).or_else(|| self.own_schemes().into_iter().find(is_its)).or_else(of_column)
    }

    /// The classes of a scheme, with those that were merged away.
    pub fn classes_in_any_state(&self, kind: Kind) -> impl Iterator<Item = Id> + use<'a> {
        self.having(rdf::TYPE, self.label_class(kind))
    }

    /// The classes of a scheme, but for those merged away, with their paths, in order of path.
    pub fn classes(&self, kind: Kind) -> Vec<(&'a str, Id)> {
        let standing = self.classes_in_any_state(kind).filter(|&class| self.successor(class) == class);
        let mut classes: Vec<_> = standing.map(|class| (self.name(class), class)).collect();
        classes.sort_unstable_by_key(|&(path, class)| (path.split(" > ").collect::<Vec<_>>(), class));
        classes
    }

    /// The class with an IRI, with a whole path, or with a path that no other ends in, such as its bare name.
    pub fn find_class(&self, kind: Kind, name: &str) -> Result<Id, Error> {
        let levels = |path: &str| path.split('>').map(fold).collect::<Vec<_>>();
        let (classes, wanted) = (self.classes(kind), levels(name));
        let paths: Vec<_> = classes.iter().map(|&(path, _)| levels(path)).collect();
        let select = |test: &dyn Fn(usize) -> bool| {
            (0..classes.len()).filter(|&index| test(index)).collect::<Vec<_>>()
        };
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|index| paths[index] == wanted || self.text(classes[index].1) == name,
            &|index| paths[index].ends_with(&wanted),
            &|index| self.names(classes[index].1).any(|other| [fold(other)] == wanted[..]),
        ];
        let owned = |found: Vec<usize>| found.into_iter().map(|index| classes[index].0.to_owned()).collect();
        let sought = Sought::Label(Some(kind));
        let name = name.to_owned();
        match tests.into_iter().map(select).find(|found| !found.is_empty()) {
            Some(found) if found.len() == 1 => Ok(classes[found[0]].1),
            Some(found) => Err(Error::Ambiguous { sought, name, candidates: owned(found) }),
            None => {
                let last = |path: &[String]| path.last().cloned().unwrap_or_default();
                let nearest =
                    select(&|index| strsim::jaro_winkler(&last(&paths[index]), &last(&wanted)) > 0.88);
                Err(Error::NotFound { sought, name, nearest: owned(nearest) })
            }
        }
    }

    /// The class of any scheme with a name, which may be written `scheme=name`.
    pub fn find_any_class(&self, name: &str) -> Result<(Kind, Id), Error> {
        if let Some((Ok(kind), name)) =
            name.split_once('=').map(|(kind, name)| (self.find_scheme(kind), name))
        {
            return Ok((kind, self.find_class(kind, name)?));
        }
        let outcomes = self
            .schemes()
            .into_iter()
            .chain([Kind::COLLECTION])
            .map(|kind| Ok((kind, self.find_class(kind, name)?)));
        let (mut found, mut all_nearest) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Err(Error::NotFound { nearest, .. }) => all_nearest.extend(nearest),
                other => found.push(other),
            }
        }
        if found.len() > 1 {
            let candidates =
                found.iter().flatten().map(|(kind, class)| format!("{kind}={}", self.name(*class))).collect();
            return Err(Error::Ambiguous { sought: Sought::Label(None), name: name.to_owned(), candidates });
        }
        found.pop().unwrap_or_else(|| {
            Err(Error::NotFound { sought: Sought::Label(None), name: name.to_owned(), nearest: all_nearest })
        })
    }

    /// Every name of a class, in any language.
    pub fn names(&self, class: Id) -> impl Iterator<Item = &'a str> {
        self.values(class, skos::PREF_LABEL)
            .chain(self.values(class, skos::ALT_LABEL))
            .map(|name| self.text(name))
    }

    /// The classes directly above one, whichever way round a thesaurus states the link.
    pub fn parents(&self, class: Id) -> Vec<Id> {
        let inferred = self.id(&self.iris().inferred());
        let stated = |pattern| self.quads(pattern).filter(move |quad| quad.graph != inferred);
        let up =
            stated(Pattern::ANY.subject(class).predicate(self.id(skos::BROADER))).map(|quad| quad.object);
        let down =
            stated(Pattern::ANY.predicate(self.id(skos::NARROWER)).object(class)).map(|quad| quad.subject);
        let mut parents: Vec<_> = up.chain(down).collect();
        parents.sort_unstable_by_key(|&parent| self.text(parent));
        parents.dedup();
        parents
    }

    /// A class and every class above it, nearest first.
    pub fn ancestors(&self, class: Id) -> Vec<Id> {
        reachable([class], |class| self.parents(class))
    }

    /// Some classes and every class below them.
    pub fn descendants(&self, classes: impl IntoIterator<Item = Id>) -> Vec<Id> {
        reachable(classes, |class| {
            self.having(skos::BROADER, class).chain(self.values(class, skos::NARROWER))
        })
    }

    /// The classes directly below one, but for those merged away.
    pub fn children(&self, class: Id) -> Vec<Id> {
        let linked: IdSet =
            self.having(skos::BROADER, class).chain(self.values(class, skos::NARROWER)).collect();
        linked
            .iter()
            .filter(|&child| self.successor(child) == child && self.parents(child).contains(&class))
            .collect()
    }

    /// The class that one was merged into, or itself.
    pub fn successor(&self, class: Id) -> Id {
        reachable([class], |class| self.values(class, dcterms::IS_REPLACED_BY).take(1)).pop().unwrap_or(class)
    }

    /// Whether folkgraph made a class, as against finding it in a thesaurus.
    pub(super) fn is_minted(&self, class: Id) -> bool {
        self.has(Pattern::ANY.subject(class).graph(self.id(&self.iris().schemes())))
    }

    /// The classes from the top of the hierarchy down to one, by the first parent of each.
    pub fn lineage(&self, class: Id) -> Vec<Id> {
        reachable([class], |class| self.parents(class).into_iter().take(1)).into_iter().rev().collect()
    }

    /// The names along a class's lineage, worked out afresh for [`fg::PATH`].
    pub fn compose_path(&self, class: Id) -> String {
        let name = |&class: &Id| {
            [skos::PREF_LABEL, rdfs::LABEL]
                .into_iter()
                .find_map(|p| self.string(class, p))
                .unwrap_or(self.text(class))
        };
        self.lineage(class).iter().map(name).collect::<Vec<_>>().join(" > ")
    }

    /// Pairs of labels that may be one label typed in two ways. The paths are worked out afresh, so this is
    /// right within an edit too.
    pub fn likely_slips(&self) -> Vec<(Kind, String, String)> {
        let mut slips = Vec::new();
        for kind in self.schemes() {
            let minted = self.classes(kind).into_iter().filter(|&(_, class)| self.is_minted(class));
            let mut paths: Vec<_> = minted.map(|(_, class)| self.compose_path(class)).collect();
            paths.sort_unstable();
            let pairs = crate::intake::near_duplicates(paths.iter().map(String::as_str));
            slips.extend(pairs.into_iter().map(|(one, other)| (kind, one.to_owned(), other.to_owned())));
        }
        slips
    }

    /// Refuses to mix generated songs with real ones.
    pub fn admit_songs(&self, synthetic: bool) -> Result<(), Error> {
        match (synthetic, self.is_synthetic()) {
            (false, true) => Err(Refusal::RealSongsInDemo.into()),
            (true, false) if self.instances(fg::SONG).next().is_some() => {
                Err(Refusal::DemoInRealSongs.into())
            }
            _ => Ok(()),
        }
    }

    /// Whether the archive is a generated one.
    pub fn is_synthetic(&self) -> bool {
        self.pairs(fg::SYNTHETIC).next().is_some()
    }
}

//! Genres, places and other labels: their hierarchy, their names, and which songs have them.

use oxigraph::model::NamedNode;
use rustc_hash::FxHashMap;

use super::vocab::{SchemeTerms, dcterms, fg, rdfs, skos};
use super::{Error, Graph, Songs};
use crate::labels::{Class, Kind, Scheme, fold};
use crate::store::{Id, IdSet, Pattern, reachable};

/// A scheme as the analyses take it, with the way back to the graph.
#[derive(Debug, Clone)]
pub struct Labelling {
    /// Which scheme it is.
    pub kind: Kind,
    /// The classes that have songs, in order of path, and each song's labels.
    pub scheme: Scheme,
    /// The IRI of each class.
    pub iris: Vec<NamedNode>,
}

impl<'a> Graph<'a> {
    /// The labels that the songs have in one scheme.
    pub fn labelling(&self, songs: &Songs, kind: Kind) -> Labelling {
        let pairs = self.pairs(SchemeTerms::from(kind).implied);
        let pairs: Vec<_> = pairs.filter_map(|(song, class)| Some((songs.index(song)?, class))).collect();
        let used: IdSet = pairs.iter().map(|&(_, class)| class).collect();
        let mut used: Vec<_> = used.iter().map(|class| (self.name(class), self.text(class), class)).collect();
        used.sort_unstable();
        let index: FxHashMap<Id, usize> = used.iter().map(|&(.., class)| class).zip(0..).collect();
        let mut labels = vec![Vec::new(); songs.ids().len()];
        pairs.into_iter().for_each(|(song, class)| labels[song].push(index[&class]));
        let class = |&(path, _, class): &(&str, &str, Id)| Class {
            path: path.to_owned(),
            parents: self
                .parents(class)
                .into_iter()
                .filter_map(|parent| index.get(&parent).copied())
                .collect(),
        };
        let iris = used.iter().map(|&(.., class)| self.iri(class)).collect();
        Labelling { kind, scheme: Scheme::new(used.iter().map(class).collect(), labels), iris }
    }

    /// The songs of a class and of those below it.
    pub fn members(&self, kind: Kind, class: Id) -> impl Iterator<Item = Id> + use<'a> {
        self.having(SchemeTerms::from(kind).implied, class)
    }

    /// The scheme that a class is of.
    pub fn kind_of(&self, class: Id) -> Option<Kind> {
        let mut kinds = Kind::ANNOTATED.into_iter().chain([Kind::Collection, Kind::Section]);
        kinds.find(|&kind| self.is_a(class, SchemeTerms::from(kind).class))
    }

    /// The classes of a scheme, but for those merged away, with their paths, in order of path.
    pub fn classes(&self, kind: Kind) -> Vec<(&'a str, Id)> {
        let standing =
            self.instances(SchemeTerms::from(kind).class).filter(|&class| self.successor(class) == class);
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
        let (kind, name) = (kind.name(), name.to_owned());
        match tests.into_iter().map(select).find(|found| !found.is_empty()) {
            Some(found) if found.len() == 1 => Ok(classes[found[0]].1),
            Some(found) => Err(Error::Ambiguous { kind, name, candidates: owned(found) }),
            None => {
                let last = |path: &[String]| path.last().cloned().unwrap_or_default();
                let nearest =
                    select(&|index| strsim::jaro_winkler(&last(&paths[index]), &last(&wanted)) > 0.88);
                Err(Error::NotFound { kind, name, nearest: owned(nearest) })
            }
        }
    }

    /// The class of any scheme with a name, which may be written `scheme=name`.
    pub fn find_any_class(&self, name: &str) -> Result<(Kind, Id), Error> {
        if let Some((Some(kind), name)) = name.split_once('=').map(|(kind, name)| (Kind::named(kind), name)) {
            return Ok((kind, self.find_class(kind, name)?));
        }
        let outcomes = Kind::ANNOTATED
            .into_iter()
            .chain([Kind::Collection])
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
            return Err(Error::Ambiguous { kind: "label", name: name.to_owned(), candidates });
        }
        found.pop().unwrap_or_else(|| {
            Err(Error::NotFound { kind: "label", name: name.to_owned(), nearest: all_nearest })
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
        for kind in Kind::ANNOTATED {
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
        let refusal = match (synthetic, self.is_synthetic()) {
            (false, true) => "this store holds the synthetic demo; name another with --store for real songs",
            (true, false) if self.instances(fg::SONG).next().is_some() => {
                "this store holds real songs, and the synthetic demo stays out of it; name another with --store"
            }
            _ => return Ok(()),
        };
        Err(Error::Refused(refusal.into()))
    }

    /// Whether the archive is a generated one.
    pub fn is_synthetic(&self) -> bool {
        self.pairs(fg::SYNTHETIC).next().is_some()
    }
}

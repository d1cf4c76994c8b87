//! A whole scheme, and one genre, place, other label or collection.

use serde::Serialize;

use super::tree::Hierarchy;
use super::{Focus, Link, Rule, SongList, Trail, Tree};
use crate::archive::{Archive, Error, Refusal, SchemeCounts};
use crate::graph::Graph;
use crate::graph::vocab::{fg, geo};
use crate::labels::Kind;
use crate::store::Id;

/// A place lies at the middle one of this many of its songs.
const SAMPLE: usize = 9;
const MOST_POINTS: usize = 2000;

/// A scheme.
#[derive(Debug, Clone, Serialize)]
pub struct SchemeTree {
    /// Which it is, and how many songs lack it.
    pub counts: SchemeCounts,
    /// Its classes.
    pub tree: Tree,
    /// Where they lie, if they are places.
    pub map: Vec<PlacePoint>,
}

/// A label, a collection, or a class of a column's values.
#[derive(Debug, Clone, Serialize)]
pub struct Class {
    /// The class.
    pub link: Link,
    /// Its scheme or column.
    pub scheme: Kind,
    /// It, after those above it.
    pub trail: Trail,
    /// Its names in other languages, and those that it had.
    pub other_names: Vec<String>,
    /// The class that it was merged into, if it was.
    pub merged_into: Option<Link>,
    /// The classes below it.
    pub tree: Tree,
    /// Where they lie, if it is a place.
    pub map: Vec<PlacePoint>,
    /// Its findings with other classes.
    pub associations: Vec<Rule>,
    /// The patterns that it favours.
    pub patterns: Vec<Rule>,
    /// The patterns that it avoids.
    pub antipatterns: Vec<Rule>,
    /// Its songs.
    pub songs: SongList,
}

/// A place that has coordinates, of its own or of its songs.
#[derive(Debug, Clone, Serialize)]
pub struct PlacePoint {
    /// The place.
    pub link: Link,
    /// How many songs are from there, and from no place within it.
    pub songs: usize,
    /// In degrees north.
    pub latitude: f64,
    /// In degrees east.
    pub longitude: f64,
}

impl Archive {
    /// A scheme with a page of its topmost classes.
    pub fn tree(&self, scheme: &str, page: usize) -> Result<SchemeTree, Error> {
        self.read(|graph| match graph.find_scheme(scheme)? {
            Kind::SECTION => Err(Refusal::SectionsOfParts.into()),
            kind => Ok(SchemeTree::of(graph, kind, page)),
        })
    }
}

impl SchemeTree {
    pub(super) fn of(graph: &Graph<'_>, kind: Kind, page: usize) -> Self {
        let hierarchy = Hierarchy { graph, kind };
        Self {
            counts: SchemeCounts::of(graph, kind),
            tree: hierarchy.tree(None, page),
            map: map(hierarchy, None),
        }
    }
}

impl Class {
    pub(super) fn of(graph: &Graph<'_>, kind: Kind, class: Id, focus: Focus<'_>) -> Self {
        let hierarchy = Hierarchy { graph, kind };
        let link = Link::of(graph, class);
        let is_about_pattern =
            |&rule: &Id| graph.values(rule, fg::ANTECEDENT).any(|side| graph.is_a(side, fg::PATTERN));
        let (of_patterns, associations): (Vec<_>, Vec<_>) =
            graph.rules_about(class).partition(is_about_pattern);
        let (antipatterns, patterns) =
            of_patterns.into_iter().partition(|&rule| graph.flag(rule, fg::NEGATED));
        Self {
            scheme: kind,
            trail: Trail::of(graph, class),
            other_names: graph.names(class).filter(|name| *name != link.name).map(str::to_owned).collect(),
            merged_into: Some(graph.successor(class)).filter(|&it| it != class).map(|it| Link::of(graph, it)),
            tree: hierarchy.tree(Some(class), focus.branches),
            map: map(hierarchy, Some(class)),
            associations: Rule::strongest(graph, associations),
            patterns: Rule::strongest(graph, patterns),
            antipatterns: Rule::strongest(graph, antipatterns),
            songs: SongList::of(graph, &graph.members(kind, class).collect::<Vec<_>>(), focus.page),
            link,
        }
    }
}

/// One place and those within it, or all, those with most songs first.
fn map(hierarchy: Hierarchy<'_, '_>, within: Option<Id>) -> Vec<PlacePoint> {
    let graph = hierarchy.graph;
    if hierarchy.kind != Kind::PLACE || graph.pairs(geo::LAT).next().is_none() {
        return Vec::new();
    }
    let places =
        within.map_or_else(|| hierarchy.used_classes().collect(), |place| graph.descendants([place]));
    let mut points: Vec<_> = places.into_iter().filter_map(|place| PlacePoint::of(graph, place)).collect();
    points.sort_by_key(|point| std::cmp::Reverse(point.songs));
    points.truncate(MOST_POINTS);
    points
}

impl PlacePoint {
    fn of(graph: &Graph<'_>, place: Id) -> Option<Self> {
        let position =
            |thing| Some((graph.parsed::<f64>(thing, geo::LAT)?, graph.parsed::<f64>(thing, geo::LONG)?));
        let own_songs = || graph.having(fg::ANNOTATED_PLACE, place);
        let mut positions: Vec<_> = position(place)
            .map_or_else(|| own_songs().take(SAMPLE).filter_map(position).collect(), |given| vec![given]);
        positions.retain(|(latitude, longitude)| latitude.abs() <= 90.0 && longitude.abs() <= 180.0);
        positions.sort_by(|a, b| a.0.total_cmp(&b.0));
        let &(latitude, longitude) = positions.get(positions.len() / 2)?;
        let songs = own_songs().count();
        (songs > 0).then(|| Self { link: Link::of(graph, place), songs, latitude, longitude })
    }
}

//! What there is to see of an archive: each song, class, pattern and finding with what surrounds it, a page of any list
//! at a time.
//!
//! A resource is named by its IRI, or by the part of that which follows the archive's base.

mod class;
mod finding;
mod heat_map;
mod link;
mod ontology;
mod overview;
mod pattern;
mod recording;
mod rule;
mod song;
mod songs;
mod tree;

use serde::Serialize;

pub use class::{Class, PlacePoint, SchemeTree};
pub use finding::{Analysis, Rule, Trait};
pub use heat_map::{Heading, HeatCell, HeatMap, HeatMapAxes};
pub use link::{Link, Page, Trail, Value};
pub use ontology::OntologyTerm;
pub use overview::{AnalysisFindings, Overview, Profile, SchemeLink};
pub use pattern::{Example, Pattern, Share};
pub use recording::{MappedRecording, Recording, RecordingMap, Stretch};
pub use rule::{NamedConcept, RuleDetails};
pub use song::{HeldPattern, Song, SongDetails, Tune};
pub use songs::{Finder, Found, SongList, SongRow};
pub use tree::{Branch, Tree};

use super::{Archive, Error};
use crate::graph::Graph;
use crate::graph::vocab::fg;
use crate::store::{self, Id};

/// The most statements that are given of a resource.
const MOST_STATEMENTS: usize = 500;

/// Which part of a resource to give. Pages count from one, and one that is out of range is the nearest there is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Focus<'a> {
    /// The page of its songs, or of an analysis's findings.
    pub page: usize,
    /// The page of the classes below it.
    pub branches: usize,
    /// The page of a rule's counterexamples.
    pub against: usize,
    /// The page of the songs that bear a rule out.
    pub bearing_out: usize,
    /// A pattern to find in a song, before any other.
    pub pattern: Option<&'a str>,
}

/// Something in the archive, with what surrounds it.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each variant is the thing of that name")]
pub enum Resource {
    Song(Box<SongDetails>),
    Scheme(SchemeTree),
    Class(Box<Class>),
    Pattern(Box<Pattern>),
    Concept(NamedConcept),
    Rule(Box<RuleDetails>),
    Analysis(AnalysisFindings),
    Other(Statements),
}

/// All that the graph says of a resource.
#[derive(Debug, Clone, Serialize)]
pub struct Statements {
    /// The resource.
    pub link: Link,
    /// Whether it is a program's suggestion.
    pub is_suggestion: bool,
    /// Its songs, if it is a tape.
    pub tape: Vec<Stretch>,
    /// Each property with a value.
    pub values: Vec<(Value, Value)>,
}

impl Archive {
    /// Whatever has an IRI, or the part of one that follows the base.
    pub fn resource(&self, key: &str, focus: Focus<'_>) -> Result<Resource, Error> {
        self.read(|graph| Resource::of(graph, graph.find_resource(key)?, focus))
    }
}

impl Resource {
    fn of(graph: &Graph<'_>, id: Id, focus: Focus<'_>) -> Result<Self, Error> {
        let is_its = |&kind: &_| graph.scheme_resource(kind) == Some(id);
        Ok(if graph.is_a(id, fg::SONG) {
            Self::Song(
                SongDetails::of(graph, id, focus.pattern.map(|key| graph.find_resource(key)).transpose()?)
                    .into(),
            )
        } else if let Some(kind) = graph.kind_of(id) {
            Self::Class(Class::of(graph, kind, id, focus).into())
        } else if graph.is_a(id, fg::PATTERN) {
            Self::Pattern(Pattern::of(graph, id, focus).into())
        } else if graph.is_a(id, fg::CONJUNCTIVE_CONCEPT) {
            Self::Concept(NamedConcept::of(graph, id, focus))
        } else if let Some(rule) = graph.rule(id) {
            Self::Rule(RuleDetails::of(graph, &rule, focus).into())
        } else if graph.having(fg::FROM_ANALYSIS, id).any(|rule| graph.is_a(rule, fg::RULE)) {
            Self::Analysis(AnalysisFindings::of(graph, id, focus))
        } else if let Some(kind) = graph.schemes().into_iter().find(is_its) {
            Self::Scheme(SchemeTree::of(graph, kind, focus.branches))
        } else {
            Self::Other(Statements::of(graph, id))
        })
    }
}

impl Statements {
    fn of(graph: &Graph<'_>, id: Id) -> Self {
        let quads = graph.triples(store::Pattern::ANY.subject(id)).take(MOST_STATEMENTS);
        Self {
            link: Link::of(graph, id),
            is_suggestion: graph.suggestion(id).is_some(),
            tape: Stretch::all(graph, id),
            values: quads
                .map(|quad| (Value::of(graph, quad.predicate), Value::of(graph, quad.object)))
                .collect(),
        }
    }
}

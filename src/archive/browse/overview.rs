//! The archive as a whole, and one analysis.

use serde::Serialize;

use super::heat_map::usual_axes;
use super::tree::Hierarchy;
use super::{Analysis, Focus, Link, Page, Rule, Value};
use crate::archive::{Archive, Error};
use crate::graph::vocab::{dcterms, fg, recording};
use crate::graph::{Graph, Iris};
use crate::labels::Kind;
use crate::store::Id;

const HEADLINES: usize = 3;

/// What an archive is, and what there is to browse in it. It costs next to nothing, whatever the size.
#[derive(Debug, Clone, Serialize)]
pub struct Profile {
    /// The start of its own IRIs.
    pub base: String,
    /// Its name.
    pub title: Option<String>,
    /// Who publishes it.
    pub publishers: Vec<Value>,
    /// The terms on which it is published.
    pub licences: Vec<Value>,
    /// Whether a program generated its songs.
    pub is_synthetic: bool,
    /// The schemes that songs have labels in.
    pub schemes: Vec<SchemeLink>,
    /// The two that a [heat map](Archive::heat_map) shows by default, if there are two.
    pub heat_map: Option<[Kind; 2]>,
    /// Whether any song has a contour.
    pub has_recordings: bool,
}

/// A scheme as a resource.
#[derive(Debug, Clone, Serialize)]
pub struct SchemeLink {
    /// Its name.
    pub kind: Kind,
    /// The resource.
    pub link: Link,
}

/// What stands out in an archive.
#[derive(Debug, Clone, Serialize)]
pub struct Overview {
    /// A sentence or two about it.
    pub description: Option<String>,
    /// How many songs it has.
    pub songs: usize,
    /// Each scheme in use, with the number of its labels that have songs.
    pub schemes: Vec<(SchemeLink, usize)>,
    /// How many findings it has.
    pub findings: usize,
    /// The analyses that found something, the easiest to read first, each with its headlines.
    pub headlines: Vec<(Analysis, Vec<Rule>)>,
    /// Whether any analysis has run.
    pub is_analysed: bool,
    /// Whether findings are left out until they are made again, since they rest on what is withheld.
    pub withholds_findings: bool,
    /// Its collections.
    pub collections: Vec<Link>,
}

/// An analysis with its findings.
#[derive(Debug, Clone, Serialize)]
pub struct AnalysisFindings {
    /// The analysis.
    pub analysis: Analysis,
    /// How many hypotheses it corrected for.
    pub hypotheses: usize,
    /// How many weaker findings were not kept.
    pub left_out: usize,
    /// The findings that no other explains, the strongest first.
    pub rules: Page<Rule>,
}

impl Archive {
    /// What it is, and what there is to browse.
    pub fn profile(&self) -> Result<Profile, Error> {
        self.read(|graph| {
            let archive = graph.id(&graph.iris().archive());
            let values =
                |property| graph.values(archive, property).map(|value| Value::of(graph, value)).collect();
            let in_use = graph.schemes_in_use();
            Ok(Profile {
                base: graph.iris().base().to_owned(),
                title: graph.string(archive, dcterms::TITLE).map(str::to_owned),
                publishers: values(dcterms::PUBLISHER),
                licences: values(dcterms::LICENSE),
                is_synthetic: graph.is_synthetic(),
                heat_map: usual_axes(&in_use),
                schemes: SchemeLink::all(graph, in_use),
                has_recordings: graph.pairs(recording::CONTOUR).next().is_some(),
            })
        })
    }

    /// Its size, and the headlines of its analyses.
    pub fn overview(&self) -> Result<Overview, Error> {
        self.read(|graph| {
            let mut analyses: Vec<_> = graph.instances(fg::ANALYSIS).collect();
            analyses.sort_by_cached_key(|&analysis| reading_order(Iris::last_segment(graph.text(analysis))));
            let with_headlines = |&analysis: &Id| {
                let rules: Vec<_> =
                    graph.headlines(analysis, HEADLINES).iter().map(|it| Rule::of(graph, it)).collect();
                (!rules.is_empty()).then(|| (Analysis::of(graph, analysis), rules))
            };
            let counted = |scheme: SchemeLink| {
                let labels = Hierarchy { graph, kind: scheme.kind }.used_classes().count();
                (scheme, labels)
            };
            Ok(Overview {
                description: graph
                    .string(graph.id(&graph.iris().archive()), dcterms::DESCRIPTION)
                    .map(str::to_owned),
                songs: graph.instances(fg::SONG).count(),
                schemes: SchemeLink::all(graph, graph.schemes_in_use()).into_iter().map(counted).collect(),
                findings: graph.instances(fg::RULE).count(),
                headlines: analyses.iter().filter_map(with_headlines).collect(),
                is_analysed: !analyses.is_empty(),
                withholds_findings: graph.withholds_findings(),
                collections: Link::all(graph, graph.instances(fg::COLLECTION)),
            })
        })
    }
}

/// Associations and intervals are the easiest to read, so they lead.
fn reading_order(name: String) -> (bool, Option<usize>, String) {
    let kind =
        ["associations", "patterns", "antipatterns", "pairs"].iter().position(|kind| name.starts_with(kind));
    let is_easy = kind.is_some_and(|kind| kind == 0 || name.ends_with("-interval"));
    (!is_easy, kind, name)
}

impl SchemeLink {
    fn all(graph: &Graph<'_>, kinds: Vec<Kind>) -> Vec<Self> {
        let link = |kind| Some(Self { kind, link: Link::of(graph, graph.scheme_resource(kind)?) });
        kinds.into_iter().filter_map(link).collect()
    }
}

impl AnalysisFindings {
    pub(super) fn of(graph: &Graph<'_>, analysis: Id, focus: Focus<'_>) -> Self {
        let rules: Vec<_> = graph.ranked_rules(graph.having(fg::FROM_ANALYSIS, analysis)).collect();
        Self {
            analysis: Analysis::of(graph, analysis),
            hypotheses: graph.parsed(analysis, fg::HYPOTHESES).unwrap_or(0),
            left_out: graph.parsed(analysis, fg::LEFT_OUT).unwrap_or(0),
            rules: Page::of(&rules, focus.page, |rule| Rule::of(graph, rule)),
        }
    }
}

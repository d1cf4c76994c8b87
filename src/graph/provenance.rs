//! Where each graph came from, and whether an analysis is older than its input.

use oxigraph::model::Literal;

use super::state::truth;
use super::vocab::{fg, prov, rdfs, xsd};
use super::{Description, Edit, Graph, Iris};
use crate::store::{Changes, Id, IdSet, Pattern};

/// Counts the edits that changed what analyses read.
const INPUT_BLOB: &str = "input-version";

/// The present time, to the second.
pub(super) fn now() -> Literal {
    Literal::new_typed_literal(jiff::Timestamp::now().strftime("%FT%TZ").to_string(), xsd::DATE_TIME)
}

impl Graph<'_> {
    /// A number that changes whenever songs or labels do. An analysis notes it when it starts.
    pub fn input_version(&self) -> u64 {
        self.blob(INPUT_BLOB).and_then(|bytes| bytes.try_into().ok()).map_or(0, u64::from_be_bytes)
    }

    /// The analyses that are older than their input.
    pub fn stale_analyses(&self) -> impl Iterator<Item = Id> {
        self.having(fg::STALE, self.id(truth()))
    }
}

impl<'s> Edit<'s> {
    /// Says, within a graph, that this version of folkgraph has just written it with these parameters.
    pub fn stamp(&mut self, graph: Id, parameters: &serde_json::Value) {
        let activity = Iris::below(&self.graph_before().iri(graph), "activity");
        let activity = self.intern(&activity);
        self.remove_matching(Pattern::ANY.subject(activity));
        self.describe_id(graph, graph).a(prov::ENTITY).link(prov::WAS_GENERATED_BY, activity);
        self.describe_id(graph, activity)
            .a(prov::ACTIVITY)
            .literal(fg::VERSION, concat!("folkgraph ", env!("CARGO_PKG_VERSION")))
            .literal(fg::PARAMETERS, parameters.to_string())
            .add(prov::ENDED_AT_TIME, &now());
    }

    /// Empties the graph of an analysis for its new results, and returns its description.
    ///
    /// `input_version` is that of the state it read. If the songs have changed since, it is stale at once,
    /// and if any has been withheld since, so is the analysis.
    pub fn replace_analysis(
        &mut self,
        name: &str,
        title: &str,
        parameters: &serde_json::Value,
        input_version: u64,
    ) -> Description<'_, 's> {
        let graph = self.iris().analysis(name);
        let graph = self.intern(&graph);
        let is_stale = self.graph().input_version() != input_version;
        let is_withheld = self.graph().has_withheld_since(input_version);
        self.watch.consent_to(graph);
        self.remove_matching(Pattern::ANY.graph(graph));
        self.stamp(graph, parameters);
        let mut analysis = self.describe_id(graph, graph);
        analysis.a(fg::ANALYSIS).literal(rdfs::LABEL, title).literal(fg::STALE, is_stale);
        if is_withheld {
            analysis.add(fg::RESTRICTED, truth());
        }
        analysis
    }

    /// Marks every analysis as older than its input, but for one that came with it, as in an export.
    pub(super) fn note_new_input(&mut self, changes: &Changes) {
        let graph = self.graph();
        let (version, class) = (graph.input_version() + 1, graph.id(fg::ANALYSIS));
        let new: IdSet =
            changes.added.iter().filter(|quad| quad.object == class).map(|quad| quad.subject).collect();
        let analyses: Vec<_> =
            graph.instances(fg::ANALYSIS).filter(|&analysis| !new.contains(analysis)).collect();
        self.set_blob(INPUT_BLOB, Some(&version.to_be_bytes()));
        for analysis in analyses {
            self.clear(analysis, fg::STALE);
            self.describe_id(analysis, analysis).add(fg::STALE, truth());
        }
    }
}

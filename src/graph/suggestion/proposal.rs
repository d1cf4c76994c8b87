//! Suggestions on their way from an analysis into the graph.

use oxigraph::model::{NamedNode, Term};

use super::{Clue, Topic, fg};
use crate::graph::Edit;
use crate::labels::Kind;
use crate::store::Id;

/// One label for one song. It holds IRIs, so it outlasts the graph that it was made from.
#[derive(Debug, Clone)]
pub struct Proposal {
    /// The song's number in its [`Material`](super::Material).
    pub song: usize,
    /// The label as users write it.
    pub name: String,
    /// How likely it is. For a proposed family or duplicate, the alignment score.
    pub probability: f32,
    /// For a correction: the label that it would replace.
    pub instead_of: Option<Correction>,
    /// The words and patterns that speak for it.
    pub evidence: Vec<Clue>,
    /// The songs with like melodies that speak for it, with their scores.
    pub neighbours: Vec<(usize, f32)>,
    /// A class, a song, or the name of a family that does not exist yet.
    pub(super) label: Term,
}

/// A song's present label, which looks wrong.
#[derive(Debug, Clone)]
pub struct Correction {
    pub name: String,
    pub(super) iri: NamedNode,
    /// How doubtful it is, from zero to one.
    pub doubt: f32,
}

/// The results of one analysis.
#[derive(Debug, Clone)]
pub struct Proposals {
    /// The proposals. Those for one song stand together, the likeliest first.
    pub list: Vec<Proposal>,
    /// The column that they are values of, if they are no labels of a scheme and so cannot be written.
    pub column: Option<Kind>,
    pub(super) topic: Topic,
    /// The name of the analysis, such as `suggest-genre`.
    pub(super) analysis: String,
    pub(super) parameters: serde_json::Value,
    pub(super) model: String,
    pub(super) input_version: u64,
    /// Whether restricted songs were learnt from.
    pub(super) is_private: bool,
    /// The IRI of each song about which something may be written.
    pub(super) writable: Vec<Option<NamedNode>>,
}

impl Edit<'_> {
    /// Writes proposals in place of those of the same analysis, and returns how many it wrote.
    pub fn propose(&mut self, proposals: &Proposals) -> usize {
        let Proposals { analysis, parameters, model, .. } = proposals;
        let title = format!("Suggestions ({analysis})");
        let home = self
            .replace_analysis(analysis, &title, parameters, proposals.input_version)
            .literal(fg::MODEL, model.as_str())
            .graph;
        if proposals.is_private {
            self.describe_id(home, home).literal(fg::RESTRICTED, true);
        }
        let mut written = 0;
        for of_song in proposals.list.chunk_by(|a, b| a.song == b.song) {
            for (proposal, rank) in of_song.iter().zip(1i64..) {
                written += usize::from(self.write_proposal(proposals, proposal, rank, home).is_some());
            }
        }
        written
    }

    fn write_proposal(&mut self, all: &Proposals, proposal: &Proposal, rank: i64, home: Id) -> Option<()> {
        // A song or label may have gone while the analysis ran.
        let graph = self.graph_before();
        let standing =
            |song: usize| Some(graph.id(all.writable[song].as_ref()?)).filter(|&id| graph.is_a(id, fg::SONG));
        let song = standing(proposal.song)?;
        let neighbours: Vec<_> =
            proposal.neighbours.iter().filter_map(|&(other, _)| standing(other)).collect();
        let label = match &proposal.label {
            Term::Literal(name) => name.value(),
            known => Some(graph.id(known))
                .filter(|&id| graph.kind_of(id).is_some() || graph.is_a(id, fg::SONG))
                .map(|id| graph.text(id))?,
        };
        let replaced = proposal.instead_of.as_ref().map_or("", |present| present.iri.as_str());
        let iri = graph.iris().derived("suggestion", &[&all.analysis, graph.text(song), label, replaced]);
        let property = graph.suggested_property(all.topic);

        let mut suggestion = self.describe(home, &iri);
        suggestion
            .a(fg::SUGGESTION)
            .link(fg::FROM_ANALYSIS, home)
            .link(fg::OF_SONG, song)
            .literal(fg::INDEX, rank);
        suggestion.link(fg::SUGGESTS, property).add(fg::LABEL, &proposal.label);
        suggestion.literal(fg::PROBABILITY, rounded(proposal.probability));
        if let Some(Correction { iri, doubt, .. }) = &proposal.instead_of {
            suggestion.add(fg::INSTEAD_OF, iri).literal(fg::DOUBT, rounded(*doubt));
        }
        if !proposal.evidence.is_empty() {
            suggestion.literal(fg::EVIDENCE, Clue::listed(&proposal.evidence));
            suggestion.literal(fg::CLUES, serde_json::json!(proposal.evidence).to_string());
        }
        // Links, unlike words, are withheld along with a song that is restricted later.
        for other in neighbours {
            suggestion.link(fg::NEIGHBOUR, other);
        }
        Some(())
    }
}

/// A single-precision number with the digits that it prints, so that the graph and the tables agree.
fn rounded(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

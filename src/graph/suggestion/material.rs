//! Running the classifier on the songs of one state of the archive.

use oxigraph::model::Term;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{Clue, Correction, Proposal, Proposals, Topic, Verdict, fg};
use crate::classify::{Classifier, Reason, Settings, Song};
use crate::graph::vocab::dcterms;
use crate::graph::{Error, Graph, Labelling, Songs};
use crate::labels::Kind;
use crate::music::Melody;
use crate::recording::mode::{self, Performance, Space};

/// What may be learnt from: melodies, titles, lyrics and recordings. No other column is ever read.
pub struct Material<'a, 'g> {
    pub(super) graph: &'a Graph<'g>,
    /// The songs of the archive.
    pub songs: &'a Songs,
    /// The evidence of each of them, and then of any [visitors](Self::with_visitors).
    pub evidence: Vec<Song<'a>>,
}

impl<'a, 'g> Material<'a, 'g> {
    /// Takes the evidence out of the graph.
    pub fn new(graph: &'a Graph<'g>, songs: &'a Songs, melodies: &'a [Option<Melody>]) -> Self {
        let [titles, lyrics, ids] =
            [dcterms::TITLE, fg::LYRICS, dcterms::IDENTIFIER].map(|it| graph.column(songs, it));
        let song = |at: usize| Song {
            melody: melodies[at].as_ref(),
            // A title that only repeats the id is an id.
            title: titles[at].filter(|_| titles[at] != ids[at]).unwrap_or_default(),
            lyrics: lyrics[at].unwrap_or_default(),
            recording: None,
        };
        Self { graph, songs, evidence: (0..melodies.len()).map(song).collect() }
    }

    /// Adds songs that are not in the archive, to be given labels too.
    pub fn with_visitors(mut self, visitors: impl IntoIterator<Item = Song<'a>>) -> Self {
        self.evidence.extend(visitors);
        self
    }

    /// Adds the point of each song's recording, where it has one. Visitors come last, as ever.
    pub fn with_recordings(mut self, points: &'a [Option<Vec<f32>>]) -> Self {
        self.evidence.iter_mut().zip(points).for_each(|(song, point)| song.recording = point.as_deref());
        self
    }

    /// The labels of the songs in one scheme. Visitors have none.
    pub fn labelling(&self, kind: Kind) -> Result<Labelling, Error> {
        let stored = self.graph.labelling_or_column(self.songs, kind)?;
        let scheme = &stored.scheme;
        let labels =
            |song| if song < scheme.song_count() { scheme.labels(song).to_vec() } else { Vec::new() };
        Ok(Labelling { scheme: scheme.relabelled((0..self.evidence.len()).map(labels)), ..stored })
    }

    /// Labels for the songs that have none in a scheme, but for those that a curator has rejected.
    pub fn suggest(&self, classifier: &Classifier<'_>, labelling: &Labelling) -> Result<Proposals, Error> {
        let (kind, topic) = (labelling.kind, Topic::Label(labelling.kind));
        let (rejected, classes) = (self.rejected(topic), terms(labelling));
        let is_refused = |song: usize, class: usize| rejected.contains(&(song, classes[class].clone()));
        let mut list = Vec::new();
        for of_song in classifier
            .suggest_except(&labelling.scheme, &is_refused)
            .map_err(|error| Error::Learning(kind, error))?
        {
            let offers = of_song.labels.into_iter();
            list.extend(offers.map(|offer| {
                proposal(labelling, of_song.song, offer.class, offer.probability, offer.reasons)
            }));
        }
        Ok(self.classified("suggest", topic, classifier.settings(), list))
    }

    /// Corrections for the `top` labels that look most wrong, but for those that a curator has settled.
    pub fn audit(
        &self,
        classifier: &Classifier<'_>,
        labelling: &Labelling,
        top: usize,
    ) -> Result<Proposals, Error> {
        let (kind, topic) = (labelling.kind, Topic::Label(labelling.kind));
        let (rejected, classes) = (self.rejected(topic), terms(labelling));
        let doubts =
            classifier.audit(&labelling.scheme).map_err(|error| Error::Learning(kind, error))?.into_iter();
        let list = doubts
            .filter(|doubt| !rejected.contains(&(doubt.song, classes[doubt.suggested].clone())))
            .map(|doubt| {
                let present = Correction {
                    name: labelling.scheme.classes()[doubt.label].path.clone(),
                    iri: labelling.iris[doubt.label].clone(),
                    doubt: doubt.score,
                };
                Proposal {
                    instead_of: Some(present),
                    ..proposal(labelling, doubt.song, doubt.suggested, doubt.probability, doubt.reasons)
                }
            });
        Ok(self.classified("audit", topic, classifier.settings(), list.take(top).collect()))
    }

    /// Each song and label that a curator has rejected.
    pub(super) fn rejected(&self, topic: Topic) -> FxHashSet<(usize, Term)> {
        let reviews =
            self.graph.reviews(topic).into_iter().filter(|review| review.verdict == Verdict::Rejected);
        reviews
            .filter_map(|it| Some((self.songs.index(it.song)?, self.graph.term(it.label).into_owned())))
            .collect()
    }

    fn classified(&self, verb: &str, topic: Topic, settings: &Settings, list: Vec<Proposal>) -> Proposals {
        let (method, evidence) =
            (settings.method.name(), settings.evidence.iter().map(|it| it.name()).collect::<Vec<_>>());
        let parameters = json!({ "method": method, "evidence": evidence, "seed": settings.seed });
        self.proposals(verb, topic, &format!("{method} on {}", evidence.join(", ")), parameters, list)
    }

    /// What was learnt from restricted songs is written only about restricted songs, in an
    /// analysis of its own, so that the public never sees any of it.
    pub(super) fn proposals(
        &self,
        verb: &str,
        topic: Topic,
        method: &str,
        parameters: serde_json::Value,
        list: Vec<Proposal>,
    ) -> Proposals {
        let is_private = self.is_private();
        let may_write = |song| !is_private || self.graph.is_restricted(song);
        let mut writable: Vec<_> =
            self.songs.ids().iter().map(|&song| may_write(song).then(|| self.graph.iri(song))).collect();
        writable.resize(self.evidence.len(), None);
        Proposals {
            list,
            column: topic.kind().filter(|&kind| !self.graph.has_scheme(kind)),
            topic,
            analysis: format!("{verb}-{}{}", topic.name(), if is_private { "-restricted" } else { "" }),
            parameters,
            model: format!("{method}, folkgraph {}", env!("CARGO_PKG_VERSION")),
            input_version: self.graph.input_version(),
            is_private,
            writable,
        }
    }

    /// Whether the graph shows any song that the public may not see.
    pub fn is_private(&self) -> bool {
        self.graph.restricted_songs().next().is_some()
    }
}

impl Graph<'_> {
    /// [`recording_features`](Self::recording_features) for the songs and then for some visitors, in one space.
    pub fn recording_features_with(
        &self,
        songs: &Songs,
        visitors: Vec<Option<Performance>>,
    ) -> Vec<Option<Vec<f32>>> {
        let (mut owners, mut performances) = self.performances(songs);
        let mut points = vec![None; songs.ids().len() + visitors.len()];
        for (visitor, performance) in (songs.ids().len()..).zip(visitors) {
            owners.extend(performance.as_ref().map(|_| visitor));
            performances.extend(performance);
        }
        mode::agree(&mut performances);
        for (owner, point) in owners.into_iter().zip(Space::of(&performances).points()) {
            points[owner] = Some(point.clone());
        }
        points
    }
}

fn terms(labelling: &Labelling) -> Vec<Term> {
    labelling.iris.iter().cloned().map(Term::from).collect()
}

fn proposal(
    labelling: &Labelling,
    song: usize,
    class: usize,
    probability: f32,
    reasons: Vec<Reason>,
) -> Proposal {
    let (mut evidence, mut neighbours) = (Vec::new(), Vec::new());
    for reason in reasons {
        match reason {
            Reason::Word(word, table) => {
                evidence.push(Clue::Word { word, in_class: table.both, songs: table.b })
            }
            Reason::Pattern(pattern, table) => {
                evidence.push(Clue::Pattern {
                    pattern: pattern.to_string(),
                    in_class: table.both,
                    songs: table.b,
                });
            }
            Reason::Antipattern(pattern, table) => {
                evidence.push(Clue::Antipattern {
                    pattern: pattern.to_string(),
                    in_class: table.both,
                    songs: table.b,
                });
            }
            Reason::Neighbour(other, score) => neighbours.push((other, score)),
        }
    }
    let (name, label) =
        (labelling.scheme.classes()[class].path.clone(), labelling.iris[class].clone().into());
    Proposal { song, name, probability, instead_of: None, evidence, neighbours, label }
}

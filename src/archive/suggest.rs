//! Making suggestions: labels for the songs that lack them, corrections, tune families and duplicates.

use std::path::PathBuf;

use serde::Serialize;

use super::{Archive, Clue, Error};
use crate::classify::{self, Classifier, Evidence, Settings};
use crate::graph::suggestion::{Material, Proposal, Proposals};
use crate::graph::{Graph, Labelling};
use crate::labels::Kind;
use crate::progress::Progress;
use crate::read::catalogue::Field;
use crate::recording::mode::Performance;
use crate::similar::Neighbour;
use crate::{intake, read};

/// What to learn, and how.
#[derive(Debug, Clone, Default)]
pub struct Suggesting {
    /// A scheme, or a public column whose values serve as one.
    pub scheme: String,
    /// The classifier.
    pub settings: Settings,
    /// Only to list the suggestions, and not keep them for review.
    pub is_dry_run: bool,
}

/// The suggestions of one run.
#[derive(Debug, Default, Serialize)]
pub struct Suggested {
    /// The suggestions. Those for one song stand together, the likeliest first.
    pub list: Vec<Proposed>,
    /// Whether they wait for review now.
    pub kept: Kept,
    /// The scheme or column in which no song lacks a label, if that is why there are none.
    pub complete: Option<Kind>,
    /// How many of the songs that lack a label have no evidence of the kinds used.
    pub unjudged: usize,
    /// What was passed over or guessed in reading files.
    pub warnings: Vec<String>,
    /// The files that could not be read.
    pub problems: Vec<read::Error>,
}

/// What became of some suggestions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Kept {
    /// They were only to be listed.
    #[default]
    NotAsked,
    /// This many wait for review. Of what was learnt from restricted songs, only those about restricted songs do.
    ForReview(usize),
    /// They are values of a column, and only the labels of a scheme can be reviewed.
    NoScheme(Kind),
}

/// One label for one song.
#[derive(Debug, Clone, Serialize)]
pub struct Proposed {
    /// The song's id.
    pub song: String,
    /// Its title.
    pub title: String,
    /// The label, or for a duplicate the other song.
    pub label: String,
    /// How likely it is. For a family or duplicate from melodies alone, the alignment score.
    pub probability: f32,
    /// For a correction, the present label.
    pub instead_of: Option<Doubted>,
    /// The words and patterns that speak for it.
    pub evidence: Vec<Clue>,
    /// The songs with like melodies that speak for it, with their scores.
    pub neighbours: Vec<(String, f32)>,
}

/// A label that looks wrong.
#[derive(Debug, Clone, Serialize)]
pub struct Doubted {
    /// Its path.
    pub label: String,
    /// How doubtful it is, from zero to one.
    pub doubt: f32,
}

impl Proposed {
    /// `names` are those of the material's songs, and then of its visitors.
    fn of(proposal: &Proposal, material: &Material<'_, '_>, names: &[String]) -> Self {
        Self {
            song: names[proposal.song].clone(),
            title: material.evidence[proposal.song].title.to_owned(),
            label: proposal.name.clone(),
            probability: proposal.probability,
            instead_of: proposal
                .instead_of
                .as_ref()
                .map(|it| Doubted { label: it.name.clone(), doubt: it.doubt }),
            evidence: proposal.evidence.clone(),
            neighbours: proposal
                .neighbours
                .iter()
                .map(|&(song, score)| (names[song].clone(), score))
                .collect(),
        }
    }

    fn all(proposals: &Proposals, material: &Material<'_, '_>) -> Suggested {
        let list = proposals.list.iter().map(|it| Self::of(it, material, material.songs.names())).collect();
        Suggested { list, ..Suggested::default() }
    }
}

impl Archive {
    /// Suggests labels for the songs that have none. None becomes a label until it is [accepted](Self::accept).
    pub fn suggest(&self, request: &Suggesting) -> Result<Suggested, Error> {
        let (proposals, suggested) = self.read(|graph| offers(graph, request, None))?;
        self.keep(&proposals, suggested, request.is_dry_run)
    }

    /// Suggests labels for the songs in some files, folders or catalogues, without importing them.
    pub fn suggest_for_files(
        &self,
        request: &Suggesting,
        paths: &[PathBuf],
        progress: &dyn Progress,
    ) -> Result<Suggested, Error> {
        let batch = intake::read_apart(paths, None, progress)?;
        let (_, suggested) = self.read(|graph| offers(graph, request, Some(&batch.songs)))?;
        Ok(Suggested { warnings: batch.warnings, problems: batch.problems, ..suggested })
    }

    /// Suggests corrections for the labels that look wrong, the worst first. Each song is judged by a model that has
    /// not seen its label.
    pub fn audit(&self, request: &Suggesting, top: Option<usize>) -> Result<Suggested, Error> {
        let (proposals, suggested) = self.read(|graph| {
            with_classifier(graph, request, &[], |material, classifier, labelling| {
                let proposals = material.audit(classifier, labelling, top.unwrap_or(usize::MAX))?;
                let suggested = Proposed::all(&proposals, material);
                Ok((proposals, suggested))
            })
        })?;
        self.keep(&proposals, suggested, request.is_dry_run)
    }

    /// Proposes tune families from the melodies alone.
    pub fn propose_families(&self, is_dry_run: bool) -> Result<Suggested, Error> {
        self.propose_kin(|material, neighbours| material.families(neighbours), is_dry_run)
    }

    /// Proposes as duplicates the songs whose melody all but repeats another's.
    pub fn propose_duplicates(&self, is_dry_run: bool) -> Result<Suggested, Error> {
        self.propose_kin(|material, neighbours| material.duplicates(neighbours), is_dry_run)
    }

    fn propose_kin(
        &self,
        propose: fn(&Material<'_, '_>, &[Vec<Neighbour>]) -> Proposals,
        is_dry_run: bool,
    ) -> Result<Suggested, Error> {
        let (proposals, suggested) = self.read(|graph| {
            let songs = graph.songs();
            let melodies = graph.melodies(&songs);
            let material = Material::new(graph, &songs, &melodies);
            let proposals = propose(&material, &material.neighbours());
            let suggested = Proposed::all(&proposals, &material);
            Ok((proposals, suggested))
        })?;
        self.keep(&proposals, suggested, is_dry_run)
    }

    fn keep(
        &self,
        proposals: &Proposals,
        suggested: Suggested,
        is_dry_run: bool,
    ) -> Result<Suggested, Error> {
        let kept = match proposals.column {
            _ if is_dry_run => Kept::NotAsked,
            Some(column) => Kept::NoScheme(column),
            None => Kept::ForReview(self.change("suggest", |edit| Ok(edit.propose(proposals)))?.outcome),
        };
        Ok(Suggested { kept, ..suggested })
    }
}

/// Labels for the archive's songs that lack one or, if there are `visitors`, for those.
fn offers(
    graph: &Graph<'_>,
    request: &Suggesting,
    visitors: Option<&[intake::Song]>,
) -> Result<(Proposals, Suggested), Error> {
    with_classifier(graph, request, visitors.unwrap_or_default(), |material, classifier, labelling| {
        let proposals = material.suggest(classifier, labelling)?;
        let mut names = material.songs.names().to_vec();
        let first = visitors.map_or(0, |_| names.len());
        names.extend(visitors.into_iter().flatten().map(|song| song.id.clone()));
        let unlabelled: Vec<_> =
            (first..names.len()).filter(|&song| labelling.scheme.labels(song).is_empty()).collect();
        let wanted = proposals.list.iter().filter(|proposal| proposal.song >= first);
        let suggested = Suggested {
            list: wanted.map(|proposal| Proposed::of(proposal, material, &names)).collect(),
            complete: unlabelled.is_empty().then_some(labelling.kind),
            unjudged: unlabelled.iter().filter(|&&song| !classifier.can_judge(song)).count(),
            ..Suggested::default()
        };
        Ok((proposals, suggested))
    })
}

fn with_classifier<T>(
    graph: &Graph<'_>,
    request: &Suggesting,
    visitors: &[intake::Song],
    work: impl FnOnce(&Material<'_, '_>, &Classifier<'_>, &Labelling) -> Result<T, Error>,
) -> Result<T, Error> {
    let kind = graph.find_division_of_songs(&request.scheme)?;
    if kind == Kind::COLLECTION {
        return Err(super::Refusal::NotAnnotated(kind).into());
    }
    with_material(graph, &request.settings, visitors, |material| {
        let classifier = Classifier::new(&material.evidence, request.settings.clone());
        work(material, &classifier.map_err(|error| Error::Learning(kind, error))?, &material.labelling(kind)?)
    })
}

/// Reads what may be learnt from, in the archive and in `visitors`. Placing recordings takes seconds, so it is done
/// only for a method that uses them.
pub(super) fn with_material<T>(
    graph: &Graph<'_>,
    settings: &Settings,
    visitors: &[intake::Song],
    work: impl FnOnce(&Material<'_, '_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let songs = graph.songs();
    let performances: Vec<_> = visitors.iter().map(performance).collect();
    let points = match settings.allows(Evidence::Recording) {
        false => Vec::new(),
        true if performances.iter().all(Option::is_none) => graph.recording_features(&songs),
        true => graph.recording_features_with(&songs, performances),
    };
    let melodies = graph.melodies(&songs);
    let material = Material::new(graph, &songs, &melodies).with_visitors(visitors.iter().map(evidence));
    work(&material.with_recordings(&points))
}

fn evidence(song: &intake::Song) -> classify::Song<'_> {
    let [title, lyrics] = [Field::Title, Field::Lyrics].map(|field| song.value(field).unwrap_or_default());
    classify::Song { melody: song.melody.as_ref(), title, lyrics, recording: None }
}

fn performance(song: &intake::Song) -> Option<Performance> {
    let tonic = song.value(Field::Tonic).and_then(|tonic| tonic.parse().ok());
    Performance::new(&song.recording.as_ref()?.contour.parse().ok()?, tonic)
}

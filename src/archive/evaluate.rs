//! Measuring by cross-validation how well labels can be predicted.

use std::cmp::Reverse;

use serde::Serialize;

use super::suggest::with_material;
use super::{Archive, Error, Representations};
use crate::classify::{self, Classifier, Evaluation, Evidence, Settings};
use crate::labels::{Kind, Scheme};
use crate::similar::{neighbours, variant_groups};

/// Which songs and labels take part, and how they are held out.
#[derive(Debug, Clone)]
pub struct Protocol {
    /// The classifier.
    pub settings: Settings,
    /// The number of folds.
    pub folds: usize,
    /// Take only this many labels, those with the most songs.
    pub largest: Option<usize>,
    /// Take only the labels with at least this many songs.
    pub min_songs: usize,
    /// Cut labels to this many levels of the hierarchy.
    pub depth: Option<usize>,
    /// For modes, also compare the representations of the contours, which takes a while.
    pub compares_representations: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            folds: 5,
            largest: None,
            min_songs: 1,
            depth: None,
            compares_representations: true,
        }
    }
}

/// How well the labels of a scheme can be predicted.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluated {
    /// The kinds of evidence that the songs have and the method used.
    pub evidence: Vec<Evidence>,
    /// With folds that each hold their share of every label.
    pub stratified: Scores,
    /// With the variants of each song in one fold: what to expect for tunes that the archive does not have yet.
    pub grouped: Scores,
    /// How well each representation of the contours keeps the modes apart, where that was measured.
    pub representations: Option<Representations>,
}

/// The outcome of one cross-validation.
#[derive(Debug, Clone, Serialize)]
pub struct Scores {
    /// The share of songs whose likeliest label is right.
    pub accuracy: f64,
    /// The mean F1 of the labels.
    pub macro_f1: f64,
    /// The accuracy of always naming the commonest label.
    pub majority_baseline: f64,
    /// The mean gap between the probability of a prediction and how often such are right.
    pub calibration_error: f64,
    /// How many predictions were confident.
    pub confident_songs: usize,
    /// The accuracy of those.
    pub confident_accuracy: f64,
    /// The same for each label.
    pub classes: Vec<ClassScores>,
    /// Each song that was tested.
    pub predictions: Vec<Prediction>,
}

/// How well one label was predicted.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "each figure is the measure of that name")]
pub struct ClassScores {
    pub label: String,
    pub songs: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// How many of its songs were taken for each label, in the order of [`Scores::classes`].
    pub predicted_as: Vec<f64>,
}

/// What was made of a song while it was held out.
#[derive(Debug, Clone, Serialize)]
pub struct Prediction {
    /// The song's id.
    pub song: String,
    /// Its fold, from one.
    pub fold: usize,
    /// Its own labels.
    pub labels: Vec<String>,
    /// The likeliest label.
    pub predicted: String,
    /// The probability of that.
    pub probability: f32,
}

impl Archive {
    /// Cross-validates a classifier on a scheme, or on a public column whose values serve as one.
    pub fn evaluate(&self, scheme: &str, protocol: &Protocol) -> Result<Evaluated, Error> {
        self.read(|graph| {
            let kind = graph.find_division_of_songs(scheme)?;
            let unlearnable = |error| Error::Learning(kind, error);
            with_material(graph, &protocol.settings, &[], |material| {
                let (chosen, scheme) = protocol.choose(&material.labelling(kind)?.scheme);
                let songs: Vec<_> = chosen.iter().map(|&song| material.evidence[song]).collect();
                let names: Vec<_> =
                    chosen.iter().map(|&song| material.songs.names()[song].as_str()).collect();
                let neighbours = neighbours(&songs.iter().map(|song| song.melody).collect::<Vec<_>>());
                let groups =
                    variant_groups(&neighbours, &songs.iter().map(|song| song.title).collect::<Vec<_>>());

                let classifier = Classifier::new(&songs, protocol.settings.clone()).map_err(unlearnable)?;
                let classifier = classifier.with_neighbours(&neighbours);
                let scores = |groups| {
                    let outcome =
                        classifier.evaluate(&scheme, classify::Protocol { folds: protocol.folds, groups });
                    outcome.map(|outcome| Scores::of(&outcome, &scheme, &names)).map_err(unlearnable)
                };
                let is_modal = kind == Kind::MODE && classifier.settings().allows(Evidence::Recording);
                Ok(Evaluated {
                    evidence: classifier.settings().evidence.clone(),
                    stratified: scores(None)?,
                    grouped: scores(Some(&groups))?,
                    representations: match is_modal && protocol.compares_representations {
                        true => Representations::of(graph)?,
                        false => None,
                    },
                })
            })
        })
    }
}

impl Protocol {
    /// The songs that take part, and their labels. One whose labels are all left out takes no part.
    fn choose(&self, scheme: &Scheme) -> (Vec<usize>, Scheme) {
        let is_shallow =
            |&class: &usize| self.depth.is_none_or(|depth| scheme.ancestors(class).len() <= depth);
        let songs = 0..scheme.song_count();
        let shallow_labels = |song| scheme.implied(song).iter().copied().filter(is_shallow).collect();
        let cut = scheme.relabelled(songs.clone().map(shallow_labels));

        let mut sizes = vec![0; cut.classes().len()];
        for &class in songs.clone().flat_map(|song| cut.labels(song)) {
            sizes[class] += 1;
        }
        let mut kept: Vec<_> = (0..sizes.len()).filter(|&class| sizes[class] >= self.min_songs).collect();
        kept.sort_by_key(|&class| Reverse(sizes[class]));
        kept.truncate(self.largest.unwrap_or(usize::MAX));

        let labels =
            |song| cut.labels(song).iter().copied().filter(|class| kept.contains(class)).collect::<Vec<_>>();
        let chosen: Vec<_> =
            songs.filter(|&song| cut.labels(song).is_empty() || !labels(song).is_empty()).collect();
        let scheme = cut.relabelled(chosen.iter().map(|&song| labels(song)));
        (chosen, scheme)
    }
}

impl Scores {
    fn of(evaluation: &Evaluation, scheme: &Scheme, names: &[&str]) -> Self {
        let Evaluation { classes, confusion, calibration, predictions } = evaluation;
        let path = |&class: &usize| scheme.classes()[class].path.clone();
        let of_class = |(at, class): (usize, &usize)| ClassScores {
            label: path(class),
            songs: confusion.support(at),
            precision: confusion.precision(at),
            recall: confusion.recall(at),
            f1: confusion.f1(at),
            predicted_as: (0..classes.len()).map(|other| confusion.count(at, other)).collect(),
        };
        let prediction = |it: &classify::Prediction| Prediction {
            song: names[it.song].to_owned(),
            fold: it.fold + 1,
            labels: scheme.labels(it.song).iter().map(path).collect(),
            predicted: path(&it.class),
            probability: it.probability,
        };
        Self {
            accuracy: confusion.accuracy(),
            macro_f1: confusion.macro_f1(),
            majority_baseline: confusion.majority_baseline(),
            calibration_error: calibration.expected_error(),
            confident_songs: calibration.confident().count,
            confident_accuracy: calibration.confident().accuracy(),
            classes: classes.iter().enumerate().map(of_class).collect(),
            predictions: predictions.iter().map(prediction).collect(),
        }
    }
}

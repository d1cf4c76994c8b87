//! Songs made ready for one method, and that method's probabilities for any task.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::blend::{Opinion, blend};
use super::combined::Combined;
use super::dense::Measurements;
use super::ensemble::Ensemble;
use super::linear::{self, Design, Objective};
use super::melodic::Columns;
use super::rules::Patterns;
use super::task::{Scores, Task};
use super::{Error, Evidence, Method, Settings, Song, global};
use crate::similar::{self, Neighbour};

/// The most songs that one classifier learns from and judges.
const MOST_SONGS: usize = 40_000;

/// The support vector machine of the Basque paper, here linear and with squared hinge loss.
const SVM: Objective = Objective { penalty: 0.5, hinge: true, passes: 20 };

enum Model {
    Combined(Combined),
    Viewpoints(Ensemble),
    Svm(Measurements),
    Rules,
}

/// Songs, read once for a method. Nothing in it depends on their labels.
pub struct Classifier<'a> {
    /// The songs, without the evidence that may not be used.
    pub(super) songs: Vec<Song<'a>>,
    /// Whether each song has any evidence left.
    pub(super) usable: Vec<bool>,
    pub(super) settings: Settings,
    /// With more songs than this, it works [in parts](super::parts).
    pub(super) most_songs: usize,
    model: OnceLock<Model>,
    neighbours: OnceLock<Cow<'a, [Vec<Neighbour>]>>,
    patterns: OnceLock<Patterns<'a>>,
}

impl<'a> Classifier<'a> {
    /// Reads the songs. Schemes must list the same songs in the same order.
    pub fn new(songs: &[Song<'a>], mut settings: Settings) -> Result<Self, Error> {
        let is_used = |&kind: &Evidence| settings.allows(kind) && songs.iter().any(|song| kind.is_in(song));
        let evidence: Vec<_> = Evidence::ALL.into_iter().filter(is_used).collect();
        if evidence.is_empty() {
            return Err(Error::NoEvidence(settings.method));
        }
        let words = |text| if evidence.contains(&Evidence::Words) { text } else { "" };
        let allowed = |song: &Song<'a>| Song {
            melody: song.melody.filter(|_| evidence.contains(&Evidence::Melody)),
            title: words(song.title),
            lyrics: words(song.lyrics),
            recording: song.recording.filter(|_| evidence.contains(&Evidence::Recording)),
        };
        let songs: Vec<_> = songs.iter().map(allowed).collect();
        let usable = songs.iter().map(|song| evidence.iter().any(|kind| kind.is_in(song))).collect();
        settings.evidence = evidence;
        let (model, neighbours, patterns) = Default::default();
        Ok(Self { songs, usable, settings, most_songs: MOST_SONGS, model, neighbours, patterns })
    }

    /// Takes the [neighbours](similar::neighbours) of the songs, which spares finding them again.
    pub fn with_neighbours(self, neighbours: &'a [Vec<Neighbour>]) -> Self {
        let neighbours = if self.settings.allows(Evidence::Melody) {
            Cow::from(neighbours).into()
        } else {
            OnceLock::new()
        };
        Self { neighbours, ..self }
    }

    /// The settings, with only the evidence that is really used.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether a song has evidence that the method uses. Others are neither learnt from nor labelled.
    pub fn can_judge(&self, song: usize) -> bool {
        self.usable[song]
    }

    pub(super) fn probabilities(&self, task: &Task<'_>) -> Scores {
        let alone = |scores| vec![Opinion { scores, usual_weight: 1.0, spread: 3.0 }];
        let opinions = match self.model() {
            Model::Combined(combined) => combined.opinions(task, self.neighbours()),
            Model::Viewpoints(ensemble) => alone(ensemble.scores(task)),
            Model::Svm(features) => {
                alone(linear::one_against_rest(&Design::of([(&features.standardised(task), 1.0)]), task, SVM))
            }
            Model::Rules => alone(self.patterns().scores(task)),
        };
        blend(&opinions, task)
    }

    fn model(&self) -> &Model {
        let measure = |song: &Song<'_>| song.melody.map(|it| global::features(it, &Columns::of(it)));
        let measured = || Measurements::new(&self.songs.par_iter().map(measure).collect::<Vec<_>>());
        let make = || match self.settings.method {
            Method::Combined => Model::Combined(Combined::new(&self.songs)),
            Method::Viewpoints => Model::Viewpoints(Ensemble::new(&self.songs)),
            Method::Svm => Model::Svm(measured().unwrap_or_default()),
            Method::Rules => Model::Rules,
        };
        self.model.get_or_init(make)
    }

    pub(super) fn neighbours(&self) -> &[Vec<Neighbour>] {
        let melodies = || self.songs.iter().map(|song| song.melody).collect::<Vec<_>>();
        self.neighbours.get_or_init(|| similar::neighbours(&melodies()).into())
    }

    pub(super) fn patterns(&self) -> &Patterns<'a> {
        self.patterns.get_or_init(|| Patterns::new(&self.songs))
    }
}

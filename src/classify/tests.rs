//! The classifier as a whole, on synthetic archives whose truth is known.

use super::*;
use crate::labels::{Class, Scheme};
use crate::similar::samples;

const JIG: usize = 1;
const REEL: usize = 2;
const LULLABY: usize = 3;

/// Songs of three classes, each with a motif and words of its own, among much that is random.
struct Sample {
    truth: Vec<usize>,
    melodies: Vec<Melody>,
    titles: Vec<String>,
}

impl Sample {
    fn new(songs: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let truth: Vec<_> = (0..songs).map(|song| JIG + song % 3).collect();
        let melody = |&class: &usize| {
            let motif = [(66, 1), (71 + class as i32, 3 + class as i32), (66, 1)].repeat(2);
            samples::melody(&[samples::walk(&mut random, 7), motif, samples::walk(&mut random, 5)].concat())
        };
        let melodies = truth.iter().map(melody).collect();
        let title = |&class: &usize| {
            let noise: String = (0..6).map(|_| random.lowercase()).collect();
            format!("{noise} {}", ["hop skip", "spin whirl", "спи люлі"][class - JIG])
        };
        Self { titles: truth.iter().map(title).collect(), melodies, truth }
    }

    fn songs(&self) -> Vec<Song<'_>> {
        let songs = self.melodies.iter().zip(&self.titles);
        songs.map(|(melody, title)| Song { melody: Some(melody), title, ..Song::default() }).collect()
    }

    fn scheme(&self, labels: impl Fn(usize, usize) -> Vec<usize>) -> Scheme {
        let classes = [("dance", &[][..]), ("jig", &[0]), ("reel", &[0]), ("lullaby", &[])];
        let classes = classes.map(|(path, parents)| Class { path: path.into(), parents: parents.into() });
        Scheme::new(classes.into(), self.truth.iter().enumerate().map(|(song, &class)| labels(song, class)))
    }
}

fn classifier<'a>(songs: &[Song<'a>], method: Method, evidence: &[Evidence]) -> Classifier<'a> {
    Classifier::new(songs, Settings { method, evidence: evidence.into(), seed: 1 }).unwrap()
}

fn accuracy(classifier: &Classifier<'_>, scheme: &Scheme, groups: Option<&[usize]>) -> f64 {
    classifier.evaluate(scheme, Protocol { folds: 3, groups }).unwrap().confusion.accuracy()
}

#[test]
fn every_method_learns_what_is_there_and_nothing_from_random_labels() {
    let sample = Sample::new(90);
    let mut shuffled = sample.truth.clone();
    fastrand::Rng::with_seed(2).shuffle(&mut shuffled);
    let random = sample.scheme(|song, _| vec![shuffled[song]]);
    for method in [Method::Combined, Method::Viewpoints, Method::Svm, Method::Rules] {
        let classifier = classifier(&sample.songs(), method, &[Evidence::Melody]);
        assert!(accuracy(&classifier, &sample.scheme(|_, class| vec![class]), None) > 0.8, "{method:?}");
        let chance = classifier.evaluate(&random, Protocol { folds: 3, groups: None }).unwrap();
        assert!(chance.confusion.accuracy() < 0.5 && chance.calibration.confident().count == 0, "{method:?}");
    }
}

#[test]
fn a_held_out_song_is_judged_without_its_label() {
    let sample = Sample::new(45);
    let classifier = classifier(&sample.songs(), Method::Combined, &Evidence::ALL);
    let probability = |extra: &[usize]| {
        // Folds are dealt by the first label, so a second one leaves them as they were.
        let scheme =
            sample.scheme(|song, class| [&[class][..], if song == 0 { extra } else { &[] }].concat());
        classifier.evaluate(&scheme, Protocol { folds: 3, groups: None }).unwrap().predictions[0]
    };
    assert_eq!(probability(&[]), probability(&[LULLABY]));
}

#[test]
fn keeping_variants_together_shows_when_only_copies_were_recognised() {
    let mut sample = Sample::new(120);
    let mut random = fastrand::Rng::with_seed(2);
    let tunes: Vec<_> = (0..30).map(|_| samples::melody(&samples::walk(&mut random, 16))).collect();
    sample.melodies = tunes.iter().cycle().take(120).cloned().collect();
    let groups: Vec<_> = (0..120).map(|song| song % 30).collect();
    let classifier = classifier(&sample.songs(), Method::Combined, &[Evidence::Melody]);
    let scheme = sample.scheme(|_, class| vec![class]);
    assert!(
        accuracy(&classifier, &scheme, None) > 0.9 && accuracy(&classifier, &scheme, Some(&groups)) < 0.6
    );
}

#[test]
fn an_unsure_leaf_is_followed_by_its_parent_and_a_refusal_by_the_next_best() {
    let mut sample = Sample::new(90);
    (0..90).filter(|song| song % 3 < 2).for_each(|song| sample.titles[song] = "a dance".into());
    let scheme = sample.scheme(|song, class| if song < 3 { vec![] } else { vec![class] });
    let classifier = classifier(&sample.songs(), Method::Combined, &[Evidence::Words]);
    let suggested = classifier.suggest(&scheme).unwrap();
    let [one, other, dance] = &suggested[0].labels[..] else { panic!("{suggested:?}") };
    assert_eq!((one.class + other.class, dance.class), (JIG + REEL, 0));
    assert!(one.probability < 0.7 && dance.probability > 0.9);
    assert!(
        matches!(&suggested[2].labels[..], [Offer { class: LULLABY, reasons, .. }] if reasons.len() == 2)
    );

    let without = classifier.suggest_except(&scheme, &|_, class| class == 0).unwrap();
    assert!(without.iter().flat_map(|song| &song.labels).all(|offer| offer.class == LULLABY));
}

#[test]
fn labels_that_go_together_are_both_likely() {
    let sample = Sample::new(90);
    let both = |class| if class == JIG { vec![JIG, REEL] } else { vec![LULLABY] };
    let scheme = sample.scheme(|song, class| if song == 0 { vec![] } else { both(class) });
    let suggested =
        classifier(&sample.songs(), Method::Combined, &[Evidence::Words]).suggest(&scheme).unwrap();
    assert!(
        suggested[0].labels[..2].iter().all(|it| it.class != LULLABY && it.probability > 0.7),
        "{suggested:?}"
    );
}

#[test]
fn a_planted_slip_heads_the_audit_and_a_broad_label_is_no_slip() {
    let sample = Sample::new(90);
    let scheme = sample.scheme(|song, class| vec![*[LULLABY, 0].get(song).unwrap_or(&class)]);
    let doubts = classifier(&sample.songs(), Method::Combined, &Evidence::ALL).audit(&scheme).unwrap();
    let [Doubt { song: 0, label: LULLABY, suggested: JIG, reasons, .. }] = &doubts[..] else {
        panic!("{doubts:?}")
    };
    assert!(reasons.iter().any(|reason| matches!(reason, Reason::Word(word, _) if word == "hop")));
    assert!(reasons.iter().any(|reason| matches!(reason, Reason::Pattern(..))));
}

#[test]
fn recordings_are_evidence_too() {
    let sample = Sample::new(60);
    let mut random = fastrand::Rng::with_seed(3);
    let measure = |&class: &usize| {
        let (sine, cosine) = (2.0 * class as f32 + random.f32()).sin_cos();
        [sine, cosine]
    };
    let measured: Vec<_> = sample.truth.iter().map(measure).collect();
    let songs: Vec<_> = measured.iter().map(|row| Song { recording: Some(row), ..Song::default() }).collect();
    let classifier = classifier(&songs, Method::Combined, &Evidence::ALL);
    assert!(accuracy(&classifier, &sample.scheme(|_, class| vec![class]), None) > 0.9);
    assert!(Classifier::new(&songs, Settings { method: Method::Svm, ..Settings::default() }).is_err());
}

#[test]
fn the_number_of_threads_changes_nothing_and_tiny_archives_are_unsure() {
    let sample = Sample::new(30);
    let run = |threads, labelled| {
        let scheme = sample.scheme(|song, class| if song < labelled { vec![class] } else { vec![] });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| classifier(&sample.songs(), Method::Combined, &Evidence::ALL).suggest(&scheme))
    };
    assert_eq!(run(1, 15), run(3, 15));
    assert!(run(1, 2).unwrap().iter().all(|song| (0.0..0.9).contains(&song.labels[0].probability)));
    assert_eq!(run(1, 1), Err(Error::TooFewLabels(1)));
}

#[test]
fn a_large_archive_is_worked_through_in_parts() {
    let sample = Sample::new(240);
    let songs = sample.songs();
    let mut classifier = classifier(&songs, Method::Combined, &Evidence::ALL);
    classifier.most_songs = 90;

    let half = sample.scheme(|song, class| if song % 2 == 0 { vec![class] } else { vec![] });
    let found = classifier.suggest(&half).unwrap();
    let first: Vec<_> = found.iter().map(|it| (it.song, it.labels[0].class)).collect();
    assert_eq!(first, (1..240).step_by(2).map(|song| (song, sample.truth[song])).collect::<Vec<_>>());
    for offer in found.iter().map(|it| &it.labels[0]) {
        let is_astray =
            |it: &Reason| matches!(it, Reason::Neighbour(song, _) if half.labels(*song) != [offer.class]);
        assert!(!offer.reasons.iter().any(is_astray));
    }

    let tested = classifier.evaluate(&half, Protocol { folds: 3, groups: None }).unwrap().predictions;
    assert!(tested.len() == 45 && tested.iter().all(|it| half.labels(it.song) == [it.class]));

    let slipped = sample.scheme(|song, class| vec![if song == 201 { LULLABY } else { class }]);
    let worst = &classifier.audit(&slipped).unwrap()[0];
    assert_eq!((worst.song, worst.suggested), (201, JIG));
}

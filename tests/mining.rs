//! The miners against brute force, written straight from the definitions.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use folkgraph::labels::{Background, Class, Scheme};
use folkgraph::mine::{self, Corpus, Direction, Settings};
use folkgraph::music::{Component, Matcher, Melody, Pattern, Viewpoint};
use folkgraph::stats::Table;

/// Classes 0 and 3 are at the top; 1 and 2 lie within 0.
const PARENTS: [Option<usize>; 4] = [None, Some(0), Some(0), None];

struct Song {
    melody: Option<Melody>,
    labels: Vec<usize>,
}

fn labels(random: &mut Rng) -> Vec<usize> {
    [vec![], vec![0], vec![1], vec![1], vec![2], vec![2], vec![3], vec![3], vec![1, 3]][random.usize(..9)]
        .clone()
}

fn songs(random: &mut Rng, count: usize, most_notes: usize) -> Vec<Song> {
    let song = |_| {
        let (labels, notes, mut pitch) = (labels(random), random.usize(..=most_notes), 60);
        let note = |_| {
            pitch += [-3, -1, 0, 1, 3][random.usize(..5)];
            format!("{pitch}:{} ", random.u8(1..3))
        };
        Song { melody: (0..notes).map(note).collect::<String>().parse().ok(), labels }
    };
    (0..count).map(song).collect()
}

fn scheme(labels: impl IntoIterator<Item = Vec<usize>>) -> Scheme {
    Scheme::new(
        PARENTS.map(|parent| Class { path: String::new(), parents: parent.into_iter().collect() }).into(),
        labels,
    )
}

fn is_in(labels: &[usize], class: usize, background: Background) -> Option<bool> {
    let inside = labels.iter().any(|&label| label == class || PARENTS[label] == Some(class));
    let open = labels.is_empty() || labels.iter().any(|&label| PARENTS[class] == Some(label));
    (inside || !open || background == Background::All).then_some(inside)
}

/// Every pattern of a melody, for a language given as its terms.
fn patterns_of(melody: &Melody, terms: &[&[Viewpoint]], max_length: usize) -> BTreeSet<Pattern> {
    let components = |at: usize| {
        let features = |term: &&[Viewpoint]| {
            term.iter().map(|&v| Some((v, v.values(melody)[at]?))).collect::<Option<Vec<_>>>()
        };
        let mut sets = vec![Vec::new()];
        for term in terms.iter().filter_map(features) {
            sets.extend(sets.clone().into_iter().map(|set| [set, term.clone()].concat()));
        }
        sets.into_iter().filter_map(Component::new).collect::<BTreeSet<_>>()
    };
    let components: Vec<_> = (0..melody.notes().len()).map(components).collect();
    let mut found = BTreeSet::new();
    for start in 0..components.len() {
        let mut growing = vec![Vec::new()];
        for choices in components[start..].iter().take(max_length) {
            growing = growing
                .iter()
                .flat_map(|start| {
                    choices.iter().map(move |last| [&start[..], std::slice::from_ref(last)].concat())
                })
                .collect();
            found.extend(growing.iter().cloned().filter_map(Pattern::new));
        }
    }
    found
}

fn brute_force(
    songs: &[Song],
    terms: &[&[Viewpoint]],
    direction: Direction,
    settings: &Settings,
) -> BTreeMap<(usize, String), Table> {
    let has_viewpoints =
        |melody: &&Melody| terms.concat().iter().all(|v| v.values(melody).iter().any(Option::is_some));
    let held = |song: &Song| {
        Some(patterns_of(song.melody.as_ref().filter(has_viewpoints)?, terms, settings.max_length?))
    };
    let held: Vec<_> = songs.iter().filter_map(|song| Some((song, held(song)?))).collect();
    let all: BTreeSet<&Pattern> = held.iter().flat_map(|(_, patterns)| patterns).collect();
    let mut found = BTreeMap::new();
    for class in 0..PARENTS.len() {
        let mut distinctive = Vec::new();
        for &pattern in &all {
            let mut table = Table::default();
            for (song, patterns) in &held {
                is_in(&song.labels, class, settings.background)
                    .into_iter()
                    .for_each(|inside| table.add(inside, patterns.contains(pattern)));
            }
            let sides = [(table.both, table.a), (table.b - table.both, table.total - table.a)];
            let [(here, size), (there, other_size)] =
                if direction == Direction::Over { sides } else { [sides[1], sides[0]] };
            if here >= settings.min_support
                && other_size > 0
                && f64::from(here * other_size) >= settings.min_lift * f64::from(there * size)
            {
                distinctive.push((pattern, table));
            }
        }
        let is_general = |pattern: &Pattern| {
            !distinctive.iter().any(|(other, _)| *other != pattern && other.subsumes(pattern))
        };
        found.extend(
            distinctive
                .iter()
                .filter(|(pattern, _)| is_general(pattern))
                .map(|(pattern, table)| ((class, pattern.to_string()), *table)),
        );
    }
    found
}

#[test]
fn patterns_equal_brute_force() {
    use Viewpoint::*;
    let languages: [(&str, &[&[Viewpoint]], usize); 5] = [
        ("interval", &[&[Interval]], 7),
        ("contour", &[&[Contour]], 9),
        ("step+duration", &[&[Step, Duration]], 4),
        ("interval,contour,duration", &[&[Interval], &[Contour], &[Duration]], 2),
        ("step,contour,song", &[&[Step], &[Contour], &[Song]], 3),
    ];
    let mut total = 0;
    for seed in 0..40 {
        let (mut random, (language, terms, max_length)) =
            (Rng::with_seed(seed), languages[seed as usize % 5]);
        let songs = songs(&mut random, 30, 11);
        let settings = Settings {
            background: if random.bool() { Background::Known } else { Background::All },
            min_support: random.u32(1..5),
            min_lift: [1.5, 2.0, 3.0][random.usize(..3)],
            max_length: Some(max_length),
            alpha: 1.0,
            ..Settings::default()
        };
        let melodies: Vec<_> = songs.iter().map(|song| song.melody.as_ref()).collect();
        let (corpus, scheme) = (
            Corpus::new(&melodies, &language.parse().unwrap()),
            scheme(songs.iter().map(|song| song.labels.clone())),
        );
        for direction in [Direction::Over, Direction::Under] {
            let found = mine::patterns(&corpus, &scheme, direction, &settings).unwrap().found;
            for finding in found.iter().take(5) {
                let matcher = Matcher::new(vec![finding.with.clone()]);
                let holds = |song: &&self::Song| !matcher.held_by(&song.melody).is_empty();
                let inside = songs
                    .iter()
                    .filter(holds)
                    .filter(|song| is_in(&song.labels, finding.class, settings.background) == Some(true));
                assert!(inside.count() as u32 >= finding.table.both, "the matcher misses {}", finding.with);
            }
            let found: BTreeMap<_, _> = found
                .into_iter()
                .map(|finding| ((finding.class, finding.with.to_string()), finding.table))
                .collect();
            assert_eq!(found, brute_force(&songs, terms, direction, &settings), "seed {seed}, {direction:?}");
            total += found.len();
        }
    }
    assert!(total > 1000, "only {total} patterns were compared");
}

#[test]
fn associations_equal_brute_force() {
    for seed in 0..50 {
        let (mut random, background) =
            (Rng::with_seed(seed), [Background::Known, Background::All][seed as usize % 2]);
        let [a, b] = [(); 2].map(|()| (0..40).map(|_| labels(&mut random)).collect::<Vec<_>>());
        let mut expected = BTreeMap::new();
        for (class, with) in (0..4).flat_map(|class| (0..4).map(move |with| (class, with))) {
            let mut table = Table::default();
            a.iter()
                .zip(&b)
                .filter_map(|(a, b)| is_in(a, class, background).zip(is_in(b, with, background)))
                .for_each(|(a, b)| table.add(a, b));
            expected.extend(table.is_testable().then_some(((class, with), table)));
        }
        let findings = mine::associations(
            &scheme(a),
            &scheme(b),
            &Settings { background, alpha: 1.0, ..Settings::default() },
        );
        assert_eq!(findings.hypotheses, 2 * expected.len() as u64);
        assert_eq!(
            findings
                .found
                .iter()
                .map(|found| ((found.class, found.with), found.table))
                .collect::<BTreeMap<_, _>>(),
            expected
        );
    }
}

#[test]
fn random_labels_give_no_findings() {
    for (language, max_length) in [("interval", None), ("interval,contour,duration", Some(3))] {
        let melodies: Vec<_> =
            songs(&mut Rng::with_seed(1), 400, 40).into_iter().map(|song| song.melody).collect();
        let (corpus, settings) = (
            Corpus::new(&melodies, &language.parse().unwrap()),
            Settings { max_length, ..Settings::default() },
        );
        let has_finding = |seed: u64| {
            let mut random = Rng::with_seed(100 + seed);
            let scheme = scheme((0..melodies.len()).map(|_| labels(&mut random)));
            [Direction::Over, Direction::Under].into_iter().any(|direction| {
                !mine::patterns(&corpus, &scheme, direction, &settings).unwrap().found.is_empty()
            })
        };
        assert!((0..10).filter(|&seed| has_finding(seed)).count() <= 1, "{language}");
    }
}

#[test]
fn a_pair_is_found_unless_its_patterns_merely_overlap() {
    let mut random = Rng::with_seed(2);
    let song = |number: usize| {
        let mut filler = || (0..6).map(|_| random.i32(-1..=1)).collect::<Vec<_>>();
        let steps = match number % 4 {
            0 => [vec![5, -7, 4], filler(), vec![-5, 7, -4], filler()].concat(),
            1 => [filler(), vec![9, -8, 6, -9, 3, -3], filler()].concat(),
            _ => [filler(), filler(), filler()].concat(),
        };
        let pitches = [0]
            .iter()
            .chain(&steps)
            .scan(60, |pitch, step| Some(std::mem::replace(pitch, *pitch + step) + step));
        pitches.map(|pitch| format!("{pitch}:1 ")).collect::<String>().parse::<Melody>().unwrap()
    };
    let melodies: Vec<_> = (0..400).map(song).collect();
    let corpus = Corpus::new(&melodies, &mine::Language::default());
    let (patterns, findings) = mine::pairs(&corpus, &melodies, 100, &Settings::default()).unwrap();
    let pairs: Vec<BTreeSet<_>> = findings
        .found
        .iter()
        .map(|found| [found.class, found.with].map(|index| patterns[index].to_string()).into())
        .collect();
    assert!(pairs.contains(&["[+5,-7,+4]", "[-5,+7,-4]"].map(String::from).into()), "{pairs:?}");
    assert!(!pairs.contains(&["[+9,-8,+6]", "[-8,+6,-9]"].map(String::from).into()));
}

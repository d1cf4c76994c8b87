use super::*;
use crate::recording::synthetic::sung;

const SCALES: [[f32; 5]; 3] =
    [[0.0, 2.0, 4.0, 7.0, 9.0], [0.0, 3.0, 5.0, 7.0, 10.0], [0.0, 1.5, 3.0, 5.0, 8.0]];

/// A random tune that dwells on its fourth degree and ends on `last`, with its tonic.
fn tune(class: usize, seed: u64, last: usize) -> (Contour, Cents) {
    let mut random = fastrand::Rng::with_seed(seed);
    let tonic = 50.0 + 15.0 * random.f32();
    let degrees: Vec<_> =
        (0..50).map(|_| [0, 1, 2, 3, 3, 3, 4][random.usize(..7)]).chain([0, 0, last]).collect();
    let notes: Vec<_> = degrees.iter().map(|&degree| (tonic + SCALES[class][degree], 0.4)).collect();
    (sung(&notes, 10.0), Cents(100.0 * tonic))
}

fn collection(count: usize) -> (Vec<Performance>, Vec<usize>) {
    (0..count).map(|at| (Performance::new(&tune(at % 3, at as u64, 0).0, None).unwrap(), at % 3)).unzip()
}

fn rows(space: &Space) -> Vec<&[f32]> {
    space.points().iter().map(Vec::as_slice).collect()
}

#[test]
fn the_tonic_is_the_closing_note_and_not_the_commonest() {
    let (contour, tonic) = tune(0, 1, 0);
    let performance = Performance::new(&contour, None).unwrap();
    assert!((performance.tonic().0 - tonic.0).abs() < 8.0);
    assert!((performance.commonest_pitch().0 - tonic.0 - 700.0).abs() < 25.0);
    let (coarse, fine) = (performance.histogram(Bins::Coarse), performance.histogram(Bins::Fine));
    assert_eq!((0..25).filter(|&bin| coarse[bin] > 0.0).collect::<Vec<_>>(), [12, 14, 16, 19, 21]);
    assert!(fine.len() == 124 && (fine.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    assert_eq!(Performance::new(&sung(&[(60.0, 1.0), (0.0, 9.0)], 0.0), None), None);
}

#[test]
fn the_collection_corrects_a_tune_that_ends_off_its_tonic() {
    let (mut performances, _) = collection(45);
    let (contour, tonic) = tune(1, 99, 3);
    performances.push(Performance::new(&contour, None).unwrap());
    performances.push(Performance::new(&contour, Some(Cents(tonic.0 + 300.0).into())).unwrap());
    assert!(performances[45].tonic().class_above(tonic).abs() > 100.0);
    agree(&mut performances);
    assert!(performances[45].tonic().class_above(tonic).abs() < 10.0);
    assert!((performances[46].tonic().0 - tonic.0 - 300.0).abs() < 10.0, "a stated tonic stays");
}

#[test]
fn modes_are_told_apart_in_any_key_and_shuffled_labels_are_not() {
    let (performances, mut classes) = collection(30);
    let space = Space::of(&performances);
    let row = Row::measure(&rows(&space), &rows(&space.smoothed()), &classes, 1).unwrap();
    assert!(row.ndcg > 0.99 && row.ridge == 1.0 && row.forest > 0.9, "{row:?}");

    let map = space.map();
    let apart = |a: usize, b: usize| (map[a][0] - map[b][0]).hypot(map[a][1] - map[b][1]);
    for at in 0..30 {
        let nearest =
            (0..30).filter(|&other| other != at).min_by(|&a, &b| apart(at, a).total_cmp(&apart(at, b)));
        assert!(classes[nearest.unwrap()] == classes[at] && map[at].iter().all(|x| (0.0..=1.0).contains(x)));
    }

    fastrand::Rng::with_seed(1).shuffle(&mut classes);
    let row = Row::measure(&rows(&space), &rows(&space), &classes, 1).unwrap();
    assert!((row.ndcg - row.chance).abs() < 0.07 && row.ridge < 0.6 && row.forest < 0.6, "{row:?}");
}

#[test]
fn ndcg_leaves_out_the_query() {
    // The two of class 0 each find the other in second place; the third is alone in its class.
    let (found, chance) = table::ndcg(&[&[1.0, 0.0], &[1.0, 1.0], &[0.0, 1.0]], &[0, 1, 0]).unwrap();
    let second = 1.0 / 3_f32.log2();
    assert!((found - second).abs() < 1e-6 && (chance - (1.0 + second) / 2.0).abs() < 1e-6);
}

#[test]
fn the_forest_learns_what_no_line_separates() {
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<[f32; 2]> = (0..400).map(|_| [random.f32(), random.f32()]).collect();
    let all: Vec<_> =
        points.iter().map(|point| (&point[..], usize::from((point[0] > 0.5) == (point[1] > 0.5)))).collect();
    let (queries, classes): (Vec<_>, Vec<_>) = all[300..].iter().copied().unzip();
    let found = forest::classify(&all[..300], 2, &queries, 1);
    assert!(found.iter().zip(classes).filter(|(found, class)| *found == class).count() > 92);
}

#[test]
fn tiny_and_uniform_collections_have_finite_places() {
    let one = collection(1).0.remove(0);
    for count in 0..4 {
        let space = Space::of(&vec![one.clone(); count]).smoothed();
        assert!(space.map().len() == count && space.map().as_flattened().iter().all(|x| x.is_finite()));
    }
}

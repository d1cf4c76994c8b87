//! Breiman's random forest (2001), with scikit-learn's defaults: a hundred trees grown in full on bootstrap
//! samples, each split chosen by Gini impurity among the square root of the features.

use crate::recording::vector::argmax;

const TREES: usize = 100;

/// A point with its class.
type Example<'a> = (&'a [f32], usize);

/// The class that most trees give to each of `queries`. Queries travel down each tree as it grows, so no tree
/// is kept and a branch that no query takes is never grown.
pub(super) fn classify(
    examples: &[Example<'_>],
    classes: usize,
    queries: &[&[f32]],
    seed: u64,
) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut votes = vec![vec![0.0; classes]; queries.len()];
    for _ in 0..TREES {
        let sample: Vec<Example<'_>> =
            examples.iter().map(|_| examples[random.usize(..examples.len())]).collect();
        let mut open = vec![(sample, (0..queries.len()).collect::<Vec<_>>())];
        while let Some((sample, arrived)) = open.pop() {
            let mut counts = vec![0; classes];
            sample.iter().for_each(|&(_, class)| counts[class] += 1);
            let is_mixed = !arrived.is_empty() && !counts.contains(&sample.len());
            match is_mixed.then(|| best_split(&sample, &counts, &mut random)).flatten() {
                Some((feature, limit)) => {
                    let (low, high) = sample.iter().partition(|(point, _)| point[feature] <= limit);
                    let (below, above) = arrived.iter().partition(|&&query| queries[query][feature] <= limit);
                    open.extend([(low, below), (high, above)]);
                }
                None => {
                    for (query, (_, class)) in
                        arrived.iter().flat_map(|&query| sample.iter().map(move |one| (query, one)))
                    {
                        votes[query][*class] += 1.0 / sample.len() as f32;
                    }
                }
            }
        }
    }
    votes.into_iter().map(argmax).collect()
}

/// The feature and limit that leave the purest halves; none if the points are all the same.
fn best_split(sample: &[Example<'_>], counts: &[usize], random: &mut fastrand::Rng) -> Option<(usize, f32)> {
    let mut features: Vec<usize> = (0..sample[0].0.len()).collect();
    let (mut best, mut purest) = (None, 0.0);
    let (mut column, mut below) = (Vec::with_capacity(sample.len()), vec![0; counts.len()]);
    let squares: usize = counts.iter().map(|count| count * count).sum();
    for tried in 0..features.len() {
        if best.is_some() && tried >= features.len().isqrt() {
            break;
        }
        let drawn = random.usize(tried..features.len());
        features.swap(tried, drawn);
        column.clear();
        column.extend(sample.iter().map(|(point, class)| (point[features[tried]], *class)));
        column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        below.fill(0);
        // The sums of squared class counts on each side.
        let (mut low, mut high) = (0, squares);
        for (pair, size) in column.windows(2).zip(1..) {
            let ((value, class), (next, _)) = (pair[0], pair[1]);
            low += 2 * below[class] + 1;
            high -= 2 * (counts[class] - below[class]) - 1;
            below[class] += 1;
            let purity = low as f32 / size as f32 + high as f32 / (sample.len() - size) as f32;
            if value < next && purity > purest {
                (best, purest) =
                    (Some((features[tried], value.midpoint(next).min(next.next_down()))), purity);
            }
        }
    }
    best
}

//! Arithmetic on slices. Sums run in a fixed number of lanes, so they vectorise and still give the same
//! result on every processor.

pub(super) use crate::stats::vector::{add_scaled, mean};

const LANES: usize = 16;

/// The sum of `term` over the pairs of elements.
#[inline(always)]
fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f32>()
}

pub(super) fn sum(values: &[f32]) -> f32 {
    sum_pairs(values, values, |value, _| value)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

/// Scales to unit length, unless all is zero.
pub(super) fn normalise(values: &mut [f32]) {
    let length = dot(values, values).sqrt().max(1e-20);
    values.iter_mut().for_each(|value| *value /= length);
}

/// The value that a `share` of the values lie below; zero if there are none.
pub(super) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}

/// The place of the first greatest value; zero if there are none.
pub(super) fn argmax(values: impl IntoIterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f32::NEG_INFINITY), higher).0
}

/// The elements from `before` places before `index` to `after` places after it, as far as there are any.
pub(super) fn around<T>(values: &[T], index: usize, before: usize, after: usize) -> &[T] {
    &values[index.saturating_sub(before)..values.len().min(index + after + 1)]
}

/// The greatest value; negative infinity if there are none.
pub(super) fn greatest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::NEG_INFINITY, |top, value| if value > top { value } else { top })
}

/// The least value; infinity if there are none.
pub(super) fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, |low, value| if value < low { value } else { low })
}

/// The cosine of the angle between two vectors; zero if either has no length.
pub(super) fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-20)
}

#[inline]
pub(super) fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b))
}

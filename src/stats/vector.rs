//! Arithmetic on slices that several analyses need.

/// The mean; zero if there are no values.
pub fn mean(values: &[f32]) -> f32 {
    // A fixed number of partial sums vectorises, and still gives the same result on every processor.
    const LANES: usize = 8;
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane += f64::from(value);
        }
    }
    let total = lanes.iter().sum::<f64>() + rest.iter().copied().map(f64::from).sum::<f64>();
    (total / values.len().max(1) as f64) as f32
}

/// Turns logarithms of odds into probabilities, none of which is zero.
pub fn softmax(scores: &mut [f32]) {
    // Far smaller odds would be subnormal, which is slow, or zero, which has no logarithm.
    const LEAST_LOG_ODDS: f32 = -60.0;
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    for score in scores.iter_mut() {
        *score = (*score - highest).max(LEAST_LOG_ODDS).exp();
    }
    let total: f32 = scores.iter().sum();
    for score in scores {
        *score /= total;
    }
}

/// Adds `weight` times `values` to `total`.
#[inline(always)]
pub fn add_scaled(total: &mut [f32], weight: f32, values: &[f32]) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += weight * value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_of_equal_values_is_exact() {
        assert_eq!(mean(&[]), 0.0);
        assert_eq!(mean(&[0.1; 1003]), 0.1);
        assert_eq!(mean(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]), 5.0);
    }

    #[test]
    fn softmax_neither_overflows_nor_gives_zero() {
        let mut scores = [1000.0, 1000.0, -1000.0];
        softmax(&mut scores);
        assert_eq!(scores[..2], [0.5, 0.5]);
        assert!(scores[2].is_normal());
    }
}

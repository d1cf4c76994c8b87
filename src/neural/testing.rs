//! Checks of gradients against finite differences.

use super::matrix::Matrix;
use super::parameter::Parameter;

/// Small enough to cross few kinks of a rectifier, and large enough to stand above rounding.
const STEP: f32 = 1e-3;
/// The values that are checked in each matrix.
const SAMPLES: usize = 24;
/// The error allowed, as a share of the gradient.
const TOLERANCE: f32 = 0.03;

/// Panics unless `gradient` is that of `loss` at `point`.
pub fn assert_gradient(point: &Matrix, gradient: &Matrix, mut loss: impl FnMut(&Matrix) -> f32) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut error = 0.0;
    let mut size = 0.0;
    for _ in 0..SAMPLES {
        let index = random.usize(..point.values().len());
        let [lower, higher] = [-STEP, STEP].map(|step| {
            let mut moved = point.clone();
            moved.values_mut()[index] += step;
            loss(&moved)
        });
        error += ((higher - lower) / (2.0 * STEP) - gradient.values()[index]).abs();
        size += gradient.values()[index].abs();
    }
    assert!(error < TOLERANCE * size, "{error} of {size}, in {} by {}", point.height(), point.width());
}

/// Checks the gradient of each parameter that a backward pass has reached, and returns how many there were.
pub fn assert_gradients<N>(
    network: &mut N,
    parameters: fn(&mut N) -> Vec<&mut Parameter>,
    loss: impl Fn(&N) -> f32,
) -> usize {
    let mut checked = 0;
    for index in 0..parameters(network).len() {
        let Some(gradient) = parameters(network)[index].take_gradient() else { continue };
        let weights = parameters(network)[index].weights().clone();
        assert_gradient(&weights, &gradient, |moved| {
            parameters(network)[index].weights_mut().clone_from(moved);
            loss(network)
        });
        *parameters(network)[index].weights_mut() = weights;
        checked += 1;
    }
    checked
}

/// A loss whose gradient at `output` is `slopes`.
pub fn linear_loss(output: &Matrix, slopes: &Matrix) -> f32 {
    let terms = output.values().iter().zip(slopes.values()).map(|(value, slope)| f64::from(value * slope));
    terms.sum::<f64>() as f32
}

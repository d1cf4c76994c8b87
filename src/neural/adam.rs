//! The optimiser: Adam with decoupled weight decay (Loshchilov and Hutter, 2019).

use super::parameter::Parameter;

/// The share of the mean gradient that outlasts a step: β₁.
const MEAN_MEMORY: f64 = 0.9;
/// Added at each step, so that an idle weight's mean does not become subnormal, which is slow.
const MEAN_FLOOR: f32 = 1e-20;

#[derive(Debug, Clone, Copy)]
pub struct AdamSettings {
    /// The share of the mean squared gradient that outlasts a step: β₂.
    pub square_memory: f64,
    /// Gradients much smaller than this hardly move a weight.
    pub epsilon: f64,
    /// The share of each weight that a step takes away, at a learning rate of one.
    pub weight_decay: f32,
}

impl Default for AdamSettings {
    /// Those of Kingma and Ba (2015).
    fn default() -> Self {
        Self { square_memory: 0.999, epsilon: 1e-8, weight_decay: 0.0 }
    }
}

pub struct Adam {
    settings: AdamSettings,
    /// One for each parameter.
    averages: Vec<Averages>,
    steps: i32,
}

/// The running means of each weight's gradient and of its square.
#[derive(Default)]
struct Averages {
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    pub fn new(settings: AdamSettings) -> Self {
        Self { settings, averages: Vec::new(), steps: 0 }
    }

    /// Moves each parameter against the gradient that it has gathered, if any. Every step must be given the same
    /// parameters in the same order.
    pub fn step(&mut self, parameters: Vec<&mut Parameter>, learning_rate: f32) {
        let AdamSettings { square_memory, epsilon, weight_decay } = self.settings;
        self.steps = self.steps.saturating_add(1);
        self.averages.resize_with(parameters.len(), Averages::default);

        let mean_kept = MEAN_MEMORY as f32;
        let mean_share = (1.0 - MEAN_MEMORY) as f32;
        let square_kept = square_memory as f32;
        let square_share = (1.0 - square_memory) as f32;
        // Epsilon enters through the squares, where it also keeps them from becoming subnormal.
        let square_floor = (epsilon * epsilon * (1.0 - square_memory)) as f32;
        // Both averages start at zero, and are too small until they have forgotten that.
        let unbiased_rate =
            learning_rate * (1.0 - square_kept.powi(self.steps)).sqrt() / (1.0 - mean_kept.powi(self.steps));
        let weight_kept = 1.0 - learning_rate * weight_decay;

        for (parameter, Averages { means, squares }) in parameters.into_iter().zip(&mut self.averages) {
            let Some(gradient) = parameter.take_gradient() else { continue };
            let weights = parameter.weights_mut().values_mut();
            means.resize(weights.len(), 0.0);
            squares.resize(weights.len(), 0.0);
            let averages = means.iter_mut().zip(squares);
            for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient.values()).zip(averages) {
                *mean = mean_kept * *mean + mean_share * slope + MEAN_FLOOR;
                *square = square_kept * *square + square_share * slope * slope + square_floor;
                *weight = weight_kept * *weight - unbiased_rate * *mean / square.sqrt();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::Matrix;

    #[test]
    fn a_steady_gradient_of_any_size_moves_a_weight_by_the_learning_rate() {
        let mut parameter = Parameter::new(Matrix::zeros(1, 3));
        let mut adam = Adam::new(AdamSettings::default());
        for _ in 0..5 {
            parameter.gradient_mut().values_mut().copy_from_slice(&[100.0, -0.001, 0.0]);
            adam.step(vec![&mut parameter], 0.1);
        }
        for (weight, expected) in parameter.weights().values().iter().zip([-0.5, 0.5, 0.0]) {
            assert!((weight - expected).abs() < 1e-4, "{weight}");
        }
    }
}

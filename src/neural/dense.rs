//! The fully connected layer, and the rectifier that follows it.

use super::matrix::Matrix;
use super::parameter::Parameter;

/// A linear map. Its weights have a row for each input and a column for each output.
#[derive(Debug, Clone, PartialEq)]
pub struct Dense {
    pub parameter: Parameter,
}

impl Dense {
    pub fn new(weights: Matrix) -> Self {
        Self { parameter: Parameter::new(weights) }
    }

    /// With random weights, bounded as PyTorch bounds them.
    pub fn random(inputs: usize, outputs: usize, random: &mut fastrand::Rng) -> Self {
        Self::new(Matrix::random(inputs, outputs, (inputs as f32).sqrt().recip(), random))
    }

    pub fn forward(&self, input: &Matrix) -> Matrix {
        input.times(self.parameter.weights())
    }

    pub fn backward(&mut self, input: &Matrix, gradient: &Matrix) -> Matrix {
        self.backward_to_weights(input, gradient);
        gradient.times(self.parameter.transposed())
    }

    /// The backward pass of a first layer, whose input needs no gradient.
    pub fn backward_to_weights(&mut self, input: &Matrix, gradient: &Matrix) {
        self.parameter.gradient_mut().add_outer_products(input, gradient);
    }
}

/// Adds the positive part of `input` to `total`, as a residual layer does.
pub fn add_relu(total: &mut Matrix, input: &Matrix) {
    for (total, &value) in total.values_mut().iter_mut().zip(input.values()) {
        *total += if value > 0.0 { value } else { 0.0 };
    }
}

/// The gradient at the input of [`add_relu`], from that at its total.
pub fn relu_backward(input: &Matrix, gradient: &Matrix) -> Matrix {
    let pairs = input.values().iter().zip(gradient.values());
    Matrix::new(input.width(), pairs.map(|(&value, &slope)| if value > 0.0 { slope } else { 0.0 }).collect())
}

//! What a layer learns.

use super::matrix::Matrix;

/// Weights, and the gradient that they have gathered since they last moved.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    weights: Matrix,
    gradient: Option<Matrix>,
    /// Kept until the weights change, since every example of a batch goes back through it.
    transposed: Option<Matrix>,
}

impl Parameter {
    pub fn new(weights: Matrix) -> Self {
        Self { weights, gradient: None, transposed: None }
    }

    pub fn weights(&self) -> &Matrix {
        &self.weights
    }

    pub fn weights_mut(&mut self) -> &mut Matrix {
        self.transposed = None;
        &mut self.weights
    }

    pub(super) fn transposed(&mut self) -> &Matrix {
        self.transposed.get_or_insert_with(|| self.weights.transposed())
    }

    /// The gradient so far, for a backward pass to add to.
    pub(super) fn gradient_mut(&mut self) -> &mut Matrix {
        self.gradient.get_or_insert_with(|| Matrix::zeros(self.weights.height(), self.weights.width()))
    }

    /// The gradient, if any backward pass has reached these weights. The next starts from zero.
    pub(super) fn take_gradient(&mut self) -> Option<Matrix> {
        self.gradient.take()
    }
}

//! Small neural networks on the CPU: layers, their gradients, and the optimiser.
//!
//! A network is a struct of layers. A layer's `forward` takes a [`Matrix`] with a row for each line of a chart or
//! frame of a contour. Its `backward` takes the gradient of the loss at its output, adds to the gradient of each of
//! its [`Parameter`]s, and returns the gradient at its input. So a step of training is:
//!
//! 1. Call each `forward` in order, and keep what they give.
//! 2. Work out the gradient of the loss at the last output, as [`cross_entropy`] does.
//! 3. Call each `backward` in the opposite order.
//! 4. Hand the parameters to [`Adam::step`], which uses up their gradients.
//!
//! There is no automatic differentiation. A chart is a few dozen rows, at which size a tensor library spends most
//! of its time between operations, and on contours it spends it copying. Each network's tests hold its gradient
//! to finite differences instead. Sums run in a fixed order, whatever the vector width or the number of threads.

mod adam;
mod attention;
mod convolution;
mod dense;
mod matrix;
mod parameter;
mod pooling;
mod product;
#[cfg(test)]
pub mod testing;

pub use adam::{Adam, AdamSettings};
pub use attention::{Attended, Attention};
pub use convolution::{KERNEL, Sparse, SparseConvolution, fold, unfold};
pub use dense::{Dense, add_relu, relu_backward};
pub use matrix::Matrix;
pub use parameter::Parameter;
pub use pooling::{Moments, NormalisedPooling, Pooled};

use crate::stats::vector::softmax;

/// The loss of some scores when `class` is right. The scores are replaced by its gradient.
pub fn cross_entropy(scores: &mut [f32], class: usize) -> f32 {
    softmax(scores);
    let loss = -scores[class].ln();
    scores[class] -= 1.0;
    loss
}

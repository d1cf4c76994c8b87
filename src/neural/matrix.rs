//! A table of numbers.

use std::slice::{ChunksExact, ChunksExactMut};

use super::product::{Strided, add_product};

/// Numbers in rows of one width.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    width: usize,
    values: Vec<f32>,
}

impl Matrix {
    /// From the values of each row in turn.
    pub fn new(width: usize, values: Vec<f32>) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "a matrix has whole rows");
        Self { width, values }
    }

    pub fn zeros(height: usize, width: usize) -> Self {
        Self::new(width, vec![0.0; height * width])
    }

    /// Uniform between `-bound` and `bound`.
    pub fn random(height: usize, width: usize, bound: f32, random: &mut fastrand::Rng) -> Self {
        Self::new(width, (0..height * width).map(|_| (2.0 * random.f32() - 1.0) * bound).collect())
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn scale(&mut self, factor: f32) {
        for value in &mut self.values {
            *value *= factor;
        }
    }

    pub fn transposed(&self) -> Self {
        let mut values = Vec::with_capacity(self.values.len());
        for column in 0..self.width {
            values.extend(self.rows().map(|row| row[column]));
        }
        Self::new(self.height(), values)
    }

    /// The product of this matrix and another.
    pub fn times(&self, right: &Self) -> Self {
        assert_eq!(self.width, right.height());
        let mut product = Self::zeros(self.height(), right.width);
        let left = Strided { values: &self.values, row_stride: self.width, column_stride: 1 };
        add_product(&mut product.values, left, &right.values, right.width);
        product
    }

    /// Adds the outer product of each row of `left` with the same row of `right`.
    pub fn add_outer_products(&mut self, left: &Self, right: &Self) {
        assert_eq!((self.height(), self.width, left.height()), (left.width, right.width, right.height()));
        let transposed = Strided { values: &left.values, row_stride: 1, column_stride: left.width };
        add_product(&mut self.values, transposed, &right.values, right.width);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shapes end within a tile, a panel and a band, and the last is large enough to be shared among threads.
    #[test]
    fn products_equal_the_plain_sums_to_the_last_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        for (height, depth, width) in [(1, 1, 1), (5, 7, 32), (3, 130, 8), (50, 9, 65), (301, 300, 200)] {
            let left = Matrix::random(height, depth, 1.0, &mut random);
            let right = Matrix::random(depth, width, 1.0, &mut random);
            let mut expected = Matrix::zeros(height, width);
            for (sums, factors) in expected.rows_mut().zip(left.rows()) {
                for (&factor, row) in factors.iter().zip(right.rows()) {
                    crate::stats::vector::add_scaled(sums, factor, row);
                }
            }
            assert_eq!(left.times(&right), expected);

            let mut outer = Matrix::zeros(height, width);
            outer.add_outer_products(&left.transposed(), &right);
            assert_eq!(outer, expected);
        }
    }
}

//! The product of two matrices, where training spends most of its time.
//!
//! The result is cut into bands of rows, which threads share. The right matrix is cut into panels that fit the
//! fastest cache, and each panel is applied to tiles of a few rows, whose sums stay in registers. Every sum still
//! takes its terms in order and rounds each, so the result is that of three plain loops.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;
use rayon::prelude::*;

/// The columns of a panel and of a tile.
const LANES: usize = 32;
/// The rows of a panel, which make it 16 kB.
const PANEL_ROWS: usize = 128;
/// The rows of a band: enough to repay the copying of each panel.
const BAND_ROWS: usize = 96;
/// A product of fewer multiplications is over before other threads have woken.
const LEAST_SHARED: usize = 1 << 24;

type Lanes = [f32; LANES];

/// Aligned with the lines of the cache.
#[repr(align(64))]
struct Panel([Lanes; PANEL_ROWS]);

/// A matrix with any distance between its rows and between its columns, so that a transpose needs no copy.
#[derive(Clone, Copy)]
pub(super) struct Strided<'a> {
    pub values: &'a [f32],
    pub row_stride: usize,
    pub column_stride: usize,
}

impl Strided<'_> {
    /// The part from a row and a column on.
    #[inline(always)]
    fn starting_at(self, row: usize, column: usize) -> Self {
        Self { values: &self.values[row * self.row_stride + column * self.column_stride..], ..self }
    }

    #[inline(always)]
    fn get(self, row: usize, column: usize) -> f32 {
        self.values[row * self.row_stride + column * self.column_stride]
    }
}

/// Adds `left` times `right` to `sums`. Both `right` and `sums` have rows of `width`.
pub(super) fn add_product(sums: &mut [f32], left: Strided<'_>, right: &[f32], width: usize) {
    let multiplications = sums.len() / width * right.len();
    // A caller on one of the pool's threads has shared out its work already.
    if multiplications < LEAST_SHARED || rayon::current_thread_index().is_some() {
        for (band, sums) in sums.chunks_mut(BAND_ROWS * width).enumerate() {
            add_band(sums, left.starting_at(band * BAND_ROWS, 0), right, width);
        }
    } else {
        sums.par_chunks_mut(BAND_ROWS * width).enumerate().for_each(|(band, sums)| {
            add_band(sums, left.starting_at(band * BAND_ROWS, 0), right, width);
        });
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_band(sums: &mut [f32], left: Strided<'_>, right: &[f32], width: usize) {
    // As many as the registers hold, with room left for a row of the panel.
    const TILE_ROWS: usize = if target_cfg_f!(target_feature = "avx512f") { 4 } else { 2 };
    let mut panel = Panel([[0.0; LANES]; PANEL_ROWS]);
    let height = sums.len() / width;
    for (block, right) in right.chunks(PANEL_ROWS * width).enumerate() {
        let panel = &mut panel.0[..right.len() / width];
        for column in (0..width).step_by(LANES) {
            for (lanes, row) in panel.iter_mut().zip(right.chunks_exact(width)) {
                *lanes = load(&row[column..]);
            }
            for top in (0..height).step_by(TILE_ROWS) {
                // A tile that hangs over the edge repeats the last row.
                let rows: [usize; TILE_ROWS] = std::array::from_fn(|row| (top + row).min(height - 1));
                let mut tile = [[0.0; LANES]; TILE_ROWS];
                for (lanes, row) in tile.iter_mut().zip(rows) {
                    *lanes = load(&sums[row * width..][column..width]);
                }
                let tile = add_to_tile(tile, rows, left.starting_at(0, block * PANEL_ROWS), panel);
                for (lanes, row) in tile.into_iter().zip(rows) {
                    store(lanes, &mut sums[row * width..][column..width]);
                }
            }
        }
    }
}

/// Adds the product of some rows of `left` and a panel.
#[inline(always)]
fn add_to_tile<const ROWS: usize>(
    mut tile: [Lanes; ROWS],
    rows: [usize; ROWS],
    left: Strided<'_>,
    panel: &[Lanes],
) -> [Lanes; ROWS] {
    // The copy of each row of the panel stays in registers, where a reference would be read again for each row.
    for (column, &lanes) in panel.iter().enumerate() {
        for (sums, row) in tile.iter_mut().zip(rows) {
            let factor = left.get(row, column);
            for lane in 0..LANES {
                sums[lane] += factor * lanes[lane];
            }
        }
    }
    tile
}

/// The first values, padded with zeros if there are too few.
#[inline(always)]
fn load(values: &[f32]) -> Lanes {
    if let Some(&lanes) = values.first_chunk() {
        return lanes;
    }
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    padded
}

/// The reverse of [`load`].
#[inline(always)]
fn store(lanes: Lanes, values: &mut [f32]) {
    match values.first_chunk_mut() {
        Some(first) => *first = lanes,
        None => values.copy_from_slice(&lanes[..values.len()]),
    }
}

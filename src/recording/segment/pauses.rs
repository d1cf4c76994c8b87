//! Where nobody is performing.

use super::blocks::{Block, TENTHS};
use crate::recording::vector::{around, greatest, least, mean};

/// For each block, the share of it that is a pause: far quieter than the sound around it, or somewhat
/// quieter and only hiss, or as quiet and steady as the tape's own hum.
pub(super) fn shares(blocks: &[Block]) -> Vec<f32> {
    /// Ten seconds and five minutes, in blocks.
    const NEAR: usize = 20;
    const FAR: usize = 600;
    let levels: Vec<f32> = blocks.iter().map(|block| mean(&block.levels)).collect();
    let peaks: Vec<f32> = (0..levels.len()).map(|index| greatest(around(&levels, index, 1, 1))).collect();
    let share = |(index, block): (usize, &Block)| {
        let loud = |reach| greatest(around(&levels, index, reach, reach));
        let (near, far) = (loud(NEAR), loud(FAR));
        let floor = least(around(&peaks, index, FAR, FAR));
        let is_steady = greatest(&block.levels) - least(&block.levels) < 2.0;
        let is_pause = |&(&level, &prominence): &(&f32, &f32)| {
            level < (near - 30.0).max(far - 50.0)
                || (prominence < 3.0 && level < far - 14.0)
                || (is_steady && level < (floor + 1.5).min(far - 18.0))
        };
        block.levels.iter().zip(&block.prominence).filter(is_pause).count() as f32 / TENTHS as f32
    };
    blocks.iter().enumerate().map(share).collect()
}

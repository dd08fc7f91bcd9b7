//! The loops over the hidden layer.

use bytemuck::Zeroable;

use crate::{
    eval::architecture::INPUT_SCALE,
    sys::simd::{Block, Simd},
};

/// The blocks that are summed in registers at once.
const TILE: usize = 4;

/// `target = source + added - removed`, in one pass.
#[inline(always)]
pub fn update<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    // Rows of one known length need no bounds check in the loop.
    let blocks = target.len();
    let (source, mut added, mut removed) = (&source[..blocks], added, removed);
    for row in &mut added {
        *row = &row[..blocks];
    }
    for row in &mut removed {
        *row = &row[..blocks];
    }
    for block in 0..blocks {
        let mut sum = simd.load(&source[block]);
        for row in added {
            sum = simd.add(sum, simd.load(&row[block]));
        }
        for row in removed {
            sum = simd.sub(sum, simd.load(&row[block]));
        }
        target[block] = simd.store(sum);
    }
}

/// `target += added - removed` for any number of rows, in one pass.
#[inline(always)]
pub fn update_in_place(simd: impl Simd, target: &mut [Block], added: &[&[Block]], removed: &[&[Block]]) {
    let whole_tiles = target.len() - target.len() % TILE;
    for tile in 0..whole_tiles / TILE {
        update_tile::<_, TILE>(simd, target, tile * TILE, added, removed);
    }
    for block in whole_tiles..target.len() {
        update_tile::<_, 1>(simd, target, block, added, removed);
    }
}

#[inline(always)]
fn update_tile<S: Simd, const BLOCKS: usize>(
    simd: S,
    target: &mut [Block],
    first: usize,
    added: &[&[Block]],
    removed: &[&[Block]],
) {
    let (target, mut sums) = (&mut target[first..][..BLOCKS], [S::Shorts::zeroed(); BLOCKS]);
    for (block, sum) in sums.iter_mut().enumerate() {
        *sum = simd.load(&target[block]);
    }
    for (rows, is_added) in [(added, true), (removed, false)] {
        for row in rows {
            let row = &row[first..][..BLOCKS];
            for (block, sum) in sums.iter_mut().enumerate() {
                let weights = simd.load(&row[block]);
                *sum = if is_added { simd.add(*sum, weights) } else { simd.sub(*sum, weights) };
            }
        }
    }
    for (block, &sum) in sums.iter().enumerate() {
        target[block] = simd.store(sum);
    }
}

/// The sum over both perspectives of each squared, clamped activation times its weight.
#[inline(always)]
pub fn output<S: Simd>(simd: S, hidden: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    let mut sums = S::Sums::zeroed();
    for block in 0..hidden[0].len() {
        for view in 0..2 {
            sums =
                simd.add_screlu(sums, simd.load(&hidden[view][block]), simd.load(&weights[view][block]), INPUT_SCALE);
        }
    }
    simd.total(sums)
}

//! The loops over the hidden layer.

use bytemuck::Zeroable;

use super::INPUT_SCALE;
use crate::sys::simd::{Block, Simd};

/// `target = source + added - removed`, in one pass.
#[inline(always)]
pub fn update<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    for block in 0..target.len() {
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

#[inline(always)]
pub fn add_row<S: Simd>(simd: S, target: &mut [Block], row: &[Block]) {
    for (sum, weights) in target.iter_mut().zip(row) {
        *sum = simd.store(simd.add(simd.load(sum), simd.load(weights)));
    }
}

#[inline(always)]
pub fn remove_row<S: Simd>(simd: S, target: &mut [Block], row: &[Block]) {
    for (sum, weights) in target.iter_mut().zip(row) {
        *sum = simd.store(simd.sub(simd.load(sum), simd.load(weights)));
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

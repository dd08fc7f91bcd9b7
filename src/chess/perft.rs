//! Counts the leaves of the move tree, which tests move generation against known totals.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Move, Position};
use crate::sys::simd::{Simd, dispatch};

/// Bounds the recursion. Only positions with next to no moves finish anywhere near it.
pub const MAX_DEPTH: u32 = 64;

/// The number of move sequences of length `depth`.
pub fn leaves(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves(),
        _ => dispatch!(|simd| descend(simd, position, depth)),
    }
}

/// The count after each first move, on the threads of the current pool. `watch` gets the share of them that is done.
///
/// Once `is_stopped`, it soon returns wrong counts.
pub fn divide(
    position: &Position,
    depth: u32,
    is_stopped: &(impl Fn() -> bool + Sync),
    watch: impl Fn(f64) + Sync,
) -> Vec<(Move, u64)> {
    let (moves, finished) = (if depth == 0 { Vec::new() } else { position.legal_moves() }, AtomicUsize::new(0));
    let count_after = |&mv: &Move| {
        let leaves = leaves_in_parallel(&position.after(mv), depth - 1, is_stopped);
        watch((finished.fetch_add(1, Relaxed) + 1) as f64 / moves.len() as f64);
        (mv, leaves)
    };
    moves.par_iter().map(count_after).collect()
}

fn leaves_in_parallel(position: &Position, depth: u32, is_stopped: &(impl Fn() -> bool + Sync)) -> u64 {
    match depth {
        _ if is_stopped() => 0,
        ..4 => leaves(position, depth),
        _ => position
            .legal_moves()
            .par_iter()
            .map(|&mv| leaves_in_parallel(&position.after(mv), depth - 1, is_stopped))
            .sum(),
    }
}

fn descend(simd: impl Simd, position: &Position, depth: u32) -> u64 {
    simd.enable(
        #[inline(always)]
        || {
            let mut total = 0;
            for &mv in &position.move_list() {
                // `after` would copy the child again, and the copy would stall on the writes just made.
                let mut child = position.clone();
                child.play_unchecked(mv);
                total += if depth == 2 { child.count_moves() } else { descend(simd, &child, depth - 1) };
            }
            total
        },
    )
}

//! The attack net: a few neurons that read who attacks what and who can move, and whose output is added to the NNUE's.
//!
//! An NNUE sees only where pieces stand, and needs billions of positions to work out from that what they attack.
//! A move changes attacks all over the board, so this net is computed from nothing, and is kept tiny.

mod armies;
mod attacker;
mod cover;
mod features;
mod freedom;
mod inputs;
mod tactics;
#[cfg(test)]
mod tests;

pub use armies::Armies;
use bytemuck::Zeroable;
pub use features::for_each_input;
pub use inputs::MAX_ACTIVE;

use super::architecture::{ATTACK_INPUTS, ATTACK_ROWS, ATTACK_WIDTH, INPUT_SCALE};
use crate::sys::simd::{Block, Simd};

const BLOCKS: usize = ATTACK_WIDTH / Block::LEN;

/// Its weights have the scales of the NNUE's.
pub struct AttackNet {
    pub rows: Box<[[Block; BLOCKS]; ATTACK_ROWS]>,
}

impl AttackNet {
    pub const BIAS_ROW: usize = ATTACK_INPUTS;
    /// The bias and all active inputs must add up within 16 bits.
    pub const MAX_INPUT_WEIGHT: u16 = i16::MAX as u16 / (MAX_ACTIVE as u16 + 1);

    #[inline(always)]
    pub const fn output_row(bucket: usize) -> usize {
        Self::BIAS_ROW + 1 + bucket
    }

    /// `None` unless there are just enough weights for all rows.
    pub fn new(weights: &[i16]) -> Option<Self> {
        let rows: Box<[_]> = weights.as_chunks::<ATTACK_WIDTH>().0.iter().copied().map(bytemuck::cast).collect();
        Some(Self { rows: rows.try_into().ok()? })
    }

    /// The sum of each squared, clamped activation times its weight.
    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, armies: &Armies, nnue_centipawns: i32, bucket: usize) -> i64 {
        let mut hidden: [S::Shorts; BLOCKS] = bytemuck::cast(self.rows[Self::BIAS_ROW]);
        for_each_input(
            armies,
            nnue_centipawns,
            #[inline(always)]
            |input| {
                for (block, sums) in hidden.iter_mut().enumerate() {
                    *sums = simd.add(*sums, simd.load(&self.rows[input][block]));
                }
            },
        );
        let (weights, mut sums) = (&self.rows[Self::output_row(bucket)], S::Sums::zeroed());
        for block in 0..BLOCKS {
            sums = simd.add_screlu(sums, hidden[block], simd.load(&weights[block]), INPUT_SCALE);
        }
        simd.total(sums)
    }
}

//! Rehearsal: holding a net to what it knew, without the games that taught it.
//!
//! The old net stands in for those games. Its score makes up most of each target, in the proportion of old positions
//! to new, and it alone labels some altered positions, which reach where the new games do not.

use super::{Objective, example::Example, objective::sigmoid};
use crate::{
    eval::nnue::Network,
    sys::simd::{Simd, dispatch},
};

/// One altered position is added for this many real ones.
pub const REAL_PER_ALTERED: usize = 4;

#[derive(Clone, Copy)]
pub struct Rehearsal<'n> {
    pub network: &'n Network,
    /// Of each real position's target.
    pub share: f32,
}

impl Rehearsal<'_> {
    /// Blends the targets of `real`, and fills `altered` from them.
    pub fn apply(
        self,
        objective: Objective,
        real: &mut [Example],
        altered: &mut [Example],
        random: &mut fastrand::Rng,
    ) {
        for example in &mut *altered {
            *example = real[random.usize(..real.len())].without_a_piece(random);
        }
        for (examples, share) in [(real, self.share), (altered, 1.0)] {
            dispatch!(|simd| self.blend(simd, objective, examples, share));
        }
    }

    fn blend(self, simd: impl Simd, objective: Objective, examples: &mut [Example], share: f32) {
        simd.enable(
            #[inline(always)]
            || {
                for example in examples {
                    let [ours, theirs] = example.inputs(self.network.king_buckets());
                    let score = self.network.evaluate_rows(simd, [&ours, &theirs], &example.armies());
                    example.target += share * (sigmoid(score.centipawns() as f32 / objective.scale) - example.target);
                }
            },
        );
    }
}

//! How likely each move is to be played, without searching.

mod features;

pub use features::PolicyFeatures;

use super::compact::{CompactNet, Hidden, UNIT};
use crate::{
    chess::{Move, Position},
    sys::simd::{Simd, dispatch},
};

pub struct Policy(pub CompactNet);

impl Policy {
    /// Every legal move with the logarithm of its weight, in [`UNIT`]s.
    pub fn logits(&self, simd: impl Simd, position: &Position) -> Vec<(Move, i32)> {
        simd.enable(
            #[inline(always)]
            || {
                let (features, mut hidden) = (PolicyFeatures::new(position, position.threats()), Hidden::default());
                self.0.activate(&features.inputs(), &mut hidden);
                let mut logits = Vec::new();
                for mv in position.move_list() {
                    logits.push((mv, self.0.output(simd, &hidden, features.outputs(mv))));
                }
                logits
            },
        )
    }

    /// Every legal move with its chance, likeliest first.
    pub fn chances(&self, position: &Position) -> Vec<(Move, f64)> {
        let mut logits = dispatch!(|simd| self.logits(simd, position));
        logits.sort_by_key(|&(_, logit)| -logit);
        let weight = |logit: i32| libm::exp(f64::from(logit - logits[0].1) / f64::from(UNIT));
        let total: f64 = logits.iter().map(|&(_, logit)| weight(logit)).sum();
        logits.iter().map(|&(mv, logit)| (mv, weight(logit) / total)).collect()
    }
}

//! What each kind of net learns from a game, and how its mistakes are measured.

mod attack_net;
mod compact;
pub mod evaluation;
mod example;
mod length;
mod objective;
mod policy;
mod rehearsal;

use bytemuck::{Pod, Zeroable};
pub use evaluation::EvaluationTask;
#[cfg(test)]
pub use example::Example;
pub use length::LengthTask;
pub use objective::Objective;
pub use policy::PolicyTask;
pub use rehearsal::{REAL_PER_ALTERED, Rehearsal};

use super::matrix::Matrix;
use crate::{
    data::{RawGame, ReadError},
    eval::nnue::NetError,
    sys::simd::Simd,
};

pub trait Task: Copy + Send + Sync {
    type Example: Copy + Zeroable + Send + Sync;

    fn for_each_example(self, game: &RawGame<'_>, visit: impl FnMut(Self::Example)) -> Result<(), ReadError>;

    /// Only the evaluation rehearses.
    fn rehearse(
        self,
        _: Rehearsal<'_>,
        _real: &mut [Self::Example],
        _altered: &mut [Self::Example],
        _: &mut fastrand::Rng,
    ) {
    }

    /// The loss of `examples`. With `gradient`, the gradient of its sum is added there.
    fn assess(self, simd: impl Simd, model: &Matrix, examples: &[Self::Example], gradient: Option<&mut Matrix>)
    -> Loss;

    /// Measures the file of a finished net on `held_out`, beside a simple rule that may learn from `seen`.
    fn appraise(
        self,
        _net: &[u8],
        _seen: &[Self::Example],
        _held_out: &[Self::Example],
    ) -> Result<Option<Appraisal>, NetError> {
        Ok(None)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Appraisal {
    /// The share of positions in which the first choice was played.
    Policy { net: f64, static_order: f64 },
    /// Mean absolute errors, in plies.
    Length { net: f64, table: f64 },
}

/// Summed over examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Loss {
    pub sum: f64,
    /// The same for a net whose outputs are all zero.
    pub sum_if_blank: f64,
    pub examples: u64,
}

impl Loss {
    #[inline(always)]
    fn of_one(loss: f32, if_blank: f32) -> Self {
        Self { sum: loss.into(), sum_if_blank: if_blank.into(), examples: 1 }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.examples as f64
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            sum_if_blank: self.sum_if_blank + other.sum_if_blank,
            examples: self.examples + other.examples,
        }
    }
}

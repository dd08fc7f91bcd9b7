//! AdamW, with a short warm-up and a cosine schedule.

use rayon::prelude::*;

use super::matrix::Matrix;
use crate::{
    eval::architecture::{PLACEMENTS, WIDTH_STEP},
    sys::simd::{Simd, dispatch},
};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
const FINAL_RATE_SHARE: f64 = 0.01;
/// The weights that one thread updates at a time. A king bucket has a whole number of them.
const CHUNK: usize = PLACEMENTS * WIDTH_STEP;
/// A king bucket sees only some of the positions, and at the full rate its own rows would learn them by heart.
const KING_BUCKET_RATE_SHARE: f32 = 0.2;
const MAX_WARM_UP_STEPS: u64 = 100;
/// Moments of weights that see no gradient would otherwise decay into subnormal numbers, which are very slow.
const NEGLIGIBLE: f32 = 1e-30;

/// How far one step moves the weights.
#[derive(Clone, Copy)]
pub struct LearningRate {
    pub rate: f32,
    pub weight_decay: f32,
    /// How many weights, from the first, belong to one of several king buckets.
    pub bucketed_weights: usize,
}

/// The learning rate of `step`, counted from 0.
pub fn scheduled_rate(peak: f64, step: u64, total_steps: u64) -> f32 {
    let warm_up = ((step + 1) as f64 / (total_steps / 20).clamp(1, MAX_WARM_UP_STEPS) as f64).min(1.0);
    let cosine = (1.0 + (std::f64::consts::PI * step as f64 / total_steps as f64).cos()) / 2.0;
    (peak * warm_up * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine)) as f32
}

#[derive(Clone, Debug, PartialEq)]
pub struct AdamW {
    pub momentum: Matrix,
    pub variance: Matrix,
}

impl AdamW {
    pub fn new(weights: &Matrix) -> Self {
        Self { momentum: Matrix::zeroed_like(weights), variance: Matrix::zeroed_like(weights) }
    }

    /// Applies gradients that together are summed over `examples`, and leaves them zeroed. The threads share the work.
    pub fn step(
        &mut self,
        weights: &mut Matrix,
        gradients: &mut [Matrix],
        examples: usize,
        step: u64,
        learning: LearningRate,
    ) {
        let unbias = |decay: f32| 1.0 - decay.powf((step + 1) as f32);
        let stride = learning.rate * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM_DECAY);
        let factors = |chunk: usize| {
            let share = if chunk * CHUNK < learning.bucketed_weights { KING_BUCKET_RATE_SHARE } else { 1.0 };
            [(examples as f32).recip(), 1.0 - learning.rate * learning.weight_decay, share * stride]
        };

        let mut parts: Vec<_> = gradients.iter_mut().map(|gradient| gradient.values_mut().chunks_mut(CHUNK)).collect();
        let [weights, momentum, variance] =
            [weights, &mut self.momentum, &mut self.variance].map(|matrix| matrix.values_mut().chunks_mut(CHUNK));
        let chunks = weights.zip(momentum).zip(variance).map(|((weights, momentum), variance)| Chunk {
            weights,
            momentum,
            variance,
            gradients: parts.iter_mut().filter_map(Iterator::next).collect(),
        });
        chunks
            .collect::<Vec<_>>()
            .into_par_iter()
            .enumerate()
            .for_each(|(index, chunk)| dispatch!(|simd| chunk.update(simd, factors(index))));
    }
}

/// The same stretch of each matrix.
struct Chunk<'a> {
    weights: &'a mut [f32],
    momentum: &'a mut [f32],
    variance: &'a mut [f32],
    gradients: Vec<&'a mut [f32]>,
}

impl Chunk<'_> {
    fn update(mut self, simd: impl Simd, [scale, shrink, stride]: [f32; 3]) {
        let [total, others @ ..] = &mut self.gradients[..] else { return };
        simd.enable(
            #[inline(always)]
            || {
                for other in others {
                    for (sum, part) in total.iter_mut().zip(other.iter_mut()) {
                        *sum += std::mem::take(part);
                    }
                }
                let moments = self.momentum.iter_mut().zip(self.variance);
                for ((weight, gradient), (momentum, variance)) in self.weights.iter_mut().zip(&mut **total).zip(moments)
                {
                    let slope = std::mem::take(gradient) * scale;
                    *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope + NEGLIGIBLE;
                    *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope + NEGLIGIBLE;
                    *weight = *weight * shrink - stride * *momentum / (variance.sqrt() + EPSILON);
                }
            },
        );
    }
}

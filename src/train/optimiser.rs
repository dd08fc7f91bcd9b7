//! AdamW, with a short warm-up and a cosine schedule.

use super::{model::Matrix, parameters::PARAMETER_ROWS};
use crate::eval::nnue::Width;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
const FINAL_RATE_SHARE: f64 = 0.01;
const MAX_WARM_UP_STEPS: u64 = 100;
/// Moments of weights that see no gradient would otherwise decay into subnormal numbers, which are very slow.
const NEGLIGIBLE: f32 = 1e-30;

/// How far one step moves the weights.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub weight_decay: f32,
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
    pub fn new(width: Width) -> Self {
        Self { momentum: Matrix::zeroed(PARAMETER_ROWS, width), variance: Matrix::zeroed(PARAMETER_ROWS, width) }
    }

    /// Applies a gradient that is summed over `examples`, and leaves it zeroed.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut Matrix, gradient: &mut Matrix, examples: usize, step: u64, pace: Pace) {
        let Pace { rate, weight_decay } = pace;
        let unbias = |decay: f32| 1.0 - decay.powf((step + 1) as f32);
        let stride = rate * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM_DECAY);
        let (scale, shrink) = ((examples as f32).recip(), 1.0 - rate * weight_decay);
        let moments = self.momentum.values_mut().iter_mut().zip(self.variance.values_mut());
        for ((weight, gradient), (momentum, variance)) in
            weights.values_mut().iter_mut().zip(gradient.values_mut()).zip(moments)
        {
            let slope = std::mem::take(gradient) * scale;
            *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope + NEGLIGIBLE;
            *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope + NEGLIGIBLE;
            *weight = *weight * shrink - stride * *momentum / (variance.sqrt() + EPSILON);
        }
    }
}

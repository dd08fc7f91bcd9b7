//! One gradient step, shared among threads.

use rayon::prelude::*;

use super::{
    checkpoint::Checkpoint,
    example::Example,
    model::{self, Loss, MODEL_ROWS, Matrix},
    optimiser::Pace,
    parameters::{self, PARAMETER_ROWS},
};
use crate::sys::simd::{Simd, dispatch};

pub struct Trainer {
    pub state: Checkpoint,
    /// The parameters, folded.
    model: Matrix,
    /// One for each thread. Between steps they are zero.
    gradients: Vec<Matrix>,
}

impl Trainer {
    pub fn new(mut state: Checkpoint, threads: usize) -> Self {
        let mut model = Matrix::zeroed(MODEL_ROWS, state.width());
        state.parameters.clip_and_fold(&mut model);
        Self { gradients: vec![Matrix::zeroed(PARAMETER_ROWS, state.width()); threads], model, state }
    }

    pub fn learn(&mut self, batch: &[Example], pace: Pace) {
        // A fixed share for each gradient keeps the order of the sums, and so the result, the same on every run.
        let shares = batch.par_chunks(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
        let losses: Vec<Loss> = shares
            .map(|(share, gradient)| dispatch!(|simd| model::assess(simd, &self.model, share, Some(gradient))))
            .collect();
        self.state.cursor.loss = losses.into_iter().fold(self.state.cursor.loss, Loss::plus);
        dispatch!(|simd| self.apply_gradients(simd, batch.len(), pace));
        self.state.cursor.step += 1;
    }

    fn apply_gradients(&mut self, simd: impl Simd, examples: usize, pace: Pace) {
        let Checkpoint { parameters, optimiser, cursor, .. } = &mut self.state;
        let [total, others @ ..] = &mut self.gradients[..] else { return };
        simd.enable(
            #[inline(always)]
            || {
                for other in others {
                    for (sum, part) in total.values_mut().iter_mut().zip(other.values_mut()) {
                        *sum += std::mem::take(part);
                    }
                }
                parameters::share_gradient(total);
                optimiser.step(&mut parameters.0, total, examples, cursor.step, pace);
                parameters.clip_and_fold(&mut self.model);
            },
        );
    }

    pub fn assess(&self, examples: &[Example]) -> Loss {
        let shares =
            examples.par_chunks(4096).map(|share| dispatch!(|simd| model::assess(simd, &self.model, share, None)));
        shares.collect::<Vec<_>>().into_iter().fold(Loss::default(), Loss::plus)
    }
}

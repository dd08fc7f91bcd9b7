//! One gradient step, shared among threads.

use rayon::prelude::*;

use super::{
    checkpoint::Checkpoint,
    example::Example,
    model::{self, Loss, MODEL_ROWS, Matrix},
    objective::Objective,
    optimiser::Pace,
    parameters::{self, PARAMETER_ROWS},
};
use crate::sys::simd::dispatch;

pub struct Trainer {
    pub state: Checkpoint,
    /// The parameters, folded.
    model: Matrix,
    gain: f32,
    /// One for each thread. Between steps they are zero.
    gradients: Vec<Matrix>,
}

impl Trainer {
    pub fn new(mut state: Checkpoint, objective: Objective, threads: usize) -> Self {
        let mut model = Matrix::zeroed(MODEL_ROWS, state.width());
        state.parameters.clip_and_fold(&mut model);
        Self {
            gradients: vec![Matrix::zeroed(PARAMETER_ROWS, state.width()); threads],
            model,
            gain: objective.gain(),
            state,
        }
    }

    /// `shares` has one part of the batch for each thread.
    pub fn learn(&mut self, shares: &[&[Example]], pace: Pace) {
        // A fixed share for each gradient keeps the order of the sums, and so the result, the same on every run.
        let find_gradient = |(share, gradient): (&&[Example], &mut Matrix)| {
            let loss = dispatch!(|simd| model::assess(simd, &self.model, self.gain, share, Some(gradient)));
            parameters::share_gradient(gradient);
            loss
        };
        let losses: Vec<Loss> = shares.par_iter().zip(&mut self.gradients).map(find_gradient).collect();
        let Checkpoint { parameters, optimiser, cursor, .. } = &mut self.state;
        cursor.loss = losses.into_iter().fold(cursor.loss, Loss::plus);
        let examples = shares.iter().map(|share| share.len()).sum();
        optimiser.step(&mut parameters.0, &mut self.gradients, examples, cursor.step, pace);
        parameters.clip_and_fold(&mut self.model);
        cursor.step += 1;
    }

    pub fn assess(&self, examples: &[Example]) -> Loss {
        let shares = examples
            .par_chunks(4096)
            .map(|share| dispatch!(|simd| model::assess(simd, &self.model, self.gain, share, None)));
        shares.collect::<Vec<_>>().into_iter().fold(Loss::default(), Loss::plus)
    }
}

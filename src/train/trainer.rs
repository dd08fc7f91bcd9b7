//! One gradient step, shared among threads.

use rayon::prelude::*;

use super::{
    checkpoint::Checkpoint,
    matrix::Matrix,
    optimiser::LearningRate,
    tasks::{Loss, Task},
};
use crate::sys::simd::dispatch;

pub struct Trainer<T> {
    pub state: Checkpoint,
    /// The parameters, folded.
    model: Matrix,
    task: T,
    /// One for each thread. Between steps they are zero.
    gradients: Vec<Matrix>,
}

impl<T: Task> Trainer<T> {
    pub fn new(mut state: Checkpoint, task: T, threads: usize) -> Self {
        let mut model = state.parameters.layout.blank_model(state.width());
        state.parameters.clip_and_fold(&mut model);
        Self { gradients: vec![Matrix::zeroed_like(&state.parameters.matrix); threads], model, task, state }
    }

    /// `shares` has one part of the batch for each thread.
    ///
    /// With `rounds_outputs`, the evaluation's output weights stay at the nearest values that its file can hold.
    pub fn learn(&mut self, shares: &[&[T::Example]], rate: LearningRate, rounds_outputs: bool) {
        // A fixed share for each gradient keeps the order of the sums, and so the result, the same on every run.
        let find_gradient = |(share, gradient): (&&[T::Example], &mut Matrix)| {
            let loss = dispatch!(|simd| self.task.assess(simd, &self.model, share, Some(gradient)));
            self.state.parameters.layout.share_gradient(gradient);
            loss
        };
        let losses: Vec<Loss> = shares.par_iter().zip(&mut self.gradients).map(find_gradient).collect();
        let Checkpoint { parameters, optimiser, cursor, .. } = &mut self.state;
        cursor.loss = losses.into_iter().fold(cursor.loss, Loss::plus);
        let examples = shares.iter().map(|share| share.len()).sum();
        optimiser.step(&mut parameters.matrix, &mut self.gradients, examples, cursor.step, rate);
        if rounds_outputs {
            parameters.round_outputs_of(&self.model);
        }
        parameters.clip_and_fold(&mut self.model);
        cursor.step += 1;
    }

    pub fn assess(&self, examples: &[T::Example]) -> Loss {
        let shares =
            examples.par_chunks(4096).map(|share| dispatch!(|simd| self.task.assess(simd, &self.model, share, None)));
        shares.collect::<Vec<_>>().into_iter().fold(Loss::default(), Loss::plus)
    }
}

//! The evaluation net in floating point: its forward pass, and the gradient of its squared error.

use super::{Loss, Objective, Rehearsal, Task, attack_net::AttackPass, example::Example, objective::sigmoid};
use crate::{
    data::{RawGame, ReadError},
    sys::simd::{Simd, dispatch},
    train::{
        layout::Layout,
        matrix::{Matrix, through_activation, weigh_squares},
    },
};

/// The examples that go through the first layer together, so that they find each other's rows in the cache.
const GROUP: usize = 64;

#[derive(Clone, Copy)]
pub struct EvaluationTask {
    pub objective: Objective,
    pub layout: Layout,
    /// Only the attack net gets a gradient.
    pub is_nnue_frozen: bool,
}

impl Task for EvaluationTask {
    type Example = Example;

    fn for_each_example(self, game: &RawGame<'_>, mut visit: impl FnMut(Example)) -> Result<(), ReadError> {
        let mut targets = self.objective.targets(game.white_scores(), game.result).into_iter();
        dispatch!(|simd| simd.enable(
            #[inline(always)]
            || game.replay(
                #[inline(always)]
                |sample| {
                    if let Some(target) = targets.next().filter(|_| sample.is_kept()) {
                        visit(Example::new(sample.position, target));
                    }
                }
            )
        ))
    }

    fn rehearse(
        self,
        rehearsal: Rehearsal<'_>,
        real: &mut [Example],
        altered: &mut [Example],
        random: &mut fastrand::Rng,
    ) {
        rehearsal.apply(self.objective, real, altered, random);
    }

    fn assess(self, simd: impl Simd, model: &Matrix, examples: &[Example], mut gradient: Option<&mut Matrix>) -> Loss {
        let (gain, mut hidden) = (self.objective.gain(), Matrix::zeroed(2 * GROUP, model.width()));
        let (mut inputs, mut attacks) = (Vec::with_capacity(2 * GROUP), AttackPass::EMPTY);
        simd.enable(
            #[inline(always)]
            || {
                let mut loss = Loss::default();
                for group in examples.chunks(GROUP) {
                    inputs.clear();
                    for example in group {
                        inputs.extend(example.inputs(&self.layout.king_buckets));
                    }
                    model.activate(&inputs, &mut hidden);
                    for (index, example) in group.iter().enumerate() {
                        let mut sum = output(simd, self.layout, model, example.bucket(), &hidden, index);
                        if self.layout.has_attack_net {
                            sum += attacks.forward(simd, model.narrow_rows(), example, sum);
                        }
                        let predicted = sigmoid(gain * sum);
                        let error = predicted - example.target;
                        loss = loss.plus(Loss::of_one(error * error, (example.target - 0.5).powi(2)));
                        let Some(gradient) = &mut gradient else { continue };
                        let slope = 2.0 * gain * error * predicted * (1.0 - predicted);
                        if self.layout.has_attack_net {
                            attacks.backward(model.narrow_rows(), slope, gradient.narrow_rows_mut());
                        }
                        if !self.is_nnue_frozen {
                            backward(simd, self.layout, model, example.bucket(), &mut hidden, index, slope, gradient);
                        }
                    }
                    if let Some(gradient) = gradient.as_mut().filter(|_| !self.is_nnue_frozen) {
                        gradient.scatter(&inputs, &hidden);
                    }
                }
                loss
            },
        )
    }
}

/// The net's output for example `index` of the group whose activations are in `hidden`, two rows for each.
#[inline(always)]
pub fn output(simd: impl Simd, layout: Layout, model: &Matrix, bucket: usize, hidden: &Matrix, index: usize) -> f32 {
    let width = model.width().get();
    let activations = &hidden.values()[2 * index * width..][..2 * width];
    weigh_squares(simd, activations, &model.values()[layout.output_row(bucket) * width..])
        + model.row(layout.output_bias_row())[bucket]
}

/// `slope` is the loss's derivative by that output. The example's activations become the gradient of their sums.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "the pass has no other state to group them in")]
fn backward(
    simd: impl Simd,
    layout: Layout,
    model: &Matrix,
    bucket: usize,
    hidden: &mut Matrix,
    index: usize,
    slope: f32,
    gradient: &mut Matrix,
) {
    gradient.row_mut(layout.output_bias_row())[bucket] += slope;
    for view in 0..2 {
        let row = layout.output_row(bucket) + view;
        let neurons = hidden.row_mut(2 * index + view).iter_mut().zip(model.row(row)).zip(gradient.row_mut(row));
        for ((activation, weight), weight_gradient) in neurons {
            *weight_gradient = simd.mul_add(slope * *activation, *activation, *weight_gradient);
            *activation = through_activation(*activation, slope * weight);
        }
    }
}

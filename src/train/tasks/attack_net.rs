//! The attack net in floating point, one position at a time.

use arrayvec::ArrayVec;

use super::example::Example;
use crate::{
    eval::{
        architecture::{ATTACK_WIDTH, CENTIPAWN_SCALE},
        attack_net::{self, AttackNet, MAX_ACTIVE},
    },
    sys::simd::Simd,
    train::matrix::{NarrowRow, through_activation, weigh_squares},
};

pub struct AttackPass {
    inputs: ArrayVec<u16, { MAX_ACTIVE + 1 }>,
    activations: NarrowRow,
    output_row: usize,
}

impl AttackPass {
    pub const EMPTY: Self = Self { inputs: ArrayVec::new_const(), activations: [0.0; ATTACK_WIDTH], output_row: 0 };

    /// What it adds to the NNUE's output.
    #[inline(always)]
    pub fn forward(&mut self, simd: impl Simd, model: &[NarrowRow], example: &Example, nnue_output: f32) -> f32 {
        self.inputs.clear();
        self.inputs.push(AttackNet::BIAS_ROW as u16);
        attack_net::for_each_input(
            &example.armies(),
            (nnue_output * f32::from(CENTIPAWN_SCALE)) as i32,
            #[inline(always)]
            |input| self.inputs.push(input as u16),
        );
        let mut sums = [0.0; ATTACK_WIDTH];
        for &row in &self.inputs {
            add(&mut sums, model[usize::from(row)]);
        }
        for (activation, sum) in self.activations.iter_mut().zip(sums) {
            *activation = sum.clamp(0.0, 1.0);
        }
        self.output_row = AttackNet::output_row(example.bucket());
        weigh_squares(simd, &self.activations, &model[self.output_row])
    }

    /// `slope` is the loss's derivative by the output of the last `forward`.
    #[inline(always)]
    pub fn backward(&self, model: &[NarrowRow], slope: f32, gradient: &mut [NarrowRow]) {
        let (mut by_weight, mut by_sum) = (self.activations, model[self.output_row]);
        for (neuron, activation) in self.activations.into_iter().enumerate() {
            by_weight[neuron] *= slope * activation;
            by_sum[neuron] = through_activation(activation, slope * by_sum[neuron]);
        }
        add(&mut gradient[self.output_row], by_weight);
        for &row in &self.inputs {
            add(&mut gradient[usize::from(row)], by_sum);
        }
    }
}

#[inline(always)]
fn add(target: &mut NarrowRow, source: NarrowRow) {
    for (sum, part) in target.iter_mut().zip(source) {
        *sum += part;
    }
}

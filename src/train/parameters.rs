//! What training changes, and how it becomes a net's file.

use rayon::prelude::*;

use super::{layout::Layout, matrix::Matrix};
use crate::eval::{
    architecture::{ATTACK_WIDTH, Head, KingBuckets, OUTPUT_BUCKETS, PLACEMENTS, Shape},
    attack_net::AttackNet,
    compact,
    container::{self, Kind},
    nnue::{NetError, Weights, Width},
};

const INITIAL_INPUT_SPREAD: f32 = 0.08;
const INITIAL_BIAS: f32 = 0.1;
const INITIAL_ATTACK_SPREAD: f32 = 0.02;
const INITIAL_ATTACK_BIAS: f32 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    pub layout: Layout,
    pub matrix: Matrix,
    /// The positions that they have learnt from, if that is known.
    pub learnt: Option<u64>,
}

impl Parameters {
    /// Random hidden neurons, which the outputs do not listen to yet.
    pub fn random(layout: Layout, width: Width, random: &mut fastrand::Rng) -> Self {
        let mut matrix = layout.blank_parameters(width);
        let inputs = usize::from(layout.shape().inputs) * width.get();
        matrix.values_mut()[..inputs].fill_with(|| (2.0 * random.f32() - 1.0) * INITIAL_INPUT_SPREAD);
        // A neuron starts with one meaning in all king buckets.
        for bucket in 1..layout.king_buckets.count() {
            matrix.values_mut().copy_within(..inputs, bucket * inputs);
        }
        matrix.row_mut(layout.bias_row()).fill(INITIAL_BIAS);
        if let Some((inputs, [bias, ..])) = matrix.narrow_rows_mut().split_at_mut_checked(AttackNet::BIAS_ROW) {
            inputs.as_flattened_mut().fill_with(|| (2.0 * random.f32() - 1.0) * INITIAL_ATTACK_SPREAD);
            bias.fill(INITIAL_ATTACK_BIAS);
        }
        Self { layout, matrix, learnt: None }
    }

    pub fn shape(&self) -> Shape {
        self.matrix.width().applied_to(self.layout.shape())
    }

    /// The input weights, if there are several king buckets, and otherwise none.
    pub fn bucketed_weights(&self) -> usize {
        if self.layout.king_buckets.count() > 1 { self.layout.bias_row() * self.matrix.width().get() } else { 0 }
    }

    /// The same function with more neurons, king buckets or an attack net. It can lose none of them.
    pub fn grown(&self, layout: Layout, width: Width, random: &mut fastrand::Rng) -> Self {
        if layout.king_buckets != self.layout.king_buckets {
            return self.split(layout.king_buckets).grown(layout, width, random);
        }
        let (mut grown, narrow_rows) = (Self::random(layout, width, random), self.matrix.narrow_rows());
        for row in 0..layout.rows() {
            grown.matrix.row_mut(row)[..self.matrix.width().get()].copy_from_slice(self.matrix.row(row));
        }
        grown.matrix.narrow_rows_mut()[..narrow_rows.len()].copy_from_slice(narrow_rows);
        Self { learnt: self.learnt, ..grown }
    }

    /// The net must be an evaluation that has no king buckets yet.
    fn split(&self, king_buckets: KingBuckets) -> Self {
        let (model, layout) = (self.folded(), Layout { king_buckets, ..self.layout });
        let mut matrix = layout.blank_parameters(model.width());
        matrix.narrow_rows_mut().copy_from_slice(model.narrow_rows());
        for row in 0..layout.model_rows() {
            let source = row.checked_sub(layout.bias_row()).map_or(row % PLACEMENTS, |later| PLACEMENTS + later);
            matrix.row_mut(row).copy_from_slice(model.row(source));
        }
        Self { layout, matrix, learnt: self.learnt }
    }

    /// Sets the evaluation's output weights to what the file would hold of `model`'s.
    pub fn round_outputs_of(&mut self, model: &Matrix) {
        let layout = self.layout;
        for row in layout.output_row(0)..layout.output_bias_row() {
            let (scale, shared) = (layout.scale(row), layout.shared_row(row));
            let highest = (layout.clip(row) * scale).floor();
            for (own, weight) in self.matrix.row_mut(row).iter_mut().zip(model.row(row)) {
                *own = (weight * scale).round().clamp(-highest, highest) / scale;
            }
            shared.into_iter().for_each(|shared| self.matrix.row_mut(layout.model_rows() + shared).fill(0.0));
        }
    }

    pub fn from_net_file(file: &[u8]) -> Result<Self, NetError> {
        let contents = container::open(file, Kind::Network)?;
        let layout = Layout::of(contents.shape);
        let (width, integers, attacks): (Width, Vec<i32>, _) = if layout.head == Head::Evaluation {
            let Weights { width, input, output, output_biases, attacks, .. } = Weights::read(&contents)?;
            (width, input.into_iter().chain(output).map(i32::from).chain(output_biases).collect(), attacks)
        } else {
            let (width, weights) = compact::read_weights(&contents, layout.head)?;
            (width, weights.iter().map(|&weight| weight.into()).collect(), Vec::new())
        };
        let mut matrix = layout.blank_parameters(width);
        for (row, (weights, integers)) in
            matrix.narrow_rows_mut().iter_mut().zip(attacks.as_chunks::<ATTACK_WIDTH>().0).enumerate()
        {
            *weights = integers.map(|integer| f32::from(integer) / Layout::narrow_scale_and_clip(row).0);
        }
        for (index, integer) in integers.into_iter().enumerate() {
            matrix.values_mut()[index] = integer as f32 / layout.scale(index / width.get());
        }
        Ok(Self { layout, matrix, learnt: contents.learnt })
    }

    pub fn to_net_file(&self) -> Vec<u8> {
        let (model, width) = (self.folded(), self.matrix.width());
        let quantised = |(index, weight): (usize, &f32)| (weight * self.layout.scale(index / width.get())).round();
        let mut integers = model.values().iter().enumerate().map(quantised);
        if self.layout.head != Head::Evaluation {
            let payload: Vec<u8> = integers.map(|weight| weight as i8 as u8).collect();
            return container::seal(Kind::Network, self.shape(), self.learnt, &payload);
        }
        let mut layer = |rows: usize| integers.by_ref().take(rows * width.get()).map(|weight| weight as i16).collect();
        let (input, output) = (layer(self.layout.output_row(0)), layer(2 * OUTPUT_BUCKETS));
        let output_biases = std::array::from_fn(|_| integers.next().unwrap_or_default() as i32);
        let narrow_rows = model.narrow_rows().iter().enumerate();
        let attacks = narrow_rows
            .flat_map(|(row, weights)| {
                weights.map(|weight| (weight * Layout::narrow_scale_and_clip(row).0).round() as i16)
            })
            .collect();
        let (king_buckets, learnt) = (self.layout.king_buckets, self.learnt);
        Weights { width, king_buckets, learnt, input, output, output_biases, attacks }.to_file()
    }

    pub fn folded(&self) -> Matrix {
        let mut model = self.layout.blank_model(self.matrix.width());
        self.clone().clip_and_fold(&mut model);
        model
    }

    /// Writes the sums of own and shared rows into `model`, and takes what exceeds the clip from the own rows.
    pub fn clip_and_fold(&mut self, model: &mut Matrix) {
        let (layout, width) = (self.layout, self.matrix.width().get());
        let (own_rows, shared_rows) = self.matrix.values_mut().split_at_mut(layout.model_rows() * width);
        let zeroes = [0.0; Width::MAX];
        let rows = own_rows.par_chunks_mut(width).zip(model.values_mut().par_chunks_mut(width));
        rows.enumerate().with_min_len(64).for_each(|(row, (own, sums))| {
            let shared = layout.shared_row(row).map_or(&zeroes[..], |shared| &shared_rows[shared * width..]);
            let clip = layout.clip(row);
            for ((own, shared), sum) in own.iter_mut().zip(shared).zip(sums) {
                *own = own.max(-clip - shared).min(clip - shared);
                *sum = (*own + shared).max(-clip).min(clip);
            }
        });
        for (row, weights) in self.matrix.narrow_rows_mut().iter_mut().enumerate() {
            let (_, clip) = Layout::narrow_scale_and_clip(row);
            *weights = weights.map(|weight| weight.max(-clip).min(clip));
        }
        model.narrow_rows_mut().copy_from_slice(self.matrix.narrow_rows());
    }
}

//! What training changes: the model's rows, and shared rows that are added to groups of them.
//!
//! Each piece has a row shared by its 64 squares, and each view an output row shared by the buckets. They learn from
//! every position, so rare squares and buckets start from something sensible. The engine only sees the sums.

use std::ops::Range;

use rayon::prelude::*;

use super::model::{BIAS_ROW, FIRST_OUTPUT_ROW, MODEL_ROWS, Matrix, OUTPUT_BIAS_ROW};
use crate::eval::nnue::{INPUT_SCALE, OUTPUT_SCALE, Weights, Width, features::INPUTS};

const FIRST_PIECE_ROW: usize = MODEL_ROWS;
const FIRST_SHARED_OUTPUT_ROW: usize = FIRST_PIECE_ROW + INPUTS / 64;
pub const PARAMETER_ROWS: usize = FIRST_SHARED_OUTPUT_ROW + 2;

/// The largest weight whose quantised form the kernels can multiply.
const CLIP: f32 = 1.98;
const INITIAL_INPUT_SPREAD: f32 = 0.08;
const INITIAL_BIAS: f32 = 0.1;

#[inline(always)]
fn shared_row(row: usize) -> Option<usize> {
    match row {
        ..BIAS_ROW => Some(FIRST_PIECE_ROW + row / 64),
        BIAS_ROW | OUTPUT_BIAS_ROW.. => None,
        _ => Some(FIRST_SHARED_OUTPUT_ROW + (row - FIRST_OUTPUT_ROW) % 2),
    }
}

/// What 1.0 is in a row of the quantised net.
fn quantum(row: usize) -> f32 {
    match row {
        ..FIRST_OUTPUT_ROW => f32::from(INPUT_SCALE),
        FIRST_OUTPUT_ROW..OUTPUT_BIAS_ROW => f32::from(OUTPUT_SCALE),
        _ => f32::from(INPUT_SCALE) * f32::from(OUTPUT_SCALE),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameters(pub Matrix);

impl Parameters {
    pub fn random(width: Width, random: &mut fastrand::Rng) -> Self {
        let mut parameters = Self::silent(width, random);
        let spread = (2.0 * width.get() as f32).sqrt().recip();
        for row in FIRST_SHARED_OUTPUT_ROW..PARAMETER_ROWS {
            parameters.0.row_mut(row).fill_with(|| (2.0 * random.f32() - 1.0) * spread);
        }
        parameters
    }

    /// Random hidden neurons that the output does not listen to yet.
    fn silent(width: Width, random: &mut fastrand::Rng) -> Self {
        let mut matrix = Matrix::zeroed(PARAMETER_ROWS, width);
        for row in 0..INPUTS {
            matrix.row_mut(row).fill_with(|| (2.0 * random.f32() - 1.0) * INITIAL_INPUT_SPREAD);
        }
        matrix.row_mut(BIAS_ROW).fill(INITIAL_BIAS);
        Self(matrix)
    }

    /// The same function with more neurons. `width` must not be smaller than the present one.
    pub fn widened(&self, width: Width, random: &mut fastrand::Rng) -> Self {
        let mut wider = Self::silent(width, random);
        for row in 0..PARAMETER_ROWS {
            wider.0.row_mut(row)[..self.0.width().get()].copy_from_slice(self.0.row(row));
        }
        wider
    }

    pub fn dequantised(weights: &Weights) -> Self {
        let mut matrix = Matrix::zeroed(PARAMETER_ROWS, weights.width);
        let integers = weights.input.iter().chain(&weights.output).map(|&weight| i32::from(weight));
        for (index, integer) in integers.chain(weights.output_biases).enumerate() {
            matrix.values_mut()[index] = integer as f32 / quantum(index / weights.width.get());
        }
        Self(matrix)
    }

    pub fn quantised(&self) -> Weights {
        let width = self.0.width();
        let mut model = Matrix::zeroed(MODEL_ROWS, width);
        self.clone().clip_and_fold(&mut model);
        let integers = |rows: Range<usize>| {
            let model = &model;
            rows.flat_map(move |row| model.row(row).iter().map(move |weight| (weight * quantum(row)).round() as i32))
        };
        let biases: Vec<i32> = integers(OUTPUT_BIAS_ROW..MODEL_ROWS).collect();
        Weights {
            width,
            input: integers(0..FIRST_OUTPUT_ROW).map(|weight| weight as i16).collect(),
            output: integers(FIRST_OUTPUT_ROW..OUTPUT_BIAS_ROW).map(|weight| weight as i16).collect(),
            output_biases: std::array::from_fn(|bucket| biases[bucket]),
        }
    }

    /// Writes the sums of own and shared rows into `model`, and takes what exceeds the clip from the own rows.
    pub fn clip_and_fold(&mut self, model: &mut Matrix) {
        let width = self.0.width().get();
        let (own_rows, shared_rows) = self.0.values_mut().split_at_mut(MODEL_ROWS * width);
        let zeroes = [0.0; Width::MAX];
        let rows = own_rows.par_chunks_mut(width).zip(model.values_mut().par_chunks_mut(width));
        rows.enumerate().with_min_len(64).for_each(|(row, (own, sums))| {
            let shared = shared_row(row).map_or(&zeroes[..], |shared| &shared_rows[(shared - MODEL_ROWS) * width..]);
            for ((own, shared), sum) in own.iter_mut().zip(shared).zip(sums) {
                *own = own.max(-CLIP - shared).min(CLIP - shared);
                *sum = (*own + shared).clamp(-CLIP, CLIP);
            }
        });
    }
}

/// Completes a gradient whose model rows are filled in: a shared row gets the sum of its group.
pub fn share_gradient(gradient: &mut Matrix) {
    let width = gradient.width().get();
    let (own_rows, shared_rows) = gradient.values_mut().split_at_mut(MODEL_ROWS * width);
    for (row, own) in own_rows.chunks_exact(width).enumerate() {
        if let Some(shared) = shared_row(row) {
            for (total, part) in shared_rows[(shared - MODEL_ROWS) * width..].iter_mut().zip(own) {
                *total += part;
            }
        }
    }
}

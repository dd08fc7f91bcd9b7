//! Which rows each kind of net has while it is trained.
//!
//! The model's rows are those of the net's file: inputs, a bias and outputs. Shared rows follow, each of which is added
//! to a group of them. They learn from every position, so rare squares and buckets start from something sensible. The
//! engine only sees the sums.

use super::matrix::Matrix;
use crate::eval::{
    compact,
    container::{Head, Shape},
    length,
    nnue::{
        self,
        features::{INPUTS as PLACEMENTS, OUTPUT_BUCKETS},
    },
    policy,
};

/// The evaluation has two rows a bucket: for the side to move, and for its opponent.
pub const FIRST_OUTPUT_ROW: usize = PLACEMENTS + 1;
/// Holds one bias a bucket, and then nothing.
pub const OUTPUT_BIAS_ROW: usize = FIRST_OUTPUT_ROW + 2 * OUTPUT_BUCKETS;
const PIECES: usize = PLACEMENTS / 64;

/// The largest weight whose quantised form the evaluation's kernels can multiply.
const EVALUATION_CLIP: f32 = 1.98;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout(pub Head);

impl Layout {
    /// At the usual width.
    pub fn shape(self) -> Shape {
        [nnue::SHAPE, policy::SHAPE, length::SHAPE][self.0 as usize]
    }

    pub fn bias_row(self) -> usize {
        self.shape().inputs.into()
    }

    pub fn model_rows(self) -> usize {
        if self.0 == Head::Evaluation { OUTPUT_BIAS_ROW + 1 } else { compact::row_count(self.shape()) }
    }

    pub fn rows(self) -> usize {
        self.model_rows() + [PIECES + 2, PLACEMENTS, PIECES][self.0 as usize]
    }

    /// Which of the shared rows is added to a row of the model.
    #[inline(always)]
    pub fn shared_row(self, row: usize) -> Option<usize> {
        match (self.0, row) {
            (Head::Policy, _) => (row < self.bias_row()).then_some(row % PLACEMENTS),
            _ if row < PLACEMENTS => Some(row / 64),
            (Head::Evaluation, FIRST_OUTPUT_ROW..OUTPUT_BIAS_ROW) => Some(PIECES + (row - FIRST_OUTPUT_ROW) % 2),
            _ => None,
        }
    }

    /// What 1.0 is in a row of the quantised net.
    pub fn scale(self, row: usize) -> f32 {
        let is_input = row <= self.bias_row();
        f32::from(match self.0 {
            Head::Evaluation if is_input => nnue::INPUT_SCALE,
            Head::Evaluation if row < OUTPUT_BIAS_ROW => nnue::OUTPUT_SCALE,
            Head::Evaluation => nnue::INPUT_SCALE * nnue::OUTPUT_SCALE,
            _ if is_input => compact::INPUT_SCALE,
            _ => compact::OUTPUT_SCALE,
        })
    }

    /// The largest weight in a row of the model.
    pub fn clip(self, row: usize) -> f32 {
        match self.0 {
            Head::Evaluation => EVALUATION_CLIP,
            _ if row <= self.bias_row() => f32::from(i8::MAX) / self.scale(row),
            _ => f32::from(compact::MAX_OUTPUT_WEIGHT) / self.scale(row),
        }
    }

    /// Completes a gradient whose model rows are filled in: a shared row gets the sum of its group.
    pub fn share_gradient(self, gradient: &mut Matrix) {
        let width = gradient.width().get();
        let (own_rows, shared_rows) = gradient.values_mut().split_at_mut(self.model_rows() * width);
        for (row, own) in own_rows.chunks_exact(width).enumerate() {
            if let Some(shared) = self.shared_row(row) {
                for (total, part) in shared_rows[shared * width..].iter_mut().zip(own) {
                    *total += part;
                }
            }
        }
    }
}

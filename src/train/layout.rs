//! Which rows each kind of net has while it is trained.
//!
//! The model's rows are those of the net's file: inputs, a bias and outputs. The factoriser's shared rows follow, each
//! of which is added to a group of them. They learn from every position, so rare squares and buckets start from something
//! sensible. The engine only sees the sums. The attack net's narrow rows come last, and share nothing.

use super::matrix::Matrix;
use crate::eval::{
    architecture::{ATTACK_ROWS, Head, INPUT_SCALE, KingBuckets, OUTPUT_BUCKETS, OUTPUT_SCALE, PLACEMENTS, Shape},
    attack_net::AttackNet,
    compact,
    nnue::Width,
};

const PIECES: usize = PLACEMENTS / 64;

/// The largest weight whose quantised form the evaluation's kernels can multiply.
const EVALUATION_CLIP: f32 = 1.98;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub head: Head,
    pub king_buckets: KingBuckets,
    pub has_attack_net: bool,
}

impl Layout {
    pub fn of(Shape { head, king_buckets, has_attack_net, .. }: Shape) -> Self {
        Self { head, king_buckets, has_attack_net }
    }

    /// At the usual width.
    #[inline(always)]
    pub fn shape(self) -> Shape {
        Shape { king_buckets: self.king_buckets, has_attack_net: self.has_attack_net, ..self.head.shape() }
    }

    #[inline(always)]
    pub fn bias_row(self) -> usize {
        self.shape().input_rows()
    }

    /// The evaluation has two rows an output bucket: for the side to move, and for its opponent.
    #[inline(always)]
    pub fn output_row(self, bucket: usize) -> usize {
        self.bias_row() + 1 + 2 * bucket
    }

    /// The evaluation's last row, which holds one bias an output bucket and then nothing.
    #[inline(always)]
    pub fn output_bias_row(self) -> usize {
        self.output_row(OUTPUT_BUCKETS)
    }

    pub fn model_rows(self) -> usize {
        if self.head == Head::Evaluation { self.output_bias_row() + 1 } else { compact::row_count(self.shape()) }
    }

    /// Where a net has several rows for a placement, they share one. Otherwise a piece's squares do.
    #[inline(always)]
    fn shares_placements(self) -> bool {
        self.head == Head::Policy || self.king_buckets.count() > 1
    }

    #[inline(always)]
    fn shared_input_rows(self) -> usize {
        if self.shares_placements() { PLACEMENTS } else { PIECES }
    }

    pub fn rows(self) -> usize {
        self.model_rows() + self.shared_input_rows() + if self.head == Head::Evaluation { 2 } else { 0 }
    }

    /// Zeroes for the model's rows, the shared ones and the narrow ones.
    pub fn blank_parameters(self, width: Width) -> Matrix {
        Matrix::with_narrow_rows(self.rows(), width, self.narrow_rows())
    }

    /// The same without the shared rows.
    pub fn blank_model(self, width: Width) -> Matrix {
        Matrix::with_narrow_rows(self.model_rows(), width, self.narrow_rows())
    }

    fn narrow_rows(self) -> usize {
        if self.has_attack_net { ATTACK_ROWS } else { 0 }
    }

    /// Which of the shared rows is added to a row of the model.
    #[inline(always)]
    pub fn shared_row(self, row: usize) -> Option<usize> {
        if self.shares_placements() && row < self.bias_row() {
            Some(row % PLACEMENTS)
        } else if row < PLACEMENTS {
            Some(row / 64)
        } else if self.head == Head::Evaluation && (self.output_row(0)..self.output_bias_row()).contains(&row) {
            Some(self.shared_input_rows() + (row - self.output_row(0)) % 2)
        } else {
            None
        }
    }

    /// What 1.0 is in a row of the quantised net.
    pub fn scale(self, row: usize) -> f32 {
        let is_input = row <= self.bias_row();
        f32::from(match self.head {
            Head::Evaluation if is_input => INPUT_SCALE,
            Head::Evaluation if row < self.output_bias_row() => OUTPUT_SCALE,
            Head::Evaluation => INPUT_SCALE * OUTPUT_SCALE,
            _ if is_input => compact::INPUT_SCALE,
            _ => compact::OUTPUT_SCALE,
        })
    }

    /// The largest weight in a row of the model.
    pub fn clip(self, row: usize) -> f32 {
        match self.head {
            Head::Evaluation => EVALUATION_CLIP,
            _ if row <= self.bias_row() => f32::from(i8::MAX) / self.scale(row),
            _ => f32::from(compact::MAX_OUTPUT_WEIGHT) / self.scale(row),
        }
    }

    /// What 1.0 is in a row of the quantised attack net, and the largest weight there.
    pub fn narrow_scale_and_clip(row: usize) -> (f32, f32) {
        if row <= AttackNet::BIAS_ROW {
            (INPUT_SCALE.into(), f32::from(AttackNet::MAX_INPUT_WEIGHT) / f32::from(INPUT_SCALE))
        } else {
            (OUTPUT_SCALE.into(), EVALUATION_CLIP)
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

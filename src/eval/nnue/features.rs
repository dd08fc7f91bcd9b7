//! The net's inputs and its choice of output, shared by the engine and the trainer.

use crate::chess::{Color, Piece, Square};

pub const INPUTS: usize = 768;
pub const OUTPUT_BUCKETS: usize = 8;

/// How one side sees the board: from its own back rank, and mirrored so that its king is on files a to d.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    square_flip: u8,
}

impl Perspective {
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        Self { side, square_flip: 56 * side as u8 + 7 * (king.file() / 4) }
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.square_flip & 1 != 0
    }

    /// The input for a piece on a square: own pieces first, then by kind, then by square.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let is_enemy = usize::from(piece.color() != self.side);
        is_enemy * 384 + piece.kind() as usize * 64 + self.square(square)
    }

    #[inline(always)]
    pub fn square(self, square: Square) -> usize {
        Square::from_index(square as u8 ^ self.square_flip).index()
    }
}

#[inline(always)]
pub fn output_bucket(piece_count: usize) -> usize {
    (piece_count.saturating_sub(2) / 4).min(OUTPUT_BUCKETS - 1)
}

//! Piece placement as one side sees it, on which the inputs of all three nets are built.

use crate::chess::{Color, Piece, Square};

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

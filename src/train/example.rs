//! A training position, packed so that many millions can be shuffled in memory.

use bytemuck::Zeroable;

use super::model::BIAS_ROW;
use crate::{
    chess::{Bitboard, Color, Piece, PieceKind, Position, Square},
    eval::nnue::features::{self, View},
};

#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Example {
    occupied: u64,
    /// Four bits for each occupied square, lowest first.
    pieces: [u64; 2],
    /// The expected result for the side to move, from 0 to 1.
    pub target: f32,
    side_to_move: u8,
    /// White's and Black's.
    kings: [u8; 2],
}

const _: () = assert!(size_of::<Example>() == 32);

/// The rows of the model that a position switches on.
pub struct Features {
    /// For the side to move and for its opponent: the bias, then the pieces.
    rows: [[u16; 33]; 2],
    count: usize,
    pub bucket: usize,
}

impl Features {
    #[inline(always)]
    pub fn rows(&self, view: usize) -> &[u16] {
        &self.rows[view][..self.count]
    }
}

impl Example {
    #[inline(always)]
    pub fn new(position: &Position, white_target: f32) -> Self {
        let us = position.side_to_move();
        let mut pieces = [0; 2];
        for (index, (piece, _)) in position.placements().enumerate() {
            pieces[index / 16 % 2] |= (piece as u64) << (index % 16 * 4);
        }
        Self {
            occupied: position.occupied().0,
            pieces,
            target: [white_target, 1.0 - white_target][us],
            side_to_move: us as u8,
            kings: Color::BOTH.map(|color| position.king(color) as u8),
        }
    }

    #[inline(always)]
    pub fn features(&self) -> Features {
        let us = Color::BOTH[usize::from(self.side_to_move & 1)];
        let views = [us, !us].map(|side| View::new(side, Square::from_index(self.kings[side])));
        let mut rows = [[BIAS_ROW as u16; 33]; 2];
        let mut count = 0;
        for square in Bitboard(self.occupied) {
            let code = (self.pieces[count / 16 % 2] >> (count % 16 * 4) & 15) as usize;
            let piece = Piece::new(Color::BOTH[code % 2], PieceKind::ALL[code / 2]);
            count += 1;
            for view in 0..2 {
                rows[view][count] = views[view].feature(piece, square) as u16;
            }
        }
        Features { rows, count: count + 1, bucket: features::output_bucket(count) }
    }
}

//! A position for the evaluation to learn, packed so that many millions can be shuffled in memory.

use bytemuck::Zeroable;

use crate::{
    chess::{
        Bitboard, Color, Piece,
        PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook},
        Position, Square,
    },
    eval::{
        architecture::{KingBuckets, PLACEMENTS, output_bucket},
        attack_net::Armies,
        compact::Inputs,
        nnue::InputSet,
    },
};

/// A piece's code is twice its place here, plus its colour. The last is a rook that may castle.
const KINDS: [PieceKind; 7] = [Pawn, Knight, Bishop, Rook, Queen, King, Rook];
const CASTLING_ROOK: usize = 6;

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

impl Example {
    #[inline(always)]
    pub fn new(position: &Position, white_target: f32) -> Self {
        let us = position.side_to_move();
        let mut pieces = [0; 2];
        for (index, (piece, square)) in position.placements().enumerate() {
            let kind = if position.castling_rooks().contains(square) { CASTLING_ROOK } else { piece.kind() as usize };
            pieces[index / 16 % 2] |= (2 * kind as u64 + piece.color() as u64) << (index % 16 * 4);
        }
        Self {
            occupied: position.occupied().0,
            pieces,
            target: [white_target, 1.0 - white_target][us],
            side_to_move: us as u8,
            kings: Color::BOTH.map(|color| position.king(color) as u8),
        }
    }

    /// With a random piece gone, unless the dice hit a king.
    pub fn without_a_piece(self, random: &mut fastrand::Rng) -> Self {
        let index = random.u32(..self.occupied.count_ones());
        let square = Bitboard(self.occupied).into_iter().nth(index as usize);
        let Some(square) = square.filter(|&square| !self.kings.contains(&(square as u8))) else { return self };
        let (codes, below) = (u128::from(self.pieces[0]) | u128::from(self.pieces[1]) << 64, (1 << (4 * index)) - 1);
        let codes = codes & below | codes >> 4 & !below;
        Self { occupied: (Bitboard(self.occupied) ^ square).0, pieces: [codes as u64, (codes >> 64) as u64], ..self }
    }

    #[inline(always)]
    pub fn bucket(&self) -> usize {
        output_bucket(self.occupied.count_ones() as usize)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Color {
        Color::BOTH[usize::from(self.side_to_move & 1)]
    }

    /// Counted from the lowest square.
    #[inline(always)]
    fn code(&self, index: usize) -> usize {
        (self.pieces[index / 16 % 2] >> (index % 16 * 4) & 15) as usize
    }

    #[inline(always)]
    fn piece(&self, index: usize) -> Piece {
        Piece::new(Color::BOTH[self.code(index) % 2], KINDS[self.code(index) / 2])
    }

    #[inline(always)]
    pub fn armies(&self) -> Armies {
        let (mut by_kind, mut by_color) = ([Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
        let mut castling_rooks = Bitboard::EMPTY;
        for (index, square) in Bitboard(self.occupied).into_iter().enumerate() {
            by_kind[self.piece(index).kind()] |= square;
            by_color[self.piece(index).color()] |= square;
            castling_rooks |= Bitboard::of(square).only_if(self.code(index) / 2 == CASTLING_ROOK);
        }
        Armies { by_kind, by_color, castling_rooks, side_to_move: self.side_to_move() }
    }

    /// For the side to move and for its opponent.
    #[inline(always)]
    pub fn inputs(&self, buckets: &KingBuckets) -> [Inputs; 2] {
        let us = self.side_to_move();
        let sets = [us, !us].map(|side| InputSet::new(buckets, side, Square::from_index(self.kings[side])));
        // The row after the inputs is the bias, so it fills the place after the last piece.
        let mut rows = [[(PLACEMENTS * buckets.count()) as u16; _]; 2];
        for (index, square) in Bitboard(self.occupied).into_iter().enumerate() {
            let piece = self.piece(index);
            for view in 0..2 {
                rows[view][index] = sets[view].row(piece, square) as u16;
            }
        }
        let mut inputs = rows.map(Inputs::from);
        inputs.iter_mut().for_each(|rows| rows.truncate(self.occupied.count_ones() as usize + 1));
        inputs
    }
}

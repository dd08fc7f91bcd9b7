//! Zobrist keys: hashes of positions that a move updates in a few operations.

use std::ops::{BitXor, BitXorAssign};

use super::{Bitboard, Piece, Square};
use crate::sys::random::split_mix;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

static PIECES: [[Key; 64]; 12] = {
    let mut table = [[Key(0); 64]; 12];
    let mut case = 0;
    while case < 12 * 64 {
        table[case / 64][case % 64] = Key::scramble(case as u64);
        case += 1;
    }
    table
};

static CLOCKS: [Key; 101] = {
    let (mut table, mut plies) = ([Key(0); 101], 16);
    while plies < table.len() {
        table[plies] = Key::scramble(1000 + if plies < 72 { plies / 8 * 8 } else { plies } as u64);
        plies += 1;
    }
    table
};

impl Key {
    pub const BLACK_TO_MOVE: Self = Self::scramble(768);

    #[inline(always)]
    const fn scramble(index: u64) -> Self {
        Self(split_mix(0, index))
    }

    #[inline(always)]
    pub fn piece(piece: Piece, square: Square) -> Self {
        PIECES[piece][square]
    }

    #[inline(always)]
    pub fn en_passant(square: Square) -> Self {
        Self::scramble(800 + square as u64)
    }

    /// Tells apart positions whose results the fifty-move rule may change: roughly at first, and exactly near its end.
    #[inline(always)]
    pub fn halfmove_clock(plies: u16) -> Self {
        CLOCKS[usize::from(plies).min(CLOCKS.len() - 1)]
    }

    #[inline(always)]
    pub fn castling(rooks: Bitboard) -> Self {
        let mut key = Self(0);
        for rook in rooks {
            key ^= Self::scramble(900 + rook as u64);
        }
        key
    }
}

impl BitXor for Key {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

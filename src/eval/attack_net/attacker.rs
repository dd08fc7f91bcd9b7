//! One side's view of the board, from which its inputs are counted.

use super::{
    Armies,
    cover::Cover,
    inputs::{Group, INPUTS_A_SIDE},
};
use crate::chess::{Bitboard, Color, Square};

#[inline(always)]
pub fn count(squares: Bitboard) -> usize {
    squares.count() as usize
}

/// How many of the sets hold the square.
#[inline(always)]
pub fn holding<const N: usize>(sets: [Bitboard; N], square: Square) -> usize {
    let mut total = 0;
    for set in &sets {
        total += usize::from(set.contains(square));
    }
    total
}

/// What one side does to the other.
pub struct Attacker<'a, V> {
    pub armies: &'a Armies,
    pub us: Color,
    pub ours: &'a Cover,
    pub theirs: &'a Cover,
    pub visit: &'a mut V,
}

impl<V: FnMut(usize)> Attacker<'_, V> {
    #[inline(always)]
    pub fn switch_on<const N: usize>(&mut self, group: Group<N>, counts: [usize; N]) {
        (self.visit)(usize::from(self.us != self.armies.side_to_move) * INPUTS_A_SIDE + group.input(counts));
    }
}

//! Correction histories: how far the static evaluation has been from the search's result in similar positions.

use bytemuck::Zeroable;

use super::{
    Depth,
    statistic::{RecentMoves, Statistic},
    tunables::*,
};
use crate::{
    chess::{Color, Position},
    sys::memory::prefetch,
};

const ENTRIES: usize = 1 << 14;
const LIMIT: i32 = 4096;

/// By pawn structure, White's pieces, Black's pieces and the last two moves; then by the side to move.
#[derive(Zeroable)]
pub struct Corrections([[[Statistic<LIMIT>; 2]; ENTRIES]; 4]);

#[inline(always)]
fn indices(position: &Position, recent: RecentMoves) -> [usize; 4] {
    [
        position.pawn_key().0 as usize % ENTRIES,
        position.non_pawn_key(Color::White).0 as usize % ENTRIES,
        position.non_pawn_key(Color::Black).0 as usize % ENTRIES,
        (recent[0].index() + recent[1].index() * 6311) % ENTRIES,
    ]
}

impl Corrections {
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, recent: RecentMoves) {
        for (table, index) in self.0.iter().zip(indices(position, recent)) {
            prefetch(&table[index]);
        }
    }

    /// The centipawns to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, recent: RecentMoves) -> i32 {
        let weights =
            [pawn_correction_weight(), piece_correction_weight(), piece_correction_weight(), move_correction_weight()];
        let indices = indices(position, recent);
        let mut sum = 0;
        for table in 0..4 {
            sum += self.0[table][indices[table]][position.side_to_move()].get() * weights[table];
        }
        sum / LIMIT
    }

    /// `error` is the search's score less the corrected evaluation.
    #[inline(always)]
    pub fn update(&mut self, position: &Position, recent: RecentMoves, depth: Depth, error: i32) {
        let bonus = (error * depth * correction_rate() / 64).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, index) in self.0.iter_mut().zip(indices(position, recent)) {
            table[index][position.side_to_move()].update(bonus);
        }
    }
}

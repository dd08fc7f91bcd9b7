//! How the attack net's inputs are numbered. A change here or in what they mean needs a new file format.
//!
//! Each input is one combination of a few small counts, which `tactics.rs` and `freedom.rs` describe. The side to move
//! has one set of them, its opponent has another, and the NNUE's own score comes last.

use crate::eval::architecture::ATTACK_INPUTS;

pub const THREATS: Group<4> = Group { first: 0, sizes: [5, 5, 4, 2] };
pub const ESCAPES: Group<3> = THREATS.followed_by([4, 4, 2]);
pub const COMING_THREATS: Group<3> = ESCAPES.followed_by([3, 2, 3]);
pub const CHECKS: Group<4> = COMING_THREATS.followed_by([3, 3, 3, 3]);
pub const MATING_CHANCES: Group<4> = CHECKS.followed_by([4, 3, 5, 2]);
pub const KING_RING: Group<4> = MATING_CHANCES.followed_by([7, 4, 4, 2]);
pub const KING_SHIELDS: Group<5> = KING_RING.followed_by([2, 5, 2, 2, 2]);
pub const QUEEN_SHIELDS: Group<5> = KING_SHIELDS.followed_by([2, 5, 2, 2, 2]);
pub const PASSERS: Group<4> = QUEEN_SHIELDS.followed_by([6, 4, 5, 3]);
pub const PAWN_PLAY: Group<4> = PASSERS.followed_by([6, 4, 4, 2]);
pub const MOBILITY: Group<4> = PAWN_PLAY.followed_by([4, 2, 12, 4]);
pub const CASTLING: Group<2> = MOBILITY.followed_by([2, 2]);
pub const INPUTS_A_SIDE: usize = CASTLING.end();
const NNUE_SCORE: Group<1> = Group { first: 2 * INPUTS_A_SIDE, sizes: [17] };

const _: () = assert!(NNUE_SCORE.end() == ATTACK_INPUTS);

/// Each side owns up to 15 threatened pieces, and 15 that are either a hunted officer or a passer. It aims at up to 16
/// shields, and has up to 10 more inputs.
pub const MAX_ACTIVE: usize = 2 * (15 + 15 + 16 + 10) + 1;

/// The inputs for all combinations of `N` counts, each of which is below its size.
#[derive(Clone, Copy)]
pub struct Group<const N: usize> {
    first: usize,
    sizes: [usize; N],
}

impl<const N: usize> Group<N> {
    const fn end(self) -> usize {
        self.input([usize::MAX; N]) + 1
    }

    const fn followed_by<const M: usize>(self, sizes: [usize; M]) -> Group<M> {
        Group { first: self.end(), sizes }
    }

    /// A count that is too large is taken as the largest.
    #[inline(always)]
    pub const fn input(self, counts: [usize; N]) -> usize {
        let (mut index, mut place) = (0, 0);
        while place < N {
            let size = self.sizes[place];
            index = index * size + if counts[place] < size { counts[place] } else { size - 1 };
            place += 1;
        }
        self.first + index
    }
}

/// What an attack is worth depends on who is ahead: a perpetual check helps only the loser. The steps widen with the lead.
#[inline(always)]
pub fn of_nnue_score(centipawns: i32) -> usize {
    let centipawns = centipawns.clamp(-4000, 4000);
    NNUE_SCORE.input([(8 + 9 * centipawns / (centipawns.abs() + 400)) as usize])
}

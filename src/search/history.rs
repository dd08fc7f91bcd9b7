//! Statistics of which moves have caused cut-offs, for ordering, pruning and reducing.

use bytemuck::Zeroable;

use super::{
    correction::Corrections,
    policy_cache::PolicyCache,
    statistic::{PieceTo, RecentMoves, Statistic},
    tunables::*,
};
use crate::chess::{Bitboard, Move, PieceKind, Position};

type MoveStatistic = Statistic<16384>;

/// A quiet move's place in the butterfly (main) history: the side, both squares, and whether each is attacked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Butterfly(u16);

impl Butterfly {
    const COUNT: usize = 1 << 15;

    #[inline(always)]
    pub fn new(position: &Position, threats: Bitboard, mv: Move) -> Self {
        let attacked = u16::from(threats.contains(mv.from())) * 2 + u16::from(threats.contains(mv.to()));
        // The target comes last, so that the moves of one piece share cache lines.
        Self(((position.side_to_move() as u16 * 4 + attacked) * 64 + mv.from() as u16) * 64 + mv.to() as u16)
    }

    #[inline(always)]
    pub fn has_attacked_end(self) -> bool {
        !(self.0 / (64 * 64)).is_multiple_of(4)
    }
}

#[derive(Zeroable)]
pub struct Histories {
    butterfly: [MoveStatistic; Butterfly::COUNT],
    /// Continuation history: by an earlier move, then by this one.
    continuations: [[MoveStatistic; PieceTo::COUNT]; PieceTo::COUNT],
    /// Capture history: by the move, then by the victim. A king stands for none.
    captures: [[MoveStatistic; 6]; PieceTo::COUNT],
    countermoves: [u16; PieceTo::COUNT],
    pub corrections: Corrections,
    /// It lives here because it is forgotten together with the rest.
    pub policy_cache: PolicyCache,
}

impl Histories {
    /// What a move was worth in the last search says less about the next.
    pub fn fade(&mut self) {
        self.butterfly.iter_mut().for_each(Statistic::fade);
    }

    #[inline(always)]
    pub fn quiet(&self, index: Butterfly, mv: PieceTo, recent: RecentMoves) -> i32 {
        let following = |age: usize| self.continuations[recent[age].index()][mv.index()].get();
        let butterfly = self.butterfly[usize::from(index.0) % Butterfly::COUNT].get();
        butterfly * route_history_sixteenths() / 16 + following(0) + following(1) + following(2) / 2
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, index: Butterfly, bonus: i32) {
        self.butterfly[usize::from(index.0) % Butterfly::COUNT].update(bonus);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, mv: PieceTo, recent: RecentMoves, bonus: i32) {
        for earlier in recent {
            if earlier != PieceTo::NONE {
                self.continuations[earlier.index()][mv.index()].update(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.captures[PieceTo::of(position, mv).index()][position.victim(mv).unwrap_or(PieceKind::King)].get()
    }

    #[inline(always)]
    pub fn update_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.captures[PieceTo::of(position, mv).index()][position.victim(mv).unwrap_or(PieceKind::King)].update(bonus);
    }

    /// Countermove heuristic: the quiet move that last refuted `previous`.
    #[inline(always)]
    pub fn countermove(&self, previous: PieceTo) -> Option<Move> {
        Move::from_bits(self.countermoves[previous.index()])
    }

    #[inline(always)]
    pub fn set_countermove(&mut self, previous: PieceTo, mv: Move) {
        self.countermoves[previous.index()] = mv.bits();
    }
}

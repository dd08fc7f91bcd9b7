//! Statistics of which moves have caused cut-offs, for ordering, pruning and reducing.

use bytemuck::Zeroable;

use super::{correction::Corrections, tunables::*};
use crate::chess::{Bitboard, Move, Piece, PieceKind, Position, Square};

/// A value that drifts toward `±LIMIT` with each update, more slowly the nearer it is.
#[derive(Clone, Copy, Zeroable)]
pub struct Statistic<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Statistic<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub fn update(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

type MoveStatistic = Statistic<16384>;

/// A move as the histories know it: the piece and where it went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// A null move, or a ply before the root.
    pub const NONE: Self = Self(12 * 64);
    const COUNT: usize = 12 * 64 + 1;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self(piece as u16 * 64 + to as u16)
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        // SAFETY: the constructors make nothing larger.
        unsafe { std::hint::assert_unchecked(usize::from(self.0) < Self::COUNT) };
        usize::from(self.0)
    }
}

/// The moves one, two and four plies ago.
pub type RecentMoves = [PieceTo; 3];

/// Where a quiet move is filed by its squares: the side, the route, and whether each end is attacked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route(u16);

impl Route {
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
    by_route: [MoveStatistic; Route::COUNT],
    /// By an earlier move, then by this one.
    continuations: [[MoveStatistic; PieceTo::COUNT]; PieceTo::COUNT],
    /// By the move, then by the victim. A king stands for none.
    captures: [[MoveStatistic; 6]; PieceTo::COUNT],
    countermoves: [u16; PieceTo::COUNT],
    pub corrections: Corrections,
}

impl Histories {
    /// What a route was worth in the last search says less about the next.
    pub fn fade(&mut self) {
        for statistic in &mut self.by_route {
            statistic.0 -= statistic.0 >> 2;
        }
    }

    #[inline(always)]
    pub fn quiet(&self, route: Route, mv: PieceTo, recent: RecentMoves) -> i32 {
        let following = |age: usize| self.continuations[recent[age].index()][mv.index()].get();
        let by_route = self.by_route[usize::from(route.0) % Route::COUNT].get();
        by_route * route_history_sixteenths() / 16 + following(0) + following(1) + following(2) / 2
    }

    #[inline(always)]
    pub fn update_route(&mut self, route: Route, bonus: i32) {
        self.by_route[usize::from(route.0) % Route::COUNT].update(bonus);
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

    /// The quiet move that last refuted `previous`.
    #[inline(always)]
    pub fn countermove(&self, previous: PieceTo) -> Option<Move> {
        Move::from_bits(self.countermoves[previous.index()])
    }

    #[inline(always)]
    pub fn set_countermove(&mut self, previous: PieceTo, mv: Move) {
        self.countermoves[previous.index()] = mv.bits();
    }
}

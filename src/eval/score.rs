//! Scores: centipawns for the side to move, or a distance to mate.

use std::ops::{Add, Neg, Sub};

use crate::chess::Color;

/// No search looks further from its root.
pub const MAX_PLY: usize = 160;

/// The value of a position for the side to move.
// Adding a margin in centipawns gives a score, and subtracting two scores gives a margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(32_001);
    const MATE: i32 = 32_000;
    const SLOWEST_MATE: i32 = Self::MATE - MAX_PLY as i32;
    const TABLE_WIN: i32 = 31_000;
    const SLOWEST_WIN: i32 = Self::TABLE_WIN - 2 * MAX_PLY as i32;
    /// Evaluations stay within this, well clear of proven results.
    const MAX_ESTIMATE: i32 = 20_000;
    /// Users see no larger estimate, so that it cannot pass for a win in the endgame tables.
    pub(crate) const MAX_SHOWN: i32 = 15_000;

    #[inline(always)]
    pub(crate) fn estimate(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    #[inline(always)]
    pub(crate) const fn mate_at(ply: usize) -> Self {
        Self(Self::MATE - ply as i32)
    }

    #[inline(always)]
    pub(crate) const fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    pub(crate) const fn table_win_at(ply: usize) -> Self {
        Self(Self::TABLE_WIN - ply as i32)
    }

    /// From the centipawns that an engine shows for it, be it at 200 pawns or beyond, less its distance.
    pub(crate) fn shown_table_win(centipawns: i32) -> Self {
        let top = if centipawns > Self::MAX_ESTIMATE { Self::TABLE_WIN } else { Self::MAX_ESTIMATE };
        Self::table_win_at((top - centipawns).clamp(0, MAX_PLY as i32) as usize)
    }

    /// From UCI's `mate N`.
    pub(crate) fn mate_in_moves(moves: i32) -> Self {
        let plies = 2 * (moves.unsigned_abs() as usize).min(MAX_PLY / 2);
        if moves > 0 { Self::mate_at(plies - 1) } else { Self::mated_at(plies) }
    }

    #[inline(always)]
    pub(crate) const fn is_win(self) -> bool {
        self.0 >= Self::SLOWEST_WIN
    }

    #[inline(always)]
    pub(crate) const fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_WIN
    }

    #[inline(always)]
    pub(crate) const fn is_decisive(self) -> bool {
        self.0.abs() >= Self::SLOWEST_WIN
    }

    pub(crate) fn plies_to_mate(self) -> Option<usize> {
        (self.0.abs() >= Self::SLOWEST_MATE).then(|| (Self::MATE - self.0.abs()).max(0) as usize)
    }

    /// Moves until mate: positive when the side to move gives it, and zero when it is already mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| self.0.signum() * plies.div_ceil(2) as i32)
    }

    /// The score in centipawns. A mate, or a win in the endgame tables, is beyond ±30,000.
    pub fn centipawns(self) -> i32 {
        self.0
    }

    /// As GUIs expect it, with a win in the tables at 200 pawns less its distance.
    pub(crate) fn shown_centipawns(self) -> i32 {
        if self.is_decisive() { self.0 - self.0.signum() * (Self::TABLE_WIN - Self::MAX_ESTIMATE) } else { self.0 }
    }

    /// Converts between the view of `side_to_move` and White's.
    #[inline(always)]
    pub(crate) fn flipped_for(self, side_to_move: Color) -> Self {
        if side_to_move == Color::White { self } else { -self }
    }

    /// Moves an estimate `percent` of the way to `target`. Proven results stay as they are.
    #[inline(always)]
    pub(crate) fn pulled_toward(self, target: Self, percent: i32) -> Self {
        if self.is_decisive() || target.is_decisive() { self } else { self + (target - self) * percent / 100 }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

//! What every history is made of: a value with gravity, and the moves that index it.

use bytemuck::Zeroable;

use crate::chess::{Move, Piece, Position, Square};

/// History gravity: a value that drifts toward `±LIMIT` with each update, more slowly the nearer it is.
#[derive(Clone, Copy, Zeroable)]
pub struct Statistic<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Statistic<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub fn update(&mut self, bonus: i32) {
        debug_assert!(bonus.abs() <= LIMIT);
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }

    #[inline(always)]
    pub fn fade(&mut self) {
        self.0 -= self.0 >> 2;
    }
}

/// A move as the histories know it: the piece and where it went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// A null move, or a ply before the root.
    pub const NONE: Self = Self(12 * 64);
    pub const COUNT: usize = 12 * 64 + 1;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_run_of_updates_leaves_the_bounds() {
        let (mut random, mut statistic) = (fastrand::Rng::with_seed(1), Statistic::<16384>::zeroed());
        for bonus in [16384, -16384, 3500, -3500, 1, -1] {
            for _ in 0..20_000 {
                statistic.update(if random.u8(..) == 0 { random.i32(-16384..=16384) } else { bonus });
                assert!(statistic.get().abs() <= 16384);
            }
            (0..20_000).for_each(|_| statistic.update(bonus));
            assert_eq!(statistic.get().signum(), bonus.signum());
        }
    }
}

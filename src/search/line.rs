//! A scored line of play, and the table that collects principal variations.

use arrayvec::ArrayVec;

use crate::{
    chess::Move,
    eval::{MAX_PLY, Score},
};

pub type Variation = ArrayVec<Move, MAX_PLY>;

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Bound {
    /// The true value is at most the score.
    Upper = 1,
    /// The true value is at least the score.
    Lower = 2,
    /// The score is the value at this depth.
    Exact = 3,
}

impl Bound {
    #[inline(always)]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        if score >= beta {
            Self::Lower
        } else if score > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }

    /// Whether a score with this bound shows on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        let needed = if score >= threshold { Self::Lower } else { Self::Upper };
        self as u8 & needed as u8 != 0
    }
}

/// What the search knows about its best move.
#[derive(Clone, Debug)]
pub struct Line {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    pub bound: Bound,
    /// Empty only when there is no legal move.
    pub moves: Variation,
}

/// The best line found so far from each ply.
pub struct Variations(Vec<Variation>);

impl Variations {
    pub fn new() -> Self {
        Self(vec![Variation::new(); MAX_PLY + 1])
    }

    pub fn at(&self, ply: usize) -> &Variation {
        &self.0[ply]
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// The line at `ply` becomes `mv` followed by the line of the next ply.
    pub fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, continuation, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend(continuation.iter().copied());
        }
    }
}

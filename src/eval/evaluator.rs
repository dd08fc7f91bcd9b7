//! The evaluation of one search thread, which follows the moves that the thread makes.

use std::{io, sync::Arc};

use super::{
    Score, classical,
    classical::PawnTable,
    endgame,
    nnue::{Accumulators, Network},
};
use crate::{
    chess::{Move, Position},
    sys::simd::Simd,
};

pub enum Evaluator {
    Classical(PawnTable),
    Neural(Box<Accumulators>),
}

impl Evaluator {
    /// Without a network, the evaluation is the classical one.
    pub fn new(network: Option<&Arc<Network>>) -> io::Result<Self> {
        Ok(match network {
            Some(network) => Self::Neural(Box::new(Accumulators::new(Arc::clone(network))?)),
            None => Self::Classical(PawnTable::default()),
        })
    }

    /// Makes `root` the position at ply 0.
    #[inline(always)]
    pub fn start_at(&mut self, simd: impl Simd, root: &Position) {
        if let Self::Neural(accumulators) = self {
            accumulators.start_at(simd, root);
        }
    }

    /// Follows a move that is about to be played in `position`.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        if let Self::Neural(accumulators) = self {
            accumulators.push(position, mv);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Self::Neural(accumulators) = self {
            accumulators.pop();
        }
    }

    /// `position` must be the one that the pushed moves lead to, with either side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, simd: impl Simd, position: &Position) -> Score {
        if let Some(score) = endgame::known_score(position) {
            return score;
        }
        match self {
            Self::Classical(pawn_table) => classical::evaluate(simd, position, pawn_table),
            Self::Neural(accumulators) => accumulators.evaluate(simd, position),
        }
    }
}

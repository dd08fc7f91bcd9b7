//! What pruning, extensions and reductions know about a move.

use super::{
    history::{Butterfly, Histories},
    ranking::QuietContext,
    statistic::PieceTo,
};
use crate::chess::{Move, Position};

/// A move about to be searched.
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    /// How far the policy puts it above the usual, if it is quiet.
    pub prior: i32,
    /// `None` for a noisy move.
    pub butterfly: Option<Butterfly>,
}

impl Candidate {
    #[inline(always)]
    pub fn new(
        position: &Position,
        histories: &Histories,
        context: &QuietContext<'_>,
        mv: Move,
        number: i32,
        prior: i32,
    ) -> Self {
        if position.is_noisy(mv) {
            return Self { mv, number, history: histories.noisy(position, mv), prior: 0, butterfly: None };
        }
        let index = Butterfly::new(position, context.threats.all, mv);
        let history = histories.quiet(index, PieceTo::of(position, mv), context.recent);
        Self { mv, number, history, prior, butterfly: Some(index) }
    }

    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        self.butterfly.is_some()
    }

    /// False for most quiet moves, which spares their SEE.
    #[inline(always)]
    pub fn may_lose_material(&self) -> bool {
        self.butterfly.is_none_or(Butterfly::has_attacked_end)
    }
}

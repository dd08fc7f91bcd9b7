//! What pruning, extensions and reductions know about a move.

use super::{
    history::{Butterfly, Histories},
    ranking::QuietContext,
};
use crate::chess::{Move, Position};

/// A move about to be searched.
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    /// For a noisy move its capture history, and for a quiet one all that it was ranked by.
    pub merit: i32,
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
        merit: i32,
    ) -> Self {
        if position.is_noisy(mv) {
            return Self { mv, number, merit: histories.noisy(position, mv), butterfly: None };
        }
        Self { mv, number, merit, butterfly: Some(Butterfly::new(position, context.threats.all, mv)) }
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
